"""Wording that several reports share."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from seeit.assistants.base import Assistant
from seeit.cli.output.terminal import BLANK, Row, detail, labelled, row
from seeit.core.model import ACCESSES, Answer, ChatInfo, Dispute, OpenWay
from seeit.core.records import grouped
from seeit.core.words import counted, joined, listed, ways_phrase
from seeit.secrets.decision import Coverage

if TYPE_CHECKING:
    from seeit.commands.check import CheckResult
    from seeit.commands.overview import Overview

SHORT_ID = 8
# What "nothing is open" rests on.
ASSUMPTIONS = (
    "That holds for a start in the project's root. It leaves out MCP servers, what you approve outside the "
    "project, and keys in old versions of ordinary files."
)


def chat_name(chat: ChatInfo, *, short: bool = False) -> str:
    if chat.name:
        return f'"{chat.name}"'
    return f"chat {chat.id[:SHORT_ID]}" if short and chat.id.count("-") > 2 else f"chat {chat.id}"


def window_share(chat: ChatInfo) -> float | None:
    return chat.tokens_used / chat.token_limit if chat.tokens_used and chat.token_limit else None


def chat_phrase(chat: ChatInfo) -> str:
    parts = [chat_name(chat)]
    if chat.mode:
        parts.append(f"{chat.mode.capitalize()} mode")
    if share := window_share(chat):
        parts.append(f"window {share:.0%} full")
    elif chat.tokens_used:
        parts.append(f"{counted(chat.tokens_used, 'token')} in the window")
    if chat.caveat:
        parts.append(chat.caveat)
    return ", ".join(parts)


def when(chat: ChatInfo) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(chat.updated)) if chat.updated else ""


def capitalized(sentence: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone, and also a path or a setting's name."""
    if re.match(r"\S*(?:[/_A-Z]|\.\w)", sentence):
        return sentence
    return sentence[0].upper() + sentence[1:]


def counts_phrase(counts: Mapping[str, int]) -> str:
    phrase = ", ".join(f"{counts[access]:,} {access}" for access in ACCESSES)
    skipped = counts["folders_not_entered"]
    return phrase + (f"; {counted(skipped, 'excluded folder')} not entered or counted" if skipped else "")


def shared_disputes(disputes: Counter[Dispute], mark: str = "") -> Iterator[Row]:
    """Each dispute once, however many entries carry it."""
    yield BLANK
    for dispute, number in disputes.most_common():
        message = f"{counted(number, 'entry')} may be {dispute.access}, as {dispute.message}."
        yield labelled(f"{mark}Disputed", message)


def titles_of(assistants: Iterable[Assistant]) -> str:
    return joined(assistant.title for assistant in assistants)


def more_in_json(number: int, indent: str) -> Iterator[Row]:
    if number > 0:
        yield Row((indent,), f"and {number:,} more (--format json lists them)", "item")


def exposure(answer: Answer) -> tuple[int, bool, bool]:
    """A key that sorts the most exposed answer first."""
    order = ("leaked", "present", "summarized", "findable", "hidden", "blocked")
    ways = {way.way for way in answer.open_ways}
    return order.index(answer.verdict), "search" not in ways, "mention" not in ways


def ways_round_the_block(answer: Answer) -> list[OpenWay]:
    """The ways to name beside the word "blocked". Unless it is a secret, only the everyday ones count."""
    ways = [way for way in answer.open_ways if way.way != "read"]
    return ways if answer.secret else [way for way in ways if way.way in ("search", "mention")]


def blocked_phrase(ways: Iterable[OpenWay]) -> str:
    """`blocked`, or `blocked (open: git?; guarded: terminal)`. A `?` marks a way that may be closed."""
    names = grouped(
        ("guarded" if way.guard else "open", way.way if way.certain else f"{way.way}?")
        for way in ways
        if way.way != "read"
    )
    said = "; ".join(f"{state}: {', '.join(names[state])}" for state in ("open", "guarded") if state in names)
    return f"blocked ({said})" if said else "blocked"


def guard_sentence(ways: Sequence[OpenWay]) -> str:
    """What the guard does to a file's keys. It is empty if the guard covers none of the ways."""
    covered = grouped((way.guard, way.way) for way in ways if way.guard)
    clauses = [
        f"{verb} {ways_phrase(covered[cover])}"
        for cover, verb in (("masked", "masks its keys in"), ("stopped", "stops them in"))
        if cover in covered
    ]
    rest = [way.way for way in ways if not way.guard]
    gap = f" It does not cover {ways_phrase(rest, 'or')}." if rest else ""
    return f"The guard {', and '.join(clauses)}.{gap}" if clauses else ""


def still_open_phrase(ways: Sequence[OpenWay]) -> str:
    """`can still get through the terminal and git`. There must be at least one way."""
    certain = {way.way for way in ways if way.certain}
    doubtful = {way.way for way in ways} - certain
    if not certain:
        return f"may still get through {ways_phrase(doubtful, 'or')}"
    perhaps = f", and perhaps {ways_phrase(doubtful, 'or')}" if doubtful else ""
    return f"can still get through {ways_phrase(certain)}{perhaps}"


def verdict_phrase(answer: Answer) -> str:
    return blocked_phrase(ways_round_the_block(answer)) if answer.verdict == "blocked" else answer.verdict


def coverage_sentence(coverage: Coverage) -> str:
    how = f", and by the contents of {coverage.contents}" if coverage.contents else " only"
    said = [f"Secrets were detected by file name{how}.", _gaps_sentence(coverage), samples_sentence(coverage)]
    return " ".join(filter(None, said))


def samples_sentence(coverage: Coverage) -> str:
    files = f"{counted(len(coverage.samples), 'file')} ({listed(coverage.samples, 2)})"
    return f"Sample keys in {files} are not counted as secrets." if coverage.samples else ""


def _gaps_sentence(coverage: Coverage) -> str:
    return f"These could not be searched in full: {listed(coverage.gaps)}." if coverage.gaps else ""


def coverage_rows(coverage: Coverage) -> Iterator[Row]:
    """What was not searched for secrets. How the rest was searched is a detail."""
    if not coverage.contents:
        yield row(prose="Secrets were detected by file name only.")
    if coverage.gaps:
        yield row(prose=_gaps_sentence(coverage))
    if coverage.contents:
        yield detail(coverage_sentence(coverage._replace(gaps=())))


def searched_phrase(coverage: Coverage) -> str:
    """`12 files searched`, for the brackets after a clean result."""
    return f"{coverage.contents} searched" if coverage.contents else "file names only"


def but_for_gaps(*coverages: Coverage) -> str:
    """Words to add to a clean result, if some paths could not be searched."""
    gaps = sum(len(coverage.gaps) for coverage in coverages)
    return f", but {counted(gaps, 'path')} could not be searched" if gaps else ""


def notices_of(results: Sequence["CheckResult | Overview"]) -> list[str]:
    """The notices of some results. With several folders, each notice starts with its folder's name."""
    notices = ((result.name, notice) for result in results for notice in result.notices)
    return [f"{name}: {notice}" if name else notice for name, notice in notices]


def failures_of(results: Sequence["CheckResult | Overview"]) -> list[str]:
    if failures := [f"{result.name}: {result.failure}" for result in results if result.failure]:
        return [f"this is not a clean result, because these were not checked: {listed(failures)}"]
    return []
