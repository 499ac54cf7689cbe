//! Writes databases and chunks as Bedrock does. The tests of the binary use this too.

use std::fs;
use std::path::{Path, PathBuf};

use fastnbt::{Value, nbt};
use itertools::Itertools;

/// A key, with its value or `None` to delete it.
pub type Record = (Vec<u8>, Option<Vec<u8>>);

/// Little-endian NBT.
pub fn little(root: &Value) -> Vec<u8> {
    fn text(text: &str) -> Vec<u8> {
        [&(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
    }
    fn tag(value: &Value) -> (u8, Vec<u8>) {
        match value {
            Value::Byte(number) => (1, number.to_le_bytes().into()),
            Value::Short(number) => (2, number.to_le_bytes().into()),
            Value::Int(number) => (3, number.to_le_bytes().into()),
            Value::Long(number) => (4, number.to_le_bytes().into()),
            Value::Float(number) => (5, number.to_le_bytes().into()),
            Value::String(string) => (8, text(string)),
            Value::List(items) => {
                let head =
                    [items.first().map_or(0, |item| tag(item).0)].into_iter().chain((items.len() as u32).to_le_bytes());
                (9, head.chain(items.iter().flat_map(|item| tag(item).1)).collect())
            }
            Value::Compound(fields) => {
                let field =
                    |(name, (kind, payload)): (&String, (u8, Vec<u8>))| [vec![kind], text(name), payload].concat();
                let fields = fields.iter().sorted_by_key(|(name, _)| *name).map(|(name, value)| (name, tag(value)));
                (10, fields.flat_map(field).chain([0]).collect())
            }
            _ => panic!("Bedrock has no use for {value:?}"),
        }
    }
    [vec![10, 0, 0], tag(root).1].concat()
}

/// A palette's entry of 1.21, from `name[state=value]`.
pub fn state(block: &str) -> Value {
    let (name, states) = block.trim_end_matches(']').split_once('[').unwrap_or((block, ""));
    let name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
    let pairs = states.split(',').filter_map(|pair| pair.split_once('='));
    let states = pairs.map(|(key, value)| (key.to_owned(), value.parse().map_or_else(|_| value.into(), Value::Int)));
    nbt!({ "name": name, "states": Value::Compound(states.collect()), "version": 0x0115_6e00 })
}

/// Where a sub-chunk keeps a cell.
pub fn place([x, y, z]: [usize; 3]) -> usize {
    x << 8 | z << 4 | y
}

/// A palette of blocks or biomes, with an index for each cell, in the fewest bits that are at least `least_bits`.
pub fn storage(palette: &[Vec<u8>], indices: &[usize], least_bits: usize) -> Vec<u8> {
    let fits = |bits: &usize| *bits >= least_bits && palette.len() <= 1 << bits;
    let bits = [0, 1, 2, 3, 4, 5, 6, 8, 16].into_iter().find(fits).unwrap();
    let mut bytes = vec![(bits as u8) << 1];
    if let Some(per_word) = 32_usize.checked_div(bits) {
        let word = |indices: &[usize]| indices.iter().rev().fold(0, |word, index| word << bits | *index as u32);
        bytes.extend(indices.chunks(per_word).map(word).chain([palette.len() as u32]).flat_map(u32::to_le_bytes));
    }
    [bytes, palette.concat()].concat()
}

/// A storage of air, but for these cells.
pub fn layer(cells: &[([usize; 3], Value)], least_bits: usize) -> Vec<u8> {
    let mut indices = vec![0; 4096];
    cells.iter().enumerate().for_each(|(at, (pos, _))| indices[place(*pos)] = at + 1);
    let palette = [little(&state("air"))].into_iter().chain(cells.iter().map(|(_, block)| little(block)));
    storage(&palette.collect_vec(), &indices, least_bits)
}

/// Of version 8.
pub fn sub_chunk(cells: &[([usize; 3], &str)]) -> Vec<u8> {
    [vec![8, 1], layer(&cells.iter().map(|(pos, block)| (*pos, state(block))).collect_vec(), 0)].concat()
}

pub fn solid(block: &str) -> Vec<u8> {
    [vec![8, 1], storage(&[little(&state(block))], &[], 0)].concat()
}

/// A record of the chunk at this x, z and dimension.
pub fn record([x, z, dimension]: [i32; 3], tag: &[u8], value: impl Into<Vec<u8>>) -> Record {
    let prefix = [x, z, dimension].map(i32::to_le_bytes).concat();
    ([&prefix[..if dimension == 0 { 8 } else { 12 }], tag].concat(), Some(value.into()))
}

/// A chunk with one sub-chunk, at height 0.
pub fn chunk_records(at: [i32; 3], sub_chunk: Vec<u8>) -> Vec<Record> {
    vec![record(at, &[44], [41]), record(at, &[47, 0], sub_chunk)]
}

fn varint(number: usize) -> Vec<u8> {
    if number < 128 { vec![number as u8] } else { [vec![number as u8 | 128], varint(number >> 7)].concat() }
}

fn string(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len()), bytes].concat()
}

pub fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

/// Adds a record to a log or a manifest.
fn append(path: &Path, mut record: &[u8]) {
    let (mut file, mut is_first) = (fs::read(path).unwrap_or_default(), true);
    while is_first || !record.is_empty() {
        if file.len() % 32_768 > 32_768 - 7 {
            file.resize(file.len().next_multiple_of(32_768), 0);
        }
        let fragment = record.split_off(..record.len().min(32_768 - 7 - file.len() % 32_768)).unwrap();
        let typed = [&[[[3, 4], [2, 1]][usize::from(is_first)][usize::from(record.is_empty())]], fragment].concat();
        file.extend([&checksum(&typed)[..], &(fragment.len() as u16).to_le_bytes(), &typed].concat());
        is_first = false;
    }
    fs::write(path, file).unwrap();
}

fn block_of(entries: &[(Vec<u8>, Vec<u8>)]) -> Vec<u8> {
    let (mut block, mut restarts) = (Vec::new(), Vec::new());
    for run in entries.chunks(16) {
        restarts.push(block.len() as u32);
        let mut previous: &[u8] = &[];
        for (key, value) in run {
            let shared = key.iter().zip(previous).take_while(|(a, b)| a == b).count();
            block.extend([shared, key.len() - shared, value.len()].map(varint).concat());
            block.extend_from_slice(&key[shared..]);
            block.extend_from_slice(value);
            previous = key;
        }
    }
    block.extend(restarts.iter().chain([&(restarts.len() as u32)]).flat_map(|word| word.to_le_bytes()));
    block
}

fn compress(method: u8, bytes: &[u8]) -> Vec<u8> {
    let (mut packer, mut out) =
        (libdeflater::Compressor::new(libdeflater::CompressionLvl::new(3).unwrap()), vec![0; bytes.len() + 4096]);
    let len = match method {
        1 => return snap::raw::Encoder::new().compress_vec(bytes).unwrap(),
        2 => packer.zlib_compress(bytes, &mut out),
        4 => packer.deflate_compress(bytes, &mut out),
        _ => return bytes.to_vec(),
    };
    out[..len.unwrap()].to_vec()
}

/// A world that is being written.
pub struct Writer {
    db: PathBuf,
    /// The number of the latest file, and of the latest write.
    number: usize,
    sequence: u64,
    log: usize,
    /// How the blocks of tables are packed.
    pub method: u8,
    pub block_bytes: usize,
    /// Is given each block of a table, record of a log and edit of the manifest, before its checksum is taken.
    pub tamper: Box<dyn FnMut(Vec<u8>) -> Vec<u8>>,
}

impl Writer {
    pub fn new(world: &Path) -> Self {
        let db = world.join("db");
        fs::create_dir_all(&db).unwrap();
        fs::write(db.join("CURRENT"), "MANIFEST-000001\n").unwrap();
        let mut writer = Self {
            db,
            number: 1,
            sequence: 0,
            log: 0,
            method: 4,
            block_bytes: 160 << 10,
            tamper: Box::new(|bytes| bytes),
        };
        writer.level(&nbt!({ "LevelName": "Ours", "SpawnX": 8, "SpawnY": 32767, "SpawnZ": 8, "lastOpenedWithVersion": [1, 21, 110] }));
        writer.new_log();
        writer
    }

    pub fn level(&self, root: &Value) {
        let body = little(root);
        fs::write(
            self.db.with_file_name("level.dat"),
            [[10, body.len() as u32].map(u32::to_le_bytes).concat(), body].concat(),
        )
        .unwrap();
    }

    fn edit(&mut self, edit: &[Vec<u8>]) {
        let edit = [edit.concat(), vec![4], varint(self.sequence as usize)].concat();
        append(&self.db.join("MANIFEST-000001"), &(self.tamper)(edit));
    }

    /// Declares the logs so far to be dead, and leaves their files.
    pub fn new_log(&mut self) {
        self.number += 1;
        self.log = self.number;
        self.edit(&[vec![2], varint(self.log)]);
    }

    pub fn log(&mut self, records: &[Record]) -> PathBuf {
        let mut batch = [&(self.sequence + 1).to_le_bytes()[..], &(records.len() as u32).to_le_bytes()].concat();
        for (key, value) in records {
            batch.extend(
                [vec![value.is_some().into()], string(key), value.as_deref().map(string).unwrap_or_default()].concat(),
            );
        }
        self.sequence += records.len() as u64;
        let path = self.db.join(format!("{:06}.log", self.log));
        append(&path, &(self.tamper)(batch));
        path
    }

    pub fn table(&mut self, level: usize, mut records: Vec<Record>) -> PathBuf {
        records.sort();
        let entry = |(key, value): Record| {
            self.sequence += 1;
            (
                [key, (self.sequence << 8 | u64::from(value.is_some())).to_le_bytes().into()].concat(),
                value.unwrap_or_default(),
            )
        };
        let (entries, mut file, block_bytes) =
            (records.into_iter().map(entry).collect_vec(), Vec::new(), self.block_bytes);
        let mut write = |entries: &[(Vec<u8>, Vec<u8>)]| {
            let packed = [compress(self.method, &(self.tamper)(block_of(entries))), vec![self.method]].concat();
            let place = [varint(file.len()), varint(packed.len() - 1)].concat();
            file.extend([&packed[..], &checksum(&packed)].concat());
            place
        };
        let (mut index, mut first, mut bytes) = (Vec::new(), 0, 0);
        for (at, (key, value)) in entries.iter().enumerate() {
            bytes += key.len() + value.len();
            if bytes >= block_bytes || at + 1 == entries.len() {
                index.push((key.clone(), write(&entries[first..=at])));
                (first, bytes) = (at + 1, 0);
            }
        }
        let mut footer = [write(&[]), write(&index)].concat();
        footer.resize(40, 0);
        file.extend(footer.into_iter().chain(0xdb47_7524_8b80_fb57_u64.to_le_bytes()));
        self.number += 1;
        let path = self.db.join(format!("{:06}.ldb", self.number));
        fs::write(&path, &file).unwrap();
        let keys = [0, entries.len() - 1].map(|at| string(&entries[at].0)).concat();
        self.edit(&[vec![7], [level, self.number, file.len()].map(varint).concat(), keys]);
        path
    }

    /// Takes a table out of the manifest, and leaves its file.
    pub fn forget(&mut self, level: usize, table: &Path) {
        self.edit(&[vec![6], varint(level), varint(table.file_stem().unwrap().to_str().unwrap().parse().unwrap())]);
    }
}
