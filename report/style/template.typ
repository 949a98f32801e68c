// The PDF's look. This is a pandoc template: a dollar sign starts one of its variables.
// A variable with a plain name such as sans or accent would shadow the function that formulas use.
#let chinese = $if(chinese)$true$else$false$endif$
// In Chinese text, quotation marks and dashes come from the Chinese font.
#let latin = if chinese { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }
#let serif-fonts = (latin, "Noto Serif SC", "STIX Two Math")
#let sans-fonts = (latin, "Noto Sans SC", "STIX Two Math") // the Chinese fonts have no bold and no italics
#let heading-color = rgb("#1f3d63")

#set document(title: [$title$])
#set page(paper: "a4", margin: (x: 25mm, top: 25mm, bottom: 27mm), numbering: "1")
#set text(font: serif-fonts, size: if chinese { 10.5pt } else { 11pt }, top-edge: 0.72em, bottom-edge: -0.08em)
#set text(lang: if chinese { "zh" } else { "en" }, region: if chinese { "cn" } else { "gb" })
#set smartquote(enabled: false)
#set par(justify: true, leading: if chinese { 0.8em } else { 0.52em }, spacing: if chinese { 1em } else { 0.95em })
#set par(first-line-indent: (amount: 2em, all: true)) if chinese
#set list(indent: 1em)
#set enum(indent: 1em)
#show selector.or(list, enum, terms, figure, footnote.entry, outline): set par(first-line-indent: 0pt)
#show selector.or(strong, emph): set text(font: sans-fonts)
#show link: set text(heading-color)
#show math.equation: set text(font: ("STIX Two Math", "Noto Serif SC"), size: 0.96em)
// A formula that is wider than the page shrinks to fit.
#show math.equation.where(block: true): it => layout(page => {
  let width = measure(it).width
  if width <= page.width { align(center, block(width: 100%, it)) } else {
    scale(page.width / width * 100%, reflow: true, box(width: width, it))
  }
})

#show heading: set text(font: sans-fonts, fill: heading-color, size: 11pt)
#show heading: set par(justify: false)
#show heading: set block(above: 1.5em, below: 0.9em)
#show heading.where(level: 1): set text(14.5pt)
#show heading.where(level: 2): set text(12pt)
#set outline(indent: 1.2em)
#show outline.entry: set block(above: 0.55em)
#show outline: set text(if chinese { 9.5pt } else { 10pt })
#show outline.entry.where(level: 1): set block(above: 0.7em)

#show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans SC", "STIX Two Math"))
#show raw.where(block: true): it => block(width: 100%, inset: (y: 6pt), stroke: (y: 0.4pt + luma(170)), {
  set par(justify: false, leading: 0.5em, first-line-indent: 0pt)
  set text(if it.lang == "output" { 7.5pt } else { 6.8pt }) // 110 characters of code fill a line
  show regex("[^\\s]{100}"): it => it + box() // a longer word may break
  it
})

#set table(inset: (x: 0.45em, y: 0.48em), stroke: (_, row) => (top: if row == 0 { 0.8pt } else { 0pt }, bottom: 0.8pt))
#set table.hline(stroke: 0.4pt)
#show table: set par(justify: false, leading: 0.45em)
#show table.cell.where(y: 0): set text(font: sans-fonts, weight: "bold")
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(sticky: it.position == top, width: 92%, text(9.5pt, box(align(left, it.body))))
#show figure: set block(breakable: true)
#set figure(gap: 0.55em)

// Figures and tables stay where the text has them, so none can drift into another section.
#let captioned(kind, unbreakable: true, body, caption) = block(width: 100%, breakable: not unbreakable, spacing: 1.5em, figure(
  block(width: 100%, spacing: 0pt, body), caption: caption, kind: kind, numbering: none,
))
#let row(..cells) = block(breakable: false, spacing: 1.2em, grid(columns: (1fr,) * cells.pos().len(), gutter: 1em, ..cells))
#let abstract(body) = pad(x: 2em, text(0.95em, body))
#let horizontalrule = line(start: (25%, 0%), end: (75%, 0%))

$if(title)$
#place(top + center, float: true, clearance: 2.6em, {
  set par(justify: false, first-line-indent: 0pt)
  block(below: 1.6em, text(font: sans-fonts, size: 19pt, weight: "bold", fill: heading-color)[$title$])
$if(author)$
  block(text(12pt)[$author$])
$endif$
$if(student-number)$
  block[$student-number$]
$endif$
$if(date)$
  block[$date$]
$endif$
})
$endif$

$body$
