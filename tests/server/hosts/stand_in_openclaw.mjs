// As much of OpenClaw as the plugin touches. Fires a list of hooks, and prints the list of their results.
const { plugin } = await import(process.argv[2])
const { settings, config, hooks } = JSON.parse(process.argv[3])
const listeners = {}
plugin(settings).register({ config, logger: console, on: (name, listener) => (listeners[name] = listener) })

const results = []
for (const [name, event, ctx] of hooks) results.push((await listeners[name]?.(event, ctx)) ?? null)
console.log(JSON.stringify(results))
