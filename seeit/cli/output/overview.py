"""`seeit overview`, for a terminal, for Markdown and as JSON."""

from collections.abc import Iterable, Iterator, Sequence

from seeit.cli.output import overview_sentences as words
from seeit.cli.output.check_formats import finding_record
from seeit.cli.output.json_records import Record, chat_record, coverage_fields, secret_record, way_record
from seeit.cli.output.leaks import leaks_json
from seeit.cli.output.phrases import coverage_rows, more_in_json, samples_sentence, titles_of
from seeit.cli.output.repositories import repository_rows
from seeit.cli.output.startup import load_phrases, standing_records
from seeit.cli.output.terminal import (
    BLANK,
    Row,
    Span,
    asides,
    detail,
    item,
    paragraph,
    row,
    section,
    table,
    titled,
)
from seeit.commands.overview import Machine, Overview, SecretFile
from seeit.core.words import listed, with_details

_MOST_ROWS = 5
_MOST_FINDINGS = 4


def overview_rows(results: Sequence[Overview]) -> Iterator[Row]:
    yield Row(prose="seeit overview", kind="title")
    if len(results) == 1:
        yield from _of_one(results[0])
    else:
        yield from repository_rows(results)


def _of_one(result: Overview) -> Iterator[Row]:
    yield titled(result.title, words.headline(result))
    if result.shows_no_assistant:
        yield row(
            prose=f"The project shows no sign of an assistant. This is for {titles_of(result.assistants)}."
        )
    else:
        yield row(prose=f"Assistants in use: {titles_of(result.assistants)}.")
    yield from _secrets(result)
    yield from _sentences(words.dumps_sentences(result))
    yield from _findings(result)
    phrases = load_phrases([(assistant, load) for assistant, load in result.loads if load])
    loads = (item(prose=f"{titles_of(assistants)}: {said}.") for said, assistants in phrases.items())
    yield from section("Every request starts with:", loads)
    if result.machine:
        yield from _sentences(_machine_sentences(result.machine))
    yield BLANK
    yield from _chats(result)
    # A real key can pass for a sample, so the overview always names them.
    if samples := samples_sentence(result.coverage):
        yield row(prose=samples)
    yield from coverage_rows(result.coverage._replace(samples=()))
    if hook := result.hook:
        offer = " `seeit protect --write --hook` adds one." if hook.can_install and not hook.file else ""
        yield row(prose=hook.message + offer) if offer or hook.file else detail(hook.message)
    yield from (row(prose=sentence) for sentence in words.guard_sentences(result))
    yield BLANK
    yield from asides(result.notices)
    yield from section("Left to you:", (item(prose=step) for step in result.left_to_you))
    yield from paragraph(words.next_sentence(result))


def _chats(result: Overview) -> Iterator[Row]:
    latest, leaks = words.chat_sentences(result)
    yield row(prose=latest) if result.chat else detail(latest)
    # If no secret is open, the headline says that the chats were not searched.
    is_news = result.with_leaks or (result.chat and result.open_secrets)
    yield row(prose=leaks) if is_news else detail(leaks)


def _sentences(sentences: Iterable[str]) -> list[Row]:
    return section("", (row(prose=sentence) for sentence in sentences))


def _machine_sentences(machine: Machine) -> Iterator[str]:
    if names := listed([name for _, name, _ in machine.files], 4):
        yield f"On this machine, {titles_of(machine.readers)} can read these without asking: {names}."
    if names := listed(list(machine.variables), 4):
        yield f"These exported variables hold a key, which `env` prints: {names}."


def _secrets(result: Overview) -> Iterator[Row]:
    rows: list[tuple[Span | str, ...]] = []
    for file in result.secrets[:_MOST_ROWS]:
        cells = (Span(word, "findable" if word == "blocked" else "error") for word in words.state_words(file))
        rows.append((*cells, file.path))
    names = [assistant.name for assistant in result.assistants]
    yield from section("Secrets:", table(rows, [*names, "file"], "    "))
    yield from more_in_json(len(result.secrets) - len(rows), "    ")


def _findings(result: Overview) -> Iterator[Row]:
    serious = [finding for finding in words.by_rule(result.findings) if finding.severity != "note"]
    if serious:
        yield from paragraph(words.findings_sentence(result))
    for finding in serious[:_MOST_FINDINGS]:
        said = with_details(finding.consequence, [place.detail for place in finding.places], most=1)
        yield item(Span(f"{finding.severity}: ", finding.severity), prose=said)
    yield from more_in_json(len(serious) - _MOST_FINDINGS, "    ")


def overview_json(results: Sequence[Overview]) -> Record:
    """Each part has the same records as the command that it comes from."""
    if len(results) == 1:
        return _fields(results[0])
    return {"repositories": map(_repository_record, results)}


def _repository_record(result: Overview) -> Record:
    record = {"path": result.name, "failure": result.failure or None}
    return record if result.failure else record | _fields(result)


def _fields(result: Overview) -> Record:
    names = [assistant.name for assistant in result.assistants]
    hook = result.hook
    return {
        "assistants": names,
        **coverage_fields(result.coverage),
        "secrets": [_secret_file_record(file, names) for file in result.secrets],
        "dumps": [_access_record(path, accesses, names) for path, accesses in result.dumps.items()],
        "standing": standing_records(result.loads),
        "chat": result.chat and chat_record(result.chat[1]) | {"assistant": result.chat[0].name},
        "leaks": result.leaks and leaks_json(result.leaks),
        "machine": result.machine and _machine_record(result.machine, names),
        "hook": hook and {"runs": hook.runs, "file": hook.file or None, "message": hook.message},
        "guard": result.guard
        and {
            state: [assistant.name for assistant in assistants]
            for state, assistants in result.guard._asdict().items()
        },
        "next": result.next_step.command if result.next_step else "",
        "left_to_you": result.left_to_you,
        "findings": list(map(finding_record, result.findings)),
    }


def _secret_file_record(file: SecretFile, names: Sequence[str]) -> Record:
    return secret_record(file.path, file.secret) | {
        "access": dict(zip(names, file.accesses, strict=True)),
        "exposed": file.is_open,
        "searched": file.is_searched,
        "disputed": file.is_disputed,
        "open_ways": {name: list(map(way_record, ways)) for name, ways in zip(names, file.ways, strict=True)},
    }


def _access_record(path: str, accesses: Sequence[str], names: Sequence[str]) -> Record:
    return {"path": path, "access": dict(zip(names, accesses, strict=True))}


def _machine_record(machine: Machine, names: Sequence[str]) -> Record:
    files = [_access_record(path, accesses, names) for path, _, accesses in machine.files]
    return {"files": files, "variables": machine.variables}
