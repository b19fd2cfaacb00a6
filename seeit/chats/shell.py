"""Which files a terminal command showed to the model."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from seeit.chats import shell_programs as programs
from seeit.chats.events import Outcome
from seeit.chats.shell_syntax import Command, parse_pipelines

_DEEPEST_NESTING = 4
_Flow = Literal["shown", "maybe", "consumed"]


def printed_files(line: str, *, failed: bool = False, depth: int = 0) -> list[tuple[str, Outcome]]:
    """Paths or globs, relative to where the command started, each `entered` or `possible`."""
    if depth > _DEEPEST_NESTING:
        return []
    found: list[tuple[str, Outcome]] = []
    folder = ""
    pipelines = parse_pipelines(line)
    # An exit code speaks for the last pipeline only; an earlier one may have printed before the failure.
    for pipeline in pipelines[:-1] if failed else pipelines:
        program, arguments = _invocation(pipeline[0])
        if program in ("cd", "pushd", "set-location") and arguments:
            folder = _join(folder, arguments[-1])
        for path, outcome in _printed_by(pipeline, depth):
            found.append((_join(folder, path), "possible" if failed else outcome))
    return found


def _join(folder: str, path: str) -> str:
    path = re.sub(r"^\$(?:HOME|\{HOME\})/", "~/", re.sub(r"^\$(?:PWD|\{PWD\})/", "", path.replace("\\", "/")))
    return path if path.startswith("~") or path[1:2] == ":" else posixpath.join(folder, path)


def _printed_by(pipeline: list[Command], depth: int) -> Iterator[tuple[str, Outcome]]:
    downstream: _Flow = "shown"
    for command in reversed(pipeline):
        if command.outputs or downstream == "consumed":
            return
        for path, outcome in _shown_by(command, depth):
            if path and not re.search(r"[`\n]|[$<]\(|^-$|^/dev/", path):
                yield path, outcome if downstream == "shown" else "possible"
        flow = _flow_through(command)
        downstream = downstream if flow == "shown" else flow


def _shown_by(command: Command, depth: int) -> Iterator[tuple[str, Outcome]]:
    program, arguments = _invocation(command)
    flow = _flow_through(command)
    if flow != "consumed":
        yield from ((path, "entered" if flow == "shown" else "possible") for path in command.inputs)
    if _is_printer(program):
        yield from ((path, "entered") for path in programs.printed_operands(program, arguments) or ())
    if program in programs.ECHOES or (_is_printer(program) and flow == "shown"):
        for inner in command.substitutions:
            yield from printed_files(f"cat {inner}" if inner.startswith("<") else inner, depth=depth + 1)
    elif program in programs.SHELLS:
        for index, argument in enumerate(arguments):
            if re.fullmatch(r"(?i)-l?c|/c|-command", argument):
                yield from printed_files(" ".join(arguments[index + 1 :]), depth=depth + 1)
                break
    elif program == "git" and arguments[:1] == ["show"]:
        yield from ((name.partition(":")[2], "entered") for name in arguments[1:] if not name.startswith("-"))


def _flow_through(command: Command) -> _Flow:
    """What becomes of the text on a command's standard input."""
    program, arguments = _invocation(command)
    if _is_printer(program):
        return "consumed" if programs.printed_operands(program, arguments) is None else "shown"
    if program in programs.FILTERS or (program == "xargs" and arguments in ([], ["echo"])):
        return "shown"
    return "consumed" if program in programs.SINKS else "maybe"


def _is_printer(program: str) -> bool:
    return program in programs.PRINTERS or program in programs.POWERSHELL_PRINTERS


def _invocation(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, past `sudo`, `NAME=value` and their like."""
    for index, word in enumerate(command.words):
        if word not in programs.WRAPPERS and not re.match(r"\w+=|-", word):
            return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe"), command.words[index + 1 :]
    return "", []
