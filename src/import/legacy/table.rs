//! The tables under `data/legacy`, each of which explains its own form.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::block::short;
use crate::import::names::Entry;

const JAVA_BLOCKS: &str = include_str!("../../../data/legacy/blocks.txt");
static BLOCKS: LazyLock<Blocks> = LazyLock::new(|| Blocks::parse(rows(JAVA_BLOCKS)));
/// Its patterns use the stand-ins that Java's table defines.
static CONSOLE_BLOCKS: LazyLock<Blocks> = LazyLock::new(|| {
    Blocks::parse(
        rows(JAVA_BLOCKS).filter(|row| row.len() == 2).chain(rows(include_str!("../../../data/legacy/console.txt"))),
    )
});

#[derive(Default)]
struct Blocks {
    /// The patterns of each number's states, with the metadata that each is for.
    states: FxHashMap<u32, Vec<(RangeInclusive<u16>, String)>>,
    by_old_name: FxHashMap<&'static str, u32>,
}

/// The words of each line that is not a comment.
pub fn rows(text: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| line.split_whitespace().collect())
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| panic!("a built-in table has `{text}` for a number"))
}

impl Blocks {
    fn parse(rows: impl Iterator<Item = Vec<&'static str>>) -> Self {
        let (mut blocks, mut stand_ins) = (Self::default(), FxHashMap::<&str, String>::default());
        for row in rows {
            let mut parts = row[row.len() - 1].split(['<', '>']).enumerate();
            let pattern = parts.by_ref().map(|(at, part)| if at % 2 == 1 { &stand_ins[part] } else { part }).collect();
            if row.len() == 2 {
                stand_ins.insert(row[0].trim_matches(['<', '>']), pattern);
                continue;
            }
            let (id, metas) = row[0].split_once(':').unwrap_or((row[0], "0-15"));
            let (first, last) = metas.split_once('-').unwrap_or((metas, metas));
            blocks.states.entry(number(id)).or_default().push((number(first)..=number(last), pattern));
            blocks.by_old_name.insert(row[1], number(id));
        }
        blocks
    }

    fn get(&self, id: u32, meta: u16) -> Option<Entry> {
        let (_, pattern) = self.states.get(&id)?.iter().rfind(|(metas, _)| metas.contains(&(meta & 15)))?;
        let parts = pattern.split(['{', '}']).enumerate();
        let state: String =
            parts.map(|(at, part)| if at % 2 == 1 { fill(part, meta) } else { part.to_owned() }).collect();
        Some(Entry::parse(&format!("minecraft:{state}")))
    }
}

/// Today's name and state for a number of the unmodded game.
pub fn block(id: u32, meta: u16) -> Option<Entry> {
    BLOCKS.get(id, meta)
}

/// The same for a number that only Legacy Console Edition has.
pub fn console_block(id: u32, meta: u16) -> Option<Entry> {
    CONSOLE_BLOCKS.get(id, meta)
}

fn fill(field: &str, meta: u16) -> String {
    let (mask, form) = field.split_at(field.find(['?', '!', ':']).unwrap_or(field.len()));
    let mask: u16 = number(mask);
    let value = (meta & mask) >> mask.trailing_zeros();
    match form {
        "" => value.to_string(),
        "?" => (value != 0).to_string(),
        "!" => (value == 0).to_string(),
        choices => {
            let choices = choices[1..].split('|').collect_vec();
            (*choices.get(usize::from(value)).unwrap_or(&choices[0])).to_owned()
        }
    }
}

/// The number of the block that 1.12 called this.
pub fn block_number(old_name: &str) -> Option<u32> {
    BLOCKS.by_old_name.get(short(old_name)).copied()
}

/// Today's name for an item that is no block, given its number or its name in 1.12.
pub fn item(number_or_name: &str, damage: u16) -> Option<&'static str> {
    static ITEMS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let rows = rows(include_str!("../../../data/legacy/items.txt"));
        rows.flat_map(|row| [(row[0], row[2..].to_vec()), (row[1], row[2..].to_vec())]).collect()
    });
    let names = ITEMS.get(number_or_name)?;
    names.get(usize::from(damage)).or(names.first()).copied()
}

/// Today's name for the creature that had this number.
pub fn creature(id: i64) -> Option<&'static str> {
    rows(include_str!("../../../data/legacy/creatures.txt")).find(|row| number::<i64>(row[0]) == id).map(|row| row[1])
}

pub fn biome(id: i32) -> Option<&'static str> {
    static BIOMES: LazyLock<FxHashMap<i32, &str>> = LazyLock::new(|| {
        let rows = rows(include_str!("../../../data/legacy/biomes.txt"));
        rows.flat_map(|row| row[1..].iter().map(|id| (number(id), row[0])).collect_vec()).collect()
    });
    BIOMES.get(&id).copied()
}

/// The release of the game that writes this `DataVersion`, such as `1.19.4`. A snapshot has none.
pub fn release(data_version: i32) -> Option<&'static str> {
    rows(include_str!("../../../data/legacy/versions.txt"))
        .find(|row| number::<i32>(row[0]) == data_version)
        .map(|row| row[1])
}

/// The newest release that the tables know, with its `DataVersion`.
pub fn newest_release() -> (i32, &'static str) {
    static NEWEST: LazyLock<(i32, &str)> = LazyLock::new(|| {
        let releases = rows(include_str!("../../../data/legacy/versions.txt")).map(|row| (number(row[0]), row[1]));
        releases.max().unwrap_or_default()
    });
    *NEWEST
}
