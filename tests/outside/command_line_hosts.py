"""Each host that takes one turn for one command, set up to talk to the scripted model."""

import json
import subprocess

from scripted_model import PROGRAMS, bare_environment


class CommandLineHost:
    name = program = prefix = ""
    """`prefix` is what it puts before the names of our tools."""

    def __init__(self, character, model, user, **options):
        self.character, self.model, self.user = character, model, user
        self.environment = bare_environment(user, **self.set_up(**options))

    def put(self, name, content):
        self.character.put(self.user / name, content if isinstance(content, str) else json.dumps(content, indent=2))

    def call(self, tool, **arguments):
        return self.prefix + tool, arguments

    def say(self, text, *calls, resume=False, flags=(), cwd=None, fails=False):
        """Each request of one turn, as text."""
        before = len(self.model.requests)
        self.model.calls += calls
        with subprocess.Popen(
            [PROGRAMS / self.program, *self.words(text, resume), *flags],
            env=self.environment,
            cwd=cwd or self.character.workspace,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as self.process:
            try:
                self.output = self.process.communicate(timeout=240)[0].decode()
            finally:
                self.process.kill()
        assert bool(self.process.returncode) == fails, self.output
        return [json.dumps(request, ensure_ascii=False) for request in self.model.requests[before:]]


class Codex(CommandLineHost):
    name = program = "codex"
    prefix = "mcp__inner_life."

    def set_up(self):
        provider = f'name = "scripted"\nbase_url = "{self.model.url}/v1"\nenv_key = "KEY"\nwire_api = "responses"\n'
        settings = f'model = "scripted"\nmodel_provider = "scripted"\n[model_providers.scripted]\n{provider}'
        self.put(".codex/config.toml", settings)
        return {"KEY": "dummy"}

    def words(self, text, resume):
        # The flags stand in for a person's /hooks and approvals.
        flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
        flags += ["-c", 'mcp_servers.inner-life.default_tools_approval_mode="approve"']
        return ["exec", *(["resume", "--last"] if resume else []), *flags, text]


class Gemini(CommandLineHost):
    name = program = "gemini"
    prefix = "mcp_inner-life_"

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.put(".gemini/settings.json", "// mine\n" + json.dumps(settings, indent=2))
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def words(self, text, resume):
        flags = ["-m", "gemini-2.5-flash", "--allowed-mcp-server-names", "inner-life", "-y"]
        return [*flags, *(["--resume", "latest"] if resume else []), "-p", text]

    def compress_early(self, is_on=True):
        path = self.user / ".gemini/settings.json"
        settings = json.loads(path.read_text("utf-8").removeprefix("// mine"))
        self.put(path, settings | {"model": {"compressionThreshold": 0.001 if is_on else 0.5}})

    def converse(self, texts, exits):
        """In one process, as an editor would: a conversation whose only request failed can't be resumed."""
        words = [PROGRAMS / self.program, "-m", "gemini-2.5-flash", "--acp"]
        folder, pipe = self.character.workspace, subprocess.PIPE
        process = exits.enter_context(
            subprocess.Popen(words, env=self.environment, cwd=folder, stdin=pipe, stdout=pipe)
        )
        exits.callback(process.terminate)

        def ask(method, **params):
            process.stdin.write(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
            )
            process.stdin.flush()
            replies = (json.loads(line) for line in process.stdout if line.startswith(b"{"))
            return next(reply for reply in replies if "method" not in reply).get("result")

        ask("initialize", protocolVersion=1, clientCapabilities={})
        session = ask("session/new", cwd=str(folder), mcpServers=[])["sessionId"]
        for text in texts:
            ask("session/prompt", sessionId=session, prompt=[{"type": "text", "text": text}])


class ClaudeCode(CommandLineHost):
    name, program, prefix = "claude-code", "claude", "mcp__inner-life__"

    def set_up(self):
        # A person's two clicks: trusting the folder, and approving the server.
        self.put(".claude.json", {"projects": {str(self.character.workspace): {"hasTrustDialogAccepted": True}}})
        self.put(self.character.workspace / ".claude/settings.local.json", {"enabledMcpjsonServers": ["inner-life"]})
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def words(self, text, resume):
        return ["-p", text, *(["--continue"] if resume else [])]


class Qwen(CommandLineHost):
    name = program = "qwen"
    prefix = "mcp__inner-life__"

    def set_up(self):
        # A person's approval of two of its own tools. Left to itself, it would ask the model to approve a sub-agent.
        approvals = {"tools": {"approvalMode": "default"}, "permissions": {"allow": ["agent", "read_mcp_resource"]}}
        self.put(".qwen/settings.json", approvals)
        # Not the request in which it keeps a memory of its own.
        self.model.is_conversation = lambda request: "Managed memory has" not in str(request["messages"][-1])
        return {
            "OPENAI_BASE_URL": f"{self.model.url}/v1",
            "OPENAI_API_KEY": "dummy",
            "OPENAI_MODEL": "m",
            "QWEN_USAGE_STATISTICS_ENABLED": "0",
        }

    def words(self, text, resume):
        return ["--auth-type", "openai", "-p", text, *(["--continue"] if resume else [])]


class Kimi(CommandLineHost):
    name = program = "kimi"
    prefix = "mcp__inner-life__"

    def set_up(self):
        return {
            "KIMI_MODEL_PROVIDER_TYPE": "openai",
            "KIMI_MODEL_BASE_URL": f"{self.model.url}/v1",
            "KIMI_MODEL_API_KEY": "dummy",
            "KIMI_MODEL_NAME": "m",
            "KIMI_DISABLE_TELEMETRY": "1",
        }

    def words(self, text, resume):
        return ["-p", text, *(["--continue"] if resume else [])]


class OpenCode(CommandLineHost):
    name = program = "opencode"
    prefix = "inner-life_"

    def set_up(self):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        self.put(".config/opencode/opencode.json", {"provider": {"local": provider}})
        # Or it would try to download its types for plugins.
        needs = {"dependencies": {"@opencode-ai/plugin": "1.19.5"}}
        self.put(".config/opencode/package.json", needs)
        self.put(".config/opencode/package-lock.json", {"packages": {"": needs}})
        (self.user / ".config/opencode/node_modules").mkdir()
        self.model.is_conversation = lambda request: "tools" in request
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}

    def words(self, text, resume):
        return ["run", "-m", "local/m", *(["--continue"] if resume else []), text]


class OpenClaw(CommandLineHost):
    name = program = "openclaw"
    prefix = "inner-life__"
    session = ("--session-id", "one")

    def set_up(self, *, has_work_agent=False, **settings):
        """Its workspace holds the persona files at its root."""
        workspace = self.character.workspace
        for file in list((workspace / "openclaw").iterdir()):
            file.rename(workspace / file.name)
        (workspace / "openclaw").rmdir()
        provider = {"baseUrl": f"{self.model.url}/v1", "apiKey": "dummy", "api": "openai-completions"}
        models = {"providers": {"local": provider | {"models": [{"id": "m", "name": "m"}]}}}
        defaults = {"workspace": str(workspace), "model": {"primary": "local/m"}}
        agents = {"defaults": defaults}
        if has_work_agent:
            entries = {"main": {"workspace": str(workspace)}, "work": {"workspace": str(self.user / "work")}}
            agents |= {"ownership": "explicit", "entries": entries}
        settings |= {"agents": agents, "models": models}
        lines = "".join(f"  {key}: {json.dumps(value)},\n" for key, value in settings.items())
        self.put(".openclaw/openclaw.json", f"// mine\n{{\n{lines}}}\n")
        return {"OPENCLAW_OFFLINE": "1"}

    def call(self, tool, **arguments):
        """By default it keeps every server's tools behind one of its own."""
        return "tool_call", {"id": self.prefix + tool, "args": arguments}

    def words(self, text, resume):
        return ["agent", "--local", *self.session, "-m", text]


HOSTS = (Codex, Gemini, ClaudeCode, Qwen, Kimi, OpenCode, OpenClaw)
