"""The rules of `seeit check`, by topic. This is the order in which the manual lists them."""

from seeit.commands.check.rule import Rule
from seeit.commands.check.rules import (
    expectation,
    exposed_secret,
    files,
    instructions,
    lines,
    negations,
    new_exposure,
    unneeded,
)

_IN_ORDER = (
    negations.DEAD_NEGATION,
    lines.INLINE_COMMENT,
    lines.UNMATCHABLE_PATTERN,
    lines.UNESCAPED_BRACKETS,
    files.BAD_ENCODING,
    files.MISNAMED_FILE,
    expectation.EXPECTATION,
    files.VOID_SETTINGS,
    exposed_secret.EXPOSED_SECRET,
    negations.REOPENED_SECRET,
    new_exposure.NEW_EXPOSURE,
    negations.CANCELLED_NEGATION,
    lines.SWALLOWED_SOURCE,
    instructions.BLOCKED_INSTRUCTIONS,
    instructions.INERT_RULE_FILE,
    instructions.UNMATCHED_GLOBS,
    instructions.BAD_FRONT_MATTER,
    instructions.BROKEN_LINK,
    files.PLACEBO_FILE,
    files.UNREAD_CONFIG,
    lines.DISPUTED_PATTERN,
    unneeded.DUPLICATE_LINE,
    unneeded.SHADOWED_LINE,
    unneeded.UNUSED_PATTERN,
)
RULES: dict[str, Rule] = {rule.id: rule for rule in _IN_ORDER}
