"""No edit that seeit writes opens a path, for any assistant, under random settings.

The paths are judged one by one, before and after. The trial plays no part in that.
"""

import re
from itertools import product
from operator import lt
from random import Random

import pytest

from seeit.ignore.matcher import Matcher
from seeit.secrets.names import looks_secret
from tests.support.project import write_files
from tests.support.random_rules import how_many
from tests.support.resolvers import resolvers_for
from tests.support.settings import (
    CLAUDE,
    CODEX,
    CURSOR_USER,
    STRICT_SANDBOX,
    claude,
    codex_profile,
    global_list,
    trusting,
)

NAMES = [
    ".env",
    ".env.example",
    ".env.local",
    ".env.sample",
    "a.pem",
    "id_rsa",
    "dump.sql",
    "app.py",
    "notes.md",
]
FOLDERS = ["", "api/", "data/", "data/keys/", "dist/"]
INSIDE = [folder + name for folder in FOLDERS for name in NAMES]
OUTSIDE = ["~/.ssh/id_rsa", "~/.aws/credentials", "~/notes/a.md"]
GLOBS = [
    ".env",
    ".env*",
    ".env.*",
    "*.pem",
    "*.sql",
    "data/",
    "data/*",
    "api/.env.*",
    "dist/",
    "*.example",
    "keys/",
]
LINES = [*GLOBS, "!.env.example", "!data/notes.md", "!*.md", "!api/"]
MISTAKES = ["./{}", "{} # note", "'{}'", "{}, *.log", "!./{}"]
STRICTNESS = ["findable", "hidden", "blocked"]
OPENNESS = ["yes", "unknown", "no"]


def some(random, choices, most=3):
    return random.sample(choices, random.randint(0, most))


def ignore_file(random):
    lines = [
        *some(random, LINES, 4),
        *(mistake.format(random.choice(GLOBS)) for mistake in some(random, MISTAKES, 1)),
    ]
    return "".join(f"{line}\n" for line in random.sample(lines, len(lines)))


def codex_settings(random, name):
    base = random.choice([":workspace", ":read-only"])
    denied = some(random, ["~/.ssh", "~/.aws", "**/.env.*", "data", "**/*.sql"])
    return random.choice(
        ["", 'sandbox_mode = "read-only"\n', *[codex_profile(*denied, name=name, extends=base)] * 2]
    )


def lay_out(random, repo, home):
    sandbox = random.choice([{}, {"enabled": True}, STRICT_SANDBOX])
    project = {
        name: ignore_file(random)
        for name in (".cursorignore", ".gitignore", ".geminiignore", "api/.cursorignore", ".ignore")
    }
    project |= {CLAUDE: claude(*some(random, LINES)), CODEX: codex_settings(random, "team")}
    project["seeit.toml"] = (
        f"[expect]\nblocked = {some(random, GLOBS, 2) + some(random, ['!.env.example'], 1)}\n"
    )
    repo.write({name: text for name, text in project.items() if random.random() < 0.6})
    repo.touch(".env", *random.sample(INSIDE, 12))
    own = {
        CURSOR_USER: global_list(*some(random, GLOBS)),
        CLAUDE: claude(*some(random, [*GLOBS, "~/.ssh/**"]), sandbox=sandbox),
        CODEX: codex_settings(random, "mine") + trusting(repo.root) * random.randint(0, 1),
        ".config/git/ignore": ignore_file(random),
    }
    write_files(home, {name: text for name, text in own.items() if random.random() < 0.8})


def openness(repo):
    """For each path and assistant, with and without the user's settings: higher numbers are stricter."""
    levels = {}
    for isolated in (False, True):
        resolvers, labels = resolvers_for([*INSIDE, *OUTSIDE], repo.root, isolated=isolated, names_only=True)
        for resolver, label in product(resolvers, labels):
            result = resolver.resolve(label)
            levels[label, resolver.assistant.name, isolated] = (
                STRICTNESS.index(result.access),
                *map(OPENNESS.index, result.channels),
            )
    return levels


def opened(before, after):
    return {key for key in before if any(map(lt, after[key], before[key]))}


@pytest.mark.parametrize("seed", range(how_many(4000) // 100))
def test_no_edit_opens_a_path(repo, home, platform, seed):
    platform("linux")
    random = Random(seed)
    lay_out(random, repo, home)
    before = openness(repo)
    options = random.choice([(), (), ("--assistant", "all"), ("--assistant", "codex")])
    report = repo.json("protect", "--write", *options)
    protected = openness(repo)
    assert opened(before, protected) == set(), report["edits"]

    # A `!` that is repaired is meant to open what it names, unless that is a secret or the user blocks it.
    fixes = [fix for fix in repo.json("check", "--fix")["fixes"] if fix["written"]]
    meant = Matcher(re.findall(r"`!(.*?)`", " ".join(fix["description"] for fix in fixes)))
    for path, *_ in opened(protected, openness(repo)):
        is_named = bool(meant.covering(path) or meant.covering(path.removeprefix("api/")))
        assert (path, is_named, looks_secret(path)) == (path, True, False), fixes
