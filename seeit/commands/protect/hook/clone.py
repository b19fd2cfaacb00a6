"""The script that git runs before a commit, and the calls of seeit in it."""

import getopt
import os
import re
import shlex
import subprocess
from typing import NamedTuple

from seeit.changes.blocking import CannotEditError
from seeit.commands.protect.hook.shell import Command, commands_in, is_shell_script
from seeit.core.errors import SeeitError
from seeit.core.files import TooLargeError, UnreadableError, read_file
from seeit.core.git_runner import GitRunner, output_of
from seeit.core.text import as_text
from seeit.core.tree import is_inside
from seeit.core.workspace import Workspace

# An `include.path` that names a pipe would make git wait for ever.
_GIT_TIMEOUT_SECONDS = 5
# What may stand before the name of a Python program: `uvx`, `poetry run` and the like.
_LAUNCHER = r"(?:(?:\S*/)?(?:uvx|(?:uv|pipx|poetry|pdm|hatch|pipenv) run)(?: --?[\w=-]+)*)"
_CHECK_OPTIONS = [
    *("staged", "strict", "isolated", "names-only"),
    *("root=", "since=", "assistant=", "config=", "secrets-from=", "format=", "color="),
]


class Obstacle(NamedTuple):
    """Why a hook does not run, and what the user can do about it. Each is a part of a sentence."""

    cause: str
    remedy: str


class ObstacleError(CannotEditError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.obstacle = Obstacle(cause, remedy)


class Script(NamedTuple):
    """A hook script. `data` is None if there is none yet, and `obstacle` is why git does not run it."""

    path: str
    data: bytes | None
    commands: list[Command]
    is_run_by_husky: bool
    obstacle: Obstacle | None

    @property
    def text(self) -> str:
        return as_text(self.data or b"")


class Call(NamedTuple):
    """A call of a Python program. `span` is the place of the words that start it."""

    program: str
    options: dict[str, str]
    operands: list[str]
    span: tuple[int, int]


class Check(NamedTuple):
    """A call of `seeit check --staged`. `program` is empty if a hook manager installs seeit itself."""

    file: str
    roots: list[str]
    program: str
    span: tuple[int, int]
    obstacle: Obstacle | None


class Clone(NamedTuple):
    """A work tree, and where git looks for its hooks. All paths are real."""

    workspace: Workspace
    top: str
    common_dir: str
    hooks: str
    # The value of core.hooksPath, and the scope that sets it, such as `local`. Both are empty if none does.
    hooks_path: str
    scope: str

    @property
    def arguments(self) -> str:
        """The arguments with which the hook calls seeit."""
        root = self.workspace.prefix.removesuffix("/")
        return shlex.join(["check", "--staged", *([f"--root={root}"] if root else [])])

    def shown(self, path: str) -> str:
        return self.workspace.label(path) if is_inside(self.workspace.root, path) else path

    def has_program(self, program: str) -> bool:
        environment = self.workspace.environment
        if not os.path.dirname(program):
            return environment.program(program) is not None
        path = os.path.join(self.top, environment.expand_home(program))
        return os.path.isfile(path) and os.access(path, os.X_OK)

    def lack_of(self, program: str) -> Obstacle | None:
        if not program or self.has_program(program):
            return None
        if os.path.dirname(program):
            return Obstacle(f"{program} does not exist", f"install {program} again")
        return Obstacle(f"`{program}` is not on the PATH", f"put `{program}` on the PATH")

    def read_whole(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no file. A file that cannot be read never counts as empty."""
        name = self.shown(path)
        try:
            return read_file(path)
        except UnreadableError as error:
            raise ObstacleError(f"{name} cannot be read ({error})", f"make {name} a readable file") from None
        except TooLargeError:
            remedy = f"rename {name} and call it from a shell script with its old name"
            raise ObstacleError(f"{name} is too large to read", remedy) from None

    def read_script(self, path: str, *, is_run_by_husky: bool = False) -> Script:
        """Husky runs a script with `sh -e`, even one that is not executable."""
        data = self.read_whole(path)
        text = as_text(data or b"")
        commands = commands_in(text, stops_on_error=is_run_by_husky) if is_shell_script(text) else []
        obstacle = None
        if data is not None and not is_run_by_husky and not os.access(path, os.X_OK):
            name = self.shown(path)
            obstacle = Obstacle(f"{name} is switched off", f"run `chmod +x {shlex.quote(name)}`")
        return Script(path, data, commands, is_run_by_husky, obstacle)

    def checks_in(self, file: str, commands: list[Command], obstacle: Obstacle | None) -> list[Check]:
        checks = []
        for command in commands:
            call = call_of("seeit", "check", command, _CHECK_OPTIONS)
            # Only the shell knows which program a variable names.
            if call is None or ("$" in call.program and not self.has_program(call.program)):
                continue
            if "--staged" in call.options:
                # Git starts a hook at the top of the work tree.
                folders = call.operands or [call.options.get("--root", "")]
                roots = [os.path.realpath(os.path.join(self.top, folder)) for folder in folders]
                checks.append(Check(file, roots, call.program, call.span, obstacle))
        return checks


def open_clone(workspace: Workspace) -> Clone:
    if workspace.repository is None:
        raise CannotEditError("this is not a git repository")
    git, top = GitRunner(workspace), workspace.repository.top
    folder = git.begin("rev-parse", "--git-path", "hooks", timeout=_GIT_TIMEOUT_SECONDS)
    setting = git.begin("config", "--show-scope", "--get", "core.hooksPath", timeout=_GIT_TIMEOUT_SECONDS)
    try:
        hooks = os.fsdecode(output_of(folder())).removesuffix("\n")
        scope, _, hooks_path = os.fsdecode(setting().output).removesuffix("\n").partition("\t")
    except subprocess.TimeoutExpired:
        raise SeeitError("git does not finish reading its configuration") from None
    common_dir = os.path.realpath(workspace.repository.common_dir)
    return Clone(workspace, top, common_dir, os.path.realpath(os.path.join(top, hooks)), hooks_path, scope)


def call_of(name: str, action: str, command: Command, options: list[str], letters: str = "") -> Call | None:
    """The call of `name action`, if the command is one, has no other options, and can stop the commit."""
    first = 1 if command.words[0] == "exec" else 0
    words, spans = command.words[first:], command.spans[first:]
    names = [os.path.basename(word).removesuffix(".exe").replace("_", "-") for word in words]
    if not command.is_gate or name not in names:
        return None
    position = names.index(name)
    launcher = words[:position]
    runs_a_module = launcher[-1:] == ["-m"] and all(word.startswith("-") for word in launcher[1:])
    is_started = not launcher or runs_a_module or re.fullmatch(_LAUNCHER, " ".join(launcher))
    if not is_started or words[position + 1 : position + 2] != [action]:
        return None
    try:
        pairs, operands = getopt.gnu_getopt(words[position + 2 :], letters, options)
    except getopt.GetoptError:
        return None
    return Call(words[0], dict(pairs), operands, (spans[0][0], spans[position][1]))
