// The extension. It ties SillyTavern's events to the other files here.
import { speakFirst } from './first-message.mjs'
import { noteActivity, whileIdle } from './idle.mjs'
import { chatDeleted, chatOpened, keepChat } from './keeping.mjs'
import { addPanel, showPanel, showStatus } from './panel.mjs'
import { characterDeleted, characterRenamed, chatRenamed } from './settings.mjs'
import { context } from './tavern.mjs'
import { beforeReply, warmUp } from './turn.mjs'

const IDLE_CHECK_EVERY = 10_000
const { eventSource, eventTypes } = context()

globalThis.innerLifeBeforeReply = (chat, contextSize, abort, type) => beforeReply(contextSize, type)

// SillyTavern waits for each listener, so none returns its promise.
function on(name, listener) {
  eventSource.on(eventTypes[name], (...details) => void listener(...details))
}

function chatChanged() {
  noteActivity()
  keepChat()
}

on('MESSAGE_SENT', chatChanged)
on('MESSAGE_EDITED', chatChanged)
on('MESSAGE_UPDATED', chatChanged)
on('MESSAGE_DELETED', chatChanged)
on('MESSAGE_SWIPED', chatChanged)
on('MESSAGE_SWIPE_DELETED', chatChanged)
// A chat that fails to load also looks like a new one with only its greeting.
on('MESSAGE_RECEIVED', (index, type) => type === 'first_message' || chatChanged())
on('CHAT_CHANGED', async () => {
  chatOpened()
  showStatus('')
  showPanel()
  await warmUp()
  await speakFirst()
})
on('GROUP_UPDATED', showPanel)
on('CHAT_RENAMED', chatRenamed)
on('CHAT_DELETED', name => chatDeleted(name, false))
on('GROUP_CHAT_DELETED', name => chatDeleted(name, true))
on('CHARACTER_RENAMED', characterRenamed)
on('CHARACTER_DELETED', ({ character }) => characterDeleted(character.avatar))

document.querySelector('#send_textarea').addEventListener('beforeinput', noteActivity)
addPanel()
setInterval(() => whileIdle().then(didWork => didWork && showPanel()), IDLE_CHECK_EVERY)
