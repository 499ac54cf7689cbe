//! What the simulation says that the viewer carries.

use super::hotbar::Holding;
use crate::block::Registry;
use crate::engine::Snapshot;
use crate::item::Stack;

#[derive(Default)]
pub struct Carried(Vec<Stack>);

impl Carried {
    /// Returns what was gained, unless nothing has changed.
    pub fn update(&mut self, snapshot: &Snapshot, player: &str) -> Option<Vec<Stack>> {
        let now = Some(snapshot.sim.players().carried(player)).filter(|now| *now != self.0)?;
        let before = std::mem::replace(&mut self.0, now.to_vec());
        let had = |stack| before.iter().find(|old| old.stacks_with(stack)).map_or(0, |old| old.count);
        let gains = now.iter().map(|stack| stack.with_count(stack.count.saturating_sub(had(stack))));
        Some(gains.filter(|gain| gain.count > 0).collect())
    }

    pub fn stacks(&self) -> &[Stack] {
        &self.0
    }

    /// In whatever state a block is held. Tools are not counted.
    pub fn count_of(&self, holding: &Holding, registry: &Registry) -> Option<u32> {
        let is_it = |stack: &&Stack| match holding {
            Holding::Block(state) => {
                stack.is_plain() && registry.block_of(&stack.item) == Some(registry[*state].block.default_state)
            }
            Holding::Item(item) => stack.stacks_with(item),
            Holding::Tool(_) => false,
        };
        let count = self.0.iter().filter(is_it).map(|stack| stack.count).fold(0, u32::saturating_add);
        (!matches!(holding, Holding::Tool(_))).then_some(count)
    }
}
