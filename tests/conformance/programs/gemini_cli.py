"""Gemini CLI, and the Gemini API."""

import json
import re
import shlex

from tests.conformance.case import NEEDLE
from tests.conformance.isolation import PACKAGES
from tests.conformance.programs.base import KEY, URL, Program
from tests.conformance.scripted_model import LAST_WORD, Call, nodes, tokens_used

_USER_SETTINGS = "~/.gemini/settings.json"
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"disableLoopDetection": True},
}


def read(path, **lines):
    return Call("read_file", {"file_path": path, **lines})


def shell(command):
    return Call("run_shell_command", {"command": command})


def grep(**options):
    return Call("grep_search", {"pattern": NEEDLE, **options})


def _command(prompt, flags, resume):
    script = PACKAGES / "@google/gemini-cli/bundle/gemini.js"
    # Naming a model spares the request that would choose one.
    options = ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", *flags]
    return ["node", script, *options, *(["--resume", "latest"] if resume else []), "--prompt", prompt]


def _own_files(case):
    """No flag switches telemetry off. The text is spliced, since a case's settings may hold comments."""
    own = json.dumps(_SETTINGS)
    if theirs := case.files.get(_USER_SETTINGS):
        return {_USER_SETTINGS: theirs.replace("{", own[:-1] + ",", 1)}
    return {_USER_SETTINGS: own}


def _reply(path, _request, calls):
    parts = [{"functionCall": {"id": call.id, "name": call.tool, "args": call.arguments}} for call in calls]
    content = {"role": "model", "parts": parts or [{"text": LAST_WORD}]}
    tokens = tokens_used(calls)
    response = {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens},
    }
    return [response] if "stream" in path else response


def _prompts(request):
    parts = [
        part for content in request["contents"] if content["role"] == "user" for part in content["parts"]
    ]
    return "\n".join(part.get("text", "") for part in parts)


def _results(request):
    for node in nodes(request["contents"]):
        if result := node.get("functionResponse"):
            # It puts the tool's name before the id.
            yield re.sub(r".*(?=call_)", "", result["id"]), result["response"]


PROGRAM = Program(
    name="gemini-cli",
    package="@google/gemini-cli",
    version="0.72.0",
    command=_command,
    variables={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
    reply=_reply,
    prompts=_prompts,
    results=_results,
    shell=shell,
    reads={"read": read, "cat": lambda path: shell(f"cat {shlex.quote(path)}")},
    refusal="not in workspace|is ignored|binary file",
    searches={"search": grep(total_max_matches=1000), "search-all": grep(no_ignore=True)},
    chat_files=(".gemini/projects.json", ".gemini/tmp/*/.project_root", ".gemini/tmp/*/chats/**/*.jsonl"),
    own_files=_own_files,
)
