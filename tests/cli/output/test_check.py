def test_a_clean_run_of_the_hook_prints_nothing(locked):
    locked.write({"src/a.ts": "export {}\n"}).git("add", "-A")
    assert locked.run("check", "--staged") == (0, "", "")


def test_a_report_names_the_open_secret_and_what_is_blocked(repo):
    repo.commit({".gitignore": ".env\n", ".cursorignore": "*.pem\n", "deploy/server.pem": ""})
    report = repo.write({"apps/web/.env": "A=1\n"}).run("check", "--format", "markdown").out
    assert "apps/web/.env" in report
    assert "deploy/server.pem" in report


def test_a_clean_report_names_what_it_covered(repo):
    repo.commit({"seeit.toml": "[expect]\nfindable = ['/a']\n", "CLAUDE.md": "x"})
    out = repo.run("check", "--format", "markdown").out
    for fact in (
        "No findings",
        "shop",
        repo.git("rev-parse", "HEAD").strip(),
        "seeit.toml",
        "Cursor and Claude Code",
    ):
        assert fact in out
    assert "seeit.toml" in repo.run("check").out


def test_a_clean_check_is_one_short_line_with_every_assistant(repo):
    repo.commit({"seeit.toml": "", "CLAUDE.md": "x", "GEMINI.md": "x", ".codex/config.toml": ""})
    result = repo.commit({".cursorignore": "dist/\n"}).run("check")
    (line,) = result.out.splitlines()
    assert (result.code, result.err) == (0, "")
    assert line.startswith("No findings")
    assert len(line) < 100


def test_how_a_check_was_done_needs_verbose(repo):
    repo.commit({"a.py": ""})
    assert len(repo.run("check", "--verbose").out.splitlines()) > len(repo.run("check").out.splitlines())


def test_a_gap_in_a_clean_check_stays_in_sight(repo):
    assert "name" in repo.commit({"a.py": ""}).run("check", "--names-only").out
