"""Turn executed cells into the parts that report/style/notebook.lua reads as a section of the report."""

import re
from base64 import b64decode
from collections.abc import Iterator
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

lazy from PIL import Image

from patclass.report.formulas import normalize_formulas
from patclass.report.notebooks import Cell, join_lines
from patclass_io.errors import InputError

type Part = dict[str, Any]  # "kind", and what that kind needs

IMAGE_SUFFIXES = {"image/svg+xml": ".svg", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif"}
TEXT_WIDTH_PIXELS, TEXT_HEIGHT_PIXELS = 740, 900  # of a figure at 100 dots an inch that fills the page
CONTROL_SEQUENCE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f]")
OBJECT_REPR = re.compile(r"[\[(]*(array\(\[+)?(<[A-Za-z].*>|Text\()", re.DOTALL)  # what plotting calls return
WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"


def convert_cells(cells: list[Cell], name: str, figure_directory: Path) -> list[Part]:
    """Return the cells' parts, and write their figures as `<label>` or `<name>_<number>`."""
    figure_numbers, parts = count(1), []
    for cell in cells:
        if cell.cell_type == "markdown" and cell.is_shown("input"):
            parts.append({"kind": "markdown", "text": normalize_formulas(_embed_attachments(cell))})
        elif cell.cell_type == "code" and cell.is_shown("output"):
            cell_parts = list(_convert_outputs(cell))
            _add_captions(cell, cell_parts, "table", "tbl")
            _add_captions(cell, cell_parts, "figure", "fig")
            for part in cell_parts:
                if part["kind"] == "figure":
                    default_name = re.sub(r"[^\w-]", "_", f"{name}_{next(figure_numbers)}")
                    _write_figure(part, default_name, figure_directory, cell)
            parts += cell_parts
    return [part for part in parts if part.get("text", "figure").strip()]


def _embed_attachments(cell: Cell) -> str:
    def format_data_url(reference: re.Match[str]) -> str:
        bundle = cell.attachments.get(unquote(reference[1]))
        if not bundle:
            raise InputError(f"{cell.location}: there is no attachment {reference[1]}")
        media_type, content = next(iter(bundle.items()))
        return f"data:{media_type};base64,{''.join(join_lines(content).split())}"

    return re.sub(r"""(?<=[("'])attachment:(.+?)(?=[)"']| ["'])""", format_data_url, cell.source)


def _convert_outputs(cell: Cell) -> Iterator[Part]:
    has_figure = any(IMAGE_SUFFIXES.keys() & output.get("data", {}).keys() for output in cell.outputs)
    for output in cell.outputs:
        data = output.get("data", {})
        html, text = data.get("text/html", ""), data.get("text/plain") or output.get("text", "")
        if media_type := next((key for key in IMAGE_SUFFIXES if key in data), None):
            yield _convert_image(media_type, data[media_type], output["metadata"].get(media_type, {}))
        elif markdown := data.get("text/markdown") or data.get("text/latex"):
            yield {"kind": "markdown", "text": normalize_formulas(markdown)}
        elif html and "<script" not in html and "sk-top-container" not in html:  # scikit-learn's diagram
            yield {"kind": "table" if "<table" in html else "html", "text": html}
        elif output["output_type"] == "error":
            yield {"kind": "text", "text": f"{output['ename']}: {output['evalue']}"}
        elif WIDGET_TYPE not in data and not (has_figure and data and OBJECT_REPR.match(text)):
            yield {"kind": "text", "text": CONTROL_SEQUENCE.sub("", text).strip("\n").rstrip()}


def _convert_image(media_type: str, encoded: str, metadata: dict[str, Any]) -> Part:
    """Give a bitmap the width that JupyterLab shows, reduced until the image fits on a page."""
    part: Part = {"kind": "figure", "suffix": IMAGE_SUFFIXES[media_type]}
    if media_type == "image/svg+xml":
        return part | {"content": encoded.encode()}
    content = b64decode(encoded)
    with Image.open(BytesIO(content)) as image:
        width = float(metadata.get("width") or image.width * 100 / (image.info.get("dpi", [0])[0] or 100))
        width = min(width, TEXT_WIDTH_PIXELS, TEXT_HEIGHT_PIXELS * image.width / image.height)
    return part | {"content": content, "width": f"{width / TEXT_WIDTH_PIXELS:.1%}"}


def _add_captions(cell: Cell, parts: list[Part], kind: str, prefix: str) -> None:
    """Apply Quarto's options and MyST-NB's metadata to the parts of one kind; a list captions several."""
    myst = cell.options.get("mystnb") or cell.options.get("render") or {}
    captions = cell.options.get(f"{prefix}-cap") or myst.get(kind, {}).get("caption") or []
    captions = captions if isinstance(captions, list) else [captions]
    label = str(cell.options.get("label") or myst.get(kind, {}).get("name") or "")
    is_other_kind = label.startswith(("fig-", "tbl-")) and not label.startswith(prefix)
    label = "" if is_other_kind else re.sub(r"[^\w-]", "-", label)
    image = {"alt": cell.options.get("fig-alt"), "width": cell.options.get("out-width")} | myst.get(
        "image", {}
    )
    for index, part in enumerate(part for part in parts if part["kind"] == kind):
        part["caption"] = normalize_formulas(str(captions[index])) if index < len(captions) else ""
        part["label"] = f"{label}-{index + 1}" if label and index else label
        part |= {key: str(image[key]) for key in ("alt", "width") if image.get(key)}


def _write_figure(part: Part, default_name: str, directory: Path, cell: Cell) -> None:
    part["name"] = part["label"].removeprefix("fig-") or default_name
    if any(directory.glob(f"{part['name']}.*")):
        raise InputError(f"{cell.location}: another figure is named {part['name']}; choose a different label")
    (directory / f"{part['name']}{part['suffix']}").write_bytes(part.pop("content"))
