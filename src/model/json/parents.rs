//! Our own geometry under the names of the models that mods build on, from `data/models/parents.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec3;
use serde::Deserialize;

use super::file::{Element, Face, Rotation};
use super::{ModelFile, ResourceLocation};
use crate::geom::{Axis, Direction};

pub(super) static PARENTS: LazyLock<BTreeMap<String, Parent>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/models/parents.toml")).expect("the built-in table is valid")
});

/// The stand-in for the game's `block/NAME`.
pub fn own_parent(name: &str) -> Option<ModelFile> {
    let mut parents = PARENTS.iter();
    let (_, parent) = parents.find(|(names, _)| names.split(' ').any(|known| known == name))?;
    let variable = |(name, other): (&String, &String)| {
        (name.clone(), if other.contains('/') { other.clone() } else { format!("#{other}") })
    };
    Some(ModelFile {
        parent: parent.like.as_ref().map(|other| ResourceLocation::new(other).within("block")),
        textures: parent.textures.iter().map(variable).collect(),
        elements: (!parent.boxes.is_empty()).then(|| parent.boxes.iter().map(Cuboid::element).collect()),
        ..ModelFile::default()
    })
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Parent {
    like: Option<String>,
    textures: BTreeMap<String, String>,
    boxes: Vec<Cuboid>,
}

/// The table's header explains the fields.
#[derive(Deserialize)]
struct Cuboid {
    at: [f32; 6],
    #[serde(default)]
    uv: BTreeMap<String, [f32; 4]>,
    spin: Option<f32>,
    lean: Option<(char, f32, Vec3)>,
    #[serde(default)]
    tinted: bool,
    #[serde(default)]
    unshaded: bool,
    #[serde(flatten)]
    textures: BTreeMap<String, String>,
}

/// What a table gives for a side, by its own name or that of a group that it is in.
fn for_side<T>(table: &BTreeMap<String, T>, side: Direction) -> Option<&T> {
    let (axis, ring) = (side.axis().to_string(), if side.axis() == Axis::Y { "y" } else { "sides" });
    [side.name(), &axis, ring, "all"].into_iter().find_map(|key| table.get(key))
}

impl Cuboid {
    fn element(&self) -> Element {
        let (from, to) = (Vec3::from_slice(&self.at[..3]), Vec3::from_slice(&self.at[3..]));
        let face = |side: Direction| {
            let face = Face {
                texture: for_side(&self.textures, side)?.clone(),
                uv: for_side(&self.uv, side).copied(),
                cullface: None,
                rotation: 0.0,
                tintindex: self.tinted.then_some(0.0),
            };
            Some((side, face))
        };
        let spin = self.spin.map(|y| Rotation { y, rescale: true, ..Rotation::default() });
        let lean = self.lean.map(|(axis, angle, origin)| Rotation {
            axis: axis.to_string().parse().ok(),
            angle,
            origin: Some(origin),
            // A ramp reaches from one edge of its cell to the other.
            rescale: angle.abs() >= 45.0,
            ..Rotation::default()
        });
        let faces = Direction::ALL.into_iter().filter_map(face).collect();
        Element { from, to, rotation: spin.or(lean), shade: Some(!self.unshaded), faces }
    }
}
