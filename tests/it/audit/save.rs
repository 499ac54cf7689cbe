//! Small Java saves, written as the game lays them out.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use fastnbt::{LongArray, Value};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use halfblock::snbt;
use itertools::Itertools;

use crate::support::Home;

pub const V1_20_4: i32 = 3700;
pub const V1_21_5: i32 = 4325;

type Pos = [i32; 3];

/// One dimension. Every chunk that is touched has a floor of stone at y 0.
#[derive(Clone, Default)]
pub struct Save {
    pub version: i32,
    chunks: BTreeMap<[i32; 2], Chunk>,
}

#[derive(Clone, Default)]
struct Chunk {
    blocks: BTreeMap<Pos, String>,
    entities: Vec<String>,
    more: String,
}

fn compound(text: &str) -> Value {
    Value::Compound(snbt::parse(text).unwrap_or_else(|error| panic!("{error} in {text}")))
}

impl Save {
    pub fn new(version: i32) -> Self {
        Self { version, ..Self::default() }
    }

    /// Makes sure of a chunk, and gives it more fields.
    pub fn chunk(mut self, pos: [i32; 2], fields: &str) -> Self {
        fields.clone_into(&mut self.chunks.entry(pos).or_default().more);
        self
    }

    /// `name[key=value]{data}`, at a height from 0 to 15.
    pub fn block(mut self, pos: Pos, block: &str) -> Self {
        self.chunks.entry([pos[0] >> 4, pos[2] >> 4]).or_default().blocks.insert(pos, block.to_owned());
        self
    }

    pub fn entity(mut self, [x, y, z]: Pos, kind: &str, number: i32, fields: &str) -> Self {
        let [at_x, at_z] = [x, z].map(|side| f64::from(side) + 0.5);
        let entity = format!("{{id:'minecraft:{kind}',Pos:[{at_x}d,{y}d,{at_z}d],UUID:[I;0,0,0,{number}],{fields}}}");
        self.chunks.entry([x >> 4, z >> 4]).or_default().entities.push(entity);
        self
    }

    /// Writes `region` and `entities` under `folder`.
    pub fn write(&self, home: &Home, folder: &str) {
        for ([x, z], chunks) in self.chunks.iter().into_group_map_by(|(pos, _)| pos.map(|side| side >> 5)) {
            let blocks = chunks.iter().map(|(pos, chunk)| (**pos, self.blocks_of(**pos, chunk)));
            home.write(&format!("{folder}/region/r.{x}.{z}.mca"), region(blocks));
            let entities = chunks.iter().filter(|(_, chunk)| !chunk.entities.is_empty()).map(|(pos, chunk)| {
                (**pos, compound(&format!("{{DataVersion:{},Entities:[{}]}}", self.version, chunk.entities.join(","))))
            });
            home.write(&format!("{folder}/entities/r.{x}.{z}.mca"), region(entities));
        }
    }

    fn blocks_of(&self, [x, z]: [i32; 2], chunk: &Chunk) -> Value {
        let (mut palette, mut longs, mut data) = (vec!["air", "stone"], vec![0_i64; 256], Vec::new());
        longs[..16].fill(0x1111_1111_1111_1111);
        for ([x, y, z], block) in &chunk.blocks {
            let (state, fields) =
                block.split_once('{').map_or((&**block, None), |(state, fields)| (state, Some(fields)));
            data.extend(fields.map(|fields| format!("{{x:{x},y:{y},z:{z},{fields}")));
            palette.extend((!palette.contains(&state)).then_some(state));
            let (index, long) =
                (palette.iter().position(|known| *known == state).unwrap(), (y * 16 + (z & 15)) as usize);
            longs[long] = longs[long] & !(15 << (4 * (x & 15))) | (index as i64) << (4 * (x & 15));
        }
        assert!(palette.len() <= 16);
        let entry = |state: &&str| {
            let (name, properties) = state.trim_end_matches(']').split_once('[').unwrap_or((state, ""));
            let properties = properties
                .split(',')
                .filter_map(|pair| pair.split_once('='))
                .map(|(key, value)| format!("{key}:'{value}'"));
            format!("{{Name:'minecraft:{name}',Properties:{{{}}}}}", properties.collect_vec().join(","))
        };
        let cells = snbt::write_value(&Value::LongArray(LongArray::new(longs)));
        let section =
            format!("{{Y:0b,block_states:{{palette:[{}],data:{cells}}}}}", palette.iter().map(entry).join(","));
        compound(&format!(
            "{{DataVersion:{},xPos:{x},zPos:{z},Status:'minecraft:full',InhabitedTime:0L,sections:[{section}],block_entities:[{}],{}}}",
            self.version,
            data.join(","),
            chunk.more
        ))
    }
}

/// Every chunk was saved at this second.
pub const SAVED: u32 = 1_700_000_000;

fn region(chunks: impl Iterator<Item = ([i32; 2], Value)>) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for ([x, z], root) in chunks {
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&fastnbt::to_bytes(&root).unwrap()).unwrap();
        let (packed, start, slot) =
            (packed.finish().unwrap(), file.len() / 4096, 4 * ((x & 31) + 32 * (z & 31)) as usize);
        file.extend((packed.len() as u32 + 1).to_be_bytes().into_iter().chain([2]).chain(packed));
        file.resize(file.len().next_multiple_of(4096), 0);
        let place = (start << 8 | (file.len() / 4096 - start)) as u32;
        file[slot..][..4].copy_from_slice(&place.to_be_bytes());
        file[4096 + slot..][..4].copy_from_slice(&SAVED.to_be_bytes());
    }
    file
}

pub fn uuid(number: u8) -> String {
    format!("00000000-0000-0000-0000-{number:012}")
}

pub fn write_player(home: &Home, world: &str, number: u8, name: &str, fields: &str) {
    let bukkit = format!("bukkit:{{lastKnownName:'{name}',lastPlayed:{SAVED}000L}}");
    let root = format!("{{DataVersion:{V1_20_4},Pos:[1.5d,1d,1.5d],{bukkit},{fields}}}");
    write_nbt(home, &format!("{world}/playerdata/{}.dat", uuid(number)), &root);
}

pub fn write_nbt(home: &Home, name: &str, root: &str) {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&fastnbt::to_bytes(&compound(root)).unwrap()).unwrap();
    home.write(name, packed.finish().unwrap());
}

/// A packed NBT file as SNBT, by a reader that is not ours.
pub fn read_nbt(home: &Home, name: &str) -> String {
    let file = flate2::read::GzDecoder::new(std::fs::File::open(home.path().join(name)).unwrap());
    snbt::write(&fastnbt::from_reader::<_, HashMap<String, Value>>(file).unwrap())
}
