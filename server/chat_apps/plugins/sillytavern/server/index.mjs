// The server plugin. The page may be on a phone, so it reaches inner-life only through these routes of SillyTavern's.
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'

import { Account, Failure } from './account.mjs'

export const info = { id: 'inner-life', name: 'inner-life', description: 'Gives characters a memory and a life.' }

const API_ROUTE = /^(turn|status|settings|outbox|jobs(\/\w+)?|conversations\/[^/?#\\]+)$/
const accounts = new Map()

export function init(router) {
  const connection = JSON.parse(readFileSync(new URL('connection.json', import.meta.url), 'utf8'))

  function route(path, handle) {
    router.post(path, async (request, response) => {
      const name = request.user.profile.handle
      if (!accounts.has(name)) accounts.set(name, new Account(connection.command, join(connection.folder, name)))
      try {
        response.json(await handle(accounts.get(name), request.body, request.user.directories))
      } catch (error) {
        if (!(error instanceof Failure)) console.error('inner-life:', error.message)
        response.status(502).json({ error: error instanceof Failure ? error.message : '' })
      }
    })
  }

  route('/api', (account, { folder, method, path, body }) => {
    if (!API_ROUTE.test(path)) throw new Failure(`There is no route ${path}.`)
    return account.ask(plainName(folder), method, path, body)
  })

  route('/folders', account => account.list())

  route('/make', async (account, { avatar, name, ...options }, directories) => {
    const card = join(directories.characters, plainName(avatar))
    return { folder: await account.make(card, { name: plainName(name), ...options }) }
  })

  route('/bring-in', async (account, { folder, avatar, chat }, directories) => {
    const chats = join(directories.chats, plainName(avatar.replace('.png', '')))
    await account.bringIn(plainName(folder), join(chats, plainName(`${chat}.jsonl`)))
    return {}
  })
}

export function exit() {
  for (const account of accounts.values()) account.stop()
}

// Returns the name, unless it would lead out of its folder.
function plainName(name) {
  if (typeof name !== 'string' || ['', '.', '..'].includes(name) || basename(name) !== name) {
    throw new Failure(`${name} is not a file's name.`)
  }
  return name
}
