"""A model on loopback that speaks the hosts' four APIs and logs each request.

It answers with its `reply`, unless the test has queued a tool call or a failure.
"""

import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import ROOT

PROGRAMS = ROOT / ".tools/hosts/node_modules/.bin"
FAIL = ("fail", {})


def bare_environment(user, **variables):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "Use `make hosts`."
    return {"HOME": str(user), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **variables}


class ScriptedModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.calls, self.subagent_calls = [], [], []
        self.reply = "ok"
        """A text, or a function of the request that returns one."""
        self.other_requests = []
        self.is_conversation = lambda request: True
        """A host may also ask for a title or a summary. Such a request is logged in `other_requests`."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(200, "application/json", '{"data": [{"id": "m"}]}')

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            return self._send(200, "application/json", '{"input_tokens": 10}')
        if not self.server.is_conversation(request):
            self.server.other_requests.append(request)
            return self._speak(request, None, "ok")
        self.server.requests.append(request)
        # A sub-agent asks at the same time as its parent, so it has a queue of its own.
        is_subagent = "subagent" in self.headers.get("x-codex-turn-metadata", "")
        calls = self.server.subagent_calls if is_subagent else self.server.calls
        call = calls.pop(0) if calls else None
        if call is FAIL:
            return self._send(400, "application/json", '{"error": {"code": 400, "message": "scripted failure"}}')
        reply = self.server.reply
        return self._speak(request, call, reply(request) if callable(reply) else reply)

    def _speak(self, request, call, reply):
        if "chat/completions" in self.path and request.get("stream") is False:
            return self._send(200, "application/json", json.dumps(_whole_chat(call, reply, len(self.server.requests))))
        if self.path.endswith("v1/completions"):
            return self._send(200, "application/json", json.dumps({"choices": [{"text": reply}]}))
        if self.path.endswith(":generateContent"):  # Gemini asks for a summary in one piece.
            return self._send(200, "application/json", json.dumps(next(_gemini(call, reply, 0))))
        dialects = {"chat/completions": _chat, "responses": _responses, "v1/messages": _anthropic, "": _gemini}
        speak = next(speak for path, speak in dialects.items() if path in self.path)
        events = [
            (f"event: {event['type']}\n" if speak is _anthropic else "") + f"data: {json.dumps(event)}\n\n"
            for event in speak(call, reply, len(self.server.requests))
        ]
        self._send(200, "text/event-stream", "".join(events) + ("data: [DONE]\n\n" if speak is _chat else ""))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


def _anthropic(call, reply, number):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    if call:
        block = {"type": "tool_use", "id": f"call{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"m{number}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _chat(call, reply, number):
    delta = {"role": "assistant", "content": reply}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"tool_calls": [{"index": 0, "id": f"call{number}", "type": "function", "function": function}]}
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
    yield {"choices": [{"index": 0, "delta": delta}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}], "usage": usage}


def _whole_chat(call, reply, number):
    first, last = _chat(call, reply, number)
    message = {"role": "assistant", **first["choices"][0]["delta"]}
    choice = {"index": 0, "message": message, "finish_reason": last["choices"][0]["finish_reason"]}
    return {"id": f"r{number}", "object": "chat.completion", "model": "m", "choices": [choice], "usage": last["usage"]}


def _responses(call, reply, number):
    item = {
        "type": "message",
        "id": f"m{number}",
        "role": "assistant",
        "content": [{"type": "output_text", "text": reply}],
    }
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "call_id": f"call{number}", "name": name, "arguments": json.dumps(call[1])}
        item |= {"namespace": namespace} if namespace else {}
    yield {"type": "response.created", "response": {"id": f"r{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"r{number}"}}


def _gemini(call, reply, _):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": reply}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
