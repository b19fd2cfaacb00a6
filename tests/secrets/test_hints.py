"""The quick test for keys never clears a text in which the search finds something."""

import subprocess
import sys
from pathlib import Path

import pytest

import seeit
from benchmarks.planted import cases
from seeit.secrets.hints import FUNCTIONS, may_hold_a_key
from seeit.secrets.origins import origin_of
from seeit.secrets.pairs import pairs_in
from tests.support.planted import GITHUB, PRIVATE_KEY

# This is too short to be taken for a token, so only the words around it can give the hint.
PASSWORD = "tidal47K"


def has_pairs(path, text):
    return any(pairs_in(text, origin_of(path, text)))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.py", f'DB_PASSWORD = "{PASSWORD}"'),
        ("run.sh", "DB_PASSWORD=tidal"),
        ("app.py", f'"postgres://app:{PASSWORD}@db/shop"'),
        ("app.go", f'"app:{PASSWORD}@tcp(db)/shop"'),
        ("app.py", '"Bearer tidal-marsh-copper"'),
        ("run.sh", f"mysql -p{PASSWORD}"),
        ("run.sh", f"curl --user app:{PASSWORD}"),
        ("run.sh", f"echo app:{PASSWORD} | chpasswd"),
        ("run.ps1", f'ConvertTo-SecureString "{PASSWORD}"'),
        ("users.sql", f"CREATE USER app IDENTIFIED BY '{PASSWORD}';"),
        ("users.sql", f"INSERT INTO users (pat) VALUES ('{PASSWORD}');"),
        ("users.csv", f"name,pat\nann,{PASSWORD}\n"),
        ("users.md", f"| name | pat |\n|---|---|\n| ann | {PASSWORD} |\n"),
        ("app.yaml", f"kind: Secret\ndata:\n  db: {PASSWORD}\n"),
        *(("app.py", f'{function}("{PASSWORD}", "{PASSWORD}", "{PASSWORD}")') for function in FUNCTIONS),
    ],
)
def test_each_reader_has_a_hint(path, text):
    assert has_pairs(path, text)
    assert may_hold_a_key(path, text)


@pytest.mark.parametrize("key", [GITHUB, PRIVATE_KEY], ids=["token", "private key"])
def test_a_key_of_a_known_shape_is_its_own_hint(key):
    assert may_hold_a_key("app.py", key)


def test_no_text_with_a_pair_is_cleared():
    texts = [(case.path, case.text.replace(case.value, PASSWORD)) for case in cases(seed=7)]
    texts += [(file.name, file.read_text("utf-8")) for file in Path(seeit.__file__).parent.rglob("*.py")]
    cleared = [(path, text) for path, text in set(texts) if not may_hold_a_key(path, text)]
    assert len(cleared) > 100
    assert [text for path, text in cleared if has_pairs(path, text)] == []


def loads_the_search(path):
    script = (
        "import sys; from seeit.cli.main import run; run(sys.argv[1:]); "
        "print('seeit.secrets.keys' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, path], encoding="utf-8")
    return output.splitlines()[-1] == "True"


def test_ordinary_source_does_not_load_the_search(repo):
    repo.write({"app.py": "rows = sorted(rows, key=len)\n", "db.py": f'DB_PASSWORD = "{PASSWORD}"\n'})
    assert not loads_the_search("app.py")
    assert loads_the_search("db.py")
