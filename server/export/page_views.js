// What is on show. A view is kept in the browser's history, so that Back and a reload return to it.
//   query: the text in the search box    filtered: whether only the hits show, and not whole days
//   place: the reading place             focus: what had the keyboard's focus
//   open: the ids of the unfolded years and lists
//   before: while filtered, the place at which the search began
//   results: after a hit was opened, the view that it was opened from
const searchBox = byId('filter')
const TYPING_PAUSE_MS = 120
const SCROLLING_PAUSE_MS = 100

let view = { query: '', filtered: false }
let searchTerms = []
let typingTimer
let scrollingTimer

function showView(next) {
  const hasSearchChanged = next.query !== view.query || next.filtered !== view.filtered
  view = next
  clearTimeout(typingTimer)
  if (searchBox.value !== view.query) searchBox.value = view.query
  if (view.open) {
    for (const details of all('details')) details.open = view.open.includes(details.id)
  }
  if (hasSearchChanged) showSearch()
  showPlace(view.place)
}

function showPlace(place) {
  // A newer export may lack the place that the history holds.
  const section = place ? byId(place.id) : null
  if (!section) return
  section.closest('details')?.setAttribute('open', '')
  goToPlace(place)
}

function showSearch() {
  searchTerms = termsOf(view.query, occursOnPage)
  const found = showOnlyHits(view.filtered ? searchTerms : [])
  const count = found.toLocaleString(document.documentElement.lang)
  const output = byId('found')
  output.value = view.filtered ? output.dataset.words.replace('{count}', count) : ''
  const isHitOpened = searchTerms.length > 0 && !view.filtered
  document.body.classList.toggle('filtered', view.filtered)
  document.body.classList.toggle('opened', isHitOpened)
  byId('no-match').hidden = found > 0
  byId('back').hidden = !isHitOpened
  markTerms(searchTerms)
}

// Store the view as it is now in the history. `focused` is to have the focus on coming back.
function saveView(focused = document.activeElement) {
  clearTimeout(scrollingTimer)
  const open = all('details[open]').map(details => details.id)
  view = { ...view, place: currentPlace(), open, focus: describeFocus(focused) }
  history.replaceState(view, '')
}

// Show a view as a step that Back undoes. `origin` is the element that the reader used to take the step.
function stepTo(next, origin, address) {
  saveView(origin)
  const results = view.filtered ? view : view.results
  const step = next.query && !next.filtered ? { ...next, results } : next
  history.pushState(step, '', address)
  showView(step)
}

// Go to a place in the whole text. A search's words stay marked, and its results stay one press away.
function visit(place, origin) {
  stepTo({ query: view.query, filtered: false, place }, origin, `#${place.id}`)
  focusOn(elementAt(place))
}

// Scroll to an article, or to its first marked word, unless that is in sight already. Then focus the article.
function reveal(article) {
  markArticle(article)
  const target = article.querySelector('mark') ?? article
  const isInSight = topOf(target) >= readingLine() && topOf(target) < innerHeight * 0.75
  if (!isInSight) goToPlace(placeShowing(target))
  focusOn(article)
  saveView()
}

function followLink(link) {
  const target = byId(link.hash.slice(1))
  if (link.id === 'to-calendar') {
    visitCalendar(link)
  } else if (link.matches('.opener')) {
    visit(startOf(target.id), link)
    reveal(hitsIn(target, searchTerms)[0])
  } else if (target.matches('article')) {
    visit(startOf(sectionOf(target).id), link)
    reveal(target)
  } else {
    visit(startOf(target.id), link)
  }
}

function openHit(article) {
  visit(placeOfBlock(article), article)
}

// Show the results for the text in the box or, if it was cleared, the place at which the search began.
function search() {
  clearTimeout(typingTimer)
  const query = searchBox.value
  if (query === view.query) return
  const filtered = query.trim() !== ''
  const before = view.filtered ? view.before : currentPlace()
  const next = filtered ? { query, filtered, before, place: startOf('top') } : { query, filtered, place: before }
  // Beginning or ending a search is a step, and each letter on the way is not.
  if (filtered === view.filtered) showView(next)
  else stepTo(next, view.filtered ? searchBox : null)
  saveView()
}

// Search at once and go to the first hit, which also puts a phone's keyboard away.
function submitSearch() {
  search()
  if (view.results && !view.filtered) {
    returnToResults()
  } else if (view.filtered) {
    const section = document.querySelector('.chapter:not([hidden]) section:not([hidden])')
    if (section) reveal(hitsIn(section, searchTerms)[0])
  }
}

function returnToResults() {
  stepTo(view.results, byId('back'))
  restoreFocus(view.focus)
}

// Return the view that the history holds, or else the one that the address names.
function storedView() {
  if (history.state) return history.state
  const id = location.hash.slice(1)
  return { query: '', filtered: false, place: byId(id) ? startOf(id) : null }
}

function showStoredView() {
  showView(storedView())
  restoreFocus(view.focus)
}

function searchAfterPause(event) {
  clearTimeout(typingTimer)
  // While pinyin is being composed, the box holds letters that the reader doesn't mean.
  if (!event.isComposing) typingTimer = setTimeout(search, TYPING_PAUSE_MS)
}

function saveViewAfterPause() {
  clearTimeout(scrollingTimer)
  scrollingTimer = setTimeout(saveView, SCROLLING_PAUSE_MS)
}

function handleClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return
  const link = event.target.closest('a')
  const article = event.target.closest('article')
  if (link) {
    event.preventDefault()
    followLink(link)
  } else if (article && view.filtered && getSelection().isCollapsed) {
    openHit(article)
  }
}

searchBox.addEventListener('input', searchAfterPause)
searchBox.addEventListener('compositionend', searchAfterPause)
byId('back').addEventListener('click', returnToResults)
addEventListener('click', handleClick)
addEventListener('scroll', saveViewAfterPause)
addEventListener('beforeunload', () => saveView())
addEventListener('popstate', showStoredView)
// After these two, the browser may have scrolled to the address's fragment and moved the focus by itself.
addEventListener('hashchange', showStoredView)
addEventListener('load', () => showView(storedView()))

history.scrollRestoration = 'manual'
showView(storedView())
