#!/usr/bin/env python3
"""Makes the manual's pictures from the real program, through a terminal emulator.

    pip install pyte pillow
    scripts/pictures.py target/release/halfblock

Needs the DejaVu Sans Mono font.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT = 7, 14
FOLDER = Path(__file__).resolve().parent.parent / "docs/pictures"
DOWN = "\x1b[B"
# Name, columns, rows, arguments, and keys with the seconds to wait after each.
PICTURES: list[tuple[str, int, int, list[str], list[tuple[str, float]]]] = [
    ("explorer", 200, 50, [], [("", 6)]),
    ("map", 160, 44, [], [("m", 1), ("v", 1), ("v", 1), ("--", 8)]),
    ("debugger", 160, 36, ["demo:broken_gate"], [("", 4), ("n|ky", 1), (DOWN, 1), (DOWN, 5)]),
]
# The share of a cell, from its top, that a block element leaves empty and fills.
BARS = {"▀": (0, 4), "█": (0, 8)} | {bar: (7 - index, 8) for index, bar in enumerate("▁▂▃▄▅▆▇")}


def capture(program: str, columns: int, rows: int, arguments: list[str], keys: list[tuple[str, float]]) -> pyte.Screen:
    screen = pyte.Screen(columns, rows)
    stream = pyte.ByteStream(screen)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (rows, columns))
    screen.write_process_input = lambda answer: os.write(ours, answer.encode())
    with tempfile.TemporaryDirectory() as home:
        # Plain `xterm` promises no more than the emulator has.
        variables = {"HOME": home, "TERM": "xterm", "LANG": "C.UTF-8"}
        command = ["setsid", "--ctty", program, "--color", "truecolor", *arguments]
        child = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=variables)
        for typed, seconds in keys:
            os.write(ours, typed.encode())
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                if select.select([ours], [], [], 0.05)[0]:
                    stream.feed(os.read(ours, 1 << 16))
        child.kill()
        child.wait()
    return screen


def paint(screen: pyte.Screen) -> Image.Image:
    image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    pen, font = ImageDraw.Draw(image), ImageFont.truetype("DejaVuSansMono.ttf", 11.6)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink = "#dee2e8" if cell.fg == "default" else f"#{cell.fg}"
            paper = "#161921" if cell.bg == "default" else f"#{cell.bg}"
            if cell.reverse:
                ink, paper = paper, ink
            left, top = column * CELL_WIDTH, row * CELL_HEIGHT
            image.paste(paper, (left, top, left + CELL_WIDTH, top + CELL_HEIGHT))
            if cell.data in BARS:
                start, end = (top + eighths * CELL_HEIGHT // 8 for eighths in BARS[cell.data])
                image.paste(ink, (left, start, left + CELL_WIDTH, end))
            else:
                pen.text((left, top), cell.data, ink, font)
    return image


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    FOLDER.mkdir(exist_ok=True)
    for name, columns, rows, arguments, keys in PICTURES:
        paint(capture(program, columns, rows, arguments, keys)).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
