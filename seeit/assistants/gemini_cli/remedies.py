"""What closes the ways round Gemini CLI's blocks."""

from collections.abc import Iterator, Sequence
from functools import partial

from seeit.assistants.gemini_cli import settings
from seeit.assistants.gemini_cli.settings import IGNORE_LOCAL_ENV, PROJECT, TOOL_SANDBOXING, USER, is_on
from seeit.assistants.remedies import Remedy, TextEdit, appending, ignoring_in_git, lines_naming
from seeit.assistants.settings import Layers
from seeit.core.editing import json_with
from seeit.core.model import Way
from seeit.core.tree import is_outside, split
from seeit.core.words import named
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.matcher import Matcher
from seeit.ignore.walk import is_worth_entering, walk
from seeit.secrets.decision import secrets_of

_SANDBOX_COST = (
    "In Gemini CLI's sandbox, a command can write only inside the project, and needs your approval for the "
    "network. The sandbox needs bubblewrap, and fails once a symlink leaves the project, as in a new `.venv`."
)
_IN_EVERY_PROJECT = (
    "It is on in every project, and where git tracks a `.env.example`, `git diff` fails in it."
)
_ENV_COST = "Gemini CLI's commands then no longer get the variables of `.env`."
_OWN_KEYS = ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT")
_CHECK_EACH = "Check each command before you approve it."


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    files = settings.in_force(workspace)
    if way in ("search", "mention"):
        edits = {".geminiignore": appending(lines_naming(paths))}
        yield Remedy("Its grep and its mentions skip what .geminiignore lists.", edits)
    if way == "search" and not settings.has_ripgrep(workspace, files):
        yield from ignoring_in_git(workspace, paths)
        yield Remedy("Install ripgrep system-wide. Without it, its grep does not go by .geminiignore.")
    if way == "terminal":
        yield from _in_the_sandbox(resolver, files, paths)
    if way == "environment":
        yield _without_the_env_file(workspace, paths, PROJECT)
    if way == "subfolder" and is_on(files, *IGNORE_LOCAL_ENV):
        remedy = _without_the_env_file(workspace, paths, USER.label(workspace))
        if remedy.edits:
            yield remedy


def _switching_on(keys: Sequence[str]) -> TextEdit:
    return partial(json_with, keys=keys, value=True, lenient=True)


def _without_the_env_file(workspace: Workspace, paths: Sequence[str], file: str) -> Remedy:
    texts = [secrets_of(workspace).text_of(path) for path in paths if split(path)[1] == ".env"]
    if needed := [name for name in _OWN_KEYS if any(name in text for text in texts)]:
        return Remedy(f"It needs {named(needed)} from there, so export that in your shell instead.")
    edits = {file: _switching_on(IGNORE_LOCAL_ENV)}
    return Remedy("Tell it not to load `.env`.", edits, _ENV_COST, is_a_sandbox=True)


def _in_the_sandbox(resolver: AccessResolver, files: Layers, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if workspace.environment.platform != "linux":
        setting = ".".join(TOOL_SANDBOXING)
        yield Remedy(f"seeit has tried its sandbox, {setting}, only on Linux. {_CHECK_EACH}")
        return
    # The sandbox hides what .geminiignore lists, and not all that is blocked.
    blocked = (path for path in paths if resolver.blocks(path) and not _is_listed(resolver, path))
    unlisted = [path for path in blocked if resolver.resolve(path).channels.terminal != "no"]
    edits = {".geminiignore": appending(lines_naming(unlisted))}
    if obstacle := _what_breaks_the_sandbox(resolver, unlisted):
        yield Remedy(f"In its sandbox every command would fail, because {obstacle}. {_CHECK_EACH}")
    elif is_on(files, *TOOL_SANDBOXING):
        yield Remedy("Its sandbox hides what .geminiignore lists.", edits)
    elif not workspace.environment.has_on_its_path("bwrap"):
        yield Remedy("Install bubblewrap, which its sandbox needs, and run `seeit` again.")
    elif not settings.has_ripgrep(workspace, files):
        why = "Without it, its sandbox lets grep see more."
        yield Remedy(f"Install ripgrep system-wide, and run `seeit` again. {why}")
    else:
        # In the project's file, it shows git-ignored secrets to the grep of anyone who has no ripgrep.
        costs = {PROJECT: _SANDBOX_COST, USER.label(workspace): f"{_SANDBOX_COST} {_IN_EVERY_PROJECT}"}
        for file, cost in costs.items():
            switched_on = edits | {file: _switching_on(TOOL_SANDBOXING)}
            yield Remedy("To stop scripts, turn its sandbox on.", switched_on, cost, is_a_sandbox=True)


def _is_listed(resolver: AccessResolver, path: str) -> bool:
    return "geminiignore" in resolver.chain(path).excluded_by


def _what_breaks_the_sandbox(resolver: AccessResolver, added: Sequence[str]) -> str:
    """What makes bubblewrap fail to start a command, once the `added` files are listed too."""
    tree = resolver.workspace.tree
    is_added = Matcher(lines_naming(added)).covering
    for batch in walk(resolver.evaluator, "", is_worth_entering):
        folder = batch.folder.path
        if _is_listed(resolver, folder):
            if env_files := [name for name in batch.files if name == ".env" or name.startswith(".env.")]:
                return f"{folder}{env_files[0]} lies in a folder that .geminiignore lists"
            continue
        for link in (folder + name for name in batch.links):
            target = tree.resolve(link) or link
            if is_outside(target):
                return f"the symlink {link} leaves the project"
            if any(_is_listed(resolver, path) or is_added(path) for path in (link, target)):
                return f".geminiignore lists the symlink {link} or its target"
        for skipped in batch.not_entered:
            if tree.kind(f"{skipped.path}bin/python") == "link" and not _is_listed(resolver, skipped.path):
                return f"the symlink {skipped.path}bin/python leaves the project"
    return ""
