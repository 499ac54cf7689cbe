#!/usr/bin/env python3
"""Times the opening of a large Bedrock world, and a Bedrock map beside a Java one with as many chunks.

    pip install amulet-leveldb crc32c && cargo build --release && benches/edition_figures.py [open] [map]

open: how soon the explorer shows a picture of a 2 GB database, and its memory once it has listed every chunk.
map:  the CPU time and memory of `halfblock map -o`, with nothing cached.

The worlds are generated in the temporary folder, by repeating the finished chunks of two samples of ../shared. Mojang's
own LevelDB reads each database back before it is used. Prints one JSON object a figure.
"""

import argparse
import io
import itertools
import math
import os
import shutil
import struct
import subprocess
import tempfile
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import crc32c
import leveldb
from frame_figures import TEXT_BYTES, Timed, fresh_home
from ssh_figures import ROOT, parser_for, play, report

SAMPLES = ROOT / "../shared/samples"
SECTOR = 4096
# The game's own sizes.
BLOCK_BYTES, TABLE_BYTES = 160 << 10, 2 << 20
# What follows every key: sequence number 1, and that it has a value.
TRAILER = struct.pack("<Q", 1 << 8 | 1)
FINISHED, VERSION = b"\x36", b"\x2c"


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def string(data: bytes) -> bytes:
    return varint(len(data)) + data


def checksum(data: bytes) -> bytes:
    crc = crc32c.crc32c(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def stored(data: bytes, is_last: bool = False) -> bytes:
    """A piece of a deflate stream that holds the data as it is."""
    return struct.pack("<?HH", is_last, len(data), len(data) ^ 0xFFFF) + data


def restarts(offsets: list[int]) -> bytes:
    return struct.pack(f"<{len(offsets) + 1}I", *offsets, len(offsets))


class Chunk:
    """A chunk's entries in a table. Only the first spells out the position, so the rest are compressed only once."""

    def __init__(self, records: dict[bytes, bytes]) -> None:
        self.records = records
        (tag, value), *others = sorted(records.items())
        self.head = varint(0) + varint(16 + len(tag)) + varint(len(value))
        rest = tag + TRAILER + value
        for tag, value in others:
            rest += varint(8) + varint(8 + len(tag)) + varint(len(value)) + tag + TRAILER + value
        packer = zlib.compressobj(wbits=-15)
        self.rest = packer.compress(rest) + packer.flush(zlib.Z_FULL_FLUSH)
        self.size = len(self.head) + 8 + len(rest)
        self.first_tag, self.last_tag = min(records), max(records)


def table(chunks: Iterator[tuple[bytes, Chunk]]) -> tuple[bytes, bytes]:
    """Takes as many chunks as fill a table. Returns the file, and its first and last keys as the manifest has them."""
    file, index, index_offsets, keys = io.BytesIO(), b"", [], []

    def write(block: bytes, method: int) -> bytes:
        place = varint(file.tell()) + varint(len(block))
        file.write((typed := block + bytes([method])) + checksum(typed))
        return place

    while file.tell() < TABLE_BYTES:
        pieces, offsets = [], [0]
        while offsets[-1] < BLOCK_BYTES and (taken := next(chunks, None)):
            prefix, chunk = taken
            pieces += [stored(chunk.head + prefix), chunk.rest]
            offsets.append(offsets[-1] + chunk.size)
            keys += [prefix + chunk.first_tag + TRAILER, prefix + chunk.last_tag + TRAILER]
        if not pieces:
            break
        place = write(b"".join([*pieces, stored(restarts(offsets[:-1]), is_last=True)]), 4)
        index_offsets.append(len(index))
        index += varint(0) + varint(len(keys[-1])) + varint(len(place)) + keys[-1] + place
    footer = write(restarts([0]), 0) + write(index + restarts(index_offsets), 0)
    file.write(footer.ljust(40, b"\0") + struct.pack("<Q", 0xDB4775248B80FB57))
    return file.getvalue(), b"".join(map(string, keys[:1] + keys[-1:]))


def write_manifest(path: Path, edits: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        for edit in edits:
            # Each edit is padded to a size that divides a page, by repeating the last sequence number.
            padded = edit + b"\x04\x81\x00" * ((121 - len(edit)) % 2)
            padded += b"\x04\x01" * ((121 - len(padded)) // 2)
            file.write(checksum(b"\x01" + padded) + struct.pack("<HB", len(padded), 1) + padded)


def sample_chunks(folder: Path) -> list[Chunk]:
    zipfile.ZipFile(SAMPLES / "editions/bedrock-1.21/example2.mcworld").extractall(folder)
    database = leveldb.LevelDB(str(folder / "db"))
    chunks: dict[bytes, dict[bytes, bytes]] = defaultdict(dict)
    for key, value in database.items():
        if len(key) in (9, 10):
            chunks[key[:8]][key[8:]] = value
    database.close()
    shutil.rmtree(folder / "db")
    return [Chunk(each) for each in chunks.values() if VERSION in each and each.get(FINISHED, b"")[:1] == b"\x02"]


def bedrock_world(folder: Path, side: int | None = None, size: float = 0) -> int:
    """A square of chunks round the origin, with this side or this many bytes. Returns how many chunks it has."""
    samples = sample_chunks(folder)
    side = side or math.ceil(math.sqrt(size * len(samples) / sum(len(chunk.rest) for chunk in samples)))
    square = itertools.product(range(-side // 2, side // 2), repeat=2)
    placed = list(zip(sorted(struct.pack("<ii", x, z) for x, z in square), itertools.cycle(samples)))
    (db := folder / "db").mkdir()
    waiting, edits = iter(placed), []
    for number in itertools.count(2):
        file, keys = table(waiting)
        if not keys:
            break
        (db / f"{number:06}.ldb").write_bytes(file)
        edits.append(b"\x07\x06" + varint(number) + varint(len(file)) + keys)
    write_manifest(db / "MANIFEST-000001", [*edits, b"\x02" + varint(number) + b"\x03" + varint(number + 1)])
    (db / "CURRENT").write_text("MANIFEST-000001\n")

    database = leveldb.LevelDB(str(db))
    for prefix, chunk in placed[:: len(placed) // 20]:
        assert all(database.get(prefix + tag) == value for tag, value in chunk.records.items())
    database.close()
    return len(placed)


def java_world(folder: Path, side: int) -> None:
    region = (SAMPLES / "worlds/v1.19/region/r.0.0.mca").read_bytes()
    places = (place for (place,) in struct.iter_unpack(">I", region[:SECTOR]) if place)
    chunks = (region[(place >> 8) * SECTOR :][: (place & 255) * SECTOR] for place in places)
    finished = [chunk for chunk in chunks if b"Status\x00\x04full" in zlib.decompressobj().decompress(chunk[5:])]
    header, body = b"", b""
    for chunk in itertools.islice(itertools.cycle(finished), 1024):
        header += struct.pack(">I", (2 + len(body) // SECTOR) << 8 | len(chunk) // SECTOR)
        body += chunk
    (folder / "region").mkdir(parents=True)
    for x, z in itertools.product(range(-side // 64, side // 64), repeat=2):
        (folder / f"region/r.{x}.{z}.mca").write_bytes(header + bytes(SECTOR) + body)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def opening(args: argparse.Namespace) -> None:
    world = Path(args.scratch, "large")
    chunks = bedrock_world(world, size=args.gigabytes * 1e9)
    size = sum(file.stat().st_size for file in (world / "db").iterdir())
    fresh_home(args)
    with Timed([args.program, str(world)]) as client:
        while not (pictures := [at for at, frame in client.ends if frame > TEXT_BYTES]):
            play([client], 0.02)
        report("open", bytes=size, chunks=chunks, first_picture_ms=round(1000 * pictures[0]), cpu_s=cpu_seconds(client.pid))
        # The listing is done when the program falls idle.
        before = -1.0
        while (now := cpu_seconds(client.pid)) - before > 0.3:
            before = now
            play([client], 3)
        report("listed", after_s=round(time.monotonic() - client.started), cpu_s=now, peak_rss_mb=client.peak_mb())


def mapping(args: argparse.Namespace) -> None:
    bedrock, java = Path(args.scratch, "bedrock"), Path(args.scratch, "java")
    chunks = bedrock_world(bedrock, side=128)
    java_world(java, side=128)

    def run(world: Path) -> tuple[float, int]:
        fresh_home(args)
        child = subprocess.Popen([args.program, "map", world, "-o", Path(args.scratch, "map.png")])
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return round(usage.ru_utime + usage.ru_stime, 2), usage.ru_maxrss // 1024

    # They take turns, so that a change in the machine's load falls on both.
    of_bedrock, of_java = map(min, zip(*((run(bedrock), run(java)) for _ in range(3)), strict=True))
    ratio = round(of_bedrock[0] / of_java[0], 2)
    report("map", chunks=chunks, bedrock_cpu_s=of_bedrock[0], java_cpu_s=of_java[0], ratio=ratio, peak_rss_mb=of_bedrock[1])


def main() -> None:
    parser = parser_for(__doc__, {"open": opening, "map": mapping})
    parser.add_argument("--gigabytes", type=float, default=2, help="the size of the database to open (2)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as args.scratch:
        for part in args.parts:
            part(args)


if __name__ == "__main__":
    main()
