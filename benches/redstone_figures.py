#!/usr/bin/env python3
"""Times the multiplier scene beside the ticks of MCHPRS's compiled redstone.

Needs `pip install nucleation==0.2.18` and the shared folder. Usage: redstone_figures.py [PROGRAM...]
"""

import importlib
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCENE = "samples/computers/MULTIPY003_8bit_comb_multiplier.scene"
ROUNDS = 7


def peer_seconds(scene: Path) -> float:
    """The CPU time of the peer's `tick` calls alone. Its lamps must agree with the scene."""
    schematic = importlib.import_module("nucleation").Schematic("multiplier")
    schematic.from_data(scene.with_suffix(".schem").read_bytes())
    world = schematic.create_simulation_world()
    total = 0.0
    for line in scene.read_text().splitlines():
        match line.split():
            case ["use", x, y, z]:
                world.on_use_block(int(x), int(y), int(z))
            case ["tick", "step", ticks]:
                start = time.thread_time()
                # The peer counts redstone ticks, of two game ticks each.
                world.tick(int(ticks) // 2)
                total += time.thread_time() - start
                world.flush()
            case ["expect", x, y, z, lamp]:
                assert world.is_lit(int(x), int(y), int(z)) == ("true" in lamp), line
    return total


def own_seconds(program: str, scene: Path) -> float:
    """The CPU time of the whole program: starting, pasting, ticking with history, and checking."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, "test", scene], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    scene = next(folder / "shared" / SCENE for folder in ROOT.parents if (folder / "shared" / SCENE).exists())
    programs = sys.argv[1:] or [str(ROOT / "target/release/halfblock")]
    with tempfile.TemporaryDirectory() as folder:
        setup = Path(folder) / "setup.scene"
        setup.write_text(f'paste "{scene.with_suffix(".schem")}" 0 0 0\nexpect -9 0 0 air\n')
        for program in programs:
            rounds = [
                (peer_seconds(scene), *(own_seconds(program, it) for it in (scene, setup))) for _ in range(ROUNDS)
            ]
            peer, whole, start = (statistics.median(column) for column in zip(*rounds))
            print(f"MCHPRS's ticks: {peer * 1000:.2f} ms")
            for part, seconds in (("the whole scene", whole), ("without starting and pasting", whole - start)):
                print(f"{program}, {part}: {seconds * 1000:.0f} ms, {seconds / peer:.1f} times as long")


if __name__ == "__main__":
    main()
