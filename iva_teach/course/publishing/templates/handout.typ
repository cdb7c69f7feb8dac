// The look of a handout: one slide a page, as wide as A4 is long. Lengths are in a slide's pixels.
#import "paper.typ": *

#let px = 297mm / 1280
#let navy = rgb("#0B4F79")
#let gap = 28 * px
#let lowest-picture = 230 * px

#let handout(title, body) = {
  set document(title: title)
  set page(
    width: 1280 * px, height: 720 * px, margin: (x: 56 * px, top: 40 * px, bottom: 52 * px),
    footer: context if here().page() > 1 { align(right, text(size: 18 * px, fill: luma(90))[#here().page()]) },
  )
  set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 31 * px, lang: "en", region: "gb")
  set list(spacing: 1em)
  set enum(spacing: 1em)
  set table(stroke: (_, y) => (bottom: (if y == 0 { 1pt + navy } else { 0.4pt + luma(190) })), inset: 0.4em)
  show heading: set text(fill: navy, size: 38 * px)
  show link: set text(fill: blue)
  show raw: set text(font: ("DejaVu Sans Mono", "DejaVu Sans"))
  show raw.where(block: true): code => block(width: 100%, fill: luma(246), inset: 0.6em, text(size: 19 * px, code))
  body
}

// These take the place of paper.typ's, which have a book's sizes.
#let printed(words) = raw(words, block: true)
#let fitted-table(..parts) = layout(place => {
  let narrowest = measure({ show " ": linebreak(); table(..parts) }).width
  set text(size: calc.min(1, place.width / calc.max(narrowest, 1pt)) * 1em)
  align(center, table(..parts))
})

#let remark(words) = align(center, text(size: 22 * px, words))

#let sounds(..names) = align(center, names.pos().map(name => box[#text(fill: blue)[♪] #name]).join(h(1.5em)))

// A picture that takes the room that is left on its slide.
#let filling(file, alt) = (file: file, alt: alt)

#let vote(stem, ..options) = {
  stem
  let rows = options.pos().enumerate().map(((place, option)) => (strong(numbering("A", place + 1)), option))
  grid(columns: (1.2em, 1fr), row-gutter: 0.9em, align: horizon, ..rows.flatten())
}

// Each line has its number, its formula, its reason and its value. A wide one has the last two under it.
#let unfolded(example, ..lines) = layout(place => {
  set text(size: 25 * px)
  show math.equation.where(block: true): set align(left)
  text(size: 0.85em, example)
  for (index, (formula, why, value)) in lines.pos().enumerate() {
    let number = text(size: 0.75em, fill: luma(90))[#(index + 1)]
    let reason = text(size: 0.85em, fill: navy, why)
    let value = box(fill: rgb("#E6F3FB"), inset: 0.3em, text(size: 0.8em, value))
    let width = calc.max(measure(formula).width, 0.36 * place.width)
    let value-width = calc.min(measure(value).width, 0.6 * place.width)
    let cells = if width + value-width < 0.7 * place.width {
      grid(columns: (width, 1fr, value-width), column-gutter: 1em, align: horizon, formula, reason, value)
    } else {
      grid(
        columns: (1fr, value-width), gutter: 0.6em, align: horizon,
        grid.cell(colspan: 2, fitted(formula)), reason, fitted(value),
      )
    }
    block(width: 100%, spacing: 0.4em, stroke: (top: 0.4pt + luma(190)), inset: (top: 0.4em), breakable: false, {
      grid(columns: (1em, 1fr), align: horizon, number, cells)
    })
  }
})

#let is-picture(item) = type(item) == dictionary

// The items in a column of this width, with no picture taller than `tallest`.
#let column(items, width, tallest) = grid(columns: width, row-gutter: gap, ..items.map(item => {
  if not is-picture(item) { return item }
  let height = calc.min(tallest, measure(image(item.file, width: width)).height)
  align(center, image(item.file, height: height, alt: item.alt))
}))

// What is too much for the room is made smaller, and never cut.
#let fitted-column(items, room) = {
  let ratio = 1
  while measure(column(items, room.width / ratio, lowest-picture / ratio)).height * ratio > room.height {
    ratio *= 0.95
    if ratio < 0.05 { panic("there is too much on this slide") }
  }
  let width = room.width / ratio
  let spare = room.height / ratio - measure(column(items, width, 0.01pt)).height
  let tallest = calc.max(lowest-picture / ratio, spare / calc.max(1, items.filter(is-picture).len()))
  scale(ratio * 100%, reflow: true, box(width: width, column(items, width, tallest)))
}

// A slide that `flows` goes on to further pages.
#let slide(title, flows: false, is-title: false, course: none, ..items) = page(if flows {
  for item in items.pos() {
    block(width: 100%, layout(room => {
      if is-picture(item) { column((item,), room.width, 0.8 * room.height) } else { item }
    }))
  }
} else {
  let top = if is-title {
    text(size: 28 * px, fill: luma(70), course)
    v(110 * px)
    heading(level: 1, text(size: 64 * px, title))
  } else {
    heading(level: 2, title)
  }
  let body = layout(room => fitted-column(items.pos(), room))
  block(height: 100%, breakable: false, grid(
    columns: 100%, rows: (auto, 1fr), row-gutter: if is-title { 2 * gap } else { gap },
    top, grid.cell(align: if is-title { start } else { horizon }, body),
  ))
})
