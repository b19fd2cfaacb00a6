from pathlib import Path

import pytest

from tests.support.project import posix_only
from tests.support.settings import CLAUDE, deny


@posix_only
@pytest.mark.parametrize("denied", ["link", "target"])
@pytest.mark.parametrize("assistant", ["claude-code", "gemini-cli"])
def test_a_link_is_blocked_if_it_or_its_target_is(repo, assistant, denied):
    repo.write({CLAUDE: deny(f"Read({denied})"), ".geminiignore": denied, "target": ""})
    Path("link").symlink_to("target")
    answer = repo.answer("link", "--assistant", assistant)
    assert (answer["access"], answer["disputes"]) == ("blocked", [])
