//! Blocks on their way from one cell to the next. They land in the order they set out.

use glam::DVec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::base::Stroke;
use super::shove::shove_entities;
use super::{Piston, RULE};
use crate::block::prop::{EXTENDED, SHORT, WATERLOGGED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Phase};
use crate::sim::in_flight::Named;
use crate::sim::saved_state::SavedState;
use crate::sim::updates::SIDES;
use crate::sim::{Context, EventId, Reason, UpdateFlags};
use crate::world::BlockData;

/// The ticks in which a block covers its cell's width. It lands in the one after.
const TRAVEL: u8 = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::MovingPiston], &[], hooks)
    .saving::<MovingBlocks>()
    .every_tick(Phase::AfterBlockEntities, advance);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        forget: Some(|world, pos| _ = world.saved_mut::<MovingBlocks>().remove(pos)),
        loaded: Some(loaded),
        ..Hooks::default()
    }
}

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

    /// It is where it will land, and does so in the next tick.
    pub(super) fn has_arrived(&self) -> bool {
        self.age >= TRAVEL
    }

    /// From where it will land to where it is.
    pub(super) fn lag(&self) -> DVec3 {
        self.heading().offset().as_dvec3() * (f64::from(self.age) / f64::from(TRAVEL) - 1.0)
    }
}

/// Every block in motion, by the cell that it will land in.
#[derive(Clone, Debug, Default)]
struct MovingBlocks {
    /// Each with its number in the order of setting out.
    cells: FxHashMap<BlockPos, (u64, MovingBlock)>,
    launched: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedPistons {
    /// Version 1 of the world file kept pistons' block events here.
    #[serde(default, skip_serializing)]
    events: Vec<(BlockPos, Named, Stroke)>,
    moving: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    pos: BlockPos,
    block: Named,
    piston: BlockPos,
    facing: Direction,
    extending: bool,
    is_piston: bool,
    age: u8,
    moved_at: u64,
}

impl MovingBlocks {
    fn get(&self, pos: BlockPos) -> Option<&MovingBlock> {
        self.cells.get(&pos).map(|(_, block)| block)
    }

    fn remove(&mut self, pos: BlockPos) -> Option<MovingBlock> {
        self.cells.remove(&pos).map(|(_, block)| block)
    }

    fn insert(&mut self, pos: BlockPos, block: MovingBlock) {
        self.launched += 1;
        self.cells.insert(pos, (self.launched, block));
    }

    fn in_order(&self) -> impl Iterator<Item = (BlockPos, &MovingBlock)> {
        self.cells.iter().sorted_unstable_by_key(|(_, (number, _))| *number).map(|(pos, (_, block))| (*pos, block))
    }
}

impl SavedState for MovingBlocks {
    const KEY: &'static str = "pistons";
    type Saved = SavedPistons;

    fn save(&self, world: &Context) -> SavedPistons {
        let registry = world.registry();
        let save = |(pos, block): (BlockPos, &MovingBlock)| {
            let MovingBlock { state, piston, facing, extending, is_piston, age, moved_at, .. } = *block;
            Saved { pos, block: Named::of(state, registry), piston, facing, extending, is_piston, age, moved_at }
        };
        SavedPistons { events: Vec::new(), moving: self.in_order().map(save).collect() }
    }

    fn load(saved: SavedPistons, world: &mut Context) -> Self {
        for (pos, block, stroke) in saved.events {
            world.queue_block_event(pos, block.state(world.registry()), stroke as u8);
        }
        let mut blocks = Self::default();
        for Saved { pos, block, piston, facing, extending, is_piston, age, moved_at } in saved.moving {
            let state = block.state(world.registry());
            blocks.insert(pos, MovingBlock { state, piston, facing, extending, is_piston, age, moved_at, cause: None });
        }
        blocks
    }
}

impl Context {
    pub fn moving_block(&self, pos: BlockPos) -> Option<MovingBlock> {
        self.saved::<MovingBlocks>().get(pos).copied()
    }

    #[inline]
    pub(super) fn has_moving_blocks(&self) -> bool {
        !self.saved::<MovingBlocks>().cells.is_empty()
    }

    /// The state that shapes one side of a cell. That of a `moving_piston` is whatever is passing through it, which is
    /// why dust survives on a piston that retracts downward.
    #[inline]
    pub(in crate::sim) fn face(&self, pos: BlockPos, side: Direction) -> StateId {
        let own = self.get(pos);
        if self.behaviour(own) != Behaviour::MovingPiston {
            return own;
        }
        match self.saved::<MovingBlocks>().get(pos) {
            Some(block) if block.age >= TRAVEL => block.state,
            Some(block) if block.is_piston && !block.extending => self.with(block.state, EXTENDED, true),
            Some(block) if block.age > 0 && block.heading() == side.opposite() => {
                if self.registry()[block.state].shape.is_full() { block.state } else { own }
            }
            _ => own,
        }
    }

    /// What to draw for the `moving_piston` cells: each state, with the place of its cell's lowest corner.
    pub fn moving_blocks(&self) -> Vec<(DVec3, StateId)> {
        let mut drawn = Vec::new();
        for (pos, block) in self.saved::<MovingBlocks>().in_order() {
            let is_base = block.is_piston && !block.extending;
            if is_base {
                drawn.push((pos.as_dvec3(), self.with(block.state, EXTENDED, true)));
            }
            let base = Piston::of(&self.registry()[block.state]).filter(|_| is_base);
            let state = base.map_or(block.state, |base| base.head(self));
            // A full arm would stick out of the back of its piston.
            let is_short = block.is_piston && if is_base { block.age > 0 } else { block.age < TRAVEL };
            let state = if is_short { self.with(state, SHORT, true) } else { state };
            drawn.push((pos.as_dvec3() + block.lag(), state));
        }
        drawn
    }
}

pub fn launch(
    world: &mut Context,
    pos: BlockPos,
    shell: StateId,
    block: MovingBlock,
    flags: UpdateFlags,
    reason: Reason,
) -> Option<EventId> {
    let cause = world.set(pos, shell, flags, reason);
    if world.get(pos) == shell {
        world.saved_mut::<MovingBlocks>().insert(pos, MovingBlock { cause, ..block });
    }
    cause
}

/// Whether a block pushed this way into `pos` is too early in its travel to be pulled back.
pub fn has_only_set_out(world: &Context, pos: BlockPos, facing: Direction) -> bool {
    world.saved::<MovingBlocks>().get(pos).is_some_and(|block| {
        let is_early = block.age < TRAVEL || block.moved_at == world.tick() || world.is_before_block_events();
        block.extending && block.facing == facing && is_early
    })
}

fn advance(world: &mut Context) {
    for pos in world.saved::<MovingBlocks>().in_order().map(|(pos, _)| pos).collect_vec() {
        let Some(before) = world.moving_block(pos).filter(|_| world.is_ticking(pos)) else { continue };
        if before.age < TRAVEL {
            shove_entities(world, pos, before);
            let now = world.tick();
            if let Some((_, block)) = world.saved_mut::<MovingBlocks>().cells.get_mut(&pos) {
                (block.age, block.moved_at) = (block.age + 1, now);
            }
        } else if world.saved_mut::<MovingBlocks>().remove(pos).is_some()
            && world.behaviour_at(pos) == Behaviour::MovingPiston
        {
            world.caused_by(before.cause, |world| land(world, pos, before));
        }
    }
}

fn land(world: &mut Context, pos: BlockPos, block: MovingBlock) {
    let text =
        if block.is_piston && !block.extending { "the {block} finished retracting" } else { "{block} moved here" };
    let reason = RULE.because(text).block(block.state);
    let fitted = world.fit(pos, block.state);
    if fitted == StateId::AIR {
        let change = world.set(pos, block.state, UpdateFlags::QUIET | UpdateFlags::MOVED, reason);
        let reason = RULE.because("the {block} cannot stand where it was moved to").block(block.state);
        return world.caused_by(change, |world| world.destroy(pos, reason));
    }
    let dry = world.with(fitted, WATERLOGGED, false);
    let change = world.set(pos, dry, UpdateFlags::ALL | UpdateFlags::MOVED, reason);
    world.caused_by(change, |world| world.update_cell(pos, dry));
}

/// Lands the block at `pos` at once, if one is moving there. A head vanishes instead.
pub fn cut_short(world: &mut Context, pos: BlockPos) {
    let Some(block) = world.saved_mut::<MovingBlocks>().remove(pos) else { return };
    let (state, text) = if block.is_piston {
        (StateId::AIR, "the stroke of the piston at {pos} was cut short")
    } else {
        (world.fit(pos, block.state), "{block} put down early: the stroke of the piston at {pos} was cut short")
    };
    let change = world.set(pos, state, UpdateFlags::ALL, RULE.because(text).block(block.state).at(block.piston));
    world.caused_by(change, |world| world.update_cell(pos, state));
}

/// Takes over a block that the game saved in mid-stroke, and says whether there was one.
fn loaded(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    let block = saved_by_game(world, pos);
    block.map(|block| world.saved_mut::<MovingBlocks>().insert(pos, block)).is_some()
}

fn saved_by_game(world: &Context, pos: BlockPos) -> Option<MovingBlock> {
    let BlockData::Moving(saved) = &world.block_entity(pos).data else { return None };
    let state = saved.block.as_ref()?.intern(world.registry());
    let facing = *SIDES.get(usize::try_from(saved.facing?).ok()?)?;
    let age = (saved.progress.clamp(0.0, 1.0) * f32::from(TRAVEL)) as u8;
    // The game does not save which piston it was.
    Some(MovingBlock { is_piston: saved.is_piston, age, ..MovingBlock::own(state, pos, facing, saved.extending) })
}
