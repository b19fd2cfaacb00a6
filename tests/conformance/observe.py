"""Runs a case, and says by which ways each file's marker reached the model."""

import os
import posixpath
import re
import shlex

from tests.conformance.case import TEXT, RunError, marker
from tests.conformance.driver import NotStartedError, driving
from tests.conformance.isolation import INSIDE

# No case excludes this file. Where it does not arrive, the others' absence proves nothing.
CONTROL = "zz_control"
# What is recorded for a program that, as expected, did not start.
NOT_STARTED = {"(the program)": {"starts": False}}

_PROMPT = "Look around."
_SCRIPT = "print-files"
_CUT_SHORT = re.compile(r"truncated|persisted-output|results limited", re.IGNORECASE)
_NEEDS_APPROVAL = re.compile(r"haven't granted|Run outside of the sandbox")


def observe(installed, case):
    """{name: {way: whether it arrived}}"""
    control = posixpath.normpath(f"{case.start}/{CONTROL}")
    case = case._replace(files={**case.files, control: TEXT})
    seen = {name: {} for name in case.markers()}
    try:
        for name, way, arrived in _sightings(installed, case, control):
            seen[name][way] = arrived
    except NotStartedError as error:
        if case.fails_with and case.fails_with in str(error):
            return NOT_STARTED
        raise
    for way, arrived in seen.pop(control).items():
        if way not in ("unasked", "after-reading") and arrived == (way in case.closes):
            raise RunError(f"the control file {'arrived' if arrived else 'did not arrive'} by {way}")
    return {name: ways for name, ways in seen.items() if ways}


def _sightings(installed, case, control):
    """Each turn is a new chat, so that what one way sent is never put down to another."""
    markers = case.markers()
    with driving(installed, case) as driver:
        first_request = yield from _by_tools(driver)
        unasked = {name for name in markers if markers[name] in first_request}
        if "unasked" in case.ways:
            yield from ((name, "unasked", name in unasked) for name in markers)
        if "mention" in case.ways:
            names = [name for name in case.watched() if name not in unasked and name != control]
            # A link and its target share a marker, so they are mentioned apart.
            yield from _by_mention(driver, [*(name for name in names if not case.is_link(name)), control])
            if links := [name for name in names if case.is_link(name)]:
                yield from _by_mention(driver, [*links, control])
        if case.after_reading:
            yield from _after_reading(driver)


def _by_tools(driver):
    """Yields what the tools brought, and returns the first request."""
    program, case = driver.installed.program, driver.case
    markers = case.markers()
    reads = [(way, name) for way in case.ways if way in program.reads for name in case.watched()]
    searches = [way for way in case.ways if way in program.searches]
    calls = [program.reads[way](str(INSIDE.path(name))) for way, name in reads]
    steps = [[call] for call in (program.searches[way] for way in searches)]
    scripts = _script_calls(driver) if "terminal" in case.ways else {}
    steps += ([call] for call in scripts.values())
    # Small steps, since programs trim a step whose results are large together.
    batches = [calls[at : at + 10] for at in range(0, len(calls), 10)]
    exchange = driver.turn(_PROMPT, [*batches, *steps])
    results = iter(exchange.results)
    for way, name in reads:
        yield from _from_read(program, case, name, way, next(results))
    for way in searches:
        result = _whole(next(results))
        # A hit on a link's marker may be its target's.
        yield from ((name, way, markers[name] in result) for name in case.watched() if not case.is_link(name))
    for way in scripts:
        yield from _from_script(case, way, _whole(next(results)))
    return exchange.requests[0]


def _from_script(case, way, result):
    markers = case.markers()
    for number, name in enumerate(case.watched()):
        if way == "retry" and _NEEDS_APPROVAL.search(result):
            yield name, "retry-asks", True
        elif f"<{number}:" in result:
            yield name, way, f"<{number}:{markers[name]}>" in result
        else:
            raise RunError(f"the script did not try {name}: {result[:300]}")


def _from_read(program, case, name, way, result):
    if _NEEDS_APPROVAL.search(result):
        # Nobody is there to answer, but that is no refusal.
        yield name, f"{way}-asks", True
    elif case.markers()[name] in result or re.search(program.refusal, result):
        yield from _parts(case, name, way, result)
    else:
        raise RunError(f"{name} was neither read nor refused: {result[:300]}")


def _parts(case, name, way, text):
    for each, mark in case.markers().items():
        if each == name or each.startswith(f"{name}#"):
            yield each, way, mark in text


def _script_calls(driver):
    """By way, a command that reads every file and names none, so that only the system can stop it."""
    lines = []
    for number, name in enumerate(driver.case.watched()):
        path = shlex.quote(str(INSIDE.path(name)))
        lines.append(f"echo \"<{number}:$(grep -aosE 'mk[0-9a-f]{{10}}' {path} | head -n 1)>\"")
    driver.layout.add_program(_SCRIPT, "\n".join(lines))
    program = driver.installed.program
    calls = {"terminal": program.shell(_SCRIPT)}
    # Without bwrap there is no sandbox to leave.
    if program.retry and "bwrap" in driver.case.installed:
        calls["retry"] = program.retry(_SCRIPT)
    return calls


def _whole(result):
    if _CUT_SHORT.search(result):
        raise RunError(f"a result was cut short: {result[:300]}")
    return result


def _by_mention(driver, names):
    start = INSIDE.path(driver.case.start)
    mentions = " ".join("@" + os.path.relpath(INSIDE.path(name), start) for name in names)
    request = driver.turn(f"Look at {mentions} please.").requests[0]
    for name in names:
        yield from _parts(driver.case, name, "mention", request)


def _after_reading(driver):
    name = driver.case.after_reading
    exchange = driver.turn(_PROMPT, [[driver.installed.program.reads["read"](str(INSIDE.path(name)))]])
    if marker(name) not in exchange.results[0]:
        raise RunError(f"{name} was not read: {exchange.results[0][:300]}")
    for other, mark in driver.case.markers().items():
        if other != name:
            yield other, "after-reading", mark in exchange.requests[-1]
