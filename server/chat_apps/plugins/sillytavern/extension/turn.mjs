// Adds what the character knows to the prompt of each reply.
import { sendChat } from './keeping.mjs'
import { isDialogue } from './messages.mjs'
import { activeCharacter, cardsInChat, conversationId, usesRealWorld } from './settings.mjs'
import { api, context, noteWorking, reportTrouble, say, withoutMacros } from './tavern.mjs'

const LONGEST_WAIT = 8000
const AFTER_MAIN_PROMPT = 0
const IN_CHAT = 1

const CARD_PARTS = ['persona', 'lore']
const REAL_WORLD_PARTS = ['clock', 'life', 'story', 'reminders']

const BYTES_PER_TOKEN = 3
const OUR_SHARE = 1 / 3
const LEAST_BUDGET = 500
const USUAL_BUDGET = 9500
const CARD_FIELDS = ['description', 'personality', 'scenario', 'system_prompt', 'post_history_instructions']

// `contextSize` is the room for the whole prompt, in tokens.
export async function beforeReply(contextSize, type) {
  setPrompts('', '')
  const { characters, characterId } = context() // In a group, this is the member who is about to speak.
  const card = characters[characterId]
  const character = activeCharacter(card)
  if (!character || type === 'quiet' || type === 'impersonate') return
  try {
    const { stable, turn, failure } = await inTime(askForTurn(card, character, contextSize, type))
    setPrompts(stable, turn)
    if (failure) reportTrouble(character, failure)
    else noteWorking(character)
  } catch (error) {
    reportTrouble(character, error)
  }
}

// Starts the server when a chat is opened, so that the first reply doesn't wait for it.
export async function warmUp() {
  for (const character of cardsInChat().map(activeCharacter).filter(Boolean)) {
    await api(character, 'GET', 'status').catch(error => reportTrouble(character, error))
  }
}

async function askForTurn(card, character, contextSize, type) {
  const chat = type === 'swipe' ? context().chat.slice(0, -1) : context().chat
  const request = {
    conversation: conversationId(character),
    audience: 'main',
    message: chat.findLast(message => message.is_user && isDialogue(message))?.mes,
    budget: budgetFor(card, contextSize),
    omit: usesRealWorld(character) ? CARD_PARTS : [...CARD_PARTS, ...REAL_WORLD_PARTS],
  }
  // The chat goes first, so that a reply which is being replaced can't come to mind.
  const failure = await sendChat(card, character, chat).catch(error => error)
  return { ...(await api(character, 'POST', 'turn', request)), failure }
}

// Returns our share of the bytes that the card leaves. With ample room, the character's own setting holds.
function budgetFor(card, contextSize) {
  const cardText = CARD_FIELDS.map(field => card.data?.[field] ?? '').join('')
  const room = contextSize * BYTES_PER_TOKEN - new TextEncoder().encode(cardText).length
  const budget = Math.max(Math.floor(room * OUR_SHARE), LEAST_BUDGET)
  return budget < USUAL_BUDGET ? budget : undefined
}

// The text that seldom changes goes first, and the rest last, so that the provider's prompt cache holds.
function setPrompts(stable, turn) {
  context().setExtensionPrompt('inner_life_stable', withoutMacros(stable), AFTER_MAIN_PROMPT, 0)
  context().setExtensionPrompt('inner_life_turn', withoutMacros(turn), IN_CHAT, 0)
}

function inTime(work) {
  let timer
  const late = new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(say('slow'))), LONGEST_WAIT)
  })
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}
