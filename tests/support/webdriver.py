"""WebKit and Firefox, driven by Selenium, since Playwright drives only its own patched builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import ROOT

TIMEOUT_SECONDS = 90  # Python starts slowly in an export on a busy machine

WEBKIT_DRIVER = shutil.which("WebKitWebDriver")
XVFB = shutil.which("Xvfb")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
GECKODRIVER = shutil.which("geckodriver") or shutil.which("geckodriver", path=ROOT / ".geckodriver/bin")


@contextmanager
def start_virtual_display():
    """Start Xvfb on a free display, and yield the value for DISPLAY."""
    command = [XVFB, "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield f":{int(process.stdout.readline())}"
        finally:
            process.terminate()


@contextmanager
def launch_webkit():
    """Launch WebKitGTK's MiniBrowser, which has no headless mode."""
    with start_virtual_display() as display:
        environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(WEBKIT_DRIVER, env=environment)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver


@contextmanager
def launch_firefox():
    """Launch headless Firefox. If GECKODRIVER is None, Selenium downloads the driver."""
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        yield driver


def wait_for_value(driver, expression):
    """Poll a JavaScript expression in the current frame, and return its first truthy value."""
    wait = WebDriverWait(driver, TIMEOUT_SECONDS, poll_frequency=0.05)
    return wait.until(lambda _: driver.execute_script(f"return {expression}"), f"Still falsy: {expression}")
