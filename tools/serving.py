"""Serve a built site on loopback, under a sub-path, and open it in a Chromium that can reach nothing else."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import Browser, BrowserContext, BrowserType, Route, sync_playwright

SUB_PATH = "/some/book/"
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith(SUB_PATH):
            self.send_error(404)
            return
        self.path = self.path.replace(SUB_PATH, "/", 1)
        with suppress(ConnectionError):  # a reload drops what was being fetched
            super().do_GET()

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    """The address of the site's root."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def find_chromium(light: bool = False) -> str | None:
    """`light` prefers the headless shell: the same engine, without the cost of a window for each profile."""
    usual = "chromium-headless-shell" if light else "chromium"
    names = (os.environ.get("MLSTATS_CHROMIUM", usual), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(browser_type: BrowserType, light: bool = False) -> Browser:
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return browser_type.launch(executable_path=find_chromium(light), args=[only_loopback])


@contextmanager
def chromium(light: bool = False) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright.chromium, light)


def visitor(browser: Browser, root: str, faults: list[str], **options: Any) -> BrowserContext:
    """A new profile. `faults` collects its script errors, missing files and (blocked) requests outside the site."""

    def block(route: Route) -> None:
        faults.append(f"request outside the site: {route.request.url}")
        route.abort()

    context = browser.new_context(base_url=root, reduced_motion="reduce", **options)
    context.set_default_timeout(120_000)
    context.route(re.compile(f"^(?!{re.escape(root)})https?:"), block)
    context.on("weberror", lambda event: faults.append(f"script error: {event.error}"))
    context.on("response", lambda response: response.status >= 400 and faults.append(f"missing: {response.url}"))
    return context
