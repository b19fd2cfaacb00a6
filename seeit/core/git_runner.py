"""The one place where git is run, and the settings of git that affect ignoring.

In a project, only commands that read are run. Every setting that could start another program or fetch
is switched off.
"""

import os
import re
import subprocess
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from threading import Thread
from typing import IO, NamedTuple, cast

from seeit.core.errors import SeeitError
from seeit.core.files import Repository, UnreadableError, cause_of, repository_around
from seeit.core.workspace import Source, Workspace

_OPTIONS = ("core.fsmonitor=false", "protocol.allow=never")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
# A hook inherits these from its own repository, and the last one would replace all the usual files.
_FOREIGN_VARIABLES = ("GIT_COMMON_DIR", "GIT_CONFIG")
# An `include.path` that names a pipe would make git wait for ever.
_CONFIG_TIMEOUT_SECONDS = 5
_KEY_NOT_SET = 1


class GitMissingError(SeeitError):
    def __init__(self) -> None:
        super().__init__("git is not installed, and is needed to read the index and revisions")


class Result(NamedTuple):
    status: int
    output: bytes
    errors: str


class GitRunner:
    """Runs git in the workspace's repository, or in one inside it."""

    def __init__(self, workspace: Workspace, repository: Repository | None = None) -> None:
        repository = repository or workspace.repository
        if repository is None:
            raise SeeitError(f"{workspace.root} is not in a git repository, so it has no index or revisions")
        program = workspace.environment.program("git")
        if program is None:
            raise GitMissingError
        self._program, self.repository = program, repository
        inherited = {
            name: value
            for name, value in workspace.environment.variables.items()
            if name not in _FOREIGN_VARIABLES
        }
        self._variables = inherited | _VARIABLES | _hook_variables(workspace, repository)

    def start(self, *arguments: str, options: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        settings = (word for option in (*_OPTIONS, *options) for word in ("-c", option))
        try:
            process = subprocess.Popen(
                [self._program, *settings, *arguments],
                cwd=self.repository.top,
                env=self._variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise SeeitError(f"git cannot be run: {cause_of(error)}") from None
        # It lives as long as this object, which a pending result holds on to.
        weakref.finalize(self, _stop, process)
        return process

    def finish(
        self, process: subprocess.Popen[bytes], given: bytes = b"", timeout: float | None = None
    ) -> Result:
        if given or timeout:
            output, complaint = process.communicate(given, timeout)
            return Result(process.returncode, output, os.fsdecode(complaint))
        # `communicate` would keep a listing in small pieces, and so take twice its memory for good.
        errors: list[bytes] = []
        with process:
            reader = Thread(target=lambda: errors.append(cast(IO[bytes], process.stderr).read()), daemon=True)
            reader.start()
            output = cast(IO[bytes], process.stdout).read()
            reader.join()
        return Result(process.returncode, output, os.fsdecode(errors[0]))

    def begin(
        self, *arguments: str, options: Sequence[str] = (), timeout: float | None = None
    ) -> Callable[[], Result]:
        """Starts git in the background. Returns a function that waits for its result."""
        return partial(self.finish, self.start(*arguments, options=options), timeout=timeout)

    def run(self, *arguments: str) -> Result:
        return self.begin(*arguments)()


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _hook_variables(workspace: Workspace, repository: Repository) -> dict[str, str]:
    """Git's variables, corrected. In a hook they may be relative, or belong to another repository."""
    environment = workspace.environment
    places = {"GIT_DIR": repository.git_dir, "GIT_WORK_TREE": repository.top}
    overrides = places if places.keys() & environment.variables.keys() else {}
    if index := environment.variables.get("GIT_INDEX_FILE"):
        is_ours = repository_around(os.path.realpath(environment.cwd)) == repository
        usual_index = os.path.join(repository.git_dir, "index")
        overrides["GIT_INDEX_FILE"] = os.path.join(repository.top, index) if is_ours else usual_index
    return overrides


def quoted(path: str) -> bytes:
    """A path as git reads it from a line of its input."""
    return b'"%b"' % re.sub(rb'["\\\n]', lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(path))


def output_of(done: Result) -> bytes:
    if done.status:
        raise failure_of(done)
    return done.output


def failure_of(done: Result) -> SeeitError:
    """An error with git's first line, and with any command that git gives as a remedy."""
    first, *rest = (line.strip() for line in done.errors.strip().split("\n"))
    remedies = "".join(f"; git suggests `{line}`" for line in rest if line.startswith("git "))
    return SeeitError(f"git cannot read this repository: {first.removeprefix('fatal: ')}{remedies}")


class GitConfig(NamedTuple):
    excludes_file: str
    ignores_case: bool = False


def ask_for_git_config(workspace: Workspace, repository: Repository) -> dict[str, Callable[[], Result]]:
    """Starts git's queries in the background, once. Empty if git is not installed."""

    def ask() -> dict[str, Callable[[], Result]]:
        git, command = GitRunner(workspace, repository), ("--git-dir=.git", "config", "-z", "--show-origin")
        kinds = {"core.excludesFile": "path", "core.ignoreCase": "bool"}
        return {
            key: cache(git.begin(*command, f"--type={kind}", "--get", key, timeout=_CONFIG_TIMEOUT_SECONDS))
            for key, kind in kinds.items()
        }

    with suppress(SeeitError):
        return workspace.cached(("git config", repository), ask)
    return {}


def wait_for_git_config(workspace: Workspace) -> None:
    """Takes in the answers to `ask_for_git_config`, which are then kept."""
    if workspace.repository and not workspace.isolated:
        read_git_config(workspace.fresh(), workspace.repository)


def read_git_config(workspace: Workspace, repository: Repository) -> GitConfig:
    """Git's settings for ignoring. If git cannot be run, gives its defaults and adds a notice."""
    default = GitConfig(os.path.join(workspace.environment.config_home, "git", "ignore"))
    if not (answers := ask_for_git_config(workspace, repository)):
        workspace.add_notice(
            "git is not installed, so seeit uses git's default excludes file and not its settings"
        )
        return default
    try:
        excludes_file, ignores_case = (
            _value(workspace, repository, key, answer) for key, answer in answers.items()
        )
    except UnreadableError as error:
        label = workspace.label(os.path.join(repository.common_dir, "config"))
        workspace.record_unreadable(label, "git configuration", error)
        return default
    return GitConfig(
        default.excludes_file if excludes_file is None else excludes_file, ignores_case == "true"
    )


def _value(
    workspace: Workspace, repository: Repository, key: str, answer: Callable[[], Result]
) -> str | None:
    try:
        done = answer()
    except subprocess.TimeoutExpired:
        raise UnreadableError("git does not finish reading it") from None
    if done.status == _KEY_NOT_SET:
        return None
    if done.status:
        # Git's message may quote a value, and the file may hold tokens.
        raise UnreadableError(
            "it, or a file that it includes, is not valid git configuration: see `git config -l`"
        )
    origin, value, _ = os.fsdecode(done.output).split("\0")
    if origin.startswith("file:"):
        file = os.path.normpath(os.path.join(repository.top, origin.removeprefix("file:")))
        workspace.record(Source(workspace.label(file), "git configuration", "found", f"sets {key}"))
    return value
