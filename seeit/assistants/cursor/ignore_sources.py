"""Cursor's ignore sources and their disputes, as known in December 2026.

The default list is that of August 2026.
"""

from collections.abc import Iterable

from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE, as_if_folders, expand_braces, with_npm_quirks
from seeit.ignore.evaluator import built_in, lists_above, read_ignore_file
from seeit.ignore.rules import (
    AccessRules,
    Alternative,
    FixedOutcome,
    IgnoreList,
    IgnoreSource,
    Match,
    Matches,
    counting_as,
    dropping,
)
from seeit.ignore.tools import DOT_IGNORE, GITIGNORE, NO_REPOSITORY, RGIGNORE, RIPGREP, git_source

_FILES = """
    package-lock.json pnpm-lock.yaml yarn.lock composer.lock Gemfile.lock bun.lockb .env*
"""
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

DEFAULT_PATTERNS = (
    *_FILES.split(),
    *(f"*.{extension}" for extension in _EXTENSIONS.split()),
    *(f"{folder}/" for folder in _FOLDERS.split()),
)


_BRACES = "braces"
_VARIANTS = (
    ("git", GIT),
    ("retry", NPM_IGNORE._replace(to_git_syntax=as_if_folders)),
    ("quirks", NPM_IGNORE._replace(to_git_syntax=with_npm_quirks)),
)
_UNSEARCHED_FOLDERS = {"node_modules", "dist", "build", "out", "target", "tmp"}

CURSORIGNORE = IgnoreSource(
    "cursorignore",
    "cursorignore",
    "blocks",
    "documented",
    NPM_IGNORE,
    file_name=".cursorignore",
    nested="reported",
    independent=True,
    variants=(*_VARIANTS, (_BRACES, NPM_IGNORE._replace(to_git_syntax=expand_braces))),
)
# Hierarchical ignore: the `.cursorignore` files of the folders above the root.
PARENT = CURSORIGNORE._replace(name="parent", file_name="", nested=None)
_LIFTERS = (CURSORIGNORE.kind,)
GLOBAL = IgnoreSource(
    "global", "global", "blocks", "documented", NPM_IGNORE, lifted_by=_LIFTERS, variants=_VARIANTS
)
_RGIGNORE = RGIGNORE._replace(evidence="reported", nested="reported")
_DOT_IGNORE = DOT_IGNORE._replace(evidence="reported", nested="reported")
_GITIGNORE = IgnoreSource(
    GITIGNORE,
    GITIGNORE,
    "hides",
    "documented",
    GIT,
    nested="documented",
    lifted_by=(*_LIFTERS, _RGIGNORE.kind, _DOT_IGNORE.kind),
    variants=((_BRACES, RIPGREP),),
)
_DEFAULTS = IgnoreSource("defaults", "defaults", "hides", "documented", NPM_IGNORE, lifted_by=_LIFTERS)
_GIT_FOLDER = _DEFAULTS._replace(kind=".git", lifted_by=())
_INDEXING = IgnoreSource(
    "indexingignore",
    "indexingignore",
    "hides",
    "documented",
    NPM_IGNORE,
    file_name=".cursorindexingignore",
    nested="reported",
    lifted_by=_LIFTERS,
    variants=_VARIANTS,
)


def _is_cursorignore(match: Match) -> bool:
    return match.layer.stage.kind == CURSORIGNORE.kind and not match.layer.stage.disabled_because


def _innermost_wins(matches: Matches) -> Iterable[Match]:
    outer = [match for match in matches if _is_cursorignore(match)][:-1]
    return [match for match in matches if match not in outer]


def _may_not_be_found(match: Match) -> bool:
    layer = match.layer
    unsearched = GITIGNORE in layer.beneath or not _UNSEARCHED_FOLDERS.isdisjoint(layer.folder.split("/"))
    return layer.stage.name == CURSORIGNORE.name and bool(layer.folder) and unsearched


_GITIGNORE_WINS = counting_as(
    _GITIGNORE._replace(lifted_by=(_RGIGNORE.kind, _DOT_IGNORE.kind)),
    lambda match: match.layer.stage.kind == GITIGNORE,
)
_ONLY_SEARCH_EXPANDS = counting_as(CURSORIGNORE._replace(effect="hides"), _is_cursorignore)
_ENV_FILES_BLOCK = counting_as(
    _DEFAULTS._replace(effect="blocks"),
    lambda match: match.layer.stage is _DEFAULTS and match.pattern.text == ".env*",
)


_ALTERNATIVES = (
    Alternative("git reads the line differently: for git, letter case and white space matter", "git"),
    Alternative(
        "the agent is reported to retry a path with a final /, so a line for a folder blocks it",
        "retry",
        only="blocked",
    ),
    Alternative("Cursor's matcher, npm `ignore`, departs from git on this syntax", "quirks"),
    Alternative(
        "ripgrep expands {a,b}, so search alone skips it", _BRACES, _ONLY_SEARCH_EXPANDS, only="hidden"
    ),
    Alternative("outside a git repository, grep is reported to skip .gitignore", NO_REPOSITORY),
    Alternative(
        "the inner ! wins if nested files are read as git reads them", rewrite_matches=_innermost_wins
    ),
    Alternative(
        "a .cursorignore in a build folder or a git-ignored one may never be found",
        rewrite_matches=dropping(_may_not_be_found),
    ),
    Alternative(
        "Cursor's published ripgrep lets .gitignore win over a ! in .cursorignore",
        rewrite_matches=_GITIGNORE_WINS,
    ),
    Alternative(
        "an allow-list's !*/ may not reopen the folders that other lists hide",
        rewrite_matches=dropping(
            lambda match: _is_cursorignore(match) and match.pattern.text in ("!*/", "!**/")
        ),
        only="hidden",
    ),
    Alternative(
        "current builds search by grep, and may not apply the default list",
        rewrite_matches=dropping(lambda match: match.layer.stage.kind == _DEFAULTS.kind),
    ),
    Alternative(
        "one of Cursor's help pages says that .env is ignored, and that ignored files are blocked",
        rewrite_matches=_ENV_FILES_BLOCK,
        only="blocked",
    ),
    Alternative(
        ".cursorindexingignore left Cursor's docs in August 2026, and may no longer work",
        rewrite_matches=dropping(lambda match: match.layer.stage.kind == _INDEXING.kind),
    ),
)


def cursor_rules(
    workspace: Workspace,
    parent: IgnoreSource,
    own_lists: list[IgnoreList],
    own_alternatives: tuple[Alternative, ...],
    outside_root: FixedOutcome,
) -> AccessRules:
    """Cursor's access rules. `own_lists` are the settings that only the editor, or only the CLI, reads."""
    git = git_source(workspace, _GITIGNORE)
    lists = [*own_lists, *git.lists]
    for folder in workspace.ancestors():
        lists += read_ignore_file(workspace, parent, folder + CURSORIGNORE.file_name, folder)
    lists += lists_above(workspace, _RGIGNORE, _DOT_IGNORE)
    lists.append(built_in(_DEFAULTS, DEFAULT_PATTERNS, "default list"))
    lists.append(built_in(_GIT_FOLDER, [".git/"], "default list"))
    return AccessRules(
        stages=(CURSORIGNORE, parent, GLOBAL, git.stage, _RGIGNORE, _DOT_IGNORE, _DEFAULTS, _INDEXING),
        lists=tuple(lists),
        alternatives=(*_ALTERNATIVES, *own_alternatives),
        outside_root=outside_root,
        broken_link=FixedOutcome("blocks", "reported", "is a symlink that leads nowhere, which is refused"),
        link_dispute="only the link's own path is excluded, and Cursor is said to go by its target",
    )
