"""`seeit overview --format html`, in real browsers."""

import json
import re
import time
from itertools import product
from random import Random

import pytest
from selenium.webdriver.common.keys import Keys

from seeit.commands.explain.advice import Adviser
from tests.support.browsers import BROWSERS, Page
from tests.support.claude_chat import ClaudeChat
from tests.support.planted import GITHUB
from tests.support.project import CHECKOUT, REAL_ENVIRONMENT, linux_only, write_files

FILES = {
    ".cursorignore": "vault/\n",
    ".gitignore": ".env\n",
    ".env": f"TOKEN={GITHUB}\n",
    "CLAUDE.md": "heron " * 200,
    "AGENTS.md": "heron " * 50,
    "vault/plan.txt": "heron\n",
    "src/cart.ts": "heron\n",
}
HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "<script>alert(1)<",
    "<!--<script>",
    "\"'><svg onload=alert(1)>",
    "`<b>`&amp;",
    "{{ 7 * 7 }}",
    "__proto__",
]
PERSIAN = "\u0645\u06cc\u200c\u0631\u0648\u0645"
ODD = ["a`b`c", "one`tick", PERSIAN, "9.41\u202fAM", "two  spaces"]
DENY_ENV = json.dumps({"permissions": {"deny": ["Read(./.env)"]}})


@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in BROWSERS]
)
def browser(request, tmp_path_factory):
    variables = REAL_ENVIRONMENT | {"HOME": str(tmp_path_factory.mktemp(request.param))}
    with BROWSERS[request.param](variables) as started:
        started.set_window_size(1100, 900)
        yield started


@pytest.fixture
def project(repo):
    return repo.write(FILES)


@pytest.fixture
def open_page(browser, project, home):
    """A dialog fails the next step in any browser. Chromium also reports errors and refused requests."""

    def opened(*arguments):
        file = home / "page.html"
        assert project.run("overview", *arguments, "--format", "html", "-o", file).code == 0
        return Page(browser, file)

    yield opened
    browser.switch_to.default_content()
    if browser.name == "chrome":
        assert browser.get_log("browser") == []


@pytest.fixture
def emulate(browser):
    if browser.name != "chrome":
        pytest.skip("only Chromium can pretend to print")

    def pretend(media, scheme="light"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})

    yield pretend
    pretend("screen")


def html_of(project, *arguments):
    """The words of the page, for a test that needs no browser."""
    text = project.run("overview", *arguments, "--format", "html").out
    return " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", text, flags=re.S).split())


def test_it_has_the_answer_first_and_then_each_part(open_page):
    page = open_page()
    assert "can be read by Cursor and Claude Code" in page.text("h1")
    assert page.texts("#secrets tbody td") == ["open", "open"]
    assert "What to do:" in page.text("article")
    long, short = page.run("return [...document.querySelectorAll('rect')].map(bar => bar.getBBox().width)")
    assert long / short == pytest.approx(len(FILES["CLAUDE.md"]) / len(FILES["AGENTS.md"]), rel=0.02)


def test_it_holds_no_text_of_a_file_or_chat_and_no_path_of_the_machine(project, home):
    chat = ClaudeChat(project.root)
    chat.add("user", "heron")
    chat.add("custom-title", customTitle="heron")
    chat.save(home)
    text = project.touch(f"{GITHUB}.txt", f"{PERSIAN} {GITHUB}").run("overview", "--format", "html").out
    assert "The latest chat is" in text
    assert [part for part in ("heron", GITHUB[4:14], str(project.root), str(home)) if part in text] == []


def generate(project):
    """Each kind of file in each kind of folder, under four assistants that disagree."""
    random = Random(30)
    folders = [
        "",
        "src/",
        "vault/",
        "vault/deep/er/",
        "dist/",
        "logs/",
        "secrets/",
        *(f"{n}.d/" for n in ODD),
    ]
    names = ["app.ts", "a.log", "keep.log", "logo.png", ".env.local", "id.pem", "CLAUDE.md", *ODD, *HOSTILE]
    project.write({folder + name: "heron\n" for folder in folders for name in random.sample(names, 5)})
    project.write(
        {
            ".cursorignore": f"vault/\n!vault/plan.txt\n*.pem\n{PERSIAN}\n",
            ".gitignore": ".env\n*.log\n!keep.log\ndist/\nlogs/\nnode_modules/\n",
            ".geminiignore": "secrets/\n",
            ".claude/settings.json": json.dumps(
                {"permissions": {"deny": ["Read(./vault/**)", "Read(*.pem)"]}}
            ),
            ".codex/config.toml": "",
            ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\nx\n",
            ".cursor/rules/wrong.md": "x\n",
            ".claude/skills/flat.md": "x\n",
            "GEMINI.md": "@.env\n",
            "src/pay.py": f"TOKEN = '{GITHUB}'\n",
            "src/huge.txt": "x\n" * 300_000,
        }
    )
    for link, target in {"to-plan": "vault/plan.txt", "to-src": "src", "broken": "nowhere"}.items():
        (project.root / link).symlink_to(target)
    project.git("add", ".")
    project.git("commit", "-qm", "all")
    found = (path for path in project.root.rglob("*") if path.is_symlink() or path.is_file())
    paths = (path.relative_to(project.root).as_posix() for path in found)
    return sorted(path for path in paths if not path.startswith(".git/"))


READ_EVERY_FILE = """
const [search, menu] = ["search", "assistant"].map(id => document.getElementById(id));
return arguments[0].map(path => {
  search.value = path;
  search.dispatchEvent(new Event("input"));
  search.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  const captions = [...menu.options].map(option => {
    option.selected = true;
    draw();
    return document.querySelector("[aria-expanded=true] .aside").textContent;
  });
  const lines = [...document.querySelectorAll("#reasons > b, #reasons > p")];
  return [lines.map(line => line.textContent), captions];
});
"""


def plain(line):
    """A terminal escapes these two characters, and pads its columns to fit."""
    return " ".join(line.replace("\\u200c", "\u200c").replace("\\u202f", "\u202f").split())


@linux_only
def test_every_file_has_the_answer_of_the_command(open_page, project, monkeypatch):
    # The page has all that the command prints but its advice.
    monkeypatch.setattr(Adviser, "advised", lambda adviser, answer, secret: answer)
    paths = generate(project)
    page = open_page()
    answers = project.run("explain", "--isolated", "--format", "json", "--", *paths).json["files"]
    assert {"leaked", "blocked", "present", "hidden", "findable"} <= {answer["verdict"] for answer in answers}
    assert any(answer["disputes"] for answer in answers)
    assert page.text("#status").startswith(f"{len(paths)} files: ")

    for path, (lines, captions) in zip(paths, page.run(READ_EVERY_FILE, paths), strict=True):
        own = [answer for answer in answers if answer["path"] == path]
        printed = project.run("explain", "--isolated", "--", path).out.splitlines()
        heading, first, *rest = lines
        assert plain(f"{heading} {first}") == plain(printed[0])
        assert list(filter(None, map(plain, rest))) == list(filter(None, map(plain, printed[1:]))), path
        for answer, caption in zip(own, captions, strict=True):
            assert caption.endswith(", disputed") == bool(answer["disputes"]), path
            assert answer.get("loading") or caption.startswith(answer["verdict"]), path


def test_a_file_in_an_excluded_folder_is_found_with_the_line_that_blocks_it(open_page):
    page = open_page(CHECKOUT / "fixtures/shop")
    reasons = page.reasons_for("public/assets/style.css")
    assert "BLOCKED" in reasons
    assert re.search(r"\.cursorignore:\d +public/", reasons)


def test_a_leak_a_way_round_and_a_dispute_show_on_the_map(open_page, project):
    denied = json.dumps({"permissions": {"deny": ["Read(./.env)", "Read(./vault/**)"]}})
    project.write({"GEMINI.md": "@.env\n", ".claude/settings.json": denied})
    page = open_page()
    assert page.texts("#entries .bad") == ["leaked for Gemini CLI"]
    assert "LEAKED" in page.reasons_for(".env")
    captions = {}
    for title in ("Cursor", "Claude Code", "Gemini CLI"):
        page.show_for(title)
        captions[title] = page.entries()[".env"]
    assert captions["Gemini CLI"] == "leaked"
    assert captions["Claude Code"] == "blocked (open: terminal)"
    assert captions["Cursor"].endswith(", disputed")
    page.show_for("Claude Code")
    assert "through a search" in page.reasons_for("vault/plan.txt")
    assert page.entries()["vault/plan.txt"].startswith("blocked (open: search")


def test_with_leaks_a_file_that_went_into_a_chat_is_marked(open_page, project, home):
    chat = ClaudeChat(project.write({".claude/settings.json": DENY_ENV}).root)
    chat.call("Bash", {"command": "cat .env"}, output=FILES[".env"])
    chat.save(home)
    page = open_page("--leaks")
    page.show_for("Claude Code")
    assert page.entries()[".env"] == "leaked"
    assert "went into a chat" in page.reasons_for(".env")


def test_folders_have_true_counts_and_open(open_page, project):
    project.write({".cursorignore": "top/\n*.bin\n", ".gitignore": "out/\nnode_modules/\n"})
    project.touch(*(f"top/many/{n}.txt" for n in range(1200)), "top/one/a.txt", "out/a.js", "out/b.bin")
    project.touch("node_modules/left-pad/index.js")
    page = open_page()
    assert page.entries()["top/"] == "1,201 blocked"
    assert re.fullmatch("1 hidden.* · 1 blocked", page.entries()["out/"])
    page.entry("top/").click()
    assert page.entries() == {"many/": "1,200 blocked", "one/": "1 blocked"}
    many, one = page.run("return [...document.querySelectorAll('.bar')].map(bar => bar.offsetWidth)")
    assert many > 10 * one

    page.entry("many/").click()
    assert "The first 100 of 1,200" in page.text("#status")
    while page.texts("#more"):
        page.one("#more").click()
    assert len(page.entries()) == 1200

    assert "node_modules/" in page.text("#left-out")
    assert "its files are not on this page" in page.reasons_for("node_modules/left-pad/index.js")


def test_a_folder_that_cannot_be_read_is_not_shown_as_empty(open_page, close):
    close("shop/src")
    page = open_page()
    assert page.entries()["src/"].endswith("files not listed")
    assert "could not be read" in page.reasons_for("src/cart.ts")


def test_back_and_reload_keep_the_assistant_with_its_answers(open_page, browser, home):
    page = open_page()
    page.entry("vault/").click()
    assert page.entries() == {"plan.txt": "blocked"}
    page.show_for("Claude Code")
    (home / "other.html").write_text("<p>Elsewhere")
    browser.get((home / "other.html").as_uri())
    for step in (browser.back, browser.refresh):
        step()
        assert page.one("#assistant").get_property("value") == page.text("#whom") == "Claude Code"
        assert page.entries() == {"plan.txt": "findable"}


def test_it_works_by_keyboard(open_page):
    page = open_page()
    page.one("#search").send_keys("CART")
    assert list(page.entries()) == ["src/cart.ts"]
    for key in (Keys.TAB, Keys.TAB, Keys.ENTER):
        page.press(key)
    assert "src/cart.ts" in page.text("#reasons")
    page.press(Keys.ESCAPE)
    assert page.texts("#reasons") == []


def test_on_a_phone_the_focus_and_every_column_are_in_sight(open_page, project):
    project.touch(*(f"{folder}/{n}.txt" for n in range(60) for folder in ("zoo", f"app{n}")))
    page = open_page("--assistant", "all").on_a_phone()
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    assert page.one("#secrets tbody th").rect["width"] > 250
    assert len(page.texts("#secrets tbody td")) >= 4

    page.entry("zoo/").click()
    assert page.is_in_sight("#entries > li:first-child")
    page.entry("30.txt").click()
    for _ in range(8):
        page.press(Keys.TAB, holding=Keys.SHIFT)
        assert page.is_in_sight(":focus")
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    page.one("#reasons button").click()
    assert page.texts("#reasons") == []


def test_a_print_of_the_map_names_the_assistant_the_date_and_the_commit(emulate, open_page, project):
    project.commit()
    page = open_page()
    page.show_for("Claude Code")
    emulate("print")
    printed = page.text("#files > h2, #files > p")
    for fact in ("for Claude Code", time.strftime("%Y-%m-"), project.git("rev-parse", "HEAD")[:10]):
        assert fact in printed


def brightness(page, property_name):
    colour = page.run(f"return getComputedStyle(document.body).{property_name}")
    return sum(map(int, colour[colour.index("(") + 1 : -1].split(",")[:3])) / 3


def test_it_follows_dark_mode_and_prints_dark_on_light(emulate, open_page):
    page = open_page()
    for scheme, media in product(("light", "dark"), ("screen", "print")):
        emulate(media, scheme)
        ink, paper = brightness(page, "color"), brightness(page, "backgroundColor")
        assert (paper - ink < -150) if (scheme, media) == ("dark", "screen") else (paper - ink > 150)


@pytest.mark.parametrize("own", ["shop/.claude/settings.local.json", "home/.claude/settings.json"])
def test_the_authors_own_settings_block_nothing_for_others(project, home, own):
    place, name = own.split("/", 1)
    denied = json.dumps({"permissions": {"deny": ["Read(**/.env)"]}})
    write_files(home if place == "home" else project.root, {name: denied})
    assert project.answer(".env", "--assistant", "claude-code")["access"] == "blocked"
    said = html_of(project, "--assistant", "claude-code")
    assert "1 secret file can be read by Claude Code" in said
    assert "seeit protect --write" in said
    assert "Nothing in this project is open" not in said


def test_it_names_the_settings_that_the_commit_lacks(project):
    assert "no commit" in html_of(project)
    project.commit().write({".cursorignore": "vault/\n", ".pytest_cache/.gitignore": "*\n"})
    assert "not committed" not in html_of(project)
    project.write({".cursorignore": ".env\n", ".claude/settings.json": DENY_ENV})
    assert "other clones lack them: .claude/settings.json, .cursorignore." in html_of(project)


@pytest.mark.parametrize(
    "edit", [{".cursorignore": ".env\n"}, {"seeit.toml": "[secrets]\nclear = ['.env']\n"}]
)
def test_a_change_that_is_not_committed_protects_nothing(project, edit):
    project.commit().write(edit)
    said = html_of(project, "--assistant", "cursor")
    assert "1 secret file can be read by Cursor" in said
    assert "The model can read these secrets" in said
    assert f"Commit your changes to {next(iter(edit))}" in said
    project.commit()
    assert "can be read by Cursor" not in html_of(project, "--assistant", "cursor")


@pytest.mark.parametrize("line", ["prod.env", "*"])
def test_a_gitignore_in_a_subfolder_blocks_nothing_until_it_is_committed(repo, line):
    repo.commit({"api/a.py": ""}).write({"api/prod.env": FILES[".env"], "api/.gitignore": f"{line}\n"})
    assert repo.answer("api/prod.env", "--assistant", "gemini-cli")["access"] == "blocked"
    assert "1 secret file can be read by Gemini CLI" in html_of(repo, "--assistant", "gemini-cli")


def test_a_configuration_that_the_author_has_deleted_still_names_its_secrets(repo):
    repo.commit({"seeit.toml": "[secrets]\nadd = ['a.csv']\n", "a.csv": "a\n"})
    (repo.root / "seeit.toml").unlink()
    assert "1 secret file can be read by Cursor" in html_of(repo)


def test_a_block_that_the_author_has_deleted_still_holds_for_others(project):
    project.commit({".cursorignore": ".env\n"})
    (project.root / ".cursorignore").unlink()
    assert "can be read by Cursor" not in html_of(project, "--assistant", "cursor")


def test_its_advice_blocks_the_secret(project):
    command = re.search(r"Next: seeit (protect[a-z -]*) blocks", html_of(project))[1]
    project.run(*command.split())
    assert {answer["access"] for answer in project.json(".env", "--isolated")["files"]} == {"blocked"}


def test_its_advice_comes_to_an_end_that_is_no_false_all_clear(project):
    project.touch("GEMINI.md", ".codex/config.toml")
    for _ in range(5):
        said = html_of(project)
        if not (command := re.search(r"Next: seeit (\w+(?: --[a-z]+)*)", said)):
            break
        project.run(*command[1].split())
    assert command is None
    assert "Left to you" in said


def test_a_way_that_only_the_author_has_closed_is_still_named(project):
    sandbox = {"sandbox": {"enabled": True, "allowUnsandboxedCommands": False, "failIfUnavailable": True}}
    project.write({".claude/settings.json": DENY_ENV, ".claude/settings.local.json": json.dumps(sandbox)})
    project.run("protect", "--write", "--assistant", "claude-code")
    said = html_of(project, "--assistant", "claude-code")
    assert "blocked (open: terminal" in said
    assert "Nothing in this project is open" not in said


def test_one_assistants_unreadable_settings_cast_no_doubt_on_another(open_page, project, close):
    project.write({".claude/settings.json": DENY_ENV})
    close(".claude/settings.json")
    page = open_page()
    assert page.entries()["src/"] == "1 findable"
    page.show_for("Claude Code")
    assert page.entries()["src/"] == "1 findable, disputed"


def test_for_a_key_in_source_code_it_advises_no_block(repo):
    said = html_of(repo.write({"src/pay.py": f"TOKEN = '{GITHUB}'\n", ".cursorignore": ".env*\n"}))
    assert "Move the keys out of src/pay.py" in said
    assert "seeit protect" not in said


@linux_only
def test_a_path_is_found_however_it_is_typed(open_page, project):
    project.touch("src/app.ts", "src/app.tsx", "lib/src/app.ts", "caf\u00e9.md", "the\u0301.md", *ODD)
    project.touch("@types/a.ts")
    page = open_page()
    forms = [
        "./src/app.ts",
        "/src/app.ts",
        "src\\app.ts",
        ".\\src\\app.ts",
        " SRC/App.ts ",
        "src/app.ts:12:3",
    ]
    forms += ['"src/app.ts"', "@src/app.ts", "/home/ann/shop/src/app.ts", "C:\\shop\\src\\app.ts"]
    typed = dict.fromkeys(forms, "src/app.ts") | {name: name for name in [*ODD, "@types/a.ts"]}
    typed |= {"cafe\u0301": "caf\u00e9.md", "th\u00e9": "the\u0301.md", "9.41 AM": "9.41\u202fAM"}
    typed[PERSIAN.replace("\u200c", "")] = PERSIAN
    assert {text: page.reasons_for(text).split("\n")[0] for text in typed} == typed

    page.search("no such thing")
    assert (page.entries(), page.texts("#reasons")) == ({}, [])
    assert page.reasons_for("app.t") == ""
    page.reasons_for("vault")
    assert list(page.entries()) == ["plan.txt"]


@linux_only
def test_odd_names_are_shown_as_they_are(open_page, project):
    project.write({f"{name}/id.pem": FILES[".env"] for name in ODD})
    page = open_page()
    page.run("dispatchEvent(new Event('beforeprint'))")
    # `innerText` is what is drawn, so it shows spaces that have collapsed.
    drawn = page.run(
        "return ['secrets', 'findings', 'files'].map(id => document.getElementById(id).innerText)"
    )
    assert [name for name in ODD for text in drawn if f"{name}/" not in text] == []
    assert [code for code in page.texts("code") if code == "b" or "pem" in code] == []


@linux_only
def test_every_name_stays_text(open_page, project):
    for name in HOSTILE:
        project.touch(f"odd/{name}/script>/.env", f".cursor/rules/{name}.md")
        project.write({f".cursor/rules/{name}.mdc": "---\nalwaysApply: true\n---\nx\n"})
    project.write({"odd/.cursorignore": "".join(f"{name}/\n" for name in HOSTILE)})
    project.touch("odd/bell\a\u202e", "odd/caf\udce9")
    page = open_page()
    for name in HOSTILE:
        assert f"odd/{name}/script>/.env" in page.texts("th .name")
        assert f".cursor/rules/{name}.mdc" in page.texts(".chart .name")
        assert f"{name}/ " in page.reasons_for(f"odd/{name}/script>/.")
    assert list(page.search("odd/bell").entries()) == ["odd/bell\\x07\\u202e"]
    assert page.run("return document.querySelectorAll('img, [onload], script').length") == 2


def test_long_lists_are_folded_and_the_sections_have_links(open_page, project):
    project.write({f"app{n}/.env": FILES[".env"] for n in range(40)})
    project.write({f".cursor/rules/{n}.md": "---\nalwaysApply: true\n---\nx\n" for n in range(40)})
    page = open_page()
    assert page.one("#files").rect["y"] < 2500
    page.one("#sections a[href='#files']").click()
    assert page.is_in_sight("#search")
    assert len(page.texts("#secrets tbody tr")) == 10
    page.one("#secrets summary").click()
    assert len(page.texts("#secrets tbody tr")) == 41
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert len(set(re.findall(r"rules/\d+\.md", page.text("#findings li")))) == 40


@linux_only
def test_several_repositories_have_the_worst_first_with_its_reasons(open_page, project, monkeypatch):
    monkeypatch.chdir(project.root.parent)
    write_files(project.root.parent, {f"{HOSTILE[0]}/AGENTS.md": "x"})
    write_files(project.root, {".claude/settings.local.json": DENY_ENV, "api/.env": FILES[".env"]})
    alone = open_page("shop").texts("#secrets tbody tr")
    page = open_page(HOSTILE[0], "shop").on_a_phone()
    assert "in 1 of 2 repositories" in page.text("h1")
    assert page.texts("#summary tbody th") == page.texts("h2") == ["shop", HOSTILE[0]]
    assert page.texts("#summary tbody td")[0] == str(len(alone))
    assert page.texts("#repository-1 tbody tr") == alone
    assert "What to do:" in page.text("#repository-1 article")
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
