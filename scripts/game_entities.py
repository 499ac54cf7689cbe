#!/usr/bin/env python3
"""Writes data/entities/game.toml from the facts of the npm package minecraft-data (MIT, by PrismarineJS).

Usage: scripts/game_entities.py PACKAGE/minecraft-data/data/pc/VERSION > data/entities/game.toml
"""

import json
import sys
from pathlib import Path
from typing import Any


def row(entity: dict[str, Any]) -> str:
    """Whatever has health is a mob, until kinds.toml says otherwise."""
    behaviour = ', behaviour = "mob"' if "health" in entity["metadataKeys"] else ""
    return f"{entity['name']} = {{ size = [{float(entity['width'])}, {float(entity['height'])}]{behaviour} }}"


def main() -> None:
    folder = Path(sys.argv[1])
    entities: list[dict[str, Any]] = json.loads((folder / "entities.json").read_text())
    print(f"# The entities of Minecraft Java {folder.name}. Facts from minecraft-data (MIT, by PrismarineJS).")
    print("# Written by scripts/game_entities.py: corrections belong in kinds.toml.\n")
    print("\n".join(sorted(map(row, entities))))


if __name__ == "__main__":
    main()
