"""Which of the patterns that match one name, at one level of a path, has the last word."""

from collections.abc import Iterable

from seeit.ignore.policy import ACCESS_OF, Alternative, Layer, Match, Matches
from seeit.model import STRICTNESS, Access


def in_variant(matches: Matches, variant: str = "") -> Matches:
    """The matches of one way to read the files. The main way is the empty variant."""
    return tuple(
        [
            match
            for match in matches
            if match.layer.variant == variant
            or (not match.layer.variant and variant not in match.layer.other_variants)
        ]
    )


def competition_of(layer: Layer) -> object:
    """Layers with the same value compete, and the innermost one that matches wins."""
    return layer if layer.stage.independent else layer.stage.kind


def winners(matches: Iterable[Match]) -> list[Match]:
    return list({competition_of(match.layer): match for match in matches}.values())


def lifter_of(match: Match, rivals: list[Match]) -> Match | None:
    """The `!` from another stage that lifts an exclusion."""
    lifted_by = match.layer.stage.lifted_by
    for rival in rivals:
        if (
            rival.pattern.negated
            and rival.layer.stage.kind in lifted_by
            and not rival.layer.stage.disabled_because
        ):
            return rival
    return None


def exclusions(matches: Iterable[Match]) -> list[Match]:
    """The exclusions that stand. Each is final for everything beneath it."""
    rivals = winners(matches)
    return [
        match
        for match in rivals
        if not (match.pattern.negated or match.layer.stage.disabled_because or lifter_of(match, rivals))
    ]


def access_of(match: Match) -> Access:
    return ACCESS_OF[match.layer.stage.effect]


def strictness_by_alternative(alternatives: Iterable[Alternative], matches: Matches) -> list[int]:
    main = in_variant(matches)
    # Most alternatives leave most levels as they are.
    known: dict[Matches, int] = {}
    strictness = []
    for alternative in alternatives:
        own = in_variant(matches, alternative.variant) if alternative.variant else main
        own = tuple(alternative.rewrite_matches(own)) if alternative.rewrite_matches else own
        if own not in known:
            known[own] = max((STRICTNESS[access_of(match)] for match in exclusions(own)), default=0)
        strictness.append(known[own])
    return strictness
