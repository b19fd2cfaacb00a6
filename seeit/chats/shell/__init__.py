"""Which files a terminal command showed to the model."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from seeit.chats.shell import programs
from seeit.chats.shell.syntax import Command, parse_pipelines
from seeit.ignore.matching.dialects import expand_braces

_DEEPEST_NESTING = 4
_Flow = Literal["shown", "maybe", "consumed"]


class Shown(NamedTuple):
    """A path or glob as the command wrote it, in a `folder` that is relative to where the line started."""

    path: str
    is_certain: bool = True
    folder: str = ""
    # It is where a recursive search began, so the output tells which files were shown.
    is_searched: bool = False
    # A later command decided the exit code, which therefore does not say that this file was there.
    is_unchecked: bool = False

    @property
    def located(self) -> str:
        return join(self.folder, self.path)


def printed_files(line: str, exit_code: int = 0, depth: int = 0) -> list[Shown]:
    found: list[Shown] = []
    folders: dict[tuple[int, ...], tuple[str, str]] = {(): ("", "")}
    pipelines = parse_pipelines(line) if depth <= _DEEPEST_NESTING else []
    for pipeline in pipelines:
        scopes = (pipeline.subshells[:length] for length in range(len(pipeline.subshells), -1, -1))
        folder, previous = next(folders[scope] for scope in scopes if scope in folders)
        program, arguments = _invocation(pipeline.commands[0])
        if program in ("cd", "pushd", "popd", "set-location"):
            target = "-" if program == "popd" else arguments[-1] if arguments else "~"
            folders[pipeline.subshells] = (previous if target == "-" else join(folder, target), folder)
        shown = list(_printed_by(pipeline.commands, depth))
        is_last = pipeline is pipelines[-1]
        failed = exit_code != 0 and not (is_last and program == "diff" and exit_code == 1)
        # An exit code speaks for the last pipeline only, and not for each of several files.
        if not (failed and is_last and len(shown) == 1):
            found += [
                each._replace(
                    is_certain=each.is_certain and not failed,
                    folder=join(folder, each.folder),
                    is_unchecked=each.is_unchecked or not is_last,
                )
                for each in shown
            ]
    return found


def join(folder: str, path: str) -> str:
    path = re.sub(r"^\$(?:HOME|\{HOME\})/", "~/", re.sub(r"^\$(?:PWD|\{PWD\})/", "", path.replace("\\", "/")))
    return (
        path if path.startswith("~") or path[1:2] == ":" else posixpath.join(folder, path) if path else folder
    )


def _printed_by(commands: list[Command], depth: int) -> Iterator[Shown]:
    downstream: _Flow = "shown"
    for command in reversed(commands):
        if command.outputs or downstream == "consumed":
            return
        for shown in _shown_by(command, depth):
            if shown.path and not re.search(r"[`\n]|[$<]\(|^-$|^/dev/", shown.path):
                is_certain = shown.is_certain and downstream == "shown"
                yield from (
                    shown._replace(path=path, is_certain=is_certain) for path in expand_braces(shown.path)
                )
        flow = _flow_through(command)
        downstream = downstream if flow == "shown" else flow


def _shown_by(command: Command, depth: int) -> Iterator[Shown]:
    program, arguments = _invocation(command)
    flow = _flow_through(command)
    if flow != "consumed":
        yield from (Shown(path, flow == "shown") for path in command.inputs)
    if printing := programs.printing(program, arguments):
        yield from map(Shown, printing.operands)
        yield from (
            Shown(start, is_searched=True) for start in (printing.operands or ["."]) * printing.recurses
        )
    if printing or program in programs.ECHOES:
        for inner in command.substitutions:
            yield from printed_files(f"cat {inner}" if inner.startswith("<") else inner, depth=depth + 1)
    elif program in programs.SHELLS:
        flags = (index for index, word in enumerate(arguments) if re.fullmatch(r"(?i)-l?c|/c|-command", word))
        yield from printed_files(" ".join(arguments[next(flags, len(arguments)) + 1 :]), depth=depth + 1)
    elif program == "git":
        yield from _shown_by_git(arguments)


def _shown_by_git(arguments: list[str]) -> Iterator[Shown]:
    subcommand, *operands = [word for word in arguments if not word.startswith("-")] or [""]
    if subcommand == "show":
        yield from (Shown(operand.partition(":")[2]) for operand in operands)
    elif subcommand in ("blame", "diff") and not {"--stat", "--name-only", "--name-status", "--quiet"} & {
        *arguments
    }:
        # A diff prints the file only if it has changed.
        yield from (Shown(operand, subcommand == "blame") for operand in operands[-1:] if ".." not in operand)


def _flow_through(command: Command) -> _Flow:
    """What becomes of the text on a command's standard input."""
    program, arguments = _invocation(command)
    if program in programs.PRINTERS:
        return "shown" if programs.printing(program, arguments) else "consumed"
    if program in programs.FILTERS or (program == "xargs" and arguments in ([], ["echo"])):
        return "shown"
    return "consumed" if program in programs.SINKS else "maybe"


def _invocation(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, past `sudo -u root`, `timeout 5`, `NAME=value` and their like."""
    for index, word in enumerate(command.words):
        is_value = index > 0 and command.words[index - 1] in ("-u", "-g")
        if word not in programs.WRAPPERS and not is_value and not re.match(r"\w+=|-|\d+[smh]?$", word):
            return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe"), command.words[index + 1 :]
    return "", []
