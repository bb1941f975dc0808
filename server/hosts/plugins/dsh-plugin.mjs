// inner-life for DeepSeek Harness. Host glue only: it runs `inner-life` for all else.
import { randomUUID } from 'node:crypto'
import { Server } from './mcp-client.mjs'
import { Runner, flagsFor, isJob, textOf } from './runner.mjs'

export const name = 'inner-life'
export const inject = ['systemPrompt', 'tools']

const PERSONA = 'inner_life_persona'
// Marks on the assemblies of the system prompt that we start ourselves.
const TO_SEE_SECTIONS = Symbol('to see sections')
const TO_ADD_TOOLS = Symbol('to add tools')

export function apply(ctx, { command = 'inner-life', args = [], toolBudget } = {}) {
  if (isJob()) return
  const budget = toolBudget ? ['--host-budget', String(toolBudget)] : []
  const servers = new Map()
  const agents = new WeakMap()
  const compacted = new Set() // The ids of the sessions that have lost their briefing.
  const turns = new Map() // By a session's id, the turn that its user began, until that turn's reply is kept.

  function warn(error) {
    const line = `inner-life: ${error.message ?? error}`.replace('inner-life: inner-life:', 'inner-life:')
    ctx.logger.warn(line)
    console.error(line) // By default DSH keeps its log in memory only.
  }

  function stateOf(agent) {
    if (!agents.has(agent)) {
      const { id, cwd = process.cwd(), origin, delegationDepth } = agent.session.header
      const audience = origin === 'subagent' || delegationDepth > 0 ? 'shared' : 'main'
      const runner = new Runner({ host: 'dsh', command, cwd, warn })
      agents.set(agent, { id, cwd, audience, flags: flagsFor(args, audience), runner, persona: '' })
    }
    return agents.get(agent)
  }

  function serverFor({ cwd, flags }) {
    const isSameInEveryFolder = args.includes('--workspace') && !args.includes('--guest-in-repositories')
    const key = JSON.stringify([isSameInEveryFolder || cwd, flags])
    if (!servers.has(key)) servers.set(key, new Server(command, ['serve', ...flags, ...budget], cwd))
    return servers.get(key)
  }

  // Returns whether it added them just now.
  async function addToolsOnce(agent, state) {
    if (state.hasTools) return false
    state.hasTools = true
    try {
      const server = serverFor(state)
      for (const tool of await server.listTools()) {
        agent.ctx.tools.register({
          name: tool.name,
          description: tool.description,
          parameters: tool.inputSchema,
          output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
          execute: (given, { signal } = {}) => server.callTool(tool.name, given, signal),
        })
      }
    } catch (error) {
      warn(error)
      state.hasTools = false
    }
    return state.hasTools
  }

  // Returns the text to add to a turn.
  async function newsFor(state, fields) {
    const wasCompacted = compacted.delete(state.id)
    const ask = (audience, more) =>
      state.runner.news([...flagsFor(args, audience), ...budget], { inner_life_afresh: wasCompacted, ...more })
    // A preset drops sections after every listener has run, so only a finished assembly shows it.
    const { sections } = await ctx.systemPrompt.assemble({ ...state.context, [TO_SEE_SECTIONS]: true })
    const lacksPersona = !sections.some(section => section.name === PERSONA)
    const [persona, life] = await Promise.all([
      // As a message it would be copied into forks, so it is the shared one.
      lacksPersona && ask('shared', { session_id: `${state.id}/persona`, inner_life_part: 'persona' }),
      ask(state.audience, { session_id: state.id, inner_life_part: 'life', ...fields }),
    ])
    if (wasCompacted && life === undefined) compacted.add(state.id) // It failed, and is still owed.
    return [persona, life].filter(Boolean).join('\n\n')
  }

  function endTurn(sessionId, isCompleted) {
    const turn = turns.get(sessionId)
    turns.delete(sessionId)
    if (!isCompleted || !turn?.reply) return
    const { state, id, reply } = turn
    state.keepingReply = state.runner.keepReply(state.flags, reply, { session_id: sessionId, turn_id: id }).catch(warn)
  }

  // Through a variable, since a literal {{x}} in a section's text would throw.
  ctx.systemPrompt.variable(PERSONA, () => '')
  ctx.systemPrompt.section({ name: PERSONA, order: 1, text: `{{${PERSONA}}}` })

  ctx.on('system-prompt/assemble', async (_, context, next) => {
    if (!context.agent || context[TO_SEE_SECTIONS]) return next()
    const state = stateOf(context.agent)
    if (!context[TO_ADD_TOOLS]) {
      state.context = context
      const persona = await state.runner.persona(state.flags)
      state.persona = persona ?? state.persona
      // If that failed, a server would fail too, only more slowly.
      if (persona !== undefined && (await addToolsOnce(context.agent, state))) {
        // Tools were collected before this event, so only a second assembly has them.
        return ctx.systemPrompt.assemble({ ...context, [TO_ADD_TOOLS]: true })
      }
    }
    const assembly = await next()
    return { ...assembly, variables: { ...assembly.variables, [PERSONA]: state.persona } }
  })

  ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
    const decision = await next()
    const state = stateOf(agent)
    const fromUser = messages.filter(message => message.source?.kind === 'user')
    if (decision.kind !== 'enter' || !(fromUser.length || compacted.has(state.id))) return decision
    const fields = {}
    if (fromUser.length) {
      await state.keepingReply // So that the last reply is stored before this message.
      fields.turn_id = randomUUID()
      fields.prompt = textOf(fromUser.flatMap(message => message.content))
      if (state.audience === 'main') turns.set(state.id, { state, id: fields.turn_id })
    }
    const text = await newsFor(state, fields).catch(warn)
    if (!text) return decision
    const content = [{ type: 'text', text }]
    const message = { id: randomUUID(), role: 'user', content, source: { kind: `plugin:${name}` } }
    return { ...decision, messages: [...decision.messages, message] }
  })

  ctx.on('session/event', (session, { type, data }) => {
    const { id } = session.header
    if (type === 'compaction/summary') compacted.add(id)
    if (type === 'assistant/message' && turns.has(id)) turns.get(id).reply = textOf(data.message.content)
    if (type === 'turn/end') endTurn(id, data.reason.kind === 'completed')
  })

  ctx.effect(() => () => servers.forEach(server => server.close('DSH is closing')))
}
