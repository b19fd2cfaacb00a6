"""Installing the commit hook: in pre-commit's configuration, or beside whatever hook is there."""

import os
import re
import shlex
import sys
from typing import NamedTuple

from seeit.changes.blocking import CannotEditError
from seeit.changes.trial import open_for_editing
from seeit.core.files import is_link, read_if_possible
from seeit.core.git_runner import GitRunner, output_of
from seeit.core.text import as_bytes, as_text, newline_of
from seeit.core.tree import is_inside, split
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal, write_files

_CONFIGURATION = ".pre-commit-config.yaml"
_SET_ASIDE = "pre-commit.before-seeit"
_IS_THERE = r"(?m)^[^#\n]*(?:seeit['\"]? check\b.*--staged|id:\s*['\"]?seeit-staged)"
_ENTRY = """\
- repo: local
  hooks:
    - id: seeit-staged
      name: seeit-staged
      entry: seeit {}
      language: system
      always_run: true
      pass_filenames: false"""


class Hook(NamedTuple):
    """The edits that install the hook, relative to `folder`. There are none if it is already installed."""

    folder: Workspace
    file: str
    proposals: list[Proposal]
    remark: str = ""

    @property
    def path(self) -> str:
        return self.folder.absolute(self.file)


class HookStatus(NamedTuple):
    runs: bool = False
    file: str = ""
    message: str = "No commit hook is installed."
    can_install: bool = True
    step_for_the_user: str = ""


def hook_status(workspace: Workspace) -> HookStatus:
    return HookStatus()


def plan_hook(workspace: Workspace) -> Hook:
    """Plans the edits that install the hook. Raises `CannotEditError` if that cannot be done."""
    if workspace.repository is None:
        raise CannotEditError("this is not a git repository")
    top, common_dir = workspace.repository.top, os.path.realpath(workspace.repository.common_dir)
    arguments = shlex.join(
        ["check", "--staged", *([f"--root={workspace.prefix[:-1]}"] if workspace.prefix else [])]
    )
    listed_as = os.fsdecode(
        output_of(GitRunner(workspace).run("rev-parse", "--git-path", "hooks"))
    ).removesuffix("\n")
    hooks = os.path.realpath(os.path.join(top, listed_as))
    script = os.path.join(hooks, "pre-commit")
    if os.path.lexists(os.path.join(top, _CONFIGURATION)):
        is_installed = b"pre-commit" in read_if_possible(script)
        return _in_the_configuration(
            Workspace(top, workspace.environment),
            arguments,
            "" if is_installed else "Run `pre-commit install` to switch it on.",
        )
    if os.path.isfile(script) and not os.access(script, os.X_OK):
        raise CannotEditError(f"{script} is switched off; make it executable, or remove it")
    if is_inside(common_dir, hooks):
        # A hook of this clone alone can name this Python, which an editor's git may not have on its PATH.
        command = f"{shlex.quote(sys.executable)} -P -m seeit {arguments}"
        return _in_a_script(Workspace(common_dir, workspace.environment), script, command)
    if not is_inside(top, hooks):
        raise CannotEditError(
            f"core.hooksPath names {hooks}, which other repositories may share; "
            f"add `seeit {arguments}` to the hook there"
        )
    # Husky makes the files in `.husky/_` itself, and runs those above it.
    folder = os.path.dirname(hooks) if os.path.basename(hooks) == "_" else hooks
    return _in_a_script(
        Workspace(top, workspace.environment), os.path.join(folder, "pre-commit"), f"seeit {arguments}"
    )


def install(hook: Hook) -> None:
    write_files(hook.folder, hook.proposals, {each.file: hook.file for each in hook.proposals})
    if hook.file != _CONFIGURATION:
        os.chmod(hook.path, os.stat(hook.path).st_mode | 0o111)


def _in_the_configuration(folder: Workspace, arguments: str, remark: str) -> Hook:
    """Adds the hook to pre-commit's list. It goes first, so that no other line has to change."""
    file = open_for_editing(folder, _CONFIGURATION)
    if file and re.search(_IS_THERE, file.text):
        return Hook(folder, _CONFIGURATION, [], remark)
    start = file and re.search(r"(?m)^repos:[ \t]*(?:\[[ \t]*\][ \t]*)?(#.*?)?\r?$", file.text)
    if not (file and start):
        raise CannotEditError(
            f"{_CONFIGURATION} is a symlink, or has no plain `repos:` list; add the hook `seeit-staged` to it"
        )
    first = re.match(r"(?:\s*#.*)*\s*?\n( *)-", file.text[start.end() :])
    lines = [
        f"repos: {start[1] or ''}".rstrip(),
        *((first[1] if first else "  ") + line for line in _ENTRY.format(arguments).split("\n")),
    ]
    text = (
        file.text[: start.start()]
        + newline_of(file.text).join(lines)
        + file.text[start.end() - start[0].endswith("\r") :]
    )
    return Hook(folder, _CONFIGURATION, [file.with_text(text)], remark)


def _in_a_script(folder: Workspace, path: str, command: str) -> Hook:
    """Adds the check to a hook script. It goes first, as the script may end with `exit` or `exec`."""
    label, line = folder.label(path), f"{command} || exit $?\n"
    if is_link(path):
        raise CannotEditError(f"{path} is a symlink; add `{command}` to the script that it leads to")
    old = read_if_possible(path) if os.path.exists(path) else None
    if old and re.search(_IS_THERE, as_text(old)):
        return Hook(folder, label, [])
    first, _, rest = as_text(old or b"#!/bin/sh\n").partition("\n")
    if re.match(r"#!.*\b(?:ba|da|z|k)?sh\b", first):
        return Hook(folder, label, [Proposal(label, old, as_bytes(f"{first}\n{line}{rest}"))])
    if old and not first.startswith("#!") and b"\0" not in old:
        return Hook(folder, label, [Proposal(label, old, as_bytes(line) + old)])
    aside, script = (
        split(label)[0] + _SET_ASIDE,
        f'#!/bin/sh\n{line}exec "$(dirname "$0")/{_SET_ASIDE}" "$@"\n',
    )
    proposals = [Proposal(aside, None, old), Proposal(label, old, as_bytes(script))]
    return Hook(
        folder, label, proposals, f"Your hook is not a shell script, so it runs next, as {_SET_ASIDE}."
    )
