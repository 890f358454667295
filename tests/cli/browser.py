"""Headless Chromium, for the tests of reports."""

import json
import os
import shutil

import pytest

HOSTILE_NAME = "</script><img src=x onerror=alert(1)>"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1400,1000",
]


def start_chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        pytest.skip("chromium and chromedriver are not both on the PATH")
    if browser.startswith("/snap/"):
        pytest.skip("chromium is a snap, which cannot read the tests' scratch folders")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root without it.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)


class Page:
    """One report at a time, used as a reader would use it."""

    def __init__(self, driver):
        self.driver = driver
        self.opened = set()

    def open(self, path):
        self.opened.add(path.as_uri())
        self.driver.get(path.as_uri())
        self.settle()
        assert self.console() == []
        return self

    def settle(self):
        """Waits for what the page draws in its next frames."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((it) => it.innerText)",
            selector,
        )

    def text(self, selector):
        return self.texts(selector)[0]

    def reach(self, target):
        element = self.one(target) if isinstance(target, str) else target
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def click(self, target):
        self.reach(target).click()
        self.settle()

    def type(self, target, *keys):
        self.reach(target).send_keys(*keys)
        self.settle()

    def drag(self, target, start, end):
        """From one share of the element's width to another; a click, if they are the same."""
        from selenium.webdriver import ActionChains

        element = self.reach(target)
        first, last = (round((share - 0.5) * element.rect["width"]) for share in (start, end))
        mouse = ActionChains(self.driver, duration=0)
        mouse.move_to_element_with_offset(element, first, 0).click_and_hold()
        mouse.move_to_element_with_offset(element, last, 0).release().perform()
        self.settle()

    def strips(self, name):
        """The timeline's canvases in the row with this name."""
        return self.driver.find_elements("xpath", f"//*[@title='{name}']/../canvas")

    def pixel(self, canvas, across, down=0.5):
        return self.driver.execute_script(
            """const [it, x, y] = arguments;
            const copy = new OffscreenCanvas(1, 1).getContext("2d");
            copy.drawImage(it, -Math.round(x * it.width), -Math.round(y * it.height));
            return `rgb(${copy.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;""",
            canvas,
            across,
            down,
        )

    def legend_colour(self, name):
        swatch = self.driver.find_element("xpath", f"//ul[@class='legend']/li[.='{name}']/span")
        return self.driver.execute_script(
            "return getComputedStyle(arguments[0]).backgroundColor", swatch
        )

    def console(self):
        return [line["message"] for line in self.driver.get_log("browser")]

    def requests(self):
        """Whatever an opened report asked for."""
        events = [json.loads(it["message"])["message"] for it in self.driver.get_log("performance")]
        sent = [it["params"] for it in events if it["method"] == "Network.requestWillBeSent"]
        urls = {it["request"]["url"] for it in sent if it["documentURL"] in self.opened}
        assert urls >= self.opened, "the browser's log of requests is not working"
        return sorted(url for url in urls - self.opened if not url.startswith("data:"))
