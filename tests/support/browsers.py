"""Real browsers, through WebDriver. Only those that are installed are used, and nothing is downloaded."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from tests.support.project import unavailable


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(variables):
    program, driver = _program("chromium", "chromium-browser", "google-chrome"), _program("chromedriver")
    if not (program and driver):
        unavailable("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    # Chromium's sandbox does not start for the superuser, whom CI runs as.
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver, env=variables)) as browser:
        yield browser


@contextmanager
def firefox(variables):
    program, driver = _program("firefox", "firefox-esr"), _program("geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver, env=variables)) as browser:
        yield browser


@contextmanager
def webkit(variables):
    driver = _program("WebKitWebDriver")
    if not (driver and _program("Xvfb")):
        pytest.skip("needs WebKitWebDriver and Xvfb")
    # It has no headless mode. Xvfb prints the number of a free display.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver, env=variables | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                yield browser
        finally:
            screen.terminate()


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


class Page:
    """seeit's page, as a reader uses it."""

    def __init__(self, browser, file):
        self.browser, self.file = browser, file
        self.run = browser.execute_script
        # A second visit to one address would keep the state of the first.
        browser.get("about:blank")
        browser.get(file.as_uri())

    def on_a_phone(self):
        """No browser's window gets that narrow, so the page goes into a frame."""
        frame = self.file.with_name("phone.html")
        frame.write_text(f'<iframe src="{self.file.name}" width="375" height="600"></iframe>')
        self.browser.get(frame.as_uri())
        self.browser.switch_to.frame(0)
        return self

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The text of each such element that is shown."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.run(script + ".map(e => e.textContent)", selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def entries(self):
        """The caption of each entry of the map."""
        names, captions = (self.texts(f"#entries > li > button .{part}") for part in ("name", "aside"))
        return dict(zip(names, captions, strict=True))

    def entry(self, name):
        return self.one(f"#entries > li:nth-child({list(self.entries()).index(name) + 1}) > button")

    def search(self, text):
        """Pastes the text, since WebDriver cannot type every character."""
        script = "arguments[0].focus(); arguments[0].value = arguments[1];"
        self.run(script + "arguments[0].dispatchEvent(new Event('input'))", self.one("#search"), text)
        return self

    def reasons_for(self, text):
        self.search(text).press(Keys.ENTER)
        return self.text("#reasons > b, #reasons > p")

    def press(self, key, holding=None):
        actions = webdriver.ActionChains(self.browser, duration=0)
        (
            actions.key_down(holding).send_keys(key).key_up(holding) if holding else actions.send_keys(key)
        ).perform()

    def show_for(self, title):
        Select(self.one("#assistant")).select_by_visible_text(title)

    def is_in_sight(self, selector):
        """Whether an element's middle is in the window, with nothing over it."""
        return self.run(
            "const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();"
            "return element.contains(document.elementFromPoint(box.x + 9, box.y + box.height / 2))",
            selector,
        )
