//! Setting blocks in motion. Every write and update here is in the game's order, which fast doors depend on.

use super::moving::{self, MovingBlock};
use super::{Piston, Push, RULE, push};
use crate::block::prop::{EXTENDED, PistonType};
use crate::block::{Behaviour, StateId};
use crate::geom::BlockPos;
use crate::sim::redstone::in_hash_order;
use crate::sim::{Context, EventId, Reason, UpdateFlags, nature};

/// A cell that a stroke emptied, what it held, and the event that emptied it.
type Cleared = (BlockPos, StateId, Option<EventId>);

pub fn extend(world: &mut Context, pos: BlockPos, piston: Piston, reason: Reason) {
    let state = world.get(pos);
    match push::plan(world, pos, piston.facing, true) {
        Err(refusal) => world.refuse(pos, refusal),
        Ok(push) => {
            // The piston's own state changes last, so this stands for it in the causes of what it moves.
            let start = world.note(pos, reason);
            world.caused_by(Some(start), |world| shift(world, pos, piston, &push, true));
            world.set(pos, world.with(state, EXTENDED, true), UpdateFlags::ALL | UpdateFlags::MOVED, reason);
        }
    }
}

pub fn retract(world: &mut Context, pos: BlockPos, piston: Piston, may_pull: bool, reason: Reason) {
    let state = world.get(pos);
    let head = pos + piston.facing;
    moving::cut_short(world, head);
    let base = MovingBlock::own(world.with(state, EXTENDED, false), pos, piston.facing, false);
    let shell = piston.moving_cell(world);
    let start = moving::launch(world, pos, shell, base, UpdateFlags::QUIET, reason);
    world.caused_by(start, |world| {
        world.update_neighbors(pos, shell);
        world.update_shapes(pos, shell);
        if !piston.is_sticky() || !pull(world, pos, piston, may_pull) {
            world.set(head, StateId::AIR, UpdateFlags::ALL, drawn_in(pos));
        }
    });
}

fn drawn_in(piston: BlockPos) -> Reason {
    RULE.because("the piston at {pos} drew its head in").at(piston)
}

/// Whether it has dealt with the head's cell.
fn pull(world: &mut Context, pos: BlockPos, piston: Piston, may_pull: bool) -> bool {
    let (head, load) = (pos + piston.facing, pos + piston.facing + piston.facing);
    let left_behind = RULE.because("the pulse was too short, so the block at {pos} is left behind").at(load);
    if world.moving_block(load).is_some_and(|block| block.extending && block.facing == piston.facing) {
        world.refuse(pos, left_behind);
        moving::cut_short(world, load);
        return true;
    }
    if world.state(load).is_air() {
        return false;
    }
    if !may_pull {
        world.refuse(pos, left_behind);
        return false;
    }
    let is_movable = push::can_pull(world, pos, piston.facing);
    if is_movable && world.behaviour_at(head) == Behaviour::PistonHead {
        world.set(head, StateId::AIR, UpdateFlags::QUIET, drawn_in(pos));
    }
    match push::plan(world, pos, piston.facing, false) {
        Ok(push) => shift(world, pos, piston, &push, false),
        Err(refusal) => world.refuse(pos, refusal),
    }
    is_movable
}

fn shift(world: &mut Context, pos: BlockPos, piston: Piston, push: &Push, extending: bool) {
    let (facing, head) = (piston.facing, pos + piston.facing);
    let toward = if extending { facing } else { facing.opposite() };
    let load: Vec<_> = push.moved.iter().map(|&cell| (cell, world.get(cell))).collect();
    let broken: Vec<_> = push.broken.iter().rev().map(|&cell| crush(world, cell, pos)).collect();

    let (plain_shell, mut changes) = (Piston { kind: PistonType::Normal, ..piston }.moving_cell(world), Vec::new());
    let text = if extending {
        "{block} pushed here by the piston at {pos}"
    } else {
        "{block} pulled here by the piston at {pos}"
    };
    for &(cell, state) in load.iter().rev() {
        let block = MovingBlock { is_piston: false, ..MovingBlock::own(state, pos, facing, extending) };
        let (cell, reason) = (cell + toward, RULE.because(text).block(state).at(pos));
        changes.push((cell, moving::launch(world, cell, plain_shell, block, UpdateFlags::MOVED, reason)));
    }
    let head_state = extending.then(|| piston.head(world));
    if let Some(state) = head_state {
        let (block, shell) = (MovingBlock::own(state, pos, facing, true), piston.moving_cell(world));
        let reason = RULE.because("the piston at {pos} put its head out").at(pos);
        changes.push((head, moving::launch(world, head, shell, block, UpdateFlags::MOVED, reason)));
    }

    let left = load.iter().copied().filter(|(cell, _)| changes.iter().all(|(filled, _)| filled != cell)).collect();
    changes.extend(vacate(world, left, pos).into_iter().map(|(cell, _, change)| (cell, change)));
    for (cell, state, change) in broken {
        world.caused_by(change, |world| {
            world.announce_removal(cell, state);
            world.update_indirect_shapes(cell, state);
            world.update_neighbors(cell, state);
        });
    }
    for (cell, state) in load.into_iter().rev().chain(head_state.map(|state| (head, state))) {
        let change = changes.iter().find(|(changed, _)| *changed == cell).and_then(|(_, change)| *change);
        world.caused_by(change, |world| world.update_neighbors(cell, state));
    }
}

fn crush(world: &mut Context, cell: BlockPos, piston: BlockPos) -> Cleared {
    let state = world.get(cell);
    nature::drop_block(world, cell, state);
    let reason = RULE.because("broken by the piston at {pos}: {block} has the push reaction destroy");
    (cell, state, world.set(cell, StateId::AIR, UpdateFlags::QUIET, reason.at(piston).block(state)))
}

/// Empties the cells that nothing moves into. All are written before any neighbour hears.
fn vacate(world: &mut Context, mut cells: Vec<(BlockPos, StateId)>, piston: BlockPos) -> Vec<Cleared> {
    in_hash_order(&mut cells, |(cell, _)| *cell);
    let reason = RULE.because("{block} moved away by the piston at {pos}").at(piston);
    let clear = |(cell, state)| {
        (cell, state, world.set(cell, StateId::AIR, UpdateFlags::QUIET | UpdateFlags::MOVED, reason.block(state)))
    };
    let cleared: Vec<Cleared> = cells.into_iter().map(clear).collect();
    for &(cell, state, change) in &cleared {
        world.caused_by(change, |world| {
            world.update_indirect_shapes(cell, state);
            world.update_shapes(cell, StateId::AIR);
        });
    }
    cleared
}
