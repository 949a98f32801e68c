"""A lesson in a real browser: run it, move its slider, save it, and reopen it with a new kernel."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
lazy from playwright.sync_api import expect, sync_playwright

from tests.lessons.lesson_runner import LESSONS

LESSON = LESSONS[1]
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
IS_IDLE = f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'"


def wait_for_port(port, timeout=60):
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port} after {timeout} s")


@pytest.fixture
def lesson_url(tmp_path):
    """The URL of a copy of the lesson, in a JupyterLab with temporary settings."""
    shutil.copy(LESSON, tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    token = secrets.token_hex(16)
    variables = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    command = [
        sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1",
        f"--port={port}", f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=", "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    environment = os.environ | {name: str(tmp_path / name) for name in variables}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            wait_for_port(port)
            yield f"http://127.0.0.1:{port}/lab/tree/{LESSON.name}?token={token}"
        finally:
            server.terminate()


@pytest.mark.browser
def test_slider_redraws_and_leaves_its_picture_in_the_saved_notebook(lesson_url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 16000})  # so that every cell is rendered
        page.set_default_timeout(180_000)
        page.goto(lesson_url)
        page.wait_for_function(IS_IDLE)
        assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

        output = page.locator(".jp-OutputArea:has(.patclass-slider)")
        picture = output.locator("img")
        first_source = picture.get_attribute("src")
        assert output.locator(".noUi-base").bounding_box()["width"] >= 4 * 101  # pixels for EM's 101 steps
        output.locator(".noUi-handle").press("ArrowRight")
        expect(output.locator(".widget-readout")).to_have_text("3")
        expect(picture).not_to_have_attribute("src", first_source, timeout=60_000)
        second_source = picture.get_attribute("src")

        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.goto(lesson_url)
        page.wait_for_function(IS_IDLE)
        error_message = output.get_by_text("model not found")
        expect(error_message).to_be_attached(timeout=60_000)
        expect(error_message).to_be_hidden()
        expect(picture).to_be_visible()
        assert picture.get_attribute("src") == second_source
        assert picture.evaluate("image => image.naturalWidth / image.width") >= 2
