#!/usr/bin/env python3
"""Times `chunks`, `find --item` and `diff` on large worlds, beside inflating and reading the same files.

    cargo build --release && benches/audit_figures.py

The worlds are hard links to one sample region, so they take no room. Needs the `deflate` package, which binds the
libdeflate that halfblock itself uses, and ../shared.
"""

import argparse
import os
import shutil
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import deflate

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "../shared/samples/worlds"
SECTOR = 4096


def make_world(folder: Path, region: bytes, count: int) -> Path:
    (folder / "region").mkdir(parents=True)
    (folder / "original").write_bytes(region)
    for index in range(count):
        os.link(folder / "original", folder / f"region/r.{index % 32}.{index // 32}.mca")
    return folder


def places(region: bytes) -> list[int]:
    return [place for (place,) in struct.iter_unpack(">I", region[:SECTOR]) if place]


def inflating(region: bytes) -> float:
    """The CPU seconds of one region, the least of five tries."""
    starts = [(place >> 8) * SECTOR for place in places(region)]
    packed = [region[start + 5 : start + 4 + int.from_bytes(region[start : start + 4])] for start in starts]
    sizes = [len(deflate.zlib_decompress(chunk, 1 << 22)) for chunk in packed]
    times = []
    for _ in range(5):
        began = time.process_time()
        for chunk, size in zip(packed, sizes):
            deflate.zlib_decompress(chunk, size)
        times.append(time.process_time() - began)
    return min(times)


def run(*command: str | Path) -> tuple[float, float]:
    """CPU seconds, and the most memory in MB."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "target/release/halfblock")
    parser.add_argument("--regions", type=int, nargs="+", default=[100, 1000])
    args = parser.parse_args()
    region = (SAMPLES / "v1.19/region/r.0.0.mca").read_bytes()
    # The same chunks in other places, so that nearly every block differs.
    shifted = bytearray(region)
    slots = [slot for slot in range(0, SECTOR, 4) if any(region[slot : slot + 4])]
    for slot, other in zip(slots, slots[len(slots) // 2 :] + slots):
        shifted[slot : slot + 4] = region[other : other + 4]

    def show(name: str, figures: tuple[float, float], baseline: float, of: str) -> None:
        print(f"  {name:<34}{figures[0]:7.2f} s {figures[1]:5.0f} MB  {figures[0] / baseline:5.2f} of {of}", flush=True)

    for count in args.regions:
        with tempfile.TemporaryDirectory() as temporary:
            old, new = (make_world(Path(temporary, name), region, count) for name in ("old", "new"))
            (new / "region/r.0.0.mca").unlink()
            (new / "region/r.0.0.mca").write_bytes(shifted[:16] + region[16:])
            # Only a time in its header differs, so that each chunk's bytes have to be compared.
            (resaved := new / "resaved").write_bytes(region[:SECTOR] + b"\1\2\3\4" + region[SECTOR + 4 :])
            inflate = count * inflating(region)
            reading = min(run("cat", *old.glob("region/*"), *new.glob("region/*"))[0] for _ in range(3))
            print(f"{count} regions: inflating one world takes {inflate:.2f} s, reading two {reading:.2f} s")
            show("chunks", run(args.program, "chunks", old, "--sort", "bytes"), inflate, "inflating")
            show("find --item", run(args.program, "find", old, "--item", "elytra"), inflate, "inflating")
            show("diff, four chunks differing", run(args.program, "diff", old, new), reading, "reading")
            for index in range(count):
                (path := new / f"region/r.{index % 32}.{index // 32}.mca").unlink()
                os.link(resaved, path)
            show("diff, every region saved again", run(args.program, "diff", old, new), reading, "reading")
            if count == args.regions[0]:
                for name in ("old", "new"):
                    shutil.rmtree(Path(temporary, name))
                old, new = make_world(old, region, 4), make_world(new, bytes(shifted), 4)
                figures = run(args.program, "diff", old, new)
                show("diff, 4 regions, all differing", figures, 8 * inflate / count, "inflating")


if __name__ == "__main__":
    main()
