// inner-life for OpenCode. Host glue only: it runs `inner-life` for all else.
import { Runner, flagsFor, isJob, remember, textOf } from './runner.mjs'

const TOOL_PREFIX = 'inner-life_'
const PART_SUFFIX = 'life'

export const plugin = settings => async host => (isJob() ? {} : hooksFor(settings, host))

function hooksFor({ command, args }, { directory, client }) {
  const warn = error => client.app.log({ body: { service: 'inner-life', level: 'warn', message: String(error) } })
  const runner = new Runner({ host: 'opencode', command, cwd: directory, warn })
  const sessions = new Map()
  let titlePrompt = 'You are a title generator'

  async function stateOf(id) {
    if (sessions.has(id)) return sessions.get(id)
    const { data } = await client.session.get({ path: { id } })
    const isMain = Boolean(data) && !data.parentID // Shared until OpenCode can say whose it is.
    const state = { isMain, flags: flagsFor(args, isMain ? 'main' : 'shared') }
    if (data) remember(sessions, id, state)
    return state
  }

  async function hasEarlierMessages(id) {
    try {
      const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } })
      return Boolean(data?.length)
    } catch (error) {
      warn(error)
      return false
    }
  }

  return {
    config: async config => {
      titlePrompt = config.agent?.title?.prompt || titlePrompt
    },

    'chat.message': async ({ sessionID }, { message, parts }) => {
      const state = await stateOf(sessionID)
      const written = parts.filter(part => !part.synthetic)
      const turn = { session_id: sessionID, turn_id: message.id, inner_life_part: 'life', prompt: textOf(written) }
      if (!written.length) turn.source = 'system'
      const [persona, text] = await Promise.all([runner.persona(state.flags), runner.news(state.flags, turn)])
      state.persona = persona ?? state.persona
      state.turn = { id: message.id }
      if (!text) return
      // Parts are ordered by id. A synthetic one reaches the model, and isn't shown to the user.
      const lastId = parts.at(-1)?.id ?? `prt_${message.id}`
      const part = { id: lastId + PART_SUFFIX, sessionID, messageID: message.id, type: 'text', text, synthetic: true }
      // The first message also goes to the model that writes the title. An ignored part is stored, but goes to no
      // model: the next two hooks put it in the system prompt of the conversation's own requests.
      if (!(await hasEarlierMessages(sessionID))) {
        part.ignored = true
        state.opening = text
      }
      parts.push(part)
    },

    'experimental.chat.messages.transform': async (_, { messages }) => {
      if (!messages.length) return
      const [{ info, parts }] = messages
      const state = await stateOf(info.sessionID)
      state.opening = parts.find(part => part.ignored && part.id.endsWith(PART_SUFFIX))?.text
    },

    // The system prompt is built anew for each request. The persona is read once a turn.
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!sessionID || system[0]?.startsWith(titlePrompt)) return
      const state = await stateOf(sessionID)
      state.persona ??= await runner.persona(state.flags)
      system.push(...[state.persona, state.opening].filter(Boolean))
    },

    // `opencode run` exits without waiting for an event's handler, so each text is kept at once, and the last one wins.
    'experimental.text.complete': async ({ sessionID, messageID }, { text }) => {
      const { isMain, flags, turn, summaryId } = await stateOf(sessionID)
      if (!isMain || !turn || messageID === summaryId || !text.trim()) return
      turn.reply = turn.replyId === messageID ? `${turn.reply}\n\n${text}` : text
      turn.replyId = messageID
      await runner.keepReply(flags, turn.reply, { session_id: sessionID, turn_id: turn.id })
    },

    'tool.execute.before': async ({ tool, sessionID }, { args: input }) => {
      if (!tool.startsWith(TOOL_PREFIX) && !input?.uri) return
      const state = await stateOf(sessionID)
      const refusal = !state.isMain && (await runner.refusal(state.flags, tool, input))
      if (refusal) throw new Error(refusal)
    },

    event: async ({ event: { type, properties } }) => {
      if (type === 'message.updated' && properties.info.summary === true) {
        const state = await stateOf(properties.info.sessionID)
        state.summaryId = properties.info.id // A compaction's summary is no reply.
      } else if (type === 'session.compacted') {
        const { flags } = await stateOf(properties.sessionID)
        await runner.hook(flags, { hook_event_name: 'PostCompact', session_id: properties.sessionID })
      }
    },
  }
}
