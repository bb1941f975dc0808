"""How each host is asked one question with its tools off. Other accounts can read arguments, so none holds a prompt."""

import json
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from inner_life.server.jobs.models.model import ModelFailed
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of

_ROLE = "Answer with one JSON object. You have no tools."
_CODEX_FEATURES = ("shell_tool", "multi_agent", "view_image", "apps", "plugins", "memories", "goals")
_DSH_TOOLS = (
    "bash pwsh jobs fs fs-search str-replace-editor skill subagent subagent-fork subagent-control "
    "subagent-list-agents workflow ralph goal todo web"
).split()
_QWEN_TOOLS = (
    "agent skill read_file write_file edit notebook_edit glob grep_search list_directory run_shell_command monitor "
    "web_fetch web_search todo_write get_goal update_goal tool_call tool_search list_agents send_message "
    "enter_worktree exit_worktree record_artifact cron_create cron_delete cron_list loop_wakeup task_stop "
    "report_findings read_mcp_resource zoom_image save_memory"
).split()
# An allowed server that doesn't exist, so that none of the owner's is started.
_NO_SERVERS = ["--allowed-mcp-server-names", "inner-life-allows-none"]


class Request(NamedTuple):
    prompt: str
    files: Path
    """A private folder for what the host must be given as a file. It is emptied afterwards."""
    environment: Mapping[str, str]

    def file(self, name: str, text: str) -> str:
        """Write a private file, and return its path."""
        path = self.files / name
        path.write_text(text, encoding="utf-8")
        return str(path)


class Launch(NamedTuple):
    arguments: list[str]
    stdin: str = ""
    variables: Mapping[str, str] = {}


class HeadlessHost(NamedTuple):
    program: str
    launch: Callable[[Request], Launch]
    login_variables: tuple[str, ...]
    """How the names of the variables that hold its login and its settings begin. `schedule` saves them."""
    read_answer: Callable[[str], str] = str.strip


def _claude_code(request: Request) -> Launch:
    arguments = ["-p", "--tools", "", "--strict-mcp-config", "--permission-mode", "dontAsk"]
    arguments += ["--disable-slash-commands", "--no-session-persistence", "--system-prompt", _ROLE]
    return Launch(arguments, stdin=request.prompt)


def _codex(request: Request) -> Launch:
    arguments = ["exec", "--skip-git-repo-check", "--ephemeral", "-s", "read-only", "-c", "web_search='disabled'"]
    for feature in _CODEX_FEATURES:
        arguments += ["-c", f"features.{feature}=false"]
    for server in _codex_servers(request.environment):
        arguments += ["-c", f"mcp_servers.{server}.enabled=false"]
    return Launch([*arguments, "-"], stdin=request.prompt)


def _codex_servers(environment: Mapping[str, str]) -> list[str]:
    """Return the names of the owner's MCP servers, since Codex can only turn them off one by one."""
    config = Path(environment.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    try:
        return list(tomllib.loads(config.read_text("utf-8-sig")).get("mcp_servers", {}))
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise ModelFailed(tr("{place}: {cause}.", place=config, cause=cause_of(error))) from None


def _dsh(request: Request) -> Launch:
    """DSH reads no standard input, so a patch replaces the task that it was given as an argument."""
    plugins = ["inner-life", "plan-mode", "session-title-llm", "agent-instructions"]
    plugins += [f"tool-{name}" for name in _DSH_TOOLS]
    rows: list[object] = [{"id": plugin, "disabled": True} for plugin in plugins]
    rows.append({"id": "system-prompt", "config": {"persona": _ROLE}})
    rows.append({"id": "headless-runner", "config": {"task": request.prompt}})
    patch = request.file("job.yml", json.dumps(rows, ensure_ascii=False))
    return Launch(["--profile", "headless", "--patch", patch, "job"])


def _gemini(request: Request) -> Launch:
    policy = request.file("no-tools.toml", '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n')
    arguments = ["--policy", policy, *_NO_SERVERS, "--extensions", "none", "--output-format", "text"]
    return Launch(arguments, stdin=request.prompt, variables={"GEMINI_CLI_TRUST_WORKSPACE": "true"})


def _kimi(request: Request) -> Launch:
    """Kimi reads no standard input, so the prompt is that of an agent, which is defined in a file."""
    front_matter = "---\nname: inner-life-job\ndescription: Answers one question.\ntools: []\n---\n"
    agent = request.file("job.md", front_matter + request.prompt)
    return Launch(["-p", _ROLE, "--agent-file", agent, "--output-format", "stream-json"])


def _kimi_answer(output: str) -> str:
    """Return the last thing that the assistant said. Each line is a message, and a hook's text is one too."""
    answer = ""
    for line in output.split("\n"):
        try:
            message = json.loads(line)
        except ValueError:
            continue
        if isinstance(message, dict) and message.get("role") == "assistant":
            answer = str(message.get("content") or "")
    return answer


def _opencode(request: Request) -> Launch:
    variables = {"OPENCODE_PERMISSION": '{"*":"deny"}', "OPENCODE_AUTO_SHARE": "false", "OPENCODE_DISABLE_SHARE": "1"}
    return Launch(["run", "--title", "inner-life"], stdin=request.prompt, variables=variables)


def _qwen(request: Request) -> Launch:
    """Safe mode starts no server, and stops Qwen from copying the prompt into a memory of its own."""
    arguments = ["--safe-mode", "--approval-mode", "default", "--exclude-tools", ",".join(_QWEN_TOOLS)]
    arguments += ["--max-tool-calls", "0", "--chat-recording=false"]  # For any tool that a later version adds.
    arguments += ["--system-prompt", _ROLE, "--output-format", "text"]
    return Launch(arguments, stdin=request.prompt)


HOSTS = {
    "claude-code": HeadlessHost("claude", _claude_code, ("ANTHROPIC_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CONFIG_")),
    "codex": HeadlessHost("codex", _codex, ("CODEX_HOME", "CODEX_API_", "OPENAI_")),
    "dsh": HeadlessHost("dsh", _dsh, ("DEEPSEEK_", "DSH_")),
    "gemini": HeadlessHost("gemini", _gemini, ("GEMINI_", "GOOGLE_")),
    "kimi": HeadlessHost("kimi", _kimi, ("KIMI_",), _kimi_answer),
    "opencode": HeadlessHost("opencode", _opencode, ("OPENCODE_",)),
    "qwen": HeadlessHost("qwen", _qwen, ("QWEN_", "DASHSCOPE_", "OPENAI_")),
}
