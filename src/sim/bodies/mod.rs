//! Everything that moves freely among the blocks.

mod motion;
mod player;
mod space;

pub use player::{Intent, Player};
pub use space::{Space, colliders};

use glam::DVec3;

use super::Simulation;
use crate::block::Registry;
use crate::geom::{Aabb, Direction};

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bodies {}
pub type SavedBodies = Bodies;

impl Bodies {
    pub fn save(&self, _: &Registry) -> SavedBodies {
        Self {}
    }
    pub fn load(saved: SavedBodies, _: &Registry) -> Self {
        saved
    }
    pub fn touching(&self, _: Aabb) -> (usize, usize) {
        (0, 0)
    }
}
pub(super) fn tick(_: &mut Simulation) {}
pub(super) fn drop_item(_: &mut Simulation, _: DVec3, _: DVec3, _: &str, _: u32) {}
pub(super) fn take_items(_: &mut Simulation, _: Aabb, _: &mut dyn FnMut(&str, u32) -> u32) {}
pub(super) fn shove(_: &mut Simulation, _: Aabb, _: Direction, _: f64) {}
