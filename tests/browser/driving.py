"""A real browser, used as a person does: by pointer, finger and keys, and by what is in sight."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.ui import Select, WebDriverWait

WINDOW = 1280, 720
_DRIVERS = {"chromium": "chromedriver", "firefox": "geckodriver"}
_CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
}
#: The middle of an element, if that is in the window with nothing of the page on top of it.
_PLACE = """
const [target] = arguments, box = target.getBoundingClientRect();
const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
return document.elementsFromPoint(x, y).includes(target) ? [x, y] : null;
"""


def find_driver(name):
    return shutil.which(_DRIVERS[name])


def launch(name):
    """The driver is named, so that Selenium downloads nothing."""
    driver = find_driver(name)
    assert driver, f"{_DRIVERS[name]} is not on PATH"
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        for preference, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(preference, value)
        browser = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    else:
        options = webdriver.ChromeOptions()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in _CHROMIUM_FLAGS + ["--no-sandbox"] * is_root:
            options.add_argument(flag)
        browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
    browser.set_window_size(*WINDOW)
    inner = browser.execute_script("return [innerWidth, innerHeight]")
    browser.set_window_size(*(2 * wanted - got for wanted, got in zip(WINDOW, inner, strict=True)))
    return browser


class Page:
    """A target is a CSS selector, an element or a point."""

    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def open(self, address):
        self.browser.get(address)
        self.wait("#board svg, #options *, #error:not([hidden])")

    def all(self, query):
        return self.browser.find_elements("css selector", query)

    def one(self, query):
        return self.browser.find_element("css selector", query)

    def texts(self, query):
        return self.run(f"return [...document.querySelectorAll({query!r})].map(e => e.textContent)")

    def text(self, query):
        """As it is shown, so a hidden element has none."""
        return "\n".join(found.text for found in self.all(query)).strip()

    def piece(self, title):
        return self.one(f'#board [data-about^="{title}"]')

    def wait(self, query):
        WebDriverWait(self.browser, 120, 0.03).until(lambda _: self.all(query))

    def settle(self):
        self.wait('body[data-state="ready"], body.replay')

    def place(self, target):
        """None if a person would have to scroll for it."""
        if isinstance(target, list):
            return target
        return self.run(_PLACE, self.one(target) if isinstance(target, str) else target)

    def point(self, target, *, presses=0, kind="mouse"):
        place = self.place(target)
        assert place, f"{target} is not in sight"
        actions = ActionBuilder(self.browser, PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to_location(*place)
        for press in range(presses):
            actions.pointer_action.pause(0.25 * press).pointer_down().pointer_up()
        actions.perform()
        if presses:
            actions.clear_actions()  # so that the next click is no double click

    def click(self, target, **how):
        self.point(target, **{"presses": 1} | how)
        self.settle()

    def press(self, *keys):
        for key in keys:
            ActionChains(self.browser).send_keys(key).perform()
            self.settle()

    def select(self, query, text):
        Select(self.one(query)).select_by_visible_text(text)
        self.run("document.activeElement.blur()")

    @property
    def focus(self):
        return self.browser.switch_to.active_element
