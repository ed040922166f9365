"""Checks a running server with the tools of those who operate it.

    operations.py BINARY PROMTOOL
"""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import termios
import time
import urllib.request
from pathlib import Path
from typing import Any

import jsonschema
import openapi_spec_validator

ROOT = Path(__file__).parent.parent
TOKEN = "for-the-checks"
PATIENCE_SECONDS = 60
URL = r"http://[\d.:]+(?=\s)"


class Terminal:
    """A server whose standard streams are a pseudo-terminal."""

    def __init__(self, binary: str, data: str, *flags: str) -> None:
        self.keyboard, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (50, 200))
        self.modes = termios.tcgetattr(self.device)
        self.process = subprocess.Popen(
            [binary, "--dataPath", data, "--size", "96", "--port", "0", "--save", "off"]
            + ["--addModPath", str(ROOT / "mods"), *flags],
            stdin=self.device,
            stdout=self.device,
            env={**os.environ, "TERM": "xterm", "STRATUM_HOST_TOKEN": TOKEN, "RUST_LOG": "info"},
        )
        self.unread = ""

    def expect(self, pattern: str) -> str:
        """Reads on to the next match."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(pattern, self.unread)):
            assert time.monotonic() < deadline, f"{pattern} is not in {self.unread[-2000:]!r}"
            if select.select([self.keyboard], [], [], 1)[0]:
                self.unread += os.read(self.keyboard, 65536).decode(errors="replace")
        self.unread = self.unread[found.end() :]
        return found[0]

    def type(self, keys: str, answer: str) -> None:
        self.expect("> ")
        os.write(self.keyboard, keys.encode())
        self.expect(answer)

    def expect_clean_stop(self) -> None:
        self.expect("Stopped the server!")
        assert self.process.wait(PATIENCE_SECONDS) == 0
        assert termios.tcgetattr(self.device) == self.modes, "the terminal was left in raw mode"


def fetch(url: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Authorization": f"Bearer {TOKEN}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return bytes(response.read())


def check_description(url: str, url_of_empty: str) -> None:
    """It is valid OpenAPI, and the examples and the real answers fit it."""
    description = json.loads(fetch(f"{url}/api/openapi.json"))
    openapi_spec_validator.validate(description)

    def check(value: object, part: dict[str, Any]) -> None:
        jsonschema.validate(value, {**part["schema"], "components": description["components"]})

    for path, methods in description["paths"].items():
        for operation in methods.values():
            sent = operation.get("requestBody", {}).get("content", {}).get("application/json")
            query = "&".join(f"{one['name']}=1" for one in operation.get("parameters", []))
            server = url_of_empty if path == "/api/forget" else url
            answer = fetch(f"{server}{path}?{query}", sent and sent["example"])
            if sent:
                check(sent["example"], sent)
            if answered := operation["responses"]["200"]["content"].get("application/json"):
                check(json.loads(answer), answered)


def check_config_schema() -> None:
    schema = json.loads((ROOT / "config/stratum.schema.json").read_text())
    config = json.loads(re.sub(r"(?m)^\s*//.*", "", (ROOT / "config/stratum.json").read_text()))
    jsonschema.validate({**config, "Anticheat": {}}, schema)
    for wrong in [{"MaxQueud": 1}, {"MaxQueued": "lots"}, {"WorkerThreads": 257}]:
        wrong_config = {"Performance": {"Pathfinding": wrong}}
        assert not jsonschema.Draft7Validator(schema).is_valid(wrong_config), wrong


def check_client(url: str) -> None:
    output = subprocess.check_output(
        [sys.executable, ROOT / "examples/client.py", url],
        env={**os.environ, "STRATUM_HOST_TOKEN": TOKEN},
        text=True,
    )
    for line in [
        "Uploaded 256 blocks from x = -32",
        "Open: found, 48.0; the straight line is clear",
        "Fenced: unreachable",
        "opens it: found",
        "Forgot 1 chunk",
        "goal's chunk: unloaded",
    ]:
        assert line in output, output


def check_server(terminal: Terminal, url_of_empty: str, promtool: str) -> None:
    url = terminal.expect(URL)
    terminal.type("/str\tg\tMaxQ\t\r", r"Pathfinding\.MaxQueued: 512")
    terminal.type("\x1b[A\r", r"Pathfinding\.MaxQueued: 512")
    terminal.type("/getblock 1,255,1\r/getblock 2,255,2\r", r"(?s)1,255,1 is .*2,255,2 is ")
    terminal.type("\x1b[200~/mods\r/getblock 3,255,3\x1b[201~\r", r"(?s)built in.*3,255,3 is ")
    subprocess.run([promtool, "check", "metrics"], input=fetch(f"{url}/metrics"), check=True)
    check_client(url_of_empty.removeprefix("http://"))
    check_description(url, url_of_empty)
    terminal.process.send_signal(signal.SIGTERM)
    terminal.expect_clean_stop()


def check_history_and_ctrl_c(terminal: Terminal) -> None:
    terminal.type("\x1b[A\r", "3,255,3 is ")
    terminal.type("\x04", "Ctrl-C stops the server")
    terminal.type("/stratum health\r", "The tick is ")
    terminal.type("\x03", "Stopping")
    terminal.expect_clean_stop()


def main(binary: str, promtool: str) -> None:
    check_config_schema()
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as other_data:
        terminal, empty = Terminal(binary, data), Terminal(binary, other_data, "--empty")
        try:
            check_server(terminal, empty.expect(URL), promtool)
            terminal = Terminal(binary, data)
            check_history_and_ctrl_c(terminal)
        finally:
            terminal.process.kill()
            empty.process.kill()
    print("operations: the terminal, the metrics, the client and both schemas are in order")


if __name__ == "__main__":
    main(*sys.argv[1:])
