// Keeps inner-life's copy of each chat in step with SillyTavern's.
import { messagesOf } from './messages.mjs'
import {
  activeCharacter,
  allCharacters,
  cardsInChat,
  changeChat,
  chatSettings,
  conversationId,
  retireName,
} from './settings.mjs'
import { api, askPlugin, chatNames, confirm, context, reportTrouble, savedChat, say } from './tavern.mjs'

// What each conversation was last sent, so that only the changed end is sent again.
const sent = new Map()
// Changes must arrive in the order in which they were made.
let lastChange = Promise.resolve()
let deletedChats = []

export function chatOpened() {
  sent.clear() // Another device may have changed it.
}

// Sends the open chat to each of its characters. It never fails.
export function keepChat() {
  for (const card of cardsInChat()) {
    const character = activeCharacter(card)
    if (character) sendChat(card, character, context().chat).catch(error => reportTrouble(character, error))
  }
}

// Sends these messages of the open chat to one character.
export async function sendChat(card, character, chat) {
  const pauses = [...character.pauses, ...chatSettings().pauses]
  await put(character, conversationId(character), messagesOf(chat, pauses, context().groupId ? card : undefined))
}

// Forgets all of the open chat so far, for good. The chat is off.
export async function forgetChat() {
  const characters = cardsInChat().map(card => allCharacters()[card.avatar])
  const changes = characters.filter(Boolean).map(character => put(character, conversationId(character), []))
  await Promise.all([...changes, changeChat({ pauses: [{ from: 0 }] })])
}

// Returns the names of a card's chats that hold a conversation, and that inner-life doesn't have.
export async function oldChats(card) {
  const character = allCharacters()[card.avatar]
  const names = []
  for (const name of await chatNames(card.avatar)) {
    if (await isKept(character, conversationId(character, name, false))) continue
    if ((await readOldChat(card, name)).length) names.push(name)
  }
  return names
}

// An old chat is imported, so that no job spends tokens on it. It is then sent too, so that later edits find it.
export async function bringIn(card, name) {
  const character = allCharacters()[card.avatar]
  await askPlugin('bring-in', { folder: character.folder, avatar: card.avatar, chat: name })
  await put(character, conversationId(character, name, false), await readOldChat(card, name))
}

// People also delete a chat only to tidy up, so they are asked, once for all that were deleted together.
export function chatDeleted(name, isGroup) {
  if (!deletedChats.length) setTimeout(askAboutDeleted, 1000)
  for (const [avatar, character] of Object.entries(allCharacters())) {
    deletedChats.push({ avatar, character, name, isGroup })
  }
}

async function askAboutDeleted() {
  const chats = deletedChats
  deletedChats = []
  const kept = []
  for (const { avatar, character, name, isGroup } of chats) {
    try {
      const id = conversationId(character, name, isGroup)
      if (!(await isKept(character, id))) continue
      // The event doesn't say whose chat it was, and another character may have one of that name.
      if (!isGroup && (await chatNames(avatar)).includes(name)) continue
      retireName(character, name, isGroup)
      kept.push({ character, id })
    } catch (error) {
      reportTrouble(character, error)
    }
  }
  if (!kept.length || !(await confirm(say('askForgetDeleted')))) return
  for (const { character, id } of kept) await put(character, id, []).catch(error => reportTrouble(character, error))
}

// An import takes the whole file, so a chat with anything that was said while off counts as empty.
async function readOldChat(card, name) {
  const { metadata, chat } = await savedChat(card.avatar, name)
  if (metadata.innerLife?.pauses.length) return []
  const messages = messagesOf(chat, allCharacters()[card.avatar].pauses)
  return messages.length === messagesOf(chat, []).length ? messages : []
}

async function isKept(character, id) {
  return (await api(character, 'GET', pathOf(id))).length > 0
}

function put(character, id, messages) {
  const change = lastChange.then(() => putChanged(character, id, messages))
  lastChange = change.catch(() => {}) // Its caller deals with the failure.
  return change
}

async function putChanged(character, id, messages) {
  const key = `${character.folder}/${id}`
  const before = sent.get(key)
  const after = messages.map(message => JSON.stringify(message))
  let from = 0
  while (before && from < after.length && before[from] === after[from]) from++
  if (from === before?.length && from === after.length) return

  sent.delete(key) // If this fails, the next change sends the whole chat.
  await api(character, 'PUT', pathOf(id), { from, messages: messages.slice(from) })
  sent.set(key, after)
}

const pathOf = id => `conversations/${encodeURIComponent(id)}`
