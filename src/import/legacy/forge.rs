//! The numbers that Forge gave to the blocks, items and biomes of mods, which differ from world to world.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::nbt::Tag;

#[derive(Debug, Default)]
pub struct ForgeIds {
    pub blocks: FxHashMap<u32, String>,
    pub items: FxHashMap<u32, String>,
    pub biomes: FxHashMap<u32, String>,
}

impl ForgeIds {
    pub fn none() -> &'static Self {
        static NONE: LazyLock<ForgeIds> = LazyLock::new(ForgeIds::default);
        &NONE
    }

    /// From the root of a `level.dat`.
    pub fn of_level(root: Tag) -> Self {
        let mut ids = Self::default();
        let Some(forge) = root.any(&["FML", "fml"]) else { return ids };
        let pair = |pair: Tag| Some((pair.int_at("V")? as u32, pair.text_at("K")?.into_owned()));
        // Forge for 1.7 has one list, and puts a byte before each name to tell blocks from items.
        for (number, name) in forge.each(&["ItemData"]).filter_map(pair) {
            match name.split_at_checked(1) {
                Some(("\u{1}", block)) => ids.blocks.insert(number, block.to_owned()),
                Some(("\u{2}", item)) => ids.items.insert(number, item.to_owned()),
                _ => None,
            };
        }
        for registry in forge.each(&["Registries"]) {
            let table = match registry.name().rsplit(':').next() {
                Some("blocks") => &mut ids.blocks,
                Some("items") => &mut ids.items,
                Some("biomes" | "biome" | "worldgen/biome") => &mut ids.biomes,
                _ => continue,
            };
            table.extend(registry.each(&["ids"]).filter_map(pair));
        }
        ids
    }

    /// From the root of a `.schematic`, as Schematica and MCEdit Unified write it.
    pub fn of_schematic(root: Tag) -> Self {
        let by_name =
            root.each(&["SchematicaMapping"]).filter_map(|id| Some((id.int()? as u32, id.name().into_owned())));
        let by_number =
            root.each(&["BlockIDs"]).filter_map(|id| Some((id.name().parse().ok()?, id.text()?.into_owned())));
        Self { blocks: by_name.chain(by_number).collect(), ..Self::default() }
    }
}
