"""Find each student's prediction table among files and zip archives.

Nothing is executed or extracted. Archive members are read into memory, within size limits.
"""

import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from patclass.classroom.prediction_table import OversizedError, PredictionTable, TableFormat
from patclass.classroom.state import DATA_FILES, Student
from patclass_io import normalize_name
from patclass_io.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".mat")
UNSUPPORTED_SUFFIXES = (".rar", ".7z", ".gz", ".tgz", ".tar", ".numbers", ".ods")
MAX_BYTES_PER_STUDENT = 256 * 2**20
MAX_TABLES_PER_STUDENT = 100
MAX_ARCHIVE_MEMBERS = 50_000
MAX_ARCHIVE_DEPTH = 3
MAX_NOTE_COUNT, MAX_NOTE_LENGTH = 5, 500

CANVAS_NAME = re.compile(r"[^_]+(?:_late)?_(?P<id>\d+)_\d+_(?P<file>.+)")
MOODLE_NAME = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


class Entry(NamedTuple):
    """A file, or a member of an archive."""

    parts: tuple[str, ...]  # of its path below the submissions directory
    open: Callable[[], IO]
    depth: int = 0  # how many archives enclose it


@dataclass
class Submission:
    tables: dict[str, PredictionTable] = field(default_factory=dict)  # by file name
    errors: list[InputError] = field(default_factory=list)
    byte_count: int = 0

    def format_errors(self) -> list[str]:
        return [_sanitize_note(str(error)) for error in self.errors]

    def merge_tables(self) -> tuple[str, PredictionTable, list[str]]:
        """Return the status, the columns of all tables, and notes for the teacher."""
        notes = self.format_errors()[:MAX_NOTE_COUNT]
        if not self.tables:
            is_oversized = any(isinstance(error, OversizedError) for error in self.errors)
            return "oversized" if is_oversized else "unreadable" if notes else "missing", {}, notes
        merged: PredictionTable = {}
        for table in self.tables.values():
            if any(merged.setdefault(method, column) != column for method, column in table.items()):
                return "duplicate", {}, [_sanitize_note(f"these tables differ: {', '.join(self.tables)}")]
        return "marked", merged, notes


class OwnerIndex:
    """Finds the students that a path names."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.ids = {
            normalize_name(re.sub(r"[/\\:]", "_", one.id)): one.id for one in students
        }  # CS/17 as CS_17
        self.ids |= {normalize_name(key): one.id for one in students for key in (one.directory, one.id)}
        self.ids_by_name = defaultdict(list)
        for student in students:
            self.ids_by_name[_sort_words(student.name)].append(student.id)
        alternatives = "|".join(map(re.escape, sorted(self.ids, key=len, reverse=True)))
        self.pattern = re.compile(rf"(?<![a-z\d])(?:{alternatives})(?![a-z\d])")

    def find_owners(self, parts: Sequence[str]) -> set[str]:
        """Trust the names that Canvas and Moodle give; otherwise the outermost name with an ID."""
        names = []
        for name in map(normalize_name, parts):
            moodle = MOODLE_NAME.fullmatch(name)  # its number is usually not the student ID
            if moodle and len(owners := self.ids_by_name.get(_sort_words(moodle["name"]), [])) == 1:
                return set(owners)
            if (match := moodle or CANVAS_NAME.fullmatch(name)) and match["id"] in self.ids:
                return {self.ids[match["id"]]}
            names.append(f"{moodle['name']} {moodle['file']}" if moodle else name)
        owner_sets = ({self.ids[key] for key in self.pattern.findall(name)} for name in names)
        return next(filter(None, owner_sets), set())


def read_submissions(
    path: Path, students: Sequence[Student], table_format: TableFormat, output_directory: Path
) -> tuple[dict[str, Submission], list[str]]:
    """Return each student's submission by ID, and the tables and archives that name no single student."""
    index, unassigned = OwnerIndex(students), Submission()
    submissions = {student.id: Submission() for student in students}

    def read_entry(entry: Entry) -> None:
        name, suffix = "/".join(entry.parts), Path(entry.parts[-1]).suffix.lower()
        is_hidden = any(part.startswith("__MACOSX") for part in entry.parts) or re.match(
            r"\._|~\$", entry.parts[-1]
        )
        if is_hidden or suffix not in (".zip", *TABLE_SUFFIXES, *UNSUPPORTED_SUFFIXES):
            return
        owners = index.find_owners(entry.parts)
        submission = submissions[min(owners)] if len(owners) == 1 else unassigned
        try:
            if suffix == ".zip":
                file = io.BytesIO(_read_bytes(entry, submission)) if entry.depth else entry.open()
                with file, ZipFile(file) as archive:
                    for member in _list_members(archive, entry):
                        read_entry(member)
            elif submission is unassigned:
                raise InputError(
                    f"names the IDs {', '.join(sorted(owners))}" if owners else "names no known ID"
                )
            elif suffix in UNSUPPORTED_SUFFIXES:
                raise InputError("has an unsupported format; use CSV, .xlsx or .mat, in a .zip if any")
            elif len(submission.tables) + len(submission.errors) < MAX_TABLES_PER_STUDENT:
                content = _read_bytes(entry, submission, table_format.max_bytes)
                if table := table_format.parse(content, suffix, is_data_file(entry.parts[-1])):
                    submission.tables[name] = table
        except InputError as error:
            submission.errors.append(type(error)(f"{name}: {error}"))
        except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
            submission.errors.append(InputError(f"{name}: cannot be read ({error})"))

    for entry in _list_files(path, output_directory):
        read_entry(entry)
    return submissions, unassigned.format_errors()


def is_data_file(name: str) -> bool:
    """Whether a file is named like one that the student was given, ignoring Canvas's prefix and counter."""
    match = CANVAS_NAME.fullmatch(normalize_name(name))
    return (re.sub(r"-\d+(?=\.)", "", match["file"]) if match else name) in DATA_FILES


def _list_files(path: Path, output_directory: Path) -> Iterator[Entry]:
    if path.is_file():
        yield Entry((path.name,), partial(path.open, "rb"))
        return
    if not path.is_dir():
        raise InputError(f"submissions: there is no directory or file {path}")
    for file in sorted(path.rglob("*")):
        # A symbolic link could point at the reference predictions.
        if file.is_file() and not file.is_symlink() and not _is_output(file, output_directory):
            yield Entry(file.relative_to(path).parts, partial(file.open, "rb"))


def _is_output(file: Path, output_directory: Path) -> bool:
    return file.name.startswith("grades.") and file.parent.resolve() == output_directory.resolve()


def _list_members(archive: ZipFile, entry: Entry) -> list[Entry]:
    def open_member(member: ZipInfo) -> IO[bytes]:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot bound the others' output
            raise InputError("has an unsupported compression method; use a plain .zip")
        return archive.open(member)

    members = [member for member in archive.infolist() if not member.is_dir()]
    if entry.depth >= MAX_ARCHIVE_DEPTH or len(members) > MAX_ARCHIVE_MEMBERS:
        raise OversizedError(
            f"has over {MAX_ARCHIVE_MEMBERS:,} files or {MAX_ARCHIVE_DEPTH} levels of archives"
        )
    return [
        Entry(
            (*entry.parts, *re.split(r"[/\\]", member.filename)),
            partial(open_member, member),
            entry.depth + 1,
        )
        for member in members
    ]


def _read_bytes(entry: Entry, submission: Submission, max_bytes: int = MAX_BYTES_PER_STUDENT) -> bytes:
    """Read the entry, and count its size against the student's limit."""
    limit = max(min(max_bytes, MAX_BYTES_PER_STUDENT - submission.byte_count), 0)
    with entry.open() as file:
        content = file.read(limit + 1)
    submission.byte_count += len(content)
    if len(content) > limit:
        raise OversizedError(f"is larger than the limit of {limit:,} bytes")
    return content


def _sanitize_note(text: str) -> str:
    """Students choose the file names in a note, so drop control characters and bound the length."""
    return "".join(filter(str.isprintable, text[:MAX_NOTE_LENGTH]))


def _sort_words(name: str) -> tuple[str, ...]:
    """Map "Lee, Ann" and "Ann Lee" to one value."""
    return tuple(sorted(re.findall(r"[^\W_]+", normalize_name(name))))
