"""Headless Chromium, driven through the pipes of its DevTools protocol: real clicks and keys, and no socket."""

import base64
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-sync", "--disable-background-networking", "--disable-component-update", "--hide-scrollbars"]
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
             "ArrowDown": 40}
# Runs in each page before its own scripts.
WATCH = """
window.errors = [];
for (const kind of ["error", "securitypolicyviolation", "unhandledrejection"])
  addEventListener(kind, (event) => errors.push(event.message ?? `${kind} ${event.reason}`));
"""


class Browser:
    def __init__(self, program: str) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # It reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        self.events: list[str] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=WATCH)

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        # It ends when its input does.
        try:
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()
            self.profile.cleanup()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "the browser does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "the browser ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        self.events.append(message.get("method"))
        return message

    def call(self, method: str, **params: object) -> dict[str, Any]:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def run(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, (script, reply["result"])
        return reply["result"].get("value")

    def settle(self) -> None:
        """Waits for a frame to be drawn. A page may not have had an error."""
        errors = self.run("new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(errors))))")
        assert not errors, errors

    def resize(self, width: int, height: int = 900) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def open(self, page: str, address: str = "", width: int = 1300, height: int = 900) -> None:
        self.resize(width, height)
        for url in "about:blank", Path(page).resolve().as_uri() + address:
            self.events.clear()
            self.call("Page.navigate", url=url)
            while "Page.loadEventFired" not in self.events:
                self.receive()
        self.settle()

    def on(self, selector: str, body: str) -> Any:
        """Evaluates `body` with the first match as `it`."""
        return self.run(f"((it) => {body})(document.querySelector({json.dumps(selector)}))")

    def texts(self, selector: str) -> list[str]:
        found = self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => it.innerText)")
        return [" ".join(text.split()) for text in found]

    def text(self, selector: str) -> str:
        return " ".join(self.texts(selector))

    def sees(self, selector: str) -> bool:
        """Whether the first match is in the window from side to side, and nothing covers it."""
        return self.on(selector, """{
          const {left, right, top, bottom} = it.getBoundingClientRect();
          return [left + 4, right - 4].every((x) => it.contains(document.elementFromPoint(x, (top + bottom) / 2)));
        }""")

    def click(self, selector: str, x: float | None = None, y: float | None = None) -> None:
        """In the element's middle, or so many pixels from its corner."""
        box = self.on(selector, "(it.scrollIntoView({block: 'center'}), it.getClientRects()[0].toJSON())")
        place = {"x": box["x"] + (box["width"] / 2 if x is None else x),
                 "y": box["y"] + (box["height"] / 2 if y is None else y)}
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
        self.settle()

    def press(self, key: str) -> None:
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key],
                      text="\r" if key == "Enter" else "")
        self.settle()

    def fill(self, name: str, value: str) -> None:
        """Sets the menu or the field of that name."""
        now = self.on(f"[name={name}]", f"""{{
          it.value = {json.dumps(value)};
          for (const kind of ["input", "change"]) it.dispatchEvent(new Event(kind));
          return it.value;
        }}""")
        assert now == value, f"{name} does not offer {value}"
        self.settle()

    def screenshot(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
