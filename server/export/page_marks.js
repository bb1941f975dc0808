// Highlights the words that were searched for.
let markedTerms = []

// A month is marked only when it nears the screen, since a common word stands in every one.
const nearScreenObserver = new IntersectionObserver(changes => {
  for (const change of changes) {
    if (!change.isIntersecting) continue
    nearScreenObserver.unobserve(change.target)
    for (const article of all('article', change.target)) {
      if (!article.closest('[hidden]')) markArticle(article)
    }
  }
}, { rootMargin: '100%' })

// Mark these terms in place of the last ones.
function markTerms(terms) {
  nearScreenObserver.disconnect()
  nearScreenObserver.takeRecords()
  removeMarks()
  markedTerms = terms
  if (terms.length === 0) return
  for (const chapter of all('.chapter:not([hidden])')) nearScreenObserver.observe(chapter)
}

function removeMarks() {
  const articles = new Set(all('mark').map(mark => mark.closest('article')))
  for (const mark of all('mark')) mark.replaceWith(...mark.childNodes)
  for (const article of articles) article.normalize()
}

function markArticle(article) {
  const terms = markedTerms.filter(term => textMatches(article, term.pattern))
  if (terms.length === 0 || article.querySelector('mark')) return
  // For each text node, a flag for each character: 1 if it is to be marked.
  const flagsOfNode = new Map(textNodes(article).map(node => [node, new Uint8Array(node.length)]))
  for (const nodes of readingsOf(article)) {
    const { text, origins } = foldWithOrigins(nodes)
    const matches = terms.flatMap(term => [...text.matchAll(term.pattern)])
    const matchedOrigins = matches.flatMap(match => origins.slice(match.index, match.index + match[0].length))
    for (const { node, start, end } of matchedOrigins) flagsOfNode.get(node).fill(1, start, end)
  }
  for (const [node, flags] of flagsOfNode) markFlagged(node, flags)
}

// Return the nodes' folded text and, since folding changes its length, where each of its characters came from.
function foldWithOrigins(nodes) {
  const characterWithAccents = /.\p{M}*/gsu
  let text = ''
  const origins = []
  for (const node of nodes) {
    for (const match of node.data.matchAll(characterWithAccents)) {
      const origin = { node, start: match.index, end: match.index + match[0].length }
      text += fold(match[0])
      while (origins.length < text.length) origins.push(origin)
    }
  }
  return { text, origins }
}

// Wrap each run of flagged characters in a <mark>. The last run goes first, so that the earlier offsets stay true.
function markFlagged(node, flags) {
  const runs = [...flags.join('').matchAll(/1+/g)]
  for (const run of runs.reverse()) {
    const piece = node.splitText(run.index)
    piece.splitText(run[0].length)
    const mark = document.createElement('mark')
    piece.replaceWith(mark)
    mark.append(piece)
  }
}
