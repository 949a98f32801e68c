"""No kernel or worker outlives the build, however it ends."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from patclass.report.watchdog import POLL_SECONDS, is_alive
from tests.rendering.miniature import create_project, make_code, save_lesson

# The worker has a session of its own, so that killing the kernel's process group misses it, as on Windows.
WORKER_CODE = """
import subprocess, time
worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True)
Path("pids.part").write_text(json.dumps([os.getpid(), worker.pid]))
os.replace("pids.part", "pids.json")
time.sleep(60)
"""


def wait_until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("target", "action"), [("build", "terminate"), ("build", "kill"), ("kernel", "kill")]
)
def test_no_process_survives(tmp_path, monkeypatch, target, action):
    monkeypatch.chdir(tmp_path)
    create_project(tmp_path)
    save_lesson("06_comparison", make_code(WORKER_CODE))
    command = [sys.executable, "-m", "patclass", "report"]
    environment = os.environ | {"PYTHON_CPU_COUNT": "1"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        wait_until(Path("notebooks/pids.json").exists)
        time.sleep(3 * POLL_SECONDS)
        kernel, worker = map(psutil.Process, json.loads(Path("notebooks/pids.json").read_text()))
        descendants = psutil.Process(process.pid).children(recursive=True)
        assert {kernel, worker} < set(descendants)
        getattr(process if target == "build" else kernel, action)()
        wait_until(lambda: not any(map(is_alive, descendants)), timeout=15)
        assert ("06_comparison.ipynb, cell 5" in process.stderr.read()) == (target == "kernel")
