#!/usr/bin/env python3
"""Writes data/blocks/game.mccpp from the facts of the npm package minecraft-data (MIT, by PrismarineJS).

Usage: scripts/game_blocks.py PACKAGE/minecraft-data/data/pc/VERSION > data/blocks/game.mccpp
"""

import itertools
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WIDTH = 120
TIERS = {"wooden": "wood", "stone": "stone", "iron": "iron", "diamond": "diamond"}
# Tools that the package gives only as the name of a group of blocks.
TOOLS = {"wool": "shears", "coweb": "shears", "leaves": "shears", "sword_instantly_mines": "sword"}


def properties(block: Json) -> list[str]:
    """Each property with its default first, which the default state's number holds as digits."""
    number = block["defaultState"] - block["minStateId"]
    written = []
    for state in reversed(block["states"]):
        values = ["true", "false"] if state["type"] == "bool" else [str(value) for value in state["values"]]
        number, digit = divmod(number, len(values))
        rest = [value for value in values if value != values[digit]]
        choices = [values[digit], *rest]
        if state["type"] == "int":
            choices = choices[: min(digit, 1)] + [f"{values[0]}..{values[-1]}"]
        written.append(f"state.{state['name']} {'|'.join(choices)}")
    return sorted(written)


def breaking(block: Json, items: dict[int, str]) -> list[str]:
    settings = [f"hardness {block['hardness']:g}"]
    if block["resistance"] != block["hardness"]:
        settings.append(f"resistance {block['resistance']:.8g}")
    harvesters = [items[int(item)] for item in block.get("harvestTools", {})]
    groups = block["material"].split(";")
    tools = [TOOLS[group] for group in groups if group in TOOLS]
    tools += [group.removeprefix("mineable/") for group in groups if group.startswith("mineable/")]
    tools += [name.rpartition("_")[2] for name in harvesters]
    if tools:
        settings.append(f"tool {tools[0]}")
    tiers = [tier for prefix, tier in TIERS.items() if f"{prefix}_pickaxe" in harvesters]
    if tiers and tiers[0] != "wood":
        settings.append(f"tier {tiers[0]}")
    return settings


def drops(block: Json, items: dict[int, str]) -> list[str]:
    names = [items[item] for item in block["drops"]]
    if block["name"] in names:
        return []
    return [f"drops {names[0] if names else 'nothing'}"]


def wrapped(words: list[str]) -> str:
    lines = [words[0]]
    for word in words[1:]:
        if len(lines[-1]) + 1 + len(word) > WIDTH:
            lines.append("    " + word)
        else:
            lines[-1] += " " + word
    return "\n".join(lines)


def entry(names: list[str], settings: list[str]) -> str:
    head = [f"{name}," for name in names[:-1]] + [f"{names[-1]}:"]
    return wrapped(head + [f"{setting}," for setting in settings[:-1]] + settings[-1:])


def section(title: str, facts: list[tuple[str, list[str]]]) -> str:
    """One entry for all the blocks that have the same settings."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, settings in facts:
        if settings:
            groups[tuple(settings)].append(name)
    return "\n".join([f"# {title}", *itertools.starmap(entry, ((n, list(s)) for s, n in groups.items()))])


def main() -> None:
    folder = Path(sys.argv[1])
    blocks: list[Json] = json.loads((folder / "blocks.json").read_text())
    items = {item["id"]: item["name"] for item in json.loads((folder / "items.json").read_text())}
    lights = [(block["name"], [f"light {block['emitLight']}"]) for block in blocks if block["emitLight"]]
    credit = (
        f"# The blocks of Minecraft Java {folder.name}. Facts from minecraft-data (MIT, by PrismarineJS).\n"
        "# Written by scripts/game_blocks.py: corrections belong in families.mccpp."
    )
    sections = [
        credit,
        section("Every block, by its properties.", [(b["name"], ["new", *properties(b)]) for b in blocks]),
        section("Breaking.", [(block["name"], breaking(block, items)) for block in blocks]),
        section("Drops other than the block itself.", [(block["name"], drops(block, items)) for block in blocks]),
        section("Light of the default state.", lights),
    ]
    print("\n\n".join(sections))


if __name__ == "__main__":
    main()
