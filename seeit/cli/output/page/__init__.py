"""`seeit overview --format html`: one file that needs no network, and in which every name stays text."""

import base64
import hashlib
import os
from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import Markup

from seeit import __version__
from seeit.cli.output import overview, startup
from seeit.cli.output.phrases import titles_of
from seeit.cli.output.terminal import printable
from seeit.commands.check.rules import RULES
from seeit.commands.overview import Overview
from seeit.commands.scan import Scan
from seeit.core.records import grouped
from seeit.core.tree import split
from seeit.core.words import why_secret
from seeit.ignore.access import AccessResult

_MOST_BARS = 12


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
    templates.filters["titles"] = titles_of
    style, script = (loader.get_source(templates, name)[0] for name in ("page.css", "page.js"))
    return templates.get_template("page.html").render(
        results=results,
        words=overview,
        startup=startup,
        why_secret=why_secret,
        remedies={rule.id: rule.remedy for rule in RULES.values()},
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
    """Each folder is `[parent, name, answer, files]`, and its files are `[answer, names]`, by their answers.

    Most files share an answer, so each answer is listed once: for each assistant, the access and its reasons.
    """
    listings = {contents.path: contents.files for scan in scans for contents in scan.tally.folders}
    closed = {path for scan in scans for contents in scan.tally.folders for path in contents.not_entered}
    answers: dict[tuple[AccessResult, ...], int] = {}
    numbers, folders = dict[str, int](), list[list[Any]]()
    for path in sorted({*listings, *closed}):
        parent, name = split(path[:-1])
        own = answers.setdefault(tuple(each.resolver.resolve(path) for each in scans), len(answers))
        names = sorted(listings.get(path, ()))
        results = zip(*(each.resolver.resolve_in(path, names) for each in scans), strict=True)
        by_answer = grouped(
            zip((answers.setdefault(each, len(answers)) for each in results), names, strict=True)
        )
        files = [[answer, printable("/".join(group))] for answer, group in by_answer.items()]
        folders.append([numbers.get(parent), printable(name), own, files if path in listings else None])
        numbers[path] = len(numbers)
    return {
        "folders": folders,
        "answers": [[[each.access, _reasons(each)] for each in results] for results in answers],
    }


def _reasons(result: AccessResult) -> list[str]:
    said = [
        f"{each.source}: {each.pattern} {each.message}." if each.pattern else f"It {each.message}."
        for each in result.reasons
    ]
    said += (f"Disputed: it may be {each.access}, as {each.message}." for each in result.disputes)
    return list(map(printable, said))
