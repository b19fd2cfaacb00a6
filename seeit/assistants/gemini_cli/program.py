"""Running Gemini CLI, and answering it in the form of the Gemini API."""

import re
from collections.abc import Iterator
from typing import Any

from seeit.assistants.program import LAST_WORD, MADE_UP_KEY, NEEDLE, Call, Json, Program, nodes, tokens_used
from seeit.core.records import mapping, text

_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"disableLoopDetection": True},
}


def read(path: str, **lines: Any) -> Call:
    return Call("read_file", {"file_path": path, **lines})


def shell(command: str) -> Call:
    return Call("run_shell_command", {"command": command})


def grep(**options: Any) -> Call:
    return Call("grep_search", {"pattern": NEEDLE, **options})


def _reply(path: str, request: Json, calls: list[Call]) -> Json | list[Json]:
    functions = ({"id": call.id, "name": call.tool, "args": call.arguments} for call in calls)
    parts: list[Json] = [{"functionCall": function} for function in functions]
    content = {"role": "model", "parts": parts or [{"text": LAST_WORD}]}
    tokens = tokens_used(calls)
    response = {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens},
    }
    return [response] if "stream" in path else response


def _results(request: Json) -> Iterator[tuple[str, Any]]:
    for node in nodes(request.get("contents")):
        if result := mapping(node, "functionResponse"):
            # It puts the tool's name before the id.
            yield re.sub(r".*(?=call_)", "", text(result, "id")), result.get("response")


PROGRAM = Program(
    executable="gemini",
    # Naming a model spares the request that would choose one.
    options=lambda url: ["--model", "gemini-2.5-pro", "--approval-mode", "yolo"],
    # The twin of a project that is not trusted lacks the project's settings, so the twin can be trusted.
    variables=lambda url: {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": MADE_UP_KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    },
    to_resume=("--resume", "latest"),
    to_prompt=("--prompt",),
    reply=_reply,
    results=_results,
    read=read,
    shell=shell,
    search=grep(total_max_matches=1000),
    mention=lambda path: "@" + re.sub(r"""([\s,;!?()\[\]{}'"#$&|*<>])""", r"\\\1", path),
    refusal="not in workspace|is ignored|binary file",
    folder_variables=("GEMINI_CLI_HOME",),
    own_settings=_SETTINGS,
)
