// The CV on paper. pdf.py gives it the text as strings, which Typst never reads as markup.
// It is one column, dates too: set at the right margin, they are extracted beside the wrong job.
#let cv = json(bytes(sys.inputs.sheet))
#let grey = luma(85)
#let margin = (x: 19mm, y: 15mm)
#let lines-of(words) = words.split("\n").map(str.trim).filter(line => line != "")
#let linked(words, url) = if url == "" or words == "" { words } else { link(url, words) }
#let styled(words, ..style) = if words not in ("", none) { text(..style, words) }
#let joined(parts, between) = parts.filter(part => part not in ("", none)).join(between)

#set document(title: cv.title, author: cv.name, date: none)
// With no ligatures or hyphens, each word is extracted as it was typed.
#set text(
  font: json(bytes(sys.inputs.fonts)),
  lang: cv.language,
  region: cv.region,
  ligatures: false,
  hyphenate: false,
  top-edge: 0.75em,
  bottom-edge: -0.25em,
)
#set par(leading: 0.3em, spacing: 0.36em)
#set list(indent: 0.2em, body-indent: 0.6em, spacing: 0.36em)
#set page(
  paper: if cv.paper == "letter" { "us-letter" } else { "a4" },
  margin: margin,
  footer: context if counter(page).final().first() > 1 {
    set text(8pt, fill: grey)
    align(end)[#cv.name · #counter(page).display("1/1", both: true)]
  },
)
#show title: set text(25pt, weight: 600)
#show title: set block(below: 4pt)
#show heading: set text(weight: 600)
#show heading: set text(1em / 1.4 * 1.25) // Typst has made it 1.4 times the size.
#let rule = box(width: 1fr, inset: (bottom: 0.28em), line(length: 100%, stroke: 0.6pt))
#show heading: it => block(above: 1em, below: 0.4em, sticky: true, it.body + h(0.6em) + rule)
// A word that is too long for a line, such as an address, may break anywhere.
#show regex("[!-~]{70,}"): it => it.text.clusters().map(box).join()

#let full(item, is-role, is-first) = {
  let name = joined((styled(item.title, weight: 600), linked(item.body, item.url)), ", ")
  let facts = (item.when, ..item.facts, item.keywords.join(", "), linked(item.address, item.url))
  let facts = styled(joined(facts, " · "), fill: grey)
  let lines = lines-of(item.text)
  let head = if is-role {
    joined((styled(name, size: 1.05em), facts), parbreak())
  } else {
    let remark = if lines.len() == 1 and lines.first().clusters().len() < 40 { lines.pop() }
    joined((name, facts, remark), text(fill: grey, " · "))
  }
  // A heading stays with what follows it, and a short item is not split between pages.
  let is-long = item.points.len() > 4 or (item.text, ..item.points).join().len() > 600
  let gap = if is-role and not is-first { 0.9em } else { 0.45em }
  block(above: gap, below: 0.36em, breakable: is-long, {
    block(sticky: lines != () or item.points != (), below: 0.36em, head)
    for line in lines { par(line) }
    if item.points != () { list(..item.points.map(point => lines-of(point).join(" "))) }
  })
}

#let brief(item) = joined((styled(item.title, weight: 600), linked(item.line, item.url)), ": ")

#let body = {
  title(cv.name)
  if cv.headline != "" { block(below: 0.6em, text(1.3em, cv.headline)) }
  if cv.ways != () {
    par(text(fill: grey, cv.ways.map(way => box(linked(way.text, way.url))).join(" · ")))
  }
  if cv.summary != "" { block(above: 0.9em, for line in lines-of(cv.summary) { par(line) }) }
  for part in cv.parts {
    heading(level: 1, part.title)
    if part.name == "languages" {
      par(part.items.map(item => box(brief(item))).join(" · "))
    } else if part.is_brief {
      for item in part.items { par(hanging-indent: 1.2em, brief(item)) }
    } else {
      let is-role = part.name in ("work", "projects", "education", "volunteer")
      for (at, item) in part.items.enumerate() { full(item, is-role, at == 0) }
    }
  }
}

// The type is a little smaller where that saves a page that would be nearly empty.
#context {
  let at(size) = { set text(size); body }
  let pages(size) = {
    let height = measure(at(size), width: page.width - 2 * margin.x).height
    let exact = height / (page.height - 2 * margin.y)
    // Each break between pages wastes a few lines.
    exact + 0.05 * calc.floor(exact)
  }
  let whole = calc.floor(pages(10pt))
  let sizes = if whole > 0 and pages(10pt) < whole * 1.2 { (9.6pt, 9.3pt, 9pt) } else { () }
  let size = sizes.find(size => pages(size) <= whole)
  at(if size == none { 10pt } else { size })
}
