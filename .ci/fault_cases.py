"""fault_cases.py BINARY SHARED: checks `path` on the small worlds in SHARED/faults, as SHARED/accept judges."""

import json
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

BINARY, SHARED = sys.argv[1], Path(sys.argv[2])
FOLDER = SHARED / "faults"
judge = runpy.run_path(str(SHARED / "accept"))["fault"]


def faults(world: Path, queries: Path) -> Iterator[str | None]:
    """For each request, what is wrong with its answer."""
    flags = ["--world", world, "--queries", queries, "--addModPath", FOLDER / "mods", "--json"]
    run = subprocess.run([BINARY, "path", *map(str, flags)], stdout=subprocess.PIPE, text=True, check=True)
    requests = map(json.loads, queries.read_text().splitlines())
    for request, answer in zip(requests, map(json.loads, run.stdout.splitlines()), strict=True):
        fault, feet = judge(request, answer), request["expect"].get("feet")
        if feet is not None and any(y != feet for _, y, _ in answer["waypoints"]):
            fault = f"the feet are not always at {feet}"
        yield fault and f"{world.name}: {request['why']}: {fault}"


def main() -> int:
    results: list[str | None] = []
    for queries in sorted(FOLDER.glob("*.jsonl")):
        # Several worlds may share one file of requests.
        for world in sorted(set(FOLDER.glob(f"{queries.stem}*")) - {queries}):
            results += faults(world, queries)
    failed = [fault for fault in results if fault]
    print(*failed, f"{len(results) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return int(bool(failed) or not results)


if __name__ == "__main__":
    sys.exit(main())
