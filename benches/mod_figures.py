#!/usr/bin/env python3
"""Time the first picture of a server with 300 mods, beside the same server with its mods switched off.

    cargo build --release && benches/mod_figures.py

The jars are generated: each has 25 blocks of 4 states, with their models and textures, and 2,000 other entries.
Needs the `forge-1.12` sample of the shared folder. Prints one JSON object.
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JARS, BLOCKS, OTHER_ENTRIES = 300, 25, 2000
# The blocks that the sample world uses.
USED = ["twilight_leaves", "twilight_log", "root", "twilight_plant", "firefly", "cicada", "firefly_jar"]


def png(shade: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + bytes([shade, 140, 60]) * 16) * 16
    header = struct.pack(">IIBBBBB", 16, 16, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def write_jar(path: Path, mod: str, blocks: list[str]) -> None:
    with zipfile.ZipFile(path, "w") as jar:
        for index, block in enumerate(blocks):
            name, sides = f"{mod}:block/{block}", ["north", "east", "south", "west"]
            variants = {f"facing={side}": {"model": name, "y": 90 * turn} for turn, side in enumerate(sides)}
            jar.writestr(f"assets/{mod}/blockstates/{block}.json", json.dumps({"variants": variants}))
            model = {"parent": "block/cube_all", "textures": {"all": name}}
            jar.writestr(f"assets/{mod}/models/block/{block}.json", json.dumps(model))
            jar.writestr(f"assets/{mod}/textures/block/{block}.png", png(8 * index))
        for index in range(OTHER_ENTRIES):
            kind = f"com/{mod}/Class{index}.class" if index % 2 else f"data/{mod}/recipe/recipe_{index}.json"
            jar.writestr(kind, b"")


def seconds(command: list[str], home: Path) -> dict[str, float]:
    environment = {**os.environ, "XDG_CACHE_HOME": str(home / "cache"), "XDG_DATA_HOME": str(home / "data")}
    started = time.monotonic()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    wall, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    return {"seconds": round(wall, 2), "cpu_seconds": round(cpu, 2), "peak_mb": usage.ru_maxrss // 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=str(ROOT / "target/release/halfblock"))
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as scratch:
        server = Path(scratch)
        shutil.copytree(ROOT.parent / "shared/samples/worlds/forge-1.12", server / "world")
        (server / "mods").mkdir()
        write_jar(server / "mods/twilightforest.jar", "twilightforest", USED)
        for index in range(1, JARS):
            write_jar(server / f"mods/mod{index}.jar", f"mod{index}", [f"block{n}" for n in range(BLOCKS)])
        shot = [program, "shot", str(server / "world"), "--dimension", "DIM7", "--size", "200x100"]
        shot += ["-o", str(server / "shot.png")]
        runs = {"first": shot, "next": shot, "no_mods": [*shot, "--no-mods"]}
        print(json.dumps({name: seconds(command, server) for name, command in runs.items()}))


if __name__ == "__main__":
    main()
