//! A file under `models/`, as it is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::ResourceLocation;
use crate::geom::{Axis, Direction};

/// The most detailed statues and machines of mods have a few hundred.
pub const MAX_ELEMENTS: usize = 1024;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ModelFile {
    pub parent: Option<ResourceLocation>,
    /// By variable: a texture, or `#` and another variable.
    #[serde(deserialize_with = "textures")]
    pub textures: BTreeMap<String, String>,
    pub elements: Option<Arc<[Element]>>,
    #[serde(deserialize_with = "render_type")]
    pub render_type: Option<RenderType>,
    /// Names a mod's own code, which makes the geometry.
    pub loader: Option<serde_json::Value>,
}

impl ModelFile {
    /// Its loader, unless the file may be read as an ordinary one.
    pub fn needed_loader(&self) -> Option<&serde_json::Value> {
        let is_ordinary = |name: &str| ["minecraft:elements", "forge:elements", "neoforge:elements"].contains(&name);
        self.loader.as_ref().filter(|loader| loader["optional"] != true && !loader.as_str().is_some_and(is_ordinary))
    }
}

/// How a face treats its texture's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenderType {
    Solid,
    Cutout,
    Translucent,
}

/// A box, in sixteenths of a cell.
#[derive(Clone, Debug, Deserialize)]
pub struct Element {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    pub(super) rotation: Option<Rotation>,
    pub(super) shade: Option<bool>,
    #[serde(default, deserialize_with = "faces")]
    pub(super) faces: Vec<(Direction, Face)>,
}

impl Element {
    pub fn has_faces(&self) -> bool {
        !self.faces.is_empty()
    }
}

/// In degrees: `angle` about `axis`, or from 1.21.11 `x`, `y` and `z` in that order.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Rotation {
    pub origin: Option<Vec3>,
    #[serde(deserialize_with = "axis")]
    pub axis: Option<Axis>,
    pub angle: f32,
    pub x: f32,
    pub y: f32,
    pub z: f32,
    /// Stretches the box so that it reaches as far as it did.
    pub rescale: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Face {
    pub texture: String,
    /// Left, top, right and bottom, in sixteenths of the texture.
    pub uv: Option<[f32; 4]>,
    /// The game ignores a word that is no side.
    pub cullface: Option<String>,
    #[serde(default)]
    pub rotation: f32,
    pub tintindex: Option<f32>,
}

/// From 26.1 a texture may be an object with its name in `sprite`. Forge's old format may put `#` before a variable.
pub(super) fn textures<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, String>, D::Error> {
    let name = |(variable, value): (String, serde_json::Value)| {
        let name = value.get("sprite").unwrap_or(&value).as_str();
        let name = name.ok_or_else(|| D::Error::custom(format_args!("the texture `{variable}` is not a name")))?;
        Ok((variable.trim_start_matches('#').to_owned(), name.to_owned()))
    };
    BTreeMap::<String, serde_json::Value>::deserialize(input)?.into_iter().map(name).collect()
}

/// A mod's own type is left to the texture.
fn render_type<'de, D: Deserializer<'de>>(input: D) -> Result<Option<RenderType>, D::Error> {
    Ok(match &*ResourceLocation::deserialize(input)?.path {
        "solid" => Some(RenderType::Solid),
        "cutout" | "cutout_mipped" | "cutout_mipped_all" => Some(RenderType::Cutout),
        "translucent" | "tripwire" => Some(RenderType::Translucent),
        _ => None,
    })
}

fn axis<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Axis>, D::Error> {
    let word = String::deserialize(input)?.to_lowercase();
    word.parse().map(Some).map_err(|_| D::Error::custom(format_args!("`{word}` is not an axis")))
}

fn faces<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<(Direction, Face)>, D::Error> {
    let by_side = |(word, face): (String, Face)| match word.to_lowercase().parse() {
        Ok(side) => Ok((side, face)),
        Err(_) => Err(D::Error::custom(format_args!("`{word}` is not a side"))),
    };
    BTreeMap::<String, Face>::deserialize(input)?.into_iter().map(by_side).collect()
}
