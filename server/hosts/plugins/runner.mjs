// What the plugins share: running `inner-life` so that a failure or a hang never stops the host's turn.
import { execFile } from 'node:child_process'

const SECOND = 1000
const TIMEOUT = 10 * SECOND
const REST_AFTER_HANG = 60 * SECOND // Or every step of a turn would wait for it again.
const KEPT = 200

// Whether the host is running one of our jobs, which brings its own prompt. The plugin then does nothing.
export const isJob = () => Boolean(process.env.INNER_LIFE_JOB)

// Returns the text of a message's parts.
export function textOf(parts) {
  return parts
    .filter(part => part?.type === 'text')
    .map(part => part.text)
    .join('\n')
}

// Returns the flags for an audience. Of two, the last counts, so one that the owner narrowed is never widened.
export function flagsFor(args, audience) {
  const given = args.includes('--audience') ? args[args.indexOf('--audience') + 1] : 'main'
  return audience === 'main' || given === 'guest' ? args : [...args, '--audience', audience]
}

// Sets a key in a map that keeps only its latest entries.
export function remember(map, key, value) {
  map.delete(key)
  map.set(key, value)
  if (map.size > KEPT) map.delete(map.keys().next().value)
}

// Each method gives undefined if the command failed.
export class Runner {
  constructor({ host, command, cwd, warn }) {
    Object.assign(this, { host, command, cwd, warn, restUntil: 0 })
  }

  async persona(flags) {
    const text = await this.run(['context', '--part', 'persona', ...flags])
    return text?.trimEnd()
  }

  // Begins a turn, and returns the briefing, the news or ''.
  async news(flags, fields) {
    const answer = await this.hook(flags, { hook_event_name: 'UserPromptSubmit', ...fields })
    return answer && (answer.additionalContext ?? '')
  }

  async keepReply(flags, text, fields) {
    await this.hook(flags, { hook_event_name: 'Stop', last_assistant_message: text, ...fields })
  }

  // Returns why the audience in `flags` may not make this call, or '' if it may. With no answer it may not.
  async refusal(flags, tool, input) {
    const call = { hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input }
    const answer = await this.hook([...flags, '--guard'], call)
    return answer ? (answer.permissionDecisionReason ?? '') : 'inner-life gave no answer'
  }

  async hook(flags, payload) {
    const input = JSON.stringify({ cwd: this.cwd, ...payload })
    const output = await this.run(['hook', '--host', this.host, ...flags], input)
    if (output === undefined) return undefined
    try {
      return output ? JSON.parse(output).hookSpecificOutput : {}
    } catch (error) {
      this.warn(error)
    }
  }

  run(words, input) {
    if (Date.now() < this.restUntil) return Promise.resolve()
    const options = { cwd: this.cwd, timeout: TIMEOUT, killSignal: 'SIGKILL', maxBuffer: 2 ** 26, windowsHide: true }
    return new Promise(resolve => {
      const child = execFile(this.command, words, options, (error, stdout, stderr) => {
        if (error?.killed) this.restUntil = Date.now() + REST_AFTER_HANG
        if (stderr.trim()) this.warn(stderr.trim())
        else if (error) this.warn(error.killed ? `${words[0]} took too long` : error)
        // The hook exits with 0 even when it fails.
        const hasFailed = error || (stderr && !stdout)
        resolve(hasFailed ? undefined : stdout)
      })
      child.stdin.on('error', () => {}) // The callback reports it.
      child.stdin.end(input)
    })
  }
}
