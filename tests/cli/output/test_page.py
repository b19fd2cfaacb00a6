"""`seeit overview --format html`, in a real browser."""

import shutil
from itertools import product

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.claude_chat import ClaudeChat
from tests.support.planted import GITHUB
from tests.support.project import linux_only, unavailable, write_files

pytestmark = pytest.mark.xdist_group("browser")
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


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        unavailable("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, repo, home):
    """Whatever the test does, the page must load nothing, open no dialog and raise no error."""
    page, trouble, file = browser.new_page(), [], home / "page.html"
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def opened(*arguments):
        assert repo.run("overview", *arguments, "--format", "html", "-o", file).code == 0
        page.goto(file.as_uri())
        return page

    repo.write(FILES)
    yield opened
    page.close()
    assert trouble == []


def tiles(page):
    return page.locator("#tiles .name").all_text_contents()


def test_it_has_the_answer_first_and_then_each_part(open_page):
    page = open_page()
    expect(page.locator("h1")).to_contain_text("can be read by Cursor and Claude Code")
    expect(page.get_by_role("row", name=".env").get_by_role("cell")).to_have_text(["open", "open"])
    expect(page.locator("article").first).to_contain_text("What to do:")
    long, short = (bar.bounding_box()["width"] for bar in page.locator(".chart rect").all())
    assert long / short == pytest.approx(len(FILES["CLAUDE.md"]) / len(FILES["AGENTS.md"]), rel=0.02)


def test_it_holds_no_text_of_a_file_or_chat_and_no_path_of_the_machine(repo, home):
    chat = ClaudeChat(repo.write(FILES).root)
    chat.add("user", "heron")
    chat.add("custom-title", customTitle="heron")
    chat.save(home)
    text = repo.run("overview", "--format", "html").out
    assert "The latest chat is" in text
    assert [phrase for phrase in ("heron", GITHUB[4:14], str(repo.root), str(home)) if phrase in text] == []


def test_the_map_gives_a_paths_reasons_for_each_assistant(open_page):
    page = open_page()
    folder = page.get_by_role("button", name="vault/")
    expect(folder).to_contain_text("blocked")
    page.get_by_label("Show it for").select_option("Claude Code")
    expect(folder).to_contain_text("1 findable")
    folder.click()
    page.get_by_role("button", name="plan.txt").click()
    expect(page.locator("#reasons")).to_contain_text("Cursor: blocked.\n.cursorignore:1: vault/")
    expect(page.locator("#reasons")).to_contain_text("Claude Code: findable.")


def test_it_works_by_keyboard(open_page):
    page = open_page()
    for _ in range(5):
        if page.evaluate("document.activeElement.id") != "search":
            page.keyboard.press("Tab")
    page.keyboard.type("CART")
    assert tiles(page) == ["src/cart.ts"]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#reasons")).to_contain_text("src/cart.ts")


def brightness(page, property_name):
    colour = page.evaluate(f"getComputedStyle(document.body).{property_name}")
    return sum(map(int, colour[colour.index("(") + 1 : -1].split(",")[:3])) / 3


def test_it_follows_dark_mode_and_prints_dark_on_light(open_page):
    page = open_page()
    for scheme, media in product(("light", "dark"), ("screen", "print")):
        page.emulate_media(color_scheme=scheme, media=media)
        ink, paper = brightness(page, "color"), brightness(page, "backgroundColor")
        assert (paper - ink < -150) if (scheme, media) == ("dark", "screen") else (paper - ink > 150)


@linux_only
def test_every_name_stays_text(open_page, repo):
    for name in HOSTILE:
        repo.touch(f"odd/{name}/script>/.env", f".cursor/rules/{name}.md")
        repo.write({f".cursor/rules/{name}.mdc": "---\nalwaysApply: true\n---\nx\n"})
    repo.write({"odd/.cursorignore": "".join(f"{name}/\n" for name in HOSTILE)})
    repo.touch("odd/bell\a\u202e", "odd/caf\udce9")
    page = open_page()
    for name in HOSTILE:
        assert f"odd/{name}/script>/.env" in page.locator("th .name").all_text_contents()
        assert f".cursor/rules/{name}.mdc" in page.locator(".chart .name").all_text_contents()
        page.get_by_label("Find a path").fill(f"odd/{name}/script>/.")
        page.locator("#tiles button").click()
        assert f"{name}/ " in page.locator("#reasons").text_content()
    page.get_by_label("Find a path").fill("odd/bell")
    assert len(tiles(page)) == 1
    assert tiles(page)[0].isprintable()
    assert (page.locator("img, [onload]").count(), page.locator("script").count()) == (0, 2)


@linux_only
def test_several_folders_are_one_table(open_page, repo, monkeypatch):
    monkeypatch.chdir(repo.root.parent)
    write_files(repo.root.parent, {f"{HOSTILE[0]}/AGENTS.md": "x"})
    page = open_page("shop", HOSTILE[0])
    assert page.get_by_role("rowheader").all_text_contents() == ["shop", HOSTILE[0]]
    expect(page.locator("h1")).to_contain_text("in 1 of 2 repositories")
