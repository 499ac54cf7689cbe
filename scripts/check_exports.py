#!/usr/bin/env python3
"""Exports a box in each format, and reads the files with programs that are not ours.

    pip install litemapy nbtlib && npm install prismarine-schematic
    scripts/check_exports.py target/release/halfblock WORLD X1,Y1,Z1,X2,Y2,Z2

Every cell must hold the block that `halfblock inspect` says the save stores there. The save must be from 1.13 on.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import litemapy
import nbtlib

READ_SCHEM = """
const { Schematic } = require('prismarine-schematic'), { Vec3 } = require('vec3')
Schematic.read(require('fs').readFileSync(process.argv[1])).then(file => {
  const names = [], start = file.start(), size = file.size
  for (let x = 0; x < size.x; x++) for (let y = 0; y < size.y; y++) for (let z = 0; z < size.z; z++)
    names.push('minecraft:' + file.getBlock(start.plus(new Vec3(x, y, z))).name)
  console.log(JSON.stringify(names))
})
"""


def output(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def main() -> None:
    program, world, box = sys.argv[1:]
    corners = [int(number) for number in box.split(",")]
    sides = [range(min(a, b), max(a, b) + 1) for a, b in zip(corners, corners[3:])]
    cells = list(itertools.product(*(range(len(side)) for side in sides)))
    asked = "".join(f"{x} {y} {z}\n" for x, y, z in itertools.product(*sides))
    lines = output(program, "inspect", world, "--json", given=asked).splitlines()
    states = [json.loads(line)["stored"] for line in lines]
    names = [state.split("[")[0] for state in states]

    with tempfile.TemporaryDirectory() as folder:
        schem, litematic, nbt = (Path(folder, f"a.{ending}") for ending in ("schem", "litematic", "nbt"))
        for path in (schem, litematic, nbt):
            told = json.loads(output(program, "export", world, f"--box={box}", "-o", path, "--json"))

        assert json.loads(output("node", "-e", READ_SCHEM, schem)) == names, "prismarine-schematic disagrees"

        (region,) = litemapy.Schematic.load(str(litematic)).regions.values()
        assert [region[cell].to_block_state_identifier() for cell in cells] == states, "litemapy disagrees"
        assert len(region.tile_entities) == told["block_entities"]

        structure = nbtlib.load(nbt)
        listed = {tuple(block["pos"]): structure["palette"][block["state"]]["Name"] for block in structure["blocks"]}
        assert [listed.get(cell, "minecraft:structure_void") for cell in cells] == names, "nbtlib disagrees"
        assert len(structure["entities"]) == len(region.entities)
    print(f"all three agree on {len(cells)} cells: {told}")


if __name__ == "__main__":
    main()
