"""Upgrade a format 1 project as a transaction: plan, stage on disk, then move the files into place."""

import hashlib
import json
import re
import shutil
from itertools import count
from pathlib import Path

from patclass.project.create import render_settings
from patclass.project.location import CONFIG_NAME, SHIPPED
from patclass.project.plan import UpgradePlan
from patclass.project.upgrade_lessons import plan_lessons
from patclass.project.upgrade_templates import plan_templates
from patclass.project.version import (
    PENDING_DIRECTORY,
    HashTable,
    has_format_1_files,
    load_hash_table,
    read_setting,
)
from patclass_io.errors import InputError

BACKUP_DIRECTORY = "format-1-backup"
SUMMARY_NAME = f"{BACKUP_DIRECTORY}/upgrade.txt"
MANIFEST_NAME = "manifest.json"


def upgrade_project(directory: Path) -> str:
    """Upgrade the project in `directory`, or finish an interrupted upgrade. Return a summary to print."""
    if not directory.is_dir():
        raise InputError(f"there is no directory {directory}")
    try:
        table = load_hash_table()
        if not (directory / PENDING_DIRECTORY).is_dir():
            if not has_format_1_files(directory):
                return f"{directory} has no notebooks or templates of format 1; there is nothing to upgrade."
            stage_plan(directory, plan_upgrade(directory, table))
        return apply_staged_plan(directory, table)
    except OSError as error:
        message = f"cannot upgrade {error.filename}: {error.strerror}. Correct that and upgrade again."
        raise InputError(message) from None


def plan_upgrade(project: Path, table: HashTable) -> UpgradePlan:
    plan = UpgradePlan()
    language = "zh" if read_setting(project, "language") == "zh" else "en"
    plan_lessons(plan, project, table, language)
    plan_templates(plan, project, table, language)
    if is_unedited(project, "report/own/README.md", table):
        plan.writes["report/own/README.md"] = (SHIPPED / "report/own/README.md").read_bytes()
    if is_unedited(project, CONFIG_NAME, table):
        plan.writes[CONFIG_NAME] = render_settings(language).encode()
    elif read_setting(project, "format"):
        content = (project / CONFIG_NAME).read_bytes()
        plan.writes[CONFIG_NAME] = re.sub(rb"(?m)^((?:\xef\xbb\xbf)?format *: *[\"']?)1", rb"\g<1>2", content)
    return plan


def is_unedited(project: Path, name: str, table: HashTable) -> bool:
    """Return whether the file is byte for byte as `init` wrote it in format 1."""
    path = project / name
    if name not in table or not path.is_file():
        return False
    return hashlib.sha256(path.read_bytes()).hexdigest() in table[name]["sha256"]


def format_summary(plan: UpgradePlan) -> str:
    lines = [f"Upgraded to format 2. Each file that you had changed is in {BACKUP_DIRECTORY}/, as it was."]
    for heading, notes in [
        ("Carried over:", plan.carried),
        (f"Not carried over; copy what you need from {BACKUP_DIRECTORY}/:", plan.not_carried),
        ("To review:", plan.warnings),
    ]:
        if notes:
            lines += ["", heading, *(f"  {note}" for note in notes)]
    return "\n".join(lines)


def stage_plan(project: Path, plan: UpgradePlan) -> None:
    """Write the plan to disk. The final rename commits it; until then the project is unchanged."""
    staging = project / f"{PENDING_DIRECTORY}.tmp"
    shutil.rmtree(staging, ignore_errors=True)
    summary = format_summary(plan)
    writes = {SUMMARY_NAME: f"{summary}\n".encode()} | plan.writes
    for name, content in writes.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_bytes(content)
    manifest = {"writes": list(writes), "removals": plan.removals, "summary": summary}
    (staging / MANIFEST_NAME).write_text(json.dumps(manifest), encoding="utf-8")
    staging.rename(project / PENDING_DIRECTORY)


def apply_staged_plan(project: Path, table: HashTable) -> str:
    """Back up, remove and replace the files. A repeated call skips the steps that are done."""
    pending = project / PENDING_DIRECTORY
    manifest = json.loads((pending / MANIFEST_NAME).read_bytes())
    writes = [name for name in manifest["writes"] if (pending / name).is_file()]
    for name in [*manifest["removals"], *writes]:
        if (project / name).is_file() and not is_unedited(project, name, table):
            back_up_file(project, name)
    for name in manifest["removals"]:
        (project / name).unlink(missing_ok=True)
    for name in writes:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (pending / name).replace(project / name)
    for directory in sorted({(project / name).parent for name in manifest["removals"]}, reverse=True):
        if directory.is_dir() and not directory.is_symlink() and not any(directory.iterdir()):
            directory.rmdir()
    shutil.rmtree(pending.rename(pending.with_suffix(".tmp")))
    return manifest["summary"]


def back_up_file(project: Path, name: str) -> None:
    """Copy the file into the backup directory, under a numbered name if a different backup exists."""
    content = (project / name).read_bytes()
    first = project / BACKUP_DIRECTORY / name
    first.parent.mkdir(parents=True, exist_ok=True)
    for index in count(1):
        backup = first if index == 1 else first.with_stem(f"{first.stem}.{index}")
        if not backup.exists():
            (project / name).copy(project / PENDING_DIRECTORY / "backup.tmp").replace(backup)
        if backup.read_bytes() == content:
            return
