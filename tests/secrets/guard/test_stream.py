"""A stream gives the same text however it is cut."""

import os
import subprocess
from random import Random

import pytest

from seeit.core.environment import Environment
from seeit.secrets.guard.key_map import KeyMap
from seeit.secrets.guard.stream import MaskingStream
from tests.support.guard import ENV, MASK, PASSWORD
from tests.support.keys import kinds
from tests.support.project import SEEIT, posix_only

PHRASE = "Blue7 Häuser! 42x"
TOKEN, PRIVATE_KEY = kinds()["github"][2], kinds()["rsa"][2]


def stream_of(repo):
    return MaskingStream(KeyMap(str(repo.root), Environment.current()))


def through(stream, pieces):
    return b"".join([*map(stream.masked, pieces), stream.masked(b"", is_last=True)])


@pytest.mark.parametrize(
    ("key", "mask"),
    [
        (PASSWORD, MASK),
        (PHRASE, "[seeit:GPG_PASSPHRASE]"),
        (TOKEN, "[seeit:github-token]"),
        ("mysql://app:Vx7!pq2Lm9@db.corp.net/a", "mysql://app:[seeit:password-in-a-url]@db.corp.net/a"),
    ],
    # pytest exports a test's name, and the guard would take the key in it for a variable's.
    ids=range(4),
)
def test_a_key_is_masked_wherever_it_is_split(repo, key, mask):
    repo.write({".env": ENV[".env"] + f'GPG_PASSPHRASE="{PHRASE}"\n'})
    data = f"it is {key} now\n".encode()
    for cut in range(1, len(data)):
        assert through(stream_of(repo), [data[:cut], data[cut:]]).decode() == f"it is {mask} now\n"


def test_a_private_key_is_masked_when_it_comes_in_small_pieces(repo):
    data = f"{PRIVATE_KEY}\ndone\n".encode()
    first, *body, last = PRIVATE_KEY.split("\n")
    out = through(stream_of(repo), [data[at : at + 7] for at in range(0, len(data), 7)])
    assert out.decode().split("\n") == [first, *["[seeit:private-key]"] * len(body), last, "done", ""]


def test_bytes_without_a_key_pass_as_they_are(repo):
    random = Random(1)
    data = random.randbytes(200_000) + "é\r\n\0".encode() * 1000 + b"x" * 100_000 + b"\xc3"
    cuts = sorted(random.sample(range(len(data)), 30))
    pieces = [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]
    assert through(stream_of(repo.write(ENV)), pieces) == data


@pytest.mark.parametrize(
    "text", [b"a whole line\n", b"Go on? ", b"Overwrite (y/n)?", b"tests/a.py ....", b">>> "]
)
def test_what_cannot_start_a_key_is_not_held_back(repo, text):
    assert stream_of(repo.write(ENV)).masked(text) == text


@posix_only
def test_the_filter_passes_a_line_on_before_its_input_ends(repo):
    repo.write(ENV)
    with subprocess.Popen(
        [*SEEIT, "guard", "--filter"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        os.write(process.stdin.fileno(), f"first\n{PASSWORD[:5]}".encode())
        assert process.stdout.readline() == b"first\n"
        out, _ = process.communicate(f"{PASSWORD[5:]}\n".encode())
    assert (process.returncode, out.decode()) == (0, f"{MASK}\n")


@posix_only
def test_the_filter_ends_when_its_reader_does(repo):
    done = subprocess.run(
        f"yes | {' '.join(SEEIT)} guard --filter | head -1", shell=True, capture_output=True, timeout=60
    )
    assert (done.stdout, done.stderr) == (b"y\n", b"")
