// Reads the dates in a query, in English, Chinese or figures, whatever the page's own language.
// A date is { year, month, day }, with 0 for each part that it leaves open.
const MONTH_NAMES = Array.from({ length: 12 }, (_, month) =>
  new Date(2000, month).toLocaleString('en', { month: 'long' }).toLowerCase())
const MONTH_ABBREVIATIONS = [...MONTH_NAMES.map(name => name.slice(0, 3)), 'sept']
const CHINESE_DIGITS = '〇一二三四五六七八九'

const YEAR = String.raw`(?<year>\d{4})`
const NAMED_MONTH = String.raw`(?<month>${[...MONTH_NAMES, ...MONTH_ABBREVIATIONS].join('|')})\.?`
const ORDINAL_DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`
const CHINESE_NUMBER = `[${CHINESE_DIGITS}十]{1,3}`
const CHINESE_YEAR = String.raw`(?<year>\d{4}|[${CHINESE_DIGITS}零]{4}) ?年`
const CHINESE_MONTH = String.raw`(?<month>\d\d?|${CHINESE_NUMBER}) ?月份?`
const CHINESE_DAY = String.raw`(?<day>\d\d?(?!\d)|${CHINESE_NUMBER}(?=[日号號]))(?: ?[日号號])?`

// Return a pattern for a date that isn't part of a longer word, a longer number or a time.
const standingAlone = source => new RegExp(String.raw`(?<![a-z\d#]|\d[-/.:])(?:${source})(?![a-z\d]|[-/.:]\d)`, 'g')

// The fullest forms come first, since each takes its text out of the query.
const DATE_PATTERNS = [
  new RegExp(String.raw`(?<!\d)(?:${CHINESE_YEAR} ?)?${CHINESE_MONTH}(?: ?${CHINESE_DAY})?`, 'g'), // 2025年8月14日
  new RegExp(String.raw`(?<!\d)${CHINESE_YEAR}`, 'g'), // 2025年
  standingAlone(String.raw`${YEAR}[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?)?)?`), // 2025-08-14
  standingAlone(String.raw`(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.]${YEAR}`), // 14.8.2025
  standingAlone(String.raw`(?<month>\d\d?)[-/]${YEAR}`), // 8/2025
  standingAlone(String.raw`(?<first>\d\d?)[-/](?<second>\d\d?)`), // 8/14
  standingAlone(`(?:the )?${ORDINAL_DAY} ?(?:of )?${NAMED_MONTH}(?:,? ${YEAR})?`), // 14 August 2025
  standingAlone(`${NAMED_MONTH} ?(?:the )?${ORDINAL_DAY}(?:[, ]+${YEAR})?`), // August 14, 2025
  standingAlone(`${NAMED_MONTH},? ${YEAR}`), // August 2025
  standingAlone(`${YEAR}-?`), // 2025
]

// Return the number that figures, a month's name or Chinese numerals stand for, or 0 for no text.
function numberIn(text) {
  if (!text) return 0
  if (/\d/.test(text)) return Number(text)
  if (/[a-z]/.test(text)) return MONTH_NAMES.findIndex(name => name.startsWith(text)) + 1
  if (text.includes('十')) {
    const [tens, ones] = text.split('十')
    return (numberIn(tens) || 1) * 10 + numberIn(ones)
  }
  const digits = [...text.replaceAll('零', '〇')].map(digit => CHINESE_DIGITS.indexOf(digit))
  return Number(digits.join(''))
}

// Return the dates that a match of one of the patterns can mean. 3/4 is in March or in April, and 40/50 is no date.
function datesMeant(groups) {
  const year = numberIn(groups.year)
  const dateOf = (month, day) => ({ year, month: numberIn(month), day: numberIn(day) })
  const dates = groups.first
    ? [dateOf(groups.first, groups.second), dateOf(groups.second, groups.first)]
    : [dateOf(groups.month, groups.day)]
  return dates.filter(date => date.month <= 12 && date.day <= 31 && (date.year || date.month))
}

// Return whether a day or a reflection lies within a date. Its id is a letter and then its own date, as in d2025-08-14.
function liesWithin(section, date) {
  const [year, month, day] = section.id.slice(1).split('-').map(Number)
  return (!date.year || date.year === year) && (!date.month || date.month === month) && (!date.day || date.day === day)
}
