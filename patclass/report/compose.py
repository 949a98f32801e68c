"""Render the report's templates to one Markdown document."""

import traceback
from collections.abc import Collection, Sequence
from datetime import date
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound

from helpers.data.settings import Section, Settings
from patclass.report import markup, provenance
from patclass.report.context import build_context, list_default_keys
from patclass.report.listings import Listing
from patclass.report.markup import Markdown
from patclass_io.errors import InputError

MAX_SETTINGS_LINES = 50  # the appendix refers to settings.yaml for longer settings
FILTERS = {
    "percent": markup.format_percent,
    "points": markup.format_points,
    "fixed": markup.format_fixed,
    "quantity": markup.format_quantity,
    "significant": markup.format_significant,
    "code": markup.format_code,
    "markdown": Markdown,
}


class _MarkdownEnvironment(Environment):
    # The values in a macro's or block's output are already escaped; marking it prevents a second escape.
    concat = staticmethod(lambda parts: Markdown("".join(parts)))  # type: ignore[assignment]


def compose_report(
    settings: Settings,
    results: dict[str, Any],
    template_directories: Sequence[Path],
    output_directory: Path,
    user_notebooks: Sequence[str] = (),
    listings: Sequence[Listing] = (),
    own_sections: Collection[str] = (),
) -> str:
    """The report as Markdown, with placeholders for the author's text and notebooks.

    A template is taken from the first of `template_directories` that has it; the last is the packaged one.
    """
    environment = _MarkdownEnvironment(
        loader=FileSystemLoader(template_directories, encoding="utf-8-sig"),
        undefined=StrictUndefined,
        finalize=markup.escape,
        comment_start_string="<!--",  # Jinja's default, {#, clashes with pandoc's {#identifier}
        comment_end_string="-->",
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],  # for users' templates
    )
    context = build_context(settings, results, has_listings=bool(listings))
    environment.filters.update(FILTERS)
    environment.globals.update(
        context,
        **_describe_run(settings, output_directory),
        section=partial(_render_section, environment, settings.language, context["sections"]),
        user_notebooks=user_notebooks,
        listings=listings,
        own_sections=[name for name in context["sections"] if name in own_sections],
        edited_templates=_list_edited_templates(template_directories, settings.language),
        figure=markup.format_figure,
        table=markup.format_table,
        source=_format_model_source,
        zip=zip,
    )
    try:
        return environment.get_template(f"{settings.language}/report.md").render()
    except TemplateNotFound as error:
        raise InputError(f"the template report/{error.name} does not exist") from None
    except Exception as error:  # users edit templates, which can then raise any exception
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".md")
        ]
        if not frames:
            raise
        path = provenance.shorten_path(Path(frames[-1].filename))
        raise InputError(f"{path}, line {frames[-1].lineno}: {error}") from error


def _render_section(environment: Environment, language: str, sections: Sequence[str], name: str) -> Markdown:
    """The section and its placeholder. The user's notebooks follow the last section before the comparison."""
    text = environment.get_template(f"{language}/{name}.md").render()
    order = get_args(Section)
    preceding = [section for section in order[: order.index("comparison")] if section in sections]
    notebooks = "::: {#user-notebooks}\n:::\n\n"
    before = notebooks if not preceding and name == sections[0] else ""
    after = notebooks if preceding[-1:] == [name] else ""
    return Markdown(f"\n\n{before}{text}\n\n::: {{#own-{name}}}\n:::\n\n{after}")


def _describe_run(settings: Settings, output_directory: Path) -> dict[str, Any]:
    """The globals that say how to repeat the run. Data paths are shortened, since the report is handed in."""
    paths = {key: provenance.shorten_path(path) for key, path in provenance.get_data_paths(settings).items()}
    printable = settings.model_copy(update=paths)
    default_keys = list_default_keys(settings)
    changed = provenance.dump_settings(printable, default_keys)
    is_printed = default_keys != set(Settings.model_fields) and changed.count("\n") <= MAX_SETTINGS_LINES
    return {
        "settings": printable,
        "settings_yaml": partial(provenance.dump_settings, printable),
        "changed_settings": changed if is_printed else None,
        "command": provenance.format_command(settings, output_directory),
        "versions": provenance.get_versions(),
        "today": date.today(),
    }


def _list_edited_templates(template_directories: Sequence[Path], language: str) -> list[str]:
    """The names of the language's templates that override or extend the packaged ones."""
    *overriding, packaged = template_directories
    return sorted(
        path.relative_to(directory).as_posix()
        for directory in overriding
        if directory.resolve() != packaged.resolve()
        for path in (directory / language).rglob("*.md")
    )


def _format_model_source(name: str) -> Markdown:
    return markup.format_code((files("helpers") / "models" / name).read_text(encoding="utf-8"), "python")
