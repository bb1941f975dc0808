// Moves the keyboard's focus, and describes it in a form that the browser's history can store.

// Focus any element without scrolling, so that Tab and a screen reader go on from there.
function focusOn(element) {
  if (element.tabIndex < 0) element.setAttribute('tabindex', '-1')
  element.focus({ preventScroll: true })
}

// Return a description of an element: its id, or else which of its section's elements of that tag it is.
function describeFocus(element) {
  if (element?.id) return { id: element.id }
  const section = element ? sectionOf(element) : null
  if (!section) return null
  return { id: section.id, tag: element.localName, index: all(element.localName, section).indexOf(element) }
}

function describedElement(description) {
  const element = description ? byId(description.id) : null
  if (!element || !description.tag) return element
  return all(description.tag, element)[description.index]
}

// Focus the element that was described or, if that is out of sight, what is being read.
function restoreFocus(description) {
  const element = describedElement(description)
  const isInBar = element?.closest('#bar') && element.offsetWidth > 0
  if (element && (isInBar || isOnScreen(element))) focusOn(element)
  else focusOn(elementAt(currentPlace()))
}
