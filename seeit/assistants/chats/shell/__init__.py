"""Which files a terminal command seems to print. This is used only if its output does not show that."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from seeit.assistants.chats.events import Guess, TooComplexError
from seeit.assistants.chats.shell import programs
from seeit.assistants.chats.shell.programs import LONGEST_PATH
from seeit.assistants.chats.shell.syntax import Command, new_command, parse_pipelines
from seeit.core import limits

_DEEPEST_NESTING = 4
_GIT_WITHOUT_TEXT = {"--stat", "--name-only", "--name-status", "--quiet"}
_NOT_A_FILE = re.compile(r"[`\n]|[$<]\(|^-$|^/dev/")
_NOT_A_PROGRAM = re.compile(r"\w+=|-|\d+[smh]?$")
_SCRIPT_FLAG = r"(?i)-[a-z]{0,3}c|/c|-command"
_NAME = re.compile(r"[\w~./-]+")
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


class Run(NamedTuple):
    """A command without its prefixes, such as `sudo -u root`, `timeout 5` and `NAME=value`."""

    command: Command
    program: str
    arguments: list[str]
    printing: programs.Printing | None


def printed_files(script: str, exit_code: int = 0, depth: int = 0) -> list[Shown]:
    """The files that a script prints. Raises `TooComplexError` if the script is past a limit."""
    if depth > _DEEPEST_NESTING:
        raise TooComplexError
    files: list[Shown] = []
    # For each subshell, its working folder and the one before it.
    folders: dict[tuple[int, ...], tuple[str, str]] = {(): ("", "")}
    pipelines = parse_pipelines(script)
    for pipeline in pipelines:
        scope = pipeline.subshells
        while scope not in folders:
            scope = scope[:-1]
        folder, previous = folders[scope]
        runs = [run_of(command) for command in pipeline.commands]
        program = runs[0].program
        if program in ("cd", "pushd", "popd", "set-location"):
            target = "-" if program == "popd" else ["~", *runs[0].arguments][-1]
            folders[pipeline.subshells] = (previous if target == "-" else join(folder, target), folder)
        shown = list(islice(_printed_by(runs, depth), limits.COMMAND_FILES + 1))
        if len(files) + len(shown) > limits.COMMAND_FILES or len(folder) > LONGEST_PATH:
            raise TooComplexError
        is_last = pipeline is pipelines[-1]
        failed = exit_code != 0 and not (is_last and program == "diff" and exit_code == 1)
        # An exit code speaks for the last pipeline only, and not for each of several files.
        if failed and is_last and len(shown) == 1:
            continue
        for file in shown:
            # A later command decided the exit code, so the code does not show that this file was there.
            guess = "unchecked glob" if file.guess == "glob" and not is_last else file.guess
            is_certain = file.is_certain and not failed
            files.append(file._replace(is_certain=is_certain, folder=join(folder, file.folder), guess=guess))
    return files


def named_files(text: str) -> list[Shown]:
    """Each word that may be a file. A name may stand inside an argument, as in `python -c "open('.env')"`."""
    words = (word for word in _NAME.findall(text) if "." in word or "/" in word or "id_" in word)
    names = dict.fromkeys(word.rstrip(".") for word in words if len(word) <= LONGEST_PATH)
    return [Shown(name, is_certain=False, guess="if it exists") for name in names]


def may_alter_text(script: str) -> bool:
    """Whether a script may print a file in a form in which its text cannot be found."""
    return re.search(programs.NOT_AS_ON_DISK, script) is not None


def join(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    if path.startswith("$"):
        path = re.sub(r"^\$(?:HOME|\{HOME\})/", "~/", re.sub(r"^\$(?:PWD|\{PWD\})/", "", path))
    if path.startswith("~") or path[1:2] == ":":
        return path
    return posixpath.join(folder, path) if path else folder


def _printed_by(runs: list[Run], depth: int) -> Iterator[Shown]:
    downstream: _Flow = "shown"
    for run in reversed(runs):
        if run.command.outputs or downstream == "consumed":
            return
        flow = _flow_through(run)
        paths = [] if flow == "consumed" else run.command.inputs
        inputs = [Shown(path, is_certain=flow == "shown") for path in paths]
        for shown in (*inputs, *_shown_by(run, depth)):
            if shown.path and not _NOT_A_FILE.search(shown.path):
                is_certain = shown.is_certain and downstream == "shown"
                for path in _spellings(shown.path):
                    yield shown._replace(path=path, is_certain=is_certain)
        if flow != "shown":
            downstream = flow


def _spellings(path: str) -> list[str]:
    if len(path) > LONGEST_PATH:
        raise TooComplexError
    if "{" not in path:
        return [path]
    import bracex

    try:
        # Quotes and escapes were taken out with the command's syntax, so a backslash is part of a name.
        return bracex.expand(path.replace("\\", "\\\\"), limit=limits.COMMAND_FILES)
    except (bracex.ExpansionLimitException, RecursionError):
        raise TooComplexError from None


def _shown_by(run: Run, depth: int) -> Iterator[Shown]:
    command, program, arguments, printing = run
    if printing:
        guess: Guess = "doubtful glob" if printing.is_in_doubt else "glob"
        yield from (Shown(operand, guess=guess) for operand in printing.operands)
        if printing.recurses:
            yield from (Shown(start, is_searched=True) for start in printing.operands or ["."])
    if printing or program in programs.ECHOES:
        for inner in command.substitutions:
            yield from printed_files(f"cat {inner}" if inner.startswith("<") else inner, depth=depth + 1)
    elif program in programs.SHELLS:
        yield from printed_files(script_of(run), depth=depth + 1)
    elif program == "git":
        yield from _shown_by_git(arguments)
    elif program == "for":
        yield from (Shown(word, is_certain=False) for word in arguments[2:] if "*" in word)
    elif program not in programs.KNOWN:
        yield from named_files(" ".join(arguments))


def script_of(shell: Run) -> str:
    """What a shell is told to run, as in `bash -c SCRIPT`."""
    flags = (index for index, word in enumerate(shell.arguments) if re.fullmatch(_SCRIPT_FLAG, word))
    return " ".join(shell.arguments[next(flags, len(shell.arguments)) + 1 :])


def _shown_by_git(arguments: list[str]) -> Iterator[Shown]:
    subcommand, *operands = [word for word in arguments if not word.startswith("-")] or [""]
    if subcommand == "grep":
        grep = new_command("grep", "-r", *arguments[arguments.index("grep") + 1 :])
        yield from _shown_by(run_of(grep), depth=0)
    elif subcommand == "show":
        yield from (Shown(operand.partition(":")[2]) for operand in operands)
    elif subcommand in ("blame", "diff") and _GIT_WITHOUT_TEXT.isdisjoint(arguments):
        # A diff prints the file only if it has changed.
        is_certain = subcommand == "blame"
        yield from (Shown(path, is_certain) for path in operands[-1:] if ".." not in path)


def _flow_through(run: Run) -> _Flow:
    """What becomes of the text on a command's standard input."""
    if run.program in programs.PRINTERS:
        return "shown" if run.printing else "consumed"
    if run.program in programs.FILTERS or (run.program == "xargs" and run.arguments in ([], ["echo"])):
        return "shown"
    return "consumed" if run.program in programs.SINKS else "maybe"


def run_of(command: Command) -> Run:
    for index, word in enumerate(command.words):
        is_value = index > 0 and command.words[index - 1] in ("-u", "-g")
        if word not in programs.WRAPPERS and not is_value and not _NOT_A_PROGRAM.match(word):
            program = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
            arguments = command.words[index + 1 :]
            return Run(command, program, arguments, programs.printing(program, arguments))
    return Run(command, program="", arguments=[], printing=None)
