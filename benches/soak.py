#!/usr/bin/env python3
"""Walks a generated world at random, with edits, rewinds and every view, and prints the memory that it holds.

    benches/soak.py target/release/halfblock [MINUTES] [--straight]

With --straight it only flies ahead over new terrain, with every setting at its default. Linux only.
"""

import os
import pty
import random
import re
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

ESCAPE, LEFT, RIGHT, UP, DOWN = "\x1b", "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B"
REPORTS = 10
# Small enough to fill early, so that it does not hide other growth.
HISTORY_MEGABYTES = 16
# Keys, how many times they are pressed, and how likely that is.
MOVES: list[tuple[str, int, int]] = [
    ("w", 90, 20),
    ("w ", 20, 3),
    (LEFT, 12, 4),
    (RIGHT, 12, 4),
    (UP, 4, 2),
    (DOWN, 4, 2),
    ("f", 1, 2),
    ("x", 8, 4),
    ("b", 8, 4),
    ("z", 2, 2),
    (",", 30, 2),
    (":tick back 100\r", 1, 2),
    (":tick unfreeze\r", 1, 6),
    (":setblock ~3 ~2 ~ water\r", 1, 1),
    (":setblock ~ ~1 ~9 lava\r", 1, 1),
    (":fill ~6 ~ ~6 ~7 ~1 ~7 tnt\r:setblock ~6 ~2 ~6 redstone_block\r", 1, 1),
    (":tp ~300 140 ~100\r", 1, 1),
    ("m", 2, 1),
    ("\t", 3, 1),
    ("o", 13, 1),
    ("v", 3, 1),
    ("y", 2, 1),
    ("h", 2, 1),
    ("i", 2, 1),
    (ESCAPE, 3, 2),
]


def resident_megabytes(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def press(terminal: int, keys: str) -> None:
    """Types, then reads and answers for as long as a key takes to repeat."""
    os.write(terminal, keys.encode())
    until = time.monotonic() + 0.04
    while (left := until - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            os.write(terminal, b"\x1b[1;1R" * os.read(terminal, 1 << 16).count(b"\x1b[6n"))


def main() -> None:
    program, *rest = (word for word in sys.argv[1:] if word != "--straight")
    minutes, is_straight = float(rest[0]) if rest else 30, "--straight" in sys.argv
    moves = [("w", 90, 1)] if is_straight else MOVES
    chance = random.Random(1)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 100))
    with tempfile.TemporaryDirectory() as home:
        variables = {"HOME": home, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        child = subprocess.Popen(["setsid", "--ctty", program], stdin=theirs, stdout=theirs, env=variables)
        for _ in range(50):  # Answer the questions that it asks of the terminal as it starts.
            press(ours, "")
        press(ours, "F:tp 0 130 0 0 0\r" if is_straight else f":history {HISTORY_MEGABYTES}\r")
        began = time.monotonic()
        for report in range(1, REPORTS + 1):
            while time.monotonic() - began < 60 * minutes * report / REPORTS:
                keys, times, _ = chance.choices(moves, [weight for *_, weight in moves])[0]
                for _ in range(times):
                    press(ours, keys)
                if child.poll() is not None:
                    raise SystemExit(f"it ended with status {child.returncode}")
            print(f"{minutes * report / REPORTS:5.1f} min {resident_megabytes(child.pid):5} MB", flush=True)
        child.kill()
        child.wait()


if __name__ == "__main__":
    main()
