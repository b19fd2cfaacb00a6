"""`seeit overview`, for a terminal, for Markdown and as JSON. The page takes its sentences from here too."""

from collections.abc import Iterator, Sequence

from seeit.cli.output.check_formats import finding_record
from seeit.cli.output.json_records import Record, chat_record, coverage_fields, secret_record
from seeit.cli.output.leaks import leaks_headline, leaks_json
from seeit.cli.output.phrases import (
    but_for_gaps,
    chat_phrase,
    coverage_sentence,
    more_in_json,
    notices_of,
    titles_of,
    when,
)
from seeit.cli.output.startup import load_phrases, standing_records
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, asides, item, paragraph, row, section, table
from seeit.commands.overview import Exposure, Overview, SecretFile
from seeit.core.model import SEVERITIES, Finding, Severity
from seeit.core.words import counted, joined, listed

_MOST_ROWS = 5
_MOST_FINDINGS = 4
TABLE_HEADERS = (
    "repository",
    "open secrets",
    "blocked secrets",
    "errors",
    "warnings",
    "always sent",
    "assistants",
)


def headline(result: Overview) -> str:
    exposed, doubts = result.open_secrets, []
    if exposed:
        readers = [
            one for at, one in enumerate(result.assistants) if any(each.open_to[at] for each in exposed)
        ]
        word = "and" if len({each.open_to for each in exposed}) == 1 else "or"
        titles = joined((each.title for each in readers), word)
        said = f"{counted(len(exposed), 'secret file')} can be read by {titles}"
    elif result.secrets:
        each = "it" if len(result.secrets) == 1 else "each"
        said = f"seeit found {counted(len(result.secrets), 'secret file')}, and {each} is blocked"
        if searched := result.searched_secrets:
            is_sure = all("search shows it" in each.states for each in searched)
            shows = "still shows" if is_sure else "may still show"
            doubts.append(f"an ordinary search {shows} {listed([each.path for each in searched], 2)}")
        if disputed := sum(each.is_disputed for each in result.secrets):
            doubts.append(f"{counted(disputed, 'block')} {'is' if disputed == 1 else 'are'} disputed")
    else:
        said = "No secret file was found"
    if gaps := but_for_gaps(result.coverage):
        doubts.append(gaps.removeprefix(", but "))
    said += f", but {joined(doubts)}" if doubts else ""
    if result.leaks and result.leaks.has_leaks:
        said = f"A secret has gone into a chat. {said}"
    return f"{said}. {_findings_sentence(result)}"


def _findings_sentence(result: Overview) -> str:
    numbers = (counted(number, each) for each in SEVERITIES[:2] if (number := _number_of(result, each)))
    return f"The check has {' and '.join(numbers) or 'no errors or warnings'}."


def _number_of(result: Overview, severity: Severity) -> int:
    return sum(each.severity == severity for each in result.findings)


def state_word(state: Exposure, file: SecretFile) -> str:
    word = f"blocked ({state})" if state.startswith("search") else state
    return f"{word}*" if file.is_disputed and word.startswith("blocked") else word


def chat_sentences(result: Overview, *, with_title: bool = True) -> list[str]:
    """Describes the latest chat. Pass `with_title=False` for output that is meant to be shared."""
    latest = "No chat of this project was found."
    if result.chat:
        writer, chat = result.chat
        chat = chat if with_title else chat._replace(name="")
        whose = ", ".join(filter(None, [writer.title, when(chat)]))
        latest = f"The latest chat is {chat_phrase(chat).removeprefix('chat ')} ({whose})."
    return [latest, _leaks_sentence(result)]


def _leaks_sentence(result: Overview) -> str:
    if not result.with_leaks:
        return "The chats were not searched for leaks; --leaks does that."
    if result.leaks is None:
        return "There is no chat store to search for leaks."
    line = leaks_headline(result.leaks)
    return "".join(each if isinstance(each, str) else each.text for each in (*line.spans, line.prose))


def several_leaks_sentences(results: Sequence[Overview]) -> list[str]:
    """The leaks of each folder apart, so that one with unreadable chats does not look clean."""
    searched = [f"{each.name}: {_leaks_sentence(each)}" for each in results if each.with_leaks]
    return searched or ["The chats were not searched for leaks."]


def method_sentence(result: Overview) -> str:
    limit = "A block stops an assistant's read tool, and may not stop its terminal."
    return f"{coverage_sentence(result.coverage)} {limit}"


def findings_sentence(result: Overview) -> str:
    others = f", and cover {titles_of(result.other_assistants)} too" if result.other_assistants else ""
    return f"These findings of `seeit check` are for every clone. They leave out your own settings{others}."


def overview_rows(results: Sequence[Overview]) -> Iterator[Row]:
    yield Row(prose="seeit overview", kind="title")
    if len(results) > 1:
        yield row(prose=several_headline(results))
        yield from section("", table(list(map(summary_row, results)), TABLE_HEADERS))
        yield from section("", (row(prose=each) for each in several_leaks_sentences(results)))
        yield from asides(notices_of(results))
        return
    (result,) = results
    yield row(Span(result.title, "bold"), "  ", prose=headline(result))
    yield row(prose=f"Assistants in use: {titles_of(result.assistants)}.")
    yield from _secrets(result)
    yield from _findings(result)
    yield from paragraph("Every request starts with:")
    yield from (
        item(prose=f"{titles_of(whom)}: {said}.") for said, whom in load_phrases(result.loads).items()
    )
    command, what = result.next_step
    yield from (BLANK, row(prose=" ".join(chat_sentences(result))), row(prose=method_sentence(result)), BLANK)
    yield from asides(result.notices)
    yield row(prose=f"Next: `{command}` {what}.")


def _secrets(result: Overview) -> Iterator[Row]:
    rows: list[list[Cell]] = []
    for each in result.secrets[:_MOST_ROWS]:
        cells = (
            Span(state_word(one, each), "findable" if one == "blocked" else "error") for one in each.states
        )
        rows.append([*cells, each.path])
    yield from section("Secrets:", table(rows, [*(each.name for each in result.assistants), "file"], "    "))
    yield from more_in_json(len(result.secrets) - len(rows), "    ")


def by_rule(findings: Sequence[Finding]) -> list[Finding]:
    """Merges the findings of each rule into one. `check` gives some rules a finding for each file."""
    merged: dict[tuple[str, Severity], Finding] = {}
    for each in findings:
        first = merged.get((each.rule, each.severity), each._replace(places=()))
        merged[each.rule, each.severity] = first._replace(places=first.places + each.places)
    return list(merged.values())


def _findings(result: Overview) -> Iterator[Row]:
    serious = [each for each in by_rule(result.findings) if each.severity != "note"]
    yield from paragraph(findings_sentence(result)) if serious else ()
    for each in serious[:_MOST_FINDINGS]:
        first, *others = each.places
        rest = f", and {len(others):,} more" if others else ""
        said = f"{each.consequence}: {first.detail}{rest}."
        yield item(Span(f"{each.severity}: ", each.severity), prose=said)
    yield from more_in_json(len(serious) - _MOST_FINDINGS, "    ")


def several_headline(results: Sequence[Overview]) -> str:
    exposed = sum(bool(each.open_secrets or each.searched_secrets) for each in results)
    failed = sum(bool(each.failure) for each in results)
    said = f"An assistant can see a secret in {exposed:,} of {counted(len(results) - failed, 'repository')}"
    said += but_for_gaps(*(each.coverage for each in results))
    if leaked := [each.name for each in results if each.leaks and each.leaks.has_leaks]:
        said += f". A secret has gone into a chat in {listed(leaked, 10)}"
    return f"{said}; {failed:,} could not be read." if failed else f"{said}."


def summary_row(result: Overview) -> list[Cell]:
    if result.failure:
        return [result.name, *"?????", f"not read: {result.failure}"]
    exposed = len({each.path for each in (*result.open_secrets, *result.searched_secrets)})
    size = max(sum(each.bytes or 0 for each in load) for _, load in result.loads)
    numbers = exposed, len(result.secrets) - exposed, *(_number_of(result, each) for each in SEVERITIES[:2])
    return [result.name, *numbers, counted(size, "byte"), ", ".join(each.name for each in result.assistants)]


def overview_json(results: Sequence[Overview]) -> Record:
    if len(results) == 1:
        return _fields(results[0])
    records = (
        {"path": each.name, "failure": each.failure or None, **({} if each.failure else _fields(each))}
        for each in results
    )
    return {"repositories": records}


def _fields(result: Overview) -> Record:
    """The JSON fields. Each part has the same records as the command that it comes from."""
    names, leaks = [each.name for each in result.assistants], result.leaks
    return {
        "assistants": names,
        **coverage_fields(result.coverage),
        "secrets": [
            secret_record(each.path, each.secret)
            | {
                "access": dict(zip(names, each.accesses, strict=True)),
                "exposed": each.is_open,
                "searched": each.is_searched,
                "disputed": each.is_disputed,
            }
            for each in result.secrets
        ],
        "standing": standing_records(result.loads),
        "chat": result.chat and chat_record(result.chat[1]) | {"assistant": result.chat[0].name},
        "leaks": leaks and leaks_json(leaks),
        "next": result.next_step[0],
        "findings": list(map(finding_record, result.findings)),
    }
