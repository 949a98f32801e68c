"""Carry edits of the report's templates and styles into overriding files or report/own/."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import get_args

from jinja2 import Environment, TemplateSyntaxError, nodes

from helpers.data.settings import Section
from patclass.project.location import SHIPPED
from patclass.project.plan import UpgradePlan
from patclass.project.version import COMPATIBLE_FILES, HashTable, hash_text, read_units
from patclass_io.text import read_text

JINJA_TAG = re.compile(r"\{[{%].*?[%}]\}|<!--.*?-->", re.DOTALL)
# The names that templates have in both formats.
TEMPLATE_GLOBALS = frozenset(
    ["sampling", "knn", "discriminants", "clustering", "networks", "comparison", "settings", "settings_yaml",
     "sections", "today", "versions", "command", "figure", "table", "source", "zip", "loop", "range"]
)  # fmt: skip
MAX_CONTEXT_LINES = 3


def plan_templates(plan: UpgradePlan, project: Path, table: HashTable, language: str) -> None:
    """Remove each format 1 template and style, or replace it by the current one with the user's edits."""
    for name in table:
        if name.startswith("report/") and name not in COMPATIBLE_FILES and (project / name).is_file():
            current_lines = read_units(SHIPPED / name)
            merged_lines = merge_edits(plan, project, name, table[name]["hashes"], language)
            if merged_lines == current_lines:
                plan.removals.append(name)
            else:
                plan.writes[name] = "\n".join([*merged_lines, ""]).encode()
                plan.warnings.append(f"{name}: overrides the packaged file; delete it to get later fixes")


def merge_edits(
    plan: UpgradePlan, project: Path, name: str, old_hashes: list[str], language: str
) -> list[str]:
    """Return the current file's lines with the edits that apply to them. Plain text goes to report/own/."""
    user_lines, merged_lines = read_units(project / name), read_units(SHIPPED / name)
    is_template = name.endswith(".md")
    is_section = is_template and Path(name).stem in get_args(Section) and bool(merged_lines)
    blank = hash_text("")
    matcher = SequenceMatcher(None, old_hashes, [hash_text(line) for line in user_lines], autojunk=False)
    for operation, old_start, old_end, start, end in matcher.get_opcodes():
        lines = user_lines[start:end]
        if operation == "equal" or {*old_hashes[old_start:old_end], *map(hash_text, lines)} == {blank}:
            continue
        span = find_span(old_hashes, old_start, old_end, merged_lines)
        # Text added to a section belongs in report/own/, where it overrides no template.
        if span and not (is_section and operation == "insert"):
            known_tags = set(JINJA_TAG.findall("\n".join(merged_lines[span])))
            if not is_template or known_tags.issuperset(JINJA_TAG.findall("\n".join(lines))):
                merged_lines[span] = lines
                plan.carried.append(f"{name}, line {start + 1}: your edit, at the same position")
                continue
        if not "".join(lines).strip():
            plan.not_carried.append(f"{name}, before line {start + 1}: your deletion")
        for is_text, group in groupby(range(start, end), key=lambda index: bool(user_lines[index].strip())):
            if not is_text:
                continue
            indices = list(group)
            paragraph = "\n".join(user_lines[index] for index in indices)
            location = f"{name}, line {indices[0] + 1}"
            if not is_section or not is_self_contained(paragraph, project / name):
                plan.not_carried.append(f"{location}: {paragraph.splitlines()[0].strip()[:60]}")
            elif JINJA_TAG.search(paragraph):
                merged_lines += ["", *paragraph.splitlines()]
                plan.carried.append(f"{location}: now at the end of that template")
            else:
                target = append_own_text(plan, project, name, paragraph, language)
                plan.carried.append(f"{location}: now at the end of {target}")
    return merged_lines


def find_span(old_hashes: list[str], start: int, end: int, lines: list[str]) -> slice | None:
    """Locate `old_hashes[start:end]` in `lines`, with as many preceding lines as make the match unique."""
    hashes = [hash_text(line) for line in lines]
    for context in range(min(start, MAX_CONTEXT_LINES) + 1):
        pattern = old_hashes[start - context : end]
        indices = [index for index in range(len(hashes)) if hashes[index : index + len(pattern)] == pattern]
        if len(indices) == 1 and set(pattern) - {hash_text("")}:
            return slice(indices[0] + context, indices[0] + len(pattern))
    return None


def is_self_contained(paragraph: str, template: Path) -> bool:
    """Return whether `paragraph` renders outside the format 1 `template`, in the current report."""
    try:
        tree = Environment(comment_start_string="<!--", comment_end_string="-->").parse(paragraph)
    except TemplateSyntaxError:
        return False
    names = {node.name for node in tree.find_all(nodes.Name) if node.ctx == "load"}
    names -= {node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"}
    paths = (SHIPPED / "report" / template.parent.name).rglob("*.md")
    current = "".join(path.read_text(encoding="utf-8") for path in paths)
    link_targets = re.findall(r"\]\(#(?:fig|tbl|sec)-([\w-]+)\)", paragraph)
    identifiers = re.findall(r"\{#[\w-]+", paragraph)
    return (
        names <= TEMPLATE_GLOBALS
        and paragraph.count("$$") % 2 == 0
        and all(re.search(rf'"{target}"|#\w+-{target}\b', current) for target in link_targets)
        and not any(identifier in current for identifier in identifiers)
    )


def append_own_text(plan: UpgradePlan, project: Path, template: str, paragraph: str, language: str) -> str:
    """Append `paragraph` to the own text of the template's section and language. Return that file's name."""
    section, template_language = Path(template).stem, Path(template).parent.name
    specific, general = f"report/own/{section}.{template_language}.md", f"report/own/{section}.md"
    # The file for one language hides the general file, so a new one starts with the general file's text.
    source = next((name for name in (specific, general) if (project / name).is_file()), None)
    target = general if source == general and template_language == language else specific
    if target not in plan.writes:
        plan.writes[target] = read_text(project / source).encode() if source else b""
    plan.writes[target] = (plan.writes[target].rstrip() + f"\n\n{paragraph}\n".encode()).lstrip(b"\n")
    return target
