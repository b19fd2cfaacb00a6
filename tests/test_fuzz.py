"""The parsers that we wrote, on random input: each gives an answer or its own error, and keeps an invariant.

Seeded and quick by default. `SEEIT_FUZZ_SECONDS=600 pytest -s tests/test_fuzz.py` runs each for that long.
"""

import json
import os
import time
import tomllib
from contextlib import suppress
from functools import reduce
from operator import getitem
from random import Random

import pytest

from seeit.assistants.chats.chat import mentions_in
from seeit.assistants.chats.shell import printed_files
from seeit.assistants.cursor.chats.conversation_state import ConversationState
from seeit.assistants.cursor.chats.protobuf import Message
from seeit.changes.examples import examples
from seeit.commands.check.syntax import diagnose
from seeit.commands.explain.search import terms_in
from seeit.core.editing import json_with, parse_toml, toml_with
from seeit.core.environment import Environment
from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError
from seeit.core.front_matter import parse_front_matter
from seeit.core.records import parse_object
from seeit.core.typed_paths import absolute_path, tidy
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT, NPM_IGNORE, as_if_folders, expand_braces, with_npm_quirks
from seeit.ignore.matcher import Matcher
from seeit.ignore.pattern import Pattern, parse_patterns
from seeit.ignore.syntax import escape, pasteable
from seeit.secrets.keys import keys_in
from seeit.secrets.origins import origin_of
from seeit.secrets.reports import labels_in
from tests.support.editor_store import message
from tests.support.planted import GITHUB, PLAIN, PRIVATE_KEY, VALUES

QUICK_CASES = 2000
ODD = ["\0", "\t", "\r", " ", "é", "İ", "ß", "\udcff", "\ufeff", "\u2028", "😀", "\\"]
DIALECTS = [GIT, GIT._replace(ignores_case=True), NPM_IGNORE]
RESTATED = [
    NPM_IGNORE._replace(to_git_syntax=restate) for restate in (as_if_folders, expand_braces, with_npm_quirks)
]


def soup(random, pieces, most=14):
    return "".join(random.choices([*pieces, *pieces, *ODD], k=random.randint(0, most)))


def patterns(random):
    pieces = [*"aB/*?[]!^-#{},:.", "**", "[:alpha:]"]
    line, name = soup(random, pieces), soup(random, pieces).replace("/", "").replace("\0", "")
    Matcher([line], random.choice(DIALECTS + RESTATED)).covering(f"a/{name}")
    assert all(example for pattern in parse_patterns([(1, line)], GIT) for example in examples(pattern))
    if name and not (name[-1].isspace() and name[-1] not in " \t"):
        assert Matcher([f"/{escape(name)}"], random.choice(DIALECTS)).covering(name)


def settings(random):
    with suppress(UnreadableError):
        assert isinstance(parse_object(soup(random, [*'{}[]",:/*1\n', '"a"']), lenient=True), dict)
    value = {soup(random, '/*",]}', 5): [soup(random, '/*",]}', 5)] for _ in range(2)}
    gap = random.choice(["", " ", '/* " , */', '// "\n'])
    body = "".join(
        f"{json.dumps(key)}{gap}:[{json.dumps(item)},{gap}],{gap}" for key, (item,) in value.items()
    )
    assert parse_object(f"{gap}{{{body}}}{gap}", lenient=True) == value


def front_matter(random):
    text = soup(random, ["---", "\n", "a:", "- ", *"a*,{}[]\"'#|> \\"], 20)
    front = parse_front_matter(f"---\nglobs:{text}\n---\n")
    assert all(glob == glob.strip() != "" for key in front.values for glob in front.globs(key))


def protobuf(random):
    fields = [
        (
            random.randint(1, 20),
            random.choice([random.getrandbits(60), random.randbytes(random.choice([0, 3, 32]))]),
        )
        for _ in range(4)
    ]
    data = message(*fields)
    number = fields[0][0]
    assert Message(data).blobs(number) == [
        value for field_number, value in fields if field_number == number and isinstance(value, bytes)
    ]
    damaged = bytes(
        byte if random.random() < 0.9 else random.getrandbits(8) for byte in data[: random.randint(0, 200)]
    )
    with suppress(UnreadableError):
        state = ConversationState(damaged, lambda _: random.choice([None, data, damaged, b"{}", b"7b7d"]))
        assert len(state.live()) + len(state.archives()) + len(state.turns()) <= len(damaged)


def shell_commands(random):
    pieces = [
        "cat ",
        "grep ",
        "sh -c ",
        "echo ",
        "cd ",
        ".env",
        " ",
        "-e",
        "-",
        "$(",
        "<<",
        "E",
        *"'\"`|&;<>(){}#\n2",
    ]
    found = printed_files(soup(random, pieces, 20), exit_code=random.choice([0, 0, 1]))
    assert all("\n" not in file.path for file in found)


def mentions(random):
    prompt = soup(random, [*"@@a/.,()[]\"'`\n_B:", "me@"], 20)
    assert all(mention and mention in prompt.replace("\\ ", " ") + prompt for mention in mentions_in(prompt))
    assert all(terms_in(prompt).exact)


def pasted_lines(random):
    pieces = [*"aB/*?[]!^-#{},:.$|+()\"'~<`", "$HOME", "read(", "- ", "\u201c", "\u200b"]
    for pattern in parse_patterns([(1, soup(random, pieces))], NPM_IGNORE):
        _, meant = diagnose(pattern) or ("", None)
        assert all("\n" not in line for line in meant or ())
    name = soup(random, pieces).replace("/", "").replace("\0", "")
    if name.strip("."):
        line = f"/{pasteable(name)}"
        assert line.isprintable()
        assert Matcher([line], random.choice([GIT, NPM_IGNORE, RESTATED[2]])).covering(name)
        assert diagnose(Pattern(1, line)) is None


def edits(random):
    """Python's own parsers are the oracle, and no old character may go."""
    odd, keys = (
        soup(random, "\"'#[]{},=:\\a", 5).replace("\udcff", ""),
        random.choice([["a", "b"], ["a", "c", "b"], ["b"]]),
    )
    old = {odd: odd, "a": random.choice([{}, {"b": []}, {"b": [odd], "z": {"b": [1]}}, {"c": {}}])}
    text = json.dumps(old, indent=random.choice([None, 2, "\t"])).replace("\n", random.choice(["\n", "\r\n"]))
    parse, edited = json.loads, json_with(text, keys, [odd])
    if random.random() < 0.5:
        lines = [
            "[a]",
            "[a.c]",
            "[z]",
            "b = []",
            'b = [\n  "x", # ]\n]',
            "# b = [",
            "a = {}",
            'y = "b = ["',
            "a.y = 1",
            "",
        ]
        text = random.choice(["\n", "\r\n"]).join(random.sample(lines, random.randint(0, 4)))
        parse, edited = tomllib.loads, toml_with(text, keys, [odd])
        if parse_toml(text) is None or edited is None:
            return
    assert reduce(getitem, keys, parse(edited))[-1] == odd
    rest = iter(edited)
    assert all(character in rest for character in "".join(text.split()))


def keys(random):
    pieces = [GITHUB, PRIVATE_KEY, PRIVATE_KEY[:28], "_auth=", '"token": "', "://a:", "@", "\n", "\\n", PLAIN]
    text = soup(random, pieces)
    name = random.choice(["a", ".npmrc", "mcp.json", "a.py", "a.csv"])
    found = keys_in(text, origin_of(name, text, is_secret_file=random.random() < 0.5))
    assert all(1 <= key.line <= key.last_line <= text.count("\n") + 1 for key in found)
    assert not any(value in repr(found) for value in VALUES)


def typed_paths(random):
    typed = soup(random, [*'a/\\.:"@~#L1%', "file://", "C:", "/c/", "//", "..", "//?/"])
    environment = Environment("/home", "/nowhere", random.choice(["linux", "win32"]), {})
    with suppress(SeeitError):
        assert absolute_path(tidy(typed, environment), environment)


def secret_lists(random):
    values = ["a", "../a", "%zz", "file://", "file:///a", "", None, 1, -1, [], {}, soup(random, "a/%:")]

    def damaged(value):
        if random.random() < 0.08 or isinstance(value, str):
            return random.choice(values)
        return (
            {key: damaged(item) for key, item in value.items()}
            if isinstance(value, dict)
            else list(map(damaged, value))
        )

    place = {"physicalLocation": {"artifactLocation": {"uri": "", "index": "", "uriBaseId": ""}}}
    run = {"results": [{"locations": [place], "suppressions": []}], "artifacts": [{"location": {"uri": ""}}]}
    text = json.dumps(damaged({"runs": [run]})) if random.random() < 0.7 else soup(random, 'a/\n{["')
    workspace = Workspace(os.path.dirname(__file__), Environment.current())
    with suppress(SeeitError):
        assert labels_in(text.encode("utf-8", "surrogateescape"), "report", workspace) == frozenset()


@pytest.mark.parametrize(
    "one_case",
    [
        patterns,
        settings,
        front_matter,
        protobuf,
        shell_commands,
        mentions,
        pasted_lines,
        edits,
        keys,
        typed_paths,
        secret_lists,
    ],
)
def test_a_parser_keeps_its_invariant_on_random_input(one_case):
    deadline = time.monotonic() + float(os.environ.get("SEEIT_FUZZ_SECONDS", "0"))
    seed = 0
    while seed < QUICK_CASES or time.monotonic() < deadline:
        try:
            one_case(Random(seed))
        except Exception as error:
            raise AssertionError(f"{one_case.__name__} fails with seed {seed}") from error
        seed += 1
    print(f"{one_case.__name__}: {seed:,} cases")
