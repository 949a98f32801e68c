"""A course directory, driven through the command line."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from patclass.cli import main


def run_command(*arguments):
    assert main([str(argument) for argument in arguments]) == 0


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@dataclass
class Course:
    path: Path

    def make_roster(self, class_list, *options):
        (self.path / "class.csv").write_text(class_list, encoding="utf-8")
        run_command("roster", self.path / "class.csv", "--out", self.path / "roster", *options)
        return self

    def read_student_file(self, student_id, name):
        return pd.read_csv(self.path / "roster/students" / student_id / name)

    def read_references(self, student_id):
        """Return a correct submission, with class numbers from 1."""
        return pd.read_csv(self.path / "roster/references" / f"{student_id}.csv")

    def predict(self, student_id, *options):
        directory, out = (
            self.path / "roster/students" / student_id,
            self.get_submission_path(f"{student_id}.csv"),
        )
        files = ["--data", directory / "train.csv", "--test-data", directory / "test.csv"]
        run_command("predict", "--config", directory / "patclass.yaml", *files, "--out", out, *options)

    def get_submission_path(self, name):
        path = self.path / "submissions" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def submit(self, name, table):
        table.to_csv(self.get_submission_path(name), index=False)

    def grade(self, *options, submissions="submissions"):
        arguments = ["--submissions", self.path / submissions, "--out", self.path / "grades"]
        run_command("grade", self.path / "roster", *arguments, *options)
        grades = pd.read_csv(self.path / "grades/grades.csv", dtype={"id": str, "notes": str})
        return grades.set_index("id").fillna({"notes": ""})

    def read_feedback(self, student_id):
        return (self.path / "grades/feedback" / f"{student_id}.html").read_text(encoding="utf-8")
