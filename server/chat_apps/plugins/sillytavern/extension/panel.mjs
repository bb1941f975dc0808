// The panel under Extensions. Names and messages are always set as text, never as HTML.
import { folderFor } from './folders.mjs'
import { hastenRound, lastJobs } from './idle.mjs'
import { bringIn, forgetChat, keepChat, oldChats } from './keeping.mjs'
import {
  allCharacters,
  cardsInChat,
  changeChat,
  chatSettings,
  isOn,
  saveCharacters,
  switched,
  usesRealWorld,
} from './settings.mjs'
import { api, askPlugin, confirm, say } from './tavern.mjs'

const DRAWER = `
  <div id="inner_life" class="inline-drawer">
    <div class="inline-drawer-toggle inline-drawer-header">
      <b>inner-life</b>
      <div class="inline-drawer-icon fa-solid fa-circle-chevron-down down"></div>
    </div>
    <div class="inline-drawer-content">
      <p class="inner-life-status" role="status"></p>
      <fieldset></fieldset>
    </div>
  </div>`

const controls = () => document.querySelector('#inner_life fieldset')

export function addPanel() {
  document.querySelector('#extensions_settings2').insertAdjacentHTML('beforeend', DRAWER)
  showPanel()
}

export function showPanel() {
  const cards = cardsInChat()
  const sections = cards.map(characterSection)
  const characters = cards.map(card => allCharacters()[card.avatar]).filter(isOn)
  if (characters.length) sections.push(chatSection(characters))
  controls().replaceChildren(...(cards.length ? sections : [element('p', say('noChat'))]))
}

function characterSection(card) {
  const character = allCharacters()[card.avatar]
  const turnOn = checkbox('turnOn', isOn(character), on => switchCharacter(card, on))
  const parts = [element('h4', card.name), turnOn, hint('turnOnHint', { name: card.name })]
  if (!isOn(character)) return element('section', ...parts)

  parts.push(
    checkbox('realWorld', character.realWorld, on => change(character, { realWorld: on })),
    hint('realWorldHint'),
    checkbox('jobs', character.jobs, on => change(character, { jobs: on })),
    hint('jobsHint'),
    speaksFirstBox(character),
    hint('speaksFirstHint'),
    button('oldChats', () => offerOldChats(card, say('noOldChats'))),
    folderLine(character),
  )
  const summary = lastJobs.get(character.folder)
  if (summary) parts.push(element('small', say('lastJob', { summary })))
  return element('section', ...parts)
}

// This one is a setting of the character's own, so inner-life is asked for it.
function speaksFirstBox(character) {
  const label = checkbox('speaksFirst', false, on => api(character, 'PUT', 'settings', { speakFirst: on }))
  const input = label.querySelector('input')
  input.disabled = true
  api(character, 'GET', 'status').then(
    status => Object.assign(input, { checked: status.speaksFirst, disabled: false }),
    error => showStatus(error.message),
  )
  return label
}

function folderLine(character) {
  const line = element('small')
  askPlugin('folders').then(
    ({ path }) => line.append(say('folder', { folder: character.folder, path })),
    error => showStatus(error.message),
  )
  return line
}

function chatSection(characters) {
  const chat = chatSettings()
  const parts = [
    element('h4', say('thisChat')),
    checkbox('chatOn', isOn(chat), on => changeChat({ pauses: switched(chat, on) }).then(keepChat)),
    hint('chatOnHint'),
  ]
  if (isOn(chat)) {
    parts.push(checkbox('chatRealWorld', characters.some(usesRealWorld), on => changeChat({ realWorld: on })))
  } else {
    parts.push(button('forgetChat', askToForgetChat))
  }
  return element('section', ...parts)
}

function change(character, fields) {
  Object.assign(character, fields)
  saveCharacters()
  hastenRound()
}

async function switchCharacter(card, on) {
  const characters = allCharacters()
  const character = characters[card.avatar]
  if (!on) return change(character, { pauses: switched(character, false) })

  showStatus(say('making'))
  const folder = await folderFor(card)
  showStatus('')
  if (character) return change(character, { folder, pauses: switched(character, true) })

  characters[card.avatar] = { folder, pauses: [], realWorld: true, jobs: false, chatIds: {} }
  saveCharacters()
  showPanel()
  await offerOldChats(card, '')
}

async function offerOldChats(card, statusIfNone) {
  showStatus(say('looking'))
  const names = await oldChats(card)
  const count = names.length
  showStatus(count ? '' : statusIfNone)
  if (!count || !(await confirm(say('askOldChats', { name: card.name, count })))) return

  const failures = []
  for (const [index, name] of names.entries()) {
    showStatus(say('bringing', { number: index + 1, count }))
    await bringIn(card, name).catch(error => failures.push(error.message))
  }
  showStatus([say('brought', { count: count - failures.length }), ...new Set(failures)].join('\n'))
}

async function askToForgetChat() {
  if (!(await confirm(say('askForgetChat')))) return
  await forgetChat()
  showStatus(say('forgotten'))
}

// Runs what the user asked for, with the controls locked, and then shows how things stand.
async function act(action) {
  controls().disabled = true
  showStatus('')
  try {
    await action()
  } catch (error) {
    showStatus(error.message)
  }
  controls().disabled = false
  showPanel()
}

export function showStatus(text) {
  document.querySelector('#inner_life .inner-life-status').textContent = text
}

function checkbox(key, checked, onChange) {
  const input = Object.assign(element('input'), { type: 'checkbox', checked })
  input.addEventListener('change', () => act(() => onChange(input.checked)))
  return Object.assign(element('label', input, element('span', say(key))), { className: 'checkbox_label' })
}

function button(key, onClick) {
  const made = Object.assign(element('button', say(key)), { type: 'button', className: 'menu_button' })
  made.addEventListener('click', () => act(onClick))
  return made
}

function hint(key, facts) {
  return Object.assign(element('small', say(key, facts)), { className: 'inner-life-hint' })
}

function element(tag, ...children) {
  const made = document.createElement(tag)
  made.append(...children)
  return made
}
