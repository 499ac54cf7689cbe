//! The boxes and colours that each kind of entity is drawn with, read from `data/entities/looks.toml`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;

use super::kind::lists;
use super::{Entity, EntityKind};
use crate::item::Item;
use crate::picture::Rgb;

static TABLE: LazyLock<Looks> = LazyLock::new(Looks::read);

/// The names of a figure's colours, in order.
const COLORS: [&str; 5] = ["body", "head", "limb", "trim", "eye"];

/// The game's sixteen dyes, in its order.
const DYES: [(&str, u32); 16] = [
    ("white", 0xf0f0e8),
    ("orange", 0xf08820),
    ("magenta", 0xc050c0),
    ("light_blue", 0x40b0d8),
    ("yellow", 0xf8d040),
    ("lime", 0x80c820),
    ("pink", 0xf090b0),
    ("gray", 0x485054),
    ("light_gray", 0x989890),
    ("cyan", 0x189898),
    ("purple", 0x8830b8),
    ("blue", 0x3c44a8),
    ("brown", 0x805030),
    ("green", 0x587818),
    ("red", 0xb03028),
    ("black", 0x202024),
];

/// A shape with its colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The largest first.
    pub boxes: &'static [ShapeBox],
    /// The first is the body's, which stands for the whole from afar.
    pub colors: [Rgb; COLORS.len()],
}

/// One box of a figure that faces +z, in shares of its width and height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeBox {
    /// An index into [`Look::colors`].
    pub color: usize,
    pub min: Vec3,
    pub max: Vec3,
}

impl Look {
    /// One box of one colour.
    pub fn cube(color: Rgb) -> Self {
        const CUBE: &[ShapeBox] =
            &[ShapeBox { color: 0, min: Vec3::new(-0.5, 0.0, -0.5), max: Vec3::new(0.5, 1.0, 0.5) }];
        Self { boxes: CUBE, colors: [color; _] }
    }

    pub fn of(kind: &EntityKind) -> Self {
        let (shape, colors) = kind.number().map_or(&TABLE.unknown, |number| &TABLE.kinds[usize::from(number)]);
        Self { boxes: shape, colors: *colors }
    }

    /// The same shape with another colour for its body.
    pub fn dyed(mut self, color: Rgb) -> Self {
        self.colors[0] = color;
        self
    }

    /// An item that is no block.
    pub fn of_item(item: &Item) -> Self {
        let color = TABLE.items.iter().find(|(names, _)| lists(names, item.short())).map_or(Rgb::WHITE, |row| row.1);
        Self { boxes: &TABLE.item_shape, colors: [color, color, color, color.mix(Rgb::BLACK, 0.15), color] }
    }
}

impl Entity {
    pub fn look(&self) -> Look {
        let look = Look::of(&self.kind);
        match self.living() {
            Some(living) if living.is_sheared => look.dyed(look.colors[1]),
            _ => self.dye().map_or(look, |(_, color)| look.dyed(Rgb::hex(color))),
        }
    }

    /// What shears would take from it now.
    pub fn fleece(&self) -> Option<Item> {
        let name =
            self.kind.fleece.as_ref().filter(|_| self.living().is_some_and(|it| !it.is_sheared && !it.is_baby))?;
        Some(Item::named(&name.replace('*', self.dye().unwrap_or(DYES[0]).0)))
    }

    fn dye(&self) -> Option<(&'static str, u32)> {
        DYES.get(usize::from(self.living()?.dye?)).copied()
    }
}

type Row = (Arc<[ShapeBox]>, [Rgb; COLORS.len()]);

struct Looks {
    /// By the kind's number.
    kinds: Vec<Row>,
    unknown: Row,
    item_shape: Arc<[ShapeBox]>,
    items: Vec<(String, Rgb)>,
}

impl Looks {
    fn read() -> Self {
        #[derive(Deserialize)]
        struct File {
            shapes: BTreeMap<String, String>,
            kinds: IndexMap<String, String>,
            items: IndexMap<String, String>,
        }
        let file: File = toml::from_str(include_str!("../../data/entities/looks.toml")).expect("the table is sound");
        let shapes: BTreeMap<&str, Arc<[ShapeBox]>> =
            file.shapes.iter().map(|(name, text)| (&**name, text.lines().flat_map(read_box).collect())).collect();
        let row = |name: &str| {
            let (_, row) = file.kinds.iter().find(|(names, _)| lists(names, name)).expect("the last row matches all");
            let words = row.split(' ').collect_vec();
            let color = |index: usize| read_color(words.get(index + 1)?);
            let body = color(0).unwrap_or(Rgb::WHITE);
            let usual = [body, body, body.mix(Rgb::BLACK, 0.3), body.mix(Rgb::BLACK, 0.15), Rgb::hex(0x202028)];
            (Arc::clone(&shapes[words[0]]), std::array::from_fn(|index| color(index).unwrap_or(usual[index])))
        };
        Self {
            kinds: EntityKind::all().map(|kind| row(kind.short_name())).collect(),
            unknown: row(""),
            item_shape: Arc::clone(&shapes["item"]),
            items: file.items.iter().filter_map(|(names, color)| Some((names.clone(), read_color(color)?))).collect(),
        }
    }
}

fn read_color(text: &str) -> Option<Rgb> {
    u32::from_str_radix(text, 16).ok().map(Rgb::hex)
}

/// The box, and its twin if it has one.
fn read_box(line: &str) -> impl Iterator<Item = ShapeBox> + use<> {
    let (name, numbers) = line.split_once(' ').expect("a box has a colour");
    let color = COLORS.iter().position(|known| *known == name).expect("the colour is one of the five");
    let numbers: Vec<f32> = numbers.split(' ').map(str::parse).try_collect().expect("a box has numbers");
    let [min, max] = [0, 3].map(|first| Vec3::from_slice(&numbers[first..]) / 100.0);
    let twin = ShapeBox { color, min: min.with_x(-max.x), max: max.with_x(-min.x) };
    std::iter::once(ShapeBox { color, min, max }).chain((min.x > 0.0).then_some(twin))
}
