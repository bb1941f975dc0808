// Turns what was typed into terms. A hit must answer every term, in any one of these ways:
//   pattern: its text matches          dates: its day lies within one of them          label: it has that label

// Return a text without its differences of case, accent, width, and kind of quotation mark or dash.
function fold(text) {
  return text.normalize('NFKD').toLowerCase()
    .replace(/[\u0300-\u036f\ufe0f]/g, '')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, '-')
    .replace(/ς/g, 'σ')
}

// These patterns are for folded text, in which a Chinese comma is a comma.
const QUOTED = /["「『《«]([^"」』》»]+)["」』》»]|(?<![a-z\d])'(\S.*?)'(?![a-z\d])/g
// A comma or a colon between figures is part of a number or a time.
const WORD_BREAK = /[\s;!?、。"「」『』《》«»()]+|\.{2,}|(?<!\d)[,:]|[,:](?!\d)/
const PUNCTUATION_AT_ENDS = /^['.]+|['.]+$/g
const ONLY_PUNCTUATION = /^[,.;:!?、。"'「」『』《》«»]+$/
const GAP_IN_PHRASE = String.raw`[\s,.;:!?、。"'「」『』《》«»()]+`
const LETTER_OR_FIGURE = /[\p{L}\p{N}]/u
// A character of the scripts in which spaces show where a word ends. Chinese is found anywhere.
const WORD_CHARACTER = String.raw`[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\d]`
const STARTS_AS_WORD = new RegExp(`^${WORD_CHARACTER}`, 'u')
const ENDS_AS_WORD = new RegExp(`${WORD_CHARACTER}$`, 'u')
const MONTHS_THAT_ARE_NAMES = ['april', 'may', 'june']

const escapeForPattern = text => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

// Return the words of a text without the punctuation around them. A face such as :) is a word too.
function wordsIn(text) {
  const words = []
  for (const piece of text.split(' ')) {
    if (LETTER_OR_FIGURE.test(piece)) {
      words.push(...piece.split(WORD_BREAK).map(word => word.replace(PUNCTUATION_AT_ENDS, '')))
    } else if (!ONLY_PUNCTUATION.test(piece)) {
      words.push(piece)
    }
  }
  return words.filter(word => word !== '')
}

// Return a pattern for whole words in a row. `ending` is a pattern for what the last may end in.
function wholeWords(words, ending = '') {
  const start = STARTS_AS_WORD.test(words[0]) ? `(?<!${WORD_CHARACTER})` : ''
  const end = ENDS_AS_WORD.test(words.at(-1)) ? `${ending}(?!${WORD_CHARACTER})` : ''
  return new RegExp(start + words.map(escapeForPattern).join(GAP_IN_PHRASE) + end, 'gu')
}

const anywhere = text => new RegExp(escapeForPattern(text), 'gu')

// Return a pattern for a word's English endings. A short word has fewer, or "Tim" would find "times".
function endingsOf(word) {
  if (/[a-z]{3}e$/.test(word)) return '[sd]?'
  if (/[a-z]{4}$/.test(word)) return '(?:s|es|ed|ing)?'
  if (/[a-z]{3}$/.test(word)) return 's?'
  return ''
}

// Return the term for a month's name that stands alone. A whole month's days would drown a friend called June.
function monthTerm(name, occursOnPage) {
  const pattern = wholeWords([name])
  if (MONTHS_THAT_ARE_NAMES.includes(name) && occursOnPage(pattern)) return { pattern }
  return { pattern, dates: datesMeant({ month: name }) }
}

function wordTerm(word, occursOnPage) {
  if (MONTH_NAMES.includes(word)) return monthTerm(word, occursOnPage)
  const whole = wholeWords([word], endingsOf(word))
  if (word.startsWith('#')) return { pattern: occursOnPage(whole) ? whole : anywhere(word), label: word.slice(1) }
  if (/^\d\d?:\d\d$/.test(word)) return { pattern: whole, label: word.padStart(5, '0') }
  // What is nowhere a whole word is likely to be half typed.
  return { pattern: occursOnPage(whole) ? whole : anywhere(word) }
}

// Return the terms of a query. `occursOnPage` tells whether any text matches a pattern.
function termsOf(query, occursOnPage) {
  const typed = fold(query).replace(/\s+/g, ' ').trim()
  const terms = []
  let rest = typed

  for (const match of typed.matchAll(QUOTED)) {
    const words = wordsIn(match[1] ?? match[2])
    if (words.length) terms.push({ pattern: wholeWords(words) })
  }
  rest = rest.replace(QUOTED, ' ')

  for (const datePattern of DATE_PATTERNS) {
    rest = rest.replace(datePattern, (text, ...details) => {
      const dates = datesMeant(details.at(-1)) // The last detail is the named groups.
      if (!dates.length) return text
      terms.push({ pattern: wholeWords(wordsIn(text)), dates })
      return ' '
    })
  }

  for (const word of wordsIn(rest)) terms.push(wordTerm(word, occursOnPage))
  // Punctuation that is typed alone is what the reader is looking for.
  if (typed && !terms.length) terms.push({ pattern: anywhere(typed) })
  return terms
}
