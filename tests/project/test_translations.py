"""The Chinese catalogues are complete, current and consistent with the English text."""

import re
from collections import Counter
from string import Formatter

import pytest

from patclass.project.create import render_lessons
from scripts.update_messages import LOCALE_DIRECTORY, extract_literals, extract_templates, read_catalogue

DOMAINS = ["messages", "lessons"]
# Formulas, code spans, link targets and heading marks must be the same in both languages.
INVARIANT = re.compile(r"\$\$.*?\$\$|\$[^$]+\$|`[^`]+`|\]\([^)]+\)|^#+ ", re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def templates():
    return extract_templates()


def read_entries(domain):
    entries = [entry for entry in read_catalogue(LOCALE_DIRECTORY / "zh" / f"{domain}.po") if entry.id]
    assert entries
    return entries


def extract_invariants(text):
    """Return the invariant parts of `text`, without the words and final punctuation inside formulas."""
    return {re.sub(r"\\text\{[^}]*\}|\s|[.,](?=\s*\$\$$)", "", part) for part in INVARIANT.findall(text)}


def extract_placeholders(text):
    return Counter(field[1:] for field in Formatter().parse(text) if field[1] is not None)


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_english_text_is_translated(templates, domain):
    translated = {entry.id for entry in read_entries(domain) if entry.string and not entry.fuzzy}
    missing = [entry.id for entry in templates[domain] if entry.id and entry.id not in translated]
    assert missing == [], "run `make messages`, and translate the empty and fuzzy entries"


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_entry_is_obsolete(templates, domain):
    obsolete = [entry.id for entry in read_entries(domain) if entry.id not in templates[domain]]
    assert obsolete == [], "run `make messages`"


@pytest.mark.parametrize("domain", DOMAINS)
def test_formulas_code_and_links_are_equal(domain):
    differences = {
        entry.id[:50]: difference
        for entry in read_entries(domain)
        if (difference := extract_invariants(entry.id) ^ extract_invariants(entry.string))
    }
    assert differences == {}


def test_a_changed_formula_is_detected():
    assert extract_invariants(r"Let $$a \text{ if } b.$$") == extract_invariants(r"设 $$a \text{ 若 } b$$")
    assert extract_invariants("Let $k = 3$.") != extract_invariants("设 $k = 5$。")


def test_placeholders_are_equal():
    entries = read_entries("messages")
    assert [e.id for e in entries if extract_placeholders(e.id) != extract_placeholders(e.string)] == []


def test_literals_are_extracted_from_marker_calls():
    source = 'f(translate("a {x}" " b", x=1), i18n.mark_translatable("c"), translate(name), print("d"))'
    assert list(extract_literals(source)) == ["a {x} b", "c"]


def test_chinese_lessons_have_the_english_code_and_no_outputs():
    english, chinese = render_lessons("en"), render_lessons("zh")
    assert list(english) == list(chinese)
    assert len(english) == 9
    for name in english:
        for source, cell in zip(english[name].cells, chinese[name].cells, strict=True):
            assert (cell.id, cell.cell_type, cell.metadata) == (source.id, source.cell_type, source.metadata)
            if cell.cell_type == "code":
                assert (cell.source, cell.outputs) == (source.source, [])
            else:
                assert re.search("[一-鿿]", cell.source), f"{name}: {cell.source}"
