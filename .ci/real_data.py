"""real_data.py BINARY DATA CASES: checks the program on mods, worlds and scenes that are not in the repository."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Check = tuple[str, bool]
BINARY, DATA, CASES = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve()


def run(*arguments: object) -> Any:
    command = [BINARY, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=False, cwd=DATA).stdout)


def published_counts() -> dict[str, list[int]]:
    """For each mod: blocks, entities, and patches skipped, unchecked, applied and failed."""
    lines = (DATA / "SOURCES-vintagestory.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    counted = [row for row in rows if len(row) == 11 and (DATA / "mods" / row[0]).is_dir()]
    return {row[0]: [int(row[column]) for column in (2, 4, 7, 8, 9, 10)] for row in counted}


def mods(scratch: Path) -> Iterator[Check]:
    report, expected = run("check", DATA / "mods"), published_counts()
    yield "all fifteen mods have published counts", len(expected) == 15
    for mod in report["mods"][1:]:
        patches = [mod["patches"][fate] for fate in ("skipped", "unchecked", "applied", "failed")]
        yield f"the counts of {mod['modid']}", [mod["blocks"], mod["entities"], *patches] == expected[mod["modid"]]
    # The failed patches, a missing comma, a missing dependency, and a zombie's spawn conditions outside `server`.
    yield "no false problem", len(report["problems"]) == sum(counts[-1] for counts in expected.values()) + 3

    for name in expected:
        shutil.make_archive(str(scratch / "zips" / name), "zip", DATA / "mods" / name)
    yield "zipped, the mods give the same result", run("check", scratch / "zips")["mods"] == report["mods"]


def creatures(scratch: Path) -> Iterator[Check]:
    codes = ["cats:cat", "wolftaming:dog", "vskingdom:archer", "vskingdom:zombie", "vsvillage:villager", "chicken"]
    spawns = [word for code in codes for word in ("--spawn", f"{code}=40")]
    flags = ["--dataPath", scratch, "--addModPath", DATA / "mods", "--size", 160, "--duration", 20]
    flags += ["--listen", "off"]
    command = [BINARY, *map(str, flags), "--report", str(scratch / "report.json"), *spawns]
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    counts = json.loads((scratch / "report.json").read_text())["creatures"]
    yield f"the mods' creatures walk: {counts}", counts["walks"] > 100 * max(counts["stuck"], 1)


def schematics() -> Iterator[Check]:
    infos = [run("world", "info", path) for path in sorted(DATA.glob("schematics/*/*.json"))]
    placed, unknown = (sum(sum(info[key].values()) for info in infos) for key in ("blocks", "unknown"))
    yield f"{unknown} of {placed} blocks are unknown", unknown * 100 < placed
    for house, outside, bed in [
        ("castle-large-1", "-3,0,-3", "27,11,34"),
        ("farmer-small-1", "-3,0,-3", "1,1,5"),
        ("farmer4-o2-LARGE", "-3,0,-3", "11,2,19"),
        ("herbalist1-o2-MEDIUM", "8,2,0", "6,7,9"),
        ("soldier-small-1", "-3,0,-3", "2,1,4"),
    ]:
        request = ["path", "--world", DATA / f"schematics/vsvillage/{house}.json", "--from", outside, "--to", bed]
        outcomes = [run(*request, "--tolerance", 1, "--creature", code)["outcome"] for code in ("villager", "wolf")]
        yield f"only a villager reaches the bed in {house}", outcomes == ["found", "unreachable"]


def flights(scratch: Path) -> Iterator[Check]:
    """Every tenth scenario of each voxel map."""
    maps = sorted(DATA.glob("voxels/*.3dmap"))
    yield "there are voxel maps", len(maps) > 0
    for world in maps:
        lines = Path(f"{world}.3dscen").read_text().splitlines()
        sample, queries = lines[2::10], scratch / "sample.3dscen"
        queries.write_text("\n".join(lines[:2] + sample))
        command = [BINARY, "path", "--world", str(world), "--queries", str(queries), "--json"]
        answers = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        pairs = zip(sample, map(json.loads, answers), strict=True)
        wrong = [line for line, answer in pairs if not math.isclose(answer.get("cost") or 0, float(line.split()[6]), rel_tol=1e-5)]
        yield f"the lengths of {world.name} are the published ones, but for {wrong[:3]}", not wrong


def typed(cell: list[int]) -> str:
    return ",".join(map(str, cell))


def fingerprint(folder: Path) -> list[tuple[Path, int, int]]:
    return [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.rglob("*"))]


def worlds(scratch: Path) -> Iterator[Check]:
    """Reads writable copies, so that a side file would show."""
    copies = Path(shutil.copytree(DATA / "worlds", scratch / "worlds", copy_function=shutil.copyfile))
    for path in [copies, *copies.rglob("*")]:
        path.chmod(0o755)
    before = fingerprint(copies)
    facts = [json.loads(line) for line in (copies / "facts.jsonl").read_text().splitlines()]
    for world in sorted({fact["world"] for fact in facts}):
        own = [fact for fact in facts if fact["world"] == world]
        info = run("world", "info", copies / world, *(f"--at={typed(fact['at'])}" for fact in own))
        yield f"all of {world} is readable", info["errors"] == []
        for fact, code, recipe in zip(own, info["at"], info["recipes"], strict=True):
            state = ",".join(f"{key}={value}" for key, value in sorted(fact.get("state", {}).items()))
            expected = f"{fact['block']}[{state}]" if state else fact["block"]
            yield f"{world} has {expected} at {fact['at']}", (code, recipe) == (fact["block"], expected)
        placed = sum(count for code, count in info["blocks"].items() if not code.endswith((":air", "_air")))
        unknown = sum(info["unknown"].values())
        yield f"{unknown} of the {placed} blocks of {world} are unknown", unknown * 200 <= placed
    yield "reading leaves the worlds' folders as they were", fingerprint(copies) == before


def crowds(scratch: Path) -> Iterator[Check]:
    """Runs both servers at once, because each takes a minute."""
    counts = {"villager": 100, "wolf": 50, "sheep": 125, "chicken": 100, "hare": 50, "drifter": 50, "bear": 25}
    spawns = [word for code, count in counts.items() for word in ("--spawn", f"{code}={count}")]

    def live(name: str) -> Check:
        report = scratch / f"{name}.json"
        flags = ["--dataPath", scratch / name, "--world", DATA / "worlds/anvil" / name, "--listen", "off"]
        command = [BINARY, *map(str, flags), "--duration", "60", "--report", str(report), *spawns]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        status = json.loads(report.read_text())
        walked = status["creatures"]
        # A creature that was killed is replaced only after a while.
        is_lively = status["entities"] >= 450 and walked["walks"] >= 500
        return f"500 creatures live in {name}: {walked}", is_lively and walked["stuck"] * 100 < walked["walks"]

    with ThreadPoolExecutor() as pool:
        yield from pool.map(live, ["village-1.20", "forest-1.18"])


def creature_for(code: str, request: dict[str, Any]) -> str:
    """A creature with the request's body, and no AI."""
    abilities = {key: request[key] for key in ("fall", "swims", "opensDoors") if key in request}
    return json.dumps({
        "code": code,
        "hitboxSize": {"x": request["width"], "y": request["height"]},
        "canClimb": request.get("climbs", False),
        "attributes": {"pathfinding": abilities},
        "server": {"behaviors": [{"code": "controlledphysics", "stepHeight": request["step"]}]},
    })


def walks(queries: Path) -> list[Check]:
    """Has the server's physics walk each path that a scene's requests find."""
    world = queries.with_suffix(".json")
    command = [BINARY, "path", "--world", str(world), "--queries", str(queries), "--json"]
    answers = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    pairs = zip(map(json.loads, queries.read_text().splitlines()), map(json.loads, answers))
    found = [(request, answer["waypoints"]) for request, answer in pairs if answer["outcome"] == "found"]
    with tempfile.TemporaryDirectory() as folder:
        entities = Path(folder, "Mods/walkers/assets/walkers/entities")
        entities.mkdir(parents=True)
        Path(folder, "Mods/walkers/modinfo.json").write_text('{"type": "content", "name": "walkers"}')
        lines = []
        for number, (request, points) in enumerate(found, 1):
            (entities / f"w{number}.json").write_text(creature_for(f"w{number}", request))
            start, end = (",".join(str(math.floor(value)) for value in point) for point in (points[0], points[-1]))
            lines += [f"/entity spawn w{number} {start}", f"/entity goto {number} {end}"]
        flags = ["--dataPath", folder, "--world", str(world), "--bots", "0", "--spawn", "wolf=0", "--duration", "12"]
        flags += ["--listen", "off"]
        log = subprocess.run([BINARY, *flags], input="\n".join(lines), capture_output=True, text=True, check=True).stdout
    return [(f"{world.stem} is walked: {request['why']}", f"Entity {number} has arrived" in log) for number, (request, _) in enumerate(found, 1)]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        checks = [*mods(Path(folder)), *creatures(Path(folder)), *schematics(), *flights(Path(folder))]
        checks += [*worlds(Path(folder)), *crowds(Path(folder))]
    with ThreadPoolExecutor(32) as pool:
        checks += [check for scene in pool.map(walks, sorted(CASES.glob("*.jsonl"))) for check in scene]
    failed = [name for name, passed in checks if not passed]
    print(*failed, f"{len(checks) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
