//! What a player does to blocks.

#[derive(Clone, Debug)]
pub enum Act {}

pub(super) fn apply(_: &mut super::Simulation, act: &Act) -> Result<(), super::Refusal> {
    match *act {}
}
