//! The layouts of Sponge's, Litematica's and the game's own structure files.

use std::io::Write;

use fastnbt::{ByteArray, IntArray, LongArray, SerOpts, Value};
use glam::{DVec3, IVec3};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::version::{COMPONENTS, WrittenState};
use super::{Clipboard, Format};
use crate::entity::Entity;
use crate::nbt::Compound;

/// 1.18, from which Litematica's files are of version 6.
const FIRST_LITEMATICA_6: i32 = 2860;

fn fields<const N: usize>(fields: [(&str, Value); N]) -> Compound {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn compound<const N: usize>(list: [(&str, Value); N]) -> Value {
    Value::Compound(fields(list))
}

fn list(items: impl Iterator<Item = Compound>) -> Value {
    Value::List(items.map(Value::Compound).collect())
}

fn xyz(pos: IVec3) -> Compound {
    fields([("x", pos.x.into()), ("y", pos.y.into()), ("z", pos.z.into())])
}

fn int_array(pos: IVec3) -> Value {
    Value::IntArray(IntArray::new(pos.to_array().into()))
}

fn point(point: DVec3) -> Value {
    Value::List(point.to_array().map(Value::Double).into())
}

fn joined(mut tags: Compound, more: Compound) -> Compound {
    tags.extend(more);
    tags
}

fn palette_entry(state: &WrittenState) -> Compound {
    let properties: Compound =
        state.properties.iter().map(|(key, value)| (key.clone(), value.clone().into())).collect();
    let properties = (!properties.is_empty()).then(|| ("Properties".to_owned(), Value::Compound(properties)));
    fields([("Name", state.name.clone().into())]).into_iter().chain(properties).collect()
}

impl Clipboard<'_> {
    pub(super) fn write(&self, format: Format, out: impl Write) -> fastnbt::error::Result<()> {
        match format {
            // WorldEdit could not read version 3 until 7.3, which many servers of 1.20 and before do not have.
            Format::Sponge if self.target.version < COMPONENTS => {
                fastnbt::to_writer_with_opts(out, &self.sponge_2(), SerOpts::new().root_name("Schematic"))
            }
            Format::Sponge => fastnbt::to_writer(out, &self.sponge_3()),
            Format::Litematica => fastnbt::to_writer(out, &self.litematica()),
            Format::Structure => fastnbt::to_writer(out, &self.structure()),
        }
    }

    fn entity(&self, entity: &Entity) -> Compound {
        self.target.entity(entity, self.registry)
    }

    fn within(&self, entity: &Entity) -> DVec3 {
        entity.pos - self.area.min.as_dvec3()
    }

    /// `offset` is the lowest corner's place in the world in version 2, and its place from the origin in version 3.
    fn sponge(&self, version: i32, offset: IVec3, more: Compound) -> Compound {
        let [width, height, length] = self.area.size().to_array().map(|side| Value::Short(side as i16));
        let header = fields([
            ("Version", version.into()),
            ("DataVersion", self.target.version.into()),
            ("Width", width),
            ("Height", height),
            ("Length", length),
            ("Offset", int_array(offset)),
        ]);
        joined(header, more)
    }

    fn sponge_palette(&self) -> Value {
        Value::Compound(
            self.palette.iter().zip(0..).map(|(state, index)| (state.to_string(), Value::Int(index))).collect(),
        )
    }

    /// Seven bits a byte, lowest first; the top bit says that more follow.
    fn sponge_cells(&self) -> Value {
        let mut bytes = Vec::with_capacity(self.area.volume() as usize);
        for mut index in self.cells() {
            while index >= 128 {
                bytes.push((index | 128) as i8);
                index >>= 7;
            }
            bytes.push(index as i8);
        }
        Value::ByteArray(ByteArray::new(bytes))
    }

    /// Here WorldEdit gives entities their places in the world, whatever the specification says.
    fn sponge_2(&self) -> Compound {
        let with_id = |mut data: Compound| {
            data.remove("id").into_iter().for_each(|id| _ = data.insert("Id".to_owned(), id));
            data
        };
        let block_entities = self.block_entities.iter();
        let block_entities = block_entities
            .map(|(at, data)| joined(with_id(data.clone()), fields([("Pos", int_array(at - self.area.min))])));
        let metadata = [
            ("Name", self.name.clone().into()),
            ("WEOffsetX", 0.into()),
            ("WEOffsetY", 0.into()),
            ("WEOffsetZ", 0.into()),
        ];
        let body = fields([
            ("Metadata", compound(metadata)),
            ("PaletteMax", Value::Int(self.palette.len() as i32)),
            ("Palette", self.sponge_palette()),
            ("BlockData", self.sponge_cells()),
            ("BlockEntities", list(block_entities)),
            ("Entities", list(self.entities.iter().map(|entity| with_id(self.entity(entity))))),
        ]);
        self.sponge(2, self.area.min, body)
    }

    fn sponge_3(&self) -> Compound {
        let wrapped = |pos: Value, mut data: Compound| {
            let id = data.remove("id").unwrap_or_else(|| "".into());
            fields([("Id", id), ("Pos", pos), ("Data", Value::Compound(data))])
        };
        let block_entities =
            self.block_entities.iter().map(|(at, data)| wrapped(int_array(at - self.area.min), data.clone()));
        let entities = self.entities.iter().map(|entity| wrapped(point(self.within(entity)), self.entity(entity)));
        let blocks = [
            ("Palette", self.sponge_palette()),
            ("Data", self.sponge_cells()),
            ("BlockEntities", list(block_entities)),
        ];
        let world_edit = compound([("Origin", int_array(self.area.min))]);
        let body = fields([
            ("Metadata", compound([("Name", self.name.clone().into()), ("WorldEdit", world_edit)])),
            ("Blocks", compound(blocks)),
            ("Entities", list(entities)),
        ]);
        fields([("Schematic", Value::Compound(self.sponge(3, IVec3::ZERO, body)))])
    }

    /// Each index takes as few bits as it can, and may run from one long into the next.
    fn litematica_cells(&self) -> Value {
        let bits = self.palette.len().next_power_of_two().ilog2().max(2) as usize;
        let mut longs = vec![0_i64; (self.area.volume() as usize * bits).div_ceil(64)];
        for (first, index) in (0..).step_by(bits).zip(self.cells()) {
            let spread = u128::from(index) << (first % 64);
            longs[first / 64] |= spread as i64;
            if first % 64 + bits > 64 {
                longs[first / 64 + 1] |= (spread >> 64) as i64;
            }
        }
        Value::LongArray(LongArray::new(longs))
    }

    fn litematica(&self) -> Compound {
        let (min, size) = (self.area.min, Value::Compound(xyz(self.area.size())));
        let ticks = |is_fluid: bool, key: &str| {
            let ticks = self.ticks.iter().zip(0..).filter(|(tick, _)| tick.is_fluid == is_fluid);
            list(ticks.map(|(tick, order)| {
                let timing = [
                    (key, self.tick_target(tick).into()),
                    ("Time", tick.delay.into()),
                    ("Priority", tick.priority.into()),
                    ("SubTick", Value::Long(order)),
                ];
                joined(xyz(tick.pos - min), fields(timing))
            }))
        };
        let entities = self.entities.iter().cloned().update(|entity| entity.translate(-min.as_dvec3()));
        let region = compound([
            ("Position", Value::Compound(xyz(IVec3::ZERO))),
            ("Size", size.clone()),
            ("BlockStatePalette", list(self.palette.iter().map(palette_entry))),
            ("BlockStates", self.litematica_cells()),
            ("TileEntities", list(self.block_entities.iter().map(|(at, data)| joined(data.clone(), xyz(at - min))))),
            ("Entities", list(entities.map(|entity| self.entity(&entity)))),
            ("PendingBlockTicks", ticks(false, "Block")),
            ("PendingFluidTicks", ticks(true, "Fluid")),
        ]);
        let now = Value::Long(jiff::Timestamp::now().as_millisecond());
        let metadata = compound([
            ("Name", self.name.clone().into()),
            ("Author", "".into()),
            ("Description", format!("From {}", crate::geom::spaced(min)).into()),
            ("RegionCount", 1.into()),
            ("TotalVolume", Value::Int(self.area.volume() as i32)),
            ("TotalBlocks", Value::Int(self.blocks as i32)),
            ("TimeCreated", now.clone()),
            ("TimeModified", now),
            ("EnclosingSize", size),
        ]);
        let version =
            5 + [FIRST_LITEMATICA_6, COMPONENTS].iter().filter(|first| self.target.version >= **first).count();
        fields([
            ("Version", Value::Int(version as i32)),
            ("SubVersion", 1.into()),
            ("MinecraftDataVersion", self.target.version.into()),
            ("Metadata", metadata),
            ("Regions", Value::Compound([(self.name.clone(), region)].into())),
        ])
    }

    /// The game runs a fluid's tick only if it names the fluid exactly, and flowing water is not water.
    fn tick_target(&self, tick: &crate::world::PendingTick) -> String {
        let state =
            self.chunks.get(&crate::geom::ChunkPos::of(tick.pos)).map(|chunk| &self.registry[chunk.block(tick.pos)]);
        match state.and_then(|state| state.fluid).filter(|_| tick.is_fluid) {
            Some(fluid) => {
                let flowing = if fluid.level == 0 { "" } else { "flowing_" };
                format!("minecraft:{flowing}{}", self.registry[fluid.kind].block.short_name())
            }
            None => self.target.name_of("block", &tick.target),
        }
    }

    fn structure(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Cell<'a> {
            pos: Vec<i32>,
            state: i32,
            #[serde(skip_serializing_if = "Option::is_none")]
            nbt: Option<&'a Compound>,
        }
        #[derive(Serialize)]
        struct File<'a> {
            #[serde(rename = "DataVersion")]
            version: i32,
            size: Vec<i32>,
            palette: Value,
            blocks: Vec<Cell<'a>>,
            entities: Value,
        }
        let data: FxHashMap<_, _> = self.block_entities.iter().map(|(at, data)| (*at, data)).collect();
        // A structure void marks a cell that pasting leaves alone, and the game saves none.
        let void = self.palette.iter().position(|state| state.name == "minecraft:structure_void");
        let cells = self.area.cells().zip(self.cells()).filter(|(_, index)| Some(*index as usize) != void);
        let cell = |(at, index): (IVec3, u32)| Cell {
            pos: (at - self.area.min).to_array().into(),
            state: index as i32,
            nbt: data.get(&at).copied(),
        };
        let entity = |entity: &Entity| {
            let cell = Value::List((entity.cell() - self.area.min).to_array().map(Value::Int).into());
            fields([
                ("pos", point(self.within(entity))),
                ("blockPos", cell),
                ("nbt", Value::Compound(self.entity(entity))),
            ])
        };
        File {
            version: self.target.version,
            size: self.area.size().to_array().into(),
            palette: list(self.palette.iter().map(palette_entry)),
            blocks: cells.map(cell).collect(),
            entities: list(self.entities.iter().map(entity)),
        }
    }
}
