// Helpers for finding elements and measuring text, which the other scripts use.
const byId = id => document.getElementById(id)
const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const topOf = element => element.getBoundingClientRect().top
const bottomOf = element => element.getBoundingClientRect().bottom

// Return the height on the screen at which text comes out from under the bar.
const readingLine = () => byId('bar').offsetHeight + 2
const isOnScreen = element => bottomOf(element) > readingLine() && topOf(element) < innerHeight

// Return the part of the page that holds an element. Every such part has an id.
const sectionOf = element => element.closest('header, #bar, nav, section, .month')

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  const nodes = []
  while (walker.nextNode()) nodes.push(walker.currentNode)
  return nodes
}

// Return the height on the screen at which the first `length` characters of an element end.
function bottomOfText(element, length) {
  const range = new Range()
  range.selectNodeContents(element)
  let remaining = length
  for (const node of textNodes(element)) {
    if (remaining <= node.length) {
      range.setEnd(node, remaining)
      break
    }
    remaining -= node.length
  }
  return range.getBoundingClientRect().bottom
}
