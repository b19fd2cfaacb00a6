"""The line that a slow command shows. The terminal is real, and the clock is not."""

import os
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

import seeit
from seeit import api
from seeit.cli.main import run
from seeit.cli.output.terminal import row
from seeit.cli.progress import progress_shown
from seeit.cli.streams import Response, notify, respond
from seeit.core.errors import SeeitError
from seeit.core.progress import report

termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")

COLUMNS = 60
ERASED = "\r" + " " * (COLUMNS - 1) + "\r"


def drawn(text):
    return f"\r{text:<{COLUMNS - 1}}\r"


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("seeit.cli.progress.monotonic", clock)
    return clock


@pytest.fixture
def on_a_terminal(monkeypatch):
    """Gives a function that does some work with stdout and stderr on a terminal, and returns what it got."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")

    def received(work, columns=COLUMNS):
        screen, device = os.openpty()
        termios.tcsetwinsize(device, (24, columns))
        with open(screen, "rb") as source, open(device, "w", encoding="utf-8") as terminal:
            with redirect_stdout(terminal), redirect_stderr(terminal):
                work()
            print("\0", file=terminal, flush=True)
            data = b""
            while b"\0" not in data:
                data += source.read1()
        return data.decode().partition("\0")[0].replace("\r\n", "\n")

    return received


@pytest.fixture
def slow_answer(repo, clock, monkeypatch):
    """Makes answering take two seconds, and then raise any error that is put in the list that it gives."""
    repo.touch("a.py")
    answer_all, errors = api.answer_all, []

    def slowly(*arguments):
        clock.now += 2
        report("Thinking")
        if errors:
            raise errors[0]
        return answer_all(*arguments)

    monkeypatch.setattr(api, "answer_all", slowly)
    return errors


def test_it_waits_a_second_and_is_then_redrawn_four_times_a_second(on_a_terminal, clock):
    @progress_shown()
    def work():
        for done, now in enumerate([0, 0.9, 1, 1.1, 1.2, 1.25]):
            clock.now = now
            report("Scanning", done)

    assert on_a_terminal(work) == drawn("Scanning: 2") + drawn("Scanning: 5") + ERASED


@pytest.mark.parametrize(
    ("reported", "columns", "text"),
    [
        (("Reading", 0, 0), 60, "Reading..."),
        (("Reading", 1200, 0), 60, "Reading: 1,200"),
        (("Reading", 500, 2000), 60, "Reading: [#####---------------] 500 of 2,000"),
        (("Reading", 500, 2000), 13, "Reading: [##"),
        (("Reading", 7, 0), 0, "Reading: 7"),
        (("Reading\n\x1b", 7, 0), 60, "Reading\\n\\x1b: 7"),
    ],
)
def test_what_the_line_says(on_a_terminal, clock, reported, columns, text):
    @progress_shown()
    def work():
        clock.now = 2
        report(*reported)

    assert on_a_terminal(work, columns).split("\r")[1] == text.ljust((columns or 80) - 1)


def test_it_makes_way_for_a_notice_and_comes_back(on_a_terminal, clock):
    @progress_shown()
    def work():
        clock.now = 2
        report("Before")
        notify(["hello"])
        clock.now = 3
        report("After")

    expected = [drawn("Before..."), ERASED, "seeit: note: hello\n", drawn("After..."), ERASED]
    assert on_a_terminal(work) == "".join(expected)


def test_it_is_not_drawn_in_the_middle_of_the_output(on_a_terminal, clock):
    def rows():
        yield row("first")
        clock.now = 2
        report("Rendering")
        yield row("second")

    assert on_a_terminal(lambda: respond(lambda: Response("", [], rows()))) == "first\nsecond\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares work among processes")
def test_a_forked_child_stays_silent(on_a_terminal, clock):
    @progress_shown()
    def work():
        clock.now = 2
        child = os.fork()
        if child == 0:
            report("In the child")
            os._exit(0)
        os.waitpid(child, 0)

    assert on_a_terminal(work) == ""


@pytest.mark.parametrize("arguments", [["a.py"], ["explain", "a.py"]])
@pytest.mark.parametrize(
    ("errors", "start"),
    [([], "a.py  FINDABLE"), ([SeeitError("no")], "seeit: error: no"), ([KeyboardInterrupt()], "\n")],
)
def test_it_is_erased_before_a_command_ends(on_a_terminal, slow_answer, arguments, errors, start):
    slow_answer.extend(errors)
    assert on_a_terminal(lambda: run(arguments)).startswith(drawn("Thinking...") + ERASED + start)


def test_a_dumb_terminal_gets_no_line(on_a_terminal, slow_answer, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    assert on_a_terminal(lambda: run(["a.py"])).startswith("a.py  FINDABLE")


def test_a_pipe_gets_no_line(repo, slow_answer):
    assert repo.run("a.py").err == ""


def test_the_python_interface_shows_no_line(on_a_terminal, slow_answer):
    assert on_a_terminal(lambda: seeit.explain("a.py")) == ""
