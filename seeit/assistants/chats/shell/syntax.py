"""A shell script, cut into pipelines of commands. It is never run."""

import re
from functools import lru_cache
from typing import NamedTuple

from seeit.assistants.chats.events import TooComplexError
from seeit.core import limits

_TOKEN = r"""(?xs)
    (?P<comment>\#[^\n]*)
  | (?P<redirect>(?:\d|&)?>>?[&|]?|<<<|<<-?|<(?!\())
  | (?P<operator>&&|\|\||\|&?|[;&\n()]|[{}](?![^\s;&|>]))
  | (?P<word>(?:[$<]\((?:[^()]|\([^()]*+\))*+\)|'[^']*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`|\\.|[^\s;&|<>()])++)
"""
_WORD_PART = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\([^\w.])"""
_HERE_DOCUMENT = r"""(?<!<)<<-?[ \t]*['"]?(\w+)"""
_TERMINALS = ("/dev/stdout", "/dev/stderr", "/dev/tty")
# The commands that follow a group are copied to each of its pipelines.
_MOST_OF_A_TAIL = 20


class Command(NamedTuple):
    words: list[str]
    inputs: list[str]
    # Where standard output is sent, if not to the pipe or the terminal.
    outputs: list[str]
    # The command lines inside `$(...)`, `<(...)` and backticks.
    substitutions: list[str]


class Pipeline(NamedTuple):
    """Commands joined by pipes. It also has the redirection and the pipe of any group around it."""

    commands: list[Command]
    # The subshells that it runs in, outermost first. A `cd` lasts only as long as they do.
    subshells: tuple[int, ...]


def new_command(*words: str) -> Command:
    return Command(list(words), inputs=[], outputs=[], substitutions=[])


# A command is asked for its files, and right after that for its name.
@lru_cache(maxsize=2)
def parse_pipelines(script: str) -> list[Pipeline]:
    script = _without_here_documents(script)
    if len(script) > limits.COMMAND_CHARACTERS:
        raise TooComplexError
    pipelines = [Pipeline([new_command()], ())]
    # For each open bracket, the index of its first pipeline and whether it starts a subshell.
    groups: list[tuple[int, bool]] = []
    # What follows each closed group, with the pipelines in that group.
    tails: list[tuple[Pipeline, list[Pipeline]]] = []
    redirect = ""
    for token in re.finditer(_TOKEN, script.replace("\\\n", " ")):
        _, next_redirect, operator, word = token.groups()
        if word:
            _add_word(pipelines[-1].commands[-1], word, redirect)
        elif operator in ("|", "|&"):
            pipelines[-1].commands.append(new_command())
        elif operator:
            if operator in "({":
                groups.append((len(pipelines), operator == "("))
            if len(groups) > limits.COMMAND_BRACKET_DEPTH:
                raise TooComplexError
            members = pipelines[groups.pop()[0] :] if operator in ")}" and groups else []
            subshells = tuple(start for start, is_subshell in groups if is_subshell)
            pipelines.append(Pipeline([new_command("cat") if members else new_command()], subshells))
            if members:
                tails.append((pipelines[-1], members))
        redirect = next_redirect or ""
    return _with_tails(pipelines, tails)


def _with_tails(pipelines: list[Pipeline], tails: list[tuple[Pipeline, list[Pipeline]]]) -> list[Pipeline]:
    """Appends what follows a group, as in `(a; b) | c`, to each of its pipelines. Drops empty commands."""
    tail_ids = {id(tail) for tail, _ in tails}
    kept = [pipeline for pipeline in pipelines if id(pipeline) not in tail_ids and _real_commands(pipeline)]
    for tail, members in tails:
        if len(tail.commands) > _MOST_OF_A_TAIL:
            raise TooComplexError
        if tail.commands != [new_command("cat")]:
            for member in members:
                member.commands.extend(tail.commands)
    return [pipeline._replace(commands=_real_commands(pipeline)) for pipeline in kept]


def _real_commands(pipeline: Pipeline) -> list[Command]:
    return [command for command in pipeline.commands if command.words or command.inputs]


def _add_word(command: Command, raw: str, redirect: str) -> None:
    # A backslash before a letter or a dot is a Windows separator, so it stays.
    word = re.sub(_WORD_PART, lambda part: part[1] or part[2] or part[3] or "", raw)
    if ("(" in raw or "`" in raw) and not raw.startswith("'"):
        inner = re.findall(r"[$<]\(((?:[^()]|\([^()]*+\))*+)\)|`([^`]*+)`", raw)
        command.substitutions.extend(parenthesized or quoted for parenthesized, quoted in inner)
    if not redirect:
        command.words.append(word)
    elif redirect == "<":
        command.inputs.append(word)
    elif redirect.lstrip("1&") in (">", ">>", ">|") and word not in _TERMINALS:
        command.outputs.append(word)


def _without_here_documents(text: str) -> str:
    kept = []
    terminator = ""
    for line in text.split("\n"):
        if terminator:
            terminator = "" if line.strip() == terminator else terminator
            continue
        kept.append(line)
        if "<<" in line and (opening := re.search(_HERE_DOCUMENT, line)):
            terminator = opening[1]
    return "\n".join(kept)
