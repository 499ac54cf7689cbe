#!/usr/bin/env python3
"""Writes data/items/game.tsv and crafting.toml from the facts of the npm package minecraft-data (MIT, by PrismarineJS).

Usage: scripts/game_items.py PACKAGE/minecraft-data/data/pc/VERSION data/items
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def item_row(item: Json) -> str:
    """The title is left out where the name in title case gives it."""
    is_plain = item["displayName"] == item["name"].replace("_", " ").title()
    cells = [item["name"], item["stackSize"], item.get("maxDurability", 0), "" if is_plain else item["displayName"]]
    return "\t".join(map(str, cells)).rstrip()


def names_of(members: set[str], everything: list[str]) -> str:
    """The members as `*_planks` if they are just the items with that ending, and otherwise one by one."""
    ending = "_" + min(members).rpartition("_")[2]
    is_family = len(members) > 2 and members == {name for name in everything if name.endswith(ending)}
    return f"*{ending}" if is_family else " ".join(name for name in everything if name in members)


def crafting_rows(recipes: list[Json], names: dict[int, str]) -> list[str]:
    """The package lists a recipe once for each kind of planks. The game mixes them, so like recipes are joined."""
    joined: dict[tuple[int, int, bool, tuple[str, ...]], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for recipe in recipes:
        rows = recipe.get("inShape") or [recipe["ingredients"]]
        used = list(dict.fromkeys(item for row in rows for item in row if item is not None))
        letters = {item: chr(ord("a") + place) for place, item in enumerate(used)}
        shape = tuple("".join(letters.get(item, " ") for item in row) for row in rows)
        key = joined[recipe["result"]["id"], recipe["result"]["count"], "inShape" in recipe, shape]
        for item, letter in letters.items():
            key[letter].add(names[item])
    lines = []
    for (result, count, is_shaped, shape), key in joined.items():
        words = {letter: json.dumps(names_of(members, list(names.values()))) for letter, members in key.items()}
        fields = [f'result = "{names[result]}"', *([f"count = {count}"] if count > 1 else [])]
        if is_shaped:
            pairs = ", ".join(f"{letter} = {word}" for letter, word in words.items())
            fields += [f"shape = {json.dumps(shape)}", f"key = {{ {pairs} }}"]
        else:
            fields.append(f"ingredients = [{', '.join(words[letter] for letter in shape[0])}]")
        lines.append(f"{{ {', '.join(fields)} }},")
    return lines


def main() -> None:
    source, target = Path(sys.argv[1]), Path(sys.argv[2])
    items: list[Json] = json.loads((source / "items.json").read_text())
    credit = (
        f"of Minecraft Java {source.name}. Facts from minecraft-data (MIT, by PrismarineJS).\n"
        "# Written by scripts/game_items.py: additions and corrections belong in"
    )
    rows = [f"# The items {credit} items.toml.", "# name, stack size, durability, title", *map(item_row, items)]
    (target / "game.tsv").write_text("\n".join(rows) + "\n")
    recipes = [recipe for group in json.loads((source / "recipes.json").read_text()).values() for recipe in group]
    rows = crafting_rows(recipes, {item["id"]: item["name"] for item in items})
    rows = [f"# The crafting recipes {credit} recipes.toml.", "crafting = [", *rows, "]"]
    (target / "crafting.toml").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
