"""A trail, told as reasons: the line that settles each stage, and each `!` that lost."""

from collections.abc import Iterator
from typing import NamedTuple

from seeit.ignore.pattern import Pattern
from seeit.ignore.policy import Layer, Match
from seeit.ignore.precedence import contest_of, exclusions, lifter_of, winners
from seeit.ignore.trail import Trail
from seeit.model import Reason, location

_VERBS = {"blocks": "blocks", "hides": "hides", "asks": "makes the assistant ask before reading"}


class _Level(NamedTuple):
    """`folder` is None at the level of the path itself."""

    folder: str | None
    matches: tuple[Match, ...]
    winners: list[Match]
    standing: list[Match]


def reasons_for(trail: Trail, marks: tuple[str, ...]) -> tuple[Reason, ...]:
    """`marks` names the folder of each level; a level beyond them is the path itself."""
    steps = trail.levels()
    levels = [
        _Level(folder, step.matches, winners(step.matches), exclusions(step.matches))
        for step, folder in zip(steps, [*marks, None], strict=False)
    ]
    everything = [match for level in levels for match in level.standing]
    told: dict[tuple[Layer, Pattern], Reason] = {}
    above: dict[object, tuple[Match, str | None]] = {}
    for level in levels:
        for layer, pattern, reason in _tell(level, above, everything):
            if reason.applied or (layer, pattern) not in told:
                told[layer, pattern] = reason
        for match in level.standing:
            above.setdefault(contest_of(match.layer), (match, level.folder))
    deciding = told.get(trail.decider[:2]) if trail.decider else None
    return tuple(sorted(told.values(), key=lambda reason: (reason is not deciding, not reason.applied)))


def _tell(
    level: _Level, above: dict[object, tuple[Match, str | None]], everything: list[Match]
) -> Iterator[tuple[Layer, Pattern, Reason]]:
    for match in level.matches:
        layer, pattern, overruled = match
        outcome: tuple[bool, str] | None
        if pattern.negated:
            outcome = _negation(match, level, list(above.values()), everything)
        elif contest_of(layer) in above or match not in level.winners:
            outcome = None
        else:
            outcome = _exclusion(match, level)
        if outcome:
            yield layer, pattern, _reason(layer, pattern, *outcome)
        if overruled and overruled.negated and outcome and not layer.stage.dormant:
            message = f"does nothing here: line {pattern.line} comes later and excludes it again"
            yield layer, overruled, _reason(layer, overruled, False, message)


def _exclusion(match: Match, level: _Level) -> tuple[bool, str]:
    stage = match.layer.stage
    if stage.dormant:
        return False, f"would match {_subject(level.folder)}, but {stage.dormant}"
    if lifter := lifter_of(match, level.winners):
        return False, f"is lifted by {place_of(lifter)}{stage.when_lifted}"
    return True, f"{_VERBS[stage.effect]} {_subject(level.folder)}"


def _negation(
    match: Match, level: _Level, above: list[tuple[Match, str | None]], everything: list[Match]
) -> tuple[bool, str] | None:
    layer = match.layer
    if layer.stage.dormant:
        return None
    lifted = [
        rival for rival in level.winners if not rival.pattern.negated and lifter_of(rival, [match]) is match
    ]
    for outer, folder in above:
        lifts_a_block = any(rival.layer.stage.effect == "blocks" for rival in lifted)
        same_contest = contest_of(outer.layer) == contest_of(layer)
        if same_contest or (layer.stage.kind in outer.layer.stage.lifted_by and not lifts_a_block):
            return False, f"does nothing: {place_of(outer)} excludes {folder}, which is never entered"
    for rival in everything:
        if rival.layer is not layer and rival.layer.stage.independent and layer.stage.independent:  # noqa: SIM102
            if rival.layer.stage.effect == layer.stage.effect:
                return False, f"does nothing: a ! cannot undo another file, and {place_of(rival)} excludes it"
    if match not in level.winners:
        winner = next(rival for rival in level.winners if contest_of(rival.layer) == contest_of(layer))
        return None if winner.pattern.negated else (False, f"does nothing: {place_of(winner)} outranks it")
    return _live_negation(match, level, lifted)


def _live_negation(match: Match, level: _Level, lifted: list[Match]) -> tuple[bool, str] | None:
    names = [place_of(rival) for rival in lifted]
    if level.folder is not None:
        return (True, f"lifts {' and '.join(names)} for {level.folder}") if names else None
    if match.overruled:
        names.insert(0, f"line {match.overruled.line} ({match.overruled.text})")
    message = f"lifts {' and '.join(names)}" if names else "lets it through"
    if level.standing:
        message += f", but cannot lift {place_of(level.standing[0])}"
    return True, message


def _subject(folder: str | None) -> str:
    return "it" if folder is None else f"its folder, {folder}"


def place_of(match: Match) -> str:
    return location(match.layer.file, match.pattern.line)


def _reason(layer: Layer, pattern: Pattern, applied: bool, message: str) -> Reason:
    stage = layer.stage
    effect = "reincludes" if pattern.negated else stage.effect
    evidence = stage.nested if stage.nested and layer.folder else stage.evidence
    return Reason(stage.name, effect, evidence, message, applied, layer.file, pattern.line or None, pattern.text)
