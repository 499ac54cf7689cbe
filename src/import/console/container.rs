//! A console save's one file: a header, the world's files end to end, and a table of their names.

use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Platform, unpack_lzx};
use crate::import::compression::{Compression, MAX_FILE_BYTES};
use crate::import::files::Files;
use crate::import::{Fault, OpenError};

const NAME_BYTES: usize = 128;
const MAX_FILES: usize = 1 << 16;
/// In a region's table of places, and in that of times which follows it.
const SLOTS: usize = 1024;

const ENCRYPTED: (&str, &str) = (
    "an encrypted or damaged Legacy Console save",
    "decrypt it first, for example with Apollo Save Tool on a PS3 or with VitaShell on a Vita",
);
const SPLIT: (&str, &str) = (
    "a Legacy Console save of the PS4, the Xbox One or the Switch",
    "open it in that console's Bedrock Edition, which converts it",
);

/// Whether a console gives its saves this name, in lower case.
pub fn is_save_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    ["savegame", "savedata", "gamedata"].iter().any(|start| stem.starts_with(start))
        && matches!(extension, "" | "dat" | "wii" | "ms" | "bin")
}

/// What a file is and what to do about it, if it is a wrapper round a save.
pub fn wrapping(magic: &[u8]) -> Option<(&'static str, &'static str)> {
    matches!(magic.first_chunk()?, b"CON " | b"LIVE" | b"PIRS").then_some((
        "an Xbox 360 package (STFS) wrapped round a Legacy Console save",
        "extract savegame.dat from it with a tool such as Velocity or Horizon, and open that",
    ))
}

/// Whether a folder has the regions that the newer consoles keep outside the save's own file.
pub fn is_split(files: &Files, folder: &Path) -> bool {
    files.scan(folder).any(|name| name.to_lowercase().starts_with("gamedata_000"))
}

/// The files in the save at `path`, laid out as Java's.
pub fn open(files: &Files, path: &Path) -> Result<(Platform, Files), OpenError> {
    let unsupported = |(kind, advice)| OpenError::Unsupported { path: path.to_owned(), kind, advice };
    let head = files.head(path, 24).map_err(|fault| fault.in_file(path))?;
    if path.parent().is_some_and(|folder| is_split(files, folder)) {
        return Err(unsupported(SPLIT));
    }
    let len = files.stamp(path).map_or(0, |stamp| stamp.len as usize);
    let platform = recognize(&head, len).ok_or_else(|| unsupported(wrapping(&head).unwrap_or(ENCRYPTED)))?;
    let unpacked = files.read(path, MAX_FILE_BYTES).and_then(|file| lay_out(platform, unpack(platform, file)?, path));
    Ok((platform, unpacked.map_err(|fault| fault.in_file(path))?))
}

fn lay_out(platform: Platform, mut save: Vec<u8>, path: &Path) -> Result<Files, Fault> {
    let listed = list(platform, &save).ok_or(Fault::Malformed("its table of files is corrupt"))?;
    let regions = listed.iter().filter(|(name, _)| name.extension().is_some_and(|end| end == "mcr"));
    for (_, place) in regions.dedup_by(|(_, one), (_, other)| one.start == other.start) {
        // With its table in Java's order, a region is read as Java's is. Its times count from when the console started.
        for (slot, word) in save[place.clone()].as_chunks_mut::<4>().0.iter_mut().take(2 * SLOTS).enumerate() {
            *word = (platform.word(word, 0).filter(|_| slot < SLOTS).unwrap_or(0) as u32).to_be_bytes();
        }
    }
    Ok(Files::of_console(platform, save, listed.into_iter().map(|(name, place)| (path.join(name), place))))
}

fn recognize(head: &[u8], len: usize) -> Option<Platform> {
    let word = |platform: Platform, at| platform.word(head, at).unwrap_or(0);
    // Read the wrong way round, a size is far too large, or else far too small for the file.
    let fits = |size: usize| size <= MAX_FILE_BYTES && size >= len / 2;
    match head {
        [0, 0, 0, 0, _, _, _, _, 0x78, flags, ..] if (0x7800 + u32::from(*flags)) % 31 == 0 => {
            let sizes = [Platform::WiiU, Platform::Windows].map(|platform| (platform, word(platform, 4)));
            Some(sizes.into_iter().min_by_key(|(_, size)| (!fits(*size), *size))?.0)
        }
        [0, 0, 0, 0, _, _, _, _, _, ..] if fits(word(Platform::Vita, 4)) => Some(Platform::Vita),
        [_, _, _, _, 0, 0, 0, 0, _, _, _, _, _, ..] if word(Platform::Xbox360, 0) > 8 => Some(Platform::Xbox360),
        _ => {
            let (table, count) = (word(Platform::Ps3, 0), word(Platform::Ps3, 4));
            (table >= 12
                && (1..=MAX_FILES).contains(&count)
                && table + count * (NAME_BYTES + 16) <= len
                && matches!(head.get(8..12)?, [0, _, 0, _]))
            .then_some(Platform::Ps3)
        }
    }
}

fn unpack(platform: Platform, file: Vec<u8>) -> Result<Vec<u8>, Fault> {
    match platform {
        Platform::Ps3 => Ok(file),
        Platform::Xbox360 => {
            let end = platform.word(&file, 0).map_or(0, |len| len + 4).min(file.len());
            unpack_lzx(file.get(12..end).unwrap_or_default(), MAX_FILE_BYTES)
        }
        Platform::Windows | Platform::WiiU => {
            let mut save = Vec::new();
            let len = Compression::Zlib.unpack(&file[8..], &mut save, MAX_FILE_BYTES)?.len();
            save.truncate(len);
            Ok(save)
        }
        Platform::Vita => {
            // A zero is followed by how many zeros it stands for.
            let (mut save, mut bytes) = (Vec::new(), file[8..].iter());
            while let Some(&byte) = bytes.next() {
                let count = if byte == 0 { bytes.next().map_or(0, |count| usize::from(*count)) } else { 1 };
                save.resize(save.len() + count, byte);
                if save.len() > MAX_FILE_BYTES {
                    return Err(Fault::TooLarge(MAX_FILE_BYTES));
                }
            }
            Ok(save)
        }
    }
}

/// Each file's path in a Java world, and its place, in order of place. Empty files are left out.
fn list(platform: Platform, save: &[u8]) -> Option<Vec<(PathBuf, Range<usize>)>> {
    let (table, count) = (save.get(platform.word(save, 0)?..)?, platform.word(save, 4)?);
    // The first saves kept no times, and counted their table in bytes.
    let is_oldest = count * (NAME_BYTES + 16) > table.len() && count % (NAME_BYTES + 8) == 0;
    let (entry_bytes, count) =
        if is_oldest { (NAME_BYTES + 8, count / (NAME_BYTES + 8)) } else { (NAME_BYTES + 16, count) };
    let encoding = if platform.is_big_endian() { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE };
    let file = |entry: &[u8]| {
        let name = encoding.decode_without_bom_handling(&entry[..NAME_BYTES]).0;
        let (len, start) = (platform.word(entry, NAME_BYTES)?, platform.word(entry, NAME_BYTES + 4)?);
        // A file that reaches past the end is cut short there, which its reader reports.
        let place = start.min(save.len())..(start + len).min(save.len());
        Some((len > 0).then(|| (java_path(name.split('\0').next().unwrap_or_default()), place)))
    };
    let entries = table.get(..count * entry_bytes).filter(|_| count <= MAX_FILES)?.chunks_exact(entry_bytes);
    let files: Vec<_> = entries.map(file).collect::<Option<_>>()?;
    Some(files.into_iter().flatten().sorted_by_key(|(_, place)| place.start).collect())
}

fn java_path(name: &str) -> PathBuf {
    let parts =
        |path: &str| path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect::<PathBuf>();
    match name.find("r.").filter(|_| name.rsplit('.').next() == Some("mcr")) {
        Some(at) => parts(&name[..at]).join("region").join(parts(&name[at..])),
        None if name.starts_with("P_") || name.starts_with("N_") => Path::new("players").join(parts(name)),
        None => parts(name),
    }
}
