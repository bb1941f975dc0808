// What happens while the user is not chatting: the characters' jobs, and their first messages.
import { activeCharacter, allCharacters, isOn, usesRealWorld } from './settings.mjs'
import { api, context, isGenerating, reportTrouble, withoutJoiners, withoutMacros } from './tavern.mjs'

const MINUTE = 60_000
const IDLE_AFTER = 2 * MINUTE
const BETWEEN_ROUNDS = 5 * MINUTE
const LEAST_CONTEXT = 2048
const MOST_CONTEXT = 32_000 // A preset may claim more than its model has.

// By each character's folder, how its last job ended.
export const lastJobs = new Map()
// By each character's folder, a first message that was taken just as its chat was closed.
const undelivered = new Map()
let lastActivity = -Infinity
let lastRound = -Infinity
let isWorking = false

export function noteActivity() {
  lastActivity = Date.now()
}

// Does whatever is due, and returns whether it looked. It never fails.
export async function whileIdle() {
  if (isWorking || !isIdle() || Date.now() - lastRound < BETWEEN_ROUNDS) return false
  isWorking = true
  lastRound = Date.now()
  try {
    for (const character of Object.values(allCharacters())) {
      await doJobs(character).catch(error => reportTrouble(character, error))
    }
    await speakFirst()
  } finally {
    isWorking = false
  }
  return true
}

// Lets the open chat's character say the message that it has waiting, if any. It never fails.
export async function speakFirst() {
  const listener = openForFirstMessage()
  if (!listener) return
  const { character, card } = listener
  try {
    const message = undelivered.get(character.folder) ?? (await api(character, 'POST', 'outbox')).message
    if (!message) return
    undelivered.set(character.folder, message) // inner-life hands a message out only once.
    if (openForFirstMessage()?.character !== character) return
    undelivered.delete(character.folder)
    // Unlike a generation, this command leaves the user's half-typed message alone.
    await context().SlashCommandParser.commands.sendas.callback({ name: card.avatar }, withoutMacros(message))
  } catch (error) {
    reportTrouble(character, error)
  }
}

// A first message is about the real day, so it has no place in a group, or in a story that is set elsewhere.
function openForFirstMessage() {
  const { characters, characterId, groupId } = context()
  const card = characters[characterId]
  const character = activeCharacter(card)
  return character && !groupId && usesRealWorld(character) && !isGenerating() ? { character, card } : undefined
}

const isIdle = () => !isGenerating() && Date.now() - lastActivity >= IDLE_AFTER

async function doJobs(character) {
  const mayWork = () => character.jobs && isOn(character) && isIdle() && context().onlineStatus !== 'no_connection'
  let retry
  // A retry is already counted and lent to us, so it is answered even if the user has come back.
  while (retry || mayWork()) {
    const job = retry ?? (await api(character, 'POST', 'jobs', { contextTokens: contextTokens() })).job
    if (!job) return
    const answer = await askModel(job)
    const receipt = await api(character, 'POST', `jobs/${job.id}`, answer)
    lastJobs.set(character.folder, receipt.summary)
    if (answer.text === null) return
    retry = receipt.retry
  }
}

// The prompt and the answer may hold diary text. This kind of request has no card or history, and adds to no chat.
async function askModel(job) {
  try {
    const data = await context().generateRawData({ prompt: withoutMacros(job.prompt), responseLength: job.maxTokens })
    const text = withoutJoiners(context().extractMessageFromData(data))
    return { text, cutOff: data.choices?.[0]?.finish_reason === 'length' }
  } catch {
    return { text: null }
  }
}

function contextTokens() {
  const { mainApi, chatCompletionSettings, maxContext } = context()
  const size = Number(mainApi === 'openai' ? chatCompletionSettings.openai_max_context : maxContext)
  return Math.min(Math.max(size, LEAST_CONTEXT), MOST_CONTEXT)
}
