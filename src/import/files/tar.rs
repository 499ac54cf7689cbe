//! A tar, plain or packed with gzip or Zstandard.
//!
//! It can only be read from start to end, so the files that a world needs are copied into one temporary file. That file
//! has no name, and is gone however the program ends.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use tar::EntryType;
use xxhash_rust::xxh3::Xxh3;

use super::{Blob, Contents, Entry, Stamp, Storage, relative_path};
use crate::import::compression::MAX_FILE_BYTES;
use crate::import::{Fault, console};

/// The limits on what is copied.
const MAX_BYTES: u64 = 64 << 30;
const MAX_FILES: usize = 1 << 20;
/// For one file that is passed over.
const MAX_SKIPPED_BYTES: u64 = 64 << 30;
/// For an entry's headers, which the library holds in memory, and for the padding after the last.
const MAX_HEADER_BYTES: u64 = 16 << 20;

/// `None` if the file is no tar.
pub fn open(path: &Path, magic: &[u8]) -> Result<Option<Contents>, Fault> {
    let mut first = Vec::new();
    let is_readable = decompress(File::open(path)?, magic).take(512).read_to_end(&mut first).is_ok();
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let claims_to_be_one =
        [".tar", ".tar.gz", ".tgz", ".tar.zst", ".tar.zstd", ".tzst"].iter().any(|end| name.ends_with(end));
    if !(is_readable && first.get(257..262) == Some(b"ustar") || claims_to_be_one) {
        return Ok(None);
    }
    let file = File::open(path)?;
    let style =
        ProgressStyle::with_template("unpacking {wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    let bar = ProgressBar::new(file.metadata()?.len()).with_style(style).with_finish(ProgressFinish::AndClear);
    unpack(decompress(bar.wrap_read(file), magic), path).map(Some)
}

fn decompress(file: impl Read + 'static, magic: &[u8]) -> Box<dyn Read> {
    let file = BufReader::with_capacity(1 << 16, file);
    match magic {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(ZstdFrames { file, decoder: FrameDecoder::new(), is_in_frame: false })
        }
        _ => Box::new(file),
    }
}

fn unpack(stream: impl Read, path: &Path) -> Result<Contents, Fault> {
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Limited { stream, allowance: &allowance });
    let mut copy = tempfile::tempfile().map_err(cannot_copy)?;
    let (mut entries, mut copied) = (BTreeMap::new(), 0);
    for entry in archive.entries().map_err(corrupt)? {
        let mut entry = entry.map_err(corrupt)?;
        let name = relative_path(&entry.path_bytes()).filter(|name| is_needed(name)).map(|name| path.join(name));
        let len = entry.size();
        allowance.set(len.saturating_add(MAX_HEADER_BYTES));
        match (name, entry.header().entry_type()) {
            (Some(name), EntryType::Link) => {
                let target = entry.link_name_bytes().and_then(|target| relative_path(&target));
                let original = target.and_then(|target| entries.get(&path.join(target)).copied());
                entries.extend(original.map(|original| (name, original)));
            }
            (Some(name), EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse) => {
                if len > MAX_FILE_BYTES as u64 || copied + len > MAX_BYTES {
                    return Err(Fault::OverLimit("512 MiB for one of a world's files and 64 GiB for all"));
                }
                let modified = entry.header().mtime().ok().map(u64::cast_signed);
                let stamp = Stamp::of_entry(len, append(&mut entry, &mut copy)?, modified);
                entries.insert(name, Entry { place: copied as usize, stamp });
                copied += len;
            }
            _ if len > MAX_SKIPPED_BYTES => return Err(Fault::OverLimit("64 GiB for any file")),
            _ => drop(io::copy(&mut entry, &mut io::sink()).map_err(corrupt)?),
        }
        if entries.len() > MAX_FILES {
            return Err(Fault::OverLimit("1048576 files"));
        }
        allowance.set(MAX_HEADER_BYTES);
    }
    // The checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(corrupt)?;
    if copy.metadata()?.len() != copied {
        return Err(corrupt(io::ErrorKind::UnexpectedEof.into()));
    }
    Ok(Contents { entries, storage: Storage::Flat(Blob::Disk(copy).into()), platform: None })
}

/// Copies a file, and returns a checksum of it.
fn append(file: impl Read, copy: &mut File) -> Result<u64, Fault> {
    let (mut file, mut checksum) = (BufReader::with_capacity(1 << 16, file), Xxh3::new());
    while let bytes @ [_, ..] = file.fill_buf().map_err(corrupt)? {
        checksum.update(bytes);
        copy.write_all(bytes).map_err(cannot_copy)?;
        let len = bytes.len();
        file.consume(len);
    }
    Ok(checksum.digest())
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn corrupt(error: io::Error) -> Fault {
    Fault::Io(format!("the archive is corrupt or cut short ({error})"))
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn cannot_copy(error: io::Error) -> Fault {
    Fault::Io(format!("cannot unpack it into {}: {error}; TMPDIR names another folder", std::env::temp_dir().display()))
}

/// Whether opening a world may read this file. A server's jars, logs and plugins are most of the rest.
fn is_needed(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_in = |folder: &str| path.parent().is_some_and(|parent| parent.ends_with(folder));
    let is_wanted = match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "mca" | "mcr" | "mcc" | "dat" | "dat_old" | "linear" | "b_linear" | "3dr" | "mccpp" | "mcpy" => true,
        "json" => matches!(name.as_str(), "usercache.json" | "usernamecache.json" | "whitelist.json" | "ops.json"),
        "toml" => !is_in("config"),
        "png" => is_in("textures"),
        _ => is_in("db") || matches!(name.as_str(), "server.properties" | "bukkit.yml" | "levelname.txt"),
    };
    (is_wanted || console::is_save_name(&name)) && !path.iter().any(|folder| folder == "plugins")
}

/// A stream that fails once it has given its allowance.
struct Limited<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.stream.read(out)?;
        let left = self.allowance.get().checked_sub(len as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("it has over 16 MiB of headers in one place"))?);
        Ok(len)
    }
}

/// All the frames of a Zstandard file, each checked. The library's own reader stops after the first.
struct ZstdFrames<R> {
    file: R,
    decoder: FrameDecoder,
    is_in_frame: bool,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Self { file, decoder, is_in_frame } = self;
        while decoder.can_collect() == 0 {
            if *is_in_frame && !decoder.is_finished() {
                decoder.decode_blocks(&mut *file, BlockDecodingStrategy::UptoBlocks(1)).map_err(io::Error::other)?;
                continue;
            }
            let stored = decoder.get_checksum_from_data().filter(|_| std::mem::take(is_in_frame));
            if stored.is_some() && stored != decoder.get_calculated_checksum() {
                return Err(io::Error::other("its checksum is wrong"));
            }
            if file.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match decoder.reset(&mut *file) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    io::copy(&mut file.take(length.into()), &mut io::sink())?;
                }
                begun => *is_in_frame = begun.map(|()| true).map_err(io::Error::other)?,
            }
        }
        decoder.read(out)
    }
}
