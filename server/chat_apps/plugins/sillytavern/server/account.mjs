// The characters of one SillyTavern account: their folder, and the inner-life server that we start for it.
import { execFile, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join, resolve as absolute } from 'node:path'
import { createInterface } from 'node:readline'

const MINUTE = 60_000
const HUNG_AFTER = 2 * MINUTE
const LONGEST_IMPORT = 10 * MINUTE

// A failure whose message is for the user.
export class Failure extends Error {}

export class Account {
  constructor(command, folder) {
    this.command = command
    this.folder = folder
    this.token = randomBytes(32).toString('hex')
    this.server = undefined
  }

  // Returns the API's answer. A server that has stopped is started again, and one that hangs is stopped.
  async ask(name, method, path, body) {
    this.server ??= this.#start()
    const server = this.server
    const timer = setTimeout(() => server.process.kill('SIGKILL'), HUNG_AFTER)
    try {
      const response = await fetch(`${await server.address}/c/${encodeURIComponent(name)}/api/${path}`, {
        method,
        headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      })
      const answer = await response.json()
      if (!response.ok) throw new Failure(answer.error)
      return answer
    } finally {
      clearTimeout(timer)
    }
  }

  // Returns the names of the characters' folders, and the path of the folder that holds them.
  list() {
    return { path: this.folder, names: existsSync(this.folder) ? readdirSync(this.folder) : [] }
  }

  // Makes a character from a card, in a new folder whose name is not `taken`. Returns that name.
  async make(card, { name, user, language, timezone, taken }) {
    let folder = name
    for (let number = 2; taken.includes(folder) || existsSync(join(this.folder, folder)); number++) {
      folder = `${name} (${number})`
    }
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    const settings = Object.entries({ workspace: join(this.folder, folder), user, language, timezone })
    const flags = settings.filter(([, value]) => value).map(([flag, value]) => `--${flag}=${value}`)
    await this.#run(['import', ...flags, absolute(card)])
    return folder
  }

  async bringIn(name, chatFile) {
    await this.#run(['import', `--workspace=${join(this.folder, name)}`, absolute(chatFile)])
  }

  stop() {
    this.server?.process.stdin.end()
  }

  #start() {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    const words = ['serve', '--transport=http', '--port=0', '--until-stdin-closes', `--characters=${this.folder}`]
    const env = { ...environment(), INNER_LIFE_TOKEN: this.token }
    const child = spawn(this.command, words, { env, stdio: ['pipe', 'ignore', 'pipe'], windowsHide: true })
    const address = new Promise((resolve, reject) => {
      let lastLine = ''
      createInterface({ input: child.stderr }).on('line', line => {
        lastLine = line
        const found = line.match(/http:\/\/127\.0\.0\.1:\d+/)
        if (found) resolve(found[0])
      })
      const ended = error => {
        if (this.server?.process === child) this.server = undefined
        reject(error)
      }
      child.on('error', ended)
      child.on('close', () => ended(new Error(`its server stopped. ${lastLine}`)))
    })
    return { process: child, address }
  }

  #run(words) {
    const options = { env: environment(), timeout: LONGEST_IMPORT, windowsHide: true }
    return new Promise((resolve, reject) => {
      execFile(this.command, words, options, (error, stdout, stderr) => {
        if (!error) resolve()
        else reject(stderr.trim() ? new Failure(stderr.trim().replace(/^inner-life: /, '')) : error)
      })
    })
  }
}

// Our settings in the shell that started SillyTavern are meant for some other character.
function environment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('INNER_LIFE_')))
}
