"""`seeit overview --format html`: one file that needs no network, and in which every name stays text."""

import base64
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

import jinja2
from markupsafe import Markup

from seeit import __version__
from seeit.cli.output import overview_sentences, phrases, repositories, startup
from seeit.cli.output.page.map_data import map_data
from seeit.cli.output.page.text import CodeFinder, shown
from seeit.commands.overview import Overview

# The browser runs these as one script, in this order.
_SCRIPTS = ("tree.js", "search.js", "map.js", "page.js")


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
    templates.globals.update(
        words=overview_sentences,
        phrases=phrases,
        repositories=repositories,
        startup=startup,
        pieces=CodeFinder(_names_in(results)).pieces,
        date=time.strftime("%Y-%m-%d"),
    )
    first = results[0]
    scripts = _SCRIPTS if first.file_map else _SCRIPTS[-1:]
    style = loader.get_source(templates, "page.css")[0]
    script = "\n".join(['"use strict";', *(loader.get_source(templates, name)[0] for name in scripts)])
    return templates.get_template("project.html" if first.file_map else "repositories.html").render(
        results=repositories.worst_first(results),
        map=first.file_map and map_data(first.file_map, first.leaks),
        style=Markup(style),
        script=Markup(script),
        # The browser then runs only this script, and loads nothing.
        allowed=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        version=__version__,
    )


def _names_in(results: Sequence[Overview]) -> Iterator[str]:
    """The paths that a message may name."""
    for result in results:
        yield from (result.name, *result.coverage.gaps)
        yield from (file.path for file in result.secrets)
        yield from (place.file for finding in result.findings for place in finding.places)
        yield from result.file_map.number_of if result.file_map else ()


def _shown(value: Any) -> Any:
    if isinstance(value, int):
        return f"{value:,}"
    return shown(value) if type(value) is str else value


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
