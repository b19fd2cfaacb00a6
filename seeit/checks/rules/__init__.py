"""The rules of `seeit check`: one module each, named after its id."""

from seeit.checks.rule import Rule
from seeit.checks.rules import (
    bad_encoding,
    blocked_instructions,
    cancelled_negation,
    dead_negation,
    disputed_pattern,
    duplicate_line,
    expectation,
    exposed_secret,
    inert_rule_file,
    inline_comment,
    misnamed_file,
    placebo_file,
    reopened_secret,
    shadowed_line,
    swallowed_source,
    unescaped_brackets,
    unmatchable_pattern,
    unused_pattern,
    void_settings,
)

_MODULES = (
    dead_negation,
    inline_comment,
    unmatchable_pattern,
    unescaped_brackets,
    bad_encoding,
    misnamed_file,
    expectation,
    void_settings,
    exposed_secret,
    reopened_secret,
    cancelled_negation,
    swallowed_source,
    blocked_instructions,
    inert_rule_file,
    placebo_file,
    disputed_pattern,
    duplicate_line,
    shadowed_line,
    unused_pattern,
)
RULES: dict[str, Rule] = {module.RULE.id: module.RULE for module in _MODULES}
