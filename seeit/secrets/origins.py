"""What is known about a text before it is searched. A path may lower the confidence, and does no more."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from seeit.core import names
from seeit.core.tree import is_outside, split

VENDORED = {".yarn", *map(str.lower, names.VENDORED_FOLDERS)}
# Folders are recognized by their whole names, so `backtest/` and `com/example/` are ordinary.
_SAMPLE_FOLDERS = {
    *("test", "tests", "__tests__", "testing", "testdata", "test-data", "test_data", "testutil", "testutils"),
    *("spec", "e2e", "cypress", "androidtest", "__snapshots__", "cassettes"),
    *("fixture", "fixtures", "__fixtures__", "mock", "mocks", "__mocks__"),
    *("example", "examples", "sample", "samples", "demo", "demos"),
    *VENDORED,
}
# Some keep their tests in a project such as `Shop.UnitTests` or `shop-tests`.
_TEST_PROJECT = r".+(?:\.\w*|[-_])tests?"
_TEST_FILE = r"""(?x)
      test_.+ | (?:test|example)s?\.\w+ | conftest\.py | i18n\..+ | .+\.pb\.go | .+ \.min\. .+
    | .+ (?: _test | _spec | \.(?: \w*test | spec | cy | stories )              # cart_test.go, cart.spec.ts
           | [a-z](?: Tests? | Spec )                                           # CartTests.cs
           | [._-](?: e2e | e2e-spec | samples | fixtures? | mocks? ) ) \.\w+   # cart.mock.js
"""
_TABLE_EXTENSIONS = ("csv", "tsv")
_RUST_TESTS = "#[cfg(test)]\nmod tests {"
_MANUAL = r"(?:^|/)(?:(?:docs?|documentation)/.+|locales|i18n|translations)/|\.(?:mdx|rst|adoc)$"

Purpose = Literal[
    "show",  # It tests or explains something, so even a random value is mostly made up.
    "illustration",  # It is prose or a set-up for development, so a chosen password is mostly made up.
    "",
]
# With one of these words in its path, a file mostly has made-up values. Its keys are still reported.
_FOR_TESTS = "test tests testing e2e ci workflows mock seed seeds seeder seeders benchmark benchmarks"
_FOR_SHOW = r"(?:^|/)(?:docs?|scripts/dev)/"
_GENERATED = names.GENERATED_FOLDERS | {"playwright-report"}
_FOR_DEVELOPMENT = "dev development compose"


class Table(NamedTuple):
    form: Literal["csv", "markdown", "sql"]
    # The name of each column that may hold a secret, by its index.
    columns: dict[int, str]
    delimiter: str
    # Where its rows start in the text.
    start: int


class Origin(NamedTuple):
    """Where a text comes from. The default suits settings, prose and the output of a command."""

    file_name: str = ""
    # Only a string or a comment can hold a key.
    is_code: bool = False
    # It can hold no call and no statement of SQL.
    is_only_data: bool = False
    # Every value is a key, unless it is plainly harmless.
    is_secret_file: bool = False
    # The file is known to be a real secret, so nothing in it is a sample.
    is_in_use: bool = False
    # It is a test, an example or other people's code.
    has_samples: bool = False
    # It shows the shape of a secret file, as `.env.example` does.
    is_template: bool = False
    # It is a manual or a translation, whose passwords are made up. A single page of notes is not.
    is_manual: bool = False
    purpose: Purpose = ""
    # Where the tests begin, in a language that keeps them at the end of a file.
    tests_start: float = math.inf
    # The first lines of a CSV file. A title may stand above its heading.
    first_lines: Sequence[str] = ()
    # The tables that go on from the piece before this one, in a large file.
    open_tables: Sequence[Table] = ()


def origin_of(path: str, start: str = "", *, is_secret_file: bool = False, is_in_use: bool = False) -> Origin:
    """The origin of a file whose text begins with `start`."""
    name, extension = split(path)[1], names.extension_of(path)
    is_a_program = names.is_source(path)
    return Origin(
        file_name=name,
        # In a shell script a word without quotes is a literal, as it is in settings.
        is_code=is_a_program and extension not in ("sh", "bash", "zsh"),
        is_only_data=extension in ("json", "yaml", "yml", "lock", "svg", *_TABLE_EXTENSIONS),
        is_secret_file=is_secret_file and not is_a_program,
        is_in_use=is_in_use,
        has_samples=has_samples(path),
        is_template=not is_a_program and names.is_template(path),
        is_manual=re.search(_MANUAL, path) is not None and not is_for_an_assistant(path),
        purpose=_purpose_of(path),
        tests_start=start.index(_RUST_TESTS) if extension == "rs" and _RUST_TESTS in start else math.inf,
        first_lines=start[:10_000].splitlines()[:8] if extension in _TABLE_EXTENSIONS else (),
    )


def _purpose_of(path: str) -> Purpose:
    if is_for_an_assistant(path):
        return ""
    words = set(names.words_of(split(path)[1] if is_outside(path) else path))
    extension = names.extension_of(path)
    if is_generated(path) or re.search(_FOR_SHOW, path) or not words.isdisjoint(_FOR_TESTS.split()):
        return "show"
    is_prose = extension in names.DOCUMENT_EXTENSIONS
    return "illustration" if is_prose or not words.isdisjoint(_FOR_DEVELOPMENT.split()) else ""


def is_generated(path: str) -> bool:
    return names.extension_of(path) in ("log", "map") or not _GENERATED.isdisjoint(path.split("/")[:-1])


def is_for_an_assistant(path: str) -> bool:
    """Whether a file is an instruction file or the settings of an MCP server, which are in use anywhere."""
    if not path.endswith((".md", ".mdc", ".json", "rules")):
        return False
    name = split(path)[1]
    if re.fullmatch(r"\.?mcp(?:[_.-]\w+)?\.json|\.\w+rules", name):
        return True
    return names.is_guide(path) and "README" not in name


def has_samples(path: str) -> bool:
    if is_for_an_assistant(path):
        return False
    return re.fullmatch(_TEST_FILE, split(path)[1]) is not None or bool(sample_folder_of(path))


def sample_folder_of(path: str) -> str:
    """The first folder above a file that holds tests, examples or other people's code. Empty if none does."""
    if is_outside(path):
        return ""
    # Below these are the names of packages, such as `com/example/demo`.
    folders = re.split(r"(?<![^/])(?:src/main|com|org)/", path)[0].split("/")[:-1]
    for depth, name in enumerate(map(str.lower, folders), start=1):
        if name in _SAMPLE_FOLDERS or re.fullmatch(_TEST_PROJECT, name):
            return "/".join(folders[:depth]) + "/"
    return ""
