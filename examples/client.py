#!/usr/bin/env python3
"""Uses stratum-host as another server's pathfinder. It needs only the standard library.

    python3 examples/client.py [URL]

The token comes from STRATUM_HOST_TOKEN, or else from data/http-token. The demonstration builds
a platform in the sky, walls it in two steps, and clears it away again.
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
    def show_paths(title: str) -> None:
        ends = {"from": (0, 201, 0), "to": (15, 201, 0), "explain": True}
        creatures = ["wolf", "bear"]
        answers = server.paths([{**ends, "creature": creature} for creature in creatures])
        for creature, answer in zip(creatures, answers, strict=True):
            cost, obstacle = answer["cost"], answer.get("obstacle", {}).get("reason")
            print(f"{title}, {creature}: {answer['outcome']}, {obstacle or f'cost {cost}'}")

    def wall(rows: Iterable[int]) -> list[tuple[Cell, str]]:
        return [((8, y, z), "cobblestone-granite") for z in rows for y in range(201, 205)]

    low, high = (0, 200, 0), (15, 204, 15)
    floor = server.upload(low, high, lambda cell: "rock-granite" if cell[1] == 200 else "air")
    print(f"Uploaded {floor} blocks")
    show_paths("Open")
    server.set_blocks(wall(range(8)))
    show_paths("Half a wall")
    server.set_blocks(wall(range(8, 16)))
    show_paths("A whole wall")
    server.upload(low, high, lambda _: "air")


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
