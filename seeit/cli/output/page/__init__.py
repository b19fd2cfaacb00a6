"""`seeit overview --format html`: one file that needs no network, and in which every name stays text."""

import base64
import hashlib
import os
from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import Markup

from seeit import __version__
from seeit.assistants.ways import Ways, open_ways
from seeit.cli.output import overview_sentences, phrases, startup
from seeit.cli.output.terminal import printable
from seeit.commands.overview import Overview
from seeit.commands.scan import Scan
from seeit.core.records import grouped
from seeit.core.tree import split
from seeit.core.words import why_secret
from seeit.ignore.access import AccessResult

_MOST_BARS = 12
_Answer = tuple[AccessResult, Ways]


def page(results: Sequence[Overview]) -> str:
    loader = jinja2.FileSystemLoader(os.path.dirname(__file__))
    templates = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters["titles"] = phrases.titles_of
    style, script = (loader.get_source(templates, name)[0] for name in ("page.css", "page.js"))
    return templates.get_template("page.html").render(
        results=results,
        words=overview_sentences,
        phrases=phrases,
        startup=startup,
        why_secret=why_secret,
        most_bars=_MOST_BARS,
        map=_map(results[0].scans) if len(results) == 1 else None,
        style=Markup(style),
        script=Markup(script),
        # The browser then runs only this script, and loads nothing.
        allowed=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        version=__version__,
    )


def _shown(value: Any) -> Any:
    if isinstance(value, int):
        return f"{value:,}"
    return printable(value) if type(value) is str else value


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _map(scans: Sequence[Scan]) -> dict[str, Any]:
    """The data for the page's script. Most paths share an answer, so they refer to it by its number.

    An answer is `[access, reasons]` for each assistant. A folder is `[parent, name, answer, files]`. Its
    files are `[answer, names joined by slashes]` for each answer, or null if the folder was not entered.
    """
    listings = {contents.path: contents.files for scan in scans for contents in scan.tally.folders}
    closed = {path for scan in scans for contents in scan.tally.folders for path in contents.not_entered}
    folders = sorted({*listings, *closed})
    paths = [*folders, *(folder + name for folder, names in listings.items() for name in names)]
    columns = [_answers(scan, folders, listings) for scan in scans]
    answers: dict[tuple[_Answer, ...], int] = {}
    number_of = {
        path: answers.setdefault(tuple(column[path] for column in columns), len(answers)) for path in paths
    }
    places = {folder: place for place, folder in enumerate(folders)}
    records: list[list[Any]] = []
    for folder in folders:
        parent, name = split(folder[:-1])
        by_answer = grouped((number_of[folder + file], file) for file in sorted(listings.get(folder, ())))
        files = [[answer, printable("/".join(names))] for answer, names in by_answer.items()]
        place = places[parent] if folder else None
        records.append([place, printable(name), number_of[folder], files if folder in listings else None])
    said = [[[result.access, _reasons(result, ways)] for result, ways in answer] for answer in answers]
    return {"folders": records, "answers": said}


def _answers(scan: Scan, folders: list[str], listings: dict[str, list[str]]) -> dict[str, _Answer]:
    """One assistant's answer for each path. The ways are given only where they get round a block."""
    accesses = {folder: scan.resolver.resolve(folder) for folder in folders}
    for folder, names in listings.items():
        results = scan.resolver.resolve_in(folder, names)
        accesses.update(zip((folder + name for name in names), results, strict=True))
    blocked = {path: result for path, result in accesses.items() if result.access == "blocked"}
    ways = open_ways(scan.resolver, blocked)
    return {path: (result, ways.get(path, ())) for path, result in accesses.items()}


def _reasons(result: AccessResult, ways: Ways) -> list[str]:
    said = [
        f"{reason.source}: {reason.pattern} {reason.message}." if reason.pattern else f"It {reason.message}."
        for reason in result.reasons
    ]
    said += (f"Disputed: it may be {dispute.access}, as {dispute.message}." for dispute in result.disputes)
    said += (way.message for way in ways if way.way != "read")
    return list(map(printable, said))
