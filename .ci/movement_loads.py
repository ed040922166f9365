"""movement_loads.py BINARY DATA: runs crowds of fliers, jumpers and fish while a script changes the blocks around them."""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

BINARY, DATA = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve()
SECONDS, SERVERS_AT_ONCE = 45, 2
SIDE, ISLAND_PITCH = 128, 8
CODES = {1: "rock-granite", 2: "plankslab-oak-down-free", 3: "lava-still-7", 4: "water-still-7"}
ROCK, SLAB, LAVA, WATER = CODES
SIZES = {"bird": (0.4, 0.4), "gazelle": (0.8, 1.3), "fish": (0.5, 0.4)}

Check = tuple[str, bool]


@dataclass
class Load:
    name: str
    world: Path
    creature: str
    count: int
    jumps: bool = False


def write_schematic(path: Path, column: Callable[[int, int], list[int]]) -> Path:
    """`column` gives the blocks at an x and a z, from the bottom up."""
    cells = [(x, y, z, block) for x, z in product(range(SIDE), repeat=2) for y, block in enumerate(column(x, z))]
    indices = [x | z << 10 | y << 20 for x, y, z, _ in cells]
    size = {"SizeX": SIDE, "SizeY": 16, "SizeZ": SIDE}
    path.write_text(json.dumps({**size, "BlockCodes": CODES, "Indices": indices, "BlockIds": [cell[3] for cell in cells]}))
    return path


def broken_ground(x: int, z: int) -> list[int]:
    """Islands of different heights, with gaps of one to three cells between them, and lava below."""
    island = random.Random(x // ISLAND_PITCH * SIDE + z // ISLAND_PITCH)
    if x % ISLAND_PITCH >= island.randint(5, 7) or z % ISLAND_PITCH >= island.randint(5, 7):
        return [LAVA]
    return [ROCK] * island.randint(8, 9) + [SLAB] * island.randint(0, 1)


def lake(x: int, z: int) -> list[int]:
    """A bowl with an uneven bed, shallows and islands."""
    bowl = 11 * math.hypot(x - SIDE / 2, z - SIDE / 2) / (SIDE / 2)
    is_rim = min(x, z) < 2 or max(x, z) >= SIDE - 2
    bed = 10 if is_rim else min(max(round(bowl + 4 * math.sin(x / 5) * math.sin(z / 7)), 1), 10)
    return [ROCK] * bed + [WATER] * (10 - bed)


def write_mod(folder: Path, load: Load) -> None:
    width, height = SIZES[load.creature]
    islands = {"count": load.count, "side": SIDE, "pitch": ISLAND_PITCH, "top": 10} if load.jumps else None
    (folder / "scripts").mkdir(parents=True)
    (folder / "modinfo.json").write_text('{"type": "code", "name": "loads", "version": "1.0.0"}')
    (folder / "config.json").write_text(json.dumps({"width": width, "height": height, "islands": islands}))
    (folder / "scripts/main.luau").write_text(Path(__file__).with_suffix(".luau").read_text())


def run(load: Load) -> list[Check]:
    with tempfile.TemporaryDirectory() as folder:
        write_mod(Path(folder, "Mods/loads"), load)
        report = Path(folder, "report.json")
        flags = ["--dataPath", folder, "--world", load.world, "--listen", "off", "--save", "off", "--bots", 0]
        flags += ["--spawn", f"{load.creature}={0 if load.jumps else load.count}", "--duration", SECONDS, "--report", report]
        command = [BINARY, *map(str, flags)]
        log = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stdout
        status = json.loads(report.read_text())
    lines = re.findall(r"loads: counts (.*)", log)
    counts = {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", lines[-1])}
    print(f"{load.name}: {status['ticks']} ticks, {status['creatures']}, {counts}")
    ran_to_the_end = len(lines) >= status["ticks"] // 30 - 1
    checks = [("the script runs to the end", ran_to_the_end), *judge(load, status["creatures"], counts)]
    return [(f"{load.name}: {name}", passed) for name, passed in checks]


def judge(load: Load, creatures: dict[str, int], counts: dict[str, int]) -> Iterator[Check]:
    yield "they get about", creatures["arrived"] >= 2 * load.count
    yield "under 0.1% of walks are stuck", creatures["stuck"] * 1000 < creatures["walks"]
    yield "blocks change", counts["edits"] >= 2000
    yield "the script knows this world's cubes", counts["near_cube"] > 1000
    yield "nothing is inside a block", counts["inside"] == 0
    if load.creature == "fish":
        yield "no fish is on land", counts["dry"] == 0
    if load.jumps:
        yield "they jump", counts["over_gap"] > 1000
    else:
        yield "none dies", creatures["died"] == 0


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(SERVERS_AT_ONCE) as pool:
        loads = [
            Load("fliers in the forest", DATA / "worlds/anvil/forest-1.18", "bird", 500),
            Load("fliers in the village", DATA / "worlds/anvil/village-1.20", "bird", 500),
            Load("jumpers on broken ground", write_schematic(Path(folder, "broken.json"), broken_ground), "gazelle", 500, jumps=True),
            Load("fish in a lake", write_schematic(Path(folder, "lake.json"), lake), "fish", 200),
        ]
        checks = [check for load in pool.map(run, loads) for check in load]
    failed = [name for name, passed in checks if not passed]
    print(*failed, f"{len(checks) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
