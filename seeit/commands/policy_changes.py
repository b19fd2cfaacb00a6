"""How a change weakens `seeit.toml`, which would otherwise switch the gate off unseen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.in_use import held_to_policy
from seeit.changes.examples import ANY_FILE, FILLERS, examples
from seeit.core.config import Config
from seeit.ignore.dialects import GIT
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import Pattern, parse_patterns

# The rules that stop a commit from exposing a secret.
_GUARDS = ("expectation", "exposed-secret", "new-exposure")


class PolicyChange(NamedTuple):
    """`key` is the list that changed, such as `expect.blocked`."""

    file: str
    key: str
    entry: str
    message: str

    @property
    def drops_a_block(self) -> bool:
        if self.key == "check.disable":
            return self.entry in _GUARDS
        if self.key in ("check.exclude", "secrets.clear"):
            # An entry for every file does what switching the guards off does.
            return Matcher([self.entry]).covering(ANY_FILE) is not None
        return self.key in ("expect.blocked", "expect.assistants")


def weakenings(old: Config, new: Config, in_use: Sequence[Assistant]) -> list[PolicyChange]:
    file = new.file or old.file
    cause = "" if new.file else f", as the policy in {old.file} is gone or cannot be read"
    found = [
        *(
            ("expect.blocked", each, "is no longer expected to be blocked")
            for each in _lost(old.blocked, new.blocked)
        ),
        *(
            ("expect.assistants", each, "is no longer held to the policy")
            for each in _dropped_assistants(old, new, in_use)
        ),
        *(
            ("expect.findable", each, "is no longer expected to be findable")
            for each in _lost(old.findable, new.findable)
        ),
        *(
            ("secrets.add", each, "no longer counts as a secret")
            for each in _lost(old.add, new.add + new.blocked)
        ),
        *(
            ("secrets.clear", each, "is cleared: it no longer counts as a secret")
            for each in _lost(new.clear, old.clear)
        ),
        *(("check.exclude", each, "is excluded from findings") for each in _lost(new.exclude, old.exclude)),
        *(("check.disable", each, "is switched off") for each in new.disable if each not in old.disable),
        *(("check.enable", each, "is switched off") for each in old.enable if each not in new.enable),
    ]
    return [PolicyChange(file, key, entry, f"`{entry}` {message}{cause}") for key, entry, message in found]


def _lost(old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[str]:
    """The entries whose paths the old lines take in, and the new ones do not."""
    if old == new:
        return
    before, after = Matcher(old), Matcher(new)

    def loses(pattern: Pattern) -> bool:
        paths = examples(pattern, (*FILLERS, ""))
        return any(before.covering(path) and not after.covering(path) for path in paths)

    entries = [pattern for pattern in parse_patterns(enumerate(old), GIT) if not pattern.negated]
    entries += (pattern for pattern in parse_patterns(enumerate(new), GIT) if pattern.negated)
    yield from dict.fromkeys(pattern.text.removeprefix("!") for pattern in filter(loses, entries))


def _dropped_assistants(old: Config, new: Config, in_use: Sequence[Assistant]) -> list[str]:
    if not (old.blocked and new.blocked):
        return []
    return [each.name for each in held_to_policy(old, in_use) if each not in held_to_policy(new, in_use)]
