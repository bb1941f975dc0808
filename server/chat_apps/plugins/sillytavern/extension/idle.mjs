// What happens while the user is not chatting: the characters' jobs, and their first messages.
import { speakFirst } from './first-message.mjs'
import { allCharacters, isOn } from './settings.mjs'
import { api, context, isGenerating, reportTrouble, withoutJoiners, withoutMacros } from './tavern.mjs'

const MINUTE = 60_000
const IDLE_AFTER = 2 * MINUTE
const BETWEEN_ROUNDS = 5 * MINUTE
const LEAST_CONTEXT = 2048
const MOST_CONTEXT = 32_000 // A preset may claim more than its model has.

// By each character's folder, how its last job ended.
export const lastJobs = new Map()
let lastActivity = -Infinity
let lastRound = -Infinity
let isWorking = false

export function noteActivity() {
  lastActivity = Date.now()
}

// Lets the next round start as soon as the chat is idle.
export function hastenRound() {
  lastRound = -Infinity
}

// Does whatever is due, and returns whether it looked. It never fails.
export async function whileIdle() {
  if (isWorking || !isIdle() || !isConnected() || Date.now() - lastRound < BETWEEN_ROUNDS) return false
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

const isIdle = () => !isGenerating() && Date.now() - lastActivity >= IDLE_AFTER

const isConnected = () => context().onlineStatus !== 'no_connection'

async function doJobs(character) {
  const mayWork = () => character.jobs && isOn(character) && isIdle() && isConnected()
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
