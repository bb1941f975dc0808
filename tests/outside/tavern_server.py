"""A scratch copy of the real SillyTavern, connected by `inner-life connect`, with a clock that a test can move."""

import json
import shlex
import shutil
import socket
import subprocess
import sys
import time
from datetime import datetime

import psutil
from scripted_model import bare_environment

from support import COMMAND, NOON, ROOT, ZONE

TOOLS = (ROOT / ".tools/sillytavern").resolve()
OFFLINE = """\
browserLaunch: {enabled: false}
extensions: {autoUpdate: false, models: {autoDownload: false}}
enableDownloadableTokenizers: false
enableServerPlugins: false
enableServerPluginsAutoUpdate: false
whitelistDockerHosts: false
"""


class TavernServer:
    def __init__(self, root, model):
        self.root, self.app, self.user = root, root / "Silly 酒馆", root / "user"
        self.account = self.app / "data/default-user"
        self.characters = self.user / "inner-life-sillytavern/default-user"
        self.environment = bare_environment(self.user)
        self.launcher, self._shift_file = root / "inner-life", root / "shift"
        self.user.mkdir()
        self.set_time(NOON)
        self._copy_app()
        self._choose_model(model)
        self._connect()

    def _copy_app(self):
        package = TOOLS / "node_modules/sillytavern"
        shutil.copytree(package, self.app, ignore=shutil.ignore_patterns("node_modules"))
        (self.app / "node_modules").symlink_to(package / "node_modules")
        (self.root / "node_modules").symlink_to(TOOLS / "node_modules")
        (self.app / "config.yaml").write_text(OFFLINE, "utf-8")
        # Its first start compiles for a minute. In a container, it keeps the result in dist.
        (TOOLS / "webpack").mkdir(exist_ok=True)
        for folder in (self.app / "data", self.app / "dist"):
            folder.mkdir()
            (folder / "_webpack").symlink_to(TOOLS / "webpack")

    def _choose_model(self, model):
        settings = json.loads((self.app / "default/content/settings.json").read_bytes())
        settings |= {"firstRun": False, "main_api": "openai", "username": "Ada"}
        source = {"chat_completion_source": "custom", "custom_url": f"{model.url}/v1", "custom_model": "m"}
        settings["oai_settings"] |= source
        self.account.mkdir()
        (self.account / "settings.json").write_text(json.dumps(settings), "utf-8")

    def _connect(self):
        subprocess.run([COMMAND, "connect", "sillytavern", "--path", self.app], env=self.environment, check=True)
        words = [sys.executable, str(ROOT / "tests/outside/shifted_clock.py"), str(self._shift_file)]
        self.launcher.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n', "utf-8")
        self.launcher.chmod(0o755)
        file = self.app / "plugins/inner-life/connection.json"
        file.write_text(json.dumps(json.loads(file.read_bytes()) | {"command": str(self.launcher)}), "utf-8")

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url, log = f"http://127.0.0.1:{port}", self.root / "log"
        with log.open("wb") as output:
            words = ["node", "server.js", "--port", str(port)]
            self.process = subprocess.Popen(words, cwd=self.app, env=self.environment, stdout=output, stderr=output)
        while b"is listening on" not in log.read_bytes():
            assert self.process.poll() is None, log.read_text("utf-8")
            time.sleep(0.2)
        return self

    def __exit__(self, *_):
        ours = self.our_servers()
        self.process.kill()
        self.process.wait()
        for server in ours:
            server.wait(60)  # It ends with SillyTavern, however that ends.

    def our_servers(self):
        return psutil.Process(self.process.pid).children()

    def now(self):
        return datetime.fromtimestamp(time.time() + self._shift, ZONE)

    def set_time(self, moment):
        self._shift = moment.timestamp() - time.time()
        draft = self._shift_file.with_suffix(".new")
        draft.write_text(str(self._shift), "utf-8")
        draft.replace(self._shift_file)
