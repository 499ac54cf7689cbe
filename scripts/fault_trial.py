#!/usr/bin/env python3
"""Plants single faults at random in a door, and counts how many the debugger names.

Usage: fault_trial.py PROGRAM SCENE [COUNT [SEED]]

The scene must build its door with `setblock ... strict` and then `use` a lever or button. A fault counts only if it leaves some
plain block in the wrong place. Each broken copy also gets five harmless changes.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Cell = tuple[int, ...]
Blocks = dict[Cell, str]

WAIT = 80
PARTS = ("redstone", "repeater", "comparator", "observer", "piston", "lever", "button", "rail", "target", "note_block")
LEVEL = ["north", "east", "south", "west"]


def is_plain(block: str) -> bool:
    return not any(word in block for word in PARTS)


def spaced(cell: Cell) -> str:
    return " ".join(map(str, cell))


def faults_of(block: str, chance: random.Random) -> list[str]:
    """The slips that a builder could make with this block."""

    def changed(key: str, values: list[str]) -> str:
        other = chance.choice([value for value in values if f"{key}={value}" not in block])
        return re.sub(rf"{key}=\w+", f"{key}={other}", block)

    name = re.split(r"[\[{]", block)[0]
    if name == "repeater":
        return ["air", changed("facing", LEVEL), changed("delay", ["1", "2", "3", "4"])]
    if name == "comparator":
        return ["air", changed("facing", LEVEL)]
    if name == "observer":
        return ["air", changed("facing", [*LEVEL, "up", "down"])]
    if name == "sticky_piston" and "extended=true" not in block:
        return [block.replace("sticky_", ""), changed("facing", [*LEVEL, "up", "down"])]
    if name in ("redstone_wire", "redstone_torch", "redstone_wall_torch", "redstone_block"):
        return ["air"]
    if name.endswith(("concrete", "wool", "slime_block", "honey_block")):
        return [chance.choice(["obsidian", "glass"])]
    return []


class Trial:
    def __init__(self, program: str, scene: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        lines = [line.split() for line in scene.read_text().splitlines()]
        self.blocks = {tuple(map(int, words[1:4])): words[4] for words in lines if words[:1] == ["setblock"]}
        self.use = next(" ".join(words) for words in lines if words[:1] == ["use"])

    def write(self, name: str, blocks: Blocks) -> str:
        path = self.folder / f"{name}.scene"
        path.write_text("".join(f"setblock {spaced(cell)} {block} strict\n" for cell, block in blocks.items()))
        return str(path)

    def run(self, arguments: list[str], uses: int, last: str) -> Any:
        script = f"tick step 10\n{f'{self.use}{chr(10)}tick step {WAIT}{chr(10)}' * uses}{last}\n"
        command = [self.program, "run", "--json", *arguments]
        lines = subprocess.run(command, input=script, text=True, capture_output=True, check=False).stdout.splitlines()
        return json.loads(lines[-1]) if lines else {}

    def outcome(self, blocks: Blocks, uses: int) -> tuple[Blocks, set[Cell]]:
        """The blocks at the end, by name, and the cells that changed on the way."""
        log = self.folder / "log.jsonl"
        log.unlink(missing_ok=True)
        self.run([self.write("played", blocks)], uses, f"log {log}")
        changes = [event for event in map(json.loads, log.read_text().splitlines()) if "to" in event]
        names = {tuple(event["pos"]): event["to"].split("[")[0].removeprefix("minecraft:") for event in changes}
        return names, {tuple(event["pos"]) for event in changes if event["rule"] != "command"}


def main() -> None:
    count, seed = [*map(int, sys.argv[3:]), *(10, 1)[len(sys.argv) - 3 :]]
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(sys.argv[1], Path(sys.argv[2]), Path(folder))
        good, right = trial.write("good", trial.blocks), {uses: trial.outcome(trial.blocks, uses) for uses in (1, 2)}
        still = [cell for cell, block in trial.blocks.items() if "concrete" in block and cell not in right[2][1]]
        with_copy = first = among_three = planted = 0
        while planted < count:
            cell = chance.choice(list(trial.blocks))
            if not (faults := faults_of(trial.blocks[cell], chance)):
                continue
            harmless = dict.fromkeys(chance.sample(still, min(5, len(still))), "orange_concrete")
            blocks = trial.blocks | harmless | {cell: chance.choice(faults)}
            for uses in (1, 2):
                found, wanted = trial.outcome(blocks, uses)[0], right[uses][0]
                pairs = {other: (found.get(other, "air"), wanted.get(other, "air")) for other in right[2][1] - {cell}}
                wrong = sorted(other for other, pair in pairs.items() if len(set(pair)) > 1 and all(map(is_plain, pair)))
                if wrong := [other for other in wrong if {"air"} < set(pairs[other]) and blocks[cell] not in pairs[other]]:
                    break
            else:
                continue
            planted += 1
            bad, asked = trial.write("bad", blocks), chance.choice(wrong)
            differences = trial.run([bad, "--against", good], uses, "").get("differences", [])
            trace = trial.run([bad], uses, f"why not {spaced(asked)}").get("trace", {})
            suspects = [tuple(link["pos"]) for link in trace.get("suspects", [])]
            with_copy += differences[:1] == [list(cell)]
            first += suspects[:1] == [cell]
            among_three += cell in suspects
            print(f"{spaced(cell)}: {trial.blocks[cell]} -> {blocks[cell]}")
            print(f"  --against names {differences[:1]}; after {uses} uses, why not {spaced(asked)} names {suspects}")
        print(f"Of {count} faults, --against named {with_copy} first.")
        print(f"With no good copy, why named {first} first, and {among_three} among its three suspects.")


if __name__ == "__main__":
    main()
