"""`seeit overview`, for a terminal, for Markdown and as JSON. The page takes its sentences from here too."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.cli.output.check_formats import finding_record
from seeit.cli.output.json_records import Record, chat_record, coverage_fields, secret_record, way_record
from seeit.cli.output.leaks import leaks_headline, leaks_json
from seeit.cli.output.phrases import (
    ASSUMPTIONS,
    blocked_phrase,
    but_for_gaps,
    chat_phrase,
    coverage_sentence,
    more_in_json,
    notices_of,
    still_open_phrase,
    titles_of,
    when,
)
from seeit.cli.output.startup import load_phrases, standing_records
from seeit.cli.output.terminal import BLANK, Cell, Row, Span, asides, item, paragraph, row, section, table
from seeit.commands.overview import Machine, Overview, SecretFile
from seeit.commands.protect.hook import HookStatus
from seeit.core.model import EVERY_WAY, SEVERITIES, Finding, Severity
from seeit.core.words import counted, joined, listed, named

_MOST_ROWS = 5
_MOST_FINDINGS = 4
TABLE_HEADERS = (
    "repository",
    "open secrets",
    "blocked secrets",
    "ways round blocks",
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
        if ways := result.ways_round_blocks:
            paths = [file.path for file in result.secrets if file.ways_round_blocks]
            whom = _with_a_way(result)
            ending = "" if len(whom) == len(result.assistants) else f" for {titles_of(whom)}"
            doubts.append(f"{named(paths, 2)} {still_open_phrase(ways)}{ending}")
        if disputed := sum(each.is_disputed for each in result.secrets):
            doubts.append(f"{counted(disputed, 'block')} {'is' if disputed == 1 else 'are'} disputed")
    else:
        said = "No secret file was found"
        if any(finding.rule == "exposed-secret" for finding in result.findings):
            doubts.append("one that is added later would not be blocked")
    if gaps := but_for_gaps(result.coverage):
        doubts.append(gaps.removeprefix(", but "))
    said += f", but {joined(doubts)}" if doubts else ""
    if result.leaks and result.leaks.has_leaks:
        said = f"A secret has gone into a chat. {said}"
    chats = "" if exposed else _doubt_about_chats(result)
    return " ".join(filter(None, [f"{said}.", chats, _findings_sentence(result)]))


def _doubt_about_chats(result: Overview) -> str:
    """A block says nothing about the past, so a clean result must not seem to cover the chats."""
    leaks = result.leaks
    if not result.with_leaks:
        return (
            "The chats were not searched: `seeit leaks` lists the keys that were sent." if result.chat else ""
        )
    if leaks is None or leaks.has_leaks:
        return ""
    if leaks.not_searched or leaks.unproven_keys or leaks.chats_left_out or not leaks.by_contents:
        return "The search of the chats is not conclusive: `seeit leaks` says why."
    return ""


def _with_a_way(result: Overview) -> list[Assistant]:
    """The assistants that have some way to a secret."""
    return [one for at, one in enumerate(result.assistants) if any(file.ways[at] for file in result.secrets)]


def _findings_sentence(result: Overview) -> str:
    numbers = (counted(number, each) for each in SEVERITIES[:2] if (number := _number_of(result, each)))
    return f"The check has {' and '.join(numbers) or 'no errors or warnings'}."


def _number_of(result: Overview, severity: Severity) -> int:
    return sum(each.severity == severity for each in result.findings)


def state_words(file: SecretFile) -> Iterator[str]:
    """For each assistant, how a secret stands."""
    for access, ways in zip(file.accesses, file.ways, strict=True):
        if any(way.way == "instructions" for way in ways):
            yield "sent unasked"
        elif access != "blocked":
            yield "open"
        else:
            is_disputed = any(way.way == "read" for way in ways)
            yield blocked_phrase(ways) + ("*" if is_disputed else "")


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
        return "The chats were not searched for leaks. `seeit leaks` does that."
    if result.leaks is None:
        return "There is no chat store to search for leaks."
    line = leaks_headline(result.leaks)
    return "".join(each if isinstance(each, str) else each.text for each in (*line.spans, line.prose))


def several_leaks_sentences(results: Sequence[Overview]) -> list[str]:
    """The leaks of each folder apart, so that one with unreadable chats does not look clean."""
    searched = [f"{each.name}: {_leaks_sentence(each)}" for each in results if each.with_leaks]
    return searched or ["The chats were not searched for leaks."]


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
    yield from section("", (row(prose=said) for said in dumps_sentences(result)))
    yield from _findings(result)
    yield from paragraph("Every request starts with:")
    yield from (
        item(prose=f"{titles_of(whom)}: {said}.") for said, whom in load_phrases(result.loads).items()
    )
    yield from section("", (row(prose=said) for said in _machine_sentences(result.machine)))
    yield from (
        BLANK,
        row(prose=" ".join(chat_sentences(result))),
        row(prose=coverage_sentence(result.coverage)),
    )
    if result.hook:
        yield row(prose=hook_sentence(result.hook))
    yield from (BLANK, *asides(result.notices))
    yield from section("Left to you:", (item(prose=step) for step in result.left_to_you))
    yield from paragraph(next_sentence(result))


def next_sentence(result: Overview) -> str:
    if result.next_step:
        return f"Next: `{result.next_step.command}` {result.next_step.effect}."
    if result.left_to_you:
        return "seeit can close no more. The rest is left to you."
    others = [assistant for assistant in _with_a_way(result) if assistant in result.not_here]
    closed = titles_of([assistant for assistant in result.assistants if assistant not in others])
    said = f"Nothing {'' if result.machine else 'in this project '}is open to {closed}. {ASSUMPTIONS}"
    if others:
        said += f" Whoever uses {titles_of(others)} on another machine has to run `seeit` there."
    return f"{said} {_doubt_about_chats(result)}".rstrip()


def dumps_sentences(result: Overview) -> list[str]:
    paths = [path for path, accesses in result.dumps.items() if set(accesses) != {"blocked"}]
    if not paths:
        return []
    return [
        f"These database files hold rows, and are not blocked: {listed(paths, 5)}. "
        "If the data is private, block each with `seeit protect --write FILE`."
    ]


def hook_sentence(hook: HookStatus) -> str:
    offer = " `seeit protect --write --hook` adds one." if hook.can_install and not hook.file else ""
    return hook.message + offer


def _machine_sentences(machine: Machine | None) -> Iterator[str]:
    if machine and machine.files:
        who, names = titles_of(machine.readers), listed([name for _, name, _ in machine.files], 4)
        yield f"On this machine, {who} can read these without asking: {names}."
    if machine and machine.variables:
        names = listed(list(machine.variables), 4)
        yield f"These exported variables hold a key, which `env` prints: {names}."


def _secrets(result: Overview) -> Iterator[Row]:
    rows: list[list[Cell]] = []
    for each in result.secrets[:_MOST_ROWS]:
        cells = (Span(word, "findable" if word == "blocked" else "error") for word in state_words(each))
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
    if serious:
        yield from paragraph(findings_sentence(result))
    for each in serious[:_MOST_FINDINGS]:
        first, *others = each.places
        rest = f"; and {counted(len(others), 'more place')}" if others else ""
        said = f"{each.consequence}: {first.detail}{rest}."
        yield item(Span(f"{each.severity}: ", each.severity), prose=said)
    yield from more_in_json(len(serious) - _MOST_FINDINGS, "    ")


def several_headline(results: Sequence[Overview]) -> str:
    exposed = sum(bool(each.open_secrets) for each in results)
    failed = sum(bool(each.failure) for each in results)
    said = f"An assistant can read a secret in {exposed:,} of {counted(len(results) - failed, 'repository')}"
    said += but_for_gaps(*(each.coverage for each in results))
    if with_ways := sum(bool(each.ways_round_blocks) for each in results):
        said += f". In {with_ways:,}, there is a way round the block of a secret"
    if leaked := [each.name for each in results if each.leaks and each.leaks.has_leaks]:
        said += f". A secret has gone into a chat in {listed(leaked, 10)}"
    return f"{said}; {failed:,} could not be read." if failed else f"{said}."


def summary_row(result: Overview) -> list[Cell]:
    if result.failure:
        return [result.name, *"??????", f"not read: {result.failure}"]
    exposed = len(result.open_secrets)
    ways = {way.way for way in result.ways_round_blocks}
    return [
        result.name,
        exposed,
        len(result.secrets) - exposed,
        ", ".join(filter(ways.__contains__, EVERY_WAY)) or "none",
        *(_number_of(result, severity) for severity in SEVERITIES[:2]),
        counted(max(sum(each.bytes or 0 for each in load) for _, load in result.loads), "byte"),
        ", ".join(assistant.name for assistant in result.assistants),
    ]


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
                "open_ways": {
                    name: list(map(way_record, ways)) for name, ways in zip(names, each.ways, strict=True)
                },
            }
            for each in result.secrets
        ],
        "dumps": [
            {"path": path, "access": dict(zip(names, accesses, strict=True))}
            for path, accesses in result.dumps.items()
        ],
        "standing": standing_records(result.loads),
        "chat": result.chat and chat_record(result.chat[1]) | {"assistant": result.chat[0].name},
        "leaks": leaks and leaks_json(leaks),
        "machine": result.machine and _machine_record(result.machine, names),
        "hook": result.hook
        and {"runs": result.hook.runs, "file": result.hook.file or None, "message": result.hook.message},
        "next": result.next_step.command if result.next_step else "",
        "left_to_you": result.left_to_you,
        "findings": list(map(finding_record, result.findings)),
    }


def _machine_record(machine: Machine, names: Sequence[str]) -> Record:
    files = [
        {"path": path, "access": dict(zip(names, accesses, strict=True))}
        for path, _, accesses in machine.files
    ]
    return {"files": files, "variables": machine.variables}
