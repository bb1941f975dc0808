// Getting about by keyboard, and from the text to the calendar.
const calendarCells = all('.cells a')
const DAY_MS = 24 * 60 * 60 * 1000
const DAYS_MOVED = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, PageUp: -28, PageDown: 28 }
// Safari ends a composition before it reports the Enter that did so, and gives that Enter this code.
const COMPOSING_KEY_CODE = 229

const timeOfCell = cell => Date.parse(cell.hash.replace('#d', ''))

// Make a cell the only one in its year that Tab stops at.
function makeTabStop(cell) {
  for (const other of all('.cells a', cell.closest('details'))) other.tabIndex = other === cell ? 0 : -1
}

function focusCell(cell, options) {
  cell.closest('details').open = true
  makeTabStop(cell)
  cell.focus(options)
}

// Return the cell that a key moves to: the nearest day with something in it, at least that far away.
function cellAfterKey(cell, key) {
  if (key === 'Home') return calendarCells[0]
  if (key === 'End') return calendarCells.at(-1)
  const moved = DAYS_MOVED[key]
  if (!moved) return null
  const wanted = timeOfCell(cell) + moved * DAY_MS
  if (moved > 0) return calendarCells.find(other => timeOfCell(other) >= wanted) ?? calendarCells.at(-1)
  return calendarCells.findLast(other => timeOfCell(other) <= wanted) ?? calendarCells[0]
}

// Return the day that is being read, or null above the text.
function dayBeingRead() {
  // The last days can't scroll to the top of the screen, so one that was just visited counts first.
  const visited = document.activeElement.closest('.day') ?? byId(location.hash.slice(1))
  if (visited?.matches('.day') && isOnScreen(visited)) return visited
  const section = byId(currentPlace().id)
  if (!section.closest('main')) return null
  const dateOf = element => element.id.slice(1)
  const days = all('.day')
  return days.find(day => dateOf(day) >= dateOf(section)) ?? days.at(-1)
}

// Go to the calendar, at the day that is being read.
function visitCalendar(origin) {
  const day = dayBeingRead()
  const cell = calendarCells.find(other => other.hash === `#${day?.id}`) ?? calendarCells.at(-1)
  const month = cell.closest('.month')
  visit(startOf('calendar'), origin)
  focusCell(cell, { preventScroll: true })
  if (bottomOf(month) > innerHeight) {
    const centred = Math.max(startOf(month.id).y, (innerHeight - month.offsetHeight) / 2)
    // On a screen that is lower than a month, the cell matters more than the month's name.
    const lowestForCell = innerHeight - cell.offsetHeight / 2 - (bottomOf(cell) - topOf(month))
    goToPlace({ id: month.id, y: Math.min(centred, lowestForCell) })
  }
  saveView()
}

function turnDay(step) {
  const days = all('.day:not([hidden])')
  const index = days.indexOf(dayBeingRead())
  const day = days[index + step]
  if (index < 0 || !day) return
  goToPlace(startOf(day.id))
  focusOn(day)
}

// Do what a key means, and return whether it meant anything.
function actOnKey({ key, target, shiftKey }) {
  if (target === searchBox) {
    if (key !== 'Enter') return false
    submitSearch()
  } else if (key === '/') {
    searchBox.focus({ preventScroll: true })
    searchBox.select()
  } else if (shiftKey) {
    return false
  } else if (target.matches('.cells a')) {
    const cell = cellAfterKey(target, key)
    if (!cell) return false
    releasePlace()
    focusCell(cell)
  } else if (key === 'Enter' && view.filtered && target.matches('article')) {
    openHit(target)
  } else if (key === 'ArrowLeft' || key === 'ArrowRight') {
    turnDay(DAYS_MOVED[key])
  } else {
    return false
  }
  return true
}

addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey) return
  if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return
  if (actOnKey(event)) event.preventDefault()
})

for (const year of all('#calendar details')) makeTabStop(all('.cells a', year).at(-1))
