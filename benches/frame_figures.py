#!/usr/bin/env python3
"""Take the whole-process figures of docs/performance.md in one run, on a quiet machine.

    cargo build --release && benches/frame_figures.py [cpu] [start] [flight]

cpu:    CPU while turning and while standing still, beside termcraft-3d if it is installed.
start:  how soon the first picture and the whole view are there.
flight: the time from frame to frame while flying 20,000 blocks into new terrain, and the memory that took.

Needs Linux, and the samples and `slowlink` of the shared folder. Prints one JSON object a figure.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from ssh_figures import FRAME_END, ROOT, Client, parser_for, play, report

SIZE, WORLD = "200x50", ["--seed", "42"]
ROUNDS, WARMUP_S = 3, 8
# A frame this small holds no terrain, only the status line.
TEXT_BYTES = 400
FLIGHT_BLOCKS, FLIGHT_SPEED, FLIGHT_HEIGHT = 20_000, 200, 150

Figures = dict[str, float]


class Timed(Client):
    """A client that notes when each frame ended, and how large it was."""

    def __init__(self, command: list[str]) -> None:
        self.started = time.monotonic()
        super().__init__(command, SIZE)
        self.ends: list[tuple[float, int]] = []
        self.unfinished = b""

    def arrive(self, at: float, data: bytes) -> None:
        super().arrive(at, data)
        *frames, self.unfinished = (self.unfinished + data).split(FRAME_END)
        self.ends += [(at - self.started, len(frame)) for frame in frames]

    def peak_mb(self) -> int:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        assert found
        return int(found[1]) // 1024


def fresh_home(args: argparse.Namespace) -> None:
    """Each run starts at the world's own start, with nothing cached."""
    home = tempfile.mkdtemp(dir=args.scratch)
    os.environ.update(HOME=home, XDG_DATA_HOME=f"{home}/data", XDG_CACHE_HOME=f"{home}/cache")


def cpu(args: argparse.Namespace) -> None:
    def slowlink(words: list[str]) -> Figures:
        fresh_home(args)
        command = [str(args.shared / "tools/slowlink"), "--size", SIZE, "--warmup", str(WARMUP_S), *words]
        figures: Figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return figures

    turning = ["--hold", "left", "--", args.program]
    cases = {f"turning, {view} blocks": [*turning, *WORLD, "--view-distance", str(view)] for view in (128, 512, 2048)}
    cases["turning, the v1.19 sample"] = [*turning, str(args.shared / "samples/worlds/v1.19")]
    cases["standing still"] = ["--", args.program, *WORLD]
    if peer := shutil.which("termcraft"):
        cases["termcraft-3d, turning"] = ["--frame-end", "?25l", "--hold", "left", "--", peer, "--solo", *WORLD]
    # The cases take turns, so that a change in the machine's mood falls on all of them.
    rounds = [{name: slowlink(words) for name, words in cases.items()} for _ in range(args.rounds)]
    for name in cases:
        keys = ("cpu_ms_per_frame", "cpu_percent", "frames_per_s", "bytes_per_s", "peak_rss_mb")
        report(name, **{key: statistics.median(taken[name][key] or 0 for taken in rounds) for key in keys})


def start(args: argparse.Namespace) -> None:
    fresh_home(args)
    with Timed([args.program, *WORLD]) as client:
        play([client], 0.3)
        client.type(b"p")  # With time frozen, the picture changes only while the view fills in.
        play([client], 15)
        pictures = [at for at, size in client.ends if size > TEXT_BYTES]
        pauses = (at for at, following in itertools.pairwise(pictures) if following - at > 2)
        report("start", first_picture_ms=round(1000 * pictures[0]), whole_view_ms=round(1000 * next(pauses, pictures[-1])))


def flight(args: argparse.Namespace) -> None:
    fresh_home(args)
    with Timed([args.program, *WORLD, "--at", f"0,{FLIGHT_HEIGHT},0", "--look", "20,15"]) as client:
        play([client], WARMUP_S)
        client.type(b"F" + b"+" * 30)  # Through mountains, at the top speed.
        play([client], 1, held=b"w")
        client.ends.clear()
        play([client], FLIGHT_BLOCKS / FLIGHT_SPEED, held=b"w")
        gaps = [1000 * (later - at) for (at, _), (later, _) in itertools.pairwise(client.ends)]
        median, slowest = statistics.median(gaps), statistics.quantiles(gaps, n=100)[-1]
        report("flight", median_ms=round(median, 1), slowest_1_percent_ms=round(slowest, 1), peak_rss_mb=client.peak_mb())


def main() -> None:
    parser = parser_for(__doc__, {"cpu": cpu, "start": start, "flight": flight})
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"runs to take the median of, for cpu ({ROUNDS})")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as args.scratch:
        for part in args.parts:
            part(args)


if __name__ == "__main__":
    main()
