// What the other files need from SillyTavern: its state, its server, and its ways to tell or ask the user.
import translations from './translations.mjs'

const WORD_JOINER = '\u2060'
// By each character's folder, the failure that the user has been told of.
const troubles = new Map()

// Its fields go stale, so it is fetched for each use.
export const context = () => SillyTavern.getContext()

export const isChinese = () => context().getCurrentLocale().toLowerCase().startsWith('zh')

export const isGenerating = () => Boolean(document.body.dataset.generating)

// Returns a sentence of sillytavern_words.py, with each {name} filled in.
export function say(key, facts = {}) {
  return translations[isChinese() ? 'zh' : 'en'][key].replace(/\{(\w+)\}/g, (_, name) => facts[name])
}

export async function confirm(question) {
  const { callGenericPopup, POPUP_TYPE, POPUP_RESULT } = context()
  const text = document.createElement('p')
  text.textContent = question
  return (await callGenericPopup(text, POPUP_TYPE.CONFIRM)) === POPUP_RESULT.AFFIRMATIVE
}

// SillyTavern runs the macros in any text that it is given. An invisible character keeps ours as text.
export function withoutMacros(text) {
  return text.replace(/\{(?=\{)|<(?=(user|bot|char|group|charifnotgroup)>)/gi, `$&${WORD_JOINER}`)
}

export const withoutJoiners = text => text.replaceAll(WORD_JOINER, '')

// Posts to SillyTavern's server, and returns the answer. An error's message is for the user.
async function post(path, body) {
  const request = { method: 'POST', headers: context().getRequestHeaders(), body: JSON.stringify(body) }
  const response = await fetch(path, request).catch(() => undefined)
  if (response?.ok) return response.json()
  if (response?.status === 404) throw new Error(say('noPlugin'))
  const failure = await response?.json().catch(() => undefined)
  throw new Error(failure?.error || say('unreachable'))
}

export const askPlugin = (route, body) => post(`/api/plugins/inner-life/${route}`, body)

// Calls inner-life's API for a character that has been made.
export function api(character, method, path, body) {
  return askPlugin('api', { folder: character.folder, method, path, body })
}

// Tells the user of a failure, but not again until a turn of that character has worked.
export function reportTrouble(character, error) {
  if (troubles.has(character.folder)) return
  const isNews = ![...troubles.values()].includes(error.message)
  troubles.set(character.folder, error.message)
  if (isNews) toastr.warning(say('down', { cause: error.message }), 'inner-life', { timeOut: 15_000, escapeHtml: true })
}

export function noteWorking(character) {
  troubles.delete(character.folder)
}

// Returns the names of a character's chats.
export async function chatNames(avatar) {
  const files = await post('/api/characters/chats', { avatar_url: avatar, simple: true })
  return Array.isArray(files) ? files.map(file => file.file_id) : []
}

// Returns a character's chat as its file has it. One that has no file is empty.
export async function savedChat(avatar, name) {
  const lines = await post('/api/chats/get', { avatar_url: avatar, file_name: name })
  const [header, ...chat] = Array.isArray(lines) ? lines : []
  return { metadata: header?.chat_metadata ?? {}, chat }
}

// Returns the name that SillyTavern gives a file, which lacks such characters as ':' and '?'.
export async function asFileName(name) {
  return (await post('/api/files/sanitize-filename', { fileName: name })).fileName
}
