//! What a component is, and the hooks by which the core calls it.

use glam::DVec3;

use super::hands::{Click, Placement};
use super::saved_state::{SavedState, StateCodec};
use super::{Context, Reason, Rule};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::model::Faces;
use crate::world::BlockEntity;

/// Declares each module and lists its `COMPONENT`, so that registering a component takes one line.
macro_rules! components {
    ($($visibility:vis $module:ident),+ $(,)?) => {
        $($visibility mod $module;)+
        pub(in crate::sim) const COMPONENTS: &[$crate::sim::component::Component] = &[$($module::COMPONENT),+];
    };
}
pub(super) use components;

/// The rules of one kind of block, such as the repeater. The core of the simulation knows blocks only through these.
#[derive(Clone, Copy)]
pub(super) struct Component {
    pub blocks: Blocks,
    /// The names under which its events are recorded.
    pub rules: &'static [Rule],
    pub saved_state: Option<StateCodec>,
    pub chunk_joined: Option<fn(&mut Context, ChunkPos)>,
    pub phases: [Option<fn(&mut Context)>; Phase::COUNT],
}

/// The states that a component runs, and its hooks for each. They are asked for once a state.
#[derive(Clone, Copy)]
pub(super) enum Blocks {
    With(&'static [Behaviour], fn(&BlockState) -> Hooks),
    Shared(fn(&BlockState) -> Option<Hooks>),
}

impl Component {
    /// Runs the blocks whose definitions name one of these behaviours.
    pub const fn new(
        behaviours: &'static [Behaviour],
        rules: &'static [Rule],
        hooks: fn(&BlockState) -> Hooks,
    ) -> Self {
        Self {
            blocks: Blocks::With(behaviours, hooks),
            rules,
            saved_state: None,
            chunk_joined: None,
            phases: [None; Phase::COUNT],
        }
    }

    /// A rule that blocks of many behaviours share, such as being waterlogged. Its hooks run before their own.
    pub const fn shared(rules: &'static [Rule], hooks: fn(&BlockState) -> Option<Hooks>) -> Self {
        Self {
            blocks: Blocks::Shared(hooks),
            rules,
            saved_state: None,
            chunk_joined: None,
            phases: [None; Phase::COUNT],
        }
    }

    /// Gives it one `T` for the whole world, which is saved and rewound with it. See [`Context::saved`].
    pub const fn saving<T: SavedState>(mut self) -> Self {
        self.saved_state = Some(StateCodec::of::<T>());
        self
    }

    /// Has `run` called for each chunk that joins the world.
    pub const fn for_each_chunk(mut self, run: fn(&mut Context, ChunkPos)) -> Self {
        self.chunk_joined = Some(run);
        self
    }

    /// Has `run` called once in every tick.
    pub const fn every_tick(mut self, phase: Phase, run: fn(&mut Context)) -> Self {
        self.phases[phase as usize] = Some(run);
        self
    }
}

/// A moment in a tick at which a component can do work that belongs to no one cell.
#[derive(Clone, Copy, Debug)]
pub(super) enum Phase {
    /// The tick's number and the time of day are still those of the tick before.
    BeforeClock,
    AfterScheduledTicks,
    AfterBlockEntities,
}

impl Phase {
    pub const COUNT: usize = Self::AfterBlockEntities as usize + 1;
}

pub(super) type Hook<T = ()> = fn(&mut Context, BlockPos, StateId) -> T;
pub(super) type HookWith<A, T = ()> = fn(&mut Context, BlockPos, StateId, A) -> T;
pub(super) type ShapeHook = fn(&mut Context, BlockPos, StateId, Direction, StateId) -> Option<(StateId, Reason)>;
pub(super) type StrengthHook = fn(&Context, BlockPos, StateId, Direction) -> u8;
pub(super) type ClickHook = fn(&mut Context, BlockPos, StateId, &mut Click) -> bool;
pub(super) type PlacingHook = fn(&mut Context, &Placement, StateId) -> Result<StateId, Reason>;
pub(super) type StackingHook = fn(&Context, &Placement, StateId) -> Option<StateId>;
pub(super) type SpillHook = fn(&mut Context, BlockPos, StateId, &BlockEntity);
pub(super) type Query<T> = fn(&Context, BlockPos, StateId) -> T;

/// What one component does for one block state. Each hook is given the world, the cell and its state first.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub(super) struct Hooks {
    /// The cell took this state. The argument is the state that it had, which may be of the same block.
    pub placed: Option<HookWith<StateId>>,
    /// The block left the cell. The argument says whether a piston took it.
    pub removed: Option<HookWith<bool>>,
    /// The block left the cell, even by a write of which no rule hears. This is for dropping saved state only.
    pub forget: Option<fn(&mut Context, BlockPos)>,
    /// The block left the cell, and this was its block entity.
    pub spill: Option<SpillHook>,
    /// The block came with data from a save or a command. The answer is whether it took over something under way.
    pub loaded: Option<Hook<bool>>,

    /// A neighbour update. The argument is the block that sent it.
    pub neighbor: Option<HookWith<StateId>>,
    /// The neighbour on that side took that state. The answer is the state to take; air breaks the block.
    pub shape: Option<ShapeHook>,
    /// The only sides on which `shape` ever does anything, if it is not all of them. This only saves time.
    pub shape_sides: Option<Faces>,
    /// Sends shape updates to cells other than its six neighbours, whenever the state comes or goes.
    pub indirect_shapes: Option<Hook>,

    /// A tick that was asked for with [`Context::schedule`].
    pub tick: Option<Hook>,
    pub fluid_tick: Option<Hook>,
    /// Only states that have this are ever rolled.
    pub random_tick: Option<Hook>,
    /// Runs each tick until it answers `false`, and again once the cell or an inventory beside it changes.
    pub block_entity_tick: Option<Hook<bool>>,
    /// An event that was asked for with [`Context::queue_block_event`].
    pub block_event: Option<HookWith<u8>>,

    pub entity_inside: Option<Hook>,
    pub projectile_hit: Option<HookWith<Hit>>,
    /// A right click. The answer is whether the block takes it.
    pub used: Option<Hook<bool>>,
    /// The same with the hand that clicks, be it empty. It is tried before `used`.
    pub used_with_item: Option<ClickHook>,
    /// It is given bone meal. The answer is whether that is used up.
    pub fertilized: Option<Hook<bool>>,
    /// Shears are used on it. The answer is whether they cut anything.
    pub sheared: Option<Hook<bool>>,

    /// What it would lack in this cell, beyond the `support` in its definition.
    pub lacks: Option<Hook<Option<Reason>>>,
    /// A player is placing it. The answer is the state to write, or why there is none.
    pub placing: Option<PlacingHook>,
    /// A player places another of its kind into its cell. The answer is the state that holds both.
    pub stacked: Option<StackingHook>,

    /// The redstone power that it gives.
    pub output: Output,
    /// The strength that it gives toward one side, where that is not all in its state. It is asked only for the sides
    /// of `output`, and only if `output` has some strength.
    pub strength: Option<StrengthHook>,
    /// Where it takes power from. The debugger follows this; the rule itself still reads its power.
    pub input: Input,
    /// The other cells whose changes it answers to, which the debugger also follows.
    pub watches: Option<Query<Vec<BlockPos>>>,
    /// What a comparator reads from it.
    pub reading: Option<Query<u8>>,

    /// It is updated when the reading of a block behind it changes.
    pub reads_blocks: bool,
    /// Hoppers can reach into it.
    pub holds_items: bool,
    /// How its slots treat hoppers, and what follows when one is changed.
    pub slots: Option<&'static super::inventory::SlotRules>,
    /// `removed` is called on every change of state, and not only when the block leaves.
    pub is_removed_by_any_change: bool,
    /// A command that sets it does not first fit it to its neighbours.
    pub is_set_as_given: bool,
}

/// Where and how a projectile met a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub point: DVec3,
    pub face: Direction,
    /// An arrow or a trident, which stays in the block.
    pub is_arrow: bool,
    /// A fireball, or anything that has come through fire.
    pub is_burning: bool,
}

/// The redstone power that a state gives out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Output {
    pub strength: u8,
    pub sides: Faces,
    /// The sides on which a conductor passes it on.
    pub strong_sides: Faces,
    /// The sides on which dust turns to face it, whether it is on or off.
    pub dust_sides: Faces,
    pub kind: OutputKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OutputKind {
    #[default]
    Source,
    /// It only carries power, and loses a level on the way to the next wire.
    Wire,
    /// It locks a repeater that it feeds from the side.
    Diode,
}

impl Output {
    /// Full strength, or none.
    pub const fn full_if(is_on: bool) -> u8 {
        if is_on { 15 } else { 0 }
    }

    pub const fn all_sides(strength: u8) -> Self {
        Self {
            strength,
            sides: Faces::ALL,
            strong_sides: Faces::NONE,
            dust_sides: Faces::ALL,
            kind: OutputKind::Source,
        }
    }

    /// Toward one side only, where it also powers a conductor.
    pub const fn toward(side: Direction, strength: u8) -> Self {
        Self { sides: Faces::only(side), ..Self::all_sides(strength) }.strong(side)
    }

    /// A conductor on this side passes the power on.
    pub const fn strong(self, side: Direction) -> Self {
        Self { strong_sides: self.strong_sides.with(side), ..self }
    }
}

/// The places from which a state takes power.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Input {
    pub sides: Faces,
    /// A neighbouring cell whose power also counts, and the sides of that cell at which it does.
    pub other_cell: Option<(Direction, Faces)>,
    /// The sides on which a signal locks or weakens it, and never switches it on.
    pub control_sides: Faces,
}

impl Input {
    pub const ALL_SIDES: Self = Self::sides(Faces::ALL);

    pub const fn sides(sides: Faces) -> Self {
        Self { sides, other_cell: None, control_sides: Faces::NONE }
    }

    /// Power at the neighbouring cell on that side counts too, as the cell above does for a piston.
    pub const fn or_at(self, side: Direction) -> Self {
        Self { other_cell: Some((side, Faces::ALL.without(side.opposite()))), ..self }
    }

    /// Each cell and side at which power counts for a block at `pos`.
    pub fn places(self, pos: BlockPos) -> impl Iterator<Item = (BlockPos, Direction)> {
        let cells = [(pos, self.sides)].into_iter().chain(self.other_cell.map(|(side, sides)| (pos + side, sides)));
        cells.flat_map(|(cell, sides)| {
            super::updates::SIDES.into_iter().filter(move |&side| sides.contains(side)).map(move |side| (cell, side))
        })
    }
}
