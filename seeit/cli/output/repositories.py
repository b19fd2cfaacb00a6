"""The overview of several repositories: a table with the worst first, and then the reasons."""

from collections import Counter
from collections.abc import Iterator, Sequence

from seeit.cli.output import overview_sentences as words
from seeit.cli.output import phrases
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, asides, item, row, section, table
from seeit.commands.overview import Overview, SecretFile
from seeit.core.model import EVERY_WAY
from seeit.core.words import counted, listed, why_secret

_MOST_FILES = 3
_MOST_FINDINGS = 3
_NOT_SEARCHED = "not searched"
_HEADERS = (
    "repository",
    "open secrets",
    "blocked secrets",
    "ways round blocks",
    _NOT_SEARCHED,
    "errors",
    "warnings",
    "always sent",
    "assistants",
)


def repository_rows(results: Sequence[Overview]) -> Iterator[Row]:
    ranked = worst_first(results)
    headers, rows = summary(ranked)
    yield row(prose=headline(ranked))
    yield from section("", table(rows, headers))
    for result in ranked:
        if reasons := list(_reasons(result)):
            yield from (BLANK, row(Span(result.name, "bold")), *reasons)
    yield from section("", (row(prose=sentence) for sentence in words.several_leaks_sentences(ranked)))
    yield from asides(phrases.notices_of(ranked))


def worst_first(results: Sequence[Overview]) -> list[Overview]:
    return sorted(results, key=_badness, reverse=True)


def _badness(result: Overview) -> tuple[int, ...]:
    """One real key outweighs any number of empty files, and so does a place that was not searched."""
    severities = Counter(finding.severity for finding in result.findings)
    return (
        bool(result.leaks and result.leaks.has_leaks),
        sum(bool(file.keys) for file in result.open_secrets),
        sum(not file.is_empty for file in result.open_secrets),
        bool(result.failure),
        sum(not file.is_empty for file in _got_round(result)),
        len(result.coverage.gaps),
        len(result.open_secrets),
        severities["error"],
        severities["warning"],
    )


def _got_round(result: Overview) -> list[SecretFile]:
    """The secrets that are blocked, and can be reached all the same."""
    return [file for file in result.secrets if file.ways_round_blocks and not file.is_open]


def headline(results: Sequence[Overview]) -> str:
    exposed = sum(bool(result.open_secrets) for result in results)
    failed = sum(bool(result.failure) for result in results)
    said = f"An assistant can read a secret in {exposed:,} of {counted(len(results) - failed, 'repository')}"
    said += phrases.but_for_gaps(*(result.coverage for result in results))
    if with_ways := sum(bool(result.ways_round_blocks) for result in results):
        said += f". In {with_ways:,}, there is a way round the block of a secret"
    if leaked := [result.name for result in results if result.leaks and result.leaks.has_leaks]:
        said += f". A secret has gone into a chat in {listed(leaked, 10)}"
    return f"{said}; {failed:,} could not be read." if failed else f"{said}."


def summary(results: Sequence[Overview]) -> tuple[list[str], list[list[Cell]]]:
    """The table's headers and rows."""
    has_gaps = any(result.coverage.gaps for result in results)
    headers = [header for header in _HEADERS if has_gaps or header != _NOT_SEARCHED]
    records = (dict(zip(_HEADERS, _cells(result), strict=True)) for result in results)
    return headers, [[record[header] for header in headers] for record in records]


def _cells(result: Overview) -> list[Cell]:
    if result.failure:
        return [result.name, *["?"] * (len(_HEADERS) - 1)]
    exposed = len(result.open_secrets)
    ways = {way.way for way in result.ways_round_blocks}
    severities = Counter(finding.severity for finding in result.findings)
    return [
        result.name,
        exposed,
        len(result.secrets) - exposed,
        ", ".join(way for way in EVERY_WAY if way in ways) or "none",
        counted(len(result.coverage.gaps), "path") if result.coverage.gaps else "none",
        severities["error"],
        severities["warning"],
        counted(max(sum(part.bytes or 0 for part in load) for _, load in result.loads), "byte"),
        ", ".join(assistant.name for assistant in result.assistants),
    ]


def why_it_counts(file: SecretFile) -> str:
    """Words that can follow a secret's name."""
    if file.is_empty:
        return f"{why_secret(file.secret)}, and is empty"
    return why_secret(file.keys or file.secret)


def _reasons(result: Overview) -> Iterator[Row]:
    if result.failure:
        yield _reason("not read", f"{result.failure}.", "error")
    for file in result.open_secrets[:_MOST_FILES]:
        yield _reason("open", f"{file.path} {why_it_counts(file)}.", "error")
    if others := result.open_secrets[_MOST_FILES:]:
        yield _reason("open", f"{listed([file.path for file in others])}.", "error")
    if files := _got_round(result):
        ways = phrases.still_open_phrase([way for file in files for way in file.ways_round_blocks])
        yield _reason("blocked", f"{listed([file.path for file in files])} {ways}.", "warning")
    if result.coverage.gaps:
        yield _reason(_NOT_SEARCHED, f"{listed(result.coverage.gaps)}.", "warning")
    serious = [finding for finding in words.by_rule(result.findings) if finding.severity != "note"]
    # The open secrets are named above.
    serious = [finding for finding in serious if finding.rule != "exposed-secret" or not result.open_secrets]
    for finding in serious[:_MOST_FINDINGS]:
        places = listed(list(dict.fromkeys(place.file for place in finding.places)))
        yield _reason(finding.severity, f"{finding.consequence} ({places}).", finding.severity)
    yield from phrases.more_in_json(len(serious) - _MOST_FINDINGS, "    ")


def _reason(label: str, prose: str, style: str) -> Row:
    return item(Span(f"{label}: ", style), prose=prose)
