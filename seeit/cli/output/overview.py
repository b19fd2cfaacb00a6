"""`seeit overview`, for a terminal, for Markdown and as JSON. The page takes its sentences from here too."""

import json
import os
from collections.abc import Iterator, Sequence

from seeit.cli.output.check_formats import finding_record
from seeit.cli.output.json_records import Record, chat_record, document, secret_record
from seeit.cli.output.leaks import leak_record, leaks_fields, leaks_headline
from seeit.cli.output.phrases import chat_phrase, more_in_json, titles_of, when
from seeit.cli.output.startup import load_phrases, standing_record
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, item, row, table
from seeit.commands.check import CheckResult
from seeit.commands.overview import Overview, SecretFile
from seeit.core.model import SEVERITIES, Access, Finding, Severity
from seeit.core.words import counted, joined, listed

_MOST_ROWS = 5
_MOST_FINDINGS = 4
TABLE_HEADERS = (
    "repository",
    "open secrets",
    "blocked secrets",
    "errors",
    "warnings",
    "standing load",
    "assistants",
)


def headline(result: Overview) -> str:
    exposed = result.open_secrets
    readers = [one for at, one in enumerate(result.assistants) if any(each.open_to[at] for each in exposed)]
    if exposed:
        word = "and" if len({each.open_to for each in exposed}) == 1 else "or"
        titles = joined((each.title for each in readers), word)
        said = f"{counted(len(exposed), 'secret file')} can be read by {titles}"
    elif result.secrets:
        disputed = sum(each.is_disputed for each in result.secrets)
        said = f"Every secret file that was found ({len(result.secrets):,}) is blocked"
        said += (
            f", but {counted(disputed, 'block')} {'is' if disputed == 1 else 'are'} disputed"
            if disputed
            else ""
        )
    else:
        said = "No secret file was found"
    if result.leaks and result.leaks.has_leaks:
        said = f"A secret has gone into a chat. {said}"
    return f"{said}. {_findings_sentence(result)}"


def _findings_sentence(result: Overview) -> str:
    numbers = (counted(number, each) for each in SEVERITIES[:2] if (number := _number_of(result, each)))
    return f"The check has {' and '.join(numbers) or 'no errors or warnings'}."


def _number_of(result: Overview, severity: Severity) -> int:
    return sum(each.severity == severity for each in result.findings)


def access_word(access: Access, file: SecretFile) -> str:
    return "open" if access != "blocked" else "blocked*" if file.is_disputed else "blocked"


def chat_sentences(result: Overview, *, with_title: bool = True) -> list[str]:
    """A page is there to be shared, so it goes without the chat's title."""
    latest = "No chat of this project was found."
    if result.chat:
        writer, chat = result.chat
        chat = chat if with_title else chat._replace(name="")
        latest = f"The latest is {chat_phrase(chat)} ({', '.join(filter(None, [writer.title, when(chat)]))})."
    return [latest, _leaks_sentence(result)]


def _leaks_sentence(result: Overview) -> str:
    if not result.with_leaks:
        return "The chats were not searched for leaks; --leaks does that."
    if result.leaks is None:
        return "There is no chat store to search for leaks."
    line = leaks_headline(result.leaks)
    return "".join(each if isinstance(each, str) else each.text for each in (*line.spans, line.prose))


def several_leaks_sentences(results: Sequence[Overview]) -> list[str]:
    """Each folder gets its own, so that one whose chats could not be read does not pass for clean."""
    searched = [f"{each.name}: {_leaks_sentence(each)}" for each in results if each.with_leaks]
    return searched or ["The chats were not searched for leaks."]


def notices_of(results: Sequence[Overview]) -> list[str]:
    return [
        f"{each.name}: {notice}" if len(results) > 1 else notice
        for each in results
        for notice in each.notices
    ]


def method_sentence(result: Overview) -> str:
    how = "by file name and by contents" if result.by_contents else "by file name only"
    return (
        f"Secrets were detected {how}. A block stops an assistant's read tool, and may not stop its terminal."
    )


def overview_rows(results: Sequence[Overview]) -> Iterator[Row]:
    yield Row(prose="seeit overview", kind="title")
    if len(results) > 1:
        yield from (
            row(prose=several_headline(results)),
            BLANK,
            *table(list(map(summary_row, results)), TABLE_HEADERS),
            BLANK,
            *(row(prose=each) for each in several_leaks_sentences(results)),
            *(Row(prose=each, kind="aside") for each in notices_of(results)),
        )
        return
    (result,) = results
    yield row(Span(result.name, "bold"), "  ", prose=headline(result))
    yield row(prose=f"Assistants in use: {titles_of(result.assistants)}.")
    yield from _secrets(result)
    yield from _findings(result)
    yield from (BLANK, row(prose="Every request starts with:"))
    yield from (
        item(prose=f"{titles_of(whom)}: {said}.") for said, whom in load_phrases(result.loads).items()
    )
    command, what = result.next_step
    yield from (BLANK, row(prose=" ".join(chat_sentences(result))), row(prose=method_sentence(result)), BLANK)
    yield from (Row(prose=each, kind="aside") for each in result.notices)
    yield row(prose=f"Next: `{command}` {what}.")


def _secrets(result: Overview) -> Iterator[Row]:
    rows: list[list[Cell]] = [
        [
            *(
                Span(access_word(access, each), "findable" if access == "blocked" else "error")
                for access in each.accesses
            ),
            each.path,
        ]
        for each in result.secrets[:_MOST_ROWS]
    ]
    if rows:
        yield from (
            BLANK,
            row(prose="Secrets:"),
            *table(rows, [*(each.name for each in result.assistants), "file"], "    "),
        )
        yield from more_in_json(len(result.secrets) - len(rows), "    ")


def by_rule(findings: Sequence[Finding]) -> list[Finding]:
    """`check` gives some rules a finding for each file. Here they share one."""
    merged: dict[tuple[str, Severity], Finding] = {}
    for each in findings:
        first = merged.get((each.rule, each.severity), each._replace(places=()))
        merged[each.rule, each.severity] = first._replace(places=first.places + each.places)
    return list(merged.values())


def _findings(result: Overview) -> Iterator[Row]:
    serious = [each for each in by_rule(result.findings) if each.severity != "note"]
    yield from (BLANK, row(prose="Findings (`seeit check` has the details):")) if serious else ()
    for each in serious[:_MOST_FINDINGS]:
        first, *others = each.places
        rest = f", and {len(others):,} more" if others else ""
        said = f"{each.consequence}: {first.detail}{rest}."
        yield item(Span(f"{each.severity}: ", each.severity), prose=said)
    yield from more_in_json(len(serious) - _MOST_FINDINGS, "    ")


def several_headline(results: Sequence[Overview]) -> str:
    exposed, failed = (
        sum(bool(each.open_secrets) for each in results),
        sum(bool(each.failure) for each in results),
    )
    said = f"An assistant can read a secret in {exposed:,} of {counted(len(results) - failed, 'repository')}"
    if leaked := [each.name for each in results if each.leaks and each.leaks.has_leaks]:
        said += f". A secret has gone into a chat in {listed(leaked, 10)}"
    return f"{said}; {failed:,} could not be read." if failed else f"{said}."


def summary_row(result: Overview) -> list[Cell]:
    if result.failure:
        return [result.name, *"?????", f"not read: {result.failure}"]
    exposed, size = (
        len(result.open_secrets),
        max(sum(each.bytes or 0 for each in load) for _, load in result.loads),
    )
    numbers = (
        exposed,
        len(result.secrets) - exposed,
        _number_of(result, "error"),
        _number_of(result, "warning"),
    )
    return [result.name, *numbers, counted(size, "byte"), ", ".join(each.name for each in result.assistants)]


def overview_json(results: Sequence[Overview]) -> Iterator[str]:
    if len(results) > 1:
        records = (
            {"path": each.name, "failure": each.failure or None, **({} if each.failure else _fields(each))}
            for each in results
        )
        notices = notices_of(results)
        return document(os.path.realpath(os.curdir), notices, {}, "repositories", map(json.dumps, records))
    fields = _fields(results[0])
    findings = fields.pop("findings")
    return document(results[0].root, results[0].notices, fields, "findings", map(json.dumps, findings))


def _fields(result: Overview) -> Record:
    """Each part has the records of the command that it comes from."""
    names, leaks = [each.name for each in result.assistants], result.leaks
    return {
        "assistants": names,
        "judged_by": "contents" if result.by_contents else "names",
        "secrets": [
            secret_record(each.path, each.secret)
            | {
                "access": dict(zip(names, each.accesses, strict=True)),
                "exposed": each.is_open,
                "disputed": each.is_disputed,
            }
            for each in result.secrets
        ],
        "standing": [
            standing_record(each, assistant.name) for assistant, load in result.loads for each in load
        ],
        "chat": result.chat and chat_record(result.chat[1]) | {"assistant": result.chat[0].name},
        "leaks": leaks and leaks_fields(leaks) | {"leaks": list(map(leak_record, leaks.found))},
        "next": result.next_step[0],
        "findings": [finding_record(each, CheckResult(result.root)) for each in result.findings],
    }
