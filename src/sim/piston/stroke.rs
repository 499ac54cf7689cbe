//! Setting blocks in motion. Every write and update here is in the game's order, which fast doors depend on.

use super::moving::{self, MovingBlock};
use super::{Push, RULE, head, push};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::redstone::{in_hash_order, reshape_diagonals};
use crate::sim::{EventId, Flags, Part, Reason, Simulation, nature};

/// A cell that a stroke emptied, what it held, and the event that emptied it.
type Cleared = (BlockPos, StateId, Option<EventId>);

pub fn extend(sim: &mut Simulation, pos: BlockPos, state: StateId, reason: Reason) {
    let piston = sim.part(state);
    match push::plan(sim, pos, piston.facing, true) {
        Err(refusal) => sim.refuse(pos, refusal),
        Ok(push) => {
            // The piston's own state changes last, so this stands for it in the causes of what it moves.
            let start = sim.note(pos, reason);
            sim.caused_by(Some(start), |sim| shift(sim, pos, piston, &push, true));
            sim.set(pos, sim.with_flag(state, "extended", true), Flags::ALL | Flags::MOVED, reason);
        }
    }
}

pub fn retract(sim: &mut Simulation, pos: BlockPos, state: StateId, may_pull: bool, reason: Reason) {
    let piston = sim.part(state);
    let head = pos + piston.facing;
    moving::cut_short(sim, head);
    let base = MovingBlock::own(sim.with_flag(state, "extended", false), pos, piston.facing, false);
    let shell = shell(sim, piston.facing, head::kind(piston));
    let start = moving::launch(sim, pos, shell, base, Flags::QUIET, reason);
    sim.caused_by(start, |sim| {
        sim.update_neighbors(pos, shell);
        sim.update_shapes(pos, shell);
        if piston.behaviour != Behaviour::StickyPiston || !pull(sim, pos, piston, may_pull) {
            sim.set(head, StateId::AIR, Flags::ALL, drawn_in(pos));
        }
    });
}

fn drawn_in(piston: BlockPos) -> Reason {
    RULE.because("the piston at {pos} drew its head in").at(piston)
}

/// Whether it has dealt with the head's cell.
fn pull(sim: &mut Simulation, pos: BlockPos, piston: Part, may_pull: bool) -> bool {
    let (head, load) = (pos + piston.facing, pos + piston.facing + piston.facing);
    let left_behind = RULE.because("the pulse was too short, so the block at {pos} is left behind").at(load);
    if sim.pistons.moving.get(load).is_some_and(|block| block.extending && block.facing == piston.facing) {
        sim.refuse(pos, left_behind);
        moving::cut_short(sim, load);
        return true;
    }
    if sim.state(load).is_air() {
        return false;
    }
    if !may_pull {
        sim.refuse(pos, left_behind);
        return false;
    }
    let is_movable = push::can_pull(sim, pos, piston.facing);
    if is_movable && sim.part_at(head).behaviour == Behaviour::PistonHead {
        sim.set(head, StateId::AIR, Flags::QUIET, drawn_in(pos));
    }
    match push::plan(sim, pos, piston.facing, false) {
        Ok(push) => shift(sim, pos, piston, &push, false),
        Err(refusal) => sim.refuse(pos, refusal),
    }
    is_movable
}

/// The block that fills a cell while another moves into it.
fn shell(sim: &Simulation, facing: Direction, kind: &str) -> StateId {
    sim.registry.intern("minecraft:moving_piston", &[("facing", facing.name()), ("type", kind)])
}

fn shift(sim: &mut Simulation, pos: BlockPos, piston: Part, push: &Push, extending: bool) {
    let (facing, head) = (piston.facing, pos + piston.facing);
    let toward = if extending { facing } else { facing.opposite() };
    let load: Vec<_> = push.moved.iter().map(|&cell| (cell, sim.get(cell))).collect();
    let broken: Vec<_> = push.broken.iter().rev().map(|&cell| crush(sim, cell, pos)).collect();

    let (plain_shell, mut changes) = (shell(sim, facing, "normal"), Vec::new());
    let text = if extending {
        "{block} pushed here by the piston at {pos}"
    } else {
        "{block} pulled here by the piston at {pos}"
    };
    for &(cell, state) in load.iter().rev() {
        let block = MovingBlock { is_piston: false, ..MovingBlock::own(state, pos, facing, extending) };
        let (cell, reason) = (cell + toward, RULE.because(text).block(state).at(pos));
        changes.push((cell, moving::launch(sim, cell, plain_shell, block, Flags::MOVED, reason)));
    }
    let head_state = extending.then(|| head::of(sim, piston));
    if let Some(state) = head_state {
        let (block, shell) = (MovingBlock::own(state, pos, facing, true), shell(sim, facing, head::kind(piston)));
        let reason = RULE.because("the piston at {pos} put its head out").at(pos);
        changes.push((head, moving::launch(sim, head, shell, block, Flags::MOVED, reason)));
    }

    let left = load.iter().copied().filter(|(cell, _)| changes.iter().all(|(filled, _)| filled != cell)).collect();
    changes.extend(vacate(sim, left, pos).into_iter().map(|(cell, _, change)| (cell, change)));
    for (cell, state, change) in broken {
        sim.caused_by(change, |sim| {
            sim.announce_removal(cell, state, false);
            reshape_diagonals(sim, cell, state);
            sim.update_neighbors(cell, state);
        });
    }
    for (cell, state) in load.into_iter().rev().chain(head_state.map(|state| (head, state))) {
        let change = changes.iter().find(|(changed, _)| *changed == cell).and_then(|(_, change)| *change);
        sim.caused_by(change, |sim| sim.update_neighbors(cell, state));
    }
}

fn crush(sim: &mut Simulation, cell: BlockPos, piston: BlockPos) -> Cleared {
    let state = sim.get(cell);
    nature::drop_block(sim, cell, state);
    let reason = RULE.because("broken by the piston at {pos}: {block} has the push reaction destroy");
    (cell, state, sim.set(cell, StateId::AIR, Flags::QUIET, reason.at(piston).block(state)))
}

/// Empties the cells that nothing moves into. All are written before any neighbour hears.
fn vacate(sim: &mut Simulation, mut cells: Vec<(BlockPos, StateId)>, piston: BlockPos) -> Vec<Cleared> {
    in_hash_order(&mut cells, |(cell, _)| *cell);
    let reason = RULE.because("{block} moved away by the piston at {pos}").at(piston);
    let clear =
        |(cell, state)| (cell, state, sim.set(cell, StateId::AIR, Flags::QUIET | Flags::MOVED, reason.block(state)));
    let cleared: Vec<Cleared> = cells.into_iter().map(clear).collect();
    for &(cell, state, change) in &cleared {
        sim.caused_by(change, |sim| {
            reshape_diagonals(sim, cell, state);
            sim.update_shapes(cell, StateId::AIR);
        });
    }
    cleared
}
