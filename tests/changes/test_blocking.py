from tests.support.planted import DB_ENV
from tests.support.project import needs_git
from tests.support.settings import CLAUDE


@needs_git
def test_two_findings_do_not_advise_edits_that_undo_each_other(repo):
    policy = '[expect]\nblocked = ["/exports/"]\n'
    repo.commit({CLAUDE: '{"permissions": {"deny": []}}\n', "seeit.toml": policy, ".env": DB_ENV})
    first, second = (finding["add"] for finding in repo.findings("--assistant", "claude-code"))
    assert first == second
    (line,) = first[0]["lines"]
    repo.write({CLAUDE: line})
    assert set(repo.access([".env", "exports/a.csv"], "--assistant", "claude-code").values()) == {"blocked"}


def test_advice_leaves_alone_what_an_allow_comment_spares(repo):
    lines = ".env.t*\n# seeit: allow reopened-secret -- for tests\n!.env.test\n"
    repo.write({".cursorignore": lines}).touch(".env", ".env.test")
    (advice,) = repo.answer(".env")["advice"]
    repo.write({".cursorignore": lines + "\n".join(advice["lines"])})
    assert repo.access([".env", ".env.test"]) == {".env": "blocked", ".env.test": "findable"}


def test_advice_check_and_protect_choose_the_same_lines(repo):
    repo.write({".env": "A=b\n"})
    written = repo.json("protect")["edits"][0]["diff"].splitlines()[3:]
    advised = repo.answer(".env")["advice"][0]["lines"]
    assert advised == repo.findings()[0]["add"][0]["lines"] == [line[1:] for line in written]
