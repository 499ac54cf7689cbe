//! What a frame shows, and how the viewer wants it shown.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::block::{Registry, StateId};
use crate::entity;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::picture::Rgb;
use crate::survey::Survey;
use crate::world::{Dimension, World};

const NOON: i64 = 6000;

/// One moment of a world.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    pub registry: &'a Arc<Registry>,
    pub dimension: &'a Dimension,
    /// Where far terrain comes from. Without it the view ends where the chunks do.
    pub survey: Option<&'a Survey>,
    /// In ticks, 6000 at noon. Whole days count too: they move the clouds and the phase of the moon.
    pub time_of_day: i64,
    /// The simulation's tick, which moves rain and snow.
    pub tick: u64,
    pub weather: Weather,
    pub figures: &'a [Figure],
    pub loose_blocks: &'a [LooseBlock],
    /// Boxes to draw the edges of, such as colliders or a selection.
    pub outlines: &'a [Outline],
    pub aimed: Option<BlockPos>,
    /// How far the aimed block is broken, from 0 to 1.
    pub breaking: f32,
}

impl<'a> Scene<'a> {
    /// A clear noon with nothing but blocks.
    pub fn new(world: &'a World, registry: &'a Arc<Registry>, dimension: &'a Dimension) -> Self {
        Self {
            world,
            registry,
            dimension,
            survey: None,
            time_of_day: NOON,
            tick: 0,
            weather: Weather::Clear,
            figures: &[],
            loose_blocks: &[],
            outlines: &[],
            aimed: None,
            breaking: 0.0,
        }
    }
}

/// Rain falls as snow where it is cold, and not at all in deserts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weather {
    #[default]
    Clear,
    Rain,
    Thunder,
    /// In every biome.
    Snow,
}

/// An entity or a player, drawn as a few boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub look: entity::Look,
    pub feet: DVec3,
    /// In degrees, as a pose has them.
    pub yaw: f32,
    pub pitch: f32,
    /// Width, height and length, in blocks.
    pub size: Vec3,
}

/// A block off the grid: moving, falling, lit or dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseBlock {
    pub state: StateId,
    /// The lowest north-west corner.
    pub at: DVec3,
    /// The length of a side: 1 for a whole block.
    pub size: f32,
    /// Drawn white, as lit TNT blinks.
    pub flashing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub bounds: Aabb,
    pub color: Rgb,
}

/// A viewer's own choices.
#[derive(Clone)]
pub struct Look<'a> {
    /// In blocks.
    pub view_distance: u32,
    pub overlay: Overlay<'a>,
    /// Lights everything as if it stood under the noon sky.
    pub full_bright: bool,
    /// Cells to leave out. Keep the same `Arc` from frame to frame, since a new one meshes everything again.
    pub hidden: Option<Arc<Hidden>>,
}

impl Default for Look<'_> {
    fn default() -> Self {
        Self { view_distance: 512, overlay: Overlay::None, full_bright: false, hidden: None }
    }
}

/// Whether a cell is left out of the picture.
pub type Hidden = dyn Fn(BlockPos, StateId) -> bool + Send + Sync;

/// The colour for one face of a cell. A face that gets none is drawn in grey.
pub type Paint<'a> = dyn Fn(BlockPos, StateId, Direction) -> Option<Rgb> + Sync + 'a;

#[derive(Clone, Copy, Default)]
pub enum Overlay<'a> {
    #[default]
    None,
    /// Every face in the map colour of its material.
    MapColors,
    Custom(&'a Paint<'a>),
}

/// What came of drawing a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawn {
    /// False if this is the same picture as the last one, and so cost next to nothing.
    pub changed: bool,
    /// False while meshes or far terrain are on their way.
    pub complete: bool,
    /// The overlay's colours that are in the picture, the commonest first.
    pub legend: Vec<Rgb>,
}
