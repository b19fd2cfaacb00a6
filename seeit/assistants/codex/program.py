"""Running Codex, and answering it in the form of the Responses API."""

import json
import os
import shlex
import uuid
from collections.abc import Iterator
from typing import Any

from seeit.assistants.codex.guarding import GUARDING, trust_hash, trust_key
from seeit.assistants.codex.settings import USER, read_one
from seeit.assistants.installed_hooks import hooks_in
from seeit.assistants.program import LAST_WORD, MADE_UP_KEY, NEEDLE, Call, Json, Program, tokens_used
from seeit.assistants.settings import read_settings
from seeit.core.editing import toml_key
from seeit.core.records import items, text
from seeit.core.text import as_bytes
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal


def script(javascript: str) -> Call:
    """A call that runs JavaScript. The default model has only this tool, and calls the others from it."""
    return Call("exec", javascript)


def shell(command: str) -> Call:
    return script(f"text(await tools.exec_command({json.dumps({'cmd': command})}))")


def _options(url: str) -> list[str]:
    settings = (
        'model_provider="scripted"',
        f'model_providers.scripted={{name="scripted",base_url="{url}/v1",env_key="MODEL_KEY"}}',
        "analytics.enabled=false",
        "check_for_update_on_startup=false",
    )
    return [*(word for setting in settings for word in ("-c", setting)), "exec", "--skip-git-repo-check"]


def _reply(path: str, request: Json, calls: list[Call]) -> list[Json]:
    ending = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORD}]}
    output = list(map(_item, calls)) or [ending]
    response = {"id": f"resp_{uuid.uuid4()}"}
    tokens = tokens_used(calls)
    usage = {"input_tokens": tokens, "output_tokens": 5, "total_tokens": tokens + 5}
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in output),
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def _item(call: Call) -> Json:
    namespace, _, name = call.tool.rpartition(".")
    item = {"call_id": call.id, "name": name}
    if namespace:
        item["namespace"] = namespace
    if isinstance(call.arguments, str):
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}


def _results(request: Json) -> Iterator[tuple[str, Any]]:
    for item in items(request, "input"):
        if text(item, "type").endswith("call_output"):
            yield text(item, "call_id"), item.get("output")


def _trust_hooks(twin: Workspace) -> list[Proposal]:
    """Records what `/hooks` would. The option that skips trust would let hooks outside the twin run too."""
    label, config = GUARDING.file.label(twin), read_one(twin, USER.label(twin))
    # The twin's settings never have `hooks`, so the tables are new.
    records = {
        toml_key("hooks", "state", trust_key(path, hook)): trust_hash(hook)
        for hook in hooks_in(read_settings(twin, label).values)
        for path in (twin.absolute(label), os.path.realpath(twin.absolute(label)))
    }
    tables = "".join(f'\n[{table}]\ntrusted_hash = "{digest}"\n' for table, digest in records.items())
    return [Proposal(config.file, twin.tree.read(config.file), as_bytes(config.text + tables))]


PROGRAM = Program(
    executable="codex",
    options=_options,
    variables=lambda url: {"MODEL_KEY": MADE_UP_KEY},
    to_resume=("resume", "--last"),
    to_prompt=(),
    reply=_reply,
    results=_results,
    read=lambda path: shell(f"cat {shlex.quote(path)}"),
    shell=shell,
    search=shell(f"rg {NEEDLE} ."),
    # A file below a denied folder can seem not to exist.
    refusal="Permission denied|Operation not permitted|No such file",
    folder_variables=("CODEX_HOME",),
    trust_hooks=_trust_hooks,
    # Headless, it does not print the hook's reason.
    stopped_prompt="UserPromptSubmit Blocked",
)
