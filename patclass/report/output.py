"""The output directory. A build is staged and then moved in, so that no existing file is lost."""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from patclass_io.errors import InputError

STATE_DIRECTORY = Path(".patclass")  # the lock, the manifest, the caches and the build in progress
MANIFEST = STATE_DIRECTORY / "manifest.json"  # the hash of each file that the last build wrote


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def list_files(directory: Path) -> list[str]:
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file())


@contextmanager
def lock_workspace(output_directory: Path) -> Iterator[Path]:
    """Yield an empty directory on the same file system as `output_directory`, to one build at a time."""
    workspace = output_directory / STATE_DIRECTORY / "work"
    workspace.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(workspace.with_name("lock")).acquire(timeout=0)
    except Timeout:
        message = f"another build is writing to {output_directory}; wait for it, or give another --out."
        raise InputError(message) from None
    with lock:
        shutil.rmtree(workspace, ignore_errors=True)  # left by a build that was killed
        workspace.mkdir(exist_ok=True)
        try:
            yield workspace
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def publish_files(staging_directory: Path, output_directory: Path) -> None:
    """Replace the last build by the files in `staging_directory`: all of them or, if a move fails, none."""
    hashes = {name: hash_file(staging_directory / name) for name in list_files(staging_directory)}
    (staging_directory / STATE_DIRECTORY).mkdir()
    (staging_directory / MANIFEST).write_text(json.dumps({"files": hashes}, indent=1), encoding="utf-8")

    unmodified = _find_unmodified_files(output_directory)
    conflicts = [output_directory / name for name in hashes if name not in unmodified]
    backups = [(path, _choose_backup_path(path)) for path in conflicts if path.exists()]
    removals = [
        (output_directory / name, staging_directory.with_name("previous") / name)
        for name in [*unmodified, str(MANIFEST)]
        if (output_directory / name).exists()
    ]
    additions = [(staging_directory / name, output_directory / name) for name in [*hashes, str(MANIFEST)]]
    _move_files(backups + removals + additions)
    for path, backup in backups:
        print(f"{path.name} was not as the last build left it; kept as {backup.name}", file=sys.stderr)


def _move_files(moves: list[tuple[Path, Path]]) -> None:
    """Apply each (source, target) move in order, and roll all back on failure."""
    started = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            started.append((source, target))
            source.replace(target)
    except BaseException:  # Ctrl-C, or Word has report.docx open
        for source, target in reversed(started):
            if not source.exists():
                target.replace(source)
        raise


def _find_unmodified_files(output_directory: Path) -> set[str]:
    """Return the files that are as the last build wrote them: the only ones that may be deleted."""
    try:
        hashes = json.loads((output_directory / MANIFEST).read_bytes())["files"]
    except OSError, ValueError:
        return set()
    paths = {name: output_directory / name for name in hashes}
    return {name for name, path in paths.items() if path.is_file() and hash_file(path) == hashes[name]}


def _choose_backup_path(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
