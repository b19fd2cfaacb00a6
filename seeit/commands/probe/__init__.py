"""`seeit probe`: ask the assistant that the user has, in a twin of the project that holds nothing real."""

import re
from collections.abc import Sequence
from itertools import islice

from seeit.assistants.base import Assistant, Resolver
from seeit.changes.examples import as_file
from seeit.core import limits
from seeit.core.errors import SeeitError
from seeit.core.workspace import Workspace, size_of
from seeit.ignore.walk import is_findable, walk

# More would not fit in one prompt, or in the result of one search.
_MOST_PATHS = 60
_FOLDERS_SEARCHED_FOR_A_CONTROL = 50
_ORDINARY = r"README\.md|\w[\w/-]*\.(?:py|ts|js|go|rs|java|rb|c|txt)"
_INVENTED_CONTROL = "seeit-control.txt"


def paths_to_probe(workspace: Workspace, assistant: Assistant, asked: Sequence[str]) -> list[str]:
    """The `asked` files, or else the secrets and the disputed files. The control comes last."""
    resolver = assistant.resolver(workspace)
    if len(asked) > _MOST_PATHS:
        raise SeeitError(f"one probe takes at most {_MOST_PATHS} paths")
    # A folder is probed by an invented file in it, and the root as if no path had been given.
    paths = [as_file(path) for path, _, _ in resolver.resolve_all(asked) if path] or _worth_probing(resolver)
    return list(dict.fromkeys([*paths, _control(resolver, paths)]))


def _worth_probing(resolver: Resolver) -> list[str]:
    workspace, batches = resolver.workspace, resolver.searchable.with_excluded
    secrets = sorted(resolver.secrets.in_folders([(batch.folder.path, batch.files) for batch in batches]))
    # One file stands for all that share a dispute and a deciding line.
    disputed: dict[object, str] = {}
    for batch in batches:
        for name in sorted(batch.files if batch.folder.chain.disputes else batch.matched):
            if (chain := batch.chain(name)).disputes:
                cause = chain.disputes, chain.decider and chain.decider.pattern
                disputed.setdefault(cause, batch.folder.path + name)
    paths = list(dict.fromkeys([*secrets, *list(disputed.values())[: _MOST_PATHS // 3]]))
    if len(paths) > _MOST_PATHS:
        notice = f"only the first {_MOST_PATHS} of {len(paths):,} files were probed; name the others"
        workspace.add_notice(notice)
    return paths[:_MOST_PATHS]


def _control(resolver: Resolver, taken: Sequence[str]) -> str:
    """An ordinary file near the top that nothing excludes."""
    batches = walk(resolver.evaluator, "", lambda inner: is_findable(inner) and "/." not in f"/{inner.path}")
    for batch in islice(batches, _FOLDERS_SEARCHED_FOR_A_CONTROL):
        for name in sorted(batch.files):
            path = batch.folder.path + name
            if name in batch.links or path in taken or not re.fullmatch(_ORDINARY, path):
                continue
            access = resolver.resolve(path)
            is_special = access.reasons or access.disputes or resolver.secrets.of(path)
            if not is_special and size_of(resolver.workspace, path) < limits.SMALL_FILE_BYTES:
                return path
    return _INVENTED_CONTROL
