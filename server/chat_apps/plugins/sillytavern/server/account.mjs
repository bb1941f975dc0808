// The characters of one SillyTavern account: their folder, and the inner-life server that we start for it.
import { execFile, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { createInterface } from 'node:readline'

const MINUTE = 60_000
const HUNG_AFTER = 2 * MINUTE
const LONGEST_IMPORT = 10 * MINUTE
// In a character's folder, this holds the name of the card's file.
const CARD_NOTE = '.sillytavern-card'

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

  // Makes a character from a card. A folder that was made from this card before, and that is not `taken`, is used again.
  async make(card, { user, language, timezone, taken }) {
    const avatar = basename(card)
    const stem = avatar.replace(/\.png$/i, '').replace(/^[.\s]+|[.\s]+$/g, '') || 'character'
    mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    for (let number = 1; ; number++) {
      const name = number === 1 ? stem : `${stem} ${number}`
      const path = join(this.folder, name)
      const wasThere = existsSync(path)
      if (taken.includes(name) || (wasThere && madeFrom(path) !== avatar)) continue
      if (wasThere) return { folder: name, path, wasThere }

      const flags = Object.entries({ workspace: path, user, language, timezone }).filter(([, value]) => value)
      await this.#run(['import', ...flags.map(([flag, value]) => `--${flag}=${value}`), card])
      writeFileSync(join(path, CARD_NOTE), avatar)
      return { folder: name, path, wasThere }
    }
  }

  async bringIn(name, chatFile) {
    await this.#run(['import', `--workspace=${join(this.folder, name)}`, chatFile])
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

function madeFrom(path) {
  const note = join(path, CARD_NOTE)
  return existsSync(note) ? readFileSync(note, 'utf8').trim() : undefined
}

// Our settings in the shell that started SillyTavern are meant for some other character.
function environment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('INNER_LIFE_')))
}
