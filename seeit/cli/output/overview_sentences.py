"""What `seeit overview` says. The terminal, Markdown and the page all use these sentences."""

from collections.abc import Iterator, Sequence

from seeit.assistants.base import Assistant
from seeit.cli.output import phrases
from seeit.cli.output.leaks import leaks_headline
from seeit.commands.overview import Overview, SecretFile
from seeit.core.model import Finding, Severity
from seeit.core.records import grouped
from seeit.core.words import counted, joined, listed, named

_SERIOUS: tuple[Severity, ...] = ("error", "warning")


def headline(result: Overview) -> str:
    said, doubts = _state_of_secrets(result)
    if gaps := phrases.but_for_gaps(result.coverage):
        doubts.append(gaps.removeprefix(", but "))
    if doubts:
        said += f", but {joined(doubts)}"
    if result.leaks and result.leaks.has_leaks:
        said = f"A secret has gone into a chat. {said}"
    chats = "" if result.open_secrets else _doubt_about_chats(result)
    numbers = [counted(number, severity) for severity in _SERIOUS if (number := _number_of(result, severity))]
    findings = f"`seeit check` finds {' and '.join(numbers)}." if numbers else ""
    return " ".join(filter(None, [f"{said}.", chats, findings]))


def _state_of_secrets(result: Overview) -> tuple[str, list[str]]:
    """The headline's first clause, and the doubts that have to follow it."""
    if exposed := result.open_secrets:
        columns = zip(result.assistants, *(file.open_to for file in exposed), strict=True)
        titles = [assistant.title for assistant, *is_open in columns if any(is_open)]
        word = "and" if len({file.open_to for file in exposed}) == 1 else "or"
        return f"{counted(len(exposed), 'secret file')} can be read by {joined(titles, word)}", []
    doubts = []
    if not result.secrets:
        if any(finding.rule == "exposed-secret" for finding in result.findings):
            doubts.append("one that is added later would not be blocked")
        return "No secret file was found", doubts
    if ways := result.ways_round_blocks:
        paths = [file.path for file in result.secrets if file.ways_round_blocks]
        whom = _with_a_way(result)
        ending = "" if len(whom) == len(result.assistants) else f" for {phrases.titles_of(whom)}"
        doubts.append(f"{named(paths, 2)} {phrases.still_open_phrase(ways)}{ending}")
    if disputed := sum(file.is_disputed for file in result.secrets):
        doubts.append(f"{counted(disputed, 'block')} {'is' if disputed == 1 else 'are'} disputed")
    pronoun = "it" if len(result.secrets) == 1 else "each"
    return f"seeit found {counted(len(result.secrets), 'secret file')}, and {pronoun} is blocked", doubts


def _doubt_about_chats(result: Overview) -> str:
    """A block says nothing about the past, so a clean result must not seem to cover the chats."""
    if result.chat and not result.with_leaks:
        return "The chats were not searched: `seeit leaks` lists the keys that were sent."
    leaks = result.leaks
    if leaks is None or leaks.has_leaks:
        return ""
    if leaks.not_searched or leaks.unproven_keys or leaks.chats_left_out or not leaks.by_contents:
        return "The search of the chats is not conclusive: `seeit leaks` says why."
    return ""


def _with_a_way(result: Overview) -> list[Assistant]:
    """The assistants that have some way to a secret."""
    columns = zip(result.assistants, *(file.ways for file in result.secrets), strict=True)
    return [assistant for assistant, *ways in columns if any(ways)]


def _number_of(result: Overview, severity: Severity) -> int:
    return sum(finding.severity == severity for finding in result.findings)


def state_words(file: SecretFile) -> Iterator[str]:
    """Says for each assistant whether a secret is open or blocked."""
    for access, ways in zip(file.accesses, file.ways, strict=True):
        if any(way.way == "instructions" for way in ways):
            yield "sent unasked"
        elif access != "blocked":
            yield "open (guarded)" if ways and all(way.guard for way in ways) else "open"
        else:
            is_disputed = any(way.way == "read" for way in ways)
            yield phrases.blocked_phrase(ways) + ("*" if is_disputed else "")


def chat_sentences(result: Overview, *, with_title: bool = True) -> list[str]:
    """Describes the latest chat. Pass `with_title=False` for output that is meant to be shared."""
    latest = "No chat of this project was found."
    if result.chat:
        writer, chat = result.chat
        chat = chat if with_title else chat._replace(name="")
        whose = ", ".join(filter(None, [writer.title, phrases.when(chat)]))
        latest = f"The latest chat is {phrases.chat_phrase(chat).removeprefix('chat ')} ({whose})."
    return [latest, _leaks_sentence(result)]


def _leaks_sentence(result: Overview) -> str:
    if not result.with_leaks:
        return "The chats were not searched for leaks. `seeit leaks` does that."
    if result.leaks is None:
        return "There is no chat store to search for leaks."
    line = leaks_headline(result.leaks)
    return "".join(span if isinstance(span, str) else span.text for span in (*line.spans, line.prose))


def several_leaks_sentences(results: Sequence[Overview]) -> list[str]:
    """Gives each folder a sentence of its own, so that one with unreadable chats does not look clean."""
    searched = [f"{result.name}: {_leaks_sentence(result)}" for result in results if result.with_leaks]
    return searched or ["The chats were not searched for leaks."]


def guard_sentences(result: Overview) -> Iterator[str]:
    if result.guard and result.guard.on:
        yield (
            f"The guard is on for {phrases.titles_of(result.guard.on)}. "
            "Guarded means that a file's keys are kept back, and the rest of it can still be sent."
        )
    if result.guard and result.guard.would_help:
        yield (
            "A block does not hide a key that a command prints, or one in git's history or in source code. "
            f"`seeit guard` shows how to keep such keys from {phrases.titles_of(result.guard.would_help)}."
        )


def findings_sentence(result: Overview) -> str:
    also = result.other_assistants
    others = f", and for {phrases.titles_of(also)} too" if also else ""
    return f"Findings, for a fresh clone without your own settings{others}:"


def next_sentence(result: Overview) -> str:
    if result.next_step:
        return f"Next: `{result.next_step.command}` {result.next_step.effect}."
    if result.left_to_you:
        return "seeit has no further edit to make."
    others = [assistant for assistant in _with_a_way(result) if assistant in result.not_here]
    closed = phrases.titles_of([assistant for assistant in result.assistants if assistant not in others])
    said = f"Nothing {'' if result.machine else 'in this project '}is open to {closed}. {phrases.ASSUMPTIONS}"
    if others:
        said += f" Whoever uses {phrases.titles_of(others)} on another machine has to run `seeit` there."
    return f"{said} {_doubt_about_chats(result)}".rstrip()


def dumps_sentences(result: Overview) -> list[str]:
    paths = [path for path, accesses in result.dumps.items() if set(accesses) != {"blocked"}]
    if not paths:
        return []
    return [
        f"These database files hold rows, and are not blocked: {listed(paths, 5)}. "
        "If the data is private, block each with `seeit protect --write FILE`."
    ]


def by_rule(findings: Sequence[Finding]) -> list[Finding]:
    """Merges the findings of each rule into one. `check` gives some rules a finding for each file."""
    groups = grouped(((finding.rule, finding.severity), finding) for finding in findings)
    return [
        group[0]._replace(places=tuple(place for finding in group for place in finding.places))
        for group in groups.values()
    ]
