"""The wheel's contents, the declared dependencies and their pins."""

import ast
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from patclass.project import SHIPPED
from patclass.project.create import render_lessons

PACKAGES = {"helpers", "patclass", "patclass_io"}
METADATA = tomllib.loads((SHIPPED / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# Needed for their programs or data files, and not imported.
NOT_IMPORTED = {"ipykernel", "jupyterlab", "papermill", "pypandoc-binary", "ziamath"}


def list_imported_modules(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.partition(".")[0]


def test_dependencies_are_the_imported_libraries():
    sources = [path.read_bytes() for package in PACKAGES for path in (SHIPPED / package).rglob("*.py")]
    cells = [cell for lesson in render_lessons("en").values() for cell in lesson.cells]
    sources += [cell.source for cell in cells if cell.cell_type == "code"]
    modules = {module for source in sources for module in list_imported_modules(source)}
    distributions = packages_distributions()
    libraries = modules - PACKAGES - sys.stdlib_module_names
    imported = {canonicalize_name(distributions[module][0]) for module in libraries}
    imported.discard("pydantic-core")  # pydantic requires one exact version
    declared = {canonicalize_name(Requirement(text).name) for text in METADATA["dependencies"]}
    assert declared == imported | NOT_IMPORTED


def test_pins_are_plain_and_satisfy_every_requirement():
    lines = (SHIPPED / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.partition(" ;")[0].split("==") for line in lines if not line.startswith("#"))
    extras = [text for texts in METADATA["optional-dependencies"].values() for text in texts]
    for requirement in map(Requirement, [*METADATA["dependencies"], *extras]):
        if requirement.name != METADATA["name"]:
            assert pins.get(canonicalize_name(requirement.name), "0") in requirement.specifier, (
                "run make pins"
            )


def test_wheel_holds_the_files_that_are_read_at_run_time(tmp_path):
    [path] = WheelBuilder(str(SHIPPED)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(path) as wheel:
        names = set(wheel.namelist())
    templates = [path for name in ("en", "zh", "style") for path in (SHIPPED / "report" / name).rglob("*.*")]
    shipped = [*render_lessons("en"), *(path.relative_to(SHIPPED).as_posix() for path in templates)]
    assert {name for name in names if "/shipped/" in name} == {
        f"patclass/shipped/{name}" for name in [*shipped, "report/own/README.md"]
    }
    assert names >= {
        "helpers/locale/zh/lessons.po",
        "helpers/locale/zh/messages.po",
        "patclass/project/default_settings.yaml",
        "patclass/project/format_1_hashes.json",
    }
