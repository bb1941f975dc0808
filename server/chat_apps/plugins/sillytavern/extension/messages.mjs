// From SillyTavern's messages to the API's.
import { context, withoutJoiners } from './tavern.mjs'

const APP_NAMES = ['', 'system', 'sillytavern system']

// Returns what the user and one character said outside the pauses. In a group, pass that character's `card`.
export function messagesOf(chat, pauses, card) {
  const { timestampToMoment } = context()
  const messages = chat
    .filter(message => isDialogue(message) && (!card || message.is_user || isBy(card, message)))
    .map(message => ({
      role: message.is_user ? 'user' : 'assistant',
      text: withoutJoiners(message.mes),
      time: isoTime(timestampToMoment(message.send_date)),
    }))
    .filter(message => !pauses.some(pause => isWithin(pause, message.time)))
  // A greeting that nobody has answered is no conversation.
  return messages.some(message => message.role === 'user') ? messages : []
}

// `is_system` marks the app's notices, but also dialogue that the user hid to shorten the prompt.
export function isDialogue(message) {
  const extra = message.extra ?? {}
  const isNotice = extra.type || extra.isSmallSys || extra.tool_invocations
  const isFromApp = message.is_system && !message.is_user && APP_NAMES.includes((message.name ?? '').toLowerCase())
  const isBeingSwiped = message.swipe_id >= message.swipes?.length
  return typeof message.mes === 'string' && message.mes.trim() !== '' && !isNotice && !isFromApp && !isBeingSwiped
}

function isBy(card, message) {
  return message.original_avatar ? message.original_avatar === card.avatar : message.name === card.name
}

// A message with no date is older than any pause, except one that reaches back to the start.
function isWithin(pause, time) {
  const moment = time ? Date.parse(time) : 0
  return pause.from <= moment && moment <= (pause.to ?? Infinity)
}

function isoTime(moment) {
  return moment.isValid() && moment.valueOf() > 0 ? moment.toISOString() : undefined
}
