"""A model that makes the tool calls it is given, and keeps every request."""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, cast

from seeit.assistants.program import Call, Json, Program, nodes
from seeit.core.records import mapping, parse_record

# The calls that are made at once.
Step = list[Call]


class ScriptedModel:
    """`errand` gives the next step of a request that is a subagent's, and None for the main conversation."""

    def __init__(
        self, program: Program, steps: Sequence[Step], errand: Callable[[Json], Step | None]
    ) -> None:
        self._program = program
        self._errand = errand
        self.steps = list(steps)
        # The main conversation's requests, and everyone's.
        self.requests: list[Json] = []
        self.all_requests: list[Json] = []
        self.last_heard = time.monotonic()

    def answer(self, path: str, request: Json) -> Json | list[Json]:
        self.last_heard = time.monotonic()
        if "counttokens" in path.lower().replace("_", ""):
            size = len(json.dumps(request)) // 4
            return {"input_tokens": size, "totalTokens": size}
        self.all_requests.append(request)
        return self._program.reply(path, request, self._next_step(request))

    def _next_step(self, request: Json) -> Step:
        # Requests without tools are for titles and summaries.
        if not any(node.get("tools") for node in nodes(request)):
            return []
        if (step := self._errand(request)) is not None:
            return step
        self.requests.append(request)
        return self.steps.pop(0) if self.steps else []

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        """The socket may belong to another network namespace."""
        with _Server(("", 0), _Handler, bind_and_activate=False) as server:
            server.socket.close()
            server.socket, server.model = listener, self
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    model: ScriptedModel

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A program that hangs up in the middle is judged by the requests that it did make."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = mapping(parse_record(self.rfile.read(int(self.headers["Content-Length"] or 0))))
        answer = cast(_Server, self.server).model.answer(self.path, request)
        is_stream = isinstance(answer, list)
        data = ("".join(map(_event, answer)) if isinstance(answer, list) else json.dumps(answer)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Nothing is logged."""


def _event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
