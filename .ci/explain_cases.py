"""explain_cases.py BINARY CASES: checks `path --explain` and `reach` on scenes that are not in the repository.

The expected causes are model-labelled, from each request's `why` and its scene."""

import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Check = tuple[str, bool]
BINARY, CASES = sys.argv[1], Path(sys.argv[2])
BODY_KEYS = ("width", "height", "step", "fall", "swims", "climbs", "opensDoors")
FENCE = "is 1.5 high and cannot be stood on"


class Expected(NamedTuple):
    cause: str
    block: str
    box: tuple[int, int, int, int, int, int]
    words: str


# For each scene, in the order of its requests without a path.
EXPECTED = {
    "blocked-goal": [Expected("solid", "rock", (7, 5, 3, 7, 5, 3), "goal at 7,5,3 is inside")],
    "bridge": [Expected("floor", "rock", (6, 4, 5, 6, 4, 5), "4 higher")],
    "cliff": [
        Expected("wall", "rock", (5, 1, 3, 5, 3, 3), "rises 3; the body steps up 1"),
        Expected("drop", "air", (6, 1, 3, 6, 4, 3), "3 deep; the body drops 2"),
    ],
    "diagonal-wall": [Expected("corner", "rock", (3, 1, 3, 5, 1, 5), "at a corner")],
    "door-closed": [Expected("door", "door", (3, 1, 5, 3, 2, 5), "is closed")],
    "gap-one-wide": [Expected("gap", "air", (6, 1, 3, 6, 1, 3), "1 wide; the body is 1.4")],
    "gap-two-wide": [Expected("gap", "air", (6, 1, 3, 6, 1, 4), "2 wide; the body is 2.2")],
    "gate-closed": [Expected("door", "woodenfencegate", (6, 1, 4, 6, 1, 4), "is closed")],
    "ladder": [Expected("ladder", "ladder", (3, 1, 5, 3, 6, 5), "does not climb")],
    "lava-moat": [Expected("hazard", "lava", (5, 3, 3, 5, 3, 3), "the lava")] * 2,
    "pen-across-chunks": [Expected("unsteppable", "woodenfence", (29, 1, 29, 30, 1, 30), FENCE)],
    "requests": [
        Expected("budget", "air", (10, 1, 5, 11, 1, 5), "budget of 1 node"),
        Expected("solid", "rock", (23, 2, 5, 23, 2, 5), "start at 23,2,5 is inside"),
        Expected("unloaded", "", (5000, 1, 5, 5000, 1, 5), "outside the loaded world"),
    ],
    "sealed-cellar": [
        Expected("floor", "rock", (5, 3, 3, 5, 3, 3), "3 lower"),
        Expected("ceiling", "rock", (4, 3, 3, 4, 3, 3), "no room to step up 3"),
    ],
    "slab-before-wall": [Expected("wall", "rock", (6, 1, 3, 6, 2, 3), "rises 1.5; the body steps up 1")],
    "snowy-pen": [
        Expected("unsteppable", "woodenfence", (4, 1, 4, 5, 1, 5), FENCE),
        Expected("unsteppable", "woodenfence", (4, 1, 4, 6, 1, 6), FENCE),
    ],
    "snowy-pit": [Expected("wall", "snowlayer", (3, 1, 3, 4, 2, 4), "rises 1.25; the body steps up 1")],
    "stairs-rising-west": [Expected("wall", "plankstairs", (5, 1, 3, 5, 1, 3), "rises 1; the body steps up 0.6")],
    "step-under-ceiling": [Expected("ceiling", "rock", (5, 3, 3, 5, 3, 3), "no room to step up 1")],
    "water-moat": [Expected("deep-water", "water", (5, 1, 3, 5, 3, 3), "does not swim")],
}


def run(*arguments: object) -> list[Any]:
    done = subprocess.run([BINARY, *map(str, arguments), "--json"], capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def typed(cell: list[int]) -> str:
    return ",".join(map(str, cell))


def is_as_expected(obstacle: dict[str, Any], expected: Expected) -> bool:
    family = (obstacle["block"] or "").removeprefix("game:").split("-")[0]
    return (
        (obstacle["cause"], family) == (expected.cause, expected.block)
        and all(expected.box[i] <= obstacle["at"][i] <= expected.box[i + 3] for i in range(3))
        and all(words in obstacle["reason"] for words in (expected.words, typed(obstacle["at"])))
    )


def belongs_to(stance: list[float], cell: list[int], width: float) -> bool:
    beside = (math.ceil(width) - 1) / 2
    return math.floor(stance[1]) == cell[1] and all(abs(stance[i] - cell[i] - 0.5) <= beside for i in (0, 2))


def reach_agrees(world: Path, request: dict[str, Any], answer: dict[str, Any]) -> bool:
    """A path lies within the reached area. Without one, the goal lies outside it, and no stance is nearer than `closest`."""
    body = [f"--{key}={json.dumps(request[key])}" for key in BODY_KEYS if key in request]
    stances = run("reach", "--world", world, f"--from={typed(request['from'])}", "--list", *body)[0]["list"]
    if answer["outcome"] == "found":
        return all(waypoint in stances for waypoint in answer["waypoints"])
    if answer["outcome"] == "start-blocked":
        return not stances
    if answer["outcome"] == "search-limit":
        return bool(answer["closest"] in stances)
    x, y, z = request["to"]
    nearest = min(math.dist(stance, (x + 0.5, y, z + 0.5)) for stance in stances)
    return (
        answer["closest"] in stances
        and math.dist(answer["closest"], (x + 0.5, y, z + 0.5)) == nearest
        and not any(belongs_to(stance, request["to"], request["width"]) for stance in stances)
    )


def scene(queries: Path) -> Iterator[Check]:
    world, name = queries.with_suffix(".json"), queries.stem
    requests = [json.loads(line) for line in queries.read_text().splitlines()]
    pairs = list(zip(requests, run("path", "--world", world, "--queries", queries, "--explain"), strict=True))
    for request, answer in pairs:
        yield f"{name}: the outcome of {request['why']}", answer["outcome"] == request["expect"]["outcome"]
        yield f"{name}: reach agrees on {request['why']}", reach_agrees(world, request, answer)
    obstacles = [answer["obstacle"] for _, answer in pairs if answer["outcome"] != "found"]
    expected = EXPECTED.get(name, [])
    yield f"{name}: each request without a path has an expected cause", len(obstacles) == len(expected)
    for obstacle, wanted in zip(obstacles, expected):
        yield f"{name}: {obstacle} is {wanted}", is_as_expected(obstacle, wanted)


def main() -> int:
    files = sorted(CASES.glob("*.jsonl"))
    checks = [check for queries in files for check in scene(queries)]
    checks.append(("every scene with an expected cause is there", set(EXPECTED) <= {file.stem for file in files}))
    failed = [name for name, passed in checks if not passed]
    print(*failed, f"{len(checks) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
