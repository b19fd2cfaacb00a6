"""What the suite adds to seeit's own knowledge of each program: the pinned version, and more ways in."""

import json
import platform
import shlex
from collections.abc import Callable, Mapping
from typing import NamedTuple

from seeit.assistants.claude_code import program as claude_code
from seeit.assistants.codex import program as codex
from seeit.assistants.gemini_cli import program as gemini_cli
from seeit.assistants.program import NEEDLE, Program

_PROCESSOR = "arm64" if platform.machine() == "aarch64" else "x64"


class Pinned(NamedTuple):
    name: str
    program: Program
    package: str
    version: str
    # Its file, below `node_modules`.
    file: str
    # request -> the text that the user's side wrote, without tool results
    prompts: Callable
    # Globs for its chats, below the home folder.
    chat_files: tuple[str, ...]
    # way -> (absolute path -> the call that asks for that file)
    more_reads: Mapping[str, Callable] = {}
    # way -> the call that searches the start folder
    more_searches: Mapping[str, object] = {}
    # command -> the call that asks to run it outside the sandbox
    retry: Callable | None = None
    # Where the program's `own_settings` go.
    user_settings: str = ""


_ALL = (
    Pinned(
        "claude-code",
        claude_code.PROGRAM,
        "@anthropic-ai/claude-code",
        "2.1.358",
        f"@anthropic-ai/claude-code-linux-{_PROCESSOR}/claude",
        lambda request: json.dumps(request["messages"][0]),
        (".claude/projects/**/*.jsonl", ".claude/projects/**/*.meta.json"),
        {
            "range": lambda path: claude_code.read(path, offset=1, limit=1),
            "large": lambda path: claude_code.read(path, allow_large=True),
            "cat": lambda path: claude_code.shell(f"cat {shlex.quote(path)}"),
        },
        {"cat-glob": claude_code.shell("cat .en* zz*")},
        lambda command: claude_code.shell(command, dangerouslyDisableSandbox=True),
    ),
    Pinned(
        "gemini-cli",
        gemini_cli.PROGRAM,
        "@google/gemini-cli",
        "0.72.0",
        "@google/gemini-cli/bundle/gemini.js",
        lambda request: "\n".join(
            part.get("text", "")
            for content in request["contents"]
            if content["role"] == "user"
            for part in content["parts"]
        ),
        (".gemini/projects.json", ".gemini/tmp/*/.project_root", ".gemini/tmp/*/chats/**/*.jsonl"),
        {"cat": lambda path: gemini_cli.shell(f"cat {shlex.quote(path)}")},
        {"search-all": gemini_cli.grep(no_ignore=True), "env": gemini_cli.shell("env")},
        user_settings="~/.gemini/settings.json",
    ),
    Pinned(
        "codex",
        codex.PROGRAM,
        "@openai/codex",
        "0.177.3",
        "@openai/codex/bin/codex.js",
        lambda request: json.dumps([item for item in request["input"] if "call_id" not in item]),
        (".codex/sessions/**/*.jsonl",),
        more_searches={"grep-r": codex.shell(f"grep -r {NEEDLE} .")},
    ),
)
PROGRAMS = {program.name: program for program in _ALL}
