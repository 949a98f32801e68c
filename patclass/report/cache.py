"""Keep each job's outputs and saved files until something that they depend on changes."""

import hashlib
import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from helpers.data.config import PATH_KEYS
from helpers.data.settings import Settings
from patclass.report.jobs import Job
from patclass.report.monitor import PACKAGE_DIRECTORIES
from patclass.report.output import STATE_DIRECTORY, hash_file
from patclass.report.provenance import TEXT_KEYS, get_data_paths, reduce_omit

ENTRY_NAME = "entry.json"
SAVED_NAME = "saved"  # the job's `save_to` directory


@dataclass(frozen=True)
class JobCache:
    """`run_key` hashes what every job depends on. Paths inside `project_directory` are stored relative."""

    directory: Path
    project_directory: Path
    run_key: str

    @classmethod
    def from_settings(cls, settings: Settings, output_directory: Path) -> Self:
        paths = [path for package in PACKAGE_DIRECTORIES for path in sorted(package.rglob("*.p[yo]"))]
        for data_path in map(Path.resolve, get_data_paths(settings).values()):
            contents = [path for path in sorted(data_path.rglob("*")) if output_directory not in path.parents]
            paths += contents if data_path.is_dir() else [data_path]
        state = (
            reduce_omit(settings).model_dump_json(exclude={*TEXT_KEYS, *PATH_KEYS}),
            [(path.parts[-2:], hash_file(path)) for path in paths if path.is_file()],
            # A distribution's directory has the version in its name, so nothing needs importing.
            sorted({path.name for entry in sys.path for path in Path(entry).glob("*.dist-info")}),
            sys.version,
        )
        directory = output_directory / STATE_DIRECTORY / "jobs"
        return cls(directory, settings.project_directory.resolve(), _hash_value(state))

    def get_saved_directory(self, job: Job) -> Path:
        return self.directory / job.name / SAVED_NAME

    def get_dependencies(self, job: Job) -> list[Path]:
        return [self.project_directory / name for name in self._read_entry(job)["dependencies"]]

    def restore_outputs(self, job: Job) -> bool:
        """Fill in the outputs of the job's cells, if the cache has current ones."""
        try:
            entry = self._read_entry(job)
        except OSError, ValueError:
            return False
        dependencies = entry["dependencies"].items()
        if entry["key"] != self._compute_key(job) or not self.get_saved_directory(job).is_dir():
            return False
        if any(
            self._compute_signature(self.project_directory / name) != stored for name, stored in dependencies
        ):
            return False
        for cell, outputs in zip(job.code_cells, entry["outputs"], strict=True):
            cell.outputs = outputs
        return True

    def store_job(
        self, job: Job, job_directory: Path, dependencies: list[Path], start_time: float = math.inf
    ) -> None:
        """Move `job_directory` into the cache. A file edited after `start_time` leaves the entry stale."""
        signatures = {}
        for path in {*dependencies, *job.input_paths}:
            is_inside = path.is_relative_to(self.project_directory)
            name = str(path.relative_to(self.project_directory) if is_inside else path)
            was_edited = path in dependencies and path.is_file() and path.stat().st_mtime > start_time
            signatures[name] = "stale" if was_edited else self._compute_signature(path)
        outputs = [cell.outputs for cell in job.code_cells]
        entry = {"key": self._compute_key(job), "dependencies": signatures, "outputs": outputs}
        (job_directory / ENTRY_NAME).write_text(json.dumps(entry), encoding="utf-8")
        self.directory.mkdir(exist_ok=True)
        if (self.directory / job.name).exists():
            (self.directory / job.name).rename(job_directory.with_name(f"{job.name}.previous"))
        job_directory.rename(self.directory / job.name)

    def _read_entry(self, job: Job) -> dict[str, Any]:
        return json.loads((self.directory / job.name / ENTRY_NAME).read_bytes())

    def _compute_key(self, job: Job) -> str:
        """Markdown, captions and stored outputs are not part of the key, so editing them runs nothing."""
        cells = [(cell.code, "raises-exception" in cell.tags) for cell in job.code_cells]
        return _hash_value((self.run_key, cells))

    def _compute_signature(self, path: Path) -> str:
        """Return a file's content hash, or the hash of a directory's listing."""
        if path.is_dir():
            return _hash_value(sorted(child.name for child in path.glob("[!._]*")))
        return hash_file(path) if path.is_file() else "missing"


def _hash_value(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
