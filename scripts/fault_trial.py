#!/usr/bin/env python3
"""Plants single faults at random in a door, and counts how many the debugger names.

The scene must build its door with `setblock ... strict` and then `use` a lever or button. A fault counts only if it
leaves some plain block in the wrong place, and one such cell is then asked about. Each broken copy also gets five
harmless changes.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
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
        self.right = {uses: self.outcome(self.blocks, uses) for uses in (1, 2)}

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

    def symptom(self, blocks: Blocks, fault: Cell) -> tuple[int, list[Cell]]:
        """After how many uses the door first looks wrong, and the cells that then have a block too many or too few."""
        for uses in (1, 2):
            found, wanted = self.outcome(blocks, uses)[0], self.right[uses][0]
            pairs = {cell: {found.get(cell, "air"), wanted.get(cell, "air")} for cell in self.right[2][1] - {fault}}
            wrong = [cell for cell, pair in pairs.items() if {"air"} < pair and all(map(is_plain, pair))]
            if wrong := sorted(cell for cell in wrong if blocks[fault] not in pairs[cell]):
                return uses, wrong
        return 0, []

    def suspects(self, world: str, uses: int, question: str) -> list[Cell]:
        trace = self.run([world], uses, question).get("trace", {})
        return [tuple(link["pos"]) for link in trace.get("suspects", [])]


def run_trials(trial: Trial, count: int, chance: random.Random) -> Counter[str]:
    good, scores = trial.write("good", trial.blocks), Counter[str]()
    still = [cell for cell, block in trial.blocks.items() if "concrete" in block and cell not in trial.right[2][1]]
    while scores["planted"] < count:
        cell = chance.choice(list(trial.blocks))
        if not (faults := faults_of(trial.blocks[cell], chance)):
            continue
        harmless = dict.fromkeys(chance.sample(still, min(5, len(still))), "orange_concrete")
        blocks = trial.blocks | harmless | {cell: chance.choice(faults)}
        uses, wrong = trial.symptom(blocks, cell)
        if not wrong:
            continue
        scores["planted"] += 1
        bad, asked = trial.write(f"bad-{scores['planted']}", blocks), spaced(chance.choice(wrong))
        print(f"{scores['planted']}. {spaced(cell)}: {trial.blocks[cell]} became {blocks[cell]}; uses: {uses}")
        differences = trial.run([bad, "--against", good], uses, "").get("differences", [])
        answers = {"--against": [tuple(pos) for pos in differences[:3]]}
        answers |= {question: trial.suspects(bad, uses, f"{question} {asked}") for question in ("why", "why not")}
        for question, named in answers.items():
            scores[question] += named[:1] == [cell]
            scores[f"{question} among three"] += cell in named
            place = "" if question == "--against" else f" {asked}"
            print(f"   {question}{place} names {'; '.join(map(spaced, named)) or 'nothing'}")
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("scene", type=Path)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the good and the broken scenes here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        scores = run_trials(Trial(args.program, args.scene, folder), args.count, random.Random(args.seed))
    for question in ("--against", "why", "why not"):
        among_three = scores[f"{question} among three"]
        print(f"{question} named {scores[question]} of {args.count} first, and {among_three} among its first three.")


if __name__ == "__main__":
    main()
