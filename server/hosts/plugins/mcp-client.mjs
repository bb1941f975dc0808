// As much of an MCP client as it takes to list and call our tools over stdio.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

const SECOND = 1000
const START_TIMEOUT = 20 * SECOND
const CALL_TIMEOUT = 300 * SECOND // The first search of a large diary builds its cache.
const IDLE = 600 * SECOND
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'dsh', version: '1' } }

// One `inner-life serve`, started when needed and closed when idle.
export class Server {
  constructor(command, args, cwd) {
    Object.assign(this, { command, args, cwd })
  }

  async listTools() {
    const { tools } = await this.request('tools/list', {}, START_TIMEOUT)
    return tools
  }

  // Returns the result's text, or throws it if it is an error.
  async callTool(name, given, signal) {
    const result = await this.request('tools/call', { name, arguments: given }, CALL_TIMEOUT, signal)
    if (result.isError) throw new Error(result.content[0].text)
    return result.content[0].text
  }

  close(reason) {
    this.connection?.close(reason)
  }

  async request(method, params, timeout, signal) {
    if (!this.connection?.isOpen) this.connection = new Connection(this.command, this.args, this.cwd)
    const { connection } = this
    clearTimeout(this.idleTimer)
    try {
      await connection.ready
      return await connection.send(method, params, timeout, signal)
    } finally {
      clearTimeout(this.idleTimer)
      if (!connection.waiting.size) this.idleTimer = setTimeout(() => connection.close('idle'), IDLE).unref()
    }
  }
}

// One run of the server's process.
class Connection {
  isOpen = true
  lastId = 0
  lastComplaint = ''
  waiting = new Map() // By a request's id, the function that settles it.

  constructor(command, args, cwd) {
    const child = spawn(command, args, { cwd, windowsHide: true })
    this.child = child
    child.on('error', error => this.close(error.message))
    child.on('close', (code, signal) => this.close(`inner-life stopped (${signal ?? code})`))
    child.stdin.on('error', () => {}) // 'close' reports it.
    child.stderr.setEncoding('utf8').on('data', text => (this.lastComplaint = text.slice(-500)))
    createInterface({ input: child.stdout }).on('line', line => this.receive(line))
    // The server mustn't keep the host from exiting.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref?.()
    this.ready = this.send('initialize', HELLO, START_TIMEOUT).then(() =>
      this.write({ method: 'notifications/initialized' }),
    )
  }

  send(method, params, timeout, signal) {
    const id = ++this.lastId
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.close(`inner-life gave no answer in ${timeout / SECOND} seconds`), timeout)
      const abort = () => settle({ error: { message: 'cancelled' } })
      const settle = ({ result, error }) => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', abort)
        this.waiting.delete(id)
        if (error) reject(new Error(error.message))
        else resolve(result)
      }
      signal?.addEventListener('abort', abort)
      this.waiting.set(id, settle)
      this.write({ id, method, params })
    })
  }

  write(message) {
    this.child.stdin.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n')
  }

  receive(line) {
    try {
      const message = JSON.parse(line)
      if (!message.method) this.waiting.get(message.id)?.(message)
    } catch {
      this.close('inner-life sent something that is not MCP')
    }
  }

  close(reason) {
    this.isOpen = false
    const error = { message: `${reason}. ${this.lastComplaint}`.trim() }
    for (const settle of this.waiting.values()) settle({ error })
    this.child.stdin.end()
    this.child.kill()
  }
}
