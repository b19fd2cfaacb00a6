"""What one allow rule is about, whichever assistant's syntax it has, and whether that is wide.

A rule may hold a password, so of a command only the program and its subcommand are put into words.
"""

import posixpath
import re
import shlex
from typing import NamedTuple

from seeit.assistants.chats.shell.programs import SHELLS, WRAPPERS, printing

# Any use of these prints no file and starts no other program.
_HARMLESS = """
    ls dir tree pwd cd echo printf mkdir touch wc which whoami date stat file du df ps sleep test true false
    basename dirname realpath readlink uname lsof pgrep
"""
# Only after these is the second word sure to be a subcommand, and not a password.
_WITH_SUBCOMMANDS = """
    git gh glab npm pnpm yarn bun deno uv poetry pip pip3 pipx cargo go dotnet docker podman kubectl helm
    terraform aws gcloud az bundle composer brew mise conda
"""
# These run whatever comes after them.
_LAUNCHER = re.compile(
    r"(?:uv|poetry|pipx|pdm|conda|docker|podman) run"
    r"|(?:npm|pnpm|yarn|bundle|mise|docker|kubectl) (?:exec|dlx)"
    r"|npx|pnpx|bunx|uvx|xargs|eval"
)
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl|php|find")
_NAME = re.compile(r"[\w.*:-]{1,80}")
# Relative paths are compared as if the project were here, so that `..` has folders to go up to.
_PROJECT = "/?" * 40
_TEMPORARY = ("/tmp/", "/private/tmp/")


class Action(NamedTuple):
    """Something that an assistant may do."""

    # It is compared, and never printed. With a final `*` it covers all that start alike.
    reach: str
    # It can follow "lets the assistant".
    words: str
    is_wide: bool = False
    reads_any_file: bool = False
    is_in_the_project: bool = False


ANY_TOOL = Action("use *", "use any tool", is_wide=True, reads_any_file=True)
ANY_COMMAND = Action("run *", "run any command", is_wide=True, reads_any_file=True)
ANY_READ = Action("read *", "read any file", is_wide=True, reads_any_file=True)
ANY_CHANGE = Action("change *", "change any file", is_wide=True)


def tool_and_argument(rule: str) -> tuple[str, str]:
    """The two parts of `Tool(argument)`. The argument is empty if the rule is about the whole tool."""
    tool, _, rest = rule.strip().partition("(")
    argument = rest.removesuffix(")").strip()
    return tool, "" if argument == "*" else argument


def quoted(name: str) -> str:
    """The name of a tool or a server. Any other text is not shown."""
    return f"`{name}`" if _NAME.fullmatch(name) else "(name not shown)"


def running(command: str) -> Action:
    """A command, in which `*` stands for any text."""
    written = " ".join(command.split())
    is_open = "*" in written
    # The space lets `git *` cover a bare `git`, and keeps `git` from covering `gitk`.
    reach = f"run {written}" if written.endswith("*") else f"run {written} "
    preamble, words = _words_of(written)
    # A lone variable is no program, and the end of its value is no program's name.
    program = re.sub(r"^[^=]*/", "", words[0]).removesuffix("*") if words else ""
    if is_open and not program:
        return ANY_COMMAND._replace(reach=reach)
    arguments = [word for word in words[1:] if word != "*"]
    name = _name_of(preamble, program, arguments)
    if is_open and _runs_or_prints_anything(program.lower().removesuffix(".exe"), arguments):
        how = "with almost any arguments" if arguments else "with any arguments"
        return Action(reach, f"run {name} {how}", is_wide=True, reads_any_file=True)
    printed = printing(program, arguments)
    if printed and printed.operands:
        return Action(reach, f"print a file with {name}", is_wide=True)
    return Action(reach, f"run {name} with certain arguments")


def _words_of(command: str) -> tuple[list[str], list[str]]:
    """The variables and the wrappers, such as `sudo`, that a command starts with; and its other words."""
    try:
        words = shlex.split(command.replace("\\", "/"))
    except ValueError:
        words = command.split()
    preamble: list[str] = []
    while len(words) > 1:
        is_option = preamble and re.match(r"-|\d", words[0])
        if not (is_option or words[0] in WRAPPERS or re.match(r"\w+=", words[0])):
            break
        preamble.append(words.pop(0))
    return preamble, words


def _name_of(preamble: list[str], program: str, arguments: list[str]) -> str:
    # After an option or an unfinished value, what seems to be the program may be part of a value.
    is_in_doubt = any(re.search(r"""^-|["'`(]|/$""", word) for word in preamble)
    if is_in_doubt or not re.fullmatch(r"[\w.+-]{1,40}", program):
        return "a program"
    if program in _WITH_SUBCOMMANDS.split() and arguments and re.fullmatch("[a-z][a-z-]*", arguments[0]):
        return f"`{program} {arguments[0]}`"
    return f"`{program}`"


def _runs_or_prints_anything(program: str, arguments: list[str]) -> bool:
    """Whether a command does that, given that more arguments may follow."""
    if program in _HARMLESS.split():
        return False
    if not arguments or printing(program, arguments):
        return True
    operands = [word for word in arguments if not word.startswith("-") and word.strip("*'\"./ ")]
    if program in SHELLS or _INTERPRETER.fullmatch(program):
        return not operands
    return _LAUNCHER.fullmatch(" ".join([program, *operands])) is not None


def using(tool: str, argument: str = "", *, is_wide: bool = True) -> Action:
    """A tool that is not about commands or files. Only a rule for all of it can be wide."""
    if argument:
        return Action(f"use {tool} {argument} ", f"use the tool {quoted(tool)} with certain arguments")
    return Action(f"use {tool} *", f"use the tool {quoted(tool)}", is_wide)


def calling(server: str, tool: str) -> Action:
    """A tool of an MCP server. Either name may be `*`."""
    whose = "any MCP server" if server == "*" else f"the MCP server {quoted(server)}"
    if tool not in ("", "*"):
        return Action(f"call {server} {tool} ", f"use the tool {quoted(tool)} of {whose}")
    reach = "call *" if server == "*" else f"call {server} *"
    return Action(reach, f"use every tool of {whose}", is_wide=True)


def opening(verb: str, glob: str, start: str) -> Action:
    """Reading or changing the paths that match a glob. A relative one starts from the folder `start`."""
    path = re.sub(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%)", "~", glob.replace("\\", "/"))
    is_absolute = re.match(r"[/~$%]|\w:", path)
    path = posixpath.normpath(f"/{path.lstrip('/')}" if is_absolute else f"{_PROJECT}/{start}{path}")
    reach = f"{verb} {path[:-1]}" if path.endswith("/**") else f"{verb} {path} "
    shown = glob.removesuffix("/**") or "/"
    if f"{path}/".startswith(f"{_PROJECT}/"):
        return Action(reach, f"{verb} files in the project (`{glob}`)", is_in_the_project=True)
    is_wide = not f"{path}/".startswith(_TEMPORARY)
    words = f"{verb} files outside the project (`{shown}`)"
    return Action(reach, words, is_wide, reads_any_file=is_wide and verb == "read")
