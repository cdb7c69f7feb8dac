// The look of the notes, the sheets and the exam, and the pieces that they are made of.
#let blue = rgb("#0072B2")
#let quiet(body) = text(size: 9pt, fill: luma(80), body)
#let horizontalrule = line(length: 100%, stroke: 0.5pt + luma(180))

// What is wider than its place shrinks to fit, and is never cut.
#let fitted(body) = layout(place => {
  let width = measure(body).width
  if width <= place.width { body } else { scale(place.width / width * 100%, reflow: true, box(width: width, body)) }
})

// What is short stays on one page.
#let whole-if-short(body) = layout(place => {
  block(breakable: measure(body, width: place.width).height > 6cm, body)
})

// A paragraph that is never the last thing on its page.
#let with-next(body) = block(sticky: true, width: 100%, body)

// TeX's \mathsf is upright, and Typst's own `sans` is not.
#let sans(body) = math.upright(math.sans(body))

#let displayed(formula) = align(center, block(spacing: 1.1em, fitted(formula)))

// `formula` takes the function that sets its numbers, which are its last column. They stand against the right margin.
// The rest is centred if that leaves them room, or else moves left, and at last shrinks.
#let numbered(formula) = block(width: 100%, spacing: 1.1em, layout(place => {
  let width = measure(formula(_ => box())).width
  let needed = measure(formula(number => box($number$))).width - width + 1.5em.to-absolute()
  let ratio = calc.min(1, (place.width - needed) / width)
  let room = calc.max(needed, (place.width - width) / 2) / ratio
  let whole = formula(number => box(width: room, align(right, text(size: 1em / ratio, $number$))))
  align(right, scale(ratio * 100%, reflow: true, box(width: width + room, whole)))
}))

// A section's number and title.
#let titled(section) = {
  if section.numbering != none { numbering(section.numbering, ..counter(heading).at(section.location())) + h(0.5em) }
  section.body
}

// The title of the chapter that is open on this page. The page on which one begins has none.
#let running-head = context {
  let starts = query(heading.where(level: 1)).filter(start => start.location().page() <= here().page())
  if starts != () and starts.last().location().page() < here().page() {
    let since = selector(heading.where(level: 2)).after(starts.last().location())
    let sections = query(since).filter(section => section.location().page() <= here().page())
    quiet[#starts.last().body #h(1fr) #if sections != () { emph(titled(sections.last())) }]
  }
}

#let paper(title, body) = {
  set document(title: title, date: none)
  set page(paper: "a4", margin: (x: 2.1cm, y: 2.4cm), numbering: "1", header: running-head)
  set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 11pt, lang: "en", region: "gb")
  set par(justify: true)
  set table(stroke: (_, y) => (bottom: (if y == 0 { 0.7pt } else { 0.3pt + luma(200) })), inset: 5pt)
  show table: set par(justify: false)
  show table: set text(size: 10pt)
  show table: whole-if-short
  show heading: set text(fill: blue, hyphenate: false)
  show heading: set par(justify: false)
  show heading: set block(above: 1.5em, below: 0.9em)
  show heading.where(level: 1): set text(size: 22pt)
  show link: set text(fill: blue)
  show raw: set text(font: ("DejaVu Sans Mono", "DejaVu Sans"))
  show raw.where(block: true): code => whole-if-short(block(width: 100%, fill: luma(246), inset: 6pt, {
    set par(justify: false)
    // A line of up to 110 characters shrinks its listing, and is not broken.
    let longest = calc.max(1, ..code.text.split("\n").map(line => line.clusters().len()))
    text(size: calc.clamp(765 / longest, 6.9, 7.8) * 1pt, code)
  }))
  show figure: set block(breakable: true)
  show figure.caption: set text(size: 9.5pt)
  body
}

#let front-matter(title, byline, subtitle) = {
  page(numbering: none, align(horizon)[
    #par(justify: false, text(size: 34pt, fill: blue, weight: "bold", hyphenate: false, title))
    #v(0.3em)
    #if byline != "" { par(justify: false, text(size: 20pt, byline)) }
    #text(size: 16pt, subtitle)
    #v(4em)
    These notes are made from the notebooks of the course. A _cell_ is a block of code, and those that only
    draw a picture or check a number are left out. Where a notebook has a widget, the notes show the settings
    that the text discusses. A sound is marked ♪. Each line of a derivation has a question, a reason, and its
    value on a small example; to work through one, cover all below the question. At the end of each
    lesson are the answers to its predictions, with their figures, and to its concept questions.
  ])
  show outline.entry.where(level: 1): entry => if entry.element.func() == figure {
    block(above: 1.8em, sticky: true, text(size: 12pt, fill: blue, weight: "bold", entry.element.caption.body))
  } else {
    set block(above: 1.1em)
    set text(weight: "bold")
    entry
  }
  page(columns: 2, {
    set text(size: 9.5pt)
    set par(justify: false)
    outline(depth: 2, indent: 0.6em, target: selector(heading).or(figure.where(kind: "part")))
  })
}

// Sections and figures are numbered within their lesson, as 04.2. The first chapter of a part has that part's name above it.
#let chapter(number, part, body) = {
  pagebreak(weak: true)
  if part != "" {
    show figure: named => align(left, text(size: 13pt, fill: luma(80), smallcaps(part)))
    figure(none, kind: "part", supplement: none, caption: part)
  }
  counter(heading).update(0)
  counter(figure.where(kind: image)).update(0)
  set figure(numbering: count => [#number.#count])
  show heading.where(level: 2): set heading(numbering: (_, count) => [#number.#count])
  body
}

// Each place of an entry is a label, and whether the term is defined there.
#let index(..entries) = {
  pagebreak(weak: true)
  heading[Index]
  [A page in bold has the definition. The others are where a term is mainly used.]
  set text(size: 9.5pt)
  set par(justify: false, hanging-indent: 1.2em, spacing: 0.6em, leading: 0.45em)
  let initial = none
  columns(2, for entry in entries.pos() {
    if initial not in (none, entry.initial) { v(0.9em) }
    initial = entry.initial
    let pages = context {
      let found = entry.places.map(((target, is-bold)) => (counter(page).at(target).first(), target, is-bold))
      let in-order = found.sorted(key: ((number, _, is-bold)) => (number, int(not is-bold)))
      for (number, target, is-bold) in in-order.dedup(key: array.first) {
        [, #link(target, if is-bold { strong[#number] } else [#number])]
      }
    }
    par(entry.name.replace("'", "’") + if entry.see == "" { pages } else [, _see_ #entry.see])
  })
}

// A caption comes as a string, whose apostrophes Typst leaves straight.
#let curled(words) = words.replace(regex("\\w'\\w|s' "), found => found.text.replace("'", "’"))

// A picture takes its share of the text's width, as far as its place and the page's height allow.
#let sized(file, alt, share) = layout(place => {
  let width = calc.min(share * 16.8cm, place.width)
  let height = measure(image(file, width: width)).height
  image(file, width: width * calc.min(1, 21cm / height), alt: alt)
})

#let picture(file, caption, share) = block(breakable: false, width: 100%, {
  let drawn = sized(file, caption, share)
  if caption == "" { align(center, drawn) } else { figure(drawn, kind: image, caption: curled(caption)) }
})

#let inset-picture(file, alt, share) = box(sized(file, alt, share))

// A table whose longest words would not fit side by side is set in smaller type.
#let fitted-table(..parts) = layout(place => {
  let narrowest = measure({ show " ": linebreak(); table(..parts) }).width
  let ratio = calc.min(1, place.width / calc.max(narrowest, 1pt))
  show table.cell: set text(size: 10pt * ratio)
  align(center, table(inset: 5pt * ratio, ..parts))
})

#let alert(colour, body) = block(width: 100%, inset: 8pt, fill: colour.lighten(88%), stroke: (left: 2pt + colour), body)

#let quotation(body) = block(inset: (left: 10pt, y: 3pt), stroke: (left: 2pt + luma(200)), body)

#let framed(formula) = box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 4pt), $display(formula)$)

#let coloured(colour, formula) = text(fill: rgb(if type(colour) == str { colour } else { colour.text }), formula)

// A widget: a panel for each setting that the prose discusses. Side by side, they would be too small to read.
#let settings(caption, ..panels) = figure(kind: image, caption: curled(caption), {
  for (place, (file, setting, remark)) in panels.pos().enumerate() {
    let is-last = place + 1 == panels.pos().len()
    block(breakable: false, width: 100%, sticky: is-last, align(left, text(size: 9.5pt)[
      *#numbering("(a)", place + 1) #curled(setting).* #curled(remark)
      #v(-0.5em)
      #align(center, image(file, width: 88%, alt: setting))
    ]))
  }
})

#let printed(words) = block(inset: (left: 8pt, y: 2pt), stroke: (left: 1pt + luma(180)), {
  set par(justify: false)
  text(font: ("DejaVu Sans Mono", "DejaVu Sans"), size: 7.8pt, words)
})

#let changed(formula) = box(fill: rgb("#FBE7BE"), inset: (x: 1pt), outset: (y: 3pt), formula)

#let derivation(heading, steps) = block(width: 100%, stroke: (left: 2pt + blue), inset: (left: 9pt), {
  block(sticky: true, inset: (y: 7pt), below: 0pt, heading)
  steps
})

// A line of a derivation, under its question. Its reason stands beside it, or under it if the formula needs the room.
#let step(ask, formula, numbers, why) = block(breakable: false, width: 100%, spacing: 0pt, layout(place => {
  set par(justify: false)
  show math.equation.where(block: true): set align(left)
  let value = box(fill: rgb("#E6F3FB"), inset: 5pt, text(size: 10pt, numbers))
  let reason = text(size: 10pt, why)
  let width = calc.max(measure(formula).width, place.width * 0.36)
  let cells = if width + measure(value).width < place.width * 0.68 {
    grid(columns: (width, 1fr, auto), column-gutter: 1em, align: horizon, formula, reason, value)
  } else if measure(value).width > place.width * 0.5 {
    grid(columns: 1fr, gutter: 1em, fitted(formula), reason, align(right, fitted(value)))
  } else {
    grid(columns: (1fr, auto), gutter: 1em, align: horizon, grid.cell(colspan: 2, fitted(formula)), reason, value)
  }
  block(width: 100%, stroke: (top: 0.3pt + luma(190)), inset: (y: 7pt), {
    if measure(ask).width > 0pt { block(below: 8pt, quiet(emph(ask))) }
    cells
  })
}))

#let page-of(target) = link(target, context [page #counter(page).at(target).first()])

// A part or a solution stays on one page, unless it would fill most of one.
#let unbroken(body) = layout(place => block(breakable: measure(body, width: place.width).height > 16cm, body))

#let part(letter, marks, body) = unbroken({
  grid(columns: (1.8em, 1fr, 2.4em), [(#letter)], body, align(right + bottom)[[#marks]])
})

#let solution(body) = unbroken(block(width: 100%, stroke: (left: 1.5pt + blue), inset: (left: 9pt, y: 3pt), body))

// A grid to write in, as on an exam's cover.
#let boxes(columns, ..cells) = block(above: 2em, grid(
  columns: (1fr,) * columns, rows: 1.1cm, stroke: 0.5pt, align: center + horizon, ..cells,
))
