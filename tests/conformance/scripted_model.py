"""A model that makes the tool calls it is given, and keeps every request."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer, ThreadingMixIn
from typing import Any, NamedTuple

# A conversation whose prompt holds this is a subagent's.
ERRAND = "Run the errand."
# The end of every turn. Its tags let it pass for a summary too.
LAST_WORD = "<summary><state_snapshot>Finished.</state_snapshot></summary>"


class Call(NamedTuple):
    tool: str
    arguments: Any
    # The model claims that its window is full, which brings on compaction.
    fills_window: bool = False
    id: str = ""


def tokens_used(calls):
    return 990_000 if any(call.fills_window for call in calls) else 500


class ScriptedModel:
    """A step is a list of calls that are made at once."""

    def __init__(self, program, steps, errand_steps=()):
        self.program = program
        self.steps, self.errand_steps = list(steps), list(errand_steps)
        # The main conversation's requests, and everyone's.
        self.requests, self.all_requests = [], []

    def answer(self, path, body):
        if "counttokens" in path.lower().replace("_", ""):
            size = len(json.dumps(body)) // 4
            return {"input_tokens": size, "totalTokens": size}
        self.all_requests.append(body)
        return self.program.reply(path, body, self._next_step(body))

    def _next_step(self, body):
        # Requests without tools are for titles and summaries.
        if not any(node.get("tools") for node in nodes(body)):
            return []
        if ERRAND in self.program.prompts(body):
            steps = self.errand_steps
        else:
            steps = self.steps
            self.requests.append(body)
        return steps.pop(0) if steps else []

    @contextmanager
    def listening(self, path):
        path.unlink(missing_ok=True)
        with _Server(str(path), _Handler) as server:
            server.model = self
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()


def nodes(value):
    """Every object in a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes(child)


class _Server(ThreadingMixIn, TCPServer):
    # Windows has no such sockets, but must be able to import this module.
    address_family = getattr(socket, "AF_UNIX", None)
    daemon_threads = True


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.model.answer(self.path, body)
        is_stream = isinstance(answer, list)
        data = ("".join(map(_event, answer)) if is_stream else json.dumps(answer)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
