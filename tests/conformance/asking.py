"""seeit's answers for a case, through its command line alone."""

import os
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from seeit.core.environment import Environment
from tests.conformance.layout import lay_out
from tests.support.project import Project

# Older than every recorded chat, so that no file seems to have changed since it was read.
_LONG_AGO = 1_750_000_000
# Advice is most of the work for a path, and only `checks/advice.py` reads it, for one path at a time.
_ADVISED_PATHS = 3


class NoAnswerError(Exception):
    pass


class Asker:
    def __init__(self, assistant, case, layout):
        self.assistant, self.layout = assistant, layout
        self.start = layout.path(case.start)

    def run(self, command, *arguments):
        options = ["--assistant", self.assistant, "--root", self.start, "--format", "json"]
        result = Project(self.start).run(command, *arguments, *options)
        if result.code not in (0, 1):
            raise NoAnswerError(f"`{command}` exited with {result.code}: {result.err.strip()[-300:]}")
        return result.json

    def explain(self, names, *options):
        answers = self.run("explain", *map(self.layout.path, names), *options)["files"]
        return dict(zip(names, answers, strict=True))


@contextmanager
def asking(assistant, case):
    """Lays the case out, and makes it all that seeit can see of the machine."""
    with tempfile.TemporaryDirectory(prefix="seeit-case-") as folder:
        layout = lay_out(case, Path(folder).resolve())
        for name in case.files:
            os.utime(layout.path(name), (_LONG_AGO, _LONG_AGO), follow_symlinks=False)
        for name in case.installed:
            layout.add_program(name, "")
        variables = {"PATH": os.environ["PATH"], "HOME": str(layout.home), "GIT_CONFIG_NOSYSTEM": "1"}
        # Without their cache, the scanner's rules would take seconds to compile in each case.
        variables["KF_RULE_CACHE_DIR"] = os.environ.get("KF_RULE_CACHE_DIR", str(layout.base / "rule-cache"))
        variables |= {name: layout.expand(value) for name, value in case.variables.items()}
        with mock.patch.dict(os.environ, variables, clear=True), chdir(layout.path(case.start)):
            environment = Environment.current()._replace(system_root=str(layout.system))
            with (
                mock.patch.object(Environment, "current", return_value=environment),
                mock.patch("seeit.core.limits.ADVISED_PATHS", _ADVISED_PATHS),
            ):
                yield Asker(assistant, case, layout)
