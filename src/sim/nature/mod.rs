//! What the world does by itself.

use super::{Flags, Hooks, Reason, Rule, Simulation};
use crate::block::{BlockState, StateId};
use crate::geom::BlockPos;

pub const RULES: &[Rule] = &[];

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Weather {}

pub(super) fn hooks(_: &BlockState) -> Hooks {
    Hooks::default()
}
pub(super) fn before_clock(_: &mut Simulation) {}
pub(super) fn after_ticks(_: &mut Simulation) {}
pub(super) fn destroy(sim: &mut Simulation, pos: BlockPos, reason: Reason) {
    sim.set(pos, StateId::AIR, Flags::ALL, reason);
}
pub(super) fn drop_block(_: &mut Simulation, _: BlockPos, _: StateId) {}
pub(super) fn prime_tnt(_: &mut Simulation, _: BlockPos) {}
pub(super) fn sky_darkening(_: &Simulation) -> u8 {
    0
}
