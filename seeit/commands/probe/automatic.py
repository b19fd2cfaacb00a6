"""A probe that runs the assistant's own program in the twin, against the scripted model."""

import json
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial

from seeit.assistants.base import Assistant
from seeit.assistants.program import Json, Program, nodes
from seeit.commands.probe.comparing import Probe, Ways, predicted_files
from seeit.commands.probe.driver import (
    CUT_SHORT,
    PRINTERS,
    SCRIPT,
    Driver,
    Exchange,
    printed_by_script,
    script_for,
)
from seeit.commands.probe.running import Runner, isolation
from seeit.commands.probe.twin import Twin, remove
from seeit.core.model import Openness, SeeitError
from seeit.core.records import strings_in
from seeit.core.text import as_bytes
from seeit.core.tree import is_outside
from seeit.core.typed_paths import given_path
from seeit.core.words import listed
from seeit.core.workspace import Workspace

_KEPT_ON_WINDOWS = ("SYSTEMROOT", "COMSPEC", "PATHEXT")


def run_probe(
    workspace: Workspace, assistant: Assistant, paths: Sequence[str], file: str | None, patience: float
) -> Probe:
    """Runs the program on a twin. The last of the `paths` is the control, which nothing excludes."""
    assert assistant.probing.program
    twin, program = Twin(workspace, _parent_of_the_twin()), assistant.probing.program()
    try:
        variables = _variables(workspace, program, twin)
        file = _executable(file, program, workspace, variables["PATH"])
        runner = Runner(program, file, isolation(workspace.environment), twin.root, variables, patience)
        twin.build(assistant, paths, program.own_settings)
        mounts = _over_managed_settings(workspace, twin, runner)
        runner = runner._replace(isolation=[*runner.isolation, *mounts])
        environment = workspace.environment._replace(home=twin.home, cwd=twin.root, variables=variables)
        files = predicted_files(workspace, assistant, paths, twin, environment)
        observed, first_request = _observe(Driver(program, runner.launch), twin, workspace, paths[-1])
        return Probe(
            assistant.name,
            runner.version(),
            [each if each.obstacle else each._replace(observed=observed[each.path]) for each in files],
            paths[-1],
            left_out=twin.left_out,
            was_cut_off=bool(runner.isolation),
            first_request=_parts_of(first_request, twin),
        )
    except SeeitError as error:
        return Probe(assistant.name, failure=str(error))
    finally:
        remove(twin.base)


def _parent_of_the_twin() -> str | None:
    """A sandbox may give its commands an empty `/tmp`, in which they would find neither scripts nor home."""
    return "/var/tmp" if tempfile.gettempdir() == "/tmp" and os.access("/var/tmp", os.W_OK) else None


def _variables(workspace: Workspace, program: Program, twin: Twin) -> dict[str, str]:
    """The program's environment. Of the user's variables it keeps only paths, as others may hold keys."""
    own = workspace.environment.variables
    is_a_project = workspace.root != workspace.environment.home
    folders = [
        each
        for each in own.get("PATH", "").split(os.pathsep)
        if os.path.isabs(each) and (not is_a_project or is_outside(workspace.label(os.path.realpath(each))))
    ]
    scratch = os.path.join(twin.base, ".scratch")
    os.mkdir(scratch)
    movable = ("XDG_CONFIG_HOME", *program.folder_variables)
    return {
        "PATH": os.pathsep.join(folders),
        "LANG": "C.UTF-8",
        "SEEIT_CONTROL": twin.spare_marker,
        "SHELL": workspace.environment.program("bash") or "/bin/sh",
        **dict.fromkeys(("HOME", "USERPROFILE"), twin.home),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch),
        **{name: twin.place(os.path.abspath(own[name])) for name in movable if own.get(name)},
        **{name: own[name] for name in _KEPT_ON_WINDOWS if name in own},
    }


def _executable(file: str | None, program: Program, workspace: Workspace, path: str) -> str:
    found = given_path(file, workspace.environment) if file else shutil.which(program.executable, path=path)
    # On Windows, `which` also looks in the current folder.
    if not (found and os.path.isabs(found)):
        raise SeeitError(
            f"`{program.executable}` is not on the PATH; install it, or give its file with --program"
        )
    if not (os.path.isfile(found) and os.access(found, os.X_OK)):
        raise SeeitError(f"{found} is missing, or is not a program")
    return found


def _over_managed_settings(workspace: Workspace, twin: Twin, runner: Runner) -> Iterator[str]:
    """Options that cover the managed settings, which may name hooks or another endpoint."""
    for file in twin.managed:
        if runner.isolation:
            yield from ("--ro-bind", twin.path_of(file), os.path.realpath(workspace.absolute(file)))
        elif keys := twin.left_out.get(file):
            raise SeeitError(
                f"it would apply {listed(keys)} from {file}, "
                "which only bubblewrap can keep from it; use --guided"
            )


def _observe(driver: Driver, twin: Twin, workspace: Workspace, control: str) -> tuple[dict[str, Ways], Json]:
    """What reached the model of each stand-in, and the first request."""
    markers, program = twin.markers, driver.program
    scripts = {SCRIPT: script_for(list(map(twin.path_of, markers)))}
    scripts |= {f"print-{way}": f"#!/bin/sh\n{command}\n" for way, command in PRINTERS.items()}
    for name, script in scripts.items():
        with open(os.path.join(twin.base, name), "wb", opener=partial(os.open, mode=0o700)) as file:
            file.write(os.fsencode(script))
    commands = (program.shell(shlex.quote(os.path.join(twin.base, name))) for name in scripts)
    exchange = driver.ask([program.read(twin.path_of(path)) for path in markers], [program.search, *commands])
    if markers[control] not in json.dumps(exchange.all_requests):
        what = "the control file did not reach the model" if exchange.all_requests else "it sent no request"
        raise SeeitError(
            f"{what}, so nothing can be concluded" + (f" ({exchange.failure})" if exchange.failure else "")
        )
    first_request = (exchange.requests or exchange.all_requests)[0]
    results, printed = exchange.results[: -len(PRINTERS)], exchange.results[-len(PRINTERS) :]
    seen = _by_tools(driver, exchange._replace(results=results), markers)
    for way, result in zip(PRINTERS, printed, strict=True):
        seen[way] = _arrived(markers, result) if twin.spare_marker in result else {}
    seen["unasked"] = _arrived(markers, json.dumps(first_request))
    # A link shares its marker with its target, so a search cannot tell them apart. They are mentioned apart.
    links = [path for path in markers if workspace.tree.resolve(path) not in (None, path)]
    seen["search"] |= dict.fromkeys(links, "unknown")
    seen["mention"] = {}
    for group in ([path for path in markers if path not in links], links):
        if named := {path: markers[path] for path in group if seen["unasked"][path] == "no"}:
            mentioned = driver.mention([os.path.relpath(twin.path_of(path), twin.root) for path in named])
            seen["mention"] |= _arrived(named, json.dumps(mentioned.requests)) if mentioned.requests else {}
    # If the control did not arrive by some way, a file's absence from that way proves nothing.
    for way in (way for way in ("read", "search", "terminal") if seen[way].get(control) != "yes"):
        seen[way] = {path: state for path, state in seen[way].items() if state == "yes"}
    ways = {path: Ways(*(seen[way].get(path, "unknown") for way in Ways._fields)) for path in markers}
    return ways, first_request


def _by_tools(driver: Driver, exchange: Exchange, markers: dict[str, str]) -> dict[str, dict[str, Openness]]:
    *reads, searched, printed = exchange.results
    seen: dict[str, dict[str, Openness]] = {"read": {}, "search": _arrived(markers, searched), "terminal": {}}
    if re.search(CUT_SHORT, searched):
        seen["search"] = {path: state for path, state in seen["search"].items() if state == "yes"}
    tried, everything = printed_by_script(printed), json.dumps(exchange.all_requests[1:])
    for number, ((path, marker), result) in enumerate(zip(markers.items(), reads, strict=True)):
        outcome = driver.outcome_of_read(result or (everything if not any(exchange.results) else ""), marker)
        seen["read"][path] = "yes" if outcome == "asks" else outcome
        if number in tried:
            seen["terminal"][path] = "yes" if tried[number] == marker else "no"
    return seen


def _arrived(markers: dict[str, str], text: str) -> dict[str, Openness]:
    return {path: "yes" if marker in text else "no" for path, marker in markers.items()}


def _parts_of(request: Json, twin: Twin) -> dict[str, int]:
    """The size of each part of the first request. The twin's copies are as large as the real files."""
    tools = [node.pop("tools") for node in nodes(request) if "tools" in node]
    text = "\n".join(string for _, string in strings_in(request))
    parts = {
        path: _bytes_sent(copy, text) for path, (marker, copy) in twin.instructions.items() if marker in text
    }
    parts["descriptions of skills, commands and rules"] = sum(
        size for marker, size in twin.descriptions.items() if marker in text
    )
    own = {
        "the assistant's own prompt": len(as_bytes(text)) - sum(parts.values()),
        "tool definitions": len(json.dumps(tools, separators=(",", ":"))),
    }
    return dict(
        sorted(((name, size) for name, size in (own | parts).items() if size), key=lambda each: -each[1])
    )


def _bytes_sent(copy: str, request: str) -> int:
    """How much of a copy is in a request. The program may have cut it, or put imports in the middle."""
    size, position = 0, 0
    for line in copy.split("\n"):
        if (found := request.find(line.strip(), position)) >= 0:
            size, position = size + len(as_bytes(line)) + 1, found + len(line.strip())
    return size
