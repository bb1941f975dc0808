"""As much of Telegram's Bot API, on loopback, as it takes for OpenClaw's gateway to get messages and answer them."""

import json
import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BOT = {"id": 42, "is_bot": True, "first_name": "Wren", "username": "wren_bot"}


class ScriptedTelegram(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.updates, self.replies = [], queue.Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The gateway hangs up on its last poll."""

    def say(self, text, *, sender, group=None):
        """Send the bot a message, and return its reply."""
        number = len(self.updates) + 1
        chat = {"id": group, "type": "supergroup", "title": "Club"} if group else {"id": sender, "type": "private"}
        person = {"id": sender, "is_bot": False, "first_name": f"Person{sender}"}
        message = {"message_id": number, "date": int(time.time()), "chat": chat, "from": person, "text": text}
        self.updates.append({"update_id": number, "message": message})
        return self.replies.get(timeout=240)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        body = json.dumps({"ok": True, "result": self._result(self.path.rpartition("/")[2], given)}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def _result(self, method, given):
        if method == "getMe":
            return BOT
        if method == "getUpdates":
            time.sleep(0.5)
            return [update for update in self.server.updates if update["update_id"] >= (given.get("offset") or 0)]
        if method == "sendMessage":
            self.server.replies.put(given["text"])
            return {"message_id": time.time_ns() % 10**9, "date": 0, "chat": {"id": int(given["chat_id"])}}
        return True
