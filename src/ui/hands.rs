//! Breaking, placing and using the cell that the viewer points at.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::hotbar::{Holding, Hotbar, brief};
use super::inventory::Carried;
use super::keys;
use crate::block::{Behaviour, BlockState, Registry, Tag};
use crate::engine::{Snapshot, Viewer};
use crate::geom::{BlockPos, Direction, Pose, cell_of, spaced};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::Action;
use crate::sim::entities::Player;
use crate::sim::hands::{self, Act, Click, Held, Mode, Placement};
use crate::text::Diagnostic;
use crate::world::{Hit, TICK};

const SURVIVAL_REACH: f64 = 5.0;
/// Far enough to point at anything whose face can be made out.
const INSTANT_REACH: f64 = 96.0;
/// A large build in the void is first seen from afar.
const VOID_REACH: f64 = 400.0;
/// A held key repeats faster than anyone means to build.
const PAUSE: Duration = Duration::from_millis(110);

pub struct Hands {
    pub hotbar: Hotbar,
    pub carried: Carried,
    mode: Mode,
    /// The hotbar that creative mode left, or the other way round.
    spare: Option<Hotbar>,
    /// What the engine was last given to keep.
    kept: (Mode, Hotbar),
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
    /// As the viewer last left them.
    pub fn new(viewer: &Viewer, snapshot: &Snapshot) -> Self {
        let (kit, registry) = (viewer.kit(), snapshot.registry());
        let mode = kit.as_ref().and_then(|kit| kit.mode.parse().ok()).unwrap_or_default();
        let hotbar = kit.map_or_else(|| Hotbar::new(mode, registry), |kit| Hotbar::of_kit(&kit, registry));
        let mut carried = Carried::default();
        carried.update(snapshot, &viewer.identity().name);
        Self { kept: (mode, hotbar.clone()), hotbar, carried, mode, spare: None, mining: None, acted: None }
    }

    /// Has the mode and the hotbar saved with the world, if they have changed.
    pub fn keep(&mut self, viewer: &Viewer, registry: &Registry) {
        if self.kept.0 != self.mode || self.kept.1 != self.hotbar {
            self.kept = (self.mode, self.hotbar.clone());
            viewer.keep_kit(self.hotbar.kit(self.mode, registry));
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn is_creative(&self) -> bool {
        matches!(self.mode, Mode::Instant | Mode::Spectator)
    }

    pub fn set_mode(&mut self, mode: Mode, registry: &Registry) {
        if self.is_creative() != matches!(mode, Mode::Instant | Mode::Spectator) {
            self.hotbar = self.spare.replace(self.hotbar.clone()).unwrap_or_else(|| Hotbar::new(mode, registry));
        }
        (self.mode, self.mining) = (mode, None);
        let carried = self.carried.stacks().to_vec();
        self.restock(&carried, registry);
    }

    /// Follows what the viewer carries, and says what they have picked up.
    pub fn take_stock(&mut self, snapshot: &Snapshot, player: &str) -> Option<String> {
        let gained = self.carried.update(snapshot, player)?;
        self.restock(&gained, snapshot.registry());
        (!gained.is_empty() && !self.is_creative()).then(|| format!("picked up {}", gained.iter().join(", ")))
    }

    /// Frees the slots of the items that are used up, and gives them to `new`.
    fn restock(&mut self, new: &[Stack], registry: &Registry) {
        if !self.is_creative() {
            self.hotbar.retain(|item| self.carried.count_of(item, registry) != Some(0));
            for stack in new {
                self.hotbar.stow(Holding::of(stack, registry));
            }
        }
    }

    pub fn reach(&self, snapshot: &Snapshot) -> f64 {
        match self.mode {
            Mode::Instant | Mode::Spectator if snapshot.world.is_void() => VOID_REACH,
            Mode::Instant | Mode::Spectator => INSTANT_REACH,
            _ => SURVIVAL_REACH,
        }
    }

    fn tool(&self) -> Held {
        match self.hotbar.held() {
            Some(Holding::Tool(tool)) => *tool,
            Some(Holding::Item(stack)) => Held::of(&stack.item).unwrap_or_default(),
            _ => Held::default(),
        }
    }

    /// How many the viewer has, in a mode where that matters.
    pub fn count_of(&self, item: &Holding, registry: &Registry) -> Option<u32> {
        self.carried.count_of(item, registry).filter(|_| !self.is_creative())
    }

    /// Why the block being broken will drop nothing, if it will not.
    pub fn caveat(&self, snapshot: &Snapshot) -> Option<String> {
        let pos = self.mining.as_ref()?.pos;
        let verdict = hands::harvests(pos, snapshot.state(pos)?, self.tool(), snapshot.sim.rules().rule_set);
        let tools = keys::Action::Picker.key();
        (!verdict.holds).then(|| format!("{}; {tools} has tools", verdict.reason.text(snapshot.registry())))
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
        if self.is_creative() {
            return if self.is_hasty(pos, site.is_aimed()) { Ok(()) } else { self.mine(pos, viewer) };
        }
        let eye = cell_of(Pose::standing(body.feet, 0.0, 0.0).eye);
        let underwater = snapshot.state(eye).is_some_and(|state| state.fluid.is_some());
        let ticks = hands::ticks_to_break(
            state,
            self.tool(),
            snapshot.sim.rules().rule_set,
            underwater,
            !body.on_ground && !body.flying,
        );
        match ticks.filter(|_| hands::may_break(pos, state, self.tool(), self.mode).holds) {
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
        if self.mode == Mode::Spectator {
            return Err(Diagnostic::new("a spectator cannot place blocks"));
        }
        let state = match self.hotbar.held() {
            Some(Holding::Block(state)) => *state,
            Some(Holding::Item(_)) => return self.right_click(site, look, true, snapshot, viewer),
            _ => {
                let lists = format!("{} lists them", keys::Action::Picker.key());
                return Err(Diagnostic::new("you hold no block").help(lists));
            }
        };
        let registry = snapshot.registry();
        let mut placement = match site {
            Site::Against(hit) => {
                let click = Click { point: hit.point, look, ..Click::on(hit.pos, hit.face) };
                Placement::of_click(&snapshot.sim, &click, state)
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
        placement.payer = self.payer(viewer);
        let half = if placement.upper { " upper" } else { "" };
        let against = placement.face.map(|face| format!(" {face}{half}")).unwrap_or_default();
        let line = format!("place {} {}{against}", spaced(pos), brief(state, registry));
        viewer.act(Action::Hands(Act::Place(placement)), &line)
    }

    /// Whose inventory gives and takes items. In creative mode they come from nowhere.
    pub fn payer(&self, viewer: &Viewer) -> Option<Arc<str>> {
        (!self.is_creative()).then(|| Arc::clone(&viewer.identity().name))
    }

    /// Uses the block, or else the item in hand on it. A sneaking player uses only the item.
    pub fn right_click(
        &self,
        site: Site,
        look: Pose,
        is_sneaking: bool,
        snapshot: &Snapshot,
        viewer: &Viewer,
    ) -> Result<(), Diagnostic> {
        let registry = snapshot.registry();
        let Some(state) = snapshot.state(site.pointed()) else { return Ok(()) };
        let takes_blocks = state.block.has(Tag::NoScreen);
        if wants_use(state) && !takes_blocks && !is_sneaking {
            return viewer.command_quietly(&format!("use {}", spaced(site.pointed())));
        }
        // Blocks have a key of their own, so one in hand counts only for what takes it in, such as a pot.
        let held =
            self.hotbar.held().filter(|held| !matches!(held, Holding::Block(_)) || takes_blocks && site.is_aimed());
        let held = held.and_then(|held| held.stack(registry));
        let behaviour = held.as_ref().map(|stack| registry.items().facts(&stack.item).behaviour);
        let dips = site.is_aimed() && matches!(behaviour, Some(ItemBehaviour::Bucket | ItemBehaviour::GlassBottle));
        let dipped = dips.then(|| Click::aimed(&snapshot.world, registry, look, self.reach(snapshot), held.clone()));
        let click = dipped.flatten().unwrap_or_else(|| match site {
            Site::Against(hit) => Click { point: hit.point, is_aimed: true, ..Click::on(hit.pos, hit.face) },
            Site::Cell(pos) => Click::on(pos, Direction::Up),
        });
        let sneak = if is_sneaking { " sneak" } else { "" };
        let with = held.as_ref().map(|stack| format!(" {} {}{sneak}", stack.as_argument(), click.face));
        let line = format!("use {}{}", spaced(click.pos), with.unwrap_or_default());
        let click = Click { look, is_sneaking, mode: self.mode, held, payer: self.payer(viewer), ..click };
        viewer.act(Action::Hands(Act::Use(Box::new(click))), &line)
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
    state.block.has(Tag::NoScreen)
        || matches!(
            state.block.behaviour,
            Button | Comparator | DaylightDetector | Door | FenceGate | Lever | NoteBlock | Repeater | Trapdoor
        )
}
