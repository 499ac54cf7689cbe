//! Watches as a Value Change Dump, the waveform file that `gtkwave` and other viewers open.

use std::io::{self, Write};

use itertools::Itertools;
use vcd::{TimescaleUnit, Value};

use super::Watch;

/// How every file that we write begins.
pub const START: &str = "$version\n    halfblock";

/// Writes the watches' values up to the tick `last`. The file's time is the tick.
pub fn write(watches: &[Watch], last: u64, out: &mut dyn Write) -> io::Result<()> {
    let mut file = vcd::Writer::new(out);
    file.version(concat!("halfblock ", env!("CARGO_PKG_VERSION")))?;
    file.comment("One unit of time is one game tick.")?;
    file.timescale(1, TimescaleUnit::S)?;
    file.add_module("world")?;
    let widths = watches.iter().map(Watch::width).collect_vec();
    let declare = |(watch, width): (&Watch, &u32)| file.add_wire(*width, &identifier(watch));
    let wires: Vec<_> = watches.iter().zip(&widths).map(declare).try_collect()?;
    file.upscope()?;
    file.enddefinitions()?;

    let samples =
        watches.iter().enumerate().map(|(index, watch)| watch.samples.iter().map(move |sample| (sample, index)));
    let changes = samples.kmerge_by(|(a, _), (b, _)| a.tick < b.tick).take_while(|(sample, _)| sample.tick <= last);
    for (tick, changes) in &changes.chunk_by(|(sample, _)| sample.tick) {
        file.timestamp(tick)?;
        for (sample, index) in changes {
            let bit = |bit: u32| Value::from(sample.value >> bit & 1 == 1);
            match widths[index] {
                1 => file.change_scalar(wires[index], bit(0))?,
                width => file.change_vector(wires[index], (0..width).rev().map(bit))?,
            }
        }
    }
    // Without a later time, a viewer would give the last values no length.
    file.timestamp(last + 1)
}

/// A name without spaces, which would end it.
fn identifier(watch: &Watch) -> String {
    let name = watch.name.clone().unwrap_or_else(|| format!("at {}", watch.title()));
    name.chars().map(|letter| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' }).collect()
}
