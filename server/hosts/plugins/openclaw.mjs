// inner-life for OpenClaw. Host glue only: it runs `inner-life` for all else.
import { Audiences, isAutomatic } from './openclaw-audience.mjs'
import { Runner, flagsFor, isJob } from './runner.mjs'

const TOOL_PREFIX = 'inner-life__'

export const plugin = ({ command, args }) => ({
  id: 'inner-life',
  register(api) {
    if (isJob()) return
    const runner = new Runner({ host: 'openclaw', command, warn: error => api.logger.warn(String(error)) })
    const workspace = args.includes('--workspace') ? args[args.indexOf('--workspace') + 1] : undefined
    const audiences = new Audiences(api, workspace)
    const turnOf = ctx => ({ session_id: ctx.sessionId ?? ctx.sessionKey, turn_id: ctx.runId, cwd: ctx.workspaceDir })

    api.on('before_prompt_build', async (event, ctx) => {
      const flags = flagsFor(args, audiences.ofRun(ctx))
      const prompt = event.currentUserMessage ?? event.prompt
      const text = await runner.news(flags, { ...turnOf(ctx), prompt, source: isAutomatic(ctx) ? 'system' : 'user' })
      return text ? { prependContext: text } : undefined
    })

    api.on('before_agent_run', (event, ctx) => {
      audiences.noteVerdict(event, ctx)
      return { outcome: 'pass' }
    })

    api.on('before_tool_call', async ({ toolName, params }, ctx) => {
      if (toolName === 'sessions_spawn') audiences.noteSpawn(ctx)
      if (!toolName.startsWith(TOOL_PREFIX)) return
      const audience = audiences.ofCall(ctx)
      const refusal = audience !== 'main' && (await runner.refusal(flagsFor(args, audience), toolName, params))
      return refusal ? { block: true, blockReason: refusal } : undefined
    })

    api.on('before_agent_finalize', async ({ lastAssistantMessage }, ctx) => {
      if (!lastAssistantMessage || isAutomatic(ctx) || audiences.ofCall(ctx) !== 'main') return
      await runner.keepReply(args, lastAssistantMessage, turnOf(ctx))
    })
  },
})
