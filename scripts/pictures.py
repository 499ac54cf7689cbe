#!/usr/bin/env python3
"""Makes the manual's pictures from the real program, through a terminal emulator.

    pip install pyte pillow
    scripts/pictures.py target/release/halfblock [NAME...]

Needs the DejaVu Sans Mono font.
"""

import base64
import fcntl
import io
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT = 7, 14
FOLDER = Path(__file__).resolve().parent.parent / "docs/pictures"
DOWN = "\x1b[B"
# Keys, with the seconds to wait after each.
Keys = list[tuple[str, float]]
# Columns, rows, arguments and keys.
View = tuple[int, int, list[str], Keys]
CELLS, PIXELS = ["--graphics", "none"], ["--graphics", "kitty"]
YARD = str(Path(__file__).resolve().with_name("yard.scene"))
# The views of each picture stand side by side.
PICTURES: dict[str, list[View]] = {
    "map": [(160, 44, CELLS, [("m", 1), ("v", 1), ("v", 1), ("--", 8)])],
    "debugger": [(160, 36, [*CELLS, "demo:broken_gate"], [("", 4), ("n|ky", 1), (DOWN, 1), (DOWN, 5)])],
    "both-ways": [(112, 34, [*graphics, YARD], [("n", 8)]) for graphics in (CELLS, PIXELS)],
}
# The moving picture shows these views in turn, with a frame after each wait.
TOUR: list[View] = [
    (120, 34, CELLS, [("", 4), ("f   ", 0.12), *[(" w", 0.12)] * 8, *[("w", 0.12)] * 16, ("m", 1.2), ("v", 0.5), ("v", 1), ("-", 1.5)]),
    (120, 34, [*CELLS, "demo:unloader"], [("n", 1), *[("", 0.15)] * 20]),
    (120, 34, [*CELLS, "demo:broken_gate"], [("n", 4), ("y", 1.5), (DOWN, 1), (DOWN, 1), (DOWN, 2)]),
]
# The wait for a world to open is not shown in full.
LONGEST_FRAME = 1.2
GAP = 8
# A command of the kitty graphics protocol, and the questions that the emulator would stumble over.
KITTY_COMMAND = re.compile(rb"\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\")
QUESTION = re.compile(rb"\x1b\[(>0q|\?[0-9;]*S)")
# The share of a cell, from its top, that a block element leaves empty and fills.
BARS = {"▀": (0, 4), "█": (0, 8)} | {bar: (7 - index, 8) for index, bar in enumerate("▁▂▃▄▅▆▇")}


class Terminal:
    """Text, and as much of the kitty graphics protocol as halfblock uses."""

    def __init__(self, columns: int, rows: int) -> None:
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.unread = b""
        # The keys and the data of an image whose last chunk is still to come.
        self.arriving: tuple[dict[str, str], bytes] = {}, b""
        self.images: dict[str, Image.Image] = {}
        # The keys of each placement, and its corner in pixels.
        self.placements: list[tuple[dict[str, str], tuple[int, int]]] = []

    def feed(self, data: bytes) -> None:
        self.unread += data
        end = 0
        for command in KITTY_COMMAND.finditer(self.unread):
            self.stream.feed(QUESTION.sub(b"", self.unread[end : command.start()]))
            self.obey(dict(pair.split("=") for pair in command[1].decode().split(",")), command[2])
            end = command.end()
        text, start, rest = self.unread[end:].partition(b"\x1b_")
        if not start and text.endswith(b"\x1b"):
            text, start = text[:-1], b"\x1b"
        self.stream.feed(QUESTION.sub(b"", text))
        self.unread = start + rest

    def obey(self, keys: dict[str, str], payload: bytes) -> None:
        keys, payload = self.arriving[0] | keys, self.arriving[1] + payload
        self.arriving = (keys, payload) if keys.get("m") == "1" else ({}, b"")
        if keys.get("m") == "1":
            return
        if keys["a"] in "Td":
            by = "z" if keys.get("d") == "Z" else "i"
            self.placements = [old for old in self.placements if by in keys and old[0][by] != keys[by]]
        if keys["a"] == "T":
            self.images[keys["i"]] = Image.open(io.BytesIO(base64.b64decode(payload))).convert("RGB")
        if keys["a"] in "Tp":
            self.placements.append((keys, (self.screen.cursor.x * CELL_WIDTH, self.screen.cursor.y * CELL_HEIGHT)))

    def picture(self) -> Image.Image:
        picture = paint(self.screen)
        for keys, corner in sorted(self.placements, key=lambda placement: int(placement[0]["z"])):
            image = self.images[keys["i"]]
            if "x" in keys:
                left, top, width, height = (int(keys[name]) for name in "xywh")
                image = image.crop((left, top, left + width, top + height))
            picture.paste(image.resize((int(keys["c"]) * CELL_WIDTH, int(keys["r"]) * CELL_HEIGHT)), corner)
        return picture


def capture(program: str, columns: int, rows: int, arguments: list[str], keys: Keys) -> Iterator[Image.Image]:
    """The screen after each wait."""
    terminal = Terminal(columns, rows)
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, columns * CELL_WIDTH, rows * CELL_HEIGHT))
    terminal.screen.write_process_input = lambda answer: os.write(ours, answer.encode())  # type: ignore[assignment,method-assign,unused-ignore]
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
                    terminal.feed(os.read(ours, 1 << 16))
            # The world waits while the screen is painted.
            child.send_signal(signal.SIGSTOP)
            yield terminal.picture()
            child.send_signal(signal.SIGCONT)
        child.kill()
        child.wait()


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


def side_by_side(images: list[Image.Image]) -> Image.Image:
    width, height = images[0].size
    whole = Image.new("RGB", (len(images) * (width + GAP) - GAP, height), "white")
    for index, image in enumerate(images):
        whole.paste(image, (index * (width + GAP), 0))
    return whole


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[2:] or [*PICTURES, "tour"]:
        if name == "tour":
            first, *rest = (frame.quantize() for view in TOUR for frame in capture(program, *view))
            waits = [round(1000 * min(seconds, LONGEST_FRAME)) for *_, keys in TOUR for _, seconds in keys]
            first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=waits, loop=0)
        else:
            last_frames = [list(capture(program, *view))[-1] for view in PICTURES[name]]
            side_by_side(last_frames).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
