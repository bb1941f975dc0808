// Finds the entries, events and reflections that answer a query's terms, and hides the others.

// Return the ways to read an article, each as a list of text nodes: as it was typed and, if it has Markdown's signs,
// without them. The page's own labels are in neither.
function readingsOf(article) {
  const typed = textNodes(article).filter(node => !node.parentElement.matches('.label'))
  const withoutSigns = typed.filter(node => !node.parentElement.matches('.sign, .sign mark'))
  return withoutSigns.length < typed.length ? [typed, withoutSigns] : [typed]
}

const foldedTexts = new WeakMap()
function foldedTextsOf(article) {
  if (!foldedTexts.has(article)) {
    const texts = readingsOf(article).map(nodes => nodes.map(node => node.data).join(''))
    foldedTexts.set(article, texts.map(fold))
  }
  return foldedTexts.get(article)
}

const textMatches = (article, pattern) => foldedTextsOf(article).some(text => text.search(pattern) >= 0)
const occursOnPage = pattern => all('article').some(article => textMatches(article, pattern))

// Return the labels in an article's first line: its time, its kind, and whether it is a milestone.
const labelsOf = article => all(':scope > small .label', article).map(label => fold(label.textContent))

function answers(article, term) {
  if (term.label && labelsOf(article).includes(term.label)) return true
  return textMatches(article, term.pattern)
}

// Return the articles of a day or a reflection that answer every term.
function hitsIn(section, terms) {
  const unanswered = terms.filter(term => !term.dates?.some(date => liesWithin(section, date)))
  return all('article', section).filter(article => unanswered.every(term => answers(article, term)))
}

// Show only the hits, and return how many there are. With no terms, everything is a hit.
function showOnlyHits(terms) {
  let total = 0
  for (const chapter of all('.chapter')) {
    let found = 0
    for (const section of all('section', chapter)) found += showOnlyHitsIn(section, terms)
    chapter.toggleAttribute('hidden', found === 0)
    total += found
  }
  return total
}

function showOnlyHitsIn(section, terms) {
  const hits = hitsIn(section, terms)
  section.toggleAttribute('hidden', hits.length === 0)
  if (hits.length === 0) return 0
  // An amendment doesn't say which of the day's entries it corrects, so it comes with any of them.
  const showsAmendments = hits.some(hit => hit.parentElement.matches('.entries'))
  for (const article of all('article', section)) {
    const isShown = hits.includes(article) || (showsAmendments && article.matches('.amend'))
    article.toggleAttribute('hidden', !isShown)
  }
  for (const column of all('.entries, aside', section)) {
    column.toggleAttribute('hidden', !column.querySelector('article:not([hidden])'))
  }
  if (terms.length && section.matches('.day')) addOpener(section)
  return hits.length
}

// Give a day its "Open the day" link.
function addOpener(day) {
  if (day.querySelector('.opener')) return
  const opener = byId('opener').content.firstChild.cloneNode(true)
  opener.href = `#${day.id}`
  day.querySelector('h3').append(opener)
}
