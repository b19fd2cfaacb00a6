"""A command's name, such as `git log`, which is the only part of a chat that seeit prints.

Any argument may be a password, so a word after the program is shown only if it is on a list here.
"""

import re
from collections.abc import Iterable, Iterator

from seeit.assistants.chats.events import TooComplexError
from seeit.assistants.chats.shell import Run, programs, run_of, script_of
from seeit.assistants.chats.shell.syntax import parse_pipelines
from seeit.secrets.randomness import LOW_SHARE, is_random

_MOST_NAMES = 3
_DEEPEST_NESTING = 2
_LONGEST_COMPLAINT = 2000


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WITH_SUBCOMMANDS = _words("""
    git gh glab hg svn jj npm pnpm yarn bun deno npx bunx pnpx nx turbo ng next vite playwright prisma
    python py pip pipx uv uvx poetry pdm hatch conda ruff cargo rustup go make just task cmake
    bazel mvn mvnw gradle gradlew sbt dotnet swift flutter dart composer php bundle gem rails rake mix
    docker docker-compose podman kubectl helm terraform tofu pulumi aws gcloud az brew apt apt-get systemctl
""")
_OTHER_PROGRAMS = _words("""
    pytest unittest tox mypy pyright pylint flake8 black coverage jest vitest mocha cypress tsc tsx eslint
    prettier biome webpack node rspec rubocop phpunit artisan ruby java javac gcc clang ninja ctest
    xcodebuild curl wget ssh psql mysql sqlite3 journalctl ps lsof printenv xargs
""")
_SUBCOMMANDS = _words("""
    add api apply audit bench blame branch build check checkout ci clean clippy clone commit compile compose
    config container cover deploy describe dev diff doc docs down e2e exec fetch fix fmt format freeze
    generate get grep history image images info init inspect install integration issue lint list log logs ls
    ls-files ls-tree merge migrate mod outdated package plan pr pull push rebase reflog remote restore
    rev-parse run search serve shortlog show start stash status sync tag test tests tidy tree type-check
    typecheck types unit up update upgrade validate verify vet view watch why worktree
""")
# These take a subcommand of their own, as in `npm run build` and `gh pr view`.
_GROUPS = _words("run exec compose container image pr issue stash mod worktree artisan pip")
# Any other option may take the next word as its value.
_FLAGS = _words("-m -q -s -y -r --no-pager --quiet --silent --yes --offline --recursive")
# They prepare for the command that prints, or are the shell's own words.
_PREPARING = programs.ECHOES | _words("""
    cd pushd popd set-location export set unset source . sleep mkdir true exit test [ [[
    for while until case esac done fi elif function
""")
_KNOWN = _WITH_SUBCOMMANDS | _OTHER_PROGRAMS | programs.KNOWN | programs.SHELLS | _PREPARING
_PROGRAM = re.compile(r"[a-z][a-z_+-]{0,23}\d{0,2}(?:\.[a-z0-9]{1,4})?")
_VERSION = re.compile(r"3(?:\.\d\d?)?$")
_NOT_FOUND = re.compile(r"(?i)not found|no such file|not recognized|unknown command")


def command_name(scripts: Iterable[str], output: str) -> str:
    """The name of what printed some output: `npm test`, or `git status; git diff`. It may be empty."""
    try:
        names = dict.fromkeys(name for script in scripts for name in _names_in(script, output, depth=0))
    except TooComplexError:
        return ""
    printing = [name for name in names if name not in _PREPARING] or list(names)
    if not any(printing):
        return ""
    shown = [name for name in printing if name][:_MOST_NAMES]
    return "; ".join(shown if shown == printing else [*shown, "..."])


def _names_in(script: str, output: str, depth: int) -> Iterator[str]:
    """The name of the first command of each pipeline. It is empty if it cannot be shown."""
    for pipeline in parse_pipelines(script):
        run = run_of(pipeline.commands[0])
        if run.program in programs.SHELLS and depth < _DEEPEST_NESTING and (inner := script_of(run)):
            yield from _names_in(inner, output, depth + 1)
        elif _VERSION.sub("", run.program) in _WITH_SUBCOMMANDS:
            yield " ".join([run.program, *_subcommands(run.arguments)])
        elif run.program in _KNOWN or _is_a_program(run, script, output):
            yield run.program
        elif run.program:
            yield ""


def _is_a_program(run: Run, script: str, output: str) -> bool:
    """Whether a word that is on no list is surely a program's name."""
    # In a longer script, a word of some text or list can look like a program.
    if not run.program or re.search(r"[\n()]", script.strip()):
        return False
    # What the shell did not find may be a password that was typed in the wrong place.
    if _NOT_FOUND.search(output, 0, _LONGEST_COMPLAINT):
        return False
    *before, written = run.command.words[: len(run.command.words) - len(run.arguments)]
    # After an option of a wrapper, as in `sudo -p WORD`, it may be that option's value.
    if any(word.startswith("-") for word in before):
        return False
    name = re.split(r"[/\\]", written)[-1]
    return bool(_PROGRAM.fullmatch(name)) and not is_random(name, LOW_SHARE)


def _subcommands(arguments: list[str]) -> Iterator[str]:
    is_a_value = False
    for word in arguments:
        if word.startswith("-"):
            if word in ("--", "-e"):
                return
            is_a_value = word not in _FLAGS and "=" not in word
        elif is_a_value:
            is_a_value = False
        elif all(map(_is_listed, word.split(":"))):
            yield f"-m {word}" if arguments[:2] == ["-m", word] else word
            if word not in _GROUPS:
                return
        else:
            return


def _is_listed(word: str) -> bool:
    return word in _SUBCOMMANDS or word in _OTHER_PROGRAMS or word in _WITH_SUBCOMMANDS
