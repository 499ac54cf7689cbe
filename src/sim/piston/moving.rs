//! Blocks on their way from one cell to the next. They land in the order they set out.

use fastnbt::Value;
use glam::DVec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{RULE, head};
use crate::block::{Behaviour, Registry, StateId};
use crate::geom::{Aabb, BlockBox, BlockPos, Direction};
use crate::sim::in_flight::Named;
use crate::sim::updates::SIDES;
use crate::sim::{EventId, Flags, Reason, Simulation, bodies, nature};

/// The ticks in which a block covers its cell's width. It lands in the one after.
const TRAVEL: u8 = 2;
/// The speed that moving slime gives a body, in blocks a tick.
const FLING: f64 = 1.0;

/// What a `moving_piston` cell is about to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MovingBlock {
    pub state: StateId,
    pub piston: BlockPos,
    /// The piston's.
    pub facing: Direction,
    pub extending: bool,
    /// It is the piston's own head or base.
    pub is_piston: bool,
    /// How many ticks it has travelled, up to 2.
    pub age: u8,
    /// The tick in which it last did.
    pub(super) moved_at: u64,
    pub cause: Option<EventId>,
}

impl MovingBlock {
    pub(super) fn own(state: StateId, piston: BlockPos, facing: Direction, extending: bool) -> Self {
        Self { state, piston, facing, extending, is_piston: true, age: 0, moved_at: 0, cause: None }
    }

    pub fn heading(&self) -> Direction {
        if self.extending { self.facing } else { self.facing.opposite() }
    }

    /// From where it will land to where it is.
    fn lag(&self) -> DVec3 {
        self.heading().offset().as_dvec3() * (f64::from(self.age) / f64::from(TRAVEL) - 1.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Blocks {
    /// Each with its number in the order of setting out.
    cells: FxHashMap<BlockPos, (u64, MovingBlock)>,
    launched: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pos: BlockPos,
    block: Named,
    piston: BlockPos,
    facing: Direction,
    extending: bool,
    is_piston: bool,
    age: u8,
    moved_at: u64,
}

impl Blocks {
    pub fn get(&self, pos: BlockPos) -> Option<&MovingBlock> {
        self.cells.get(&pos).map(|(_, block)| block)
    }

    pub fn remove(&mut self, pos: BlockPos) -> Option<MovingBlock> {
        self.cells.remove(&pos).map(|(_, block)| block)
    }

    fn insert(&mut self, pos: BlockPos, block: MovingBlock) {
        self.launched += 1;
        self.cells.insert(pos, (self.launched, block));
    }

    fn in_order(&self) -> impl Iterator<Item = (BlockPos, &MovingBlock)> {
        self.cells.iter().sorted_unstable_by_key(|(_, (number, _))| *number).map(|(pos, (_, block))| (*pos, block))
    }

    pub fn save(&self, registry: &Registry) -> Vec<Saved> {
        let save = |(pos, block): (BlockPos, &MovingBlock)| {
            let MovingBlock { state, piston, facing, extending, is_piston, age, moved_at, .. } = *block;
            Saved { pos, block: Named::of(state, registry), piston, facing, extending, is_piston, age, moved_at }
        };
        self.in_order().map(save).collect()
    }

    pub fn load(saved: Vec<Saved>, registry: &Registry) -> Self {
        let mut blocks = Self::default();
        for Saved { pos, block, piston, facing, extending, is_piston, age, moved_at } in saved {
            let state = block.state(registry);
            blocks.insert(pos, MovingBlock { state, piston, facing, extending, is_piston, age, moved_at, cause: None });
        }
        blocks
    }
}

impl Simulation {
    pub fn moving_block(&self, pos: BlockPos) -> Option<MovingBlock> {
        self.pistons.moving.get(pos).copied()
    }

    /// The state that shapes one side of a cell. That of a `moving_piston` is whatever is passing through it, which is
    /// why dust survives on a piston that retracts downward.
    #[inline]
    pub(in crate::sim) fn face(&self, pos: BlockPos, side: Direction) -> StateId {
        let own = self.get(pos);
        if self.part(own).behaviour != Behaviour::MovingPiston {
            return own;
        }
        match self.pistons.moving.get(pos) {
            Some(block) if block.age >= TRAVEL => block.state,
            Some(block) if block.is_piston && !block.extending => self.with_flag(block.state, "extended", true),
            Some(block) if block.age > 0 && block.heading() == side.opposite() => {
                if self.registry[block.state].shape.is_full() { block.state } else { own }
            }
            _ => own,
        }
    }

    /// What to draw for the `moving_piston` cells: each state, with the place of its cell's lowest corner.
    pub fn moving_blocks(&self) -> Vec<(DVec3, StateId)> {
        let mut drawn = Vec::new();
        for (pos, block) in self.pistons.moving.in_order() {
            let is_base = block.is_piston && !block.extending;
            if is_base {
                drawn.push((pos.as_dvec3(), self.with_flag(block.state, "extended", true)));
            }
            let state = if is_base { head::of(self, self.part(block.state)) } else { block.state };
            // A full arm would stick out of the back of its piston.
            let is_short = block.is_piston && if is_base { block.age > 0 } else { block.age < TRAVEL };
            let state = if is_short { self.with_flag(state, "short", true) } else { state };
            drawn.push((pos.as_dvec3() + block.lag(), state));
        }
        drawn
    }
}

pub fn launch(
    sim: &mut Simulation,
    pos: BlockPos,
    shell: StateId,
    block: MovingBlock,
    flags: Flags,
    reason: Reason,
) -> Option<EventId> {
    let cause = sim.set(pos, shell, flags, reason);
    if sim.get(pos) == shell {
        sim.pistons.moving.insert(pos, MovingBlock { cause, ..block });
    }
    cause
}

/// Whether a block pushed this way into `pos` is too early in its travel to be pulled back.
pub fn has_only_set_out(sim: &Simulation, pos: BlockPos, facing: Direction) -> bool {
    sim.pistons.moving.get(pos).is_some_and(|block| {
        let is_early = block.age < TRAVEL || block.moved_at == sim.tick || sim.pistons.before_events;
        block.extending && block.facing == facing && is_early
    })
}

pub(in crate::sim) fn advance(sim: &mut Simulation) {
    for pos in sim.pistons.moving.in_order().map(|(pos, _)| pos).collect_vec() {
        let is_ticking = sim.is_ticking(pos);
        let Some((_, block)) = sim.pistons.moving.cells.get_mut(&pos).filter(|_| is_ticking) else { continue };
        let before = *block;
        if block.age < TRAVEL {
            (block.age, block.moved_at) = (block.age + 1, sim.tick);
            let space = BlockBox::cell(pos).aabb().moved(block.lag());
            if before.extending || !before.is_piston {
                shove(sim, space, before);
            }
        } else if sim.pistons.moving.remove(pos).is_some() && sim.part_at(pos).behaviour == Behaviour::MovingPiston {
            sim.caused_by(before.cause, |sim| land(sim, pos, before));
        }
    }
}

fn shove(sim: &mut Simulation, space: Aabb, block: MovingBlock) {
    if !sim.registry[block.state].shape.colliders.is_empty() {
        let speed = if sim.part(block.state).behaviour == Behaviour::Slime { FLING } else { 0.0 };
        bodies::shove(sim, space, block.heading(), speed);
    }
}

fn land(sim: &mut Simulation, pos: BlockPos, block: MovingBlock) {
    // A moving block stops no body, so one that it lifted has sunk into it since.
    if block.heading() == Direction::Up && (block.extending || !block.is_piston) {
        shove(sim, BlockBox::cell(pos).aabb(), block);
    }
    let text =
        if block.is_piston && !block.extending { "the {block} finished retracting" } else { "{block} moved here" };
    let reason = RULE.because(text).block(block.state);
    let fitted = sim.fit(pos, block.state);
    if fitted == StateId::AIR {
        let change = sim.set(pos, block.state, Flags::QUIET | Flags::MOVED, reason);
        let reason = RULE.because("the {block} cannot stand where it was moved to").block(block.state);
        return sim.caused_by(change, |sim| nature::destroy(sim, pos, reason));
    }
    let dry = if sim.registry[fitted].is("waterlogged") { sim.with_flag(fitted, "waterlogged", false) } else { fitted };
    let change = sim.set(pos, dry, Flags::ALL | Flags::MOVED, reason);
    sim.caused_by(change, |sim| sim.update_cell(pos, dry));
}

/// Lands the block at `pos` at once, if one is moving there. A head vanishes instead.
pub fn cut_short(sim: &mut Simulation, pos: BlockPos) {
    let Some(block) = sim.pistons.moving.remove(pos) else { return };
    let (state, text) = if block.is_piston {
        (StateId::AIR, "the stroke of the piston at {pos} was cut short")
    } else {
        (sim.fit(pos, block.state), "{block} put down early: the stroke of the piston at {pos} was cut short")
    };
    let change = sim.set(pos, state, Flags::ALL, RULE.because(text).block(block.state).at(block.piston));
    sim.caused_by(change, |sim| sim.update_cell(pos, state));
}

/// Takes over a block that the game saved in mid-stroke, and says whether there was one.
pub(in crate::sim) fn adopt(sim: &mut Simulation, pos: BlockPos) -> bool {
    let block = (sim.part_at(pos).behaviour == Behaviour::MovingPiston).then(|| saved_by_game(sim, pos)).flatten();
    block.map(|block| sim.pistons.moving.insert(pos, block)).is_some()
}

fn saved_by_game(sim: &Simulation, pos: BlockPos) -> Option<MovingBlock> {
    let data = sim.world.block_entity(pos)?;
    let Value::Compound(moved) = data.get("blockState")? else { return None };
    let properties = match moved.get("Properties") {
        Some(Value::Compound(pairs)) => {
            pairs.iter().filter_map(|(key, value)| Some((&**key, value.as_str()?))).collect()
        }
        _ => Vec::new(),
    };
    let state = sim.registry.intern(moved.get("Name")?.as_str()?, &properties);
    let flag = |key| sim.block_number(pos, key).is_some_and(|value| value != 0);
    let facing = *SIDES.get(usize::try_from(sim.block_number(pos, "facing")?).ok()?)?;
    let progress = data.get("progress").and_then(Value::as_f64).unwrap_or(0.0);
    let age = (progress.clamp(0.0, 1.0) * f64::from(TRAVEL)) as u8;
    // The game does not save which piston it was.
    Some(MovingBlock { is_piston: flag("source"), age, ..MovingBlock::own(state, pos, facing, flag("extending")) })
}
