"""What Gemini CLI excludes. Its read tool, its mentions and its grep each go by lists of their own."""

import os
import re
from collections.abc import Iterator

from seeit.assistants.gemini_cli.policies import note_policies
from seeit.assistants.gemini_cli.sandbox import sandbox_sources
from seeit.assistants.gemini_cli.settings import (
    KNOWN_KEYS,
    TOOL_SANDBOXING,
    all_settings,
    has_ripgrep,
    included_folders,
    is_on,
    layers,
    safeguards,
    setting,
    why_untrusted,
)
from seeit.assistants.settings import (
    Settings,
    all_listed,
    in_scope,
    note_hooks_in,
    reads_own_settings,
    unknown_settings,
)
from seeit.core.model import Channel
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE, expand_braces, with_npm_quirks
from seeit.ignore.evaluator import built_in, read_ignore_file
from seeit.ignore.rules import AccessRules, Alternative, FixedOutcome, IgnoreList, IgnoreSource
from seeit.ignore.tools import GITIGNORE, KINDS, RIPGREP, git_source, info_exclude, ripgrep_sources
from seeit.secrets.names import looks_secret


def _in_a_nested_file(line: str) -> list[str]:
    """A line of a nested `.gitignore`. Any slash anchors it, so `keys/` does not match `v1/keys/`."""
    line = line.strip()
    sign, glob = ("!", line[1:]) if line.startswith("!") else ("", line)
    whole = f"{sign}/folder/{glob.removeprefix('/') if '/' in glob else f'**/{glob}'}"
    return [each.replace("/folder", "", 1) for each in with_npm_quirks(whole)] if glob else []


_DIALECT = NPM_IGNORE._replace(to_git_syntax=with_npm_quirks)
_TEMPLATES = ("!.env.example", "!.env.sample", "!.env.template", "!.env.dist")
_ALWAYS_BLOCKED = (".env", ".env.*", *_TEMPLATES, ".git", "node_modules", "gha-creds-*.json")
_NOT_MENTIONED = ("dist/", "build/", "coverage/", "bower_components/", "__pycache__/", ".idea/", ".vscode/")
_NOT_EVEN_AS_LINKS = (".env", "node_modules/")
_NOT_FOR_RG = (*_NOT_MENTIONED, "node_modules/", ".git/", "*.log", "*.tmp")

_BUILT_IN = IgnoreSource(
    "builtin", "builtin", "blocks", "tested", NPM_IGNORE, closes=("read", "mention"), sees_link_names=False
)
_SKIPPED = IgnoreSource("builtin", "skipped", "hides", "tested", GIT)
_UNMENTIONED = IgnoreSource("builtin", "unmentioned", "limits", "tested", GIT)
# For a read, these three are one list, in which a later one's `!` lifts an earlier one.
_CUSTOM = IgnoreSource("custom", "custom", "blocks", "tested", _DIALECT, closes=("read",))
GEMINIIGNORE = _CUSTOM._replace(
    name="geminiignore", kind="geminiignore", file_name=".geminiignore", lifted_by=(_CUSTOM.kind,)
)
GITIGNORE_FOR_READS = _CUSTOM._replace(
    name=GITIGNORE,
    kind="gitignore for reads",
    file_name=".gitignore",
    nested="tested",
    nested_dialect=NPM_IGNORE._replace(to_git_syntax=_in_a_nested_file),
    lifted_by=(GEMINIIGNORE.kind, _CUSTOM.kind),
)
# Without a terminal to ask in, it refuses the mention too.
_OUTSIDE = FixedOutcome(
    "blocks",
    "tested",
    "is outside the start folder, so its tools refuse it unless you @-mention it and allow the read",
    leaves_open=("mention",),
    may_close=("mention",),
)
_NEW_RG = Alternative("rg 15 and later match a pattern of .geminiignore from the start folder", "rg 15")


def access_rules(workspace: Workspace) -> AccessRules:
    files = all_settings(workspace)
    note_hooks_in(workspace, files)
    note_policies(workspace, files)
    with_sandbox = is_on(files, *TOOL_SANDBOXING)
    with_rg = has_ripgrep(workspace)
    # With rg, what a read refuses is dropped from grep's results too.
    closes: tuple[Channel, ...] = ("read", "search") if with_rg else ("read",)
    git = _switched(GITIGNORE_FOR_READS, files, "respectGitIgnore")._replace(closes=closes)
    own = _switched(GEMINIIGNORE, files, "respectGeminiIgnore")._replace(closes=closes)
    custom = _CUSTOM._replace(closes=closes)
    added = included_folders(workspace, files)
    stages = [_BUILT_IN, own, _for_mentions(own), custom]
    lists = [built_in(_BUILT_IN, _ALWAYS_BLOCKED, "built-in list", folder) for folder in ["", *added]]
    lists.append(built_in(_UNMENTIONED, (*_NOT_MENTIONED, *_NOT_EVEN_AS_LINKS), "built-in list"))
    lists += _custom_lists(workspace, custom, files)
    if why := why_untrusted(workspace):
        unloaded = custom._replace(
            kind="untrusted", disabled_because=f"{why}, so its settings are not loaded"
        )
        lists += _custom_lists(workspace, unloaded, in_scope(layers(workspace), "project"))
    if workspace.repository:
        stages += [git, _for_mentions(git)]
        if reads_own_settings(workspace) and not workspace.prefix:
            lists += (
                each for stage in stages[-2:] for each in info_exclude(workspace, stage, workspace.repository)
            )
    if with_sandbox:
        sandbox_stages, sandbox_lists = sandbox_sources(workspace, GEMINIIGNORE, added)
        stages += sandbox_stages
        lists += sandbox_lists
    if with_rg:
        search_stages, search_lists = _ripgrep(workspace, git, own)
    else:
        search_stages, search_lists = _plain_grep(workspace, with_sandbox)
    return AccessRules(
        stages=(*stages, *search_stages),
        lists=(*lists, *search_lists),
        alternatives=(_NEW_RG,) if with_rg else (),
        outside_root=_OUTSIDE,
        added_folders=dict.fromkeys(filter(is_outside, added)),
        unknown_settings=unknown_settings(workspace, files, KNOWN_KEYS),
        safeguards=tuple(safeguards(files)),
    )


def _custom_lists(workspace: Workspace, stage: IgnoreSource, files: list[Settings]) -> Iterator[IgnoreList]:
    """The lists of `customIgnoreFilePaths`. The first file wins, and the user's come before a project's."""
    written = all_listed(files[::-1], "context", "fileFiltering", "customIgnoreFilePaths")
    for path in reversed(dict.fromkeys(written)):
        # Even a path that starts with `/` or `~` is taken from the start folder.
        label = workspace.label(os.path.normpath(workspace.root + os.sep + path.replace("\0", "")))
        if reads_own_settings(workspace) or not is_outside(label):
            conceal = is_outside(label) or looks_secret(label)
            yield from read_ignore_file(workspace, stage, label, "", conceal=conceal)


def _switched(stage: IgnoreSource, files: list[Settings], key: str) -> IgnoreSource:
    value, file = setting(files, "fileFiltering", key)
    return stage.disabled(f"{file} switches {key} off") if value in (False, "false") else stage


def _for_mentions(stage: IgnoreSource) -> IgnoreSource:
    """The source as it applies to mentions, where a `!` in another file does not lift it."""
    return stage._replace(kind=f"{stage.name} for mentions", effect="limits", lifted_by=(), closes=None)


def _ripgrep(
    workspace: Workspace, git: IgnoreSource, own: IgnoreSource
) -> tuple[list[IgnoreSource], list[IgnoreList]]:
    """What a search with rg skips. rg ranks `.geminiignore` below its own ignore files."""
    handed = own._replace(
        kind="geminiignore for rg",
        effect="hides",
        dialect=RIPGREP._replace(to_git_syntax=_against_absolute_paths),
        variants=((_NEW_RG.variant, RIPGREP),),
        closes=None,
        lifted_by=(*KINDS, _CUSTOM.kind),
    )
    stages, lists = ripgrep_sources(workspace, with_git=not git.disabled_because, lifters=(handed.kind,))
    return [*stages, handed], [*lists, built_in(_SKIPPED, _NOT_FOR_RG, "built-in list")]


def _against_absolute_paths(line: str) -> list[str]:
    """A line as rg 13 reads it. It matches the absolute path, so an anchored pattern misses."""
    sign, glob = ("!", line[1:]) if line.startswith("!") else ("", line)
    if "/" not in glob.rstrip().removesuffix("/"):
        return expand_braces(line)
    stars = re.match(r"/?(?:\*/)*\*\*/(?:\*\*?/(?=.))*", glob)
    return expand_braces(f"{sign}**/{glob[stars.end() :]}") if stars else []


def _plain_grep(workspace: Workspace, with_sandbox: bool) -> tuple[list[IgnoreSource], list[IgnoreList]]:
    """What a search without rg skips. It skips what git ignores, but not while the sandbox is on."""
    if workspace.repository is None or with_sandbox:
        return [], [built_in(_SKIPPED, ["node_modules/", ".git/"], "built-in list")]
    git = git_source(workspace, IgnoreSource(GITIGNORE, GITIGNORE, "hides", "tested", GIT, nested="tested"))
    return [git.stage], [*git.lists, built_in(_SKIPPED, [".git/"], "built-in list")]
