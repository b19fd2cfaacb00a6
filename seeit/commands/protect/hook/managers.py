"""The tools that take git's hooks over when a project is set up: husky, lefthook and simple-git-hooks."""

import os
import re
import shlex
import tomllib
from typing import Any, NamedTuple

from seeit.commands.protect.hook.clone import Check, Clone, Obstacle, Script
from seeit.commands.protect.hook.pre_commit import is_generated, parse_yaml, text_of
from seeit.commands.protect.hook.shell import commands_in
from seeit.core.files import read_if_possible
from seeit.core.records import field, items, mapping, parse_record
from seeit.core.text import decode_utf8

_INSTALL_SCRIPTS = ("prepare", "postinstall")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# Such as `husky` or `cd .. && husky install web/.husky`.
_RUNS_HUSKY = r"""(?x) (?: ^ | [\s;&|(] ) husky (?: [ ]+ install )? (?: [ ]+ (?P<folder> [\w.][\w./-]* ) )?
    [ ]* (?: $ | [;&|)>] | 2> )"""
_SETS_HOOKS_PATH = r"""(?i)git config (?:--local )?core\.hooksPath ['"]?(?P<folder>[\w.][\w./-]*)"""
_LEFTHOOK_FILES = [
    f"{name}{local}.{extension}"
    for local in ("", "-local")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
    for extension in ("yml", "yaml", "toml", "json", "jsonc")
]
# Any other key, such as `glob` or `skip`, may keep lefthook from running a job.
_PLAIN_JOB_KEYS = {"run", "name", "priority", "fail_text", "stage_fixed"}
_PLAIN_HOOK_KEYS = {"commands", "jobs", "scripts", "parallel", "piped", "follow"}
_SIMPLE_GIT_HOOKS_FILES = [
    f"{dot}simple-git-hooks.{extension}" for extension in ("cjs", "js", "mjs", "json") for dot in (".", "")
]


class Manager(NamedTuple):
    """A tool that writes git's hook from its own settings, so that a line added to the hook would be lost."""

    name: str
    checks: list[Check]
    remedy: str


def current_script(clone: Clone) -> Script:
    """The script that git runs today."""
    script = clone.read_script(os.path.join(clone.hooks, "pre-commit"))
    # Husky makes the files in `.husky/_` in each work tree, and they run the scripts above them.
    calls_the_helper = '/h"' in script.text
    is_a_stub = script.data is None or calls_the_helper or "/../pre-commit" in script.text
    if os.path.basename(clone.hooks) != "_" or not is_a_stub:
        return script
    lacks_the_helper = calls_the_helper and not os.path.isfile(os.path.join(clone.hooks, "h"))
    folder = os.path.dirname(clone.hooks)
    if script.data is None or script.obstacle or lacks_the_helper:
        return _before_husky_is_set_up(clone, folder)
    return clone.read_script(os.path.join(folder, "pre-commit"), is_run_by_husky=True)


def coming_script(clone: Clone, current: Script) -> Script | None:
    """The script that git will run once the project is set up, if that will set core.hooksPath."""
    if clone.scope not in ("", "global", "system"):
        return None
    if husky := _install_script(clone, _RUNS_HUSKY):
        folder = os.path.realpath(os.path.join(clone.top, husky.folder or ".husky"))
    elif setter := _install_script(clone, _SETS_HOOKS_PATH):
        script = clone.read_script(os.path.realpath(os.path.join(clone.top, setter.folder, "pre-commit")))
        remedy = f"run `git config core.hooksPath {setter.folder}`"
        return script._replace(obstacle=script.obstacle or Obstacle("core.hooksPath is not set yet", remedy))
    else:
        folder = os.path.join(clone.top, ".husky")
        # Beside a pre-commit that is at work, the folder is left over, and husky would switch pre-commit off.
        if not os.path.isdir(folder) or is_generated(current):
            return None
    return _before_husky_is_set_up(clone, folder)


class _InstallScript(NamedTuple):
    package: str
    name: str
    # The folder of hooks that it names, from the top of the work tree.
    folder: str


def _install_script(clone: Clone, pattern: str) -> _InstallScript | None:
    for package in (clone.top, clone.workspace.root):
        scripts = mapping(_package_json(package), "scripts")
        for name in _INSTALL_SCRIPTS:
            if command := re.search(pattern, text_of(scripts.get(name))):
                return _InstallScript(package, name, command["folder"] or "")
    return None


def _package_json(folder: str) -> Any:
    return parse_record(read_if_possible(os.path.join(folder, "package.json")))


def _before_husky_is_set_up(clone: Clone, folder: str) -> Script:
    """Husky's script in a folder, with the command that would make git run it."""
    script = clone.read_script(os.path.join(folder, "pre-commit"), is_run_by_husky=True)
    if husky := _install_script(clone, _RUNS_HUSKY):
        package = husky.package
        tools = (tool for file, tool in _LOCK_FILES.items() if os.path.exists(os.path.join(package, file)))
        # If husky is there and has not run, another install would skip its script again.
        is_installed = os.path.exists(os.path.join(package, "node_modules", "husky"))
        command = next(tools, "npm") + (f" run {husky.name}" if is_installed else " install")
    else:
        package, name = clone.top, os.path.relpath(folder, clone.top)
        command = "npx husky" if name == ".husky" else f"npx husky {shlex.quote(name)}"
    remedy = f"run `{command}`" if package == clone.workspace.root else f"run `{command}` in {package}"
    return script._replace(obstacle=Obstacle("husky is not set up", remedy))


def manager_of(clone: Clone, script: Script) -> Manager | None:
    """The tool that writes this script, or that will write over it."""
    if script.is_run_by_husky:
        return None
    return _lefthook(clone, script) or _simple_git_hooks(clone, script)


def _files_at_the_top(clone: Clone, names: list[str]) -> list[str]:
    paths = (os.path.normpath(os.path.join(clone.top, name)) for name in names)
    return [path for path in paths if os.path.isfile(path)]


def _lefthook(clone: Clone, script: Script) -> Manager | None:
    files = _files_at_the_top(clone, _LEFTHOOK_FILES)
    if not files:
        return None
    words = [word for command in script.commands for word in command.words]
    # Lefthook's script lets the commit through if it finds no lefthook.
    has_lefthook = any(clone.has_program(word) for word in words if re.search(r"lefthook(\.exe)?$", word))
    is_called = ["call_lefthook", "run", "pre-commit"] in (command.words[:3] for command in script.commands)
    obstacle = script.obstacle
    if not (is_called and has_lefthook):
        obstacle = Obstacle("lefthook is not set up", "run `lefthook install`")
    commands = [command for job in _lefthook_jobs(files) for command in commands_in(text_of(job.get("run")))]
    remedy = (
        f"add a `pre-commit` command with `run: seeit {clone.arguments}` to {clone.shown(files[0])}, "
        "with no `skip`, `only` or `glob` over it"
    )
    return Manager("lefthook", clone.checks_in(files[0], commands, obstacle), remedy)


def _lefthook_jobs(files: list[str]) -> list[dict[str, Any]]:
    """The jobs that run at every commit. A later file changes the job of the same name."""
    jobs: dict[str, dict[str, Any]] = {}
    for file in files:
        text = decode_utf8(read_if_possible(file))
        try:
            values = tomllib.loads(text) if file.endswith(".toml") else parse_record(text) or parse_yaml(text)
        except (tomllib.TOMLDecodeError, RecursionError):
            continue
        hook = mapping(values, "pre-commit")
        if any(value for key, value in hook.items() if key not in _PLAIN_HOOK_KEYS):
            return []
        listed = [(field(job, "name") or field(job, "run"), job) for job in items(hook, "jobs")]
        for name, job in [*mapping(hook, "commands").items(), *listed]:
            jobs.setdefault(text_of(name), {}).update(mapping(job))
    return [job for job in jobs.values() if job.keys() <= _PLAIN_JOB_KEYS]


def _simple_git_hooks(clone: Clone, script: Script) -> Manager | None:
    if files := _files_at_the_top(clone, _SIMPLE_GIT_HOOKS_FILES):
        file = files[0]
        # The file may be JavaScript.
        pattern = r"""(?m)^[^/\n]*["']pre-commit["']\s*:\s*(["'`])(.*?)\1"""
        entry = re.search(pattern, decode_utf8(read_if_possible(file)))
        line = entry[2] if entry else ""
    elif settings := mapping(_package_json(clone.top), "simple-git-hooks"):
        file = os.path.join(clone.top, "package.json")
        line = text_of(settings.get("pre-commit"))
    else:
        return None
    obstacle = script.obstacle
    if not script.text.rstrip().endswith(f"\n{line}".rstrip()):
        obstacle = Obstacle("simple-git-hooks has not written it", "run `npx simple-git-hooks`")
    remedy = (
        f"put `seeit {clone.arguments}` first in the `pre-commit` command of simple-git-hooks "
        f"in {clone.shown(file)}, with `&&` before any other command"
    )
    return Manager("simple-git-hooks", clone.checks_in(file, commands_in(line), obstacle), remedy)
