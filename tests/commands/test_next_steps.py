"""Seeded random projects, in which the overview's `next` is followed until there is none."""

import os
import shlex
import shutil
from itertools import product
from random import Random

import pytest

from seeit.assistants.ways import ways_to
from tests.support.planted import ENV, PRIVATE_KEY
from tests.support.project import needs_git, write_files
from tests.support.resolvers import resolvers_for
from tests.support.settings import CLAUDE, CODEX, GEMINI, STRICT_SANDBOX, claude, codex_profile, trusting

pytestmark = needs_git
SEEDS = range(int(os.environ.get("SEEIT_PROJECTS", "16")))
SECRETS = {
    **dict.fromkeys([".env", ".env.qa", "api/.env", "api/v1/.env.local", "secrets/db.txt"], ENV),
    **dict.fromkeys(["keys/prod.pem", "app/[id] x/a.key", "backup/blob"], PRIVATE_KEY),
}
OTHERS = [".env.example", "api/.env.sample", "api/app.py", "certs/ca.pem", "secrets/README.md", "dist/a.js"]
AT_HOME = [".aws/credentials", ".ssh/id_rsa", ".netrc"]
SETTINGS = {
    ".gitignore": [".env\n", ".env*\n!.env.example\ndist/\n", "*.pem\n"],
    ".cursorignore": [".env\n", "dist/*\n!dist/x/a.js\n", "keys/ # private\n"],
    ".cursor/cli.json": ["{}"],
    "CLAUDE.md": ["Be brief.\n", "@.env\n"],
    CLAUDE: [
        claude(".env"),
        claude("dist/**", sandbox={"enabled": True}),
        claude(sandbox=STRICT_SANDBOX),
        "{,}",
    ],
    "GEMINI.md": ["Be brief.\n"],
    GEMINI: ["{ // mine\n}"],
    CODEX: ["# Shared\n", codex_profile("**/*.key", name="team"), 'sandbox_mode = "workspace-write"\n'],
    "seeit.toml": ['[expect]\nblocked = [".env*", "!.env.example"]\n', '[check]\nexclude = ["/backup/"]\n'],
}
COMMANDS = ["protect --write", "protect --write --sandbox", "protect --write --home"]
MOST_STEPS = 5


def some(random, items, share=0.5):
    return [item for item in items if random.random() < share]


def lay_out(repo, home, random):
    """Writes a random project and home folder, and gives the paths to watch."""
    secrets = some(random, SECRETS)
    settings = {name: random.choice(SETTINGS[name]) for name in some(random, SETTINGS, 0.4)}
    tracked = {name: SECRETS[name] for name in some(random, secrets, 0.2)}
    repo.commit(settings | tracked | dict.fromkeys(some(random, OTHERS, 0.7), "text\n"))
    repo.write({name: SECRETS[name] for name in secrets}).touch("api/main.py")
    profile = random.choice(["", codex_profile("~/.kube"), 'sandbox_mode = "read-only"\n'])
    own = {
        CODEX: profile + random.choice(["", trusting(repo.root)]),
        CLAUDE: random.choice([claude("**/*.key"), claude(permissions={"defaultMode": "bypassPermissions"})]),
        ".cursor/keep": "",
        "system/usr/bin/rg": "",
        **dict.fromkeys(AT_HOME, ENV),
    }
    write_files(home, {name: own[name] for name in some(random, own)})
    write_files(home, dict.fromkeys(["system/usr/bin/bwrap", "system/usr/bin/socat"], ""))
    return [*SECRETS, *OTHERS, *(str(home / name) for name in AT_HOME)]


def open_ways(repo, paths):
    """Each way that is open to each file, for every assistant, when it starts in the root or in `api/`."""
    ways = set()
    for start in (".", "api"):
        resolvers, labels = resolvers_for([repo.root / path for path in paths], repo.root / start)
        for resolver in resolvers:
            # No edit can open `git`, and the second start stands for `subfolder`.
            for label, direct in ways_to(resolver, labels, only_direct=True).items():
                ways |= {(start, label, resolver.assistant.name, way.way) for way in direct}
    return ways


def denied_tracked_files(repo):
    """The tracked files that some sandbox denies. The agent's `git diff` fails if there is one."""
    resolvers, labels = resolvers_for(repo.git("ls-files", "-z").split("\0")[:-1], repo.root)
    return {
        (label, resolver.assistant.name)
        for resolver, label in product(resolvers, labels)
        if resolver.resolve(label).channels.terminal != "yes"
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_following_next_ends_and_opens_nothing(repo, home, seed):
    random = Random(seed)
    paths = lay_out(repo, home, random)
    chosen = random.choice([[], [], ["--assistant=all"], ["--assistant=claude-code", "--assistant=codex"]])
    ways, denied, taken = open_ways(repo, paths), denied_tracked_files(repo), []
    while command := (overview := repo.json("overview", *chosen))["next"]:
        taken.append(command)
        assert len(taken) <= MOST_STEPS, taken
        assert repo.run(*shlex.split(command)[1:]).code in (0, 1)
        ways, earlier = open_ways(repo, paths), ways
        assert ways <= earlier, taken
    assert denied_tracked_files(repo) <= denied
    left = overview["left_to_you"]
    assert len(set(left)) == len(left)
    is_open = any(ways for secret in overview["secrets"] for ways in secret["open_ways"].values())
    assert left or not (is_open or overview["machine"]["files"])
    assert repo.json("protect", *chosen)["edits"] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_the_commands_does_not_change_the_result(repo, home, tmp_path, seed):
    random = Random(seed)
    paths = lay_out(repo, home, random)
    commands = [*COMMANDS, "check --fix"]
    if seed % 2:
        commands = [f"{command} --assistant all" for command in commands[1:3]] + commands[:1]
    random.shuffle(commands)
    originals = {repo.root: tmp_path / "project", home: tmp_path / "home"}
    for folder, copy in originals.items():
        shutil.copytree(folder, copy)
    results = []
    for _ in range(2):
        for command in commands:
            repo.run(*command.split())
        findings = repo.json("check")["findings"]
        results.append((open_ways(repo, paths), {finding["rule"] for finding in findings}))
        commands.reverse()
        for folder, copy in originals.items():
            for path in folder.iterdir():
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
            shutil.copytree(copy, folder, dirs_exist_ok=True)
    (first_ways, first_rules), (ways, rules) = results
    assert (first_ways ^ ways, first_rules) == (set(), rules)
