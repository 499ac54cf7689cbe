//! Chests, barrels and shulker boxes. Using one opens it, and using it again closes it. An open trapped chest gives power.

use std::collections::BTreeSet;

use super::slots;
use crate::block::prop::{CHEST_TYPE, ChestType, FACING, OPEN};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::saved_state::SavedState;
use crate::sim::{Context, SortedPos, UpdateFlags};

pub const COMPONENT: Component =
    Component::new(&[Behaviour::Chest, Behaviour::Container], &[], hooks).saving::<OpenChests>();

#[derive(Clone, Default)]
struct OpenChests(BTreeSet<SortedPos>);

impl SavedState for OpenChests {
    const KEY: &'static str = "open_containers";
    type Saved = Vec<BlockPos>;

    fn save(&self, _: &Context) -> Vec<BlockPos> {
        self.0.iter().map(|cell| cell.pos()).collect()
    }

    fn load(saved: Vec<BlockPos>, _: &mut Context) -> Self {
        Self(saved.into_iter().map(SortedPos::of).collect())
    }
}

fn hooks(state: &BlockState) -> Hooks {
    let hooks = Hooks {
        used: Some(used),
        reading: Some(|world, pos, _| if is_covered(world, pos) { 0 } else { slots::fullness(world, pos) }),
        forget: Some(|world, pos| _ = world.saved_mut::<OpenChests>().0.remove(&SortedPos::of(pos))),
        ..Hooks::default()
    };
    if !state.block.has(Tag::SignalSource) {
        return hooks;
    }
    Hooks {
        output: Output::all_sides(1).strong(Direction::Down),
        strength: Some(|world, pos, _, _| world.is_open(pos).into()),
        removed: Some(|world, pos, state, _| world.update_neighbors(pos + Direction::Down, state)),
        ..hooks
    }
}

/// The two cells of a double chest, in the order of their slots.
pub fn halves<'a>(pos: BlockPos, state: impl Fn(BlockPos) -> &'a BlockState) -> Option<[BlockPos; 2]> {
    let own = Some(state(pos)).filter(|own| own.block.behaviour == Behaviour::Chest)?;
    let facing = own.value(FACING);
    let (cells, other, half) = match own.value(CHEST_TYPE) {
        ChestType::Single => return None,
        ChestType::Left => ([pos + facing.clockwise(), pos], 0, ChestType::Right),
        ChestType::Right => ([pos, pos - facing.clockwise()], 1, ChestType::Left),
    };
    let other = state(cells[other]);
    (other.block.default_state == own.block.default_state
        && (other.value(FACING), other.value(CHEST_TYPE)) == (facing, half))
        .then_some(cells)
}

/// A chest with a conductor on it cannot open, and a comparator reads nothing from it.
fn is_covered(world: &Context, pos: BlockPos) -> bool {
    world.behaviour_at(pos) == Behaviour::Chest
        && slots::cells(world, pos).into_iter().any(|cell| world.conducts(cell + Direction::Up))
}

impl Context {
    /// Whether someone has opened the chest, barrel or shulker box, and not yet closed it.
    pub fn is_open(&self, pos: BlockPos) -> bool {
        self.saved::<OpenChests>().0.contains(&SortedPos::of(pos))
    }
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let opens = !world.is_open(pos);
    if opens && is_covered(world, pos) {
        world.refuse(pos, USE.because("a block on top keeps the {block} shut").block(state));
        return true;
    }
    for cell in slots::cells(world, pos) {
        let (open, state) = (&mut world.saved_mut::<OpenChests>().0, SortedPos::of(cell));
        _ = if opens { open.insert(state) } else { open.remove(&state) };
        let state = world.get(cell);
        let reason = USE.because(if opens { "the {block} was opened" } else { "the {block} was closed" }).block(state);
        let change = world.set(cell, world.with(state, OPEN, opens), UpdateFlags::ALL, reason);
        let event = change.unwrap_or_else(|| world.note(cell, reason));
        if world.registry()[state].block.has(Tag::SignalSource) {
            world.caused_by(Some(event), |world| {
                world.update_neighbors(cell, state);
                world.update_neighbors(cell + Direction::Down, state);
            });
        }
    }
    true
}
