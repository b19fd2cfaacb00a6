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
    negations.dead_negation,
    lines.inline_comment,
    lines.unmatchable_pattern,
    lines.unescaped_brackets,
    files.bad_encoding,
    files.misnamed_file,
    expectation.expectation,
    files.void_settings,
    exposed_secret.exposed_secret,
    negations.reopened_secret,
    new_exposure.new_exposure,
    negations.cancelled_negation,
    lines.swallowed_source,
    instructions.blocked_instructions,
    instructions.inert_rule_file,
    instructions.unmatched_globs,
    instructions.bad_front_matter,
    instructions.unscoped_rule,
    instructions.broken_link,
    files.placebo_file,
    files.unread_config,
    lines.disputed_pattern,
    unneeded.duplicate_line,
    unneeded.shadowed_line,
    unneeded.unused_pattern,
)
RULES: dict[str, Rule] = {rule.id: rule for rule in _IN_ORDER}
