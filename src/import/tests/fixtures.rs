//! Writes chunks and regions as the game does. The tests of the binary use this too.

use std::io::Write;
use std::path::Path;

use fastnbt::{ByteArray, LongArray, Value, nbt};
use flate2::write::{GzEncoder, ZlibEncoder};

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

pub fn raw(value: &Value) -> Vec<u8> {
    fastnbt::to_bytes(value).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn bytes(values: impl IntoIterator<Item = u8>) -> Value {
    Value::ByteArray(ByteArray::new(values.into_iter().map(|value| value as i8).collect()))
}

pub fn packed(values: &[usize], bits: usize, straddles: bool) -> Value {
    let place =
        |index: usize| if straddles { index * bits } else { index / (64 / bits) * 64 + index % (64 / bits) * bits };
    let mut longs = vec![0_i64; (place(values.len() - 1) + bits).div_ceil(64)];
    for (index, value) in values.iter().enumerate() {
        for at in (0..bits).filter(|bit| value >> bit & 1 == 1).map(|bit| place(index) + bit) {
            longs[at / 64] |= 1 << (at % 64);
        }
    }
    Value::LongArray(LongArray::new(longs))
}

/// A palette's entry, from `name[key=value]`.
pub fn entry(block: &str) -> Value {
    let (name, properties) = block.trim_end_matches(']').split_once('[').unwrap_or((block, ""));
    let name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
    let pairs = properties.split(',').filter_map(|pair| pair.split_once('='));
    let properties =
        Value::Compound(pairs.map(|(key, value)| (key.to_owned(), Value::String(value.to_owned()))).collect());
    nbt!({ "Name": name, "Properties": properties })
}

/// A section of 1.18 or later: air, but for these cells.
pub fn section(y: i8, cells: &[([usize; 3], &str)]) -> Value {
    let mut indices = vec![0; 4096];
    for (at, ([x, y, z], _)) in cells.iter().enumerate() {
        indices[y << 8 | z << 4 | x] = at + 1;
    }
    let palette: Vec<Value> =
        ["air"].iter().chain(cells.iter().map(|(_, block)| block)).map(|block| entry(block)).collect();
    let bits = palette.len().next_power_of_two().trailing_zeros().max(4) as usize;
    nbt!({ "Y": y, "block_states": { "palette": palette, "data": packed(&indices, bits, false) } })
}

pub fn solid_section(y: i8, block: &str) -> Value {
    nbt!({ "Y": y, "block_states": { "palette": [entry(block)] } })
}

pub fn chunk(sections: &[Value]) -> Value {
    nbt!({ "DataVersion": 3700, "Status": "minecraft:full", "sections": sections })
}

/// Solid from height 0 to 15.
pub fn flat(block: &str) -> Value {
    chunk(&[solid_section(0, block)])
}

pub fn with(mut compound: Value, key: &str, value: Value) -> Value {
    let Value::Compound(fields) = &mut compound else { panic!("not a compound") };
    fields.insert(key.to_owned(), value);
    compound
}

/// A region file of these slots, each with its compression's number and its packed bytes.
pub fn region_of_packed(chunks: impl IntoIterator<Item = (usize, u8, Vec<u8>)>) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for (slot, compression, data) in chunks {
        let place = (file.len() / 4096) << 8 | (data.len() + 5).div_ceil(4096).min(255);
        file[4 * slot..][..4].copy_from_slice(&(place as u32).to_be_bytes());
        file[4096 + 4 * slot..][..4].copy_from_slice(&(1_700_000_000 + slot as u32).to_be_bytes());
        file.extend((data.len() as u32 + 1).to_be_bytes().into_iter().chain([compression]).chain(data));
        file.resize(file.len().next_multiple_of(4096), 0);
    }
    file
}

/// A region file with these chunks in its first slots.
pub fn region(chunks: &[Value]) -> Vec<u8> {
    region_of_packed(chunks.iter().enumerate().map(|(slot, chunk)| (slot, 2, zlib(&raw(chunk)))))
}
