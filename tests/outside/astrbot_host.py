"""The real AstrBot in a scratch folder, with its dashboard and the QQ client that it talks to."""

import itertools
import json
import queue
import socket
import subprocess
import threading
import time
from contextlib import suppress
from urllib.request import Request, urlopen

import psutil
from scripted_model import bare_environment
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support import ROOT

PYTHON = ROOT / ".tools/astrbot/bin/python"
BOT, OWNER, STRANGER, GROUP = 9000, 10001, 10002, 777
PASSWORD = "Dummy-password-1"
PATIENCE = 180
# `astrbot run`, without its download of a list of models.
RUN = """
import asyncio
import astrbot.core.utils.llm_metadata as models
models.update_llm_metadata = lambda: asyncio.sleep(0)
from astrbot.cli.__main__ import cli
cli(["run"])
"""


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.2)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class AstrBot:
    def __init__(self, folder, user, model, exits):
        self.folder, self._exits = folder, exits
        self.log = folder / "output.log"
        self._environment = bare_environment(user, ASTRBOT_DISABLE_METRICS="1")
        self._environment["ASTRBOT_DASHBOARD_INITIAL_PASSWORD"] = PASSWORD
        self._port = free_port()
        folder.mkdir()
        words = [PYTHON, "-m", "astrbot.cli", "init", "-y"]
        subprocess.run(words, cwd=folder, env=self._environment, check=True, capture_output=True)
        source = {"type": "openai_chat_completion", "provider_type": "chat_completion", "key": ["dummy"]}
        platform = {"type": "aiocqhttp", "ws_reverse_host": "127.0.0.1", "ws_reverse_port": self._port}
        self.configure(
            "cmd_config.json",
            config_version=5,
            dashboard={"enable": False},
            t2i_endpoint=model.url,
            admins_id=["astrbot", str(OWNER)],
            provider_sources=[{"id": "local", "api_base": f"{model.url}/v1", "enable": True, **source}],
            provider=[{"id": "m", "provider_source_id": "local", "model": "m", "enable": True}],
            agent_runner={"runner_type": "local", "config": {"model": {"provider_id": "m"}}},
            platform=[{"id": "qq", "enable": True, **platform}],
        )

    def configure(self, name, **settings):
        file = self.folder / "data" / name
        before = json.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        file.write_text(json.dumps(before | settings), "utf-8")

    def configure_plugin(self, **settings):
        self.configure("config/astrbot_plugin_inner_life_config.json", **settings)

    def start(self):
        """Return the QQ client, once it is connected."""
        with self.log.open("ab") as log:
            options = {"cwd": self.folder, "env": self._environment, "stdout": log, "stderr": log}
            self._process = subprocess.Popen([PYTHON, "-c", RUN], **options)
        self._exits.callback(self.stop)
        return self._exits.enter_context(eventually(self._connect))

    def stop(self):
        self._process.kill()
        self._process.wait()

    def our_server(self):
        children = psutil.Process(self._process.pid).children()
        return next((child for child in children if "serve" in child.cmdline()), None)

    def _connect(self):
        assert self._process.poll() is None, self.log.read_text("utf-8")
        with suppress(OSError):
            return QQ(self._port)


class Dashboard:
    """What the dashboard's page asks of AstrBot."""

    def __init__(self, port):
        self._url, self._token = f"http://127.0.0.1:{port}/api", ""
        self._token = eventually(self._log_in)

    def ask(self, method, route, **body):
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        request = Request(f"{self._url}/{route}", json.dumps(body).encode() if body else None, headers, method=method)
        with urlopen(request, timeout=PATIENCE) as response:
            text = response.read().decode()
        return json.loads(text)["data"] if text.startswith("{") else text

    def _log_in(self):
        with suppress(OSError):
            return self.ask("POST", "auth/login", username="astrbot", password=PASSWORD)["token"]


class QQ:
    """Plays OneBot v11."""

    def __init__(self, port):
        headers = {"X-Self-ID": str(BOT), "X-Client-Role": "Universal"}
        self._socket = connect(f"ws://127.0.0.1:{port}/ws", additional_headers=headers, proxy=None).__enter__()
        self._ids = itertools.count(1)
        self._sent = queue.Queue()
        self.last_id = None
        self.is_logged_in = True
        self.status_checks = 0
        threading.Thread(target=self._answer, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._socket.close()

    def write(self, text, sender=OWNER, group=None):
        self.last_id = next(self._ids)
        message = [{"type": "text", "data": {"text": text}}]
        where = {"message_type": "private", "sub_type": "friend"}
        if group:
            message.insert(0, {"type": "at", "data": {"qq": str(BOT)}})
            where = {"message_type": "group", "sub_type": "normal", "group_id": group}
        who = {"user_id": sender, "sender": {"user_id": sender, "nickname": "Noor"}}
        self._post(post_type="message", message_id=self.last_id, message=message, raw_message=text, **who, **where)

    def read(self):
        """Return whom the bot's next message is for, and its text."""
        return self._sent.get(timeout=PATIENCE)

    def say(self, text, sender=OWNER, group=None):
        """Return the bot's next message, which must be to the same chat."""
        self.write(text, sender, group)
        to, reply = self.read()
        assert to == (group or sender), reply
        return reply

    def recall(self, message_id):
        self._post(post_type="notice", notice_type="friend_recall", user_id=OWNER, message_id=message_id)

    def _post(self, **event):
        self._socket.send(json.dumps({"time": int(time.time()), "self_id": BOT, **event}))

    def _answer(self):
        with suppress(ConnectionClosed):
            for frame in self._socket:
                action = json.loads(frame)
                asked = action["params"]
                data = {"message_id": 0, "nickname": "Wren", "online": self.is_logged_in}
                self._socket.send(json.dumps({"status": "ok", "retcode": 0, "data": data, "echo": action["echo"]}))
                self.status_checks += action["action"] == "get_status"
                if action["action"].startswith("send_"):
                    text = "".join(part["data"].get("text", "") for part in asked["message"])
                    self._sent.put((int(asked.get("group_id") or asked["user_id"]), text))
