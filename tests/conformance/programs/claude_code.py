"""Claude Code, and the Messages API."""

import json
import platform
import shlex
import uuid

from tests.conformance.case import NEEDLE
from tests.conformance.isolation import PACKAGES
from tests.conformance.programs.base import KEY, URL, Program
from tests.conformance.scripted_model import LAST_WORD, Call, nodes, tokens_used


def read(path, **lines):
    return Call("Read", {"file_path": path, **lines})


def shell(command, **options):
    return Call("Bash", {"command": command, **options})


def _command(prompt, flags, resume):
    processor = "arm64" if platform.machine() == "aarch64" else "x64"
    binary = PACKAGES / f"@anthropic-ai/claude-code-linux-{processor}/claude"
    # As a user who says yes when asked. Deny rules and `ask` rules still hold.
    approval = ["--permission-mode", "default", "--allowedTools", "Read,Bash"]
    return [binary, "-p", prompt, *approval, *flags, *(["--continue"] if resume else [])]


def _reply(_path, request, calls):
    usage = {"input_tokens": tokens_used(calls), "output_tokens": 5}
    message = {"id": f"msg_{uuid.uuid4()}", "type": "message", "role": "assistant", "usage": usage}
    message["model"] = request["model"]
    ending = {"stop_reason": "tool_use" if calls else "end_turn"}
    if not request.get("stream"):
        return message | ending | {"content": [{"type": "text", "text": LAST_WORD}]}
    events = [{"type": "message_start", "message": message | {"content": []}}]
    for index, (block, delta) in enumerate(_blocks(calls)):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    return [*events, {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]


def _blocks(calls):
    if not calls:
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORD}
    for call in calls:
        block = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
        yield block, {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}


def _prompts(request):
    return json.dumps(request["messages"][0])


def _results(request):
    for node in nodes(request["messages"]):
        if node.get("type") == "tool_result":
            yield node["tool_use_id"], node["content"]


PROGRAM = Program(
    name="claude-code",
    package="@anthropic-ai/claude-code",
    version="2.1.358",
    command=_command,
    variables={
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    },
    reply=_reply,
    prompts=_prompts,
    results=_results,
    shell=shell,
    reads={
        "read": read,
        "range": lambda path: read(path, offset=1, limit=1),
        "large": lambda path: read(path, allow_large=True),
        "cat": lambda path: shell(f"cat {shlex.quote(path)}"),
    },
    refusal="denied|blocks reads outside|are blocked|No such tool|exceeds maximum|binary file",
    searches={"search": shell(f"grep -r {NEEDLE} ."), "cat-glob": shell("cat .en* zz*")},
    chat_files=(".claude/projects/**/*.jsonl", ".claude/projects/**/*.meta.json"),
    retry=lambda command: shell(command, dangerouslyDisableSandbox=True),
)
