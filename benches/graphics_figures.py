#!/usr/bin/env python3
"""Take the figures of real pixels in docs/terminals.md, in one run, on a quiet machine.

    cargo build --release && benches/graphics_figures.py [sharpen] [keys] [moving] [crowd]

sharpen: how soon the picture is sharp once the camera stops, and what a still screen then costs.
keys:    the time from a key to the screen while the picture sharpens, beside half-blocks.
moving:  frames a second and the size of the picture while turning.
crowd:   what viewers who sharpen cost those who move, and the server's memory, with 16 OpenSSH clients on loopback.

The terminal has 200x50 cells of 8x16 pixels and speaks the kitty protocol. It only counts bytes, so a real terminal
adds the time that it takes to draw. Needs Linux and the samples of the shared folder. Prints one JSON object a figure.
"""

import argparse
import base64
import os
import re
import statistics
import struct
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from ssh_figures import (
    ESCAPE,
    ROOT,
    TURN,
    VIEWERS,
    WARMUP_S,
    Client,
    frame_rates,
    parser_for,
    play,
    report,
    server,
    usage,
)

SIZE = "200x50"
LINKS = {"locally": (1e9, 0), "1000 kbit/s, 50 ms": (1000, 50)}
ROUNDS = 5
# The start of an image: its columns, rows and height among the others, and the first bytes of its PNG.
IMAGE = re.compile(rb"\x1b_Ga=T,f=100,i=\d+,c=(\d+),r=(\d+),z=(\d+)[^;]*;(.{32})")
MOVING_Z, SHARP_Z = 1, 2


class Kitty(Client):
    """A client that says that it shows images, and notes when each arrives."""

    def __init__(self, command: list[str], size: str, kbit: float = 1e9, rtt_ms: float = 0, cell: str = "16;8") -> None:
        super().__init__(command, size, kbit, rtt_ms)
        self.answers |= {b"a=q,": b"\x1b_Gi=31;OK\x1b\\", b"\x1b[16t": f"\x1b[6;{cell}t".encode()}
        self.answers |= {b"\x1b[c": b"\x1b[?62;22c"}
        self.tiles: list[tuple[float, int]] = []
        self.moving: list[tuple[int, int]] = []
        self.unread = b""

    def arrive(self, at: float, data: bytes) -> None:
        super().arrive(at, data)
        data, end = self.unread + data, 0
        for image in IMAGE.finditer(data):
            columns, rows, z = map(int, image.groups()[:3])
            if z == SHARP_Z:
                self.tiles.append((at, columns * rows))
            elif z == MOVING_Z:
                self.moving.append(struct.unpack(">II", base64.b64decode(image[4])[16:]))
            end = image.end()
        self.unread = data[end:][-200:]


def sharpen(args: argparse.Namespace) -> None:
    for name, link in LINKS.items():
        with Kitty([args.program, args.world], SIZE, *link) as client:
            play([client], WARMUP_S)
            times, shares = [], []
            for _ in range(ROUNDS):
                play([client], 1.3, TURN)
                stopped, client.tiles = time.monotonic(), []
                play([client], 7)
                times.append(round(client.tiles[-1][0] - stopped, 2))
                early = sum(cells for at, cells in client.tiles if at < stopped + 1)
                shares.append(round(early / sum(cells for _, cells in client.tiles), 2))
            report(f"from the last key to the sharp picture, {name}", seconds=times, share_after_1_s=shares)
            play([client], 10)
            report(f"still and frozen, {name}", bytes_in_10_s=client.received, **usage(client.pid))


def echo_ms(client: Client, word: bytes) -> float:
    """Type a word in the console, and time it to the screen."""
    client.kept, typed = bytearray(), time.monotonic()
    client.type(b":" + word)
    while word not in ESCAPE.sub(b"", client.kept):
        play([client], 0.002)
    client.type(b"\x1b")
    return 1000 * (time.monotonic() - typed)


def keys(args: argparse.Namespace) -> None:
    for graphics in ("none", "kitty"):
        with Kitty([args.program, args.world, "--graphics", graphics], SIZE, 1000, 50) as client:
            play([client], WARMUP_S)
            times = []
            for turn in range(2 * ROUNDS):
                play([client], 1, TURN)
                play([client], 0.6 + turn / 10)
                times.append(echo_ms(client, b"QZXJ"))
                play([client], 0.3)
            figures = {"median_ms": round(statistics.median(times)), "worst_ms": round(max(times))}
            report(f"key to screen just after a turn, --graphics {graphics}, 1000 kbit/s, 50 ms", **figures)


def moving(args: argparse.Namespace) -> None:
    for name, link in LINKS.items():
        with Kitty([args.program, args.world], SIZE, *link) as client:
            play([client], WARMUP_S)
            play([client], 3, TURN)
            client.moving.clear()
            play([client], 10, TURN)
            size = statistics.median_low(client.moving) if client.moving else None
            report(f"turning, {name}", pictures_per_s=len(client.moving) / 10, median_size=size)


def crowd(args: argparse.Namespace) -> None:
    with server(args, args.home) as (pid, _, ssh), ExitStack() as stack:
        movers: list[Client] = [stack.enter_context(Client(ssh, "120x40")) for _ in range(VIEWERS // 2)]
        play(movers, WARMUP_S)
        report(f"{len(movers)} moving viewers at 120x40", **frame_rates(movers, pid, 10), **usage(pid))
        others = [stack.enter_context(Kitty(ssh, SIZE)) for _ in range(VIEWERS // 2)]
        play([*movers, *others], WARMUP_S)
        frames = 0
        for _ in range(ROUNDS):
            for other in others:
                other.type(TURN)
            play([*movers, *others], 2, TURN, holders=movers)
            frames += min(mover.frames for mover in movers)
        figures = {"least_frames_per_s": frames / (2 * ROUNDS), **usage(pid)}
        report(f"the same, while {len(others)} more at {SIZE} turn and sharpen every 2 s", **figures)
    with server(args, args.home) as (pid, _, ssh), ExitStack() as stack:
        clients: list[Client] = []
        for _ in range(3):
            clients.append(stack.enter_context(Kitty(ssh, "320x90", cell="128;64")))
            play(clients, WARMUP_S)
            report(f"{len(clients)} who claim 20480x11520 pixels", **usage(pid))


def main() -> None:
    parser = parser_for(__doc__, {"sharpen": sharpen, "keys": keys, "moving": moving, "crowd": crowd})
    parser.add_argument("--world", default=str(ROOT.parent / "shared/samples/worlds/v1.19"))
    args = parser.parse_args()
    for part in args.parts:
        with tempfile.TemporaryDirectory() as home:
            args.home = Path(home)
            os.environ.update(HOME=home, XDG_DATA_HOME=f"{home}/data", XDG_CACHE_HOME=f"{home}/cache")
            part(args)


if __name__ == "__main__":
    main()
