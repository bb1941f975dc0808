// As much of DSH as the plugin touches. Reads one order a line, and answers each with a line of JSON.
import { createInterface } from 'node:readline'

const { apply } = await import(process.argv[2])
const [listeners, sections, agents, warnings, cleanups] = [{}, [], {}, [], []]

const ctx = {
  logger: { warn: line => warnings.push(line) },
  on: (event, listener) => (listeners[event] = listener),
  effect: start => cleanups.push(start()),
  systemPrompt: {
    variable() {},
    section: section => sections.push(section),
    // As in DSH, the tools are collected first, and a preset drops sections last.
    async assemble(context) {
      const assembly = { sections, variables: {}, tools: Object.keys(context.agent.tools) }
      const finished = await listeners['system-prompt/assemble'](assembly, context, async () => assembly)
      return context.agent.session.header.minimal ? { ...finished, sections: [] } : finished
    },
  },
}
apply(ctx, JSON.parse(process.argv[3]))

function agentOf(header) {
  const tools = {}
  const register = tool => (tools[tool.name] = tool)
  return (agents[header.id] ??= { session: { header }, tools, ctx: { tools: { register } } })
}

const orders = {
  async say(agent, { text }) {
    const { sections, variables, tools } = await ctx.systemPrompt.assemble({ agent })
    const system = sections.map(section => section.text.replace(/{{(\w+)}}/, (_, name) => variables[name])).join('')
    const messages = [{ content: [{ type: 'text', text }, { type: 'image' }], source: { kind: 'user' } }]
    const step = await listeners['agent/pre-step']({ agent, messages, step: 1 }, async () => ({ kind: 'enter', messages }))
    const added = step.messages.slice(1).map(message => message.content[0].text)
    return { system, tools, added: added.join(''), warnings: warnings.splice(0) }
  },
  reply(agent, { text, kind }) {
    const message = { content: [{ type: 'reasoning', text: 'A-THOUGHT' }, { type: 'text', text }] }
    listeners['session/event'](agent.session, { type: 'assistant/message', data: { message } })
    listeners['session/event'](agent.session, { type: 'turn/end', data: { reason: { kind } } })
  },
  call: (agent, { tool, given }) => agent.tools[tool].execute(given).catch(error => ({ error: error.message })),
  compact: agent => listeners['session/event'](agent.session, { type: 'compaction/summary' }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line)
  console.log(JSON.stringify((await orders[order.do](agentOf(order.header), order)) ?? null))
}
cleanups.forEach(cleanup => cleanup())
