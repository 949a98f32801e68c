"""An IPython extension that resets the kernel between jobs and records which files each job reads."""

import json
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

PACKAGE_DIRECTORIES = [
    Path(__file__).resolve().parents[2] / name for name in ("helpers", "patclass", "patclass_io")
]
# The cache key covers installed code already, and device files have no stable content.
UNTRACKED_DIRECTORIES = [
    *PACKAGE_DIRECTORIES,
    Path(sysconfig.get_path("stdlib")).resolve(),
    *map(Path, ["/proc", "/sys", "/dev"]),
]
UNTRACKED_PARTS = {
    "site-packages",
    "dist-packages",
    "__pycache__",
    ".patclass",
    ".cache",
    ".matplotlib",
    "fonts",
    "Fonts",
}


class JobMonitor:
    def __init__(self, shell: Any, import_directory: str) -> None:
        self.shell, self.working_directory = shell, Path.cwd()
        self.read_paths: set[str] = set()
        self.written_paths: set[str] = set()
        self.import_directory = Path(import_directory)
        sys.path.append(import_directory)
        sys.addaudithook(self._record_access)

    def finish_job(self, dependencies_path: str) -> None:
        """Record the paths that the job read and wrote as JSON, and prepare the kernel for another job."""
        modules = _find_user_modules()
        read = _select_tracked(self.read_paths - self.written_paths) | set(modules.values())
        written = [path for path in _select_tracked(self.written_paths) if self._is_in_project(path)]
        text = json.dumps({"read": sorted(read), "written": sorted(written)}, default=str)
        Path(dependencies_path).write_text(text, encoding="utf-8")

        self.shell.reset()
        os.chdir(self.working_directory)
        for name, path in modules.items():
            if self._is_in_project(path):
                del sys.modules[name]  # the next job depends on it only if it imports it again
        self.read_paths.clear()
        self.written_paths.clear()

    def _is_in_project(self, path: Path) -> bool:
        return path.is_relative_to(self.import_directory) or path.is_relative_to(self.working_directory)

    def _record_access(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        if event != "open" and "importlib" in sys._getframe(1).f_code.co_filename:
            return  # the import system lists every directory of sys.path
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100, since this runs for every file
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            self.written_paths.add(path)
        elif "site-packages" not in path:
            self.read_paths.add(path)


def is_tracked(path: Path) -> bool:
    """Whether `path` is the user's, and not part of an installed package or the system."""
    return UNTRACKED_PARTS.isdisjoint(path.parts) and not any(map(path.is_relative_to, UNTRACKED_DIRECTORIES))


def _select_tracked(names: set[str]) -> set[Path]:
    return {path for name in names if is_tracked(path := Path(name).resolve()) and path.exists()}


def _find_user_modules() -> dict[str, Path]:
    """Map the name of each imported module that is neither installed nor ours to its file."""
    files = {
        name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())
    }
    paths = {
        name: Path(file).resolve() for name, file in files.items() if file and "site-packages" not in file
    }
    return {name: path for name, path in paths.items() if is_tracked(path)}


def load_ipython_extension(shell: Any) -> None:
    shell.job_monitor = JobMonitor(shell, os.environ["PATCLASS_PROJECT"])
