"""Cursor's ignore sources and their disputes, as known in December 2026.

The default list is that of August 2026.
"""

from collections.abc import Iterable, Iterator

from seeit.assistants.cursor import settings
from seeit.assistants.settings import KnownKeys, Layers, read_layers, read_lenient
from seeit.core.workspace import Workspace
from seeit.ignore import rules
from seeit.ignore.dialects import GIT, NPM_IGNORE, as_if_folders, expand_braces, with_npm_quirks
from seeit.ignore.evaluator import built_in, lists_above, read_ignore_file
from seeit.ignore.rules import AccessRules, Alternative, FixedOutcome, IgnoreList, IgnoreSource, Match
from seeit.ignore.tools import DOT_IGNORE, GITIGNORE, NO_REPOSITORY, RGIGNORE, RIPGREP, git_source

_FILES = "package-lock.json pnpm-lock.yaml yarn.lock composer.lock Gemfile.lock bun.lockb .env*"
_EXTENSIONS = """
    lock bak tmp bin exe dll so lockb qwoff isl csv pdf doc xls xlsx ppt pptx odt ods odp odg odf sxw
    sxc sxi sxd sdc jpg jpeg png gif bmp tif mp3 wav wma ogg flac aac mp4 mov wmv flv avi zip tar gz 7z
    rar tgz dmg iso cue mdf mds vcd toast img apk msi cab tar.gz tar.xz tar.bz2 tar.lzma tar.Z tar.sz
    lzma ttf otf pak woff woff2 eot webp vsix rmeta rlib parquet svg
"""
_FOLDERS = """
    .svn .hg .egg-info .venv node_modules __pycache__ .next .nuxt .cache .sass-cache .gradle .DS_Store
    .ipynb_checkpoints .pytest_cache .mypy_cache .tox .bzr .lock-wscript .Python .jupyter .history .yarn
    .yarn-cache .eslintcache .parcel-cache .cache-loader .nyc_output .node_repl_history .pnp.js .pnp
"""
_DEFAULT_PATTERNS = (
    *_FILES.split(),
    *(f"*.{extension}" for extension in _EXTENSIONS.split()),
    *(f"{folder}/" for folder in _FOLDERS.split()),
)


_GLOBAL_LIST = "cursor.general.globalCursorIgnoreList"
_EDITOR_KEYS = KnownKeys(
    "", _GLOBAL_LIST, may_open=("read",), topic=r"^cursor\..*(?:ignore|permission|sandbox)"
)
_BRACES = "braces"
_VARIANTS = (
    ("git", GIT),
    ("retry", NPM_IGNORE._replace(to_git_syntax=as_if_folders)),
    ("quirks", NPM_IGNORE._replace(to_git_syntax=with_npm_quirks)),
)
_ADDED = FixedOutcome("hides", "documented", "is outside the root, in a folder that sandbox.json adds")
_UNSEARCHED_FOLDERS = {"node_modules", "dist", "build", "out", "target", "tmp"}


def _source(name: str, effect: rules.Effect) -> IgnoreSource:
    """A source that Cursor's docs describe, and that a `!` in `.cursorignore` lifts."""
    source = IgnoreSource(name, kind=name, effect=effect, evidence="documented", dialect=NPM_IGNORE)
    return source._replace(lifted_by=("cursorignore",))


_CURSORIGNORE = _source("cursorignore", "blocks")._replace(
    file_name=".cursorignore",
    nested="reported",
    independent=True,
    lifted_by=(),
    variants=(*_VARIANTS, (_BRACES, NPM_IGNORE._replace(to_git_syntax=expand_braces))),
)
# Hierarchical ignore: the `.cursorignore` files of the folders above the root.
PARENT = _CURSORIGNORE._replace(name="parent", file_name="", nested=None)
_GLOBAL = _source("global", "blocks")._replace(variants=_VARIANTS)
_RGIGNORE = RGIGNORE._replace(evidence="reported", nested="reported")
_DOT_IGNORE = DOT_IGNORE._replace(evidence="reported", nested="reported")
_GITIGNORE = _source(GITIGNORE, "hides")._replace(
    dialect=GIT,
    nested="documented",
    lifted_by=(_CURSORIGNORE.kind, _RGIGNORE.kind, _DOT_IGNORE.kind),
    variants=((_BRACES, RIPGREP),),
)
_DEFAULTS = _source("defaults", "hides")
_INDEXING = _source("indexingignore", "hides")._replace(
    file_name=".cursorindexingignore", nested="reported", variants=_VARIANTS
)
_DEFAULT_LISTS = (
    built_in(_DEFAULTS, _DEFAULT_PATTERNS, "default list"),
    built_in(_DEFAULTS._replace(kind=".git", lifted_by=()), [".git/"], "default list"),
)


def _is_cursorignore(match: Match) -> bool:
    return match.layer.stage.kind == _CURSORIGNORE.kind and not match.layer.stage.disabled_because


def _innermost_wins(matches: rules.Matches) -> Iterable[Match]:
    outer = [match for match in matches if _is_cursorignore(match)][:-1]
    return [match for match in matches if match not in outer]


def _may_not_be_found(match: Match) -> bool:
    layer = match.layer
    unsearched = GITIGNORE in layer.beneath or not _UNSEARCHED_FOLDERS.isdisjoint(layer.folder.split("/"))
    return layer.stage.name == _CURSORIGNORE.name and bool(layer.folder) and unsearched


_UNLIFTED_GIT = _GITIGNORE._replace(lifted_by=(_RGIGNORE.kind, _DOT_IGNORE.kind))
_ONLY_SEARCH_EXPANDS = rules.counting_as(_CURSORIGNORE._replace(effect="hides"), _is_cursorignore)
_ENV_FILES_BLOCK = rules.counting_as(
    _DEFAULTS._replace(effect="blocks"),
    lambda match: match.layer.stage is _DEFAULTS and match.pattern.text == ".env*",
)


_ALTERNATIVES: tuple[Alternative, ...] = (
    Alternative("git reads the line differently: for git, letter case and white space matter", variant="git"),
    Alternative(
        "the agent is reported to retry a path with a final /, so a line for a folder blocks it",
        variant="retry",
        only="blocked",
    ),
    Alternative("Cursor's matcher, npm `ignore`, departs from git on this syntax", variant="quirks"),
    Alternative(
        "ripgrep expands {a,b}, so search alone skips it",
        variant=_BRACES,
        rewrite_matches=_ONLY_SEARCH_EXPANDS,
        only="hidden",
    ),
    Alternative("outside a git repository, grep is reported to skip .gitignore", variant=NO_REPOSITORY),
    Alternative(
        "the inner ! wins if nested files are read as git reads them", rewrite_matches=_innermost_wins
    ),
    Alternative(
        "a .cursorignore in a build folder or a git-ignored one may never be found",
        rewrite_matches=rules.dropping(_may_not_be_found),
    ),
    Alternative(
        "Cursor's published ripgrep lets .gitignore win over a ! in .cursorignore",
        rewrite_matches=rules.counting_as(_UNLIFTED_GIT, lambda match: match.layer.stage.kind == GITIGNORE),
    ),
    Alternative(
        "an allow-list's !*/ may not reopen the folders that other lists hide",
        rewrite_matches=rules.dropping(
            lambda match: _is_cursorignore(match) and match.pattern.text in ("!*/", "!**/")
        ),
        only="hidden",
    ),
    Alternative(
        "current builds search by grep, and may not apply the default list",
        rewrite_matches=rules.dropping(lambda match: match.layer.stage.kind == _DEFAULTS.kind),
    ),
    Alternative(
        "one of Cursor's help pages says that .env is ignored, and that ignored files are blocked",
        rewrite_matches=_ENV_FILES_BLOCK,
        only="blocked",
    ),
    Alternative(
        ".cursorindexingignore left Cursor's docs in August 2026, and may no longer work",
        rewrite_matches=rules.dropping(lambda match: match.layer.stage.kind == _INDEXING.kind),
    ),
)


def shared_rules(
    workspace: Workspace, parent: IgnoreSource, sandbox: Layers, *, searches_outside: bool
) -> AccessRules:
    """The rules that the editor and the CLI share. `parent` is the source for the files above the root."""
    git = git_source(workspace, _GITIGNORE)
    lists = list(git.lists)
    for folder in workspace.ancestors():
        lists += read_ignore_file(workspace, parent, folder + _CURSORIGNORE.file_name, folder)
    boundary = sandbox.origin("readBoundary") if sandbox.value("readBoundary") == "workspace" else ""
    added = [folder for key in settings.FOLDER_KEYS for folder in sandbox.listed(key)]
    return AccessRules(
        stages=(_CURSORIGNORE, parent, _GLOBAL, git.stage, _RGIGNORE, _DOT_IGNORE, _DEFAULTS, _INDEXING),
        lists=(*lists, *lists_above(workspace, _RGIGNORE, _DOT_IGNORE), *_DEFAULT_LISTS),
        alternatives=_ALTERNATIVES,
        outside_root=_outside_root(boundary, is_searched=searches_outside),
        broken_link=FixedOutcome("blocks", "reported", "is a symlink that leads nowhere, which is refused"),
        link_dispute="only the link's own path is excluded, and Cursor is said to go by its target",
        added_folders=dict.fromkeys(map(workspace.written_folder, added), _ADDED) if boundary else {},
        safeguards=tuple(settings.safeguards(sandbox)),
    )


def _outside_root(boundary: str, *, is_searched: bool) -> FixedOutcome:
    """`boundary` is the file whose `readBoundary` keeps reads inside the project, if one does."""
    if boundary:
        message = f"is outside the root: not searched, and readBoundary in {boundary} makes a read ask first"
        return FixedOutcome("hides", "documented", message, asks=True)
    cause = "as sandbox.json sets no readBoundary"
    if is_searched:
        message = f"is outside the root, but can be read and searched, {cause}"
        return FixedOutcome("limits", "documented", message, leaves_open=("mention",))
    message = f"is outside the root: never searched, but readable by name, {cause}"
    return FixedOutcome("hides", "reported", message)


def editor_rules(workspace: Workspace) -> AccessRules:
    settings.note_hooks(workspace)
    switch = settings.hierarchical_switch(workspace)
    parent = PARENT if switch else PARENT.disabled("the hierarchical switch is off")
    alternatives = _ALTERNATIVES
    if switch is None:
        parent = PARENT.disabled("the hierarchical switch cannot be read, and is off by default")
        switched_on = rules.counting_as(PARENT, lambda match: match.layer.stage is parent)
        alternatives += (Alternative("the hierarchical switch may be on", rewrite_matches=switched_on),)
    files = read_layers(workspace, [settings.EDITOR_SETTINGS], read_lenient)
    sandbox = settings.read_sandbox(workspace)
    global_lists = tuple(_global_lists(workspace, files))
    shared = shared_rules(workspace, parent, sandbox, searches_outside=False)
    unknown = files.unknown_keys(workspace, _EDITOR_KEYS)
    unknown += sandbox.unknown_keys(workspace, settings.SANDBOX_KEYS)
    lists = global_lists + shared.lists
    return shared._replace(lists=lists, alternatives=alternatives, unknown_settings=unknown)


def _global_lists(workspace: Workspace, files: Layers) -> Iterator[IgnoreList]:
    for file in files:
        if not isinstance(file.values.get(_GLOBAL_LIST, []), list):
            workspace.record_unreadable(file.file, "settings", f"{_GLOBAL_LIST} is not a list")
        yield IgnoreList(_GLOBAL, file.file, folder="", lines=file.strings(_GLOBAL_LIST))
    stated = _GLOBAL._replace(evidence="stated")
    lines = tuple(enumerate(workspace.global_ignore, start=1))
    yield IgnoreList(stated, file="", folder="", lines=lines, title="--global-ignore list")
