// Who is speaking in an OpenClaw run. It is a guest, unless it is known to be the owner or the owner's sub-agent.
import { resolve } from 'node:path'
import { remember } from './runner.mjs'

// A session's key is "agent:ID:REST". These are the RESTs of sessions that name no chat: the main one, those that the
// operator names or opens, and those of scheduled jobs.
const OPERATORS_SESSION = /^([^:]+$|(explicit|dashboard|cron|main):)/
const DIRECT_SESSION = /^(?:(?<channel>[^:]+):)?(?:[^:]+:)?(?:direct|dm):(?<peer>.+?)(?::thread:.*)?$/
const GROUP_SESSION = /(^|:)(group|channel):/
const GROUP_CHAT = /^-\d|^group:|@g\.us$/ // The ids of groups in Telegram, Signal and WhatsApp.
const SUBAGENT_SESSION = /^subagent:/
// The channels that only the gateway's operator can use.
const OPERATORS_CHANNELS = ['webchat', 'heartbeat', 'cron']

// Whether a machine began the run.
export function isAutomatic(ctx) {
  const origin = ctx.inputProvenance?.kind ?? 'external_user'
  return (ctx.trigger ?? 'user') !== 'user' || origin !== 'external_user'
}

export class Audiences {
  verdicts = new Map() // By "channel:sender", whether OpenClaw last took that sender for the owner.
  sessions = new Map() // By a session's key, the audience of its latest run.
  hasGuestSpawned = false

  constructor(api, workspace) {
    Object.assign(this, { api, workspace })
  }

  get config() {
    return this.api.runtime?.config?.current?.() ?? this.api.config ?? {}
  }

  // Returns 'main', 'shared' or 'guest' for a run that is starting.
  ofRun(ctx) {
    const audience = this.decide(ctx)
    remember(this.sessions, ctx.sessionKey, { audience, runId: ctx.runId, isAutomatic: isAutomatic(ctx) })
    return audience
  }

  // A tool's context lacks much of what its run's had, and adds OpenClaw's own verdict on the sender.
  ofCall(ctx) {
    const run = this.sessions.get(ctx.sessionKey)
    if (!run || run.runId !== ctx.runId) return this.decide(ctx)
    const isStranger = ctx.requester?.senderIsOwner === false && !run.isAutomatic
    return run.audience === 'main' && isStranger ? 'guest' : run.audience
  }

  // That verdict comes only after the prompt is built, so it counts from the sender's next run.
  noteVerdict({ senderId, senderIsOwner }, ctx) {
    if (senderId && senderIsOwner !== undefined) remember(this.verdicts, `${channelOf(ctx)}:${senderId}`, senderIsOwner)
  }

  // A sub-agent's context doesn't name its parent. So once a guest has started one, all are guests.
  noteSpawn(ctx) {
    this.hasGuestSpawned ||= this.ofCall(ctx) === 'guest'
  }

  decide(ctx) {
    const [, agentInKey, rest = ctx.sessionKey] = /^agent:([^:]+):(.+)$/.exec(ctx.sessionKey ?? '') ?? []
    const agents = this.characterAgents()
    if (![ctx.agentId, agentInKey].every(id => !id || agents.includes(id.toLowerCase()))) return 'guest'
    if (!rest || GROUP_SESSION.test(rest)) return 'guest'
    if (SUBAGENT_SESSION.test(rest)) return this.hasGuestSpawned ? 'guest' : 'shared'
    if (ctx.inputProvenance?.kind === 'inter_session' && !this.isFromOwnersSession(ctx)) return 'guest'

    const direct = DIRECT_SESSION.exec(rest)?.groups
    if (direct) return this.isOwnersDirectChat(ctx, direct) ? 'main' : 'guest'
    return OPERATORS_SESSION.test(rest) && this.isOwnerInOpenSession(ctx) ? 'main' : 'guest'
  }

  // The operator may write into anyone's chat, and the reply still goes to its peer.
  isOwnersDirectChat(ctx, { channel = channelOf(ctx), peer }) {
    const isFromPeer = senderOf(ctx) && !OPERATORS_CHANNELS.includes(channelOf(ctx))
    return this.isOwner(ctx, channel, isFromPeer ? senderOf(ctx) : peer)
  }

  // By default every direct chat goes to the main session, so there the key says nothing of who is speaking.
  isOwnerInOpenSession(ctx) {
    if (['heartbeat', 'cron'].includes(ctx.trigger)) return true
    const channel = channelOf(ctx)
    const sender = senderOf(ctx)
    const isOperator = channel ? OPERATORS_CHANNELS.includes(channel) : !sender
    if (isOperator) return this.verdictOn(ctx, channel, sender) !== false
    const chat = ctx.chatId ?? ctx.channelId
    const mayBeGroup = GROUP_CHAT.test(chat) || (this.groupsShareSessions() && chat !== sender)
    return !mayBeGroup && this.isOwner(ctx, channel, sender)
  }

  // The answer to another session's message goes back to that session. A sub-agent's report goes to its parent.
  isFromOwnersSession({ sessionKey, inputProvenance: { sourceSessionKey = '' } }) {
    const asker = sourceSessionKey.includes(':subagent:') ? sessionKey : sourceSessionKey
    return this.sessions.get(asker)?.audience === 'main'
  }

  isOwner(ctx, channel, sender) {
    const owners = (this.config.commands?.ownerAllowFrom ?? []).map(owner => String(owner).trim().toLowerCase())
    const isListed = Boolean(sender) && [sender, `${channel}:${sender}`].some(id => owners.includes(id.toLowerCase()))
    return this.verdictOn(ctx, channel, sender) ?? isListed
  }

  verdictOn(ctx, channel, sender) {
    return ctx.requester?.senderIsOwner ?? this.verdicts.get(`${channel}:${sender}`)
  }

  groupsShareSessions() {
    const { session, bindings = [] } = this.config
    const scopes = [session, ...bindings.map(binding => binding.session)]
    return scopes.some(scope => scope?.groupScope === 'main' || scope?.scope === 'global')
  }

  // Returns the ids of the agents whose workspace is the character's folder, or else of the only or main agent.
  characterAgents() {
    const { config } = this
    const { entries = {}, list = [] } = config.agents ?? {}
    const agents = [...Object.entries(entries).map(([id, agent]) => ({ ...agent, id })), ...list]
    const atHome = agents.filter(agent => {
      const workspace = this.api.runtime?.agent?.resolveAgentWorkspaceDir?.(config, agent.id) ?? agent.workspace
      return workspace && this.workspace && resolve(workspace) === resolve(this.workspace)
    })
    if (atHome.length) return atHome.map(agent => agent.id.toLowerCase())
    return agents.length === 1 ? [agents[0].id.toLowerCase()] : ['main']
  }
}

const channelOf = ctx => ctx.requester?.channel ?? ctx.channel ?? ctx.messageProvider
const senderOf = ctx => ctx.requester?.senderId ?? ctx.senderId
