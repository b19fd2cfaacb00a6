"""Installing the commit hook where git will run it, and saying whether git does."""

import os
import shlex
import sys
from itertools import count
from typing import NamedTuple

from seeit.changes.blocking import CannotEditError
from seeit.commands.protect.hook import pre_commit
from seeit.commands.protect.hook.clone import Check, Clone, Obstacle, ObstacleError, Script, open_clone
from seeit.commands.protect.hook.managers import Manager, coming_script, current_script, manager_of
from seeit.commands.protect.hook.shell import is_shell_script
from seeit.core.errors import SeeitError
from seeit.core.files import cause_of, is_link, upwards
from seeit.core.text import as_bytes
from seeit.core.tree import is_inside
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal, write_files

_SET_ASIDE = "pre-commit.before-seeit"


class Hook(NamedTuple):
    """The edits that install the hook, relative to `folder`. There are none if it is already installed."""

    folder: Workspace
    file: str
    proposals: list[Proposal]
    remark: str = ""
    # Empty if the hook runs once the proposals are written.
    step_for_the_user: str = ""

    @property
    def path(self) -> str:
        return self.folder.absolute(self.file)


class HookStatus(NamedTuple):
    """Whether a commit is checked today. `file` is the absolute path of the file with seeit's line."""

    runs: bool = False
    file: str = ""
    message: str = ""
    can_install: bool = False
    step_for_the_user: str = ""


class _Setup(NamedTuple):
    """A hook script, and all that it leads to."""

    script: Script
    # The script itself, and any that pre-commit runs for it.
    scripts: list[Script]
    configuration: pre_commit.Configuration | None
    manager: Manager | None
    checks: list[Check]


def plan_hook(workspace: Workspace) -> Hook:
    """Plans the edits that install the hook. Raises `CannotEditError` if that cannot be done."""
    clone = open_clone(workspace)
    return _plan(clone, _setup_of(clone, current_script(clone)))


def install(hook: Hook) -> None:
    write_files(hook.folder, hook.proposals, {proposal.file: hook.file for proposal in hook.proposals})
    if any(proposal.file == hook.file and proposal.before is None for proposal in hook.proposals):
        try:
            os.chmod(hook.path, os.stat(hook.path).st_mode | 0o111)
        except OSError as error:
            raise SeeitError(f"{hook.path} cannot be made executable ({cause_of(error)})") from None


def hook_status(workspace: Workspace) -> HookStatus:
    """Whether git checks this root at a commit, and what would make it do so. It never raises."""
    try:
        return _status(open_clone(workspace))
    except ObstacleError as error:
        message = f"The commit hook may not run, because {error.obstacle.cause}."
        return HookStatus(message=message, step_for_the_user=_step(error.obstacle))
    except (CannotEditError, SeeitError, OSError, ValueError) as error:
        return HookStatus(message=f"The commit hook cannot be checked: {error}.")


def _status(clone: Clone) -> HookStatus:
    setup = _setup_of(clone, current_script(clone))
    check = _check_today(clone, setup)
    runs = check is not None and check.obstacle is None
    try:
        hook = _plan(clone, setup)
        can_install = bool(hook.proposals)
        step = "" if runs or can_install else hook.step_for_the_user
        threat = "setting the project up will change core.hooksPath" if can_install else ""
    except ObstacleError as error:
        can_install = False
        step, threat = _step(error.obstacle), error.obstacle.cause
    if check is None:
        message = "No commit hook is installed."
    elif check.obstacle:
        message = f"The commit hook in {clone.shown(check.file)} never runs, because {check.obstacle.cause}."
    elif threat:
        message = f"The commit hook runs for now, but {threat}."
    else:
        message = "The commit hook runs."
    return HookStatus(runs, check.file if check else "", message, can_install, step_for_the_user=step)


def _check_today(clone: Clone, setup: _Setup) -> Check | None:
    """The check of this root that git runs, or else one that it does not."""
    checks = list(setup.checks)
    if coming := coming_script(clone, setup.script):
        checks = [*_setup_of(clone, coming).checks, *checks]
    if clone.scope:
        passed_over = Obstacle(f"core.hooksPath is {clone.hooks_path or 'empty'}", _unsetting(clone))
        usual = clone.read_script(os.path.join(clone.common_dir, "hooks", "pre-commit"))
        checks += clone.checks_in(usual.path, usual.commands, passed_over)
    return _best_check(clone, checks)


def _setup_of(clone: Clone, script: Script) -> _Setup:
    legacy = pre_commit.legacy_script(clone, script)
    scripts = [script, legacy] if legacy else [script]
    configuration, manager = pre_commit.read_configuration(clone, script), manager_of(clone, script)
    checks = []
    for source in scripts:
        checks += clone.checks_in(source.path, source.commands, source.obstacle)
    if configuration:
        checks += pre_commit.checks_of(clone, configuration)
    if manager:
        checks += manager.checks
    return _Setup(script, scripts, configuration, manager, checks)


def _best_check(clone: Clone, checks: list[Check]) -> Check | None:
    """A check of this very root, since one of a folder above it misses what the root's own files expose."""
    of_this_root = [check for check in checks if clone.workspace.root in check.roots]
    if not of_this_root:
        return None
    best = min(of_this_root, key=lambda check: check.obstacle is not None)
    # A check that cannot start fails every commit, whichever root it is for.
    lacks = (clone.lack_of(check.program) for check in checks if check.obstacle is None)
    return best._replace(obstacle=best.obstacle or next(filter(None, lacks), None))


def _unsetting(clone: Clone) -> str:
    scope = f" --{clone.scope}" if clone.scope in ("global", "system", "worktree") else ""
    return f"run `git config{scope} --unset core.hooksPath`"


def _step(*obstacles: Obstacle | None) -> str:
    """One sentence with the remedy for each obstacle."""
    remedies = " and ".join(obstacle.remedy for obstacle in obstacles if obstacle)
    return f"{remedies[0].upper()}{remedies[1:]}, or the commit hook will not run." if remedies else ""


def _plan(clone: Clone, setup: _Setup) -> Hook:
    if coming := coming_script(clone, setup.script):
        setup = _setup_of(clone, coming)
    configuration, manager = setup.configuration, setup.manager
    if manager and not _best_check(clone, manager.checks):
        raise ObstacleError(f"{manager.name} writes over git's hook", manager.remedy)
    # `pre-commit install` refuses to work if core.hooksPath is set.
    if configuration and not configuration.is_called and (coming or clone.scope):
        checks = [check for check in setup.checks if check.file != configuration.file.path]
        setup = setup._replace(checks=checks)
        configuration = None
    if not manager and any(_mended(clone, script) != script.text for script in setup.scripts):
        return _in_scripts(clone, setup)
    if check := _best_check(clone, manager.checks if manager else setup.checks):
        folder = Workspace(os.path.dirname(check.file), clone.workspace.environment)
        return Hook(folder, folder.label(check.file), [], step_for_the_user=_step(check.obstacle))
    if configuration:
        return _in_the_configuration(clone, configuration)
    return _in_scripts(clone, setup)


def _in_the_configuration(clone: Clone, configuration: pre_commit.Configuration) -> Hook:
    path = configuration.file.path
    folder = _folder_to_write_in(clone, path, "add the hook `seeit-staged` near the start")
    file = configuration.file._replace(path=folder.label(path))
    proposal = file.with_text(pre_commit.text_with_entry(clone, configuration))
    step = _step(configuration.obstacle, clone.lack_of("seeit"))
    return Hook(folder, file.path, [proposal], step_for_the_user=step)


def _in_scripts(clone: Clone, setup: _Setup) -> Hook:
    """Mends the lines that are there, and adds one if none of them checks this root."""
    script = setup.script
    launcher = _launcher(clone, script)
    line = f"{shlex.join(launcher)} {clone.arguments} || exit $?"
    folder = _folder_to_write_in(clone, script.path, f"add the line `{line}` near the start")
    if script.data is not None and not script.is_run_by_husky and not os.access(script.path, os.X_OK):
        name = clone.shown(script.path)
        raise ObstacleError(f"{name} is switched off", f"make {name} executable or remove it")
    texts = {source.path: _mended(clone, source) for source in setup.scripts}
    adds_a_line = _best_check(clone, [check for check in setup.checks if check.file in texts]) is None
    proposals, remark = [], ""
    if adds_a_line and is_shell_script(script.text):
        texts[script.path] = _with_line_first(texts[script.path], line)
    elif adds_a_line:
        hooks = os.path.dirname(script.path)
        names = (_SET_ASIDE if number == 1 else f"{_SET_ASIDE}-{number}" for number in count(1))
        aside = next(name for name in names if not os.path.lexists(os.path.join(hooks, name)))
        texts[script.path] = f'#!/bin/sh\n{line}\nexec "$(dirname "$0")/{aside}" "$@"\n'
        proposals.append(Proposal(folder.label(os.path.join(hooks, aside)), None, script.data))
        remark = f"Your hook is not a shell script, so it runs next, as {aside}."
    for source in setup.scripts:
        text = texts[source.path]
        if text != source.text:
            proposals.append(Proposal(folder.label(source.path), source.data, as_bytes(text)))
    step = _step(script.obstacle, clone.lack_of(launcher[0]))
    return Hook(folder, proposals[-1].file, proposals, remark, step)


def _launcher(clone: Clone, script: Script) -> list[str]:
    # A hook of this clone alone can name this Python, which an editor's git may not have on its PATH.
    return [sys.executable, "-P", "-m", "seeit"] if is_inside(clone.common_dir, script.path) else ["seeit"]


def _mended(clone: Clone, script: Script) -> str:
    """The script's text, in which each check whose program is gone starts seeit as a new line would."""
    text = script.text
    is_private = is_inside(clone.common_dir, script.path)
    if is_link(script.path) or not (is_private or is_inside(clone.top, script.path)):
        return text
    for check in reversed(clone.checks_in(script.path, script.commands, None)):
        # In a committed hook, a program such as `uvx` is the team's choice.
        if not clone.has_program(check.program) and (is_private or os.path.isabs(check.program)):
            start, end = check.span
            text = text[:start] + shlex.join(_launcher(clone, script)) + text[end:]
    return text


def _with_line_first(text: str, line: str) -> str:
    """The line goes first, as the script may end with `exit` or `exec`."""
    if text and not text.startswith("#!"):
        return f"{line}\n{text}"
    first, _, rest = (text or "#!/bin/sh").partition("\n")
    return f"{first}\n{line}\n{rest}"


def _folder_to_write_in(clone: Clone, path: str, edit: str) -> Workspace:
    """The root for an edit of a file. Raises `ObstacleError` if the user has to make that edit."""
    parent, name = os.path.dirname(path), clone.shown(path)
    nearest = next(folder for folder in upwards(parent) if os.path.lexists(folder))
    if clone.scope and not (clone.hooks_path and os.path.isdir(nearest)):
        cause = f"core.hooksPath is {clone.hooks_path or 'empty'}, which switches all hooks off"
        raise ObstacleError(cause, _unsetting(clone))
    root = next((folder for folder in (clone.common_dir, clone.top) if is_inside(folder, path)), None)
    if root is None:
        cause = f"{name} is outside this repository, and others may share it"
        if clone.scope:
            cause = f"core.hooksPath names {clone.hooks}, which other repositories may share"
        raise ObstacleError(cause, f"{edit} of {name}")
    if os.path.realpath(path) != path:
        raise ObstacleError(f"{name} is a symlink", f"{edit} of {clone.shown(os.path.realpath(path))}")
    can_be_made = nearest in (parent, os.path.dirname(parent)) and os.path.isdir(nearest)
    if not (can_be_made and os.access(nearest, os.W_OK)):
        raise ObstacleError(f"{name} cannot be written", f"make {parent} a folder that you can write in")
    return Workspace(root, clone.workspace.environment)
