"""The formulas that students type, in all three formats, and stand-alone documents."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from patclass.report.document import Document
from patclass.report.formulas import normalize_formulas
from patclass.report.pdf import render_pdf
from patclass.report.standalone import render_pages, render_pdfs
from patclass.report.web import render_html
from patclass.report.word import render_word
from tests.rendering.miniature import read_pdf_text

ACCENTS = """
hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute grave overrightarrow
overleftarrow overleftrightarrow overbrace underbrace boxed mathbf boldsymbol mathcal mathbb mathrm mathsf
sqrt
"""
SYMBOLS = """
to gets Rightarrow Leftarrow Leftrightarrow iff implies mapsto longrightarrow leftrightarrow uparrow
rightleftharpoons odot otimes oplus ominus oslash circ cap cup bigcap bigcup bigoplus bigotimes sqcap
setminus emptyset varnothing partial nabla propto sim approx simeq equiv ne le ge ll gg gtrless lessgtr in
notin subseteq forall exists top perp mid parallel pm times cdot cdots ldots vdots ddots infty ell hbar ast
star dagger triangleq coloneqq angle epsilon varepsilon phi varphi vartheta int iint oint prod lfloor rceil
langle rangle
"""
ENVIRONMENTS = {
    "a &= b": ["align", "align*", "aligned", "split", "eqnarray"],
    "a = b": ["gather", "equation*"],
    "a & b": ["cases", "matrix", "pmatrix", "bmatrix", "vmatrix", "Vmatrix", "Bmatrix"],
}
FORMULAS = [
    *(rf"$\{name}{{x}} + \{name}{{AB}}$" for name in ACCENTS.split()),
    *(rf"$a \{name} b$" for name in SYMBOLS.split()),
    *(rf"\begin{{{name}}} {body} \end{{{name}}}" for body, names in ENVIRONMENTS.items() for name in names),
    r"$\xrightarrow{n} \xleftarrow{m} \overset{d}{=} \stackrel{p}{\to} \binom{n}{k}$",
    r"$$\underset{j}{\arg\max}\; P(\omega_j | x) \operatorname*{arg\,min}_w \|w\|_2^2 \tag{1}$$",
    r"$$\left\{\begin{array}{ll} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{array}\right.$$",
    r"$ x$, $x $ and $ \hat{\mu}_1 $",
]
FORMULA_COUNT = len(FORMULAS) + 2


def test_formulas_render_in_every_format(tmp_path):
    document = Document(tmp_path)
    (tmp_path / "knn.md").write_text("\n\n".join(FORMULAS))
    document.parse_user_section("knn", tmp_path / "knn.md")
    document.parse("---\ntitle: T\n---\n\n::: {#own-knn}\n:::", "en")
    assert render_html(document).count(b"<math") == FORMULA_COUNT
    with ZipFile(BytesIO(render_word(document, tmp_path / "cache"))) as archive:
        assert archive.read("word/document.xml").count(b"<m:oMath>") == FORMULA_COUNT
    (tmp_path / "report.pdf").write_bytes(render_pdf(document))
    text = read_pdf_text(tmp_path / "report.pdf")
    assert set("⊙⊗⊕∩⋂⇒↦∅⟨") <= set(text)
    # A name that typst did not resolve to a symbol or function would be printed in Latin letters.
    assert set(re.findall("[a-z]{3,}", text)) <= {"arg", "max", "min", "argmax", "argmin", "otherwise", "and"}


@pytest.mark.parametrize(
    "text",
    [
        "costs $5 and $6",
        "costs $ 5 and $ 6",
        "5$ or 6$",
        "`$ x $`",
        "```\n$ ls\n$ a $\n```",
        r"\$ a \$",
        "$a$ and $b$",
    ],
)
def test_prices_and_code_are_not_formulas(text):
    assert normalize_formulas(text) == text


def test_html_has_no_combining_accents():
    [page] = render_pages(["---\ntitle: T\n---\n$\\hat{\\mu}$"])
    assert '<mo accent="true">ˆ</mo>' in page.decode()  # Chromium does not always paint U+0302


def test_wide_table_is_split_and_labelled_for_phones():
    rows = [["name", *(f"c{index}" for index in range(18))], ["--"] * 19, ["a", *["-0.123456"] * 18]]
    [page] = render_pages(["---\ntitle: T\n---\n" + "\n".join(f"|{'|'.join(row)}|" for row in rows)])
    assert page.count(b'<table class="wide"') == page.count(b'data-label="name"') == 2
    assert re.findall(rb'data-label="c(\d+)"', page) == [b"%d" % index for index in range(18)]


def test_standalone_documents(tmp_path, capsys):
    texts = ["# 王堃玥\n\n$\\mu_1$", "second"]
    first, second = render_pdfs(texts, "zh")
    assert b"NotoSansSC" in first and b"NotoSansSC" not in second and not capsys.readouterr().err
    render_pdfs(["한"])
    assert "could not be displayed" in capsys.readouterr().err
    pages = render_pages([f"---\ntitle: T\n---\n{text}" for text in texts])
    assert [b"second" in page for page in pages] == [False, True]
