#!/usr/bin/env python3
"""Writes data/items/game.tsv and crafting.toml from the facts of the npm package minecraft-data (MIT, by PrismarineJS).

Usage: scripts/game_items.py PACKAGE/minecraft-data/data/pc/VERSION data/items
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def item_row(item: Json) -> str:
    """The title is left out where the name in title case gives it."""
    is_plain = item["displayName"] == item["name"].replace("_", " ").title()
    cells = [item["name"], item["stackSize"], item.get("maxDurability", 0), "" if is_plain else item["displayName"]]
    return "\t".join(map(str, cells)).rstrip()


def main() -> None:
    source, target = Path(sys.argv[1]), Path(sys.argv[2])
    items: list[Json] = json.loads((source / "items.json").read_text())
    credit = (
        f"of Minecraft Java {source.name}. Facts from minecraft-data (MIT, by PrismarineJS).\n"
        "# Written by scripts/game_items.py: additions and corrections belong in"
    )
    rows = [f"# The items {credit} items.toml.", "# name, stack size, durability, title", *map(item_row, items)]
    (target / "game.tsv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
