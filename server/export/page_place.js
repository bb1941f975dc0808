// Keeps the reading place.
//
// A place is never a scroll position: months far from the screen have only a guessed height, and lines break anew
// when a phone is turned. It is a point in the text, and where on the screen that point belongs:
//   id: a section's id                 block: the number of a block of text in it, if the place is in one
//   y: the height on the screen        length: if given, the point is after that many characters, and not at the top
const PARTS = 'header, #story, #milestones, #calendar, .chapter'
const SECTIONS = '.day, .reflection, .month'
const BLOCKS = 'article, .told, .stone'

const pageWidth = () => document.documentElement.clientWidth
const isFoldedAway = element => element.closest('details:not([open])') !== null
const hasBegun = element => topOf(element) < readingLine()

let readingPlace = { id: 'top', y: 0 }
let widthAtPlace = pageWidth()
// While a place is held, this is the scroll position that we gave the page. It is null once the reader has scrolled.
let heldAt = null

function startOf(id) {
  // The links to the years stay below the bar, all through the calendar.
  const yearLinks = byId(id).closest('#calendar details') ? byId('year-links') : null
  return { id, y: byId('bar').offsetHeight + (yearLinks?.offsetHeight ?? 0) }
}

function placeInBlock(block, y, length) {
  const section = sectionOf(block)
  return { id: section.id, block: all(BLOCKS, section).indexOf(block), y, length }
}

// Return the place that keeps a block where it is now.
function placeOfBlock(block) {
  if (!hasBegun(block)) return placeInBlock(block, topOf(block))
  const length = lengthToReadingLine(block)
  return placeInBlock(block, bottomOfText(block, length), length)
}

// Return the place that brings a block, or an element inside one, near the top of the screen.
function placeShowing(element) {
  const block = element.closest(BLOCKS)
  if (block === element) return placeInBlock(block, readingLine())
  const textBefore = new Range()
  textBefore.setStart(block, 0)
  textBefore.setEndBefore(element)
  return placeInBlock(block, innerHeight / 3, textBefore.toString().length + 1)
}

// Return how many characters a block has up to and including the first that shows, by binary search.
function lengthToReadingLine(block) {
  const line = readingLine()
  let low = 1
  let high = block.textContent.length
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (bottomOfText(block, middle) > line) high = middle
    else low = middle + 1
  }
  return low
}

function firstBelowReadingLine(selector, within) {
  const line = readingLine()
  return all(selector, within).find(element => !isFoldedAway(element) && bottomOf(element) > line)
}

// Return the place that is at the reading line, by narrowing from a part to a section to a block.
function measurePlace() {
  const part = firstBelowReadingLine(PARTS, document) ?? byId('top')
  const section = hasBegun(part) ? firstBelowReadingLine(SECTIONS, part) ?? part : part
  const block = hasBegun(section) ? firstBelowReadingLine(BLOCKS, section) : null
  if (block) return placeOfBlock(block)
  return { id: section.id, y: topOf(section) }
}

function elementAt(place) {
  const section = byId(place.id)
  return all(BLOCKS, section)[place.block] ?? section
}

// Scroll to a place, and hold it there while the months around it get their true heights.
function goToPlace(place) {
  readingPlace = place
  widthAtPlace = pageWidth()
  // The browser's own anchoring would look like the reader's scrolling.
  document.documentElement.style.overflowAnchor = 'none'
  elementAt(place).scrollIntoView() // This has the browser lay out a month that it had skipped.
  alignPlace()
}

function alignPlace() {
  const element = elementAt(readingPlace)
  const y = readingPlace.length ? bottomOfText(element, readingPlace.length) : topOf(element)
  scrollBy(0, y - readingPlace.y)
  heldAt = scrollY
}

function releasePlace() {
  heldAt = null
  document.documentElement.style.overflowAnchor = ''
}

function isPlaceHeld() {
  if (heldAt === null) return false
  // A page that gets shorter pulls the scroll position up with it.
  const furthest = document.documentElement.scrollHeight - innerHeight
  return Math.abs(scrollY - heldAt) < 1 || (heldAt > scrollY && scrollY >= furthest - 1)
}

// Bring the place and the screen into step, after either the reader or the layout has moved.
function keepPlace() {
  if (pageWidth() !== widthAtPlace) {
    goToPlace({ ...readingPlace, y: Math.min(readingPlace.y, innerHeight * 0.75) })
  } else if (isPlaceHeld()) {
    alignPlace()
  } else {
    releasePlace()
    readingPlace = measurePlace()
  }
}

function currentPlace() {
  keepPlace()
  return readingPlace
}

addEventListener('scroll', keepPlace)
addEventListener('resize', keepPlace)
const layoutObserver = new ResizeObserver(keepPlace)
for (const part of all(PARTS)) layoutObserver.observe(part, { box: 'border-box' })
// What the reader unfolds must push the text below it down, even if a place there is held.
for (const summary of all('summary')) summary.addEventListener('click', releasePlace)
