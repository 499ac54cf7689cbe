//! Materials, the behaviour profiles that blocks share, and the map colours that they name.

mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};
pub use table::{Materials, parse_rgb};

use crate::picture::Rgb;

/// A named colour of the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapColor {
    pub name: Arc<str>,
    /// Its place in the table of colours. The built-in ones have the game's numbers.
    pub id: u8,
    pub rgb: Rgb,
}

impl MapColor {
    /// Whether a map looks through blocks of this colour.
    pub fn is_none(&self) -> bool {
        self.id == 0
    }
}

/// What a piston does to a block in its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum PushReaction {
    #[default]
    Normal,
    Destroy,
    Block,
}

/// The preset from which a material starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Solid,
    Decoration,
    Gas,
    Liquid,
    Portal,
    Web,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "a material is a set of independent flags")]
pub struct Material {
    pub name: Arc<str>,
    pub kind: Kind,
    pub color: MapColor,
    pub solid: bool,
    pub liquid: bool,
    /// The default for its blocks' opacity.
    pub blocks_light: bool,
    pub blocks_motion: bool,
    /// Whether lava sets it alight. Fire goes by each block's odds.
    pub flammable: bool,
    pub replaceable: bool,
    pub never_buildable: bool,
    /// Whether its blocks drop, and break at full speed, without the right tool.
    pub always_destroyable: bool,
    pub destroyed_by_hand: bool,
    pub push_reaction: PushReaction,
    /// What a note block plays on top of its blocks, unless they name another.
    pub instrument: Arc<str>,
    /// `file:line`.
    pub defined_at: String,
}

impl Material {
    fn preset(name: &str, kind: Kind, color: MapColor) -> Self {
        let is_firm = matches!(kind, Kind::Solid | Kind::Web);
        Self {
            name: name.into(),
            kind,
            color,
            solid: is_firm,
            liquid: kind == Kind::Liquid,
            blocks_light: is_firm,
            blocks_motion: kind == Kind::Solid,
            flammable: false,
            replaceable: matches!(kind, Kind::Gas | Kind::Liquid),
            never_buildable: false,
            always_destroyable: true,
            destroyed_by_hand: kind == Kind::Decoration,
            push_reaction: if kind == Kind::Liquid { PushReaction::Destroy } else { PushReaction::Normal },
            instrument: "harp".into(),
            defined_at: String::new(),
        }
    }

    /// Whether creatures can spawn on it, and a full cube of it conducts.
    pub fn solid_blocking(&self) -> bool {
        self.blocks_motion && !self.never_buildable
    }

    /// Whether liquid may take its cell.
    pub fn lets_water_through(&self) -> bool {
        !self.liquid && !self.solid
    }

    /// Every flag by name, the derived ones last.
    pub fn flags(&self) -> [(&'static str, bool); 11] {
        [
            ("solid", self.solid),
            ("liquid", self.liquid),
            ("blocks_light", self.blocks_light),
            ("blocks_motion", self.blocks_motion),
            ("flammable", self.flammable),
            ("replaceable", self.replaceable),
            ("never_buildable", self.never_buildable),
            ("always_destroyable", self.always_destroyable),
            ("destroyed_by_hand", self.destroyed_by_hand),
            ("solid_blocking", self.solid_blocking()),
            ("lets_water_through", self.lets_water_through()),
        ]
    }

    fn stored_flag(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "solid" => &mut self.solid,
            "liquid" => &mut self.liquid,
            "blocks_light" => &mut self.blocks_light,
            "blocks_motion" => &mut self.blocks_motion,
            "flammable" => &mut self.flammable,
            "replaceable" => &mut self.replaceable,
            "never_buildable" => &mut self.never_buildable,
            "always_destroyable" => &mut self.always_destroyable,
            "destroyed_by_hand" => &mut self.destroyed_by_hand,
            _ => return None,
        })
    }
}

/// The object that `halfblock materials --json` prints.
impl Serialize for Material {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("color", &self.color.name)?;
        map.serialize_entry("rgb", &self.color.rgb.to_string())?;
        for (name, value) in self.flags() {
            map.serialize_entry(name, &value)?;
        }
        map.serialize_entry("push_reaction", &self.push_reaction)?;
        map.serialize_entry("defined_at", &self.defined_at)?;
        map.end()
    }
}
