import shutil
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from wixkb import KnowledgeBase
from wixkb.web import samples
from wixkb.web.app import create_app
from wixkb.web.server import http_server

PATIENCE = 180_000  # Milliseconds: a first run compiles kernels.


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab that fails the test if its console shows any error but a refused request."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
        tab.on("pageerror", errors.append)
        yield tab
    assert [each for each in errors if "Failed to load resource" not in str(each)] == []


@pytest.fixture
def kb_path(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "shapes.wixkb"


@pytest.fixture
def start(kb_path):
    """Return a function that serves the knowledge base on a free loopback port, and gives a client of it."""
    with ExitStack() as closing:

        def serve(token=None, origins=()):
            server = http_server(create_app(kb_path, token, closing, origins))
            listener = closing.enter_context(socket.create_server(("127.0.0.1", 0)))
            address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            closing.callback(thread.join)
            closing.callback(setattr, server, "should_exit", True)
            return closing.enter_context(httpx.Client(base_url=address, timeout=600, trust_env=False, verify=False))

        yield serve


@pytest.fixture
def empty(start):
    """A client of a workbench that knows nothing."""
    return start()


@pytest.fixture(scope="session")
def taught_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("taught") / "shapes.wixkb"
    with KnowledgeBase(path) as kb:
        kb.learn(*samples.drawings(["boat", "fish", "star"], each=3))
    return path


@pytest.fixture
def taught(taught_file, kb_path, start):
    """A client of a workbench that knows three drawings each of a boat, a fish and a star."""
    shutil.copy(taught_file, kb_path)
    return start()
