"""Firefox and WebKit, as the system installs them. Playwright drives only its own builds of them.

Both drivers speak WebDriver, so one Reader serves for either.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from marionette_driver.marionette import Marionette
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.keys import Keys

from tests.browser.conftest import missing

PATIENCE = 180  # seconds
SYSTEM_PYTHON = "/usr/bin/python3"  # which has the bindings to GTK
WINDOW = str(Path(__file__).with_name("webkit_window.py"))
# Marionette turns off updates, telemetry and the like. With no names to look up, nothing is left.
QUIET_FIREFOX = {"network.dns.disabled": True, "network.proxy.type": 0}


class Reader:
    """Each method waits for what it needs, so a busy machine is slower and nothing else."""

    def __init__(self, driver, visit, back, restart):
        self.driver, self.visit, self.back, self._restart = driver, visit, back, restart

    def restart(self):
        """Quit the browser, and start it again on the same profile."""
        self.driver = self._restart()

    def text(self, selector):
        return self.ask(f"document.querySelector({selector!r})?.textContent") or ""

    def ask(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def wait(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            said = self.ask("[...document.querySelectorAll('[role=status]')].map(e => e.innerText)")
            assert time.monotonic() < deadline, f"Waited for {what}. The page says {said}"
            time.sleep(0.2)

    def find(self, selector):
        self.wait(selector, lambda: self.driver.find_elements("css selector", selector))
        self.ask(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        return self.driver.find_element("css selector", selector)

    def read(self, selector, words):
        self.wait(f"{words!r} in {selector}", lambda: words in self.text(selector))

    def press(self, selector):
        """By the keyboard, which cannot miss when the page shifts."""
        self.find(selector).send_keys(Keys.ENTER)

    def write(self, selector, text):
        editor = f"{selector} .cm-content"
        self.find(editor).send_keys(Keys.CONTROL + "a")
        self.find(editor).send_keys(Keys.BACKSPACE)
        self.wait("an empty editor", lambda: not self.text(editor))
        self.find(editor).send_keys(text)
        self.wait(f"{text!r} in the editor", lambda: self.text(editor) == text)


@contextmanager
def firefox(folder):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not binary:
        missing("This test needs Firefox on PATH (`apt install firefox-esr`).")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Without this, a released Firefox ignores the setting that stops its remote settings.
    with patch.dict(os.environ, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"):
        driver = Marionette(
            app="fxdesktop",
            bin=binary,
            port=port,
            headless=True,
            prefs=QUIET_FIREFOX,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
            startup_timeout=PATIENCE,
        )

        def restart():
            driver.quit()
            driver.start_session()
            return driver

        try:
            driver.start_session()
            yield Reader(driver, driver.navigate, driver.go_back, restart)
        finally:
            driver.cleanup()


@contextmanager
def virtual_screen():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x960x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    programs = [shutil.which(each) for each in ("WebKitWebDriver", "Xvfb", SYSTEM_PYTHON)]
    if not all(programs) or subprocess.run([SYSTEM_PYTHON, WINDOW, "--check"]).returncode:
        missing(
            "This test needs WebKitGTK "
            "(`apt install webkit2gtk-driver xvfb python3-gi gir1.2-webkit2-4.1`)."
        )
    options = WebKitGTKOptions()
    options.binary_location = SYSTEM_PYTHON
    options.arguments.extend([WINDOW, str(folder)])
    options.set_capability("browserName", "webkit_window")
    with virtual_screen() as display:
        settings = {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        settings["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no GPU to do it

        def start():
            log = str(folder / "webkit.log")
            service = WebKitGTKService(programs[0], env=os.environ | settings, log_output=log)
            return WebKitGTK(options, service)

        def restart():
            reader.driver.quit()
            return start()

        reader = Reader(
            start(), lambda url: reader.driver.get(url), lambda: reader.driver.back(), restart
        )
        try:
            yield reader
        finally:
            reader.driver.quit()
