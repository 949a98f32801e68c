"""The record of what was read, `Dataset.reading`. It holds data only, so that any language can word it.

files, test_files  file names without directories; test_files is empty without test_data
rows_read          the rows of data in those files, before any was left out
has_header         if false, the columns are named x1, x2, …
label              the label column; None if the names of files or variables are the labels
label_chosen_by    "user", "guess", "format", "file_names" or "variable_names"
encoded            a list of {"column", "how": "binary" or "one_hot", "levels"}
test_set           {"how": "stratified", "share", "seed", "copies"}, {"how": "file"},
                   {"how": "column", "column"}, {"how": "variables", "names"} or {"how": "unlabelled"}
left_out           a list of items, each with a "reason" (a key of REASONS) and one of:
    "file", "count", "rows"   for missing_label, missing_value, copy and not_data; "rows" has the first ten
                              row numbers, and missing_value also has "in_columns"
    "file", "names"           for other_parts (sheets or variables) and other_files (of a directory)
    "columns"                 for the other reasons
"""

from collections.abc import Callable
from typing import Any

type Translator = Callable[..., str]  # (English template, **values) -> text


def mark_translatable(message: str) -> str:
    return message


REASONS = {
    "text": mark_translatable("text, which --features would one-hot encode"),
    "empty": mark_translatable("no values"),
    "sparse": mark_translatable("missing in too many rows, or in most of a class"),
    "constant": mark_translatable("the same in every training row"),
    "row_number": mark_translatable("a row number"),
    "identifier": mark_translatable("an identifier"),
    "date": mark_translatable("dates"),
    "label": mark_translatable("class labels, not a feature"),
    "split_mark": mark_translatable("it marks a training or test set, which --split would use"),
    "not_chosen": mark_translatable("not among the chosen features"),
    "missing_label": mark_translatable("no label"),
    "missing_value": mark_translatable("a missing value in {columns}"),
    "copy": mark_translatable("copies of earlier records, which are counted once"),
    "not_data": mark_translatable("a title, comment, total or note"),
    "other_parts": mark_translatable("unused sheets or variables"),
    "other_files": mark_translatable("not a table of a class"),
}
CLASS_SENTENCES = {
    "column": mark_translatable("Classes, from column {label}: {classes}."),
    "file_names": mark_translatable("Classes, from the file names: {classes}."),
    "variable_names": mark_translatable("Classes, from the variable names: {classes}."),
}
TEST_SETS = {
    "stratified": mark_translatable("a stratified split with seed {seed}"),
    "column": mark_translatable("as marked in column {column}"),
    "variables": mark_translatable("from the variables {names}"),
    "file": mark_translatable("the test data as given"),
}
ENCODING_SENTENCES = {
    "binary": mark_translatable("Encoded column {column} as 0 and 1: {levels}."),
    "one_hot": mark_translatable("Encoded column {column} as one-hot features: {levels}."),
}


def describe_reading(dataset: Any, translate: Translator = str.format) -> list[str]:
    """Describe what was read, used and left out. Return no lines for drawn data."""
    if not (reading := dataset.reading):
        return []
    sizes, test_set = dataset.train_sizes + dataset.test_sizes, reading["test_set"]
    classes = ", ".join(f"{name} ({size:,})" for name, size in zip(dataset.classes, sizes, strict=True))
    class_sentence = CLASS_SENTENCES.get(reading["label_chosen_by"], CLASS_SENTENCES["column"])
    files = ", ".join(reading["files"] + reading["test_files"])
    lines = [
        translate("Read {count} rows from {files}.", count=f"{reading['rows_read']:,}", files=files),
        translate(class_sentence, label=reading["label"], classes=classes),
        translate("Features: {features}.", features=join_names(dataset.features)),
    ]
    if template := TEST_SETS.get(test_set["how"]):
        how = translate(template, **test_set | {"names": ", ".join(test_set.get("names", ()))})
        counts = {"train": f"{len(dataset.y_train):,}", "test": f"{len(dataset.y_test):,}"}
        lines.append(
            translate("Rows: {train} for training and {test} for testing, {how}.", **counts, how=how)
        )
    if untrained := ", ".join(dataset.classes[dataset.n_trained_classes :]):
        lines.append(translate("Only in the test set, so never predicted: {classes}.", classes=untrained))
    if count := dataset.n_repeated:
        lines.append(translate("Test rows with the same features as a training row: {count}.", count=count))
    return lines + describe_left_out(reading, translate)


def describe_left_out(reading: dict[str, Any], translate: Translator = str.format) -> list[str]:
    """Describe the columns that were encoded, and the rows, columns and files that were left out."""
    lines = [
        translate(ENCODING_SENTENCES[item["how"]], column=item["column"], levels=join_names(item["levels"]))
        for item in reading["encoded"]
    ]
    for item in reading["left_out"]:
        names = item.get("rows") or item.get("columns") or item["names"]
        values = {
            "names": join_names(names, item.get("count")),
            "file": item.get("file"),
            "reason": translate(REASONS[item["reason"]], columns=join_names(item.get("in_columns", []))),
        }
        match "rows" in item, "columns" in item, len(names):
            case True, _, 1:
                lines.append(translate("Left out row {names} of {file}: {reason}.", **values))
            case True, _, _:
                lines.append(translate("Left out rows {names} of {file}: {reason}.", **values))
            case _, True, 1:
                lines.append(translate("Left out column {names}: {reason}.", **values))
            case _, True, _:
                lines.append(translate("Left out columns {names}: {reason}.", **values))
            case _:
                lines.append(translate("Left out {names} in {file}: {reason}.", **values))
    return lines


def join_names(names: list[Any], count: int | None = None) -> str:
    """Join the first 40 names, followed by their total `count` if some are not shown."""
    shown, count = names[:40], count or len(names)
    return ", ".join(map(str, shown)) + (f", … ({count:,})" if count > len(shown) else "")
