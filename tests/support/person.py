"""Uses a page through WebDriver by what can be seen and heard, and knows no id or class."""

import subprocess
from array import array

from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# Long enough for Pyodide to start on a busy machine.
_WAIT_SECONDS = 150
_RATE = 22050


class Person:
    def __init__(self, driver, environment):
        self.driver, self._environment = driver, environment

    def opens(self, url):
        self.driver.get(url)

    def reads(self):
        # Firefox gives None from a page that is being left.
        return self.driver.execute_script("return document.body?.innerText") or ""

    def sees(self, text, times=1):
        """In any case, since labels are shown in capitals."""
        self.waits(lambda: self.reads().lower().count(text.lower()) >= times, f"to see {text!r}")

    def presses(self, label):
        """The first link or button on show whose text begins so."""
        path = f"(//a | //button)[starts-with(normalize-space(), '{label}')]"

        def find():
            found = self.driver.find_elements(By.XPATH, path)
            return next((each for each in found if each.is_displayed() and _is_ready(each)), None)

        self.waits(find, f"to press {label!r}").click()

    def hand(self):
        return ActionChains(self.driver, duration=50)

    def types(self, *keys):
        self.hand().send_keys(*keys).perform()

    def hears_sound(self):
        self.waits(lambda: self._loudest() > 0.02, "to hear sound")

    def hears_silence(self):
        self.waits(lambda: self._loudest() < 0.001, "for silence")

    def waits(self, condition, what):
        ignored = [StaleElementReferenceException]
        wait = WebDriverWait(self.driver, _WAIT_SECONDS, 0.1, ignored)
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            raise AssertionError(f"waited {what}, on a page that says:\n{self.reads()}") from None

    def _loudest(self):
        """The peak of half a second, recorded at the sound server's output."""
        command = ["parec", "--device=@DEFAULT_MONITOR@", "--format=float32ne", "--channels=1"]
        command += [f"--rate={_RATE}", "--latency-msec=50"]
        with subprocess.Popen(command, env=self._environment, stdout=subprocess.PIPE) as recorder:
            samples = array("f", recorder.stdout.read(4 * (_RATE // 2)))
            recorder.terminate()
        return max(map(abs, samples))


def _is_ready(control):
    return control.is_enabled() and control.get_dom_attribute("aria-disabled") != "true"
