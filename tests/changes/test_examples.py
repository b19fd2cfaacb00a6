from itertools import product
from random import Random

import pytest

from seeit.changes.examples import common_path
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import Pattern


@pytest.mark.parametrize("seed", range(5))
def test_two_patterns_have_a_common_path_exactly_if_some_path_matches_both(seed):
    random = Random(seed)
    globs = ["a", "b", "*", "a*", "*b", "?", "[ab]", "**"]
    paths = ["/".join(parts) for depth in range(1, 7) for parts in product(["a", "b", "ab"], repeat=depth)]
    for _ in range(30):
        lines = [
            "/" + "/".join([*random.choices(globs, k=random.randint(0, 2)), random.choice(globs[:-1])])
            for _ in "ab"
        ]
        matchers = [Matcher([line]) for line in lines]
        found = common_path(*(Pattern(0, line).segments for line in lines))
        candidates = ["/".join(found)] if found else paths
        assert any(all(matcher.names(path) for matcher in matchers) for path in candidates) == bool(found), (
            lines
        )
