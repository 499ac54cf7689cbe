//! Breaking, placing and using the cell that the viewer points at.

use std::time::{Duration, Instant};

use super::hotbar::{Hotbar, Item, brief};
use crate::block::{Behaviour, BlockState};
use crate::engine::{Snapshot, Viewer};
use crate::geom::{BlockPos, Pose, cell_of, spaced};
use crate::sim::Action;
use crate::sim::bodies::Player;
use crate::sim::hands::{self, Act, Held, Mode, Placement};
use crate::text::Diagnostic;
use crate::world::Hit;

const SURVIVAL_REACH: f64 = 5.0;
/// Far enough to point at anything whose face can be made out.
const INSTANT_REACH: f64 = 96.0;
/// A held key repeats faster than anyone means to build.
const PAUSE: Duration = Duration::from_millis(110);
const TICK: Duration = Duration::from_millis(50);

pub struct Hands {
    pub hotbar: Hotbar,
    pub mode: Mode,
    mining: Option<Mining>,
    acted: Option<(BlockPos, Instant)>,
}

struct Mining {
    pos: BlockPos,
    began: Instant,
    takes: Duration,
}

/// Where a block is to go.
#[derive(Clone, Copy)]
pub enum Site {
    Against(Hit),
    Cell(BlockPos),
}

impl Hands {
    pub fn new(hotbar: Hotbar) -> Self {
        Self { hotbar, mode: Mode::Instant, mining: None, acted: None }
    }

    pub fn reach(&self) -> f64 {
        if self.mode == Mode::Instant { INSTANT_REACH } else { SURVIVAL_REACH }
    }

    fn tool(&self) -> Held {
        match self.hotbar.held() {
            Item::Tool(tool) => tool,
            Item::Block(_) => Held::default(),
        }
    }

    /// The blocks that the viewer has picked up, with their counts.
    pub fn carried<'a>(snapshot: &'a Snapshot, name: &'a str) -> impl Iterator<Item = (Item, u32)> {
        let items = snapshot.sim.bodies().inventory(name);
        items.filter_map(|(item, count)| Some((Item::Block(hands::block_for_item(snapshot.registry(), item)?), count)))
    }

    /// How many the viewer has, in a mode where that matters.
    pub fn count_of(&self, item: Item, snapshot: &Snapshot, name: &str) -> Option<u32> {
        let Item::Block(state) = item else { return None };
        let block = Item::Block(snapshot.registry()[state].block.default_state);
        let counts = Self::carried(snapshot, name).filter(|(carried, _)| *carried == block).map(|(_, count)| count);
        (self.mode != Mode::Instant).then(|| counts.sum())
    }

    /// True for a key's repeat that has come too soon after an act on another cell, which that act laid bare.
    fn is_hasty(&mut self, pos: BlockPos, is_pointed: bool) -> bool {
        let is_hasty = is_pointed && self.acted.is_some_and(|(last, at)| last != pos && at.elapsed() < PAUSE);
        if !is_hasty {
            self.acted = Some((pos, Instant::now()));
        }
        is_hasty
    }

    /// Breaks the block at once, or starts on it.
    pub fn attack(
        &mut self,
        site: Site,
        body: &Player,
        snapshot: &Snapshot,
        viewer: &Viewer,
    ) -> Result<(), Diagnostic> {
        let pos = site.pointed();
        let Some(state) = snapshot.state(pos).filter(|state| !state.is_air()) else { return Ok(()) };
        if self.mode == Mode::Instant {
            return if self.is_hasty(pos, site.is_aimed()) { Ok(()) } else { self.mine(pos, viewer) };
        }
        let eye = cell_of(Pose::standing(body.feet, 0.0, 0.0).eye);
        let underwater = snapshot.state(eye).is_some_and(|state| state.fluid.is_some());
        match hands::ticks_to_break(state, self.tool(), underwater, !body.on_ground && !body.flying) {
            _ if self.mining.as_ref().is_some_and(|mining| mining.pos == pos) => {}
            Some(ticks) => self.mining = Some(Mining { pos, began: Instant::now(), takes: TICK * ticks }),
            // The rules say why not.
            None => return self.mine(pos, viewer),
        }
        Ok(())
    }

    /// Goes on breaking for as long as the same cell is pointed at, since no terminal can be trusted to say that a key
    /// is still down.
    pub fn keep_mining(&mut self, pointed: Option<BlockPos>, viewer: &Viewer) -> Result<(), Diagnostic> {
        self.mining.take_if(|mining| Some(mining.pos) != pointed);
        let done = self.mining.take_if(|mining| mining.began.elapsed() >= mining.takes);
        done.map_or(Ok(()), |mining| self.mine(mining.pos, viewer))
    }

    /// From 0 to 1, while a block is being broken.
    pub fn progress(&self) -> Option<f32> {
        self.mining.as_ref().map(|mining| mining.began.elapsed().div_duration_f32(mining.takes).min(1.0))
    }

    fn mine(&self, pos: BlockPos, viewer: &Viewer) -> Result<(), Diagnostic> {
        let line = match self.mode {
            Mode::Instant => format!("setblock {} air", spaced(pos)),
            _ => format!("mine {} {}", spaced(pos), self.tool()),
        };
        viewer.act(Action::Hands(Act::Mine { pos, held: self.tool(), mode: self.mode }), &line)
    }

    pub fn place(&mut self, site: Site, look: Pose, snapshot: &Snapshot, viewer: &Viewer) -> Result<(), Diagnostic> {
        let Item::Block(state) = self.hotbar.held() else {
            return Err(Diagnostic::new("that is a tool").help("choose a block with e, or 1 to 9"));
        };
        let registry = snapshot.registry();
        let mut placement = match site {
            Site::Against(hit) => {
                Placement::against(&snapshot.world, registry, hit.pos, hit.face, hit.point, state, look)
            }
            Site::Cell(pos) => Placement::new(pos, state, look),
        };
        let (pos, block) = (placement.pos, &registry[state]);
        let mut colliders = block.shape.colliders.iter().map(|collider| collider.moved(pos.as_dvec3()));
        if site.is_aimed() && colliders.any(|collider| collider.overlaps(Player::bounds_at(look.feet()))) {
            return Err(Diagnostic::new("you are standing there"));
        }
        if self.is_hasty(site.pointed(), site.is_aimed()) {
            return Ok(());
        }
        let default = &registry[block.block.default_state];
        let chosen = block.properties().filter(|(key, value)| default.get(key) != Some(value));
        placement.fixed = chosen.map(|(key, _)| key.to_owned()).collect();
        placement.payer = (self.mode != Mode::Instant).then(|| viewer.identity().name.clone());
        let half = if placement.upper { " upper" } else { "" };
        let against = placement.face.map(|face| format!(" {face}{half}")).unwrap_or_default();
        let line = format!("place {} {}{against}", spaced(pos), brief(state, registry));
        viewer.act(Action::Hands(Act::Place(placement)), &line)
    }
}

impl Site {
    pub fn pointed(self) -> BlockPos {
        match self {
            Self::Against(hit) => hit.pos,
            Self::Cell(pos) => pos,
        }
    }

    fn is_aimed(self) -> bool {
        matches!(self, Self::Against(_))
    }
}

/// Whether a right click on the block is meant for it, rather than to build against it.
pub fn wants_use(state: &BlockState) -> bool {
    use Behaviour::{Button, Comparator, DaylightDetector, Door, FenceGate, Lever, NoteBlock, Repeater, Trapdoor};
    matches!(
        state.block.behaviour,
        Button | Comparator | DaylightDetector | Door | FenceGate | Lever | NoteBlock | Repeater | Trapdoor
    )
}
