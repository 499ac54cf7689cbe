#!/usr/bin/env python3
"""Writes the tables under data/bedrock, and data/legacy/console.txt.

Usage: scripts/edition_tables.py PACKAGE/minecraft-data/data BedrockBlockUpgradeSchema

The first folder is in the npm package minecraft-data (MIT, by PrismarineJS). The second is a checkout of
pmmp/BedrockBlockUpgradeSchema (CC0). NOTICES.md credits the few facts that are written out here.
"""

import io
import itertools
import json
import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Properties = dict[str, str]
# A Bedrock block's states, and the Java block that they mean. Its name is under the key NAME.
Row = tuple[Properties, Properties]

DATA = Path(__file__).resolve().parent.parent / "data"
MAPPINGS = "bedrock/1.26.30/blocksJ2B.json"
NEWEST_STATES = "bedrock/1.26.60/blockStates.json"
MAPPED_STATES = "bedrock/1.26.30/blockStates.json"
NAME = "*"
MADE = "# Written by scripts/edition_tables.py"
FROM_DATA = f"{MADE} from the facts of minecraft-data (PrismarineJS, MIT)."
FROM_SCHEMAS = f"{MADE} from the facts of pmmp/BedrockBlockUpgradeSchema (CC0)."

COLORS = [
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
]
WOODS = ["oak", "spruce", "birch", "jungle", "acacia", "dark_oak"]
CORALS = ["tube", "brain", "bubble", "fire", "horn"]

# Where several Java blocks share a Bedrock state, the one to give until a block entity or a neighbour says more.
PREFERRED = {"red_bed", "white_banner", "white_wall_banner", "flower_pot"}
# Bedrock's own blocks that have a close match. A frame is an entity in Java.
STAND_INS = {
    "frame": "air",
    "glow_frame": "air",
    "invisible_bedrock": "barrier",
    "stonecutter": "stonecutter",
    "deprecated_anvil": "damaged_anvil",
    "deprecated_purpur_block_1": "purpur_block",
    "deprecated_purpur_block_2": "purpur_block",
    "chain": "iron_chain",
}
# Those of Pocket Edition and Education, which Java has nothing like. They are shown as blocks of the same shape, but keep
# their own names as items.
LOOKALIKES = {
    "glowingobsidian": "crying_obsidian",
    "netherreactor": "lodestone",
    "info_update": "dirt",
    "info_update2": "dirt",
    "reserved6": "dirt",
    "client_request_placeholder_block": "air",
    "allow": "stripped_oak_wood",
    "deny": "smooth_stone",
    "border_block": "red_nether_brick_wall",
    "camera": "observer",
    "chalkboard": "oak_sign",
    "chemical_heat": "orange_concrete",
    "underwater_tnt": "tnt",
    "underwater_torch": "torch",
    **{f"colored_torch_{color}": "torch" for color in ["red", "green", "blue", "purple"]},
    **dict.fromkeys(["compound_creator", "material_reducer", "element_constructor", "lab_table"], "crafting_table"),
    **{f"element_{number}": "white_concrete" for number in range(119)},
    **{
        f"hard_{glass}{form}": glass + form
        for glass in ["glass", *(f"{color}_stained_glass" for color in COLORS)]
        for form in ["", "_pane"]
    },
}


def load(path: Path) -> Any:
    return json.loads(path.read_text())


def short(name: str) -> str:
    return name.removeprefix("minecraft:")


def parse(state: str) -> tuple[str, Properties]:
    name, _, pairs = state.rstrip("]").partition("[")
    return short(name), {key: value for key, _, value in (pair.partition("=") for pair in pairs.split(",") if pair)}


def write(name: str, header: list[str], lines: Iterable[str]) -> None:
    (DATA / name).parent.mkdir(exist_ok=True)
    (DATA / name).write_text("\n".join([*header, "", *lines]) + "\n")


def settle(candidates: list[Properties], choices: dict[str, dict[str, set[str]]]) -> Properties:
    """One Java state for all that share a Bedrock state. A property that could be anything is left to its default."""
    name = min((state[NAME] for state in candidates), key=lambda name: (name not in PREFERRED, len(name), name))
    candidates = [state for state in candidates if state[NAME] == name]
    settled = {}
    for key in candidates[0]:
        values = {state[key] for state in candidates}
        if key != "waterlogged" and (key == NAME or values != choices[name][key]):
            settled[key] = min(values)
    # Bedrock stores no distance, and at the default one leaves would decay.
    return settled | ({"distance": "1"} if name.endswith("_leaves") else {})


def inverted(mappings: dict[str, str]) -> dict[str, list[Row]]:
    choices: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    candidates: dict[str, list[Properties]] = defaultdict(list)
    for java, bedrock in mappings.items():
        name, properties = parse(java)
        for key, value in properties.items():
            choices[name][key].add(value)
        # Bedrock's levers have two directions on a floor, and the mappings fake the others by flipping them.
        if name != "lever" or properties["powered"] == parse(bedrock)[1]["open_bit"]:
            candidates[bedrock].append({NAME: name, **properties})
    blocks = defaultdict(list)
    for bedrock, states in candidates.items():
        name, properties = parse(bedrock)
        stored = {key: {"true": "1", "false": "0"}.get(value, value) for key, value in properties.items()}
        blocks[name].append((stored, settle(states, choices)))
    return blocks


def mushroom_rows(name: str) -> Iterator[Row]:
    caps = ["", "north west", "north", "north east", "west", "", "east", "south west", "south", "south east"]
    around = "north east south west"
    for bits in range(16):
        skin = f"up {caps[bits]}" if 0 < bits < 10 else {10: around, 14: f"{around} up down"}.get(bits, "")
        skin = f"{around} up down" if bits == 15 else skin
        sides = {side: str(side in skin.split()).lower() for side in f"{around} up down".split()}
        yield {"huge_mushroom_bits": str(bits)}, {NAME: "mushroom_stem" if bits in (10, 15) else name, **sides}


def hanging_sign_rows(name: str) -> Iterator[Row]:
    sides = [("north", 8), ("north", 8), ("north", 8), ("south", 0), ("west", 4), ("east", 12)]
    for hanging, attached, facing, turn in itertools.product(range(2), range(2), range(6), range(16)):
        stored = {"hanging": hanging, "attached_bit": attached, "facing_direction": facing, "ground_sign_direction": turn}
        side, rotation = sides[facing]
        java = {NAME: name.replace("hanging", "wall_hanging"), "facing": side}
        if hanging:
            java = {NAME: name, "attached": str(bool(attached)).lower(), "rotation": str(turn if attached else rotation)}
        yield {key: str(value) for key, value in stored.items()}, java


def correct(blocks: dict[str, list[Row]]) -> None:
    """The mappings run from Java, so they miss some states that Bedrock's own worlds have."""
    for name in ["water", "flowing_water", "lava", "flowing_lava"]:
        liquid = name.removeprefix("flowing_")
        blocks[name] = [({"liquid_depth": str(level)}, {NAME: liquid, "level": str(level)}) for level in range(16)]
    for name in ["brown_mushroom_block", "red_mushroom_block", "mushroom_stem"]:
        blocks[name] = list(mushroom_rows(name))
    for name in [name for name in blocks if name.endswith("_hanging_sign")]:
        blocks[name] = list(hanging_sign_rows(name))
    filled = {"water": "water_cauldron", "lava": "lava_cauldron", "powder_snow": "powder_snow_cauldron"}
    blocks["cauldron"] = [
        (
            {"cauldron_liquid": liquid, "fill_level": str(fill)},
            {NAME: name if fill else "cauldron"}
            | ({"level": "0111223"[fill]} if fill and liquid != "lava" else {}),
        )
        for (liquid, name), fill in itertools.product(filled.items(), range(7))
    ]
    for name in [name for name in blocks if name.endswith("torch") and len(blocks[name]) > 1]:
        standing = next(java for stored, java in blocks[name] if stored["torch_facing_direction"] == "top")
        blocks[name].append(({"torch_facing_direction": "unknown"}, standing))
    del blocks["unknown"]
    for name, java in (STAND_INS | LOOKALIKES).items():
        blocks[name] = blocks["torch"] if java == "torch" else [({}, {NAME: java})]


def add_newer(blocks: dict[str, list[Row]], names: set[str]) -> None:
    """A block that is newer than the mappings has the states of its birch kind."""
    for name in sorted(names - set(blocks)):
        words = name.split("_")
        for cut in range(1, len(words)):
            if rows := blocks.get("birch_" + "_".join(words[cut:])):
                stem = "_".join(words[:cut])
                blocks[name] = [(stored, java | {NAME: java[NAME].replace("birch", stem)}) for stored, java in rows]
                break


def distance(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[int, int]:
    """How many values differ, and how far apart the numbers among them are."""
    numbers = [(int(a), int(b)) for a, b in zip(one, other, strict=True) if a.isdigit() and b.isdigit()]
    # Only 0 means off.
    apart = sum(abs(a - b) + 16 * ((a == 0) != (b == 0)) for a, b in numbers)
    return sum(a != b for a, b in zip(one, other, strict=True)), apart


def rule(output: str, rows: list[Row], possible: dict[str, set[str]]) -> str:
    """How one Java property follows from the fewest Bedrock states."""
    subsets = (keys for size in range(9) for keys in itertools.combinations(sorted(rows[0][0]), size))
    for keys in subsets:
        table = {tuple(stored[key] for key in keys): java.get(output, "") for stored, java in rows}
        if all(table[tuple(stored[key] for key in keys)] == java.get(output, "") for stored, java in rows):
            known = sorted(table)
            for values in itertools.product(*(sorted(possible.get(key, set())) for key in keys)):
                table.setdefault(values, table[min(known, key=lambda other: distance(values, other))])
            cases = " ".join(f"{','.join(values)}={java}" for values, java in sorted(table.items()))
            return f"{output} {','.join(keys) or '-'} {cases}"
    raise ValueError(f"no states decide {output}")


def write_blocks(data: Path) -> None:
    blocks = inverted(load(data / MAPPINGS))
    correct(blocks)
    possible: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for state in load(data / NEWEST_STATES):
        values = possible[state["name"]]
        for key, value in state["states"].items():
            values.setdefault(key, set()).add(str(value["value"]))
    add_newer(blocks, set(possible) - {state["name"] for state in load(data / MAPPED_STATES)})

    numbers: dict[str, int] = {}
    lines = []
    for name, rows in sorted(blocks.items()):
        names = {java[NAME] for _, java in rows}
        outputs = sorted({key for _, java in rows for key in java} - ({NAME} if len(names) == 1 else set()))
        rules = [numbers.setdefault(rule(output, rows, possible[name]), len(numbers)) for output in outputs]
        java = min(names, key=lambda name: (len(name), name))
        if rules or java != name:
            lines.append(" ".join([name, java, *map(str, rules)]))
    write(
        "bedrock/blocks.txt",
        [
            "# What Bedrock's blocks are called in Java. A block that is not listed has the same name, and no states.",
            FROM_DATA,
            "#",
            "#   BEDROCK_NAME  JAVA_NAME  RULE...      a rule is a row of properties.txt, counted from 0",
        ],
        lines,
    )
    write(
        "bedrock/properties.txt",
        [
            "# How a Java property follows from a Bedrock block's states. The property `*` is the block's name.",
            FROM_DATA,
            "#",
            "#   PROPERTY  STATE,STATE...  VALUE,VALUE...=JAVA_VALUE...",
            "#",
            "# `-` stands for no state at all. An empty value leaves the property out.",
        ],
        numbers,
    )


def untyped(states: Json | None) -> Properties:
    return {key: str(next(iter(value.values()))) for key, value in (states or {}).items()}


def flattening(source: Json) -> Json:
    renamed = source.get("flattenedValueRemaps", {})
    prefix, suffix = short(source["prefix"]), source["suffix"]
    return {"state": source["flattenedProperty"], "prefix": prefix, "suffix": suffix, "renamed": renamed}


def replacement(source: Json) -> Json:
    name = {"name": short(source["newName"])} if "newName" in source else {"flatten": flattening(source["newFlattenedName"])}
    return {"when": untyped(source["oldState"]), **name, "set": untyped(source["newState"]), "keep": source.get("copiedState", [])}


def write_upgrades(schemas: Path) -> None:
    lines = []
    for path in sorted((schemas / "nbt_upgrade_schema").glob("*.json")):
        schema = load(path)
        version = [schema[f"maxVersion{part}"] for part in ["Major", "Minor", "Patch", "Revision"]]
        values = {
            name: {pair["old"]: pair["new"] for pair in map(untyped, pairs)}
            for name, pairs in schema.get("remappedPropertyValuesIndex", {}).items()
        }
        changes: dict[str, Json] = defaultdict(dict)
        for field, key, convert in [
            ("renamedIds", "name", short),
            ("flattenedProperties", "flatten", flattening),
            ("addedProperties", "add", untyped),
            ("removedProperties", "remove", list),
            ("renamedProperties", "rename", dict),
            ("remappedPropertyValues", "values", lambda lists, values=values: {k: values[v] for k, v in lists.items()}),
            ("remappedStates", "replace", lambda cases: [replacement(case) for case in cases]),
        ]:
            for name, change in schema.get(field, {}).items():
                changes[short(name)][key] = convert(change)  # type: ignore[operator]
        lines.append("version " + ".".join(map(str, version)))
        lines += [f"{name} {json.dumps(change, separators=(',', ':'))}" for name, change in sorted(changes.items())]
    header = ["# How each version of Bedrock changed the blocks of the one before. src/import/bedrock/upgrades.rs reads it."]
    write("bedrock/upgrades.txt", [*header, FROM_SCHEMAS], lines)


def read_varint(file: io.BytesIO) -> int:
    byte = file.read(1)[0]
    return byte if byte < 128 else byte & 127 | read_varint(file) << 7


def read_nbt(file: io.BytesIO, kind: int) -> Any:
    """The few kinds of little-endian tag that a block state has."""
    if kind == 8:
        return file.read(read_nbt(file, 2)).decode()
    if kind == 10:
        fields = {}
        while field := file.read(1)[0]:
            name = read_nbt(file, 8)
            fields[name] = read_nbt(file, field)
        return fields
    form = "<" + " bhi"[kind]
    return struct.unpack(form, file.read(struct.calcsize(form)))[0]


def write_numbers(schemas: Path) -> None:
    ids = load(schemas / "block_legacy_id_map.json")
    blocks: dict[str, list[str]] = {}
    for table in ["1.9.0.bin", "1.12.0.bin"]:
        file = io.BytesIO((schemas / "id_meta_to_nbt" / table).read_bytes())
        for _ in range(read_varint(file)):
            name = file.read(read_varint(file)).decode()
            states = {}
            for _ in range(read_varint(file)):
                meta = read_varint(file)
                file.read(3)
                state = read_nbt(file, 10)
                pairs = ",".join(f"{key}={value}" for key, value in sorted(state["states"].items()))
                renamed = "" if state["name"] == name else short(state["name"])
                states[meta] = f"{renamed}[{pairs}]"
            cases = [f"{meta}:{state}" for meta, state in sorted(states.items()) if meta == 0 or state != states.get(0)]
            blocks[name] = [str(ids.get(name, "-")), short(name), *cases]
    write(
        "bedrock/numbers.txt",
        [
            "# Bedrock's blocks up to 1.12, which had a number or a name, and metadata. Other metadata reads as the first.",
            FROM_SCHEMAS,
            "#",
            "#   NUMBER  NAME  METADATA:[NEW_NAME][STATES]...",
        ],
        (" ".join(row) for _, row in sorted(blocks.items())),
    )


# Bedrock's names for items, now or once, where they are not Java's. With several names, the item's damage chooses.
DYES = [f"{color}_dye" for color in reversed(COLORS)]
OLD_DYES = {0: "ink_sac", 3: "cocoa_beans", 4: "lapis_lazuli", 15: "bone_meal"}
ITEMS = {
    "bed": [f"{color}_bed" for color in COLORS],
    "banner": [f"{color}_banner" for color in reversed(COLORS)],
    "dye": [OLD_DYES.get(at, dye) for at, dye in enumerate(DYES)] + [DYES[at] for at in OLD_DYES],
    "boat": [f"{wood}_boat" for wood in WOODS],
    "coal": ["coal", "charcoal"],
    "skull": ["skeleton_skull", "wither_skeleton_skull"]
    + [f"{owner}_head" for owner in ["zombie", "player", "creeper", "dragon", "piglin"]],
    "bucket": ["bucket"]
    + [f"{held}_bucket" for held in ["milk", "cod", "salmon", "tropical_fish", "pufferfish"]]
    + ["water_bucket"] * 3
    + ["lava_bucket"] * 2,
    "banner_pattern": [f"{motif}_banner_pattern" for motif in ["creeper", "skull", "flower", "mojang", "field_masoned"]],
}
RENAMED_ITEMS = """
appleenchanted:enchanted_golden_apple appleEnchanted:enchanted_golden_apple beetroot:beetroot
carrotonastick:carrot_on_a_stick carrotOnAStick:carrot_on_a_stick chest_boat:oak_chest_boat
chorus_fruit_popped:popped_chorus_fruit clownfish:tropical_fish cooked_fish:cooked_cod darkoak_sign:dark_oak_sign
empty_map:map emptymap:map fireball:fire_charge fireworks:firework_rocket fireworkscharge:firework_star fish:cod
frame:item_frame glow_frame:glow_item_frame horsearmordiamond:diamond_horse_armor horsearmorgold:golden_horse_armor
horsearmoriron:iron_horse_armor horsearmorleather:leather_horse_armor lodestone_compass:compass
lodestonecompass:compass map:filled_map melon:melon_slice muttoncooked:cooked_mutton muttonCooked:cooked_mutton
muttonraw:mutton muttonRaw:mutton netherbrick:nether_brick netherstar:nether_star netherStar:nether_star
reeds:sugar_cane scute:turtle_scute sign:oak_sign speckled_melon:glistering_melon_slice totem:totem_of_undying
turtle_shell_piece:turtle_scute wooden_door:oak_door zombie_pigman_spawn_egg:zombified_piglin_spawn_egg
chain:iron_chain
"""
DISCS = ["13", "cat", "blocks", "chirp", "far", "mall", "mellohi", "stal", "strad", "ward", "11", "wait", "pigstep"]
# The numbers of Pocket Edition's items that are not those of Java 1.12.
NUMBERED_ITEMS = """
416:leather_horse_armor 422:prismarine_crystals 410:hopper 425:armor_stand 442:command_block_minecart 444:elytra
445:shulker_shell 446:banner 450:totem 452:iron_nugget 455:trident 457:beetroot 458:beetroot_seeds 459:beetroot_soup
460:salmon 461:clownfish 462:pufferfish 463:cooked_salmon 464:dried_kelp 465:nautilus_shell 466:appleenchanted
467:heart_of_the_sea 468:scute 469:turtle_helmet 470:phantom_membrane 471:crossbow 335:kelp 325:bucket 333:boat 351:dye
"""
RENAMED_ENTITIES = """
villager_v2:villager zombie_villager_v2:zombie_villager zombie_pigman:zombified_piglin xp_bottle:experience_bottle
xp_orb:experience_orb eye_of_ender_signal:eye_of_ender ender_crystal:end_crystal fireworks_rocket:firework_rocket
thrown_trident:trident fishing_hook:fishing_bobber wither_skull_dangerous:wither_skull evocation_fang:evoker_fangs
evocation_illager:evoker tropicalfish:tropical_fish wind_charge_projectile:wind_charge
breeze_wind_charge_projectile:breeze_wind_charge
"""
POTIONS = """
water mundane mundane thick awkward night_vision long_night_vision invisibility long_invisibility leaping long_leaping
strong_leaping fire_resistance long_fire_resistance swiftness long_swiftness strong_swiftness slowness long_slowness
water_breathing long_water_breathing healing strong_healing harming strong_harming poison long_poison strong_poison
regeneration long_regeneration strong_regeneration strength long_strength strong_strength weakness long_weakness
harming turtle_master long_turtle_master strong_turtle_master slow_falling long_slow_falling strong_slowness
wind_charged weaving oozing infested
"""
NEWER_ENCHANTMENTS = {38: "wind_burst", 39: "density", 40: "breach", 41: "lunge"}
# Biomes that are newer than the package's list of saved numbers, as Chunker (HiveGamesOSS, MIT) gives them.
NEWER_BIOMES = {192: "cherry_grove", 193: "pale_garden"}
RENAMED_BIOMES = {"soulsand_valley": "soul_sand_valley", "deep_warm_ocean": "warm_ocean"}


def pairs(text: str) -> Iterator[list[str]]:
    return (pair.split(":") for pair in text.split())


def write_names(data: Path) -> None:
    rows = [["item", name, *names] for name, names in ITEMS.items()]
    rows += [["item", *pair] for pair in pairs(RENAMED_ITEMS)]
    rows += [["item", name, name] for name in LOOKALIKES]
    rows += [["item", f"record_{disc}", f"music_disc_{disc}"] for disc in DISCS]
    rows += [["item_number", *pair] for pair in pairs(NUMBERED_ITEMS)]
    rows += [["item_number", str(500 + at), f"record_{disc}"] for at, disc in enumerate(DISCS[:12])]
    rows += [["entity", *pair] for pair in pairs(RENAMED_ENTITIES)]
    entities = {entity["internalId"]: entity["name"] for entity in load(data / "bedrock/1.21.80/entities.json")}
    rows += [["entity_number", str(number), name] for number, name in sorted(entities.items()) if number]
    rows += [["potion", str(number), name] for number, name in enumerate(POTIONS.split())]
    enchantments = {entry["id"]: entry["name"] for entry in load(data / "bedrock/1.19.1/enchantments.json")}
    rows += [["enchantment", str(number), name] for number, name in (enchantments | NEWER_ENCHANTMENTS).items()]
    # Up to 39, and from 129 to 167, biomes have Java's numbers.
    biomes = {biome["id"]: biome["name"] for biome in load(data / "bedrock/1.20.0/biomes.json")}
    own = {number: name for number, name in (biomes | NEWER_BIOMES).items() if 40 <= number < 128 or number > 167}
    rows += [["biome", str(number), RENAMED_BIOMES.get(name, name).removesuffix("_hills")] for number, name in own.items()]
    write(
        "bedrock/names.txt",
        [
            "# Bedrock's names and numbers for things other than blocks, where they are not Java's.",
            FROM_DATA,
            "#",
            "#   KIND  BEDROCK  JAVA...      with several, an item's damage chooses; a `_number` gives Bedrock's name",
        ],
        map(" ".join, rows),
    )


def write_console() -> None:
    def choice(mask: int, names: Iterable[str]) -> str:
        return f"{{{mask}:{'|'.join(names)}}}"

    coral, dead = choice(7, CORALS), "{8:|dead_}"
    wall_fan = "_coral_wall_fan[facing={12:west|east|north|south}]"
    prismarine = ["prismarine", "prismarine_brick", "dark_prismarine"]
    sorted_woods = sorted(WOODS[1:])
    states = {
        256: "conduit",
        257: "pumpkin",
        258: "kelp[age={15}]",
        259: f"{dead}{coral}_coral_block",
        263: f"{dead}{coral}_coral",
        264: f"{coral}_coral_fan",
        265: f"dead_{coral}_coral_fan",
        266: "{2:|dead_}" + choice(1, CORALS[:2]) + wall_fan,
        267: "{2:|dead_}" + choice(1, CORALS[2:4]) + wall_fan,
        268: "{2:|dead_}horn" + wall_fan,
        269: "dried_kelp_block",
        270: "{3:seagrass|tall_seagrass[half=upper]|tall_seagrass[half=lower]}",
        271: "sea_pickle[pickles={3:1|2|3|4}]",
        272: "bubble_column",
        273: "blue_ice",
        279: "turtle_egg[eggs={3:1|2|3|4},hatch={12:0|1|2}]",
        311: choice(7, prismarine) + "_slab[type=double]",
        312: choice(7, prismarine) + "_<slab>",
    }
    for first, names in [
        (274, [f"{wood}_<trapdoor>" for wood in WOODS[1:]]),
        (291, [f"{stone}_<stairs>" for stone in prismarine]),
        (295, [f"stripped_{wood}_log<axis>" for wood in [*WOODS[1:], "oak"]]),
        (301, [f"{wood}_pressure_plate[powered={{1?}}]" for wood in sorted_woods]),
        (306, [f"{wood}_<button>" for wood in sorted_woods]),
        (313, [f"{wood}_wood<axis>" for wood in [*WOODS[1:], "oak"]]),
    ]:
        states.update(enumerate(names, first))
    write(
        "legacy/console.txt",
        [
            "# The block numbers that only Legacy Console Edition has, in the form of blocks.txt.",
            f"{MADE} from the facts of zugebot/LegacyEditor.",
        ],
        (f"{number} - {state}" for number, state in sorted(states.items())),
    )


def main() -> None:
    data, schemas = map(Path, sys.argv[1:])
    write_blocks(data)
    write_upgrades(schemas)
    write_numbers(schemas)
    write_names(data)
    write_console()


if __name__ == "__main__":
    main()
