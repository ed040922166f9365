#!/usr/bin/env python3
"""Uses stratum-host as another server's pathfinder. It needs only the standard library.

    stratum-host --empty
    python3 examples/client.py [URL]

The token comes from STRATUM_HOST_TOKEN, or else from data/http-token. The demonstration goes the
whole round: it defines blocks, sends chunks and edits, asks for paths, and forgets the chunks.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Cell = tuple[int, int, int]
Json = dict[str, Any]

MAX_BATCH = 10_000
ATTEMPTS = 5


class Refused(Exception):
    """The server did not do it, and says why."""


class Stratum:
    """A running server."""

    def __init__(self, url: str, token: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.token = token
        # The token is not for a proxy that the environment names.
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, route: str, body: object = None) -> Any:
        """A POST if there is a body, else a GET. A busy server is asked again."""
        request = urllib.request.Request(
            f"{self.url}/api/{route}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"},
        )
        for attempt in itertools.count(1):
            try:
                with self.opener.open(request) as response:
                    return json.load(response)
            except urllib.error.HTTPError as error:
                if error.code != 503 or attempt == ATTEMPTS:
                    raise Refused(json.load(error)["error"]) from None
                time.sleep(float(error.headers["Retry-After"]))

    def define(self, shapes: dict[str, Json]) -> None:
        """Gives block codes their shapes. Repeating that does no harm."""
        self.call("shapes", shapes)

    def upload(self, low: Cell, high: Cell, block_at: Callable[[Cell], str | None]) -> int:
        """Sends a box of up to 262,144 cells, and returns how many changed. None leaves a cell."""
        xs, ys, zs = (range(first, last + 1) for first, last in zip(low, high, strict=True))
        codes = (block_at((x, y, z)) for z in zs for x in xs for y in ys)
        palette: dict[str | None, int] = {}
        runs = [
            (sum(1 for _ in run), palette.setdefault(code, len(palette)))
            for code, run in itertools.groupby(codes)
        ]
        volume = {"from": low, "to": high, "palette": list(palette), "runs": runs}
        return int(self.call("volume", volume)["changed"])

    def set_blocks(self, edits: Iterable[tuple[Cell, str]]) -> int:
        """Applies all of the edits or none. Every later path sees them."""
        body = [{"at": cell, "block": code} for cell, code in edits]
        return int(self.call("blocks", body)["changed"])

    def forget(self, low: Cell, high: Cell) -> int:
        """Drops the chunks, 16 by 16 columns each, that the box touches, and counts them."""
        return int(self.call("forget", {"from": low, "to": high})["chunks"])

    def is_straight(self, request: Json) -> bool:
        """Whether the body can walk in a straight line, and so needs no path."""
        return bool(self.call("straight", request)["straight"])

    def paths(self, requests: list[Json]) -> list[Json]:
        """An answer for each request. The outcome "dropped" means: ask again later."""
        batches = (requests[at : at + MAX_BATCH] for at in range(0, len(requests), MAX_BATCH))
        return [answer for batch in batches for answer in self.call("path", batch)]

    def command(self, line: str) -> str:
        """Runs a console command, and returns its output."""
        answer = self.call("command", {"line": line})
        if not answer["ok"]:
            raise Refused(answer["output"])
        return str(answer["output"])


def demonstrate(server: Stratum) -> None:
    """A strip of four chunks below y = 0, with a fence across it, and then a gate in that."""
    floor = -40
    ends = {"from": (-27.3, floor + 1, -7.6), "to": (20.5, floor + 1, -7.5)}

    def show(title: str, **body: object) -> None:
        request = {**ends, **body, "explain": True}
        answer = server.paths([request])[0]
        why = answer.get("obstacle", {}).get("reason")
        line = "clear" if server.is_straight(request) else "blocked"
        print(f"{title}: {answer['outcome']}, {why or answer['cost']}; the straight line is {line}")

    bar = {"boxes": [[0.375, 0, 0, 0.625, 1.5, 1]], "steppable": False}
    server.define({"my:stone": {}, "my:fence": bar, "my:gate": {**bar, "openBoxes": []}})
    for x in range(-32, 32, 16):
        low, high = (x, floor, -16), (x + 15, floor + 15, -1)
        sent = server.upload(low, high, lambda cell: "my:stone" if cell[1] == floor else "air")
        print(f"Uploaded {sent} blocks from x = {x}")
    show("Open")
    server.set_blocks(((0, floor + 1, z), "my:fence") for z in range(-16, 0))
    show("Fenced")
    server.set_blocks([((0, floor + 1, -3), "my:gate")])
    show("With a gate, for one who opens it", opensDoors=True)
    print(f"Forgot {server.forget((16, 0, -16), (31, 0, -1))} chunk")
    show("Without the goal's chunk", opensDoors=True)
    server.forget((-32, 0, -16), (31, 0, -1))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:42480")
    url = parser.parse_args().url
    try:
        token = os.environ.get("STRATUM_HOST_TOKEN") or Path("data/http-token").read_text()
        demonstrate(Stratum(url, token.strip()))
    except (OSError, Refused) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
