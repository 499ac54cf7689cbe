//! The map's overlays: what each reads from a place, and the colour and words for it.

use xxhash_rust::xxh3::xxh3_64;

use super::sheet::Spot;
use crate::block::short;
use crate::picture::Rgb;
use crate::world::Biome;
use crate::world::records::ChunkRecord;

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
const DAY: u32 = 24 * HOUR;

/// Classes, each from its first value up to the next one's, with their colours and names.
type Scale = [(u32, u32, &'static str)];

const LIGHT: &Scale = &[
    (0, 0x1c_22_3a, "dark"),
    (1, 0x8a_3d_2e, "1 to 4"),
    (5, 0xd9_77_2b, "5 to 8"),
    (9, 0xff_c2_47, "9 to 12"),
    (13, 0xff_f6_c8, "13 to 15"),
];

/// In seconds.
const INHABITED: &Scale = &[
    (0, 0x2a_2f_4a, "none recorded"),
    (1, 0x45_3c_91, "under 1 min"),
    (MINUTE, 0x8b_3a_9e, "1 to 10 min"),
    (10 * MINUTE, 0xd4_4a_70, "10 to 60 min"),
    (HOUR, 0xf7_84_3b, "1 to 10 h"),
    (10 * HOUR, 0xfc_c9_3a, "10 to 100 h"),
    (100 * HOUR, 0xff_fb_c2, "over 100 h"),
];

/// In seconds ago.
const SAVED: &Scale = &[
    (0, 0xff_fb_c2, "in the last hour"),
    (HOUR, 0xe5_e4_2c, "in the last day"),
    (DAY, 0x7a_d1_51, "in the last week"),
    (7 * DAY, 0x22_a8_84, "in the last month"),
    (31 * DAY, 0x2a_78_8e, "in the last year"),
    (365 * DAY, 0x41_44_87, "1 to 5 years ago"),
    (5 * 365 * DAY, 0x50_24_66, "over 5 years ago"),
    (u32::MAX, 0x55_55_55, "not recorded"),
];

/// For what is counted in each chunk.
const COUNTS: &Scale = &[
    (0, 0x2a_2f_4a, "none"),
    (1, 0x45_3c_91, "1 to 9"),
    (10, 0x8b_3a_9e, "10 to 24"),
    (25, 0xd4_4a_70, "25 to 49"),
    (50, 0xf7_84_3b, "50 to 99"),
    (100, 0xfc_c9_3a, "100 to 299"),
    (300, 0xff_fb_c2, "300 or more"),
];

const BYTES: &Scale = &[
    (0, 0x2a_2f_4a, "under 4 KiB"),
    (4 << 10, 0x45_3c_91, "4 to 8 KiB"),
    (8 << 10, 0x8b_3a_9e, "8 to 16 KiB"),
    (16 << 10, 0xd4_4a_70, "16 to 32 KiB"),
    (32 << 10, 0xf7_84_3b, "32 to 128 KiB"),
    (128 << 10, 0xfc_c9_3a, "128 KiB to 1 MiB"),
    (1 << 20, 0xff_fb_c2, "over 1 MiB"),
];

/// Even one change must stand out, so this scale starts bright.
const CHANGES: &Scale = &[
    (0, 0x2a_2f_4a, "none"),
    (1, 0xd4_4a_70, "1 to 9"),
    (10, 0xf7_84_3b, "10 to 99"),
    (100, 0xfc_c9_3a, "100 to 999"),
    (1000, 0xff_fb_c2, "1000 or more"),
];

/// The colours at these heights, and blends between them.
const HEIGHTS: [(i16, u32); 8] = [
    (-64, 0x1a_0f_3c),
    (16, 0x33_3d_8f),
    (60, 0x2f_8f_b5),
    (66, 0x4f_b0_62),
    (88, 0xd9_d2_62),
    (120, 0xc7_7a_3a),
    (168, 0x9c_4f_55),
    (232, 0xff_ff_ff),
];

/// How many heights share a line of the legend.
const HEIGHT_BAND: i16 = 16;

/// The first of these words that a biome's name holds gives its colour.
const BIOME_WORDS: [(&str, u32); 24] = [
    ("frozen", 0xa8_c4_f0),
    ("deep_", 0x1f_33_8c),
    ("ocean", 0x30_5c_c8),
    ("river", 0x4c_a0_f0),
    ("snowy_taiga", 0x8f_c0_b0),
    ("snow", 0xe0_ea_f0),
    ("peaks", 0xc8_c4_d8),
    ("beach", 0xf0_e0_a0),
    ("desert", 0xf0_b0_48),
    ("badlands", 0xd0_58_28),
    ("savanna", 0xb8_b0_50),
    ("jungle", 0x38_b0_18),
    ("swamp", 0x58_78_60),
    ("cherry", 0xf0_a0_c8),
    ("taiga", 0x28_68_58),
    ("birch", 0x78_b8_78),
    ("crimson", 0xb0_20_30),
    ("warped", 0x20_a0_98),
    ("dark", 0x30_50_20),
    ("forest", 0x28_80_38),
    ("meadow", 0x78_c8_a0),
    ("plains", 0xa0_cc_68),
    ("nether", 0x88_40_38),
    ("end", 0xd8_d8_a0),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumIter, clap::ValueEnum)]
#[strum(serialize_all = "snake_case")]
pub enum Layer {
    /// The palette alone
    #[default]
    #[value(name = "none")]
    Terrain,
    /// The height of the top block
    Height,
    Biome,
    /// The light of torches, lava and lamps
    Light,
    /// How long players have been near each chunk
    #[strum(to_string = "time inhabited")]
    Inhabited,
    /// When each chunk was last saved
    #[strum(to_string = "last saved")]
    Saved,
    /// How many entities each chunk has
    Entities,
    /// How many hoppers, chests, signs and such each chunk has
    #[strum(to_string = "block entities")]
    #[value(alias = "block_entities")]
    BlockEntities,
    /// How much of the disk each chunk takes
    Bytes,
    /// Only the explorer has an older world to compare with.
    #[value(skip)]
    Changes,
}

/// One line of an overlay's legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Height(i16),
    Biome(Biome),
    Step((u32, u32, &'static str)),
}

impl Layer {
    /// Those that show a figure of each chunk's record, which the survey does not keep.
    pub const OF_RECORDS: [Self; 3] = [Self::Entities, Self::BlockEntities, Self::Bytes];

    pub fn of_record(self, record: &ChunkRecord) -> Option<u32> {
        match self {
            Self::Entities => Some(record.entities.total),
            Self::BlockEntities => Some(record.block_entities.total),
            Self::Bytes => Some(record.bytes.try_into().unwrap_or(u32::MAX)),
            _ => None,
        }
    }

    /// The terrain's colour with this overlay on it. A trace of the terrain stays, to find one's way by.
    pub(super) fn over(self, terrain: Rgb, spot: Spot, now: u32) -> Rgb {
        let grey = || Rgb::new(terrain.luma(), terrain.luma(), terrain.luma());
        match self.class(spot, now) {
            None => terrain,
            Some(Class::Height(_)) => height_color(spot.column.y),
            Some(class @ Class::Biome(_)) => class.color(),
            Some(class @ Class::Step(_)) => class.color().mix(grey(), 0.22),
        }
    }

    pub(super) fn class(self, spot: Spot, now: u32) -> Option<Class> {
        let step = |scale: &Scale, value| scale.iter().rfind(|(from, ..)| *from <= value).copied().map(Class::Step);
        match self {
            Self::Terrain => None,
            Self::Height => Some(Class::Height(spot.column.y.div_euclid(HEIGHT_BAND) * HEIGHT_BAND)),
            Self::Biome => Some(Class::Biome(spot.column.biome)),
            Self::Light => step(LIGHT, spot.column.light.into()),
            Self::Inhabited => step(INHABITED, spot.facts.inhabited / 20),
            Self::Entities | Self::BlockEntities => step(COUNTS, spot.value),
            Self::Bytes => step(BYTES, spot.value),
            Self::Changes => step(CHANGES, spot.value),
            Self::Saved if spot.facts.saved == 0 => step(SAVED, u32::MAX),
            Self::Saved => step(SAVED, now.saturating_sub(spot.facts.saved)),
        }
    }
}

impl Class {
    pub fn color(self) -> Rgb {
        match self {
            Self::Height(from) => height_color(from.saturating_add(HEIGHT_BAND / 2)),
            Self::Biome(biome) => biome_color(biome.name()),
            Self::Step((_, color, _)) => Rgb::hex(color),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Height(from) => format!("y {from} to {}", from + (HEIGHT_BAND - 1)),
            Self::Biome(biome) => short(biome.name()).to_owned(),
            Self::Step((.., label)) => label.to_owned(),
        }
    }

    /// Its place in a legend that has an order of its own, which biomes do not.
    pub fn rank(self) -> i64 {
        match self {
            Self::Height(from) => -i64::from(from),
            Self::Biome(_) => 0,
            Self::Step((from, ..)) => from.into(),
        }
    }
}

fn height_color(y: i16) -> Rgb {
    let above = HEIGHTS.iter().position(|(height, _)| *height > y).unwrap_or(HEIGHTS.len() - 1).max(1);
    let ((low, from), (high, to)) = (HEIGHTS[above - 1], HEIGHTS[above]);
    Rgb::hex(from).mix(Rgb::hex(to), f32::from(y.clamp(low, high) - low) / f32::from(high - low))
}

/// A colour that suits the name, moved a little by its hash so that related biomes differ.
fn biome_color(name: &str) -> Rgb {
    let own = Rgb::hex(xxh3_64(name.as_bytes()) as u32);
    let suited = BIOME_WORDS.iter().find(|(word, _)| name.contains(word));
    suited.map_or(own, |(_, color)| Rgb::hex(*color).mix(own, 0.16))
}
