//! What a state looks like. Rules never ask: they go by its [`Shape`](super::Shape), so no resource pack changes them.

mod built_in;
mod inheritance;
mod packed;
mod tidy;

use glam::{Vec2, Vec3};

pub(super) use inheritance::{InheritedModel, ModelCache};
pub(super) use packed::Subject;

use super::{Alpha, Registry, TextureId, Tint};
use crate::geom::Direction;
use crate::model::Flags;
pub use crate::model::json::RenderType;
use crate::picture::Rgb;

/// A plain's grass, for colours that no tint will follow.
const TYPICAL_GREEN: Rgb = Rgb::hex(0x86_b8_56);

/// The faces that are drawn for a state.
#[derive(Clone, Debug)]
pub struct BlockLook {
    /// If it is a cube, each variant starts with its six sides, and may have more quads after them.
    pub flags: Flags,
    /// At least one. A cell shows the one that its position chooses.
    pub variants: Vec<Variant>,
    pub source: LookSource,
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// The share of cells that show this variant or an earlier one.
    pub up_to: f32,
    pub quads: Vec<Quad>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LookSource {
    /// One of our models, with the textures that the block's definition names.
    Definition,
    /// The file of a pack or mod that chose the models.
    File(String),
    /// One of our models, chosen by the name and properties of a block that nothing defines.
    Guess,
}

impl std::fmt::Display for LookSource {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Definition => "definition",
            Self::File(file) => file,
            Self::Guess => "guess",
        })
    }
}

impl serde::Serialize for LookSource {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl BlockLook {
    /// The quads of its first variant.
    pub fn quads(&self) -> &[Quad] {
        &self.variants[0].quads
    }

    /// Whether it fills its cell and hides whatever touches it.
    pub fn is_opaque_cube(&self) -> bool {
        self.flags.cube && !self.flags.transparent
    }
}

/// One textured face of a state, in a cell that runs from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Quad {
    /// Counter-clockwise from outside; always a parallelogram.
    pub corners: [Vec3; 4],
    /// `u` runs right and `v` down, from 0 to 1.
    pub uv: [Vec2; 4],
    pub texture: TextureId,
    /// The side of the cell on which a neighbour can hide it.
    pub cull: Option<Direction>,
    pub shade: f32,
    pub tint: Tint,
    pub two_sided: bool,
    /// `None` leaves it to the texture.
    pub render_type: Option<RenderType>,
}

impl Quad {
    /// Points outwards, and is as long as the quad is large.
    pub fn area(&self) -> Vec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[3] - self.corners[0])
    }

    /// The side of the cell that it covers exactly.
    pub fn whole_side(&self) -> Option<Direction> {
        let side = crate::model::side_touched(self.corners).filter(|side| self.cull == Some(*side))?;
        (self.area().length() > 0.999).then_some(side)
    }
}

impl Registry {
    /// The tint and colour of the quad that shows most from above, and the colour that shows most from the side.
    pub(super) fn averages(&self, look: &BlockLook, fallback: Rgb) -> (Tint, Rgb, Rgb) {
        let quads = if look.flags.cube { look.quads().get(..6).unwrap_or_default() } else { look.quads() };
        let largest = |shown: fn(Vec3) -> f32| quads.iter().max_by(|a, b| shown(a.area()).total_cmp(&shown(b.area())));
        let from_above = largest(|area| area.y + 0.01 * area.length());
        let from_side = largest(|area| area.with_y(0.0).length() + 0.01 * area.length());
        let (Some(top), Some(side)) = (from_above, from_side) else { return (Tint::None, fallback, fallback) };
        let texture = self.texture(side.texture);
        let side_color = match side.tint {
            Tint::None => texture.average,
            _ if texture.alpha == Alpha::TintMask => texture.untinted_average(),
            Tint::Water => fallback,
            Tint::Grass | Tint::Foliage => Rgb::from_vec3(texture.average.to_vec3() * TYPICAL_GREEN.to_vec3()),
        };
        (top.tint, self.texture(top.texture).average, side_color)
    }
}
