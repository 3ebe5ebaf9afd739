"""Firefox and WebKit, on a screen and speakers of their own."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

from support.network import eventually
from support.person import Person


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]}; see docs/contributing/tests.md")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    """The environment of a program that draws on a virtual screen and plays to a null sink."""
    home = tmp_path_factory.mktemp("desk")
    socket = home / "sound"
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    speakers = [
        *(program("pulseaudio"), "-n", "--exit-idle-time=-1", "--log-level=error"),
        "--load=module-null-sink",
        f"--load=module-native-protocol-unix auth-anonymous=1 socket={socket}",
    ]
    with running(*screen, stdout=subprocess.PIPE) as xvfb, running(*speakers, env=variables):
        display = int(xvfb.stdout.readline())
        eventually(socket.exists)
        yield variables | {"DISPLAY": f":{display}", "PULSE_SERVER": f"unix:{socket}"}


def firefox(desk):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    # Only loopback resolves, so no test can reach a deployed network.
    options.set_preference("network.dns.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=desk))


def webkit(desk):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=desk)
    return webdriver.WebKitGTK(service=service)


@pytest.fixture(params=[firefox, webkit])
def person(request, desk):
    """In a browser of their own: WebKit's driver keeps a second tab hidden, where nothing moves."""
    with request.param(desk) as driver:
        driver.set_window_size(1100, 800)
        yield Person(driver, desk)
