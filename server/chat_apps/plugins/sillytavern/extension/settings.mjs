// The user's choices. A character's are in SillyTavern's settings, and a chat's are in that chat's file.
//
// Both have `pauses`, the times for which they were off: [{from, to}]. One that is off now ends with no `to`.
// A character also has `folder`, `realWorld`, `jobs` and `chatIds`. A chat may have its own `realWorld`.
import { asFileName, context } from './tavern.mjs'

// Returns the settings of each character that has been made, by the name of its card's file.
export function allCharacters() {
  const settings = context().extensionSettings
  settings.innerLife ??= { characters: {} }
  return settings.innerLife.characters
}

export const saveCharacters = () => context().saveSettingsDebounced()

export const chatSettings = () => context().chatMetadata.innerLife ?? { pauses: [] }

export async function changeChat(change) {
  context().chatMetadata.innerLife = { ...chatSettings(), ...change }
  await context().saveMetadata()
}

export function isOn(settings) {
  return Boolean(settings) && settings.pauses.every(pause => pause.to)
}

// Returns the pauses after switching on or off.
export function switched(settings, on) {
  if (on === isOn(settings)) return settings.pauses
  if (on) return settings.pauses.map(pause => ({ to: Date.now(), ...pause }))
  return [...settings.pauses, { from: Date.now() }]
}

export const usesRealWorld = character => chatSettings().realWorld ?? character.realWorld

// Returns the cards of the open chat's characters.
export function cardsInChat() {
  const { characters, characterId, groups, groupId, chatId } = context()
  if (!chatId) return []
  if (!groupId) return [characters[characterId]]
  const members = groups.find(group => group.id === groupId).members
  return characters.filter(card => members.includes(card.avatar))
}

// Returns a card's settings if inner-life is on both for it and for the open chat.
export function activeCharacter(card) {
  const character = allCharacters()[card?.avatar]
  return context().chatId && isOn(character) && isOn(chatSettings()) ? character : undefined
}

// A chat is known by its first name. SillyTavern's own id won't do: an older branch or a copy has its parent's.
export function conversationId(character, name = context().chatId, isGroup = Boolean(context().groupId)) {
  const key = chatKey(name, isGroup)
  return character.chatIds[key] ?? key
}

// Makes sure that a later chat with this name is a new conversation.
export function retireName(character, name, isGroup) {
  character.chatIds[chatKey(name, isGroup)] = context().uuidv4()
  saveCharacters()
}

export async function chatRenamed({ avatarId, groupId, oldFileName, newFileName }) {
  const [oldName, newName] = [oldFileName, await asFileName(newFileName)].map(file => file.replace(/\.jsonl$/, ''))
  const isGroup = Boolean(groupId)
  for (const [avatar, character] of Object.entries(allCharacters())) {
    if (!isGroup && avatar !== avatarId) continue
    character.chatIds[chatKey(newName, isGroup)] = conversationId(character, oldName, isGroup)
    retireName(character, oldName, isGroup)
  }
}

export function characterRenamed(oldAvatar, newAvatar) {
  const characters = allCharacters()
  if (!characters[oldAvatar] || oldAvatar === newAvatar) return
  characters[newAvatar] = characters[oldAvatar]
  characterDeleted(oldAvatar)
}

// Its folder stays. A new card that gets the same file name starts with inner-life off.
export function characterDeleted(avatar) {
  delete allCharacters()[avatar]
  saveCharacters()
}

const chatKey = (name, isGroup) => `sillytavern ${isGroup ? 'group' : 'chat'} ${name}`
