"""Keeps a server busy, and checks that its memory, threads and file handles stay flat. Linux only.

    soak.py BINARY [MINUTES]
"""

import json
import os
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections import Counter
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).parent.parent
TOKEN = "for-the-soak"
# Memory follows the loaded land, which in a larger world grows as the creatures spread.
LOAD = "--size 256 --port 0 --bots 4 --edits 100 --requests 50"
CREATURES = {"wolf": 60, "hare": 200, "chicken": 100, "sheep": 100, "villager": 40}
MIDDLE = 128
MAX_WORKERS = 4
# The last fifth of the run may exceed the second by this much: megabytes, threads, handles.
SLACK = (25, 1, 2)


class Server:
    """The real program, with its own copy of the example mods."""

    def __init__(self, binary: str, data: Path) -> None:
        self.data = data
        for mod in ("census", "sheepdog"):
            shutil.copytree(ROOT / "mods" / mod, data / "Mods" / mod)
        spawns = [f"--spawn={code}={count}" for code, count in CREATURES.items()]
        self.process = subprocess.Popen(
            [binary, "--dataPath", str(data), "--save", str(data / "soak.stratum"), *LOAD.split(), *spawns],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "STRATUM_HOST_TOKEN": TOKEN, "RUST_LOG": "info"},
        )
        assert self.process.stdout
        found = (re.search(r"Listening on (\S+)", line) for line in self.process.stdout)
        self.url = next(match[1] for match in found if match)
        self.events: Counter[str] = Counter()
        threading.Thread(target=self.read_log, args=[self.process.stdout], daemon=True).start()

    def read_log(self, log: IO[str]) -> None:
        for line in log:
            self.events.update(re.findall(r"World saved|Reloaded|WorkerThreads| ERROR ", line))
            if " ERROR " in line:
                print(line, end="")

    def fetch(self, route: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + route, data, {"Authorization": f"Bearer {TOKEN}"})
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=120) as response:
            return json.load(response)

    def command(self, line: str) -> None:
        answer = self.fetch("/api/command", {"line": line})
        self.events[f"{' '.join(line.split()[:2])} {'ok' if answer['ok'] else 'refused'}"] += 1

    def sample(self) -> tuple[float, int, int]:
        folder = Path(f"/proc/{self.process.pid}")
        pages = int((folder / "statm").read_text().split()[1])
        threads, handles = (len(os.listdir(folder / part)) for part in ("task", "fd"))
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20, threads, handles


def disturb(server: Server, dice: random.Random, turn: int) -> None:
    """A second's worth of what operators and other servers do."""

    def cell(spread: int) -> list[int]:
        x, z = (MIDDLE + dice.randint(-spread, spread) for _ in range(2))
        return [x, 200, z]

    def typed(spread: int) -> str:
        return ",".join(map(str, cell(spread)))

    server.command(f"/entity spawn hare {typed(60)}")
    hares = [entity for entity in server.fetch("/api/entities") if "hare" in entity["code"]]
    if len(hares) > CREATURES["hare"]:
        server.command(f"/entity remove {max(hare['id'] for hare in hares)}")
    paths = [{"from": cell(40), "to": cell(40), "creature": "wolf"} for _ in range(20)]
    server.fetch("/api/path", paths)
    server.command(f"/link add soak{turn % 5} {typed(60)} {typed(60)} cost=20")
    server.command(f"/region add soak{turn % 5} {typed(60)} {typed(60)} travelCost=2")
    if turn % 5 == 0:
        server.command(f"/setblock planks-oak {typed(120)}")
        server.command(f"/stratum set WorkerThreads {1 + turn // 5 % MAX_WORKERS}")
    if turn % 10 == 1:
        server.command("/save")
    if turn % 20 == 2:
        with (server.data / "Mods/census/scripts/main.luau").open("a") as script:
            script.write("\n")
        server.process.send_signal(signal.SIGHUP)
    if turn % 120 == 3:
        server.command("/backup")


def main(binary: str, minutes: str = "30") -> None:
    with tempfile.TemporaryDirectory() as data:
        server, dice = Server(binary, Path(data)), random.Random(1)
        samples: list[tuple[float, int, int]] = []
        end = time.monotonic() + 60 * float(minutes)
        try:
            while time.monotonic() < end:
                disturb(server, dice, len(samples))
                samples.append(server.sample())
                time.sleep(1)
            status = server.fetch("/api/status")
        finally:
            server.process.terminate()
        assert server.process.wait(120) == 0

    fifths = [samples[len(samples) * i // 5 : len(samples) * (i + 1) // 5] for i in range(5)]
    means = [[statistics.mean(column) for column in zip(*fifth)] for fifth in fifths]
    for number, (megabytes, threads, handles) in enumerate(means, 1):
        print(f"fifth {number}: {megabytes:.0f} MB, {threads:.1f} threads, {handles:.1f} handles")
    print(f"{status['ticks']} ticks, {status['pathfinding']['submitted']} tasks", server.events)
    assert not server.events[" ERROR "], "the server logged errors"
    assert server.events["World saved"] and server.events["Reloaded"], "it was not kept busy"
    for early, late, slack in zip(means[1], means[4], SLACK):
        assert late <= early + slack, f"{early:.1f} grew to {late:.1f}"


if __name__ == "__main__":
    main(*sys.argv[1:])
