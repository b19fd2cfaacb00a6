"""Which files a terminal command seems to print. It decides only where the output cannot."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from seeit.chats.events import Guess
from seeit.chats.shell import programs
from seeit.chats.shell.syntax import Command, parse_pipelines
from seeit.ignore.matching.dialects import expand_braces

_DEEPEST_NESTING = 4
_Flow = Literal["shown", "maybe", "consumed"]


class Shown(NamedTuple):
    """A path or glob as the command wrote it, in a `folder` that is relative to where the script started."""

    path: str
    is_certain: bool = True
    folder: str = ""
    # It is where a recursive search began, so the output tells which files were shown.
    is_searched: bool = False
    guess: Guess = "glob"

    @property
    def located(self) -> str:
        return join(self.folder, self.path)


def printed_files(script: str, exit_code: int = 0, depth: int = 0) -> list[Shown]:
    found: list[Shown] = []
    folders: dict[tuple[int, ...], tuple[str, str]] = {(): ("", "")}
    pipelines = parse_pipelines(script) if depth <= _DEEPEST_NESTING else []
    for pipeline in pipelines:
        scopes = (pipeline.subshells[:length] for length in range(len(pipeline.subshells), -1, -1))
        folder, previous = next(folders[scope] for scope in scopes if scope in folders)
        program, arguments = _invocation(pipeline.commands[0])
        if program in ("cd", "pushd", "popd", "set-location"):
            target = "-" if program == "popd" else ["~", *arguments][-1]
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
                    # A later command decided the exit code, so that does not say that this file was there.
                    guess="unchecked glob" if each.guess == "glob" and not is_last else each.guess,
                )
                for each in shown
            ]
    return found


def re_encodes(script: str) -> bool:
    """Whether a script may print a file in a form in which its text cannot be found."""
    return not programs.ENCODERS.isdisjoint(re.findall(r"\w+", script))


def join(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    if path.startswith("$"):
        path = re.sub(r"^\$(?:HOME|\{HOME\})/", "~/", re.sub(r"^\$(?:PWD|\{PWD\})/", "", path))
    if path.startswith("~") or path[1:2] == ":":
        return path
    return posixpath.join(folder, path) if path else folder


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
        if printing.recurses:
            yield from (Shown(start, is_searched=True) for start in printing.operands or ["."])
    if printing or program in programs.ECHOES:
        for inner in command.substitutions:
            yield from printed_files(f"cat {inner}" if inner.startswith("<") else inner, depth=depth + 1)
    elif program in programs.SHELLS:
        flags = (
            index
            for index, word in enumerate(arguments)
            if re.fullmatch(r"(?i)-[a-z]{0,3}c|/c|-command", word)
        )
        yield from printed_files(" ".join(arguments[next(flags, len(arguments)) + 1 :]), depth=depth + 1)
    elif program == "git":
        yield from _shown_by_git(arguments)
    elif program == "for":
        yield from (Shown(word, is_certain=False) for word in arguments[2:] if "*" in word)
    elif not programs.is_known(program):
        # A name may stand inside an argument, as in `python -c "open('.env')"`.
        names = re.findall(r"[\w~./-]*[./][\w./-]*\w|id_\w+", " ".join(arguments))
        yield from (Shown(name, is_certain=False, guess="if it exists") for name in dict.fromkeys(names))


def _shown_by_git(arguments: list[str]) -> Iterator[Shown]:
    subcommand, *operands = [word for word in arguments if not word.startswith("-")] or [""]
    if subcommand == "grep":
        yield from _shown_by(
            Command(["grep", "-r", *arguments[arguments.index("grep") + 1 :]], [], [], []), 0
        )
    elif subcommand == "show":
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
