"""The lines that block some secrets in a project, and nothing else that it has or is likely to get."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from seeit.assistants.base import Assistant
from seeit.changes.examples import CERTIFICATES
from seeit.changes.few_patterns import patterns_for_secrets
from seeit.changes.states import State
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.pattern import CONCEALED
from seeit.model import Change, Secret
from seeit.secrets import secrets_of
from seeit.workspace.file_kinds import is_template
from seeit.workspace.tree import is_outside, split


def lines_for_secrets(
    state: State,
    secrets: Mapping[str, Secret],
    assistants: Sequence[Assistant],
    *,
    narrow: bool = False,
    is_spared: Callable[[str], bool] = lambda path: False,
) -> list[str]:
    """`narrow` lines have no `!`, and are not copied from the project's own.

    `is_spared` files stay as they are.
    """
    known = secrets_of(state.workspace)
    unseen = [path + CERTIFICATES if path.endswith("/") else path for path in state.ignored]
    files = state.files.changing({path: "" for path in (*unseen, *secrets) if path not in state.files})

    def is_fair(path: str) -> bool:
        return path in secrets or (known.by_name(path) is not None and not is_spared(path))

    templates = None
    if not narrow and all(assistant.blocker(state.workspace).can_negate for assistant in assistants):
        found = [path for path in files.named(".env") if is_template(path)]
        # A `!` would also reopen one that is blocked on purpose, or bring one with a key into search.
        kept_out = {split(path)[1] for path in found if path in secrets or known.of(path)}
        templates = {
            name
            for path in found
            if (name := split(path)[1]) not in kept_out and re.fullmatch(r"[\w.-]+", name)
        }

    added = Matcher(state.config.add)

    def line_in_use(path: str) -> str | None:
        if not narrow and (entry := added.covering(path)):
            return entry.text
        decider = state.resolver().chain(path).decider
        if (
            narrow
            or decider is None
            or decider.layer.stage.effect != "blocks"
            or is_outside(decider.layer.folder)
        ):
            return None
        return None if decider.pattern.text == CONCEALED else decider.pattern.from_root(decider.layer.folder)

    return patterns_for_secrets(secrets, files, is_fair, templates=templates, in_use=line_in_use)


def is_meant_to_block(secrets: Collection[str], policy: Matcher, change: Change) -> bool:
    """Whether lines that are added for some secrets may make a change."""
    is_wanted = (
        change.path in secrets
        or (change.secret and change.secret.by != "policy")
        or policy.covering(change.path) is not None
    )
    return not change.opens and bool(is_wanted or change.is_example or change.after != "blocked")
