"""`seeit probe`"""

import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from difflib import get_close_matches

import click

from seeit.assistants import ALL, NAMES, assistant_named, assistants_named
from seeit.assistants.in_use import chosen_assistants
from seeit.cli import options
from seeit.cli.output.probe import guide_json, guide_text, probe_record, probes_text, title_of
from seeit.cli.streams import Response
from seeit.commands.probe import paths_to_probe
from seeit.commands.probe.automatic import run_probe
from seeit.commands.probe.comparing import Probe
from seeit.commands.probe.guided import prepare, result_of, stand_in_for
from seeit.core.text import decode
from seeit.core.typed_paths import given_path
from seeit.core.workspace import Workspace


@click.command("probe", short_help="Ask the assistant that you really have, and compare it with seeit.")
@options.paths("paths", "[PATH]...")
@click.option("--assistant", multiple=True, metavar="NAME", help="May be repeated. Default: those in use.")
@options.path("--program", help="Run this file. Default: the program on your PATH.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    metavar="SECONDS",
    help="How long the program may stay silent. Default: 30.",
)
@options.flag("--guided", help="Run no program, and give a prompt to paste.")
@options.path("--result", metavar="DIR", help="Read the chat of a guided probe's folder.")
@options.flag("--stdin", help="With --result: read the reply as you paste it.")
@options.root
@options.output()
def command(args: options.Arguments) -> Response:
    """See which files really reach the model, in a temporary copy of the project with dummy contents.

    Without a PATH, it takes the secrets and the disputed files. An assistant for the terminal is run
    against a scripted model on this machine, which costs no tokens. For an editor, you paste one prompt.
    If `seeit guard` is on, the program is then run with the guard, and given made-up keys.

    Exits with 1 if the assistant disagrees with seeit, and with 2 if it could not be probed.

    \b
    Examples:
      seeit probe
      seeit probe .env src/app.ts --assistant all
      seeit probe --guided
    """
    if args.stdin and args.result is None:
        raise click.UsageError("--stdin needs --result")
    workspace, labels = args.open(args.paths, isolated=False)
    if args.result is not None:
        reply = decode(sys.stdin.buffer.read()) if args.stdin else None
        probe = result_of(given_path(args.result, workspace.environment), workspace, reply)
        return _response(workspace, [probe], shows_control=not labels)
    names = _names(workspace, args.assistant)
    if name := _guided_one(workspace, names, guided=args.guided):
        guide = prepare(workspace, name, paths_to_probe(workspace, stand_in_for(name), labels))
        return Response(workspace.root, workspace.notices(), guide_text(guide), lambda: guide_json(guide))
    runnable = assistants_named(*filter(_is_runnable, names))
    if args.program and len(runnable) > 1:
        raise click.UsageError("--program needs one --assistant, to say which assistant it is")
    probes = []
    with ExitStack() as handlers:
        # These signals act like Ctrl-C, so that the twin is removed and the program is stopped.
        for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
            previous = signal.signal(number, signal.default_int_handler)
            handlers.callback(signal.signal, number, previous)
        for subject in runnable:
            paths = paths_to_probe(workspace, subject, labels)
            probes.append(run_probe(workspace, subject, paths, args.program, args.timeout))
    return _response(workspace, probes, shows_control=not labels)


def _response(workspace: Workspace, probes: list[Probe], *, shows_control: bool) -> Response:
    if not shows_control:
        probes = [
            probe._replace(files=[file for file in probe.files if file.path != probe.control])
            for probe in probes
        ]
    void = [probe for probe in probes if probe.why_void]
    return Response(
        workspace.root,
        workspace.notices(),
        probes_text(probes),
        lambda: {"probes": map(probe_record, probes)},
        failures=[f"{title_of(probe.assistant)} could not be probed: {probe.why_void}" for probe in void],
        fails=any(probe.disagrees for probe in probes),
    )


def _names(workspace: Workspace, given: Sequence[str]) -> list[str]:
    """The assistants to probe. An unknown name is allowed, unless it looks like a typo of a known one."""
    unknown = [name for name in map(str.lower, given) if name not in (*NAMES, ALL)]
    for name in unknown:
        if close := get_close_matches(name, NAMES, n=1, cutoff=0.7):
            raise click.UsageError(f"unknown assistant {name}; did you mean {close[0]}?")
    known = [name for name in map(str.lower, given) if name not in unknown]
    chosen = [assistant.name for assistant in chosen_assistants([workspace], known)]
    return chosen + unknown if known or not unknown else unknown


def _is_runnable(name: str) -> bool:
    return name in NAMES and bool(assistant_named(name).probing.program)


def _guided_one(workspace: Workspace, names: list[str], *, guided: bool) -> str | None:
    """The assistant for which to give a prompt, if no program is to be run. A notice names the others."""
    by_hand = [name for name in names if guided or not _is_runnable(name)]
    first = by_hand.pop(0) if by_hand == names else None
    option = " --guided" if guided else ""
    for name in by_hand:
        workspace.add_notice(f"{title_of(name)} was not probed: run `seeit probe --assistant {name}{option}`")
    return first
