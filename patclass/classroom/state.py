"""The roster's secret.json: the secret, the sheet's settings and the registered students.

Format 1 had no `format` key, and gave every student a 32-bit `seed`. In format 2, only the students
registered under format 1 have one.
"""

import hmac
import re
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from helpers.data.settings import Settings
from patclass.classroom.class_list import make_directory_name
from patclass_io import normalize_name
from patclass_io.errors import InputError

STATE_FILE_NAME = "secret.json"
DATA_FILES = ("train.csv", "train.mat", "test.csv", "test.mat")  # in each student's directory
SHEET_KEYS = {
    "classes", "train_sizes", "test_sizes", "features", "scaling", "pca",
    "methods", "custom_methods", "method_parameters", "priors", "loss", "k_range", "hidden",
}  # fmt: skip


class Student(BaseModel):
    id: str
    directory: str = Field(validation_alias=AliasChoices("directory", "folder"))
    seed: int | None = None
    printed: tuple[str, str] | None = None  # the name and the language in task.pdf, once it is written

    @property
    def name(self) -> str:
        return self.printed[0] if self.printed else ""

    @property
    def language(self) -> str:
        return self.printed[1] if self.printed else "en"


class RosterState(BaseModel):
    format: Literal[2] = 2
    secret: str
    sheet: dict[str, Any]
    students: dict[str, Student]  # keyed by normalised ID

    @classmethod
    def load(cls, directory: Path) -> Self:
        path = directory / STATE_FILE_NAME
        if not path.is_file():
            raise InputError(f"{directory} has no {STATE_FILE_NAME}; give the --out directory of roster.")
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("format",):
                raise InputError(f"{path} has a newer format than 2; upgrade patclass.") from None
            raise InputError(f"{path} is corrupt; restore it from a backup.") from None

    @classmethod
    def load_or_create(cls, directory: Path, settings: Settings) -> Self:
        path, sheet = directory / STATE_FILE_NAME, dump_sheet(settings)
        has_variants = any(
            any(directory.glob(name)) for name in ("students/*", "test_labels/*", "answers.xlsx")
        )
        if has_variants and not path.exists():
            raise InputError(
                f"{directory} holds variants but no {STATE_FILE_NAME}; restore it, or give another --out."
            )
        state = cls.load(directory) if path.exists() else None
        if not (state and (has_variants or any(student.printed for student in state.students.values()))):
            return cls(secret=secrets.token_hex(32), sheet=sheet, students={})  # nothing has been handed out
        recorded = dump_sheet(state.build_settings())
        if changed := ", ".join(key for key in sheet if sheet[key] != recorded[key]):
            raise InputError(f"{changed}: not as recorded in {path}; use those settings, or another --out.")
        return state

    def save(self, directory: Path) -> None:
        """Replace the file atomically, so that an interruption cannot destroy the secret."""
        directory.mkdir(parents=True, exist_ok=True)
        temporary_path = directory / f"{STATE_FILE_NAME}.new"
        temporary_path.touch(mode=0o600)
        temporary_path.write_text(self.model_dump_json(indent=1), encoding="utf-8")
        temporary_path.replace(directory / STATE_FILE_NAME)

    def build_settings(self, **options: Any) -> Settings:
        """Return the sheet's settings. Their `seed` is the default: it only starts the methods."""
        return Settings(**self.sheet, **options)

    def derive_key(self, purpose: str, student: Student) -> bytes:
        """Return 256 bits. Without the secret, one key reveals nothing about any other."""
        return hmac.digest(self.secret.encode(), f"{purpose}:{normalize_name(student.id)}".encode(), "sha256")

    def register_students(self, student_ids: Collection[str]) -> list[Student]:
        """Return the students' entries, and add the missing ones."""
        listed = {normalize_name(student_id): student_id for student_id in student_ids}
        unlisted = {_strip_zeros(key): self.students[key].id for key in self.students.keys() - listed.keys()}
        for key, student_id in listed.items():
            if key in self.students:
                continue
            if registered_id := unlisted.get(_strip_zeros(key)):
                raise InputError(
                    f"The ID {student_id} is registered as {registered_id}: a spreadsheet has probably "
                    f"stripped leading zeros. Format the ID column as text and type {registered_id}, "
                    "or list both IDs if they are two students."
                )
            self.students[key] = Student(id=student_id, directory=make_directory_name(student_id))
        return [self.students[key] for key in listed]


def dump_sheet(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", include=SHEET_KEYS)


def _strip_zeros(student_id: str) -> str:
    """Map 00123, 123 and 123.0 to one value."""
    return re.sub(r"^0+|\.0$", "", student_id)
