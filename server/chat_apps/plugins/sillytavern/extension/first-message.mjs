// Lets the open chat's character say the message that it has waiting.
import { activeCharacter, usesRealWorld } from './settings.mjs'
import { api, context, isGenerating, reportTrouble, savedChat, withoutMacros } from './tavern.mjs'

// By each character's folder, a message that could not be said yet. inner-life hands each out only once.
const undelivered = new Map()
let isSpeaking = false

// It never fails.
export async function speakFirst() {
  const place = placeToSpeak()
  if (!place || isSpeaking) return
  isSpeaking = true
  try {
    await deliver(place)
  } catch (error) {
    reportTrouble(place.character, error)
  } finally {
    isSpeaking = false
  }
}

async function deliver({ card, character, chatId }) {
  const message = undelivered.get(character.folder) ?? (await api(character, 'POST', 'outbox')).message
  if (!message) return
  undelivered.set(character.folder, message)
  const isStillOpen = () => placeToSpeak()?.character === character && context().chatId === chatId

  // Adding a message saves this tab's whole chat, which would undo what was said on another device since it loaded.
  const saved = await savedChat(card.avatar, chatId)
  if (!isStillOpen() || (!saved.chat.length && context().chat.length)) return
  if (textsOf(saved.chat) !== textsOf(context().chat)) await context().reloadCurrentChat()
  if (!isStillOpen()) return

  undelivered.delete(character.folder)
  // Unlike a generation, this command leaves the user's half-typed message alone.
  await context().SlashCommandParser.commands.sendas.callback({ name: card.avatar }, withoutMacros(message))
}

// A first message is about the real day, so it has no place in a group, or in a story that is set elsewhere.
function placeToSpeak() {
  const { characters, characterId, groupId, chatId } = context()
  const card = characters[characterId]
  const character = activeCharacter(card)
  if (!character || groupId || !usesRealWorld(character) || isGenerating() || isEditing()) return undefined
  return { card, character, chatId }
}

const isEditing = () => Boolean(document.querySelector('#curEditTextarea'))

const textsOf = chat => JSON.stringify(chat.map(message => message.mes))
