"""Codex, and the Responses API."""

import json
import shlex
import uuid

from tests.conformance.case import NEEDLE
from tests.conformance.isolation import PACKAGES
from tests.conformance.programs.base import KEY, URL, Program
from tests.conformance.scripted_model import LAST_WORD, Call, tokens_used

# Given as flags, so that the user's and the project's settings are the case's own.
_SETTINGS = (
    'model_provider="scripted"',
    f'model_providers.scripted={{name="scripted",base_url="{URL}/v1",env_key="MODEL_KEY"}}',
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
)


def script(javascript):
    """The default model has one tool, and calls the others from JavaScript."""
    return Call("exec", javascript)


def shell(command):
    return script(f"text(await tools.exec_command({json.dumps({'cmd': command})}))")


def plain_shell(command):
    """How other models run a command."""
    return Call("exec_command", {"cmd": command})


def _command(prompt, flags, resume):
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    turn = ["exec", "--skip-git-repo-check", *flags, *(["resume", "--last"] if resume else []), prompt]
    return ["node", PACKAGES / "@openai/codex/bin/codex.js", *settings, *turn]


def _reply(_path, _request, calls):
    ending = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORD}]}
    tokens = tokens_used(calls)
    response = {"id": f"resp_{uuid.uuid4()}"}
    usage = {"input_tokens": tokens, "output_tokens": 5, "total_tokens": tokens + 5}
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in [*map(_item, calls)] or [ending]),
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def _item(call):
    namespace, _, name = call.tool.rpartition(".")
    item = {"call_id": call.id, "name": name} | ({"namespace": namespace} if namespace else {})
    if isinstance(call.arguments, str):
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}


def _prompts(request):
    return json.dumps([item for item in request["input"] if "call_id" not in item])


def _results(request):
    for item in request["input"]:
        if item.get("type", "").endswith("call_output"):
            yield item["call_id"], item["output"]


PROGRAM = Program(
    name="codex",
    package="@openai/codex",
    version="0.177.3",
    command=_command,
    variables={"MODEL_KEY": KEY},
    reply=_reply,
    prompts=_prompts,
    results=_results,
    shell=shell,
    reads={"read": lambda path: shell(f"cat {shlex.quote(path)}")},
    # A file below a denied folder can seem not to exist.
    refusal="Permission denied|No such file",
    searches={"search": shell(f"rg {NEEDLE} ."), "grep-r": shell(f"grep -r {NEEDLE} .")},
    chat_files=(".codex/sessions/**/*.jsonl",),
)
