#!/usr/bin/env python3
"""Stages a grief, a theft, a lag machine and a bloated chunk in copies of a save, for the tasks in docs/admin.md.

    scripts/stage_incidents.py ../shared/samples/worlds/v1.19 FOLDER

It writes FOLDER/backup.zip, from before the incidents, and FOLDER/server, from after them. The save must be from 1.18 to
1.20.4, and only its region 0 0 is used. Needs nbtlib, so that halfblock is tried on files that it did not write.
"""

import io
import itertools
import json
import random
import shutil
import struct
import sys
import uuid
import zlib
from pathlib import Path
from typing import Any

import nbtlib

Pos = tuple[int, int, int]
SECTOR = 4096
HOUR = 20 * 3600
HOUSE, FARM, LIBRARY = (76, 0, 56), (32, -20, 160), (150, 12, 150)
ELYTRA = 'id:"minecraft:elytra",Count:1b'
PLAYERS = {"Alex": 1, "Sam": 2, "Mallory": 3}


def read_region(path: Path) -> dict[tuple[int, int], Any]:
    data, chunks = path.read_bytes(), {}
    for slot, (place,) in enumerate(struct.iter_unpack(">I", data[:SECTOR])):
        if place:
            chunks[slot % 32, slot // 32] = data[(place >> 8) * SECTOR :][: (place & 255) * SECTOR]
    return chunks


def write_region(path: Path, chunks: dict[tuple[int, int], Any], saved: int) -> None:
    header, body = bytearray(2 * SECTOR), bytearray()
    for (x, z), chunk in chunks.items():
        if not isinstance(chunk, bytes):
            plain = io.BytesIO()
            nbtlib.File(chunk).write(plain)
            packed = zlib.compress(plain.getvalue())
            chunk = struct.pack(">IB", len(packed) + 1, 2) + packed
        chunk += bytes(-len(chunk) % SECTOR)
        struct.pack_into(">I", header, 4 * (x + 32 * z), (2 + len(body) // SECTOR) << 8 | len(chunk) // SECTOR)
        struct.pack_into(">I", header, SECTOR + 4 * (x + 32 * z), saved)
        body += chunk
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header + body)


class World:
    """Region 0 0 of a save. A chunk is unpacked only when it is edited."""

    def __init__(self, source: Path) -> None:
        self.chunks = read_region(source / "region/r.0.0.mca")
        self.cells: dict[Pos, tuple[Any, list[Any]]] = {}
        self.entities: dict[int, tuple[Pos, str]] = {}
        self.players: dict[str, str] = {}

    def chunk(self, x: int, z: int) -> Any:
        if isinstance(stored := self.chunks[x >> 4, z >> 4], bytes):
            self.chunks[x >> 4, z >> 4] = nbtlib.File.parse(io.BytesIO(zlib.decompress(stored[5:])))
        return self.chunks[x >> 4, z >> 4]

    def section(self, x: int, y: int, z: int) -> list[Any]:
        if (key := (x >> 4, y >> 4, z >> 4)) not in self.cells:
            states = next(each for each in self.chunk(x, z)["sections"] if each["Y"] == y >> 4)["block_states"]
            bits = max(4, (len(states["palette"]) - 1).bit_length())
            longs = states.get("data", [0] * 256)
            indices = (int(long) >> bits * at & (1 << bits) - 1 for long in longs for at in range(64 // bits))
            self.cells[key] = states, [states["palette"][index] for index in itertools.islice(indices, 4096)]
        return self.cells[key][1]

    def ground(self, x: int, z: int) -> int:
        names = ((y, self.section(x, y, z)[(y & 15) << 8 | (z & 15) << 4 | x & 15]["Name"]) for y in range(140, 0, -1))
        return next(y for y, name in names if name != "minecraft:air")

    def set(self, pos: Pos, block: str, properties: str = "", data: str | None = None) -> None:
        x, y, z = pos
        state = f'{{Name:"minecraft:{block}"' + (f",Properties:{{{properties}}}}}" if properties else "}")
        self.section(*pos)[(y & 15) << 8 | (z & 15) << 4 | x & 15] = nbtlib.parse_nbt(state)
        kept = [each for each in self.chunk(x, z)["block_entities"] if (each["x"], each["y"], each["z"]) != pos]
        added = [] if data is None else [nbtlib.parse_nbt(f'{{id:"minecraft:{block}",x:{x},y:{y},z:{z},{data}}}')]
        self.chunk(x, z)["block_entities"] = nbtlib.List[nbtlib.Compound](kept + added)

    def write(self, server: Path, saved: int) -> None:
        folder = server / "world"
        for states, cells in self.cells.values():
            palette = {cell.snbt(): cell for cell in cells}
            numbers, bits = {name: at for at, name in enumerate(palette)}, max(4, (len(palette) - 1).bit_length())
            indices = [numbers[cell.snbt()] for cell in cells]
            groups = (indices[first : first + 64 // bits] for first in range(0, 4096, 64 // bits))
            longs = (sum(index << bits * at for at, index in enumerate(group)) for group in groups)
            states["palette"] = nbtlib.List[nbtlib.Compound](palette.values())
            states["data"] = nbtlib.LongArray([long - (long >> 63 << 64) for long in longs])
        write_region(folder / "region/r.0.0.mca", self.chunks, saved)
        by_chunk: dict[tuple[int, int], list[str]] = {}
        for number, ((x, y, z), data) in self.entities.items():
            entity = f"{{Pos:[{x}.5d,{y}.0d,{z}.5d],UUID:[I;0,0,1,{number}],{data}}}"
            by_chunk.setdefault((x >> 4, z >> 4), []).append(entity)
        lists = {pos: f"{{DataVersion:3337,Entities:[{','.join(each)}]}}" for pos, each in by_chunk.items()}
        write_region(folder / "entities/r.0.0.mca", {pos: nbtlib.parse_nbt(it) for pos, it in lists.items()}, saved)
        names = [{"name": name, "uuid": str(uuid.UUID(int=number))} for name, number in PLAYERS.items()]
        (server / "usercache.json").write_text(json.dumps(names))
        (server / "server.properties").write_text("level-name=world\n")
        (folder / "playerdata").mkdir(exist_ok=True)
        for name, data in self.players.items():
            tags = nbtlib.parse_nbt(f"{{DataVersion:3337,bukkit:{{lastPlayed:{saved}000L}},{data}}}")
            nbtlib.File(tags, gzipped=True).save(folder / f"playerdata/{uuid.UUID(int=PLAYERS[name])}.dat")


def full_book(seed: int) -> str:
    """Random text, which does not compress."""
    chance = random.Random(seed)
    pages = ",".join(f'"{chance.randbytes(128).hex()}"' for _ in range(100))
    return f'id:"minecraft:writable_book",Count:1b,tag:{{pages:[{pages}]}}'


def main() -> None:
    world, out = World(Path(sys.argv[1])), Path(sys.argv[2])
    if (out / "server").exists() or (out / "backup.zip").exists():
        sys.exit(f"{out} already has a server or a backup.zip")
    x, _, z = HOUSE
    y = max(world.ground(x + dx, z + dz) for dx, dz in itertools.product((0, 4, 8), repeat=2))
    for dx, dy, dz in itertools.product(range(9), range(6), range(7)):
        is_wall = dx in (0, 8) or dz in (0, 6)
        wall = "glass" if dy == 2 and dx % 3 == 1 else "bricks"
        world.set((x + dx, y + dy, z + dz), "oak_planks" if dy in (0, 5) else wall if is_wall else "air")
    boxed = ",".join(f"{{Slot:{slot}b,{ELYTRA}}}" for slot in range(27))
    shulker = f'id:"minecraft:red_shulker_box",Count:1b,tag:{{BlockEntityTag:{{Items:[{boxed}]}}}}'
    bread = '{Slot:0b,id:"minecraft:bread",Count:12b}'
    vault = (130, world.ground(130, 70) + 1, 70)
    world.set(vault, "chest", 'facing:"south"', f"Items:[{bread},{{Slot:1b,{ELYTRA}}},{{Slot:2b,{shulker}}}]")
    world.entities[0] = (x + 3, y + 1, z + 3), 'id:"minecraft:wolf",CustomName:\'{"text":"Rex"}\',Owner:[I;0,0,0,1]'
    world.entities[1] = (x - 9, world.ground(x - 9, z) + 1, z), 'id:"minecraft:cow"'
    bed = f"SpawnX:{x + 2},SpawnY:{y + 1},SpawnZ:{z + 2}"
    world.players = {name: f"Pos:[{60 * number}.5d,90.0d,90.5d]" for name, number in PLAYERS.items()}
    world.players["Alex"] += f",{bed},Inventory:[{bread}]"
    books = ",".join(f"{{Slot:{slot}b,{full_book(slot)}}}" for slot in range(27))
    world.set(LIBRARY, "barrel", 'facing:"up",open:"false"', f"Items:[{books}]")
    for place, dx, dz in itertools.product((HOUSE, FARM, LIBRARY, vault), (-16, 0, 16), (-16, 0, 16)):
        world.chunk(place[0] + dx, place[2] + dz)["InhabitedTime"] = nbtlib.Long(5 * HOUR)
    world.write(out / "server", 1_766_000_000)
    shutil.make_archive(str(out / "backup"), "zip", out, "server")

    for dx, dy, dz in itertools.product(range(4, 9), range(2, 6), range(3, 7)):
        world.set((x + dx, y + dy, z + dz), "air")
    world.set((x + 6, y + 1, z + 4), "lava", 'level:"0"')
    world.set((x + 5, y + 1, z + 4), "lava", 'level:"2"')
    for dy in range(1, 4):
        world.set((x + 10, y + dy, z + 5), "netherrack")
    del world.entities[0]
    world.entities[1] = (x - 7, world.ground(x - 7, z) + 1, z), 'id:"minecraft:cow"'

    world.set(vault, "chest", 'facing:"south"', f"Items:[{bread}]")
    world.players["Mallory"] += f",Inventory:[{{Slot:102b,{ELYTRA}}}],EnderItems:[{{Slot:0b,{shulker}}}]"

    x, y, z = FARM
    for dx, dz in itertools.product(range(8), repeat=2):
        world.set((x + dx, y, z + dz), "hopper", 'facing:"down",enabled:"true"', "Items:[]")
        for dy in range(1, 5):
            world.set((x + dx, y + dy, z + dz), "air")
    for number in range(400):
        world.entities[2 + number] = (x + number % 8, y + 1, z + number // 8 % 8), 'id:"minecraft:chicken"'
    world.write(out / "server", 1_766_100_000)


if __name__ == "__main__":
    main()
