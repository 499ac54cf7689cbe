//! Colourings that show one fact of every cell. The 3D view, the slice and the map share them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::{Display, VariantArray};

use crate::block::{BlockState, Coverage, StateId};
use crate::debug::Connections;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, Direction};
use crate::material::PushReaction;
use crate::picture::Rgb;
use crate::sim::entities::Space;
use crate::sim::{Outcome, nature};

/// How many ticks back an update counts as recent.
const RECENT_TICKS: u64 = 100;
/// No more events are looked at for one frame.
const RECENT_EVENTS: usize = 50_000;

const RED: Rgb = Rgb::hex(0xf0483e);
const ORANGE: Rgb = Rgb::hex(0xff9f2e);
const YELLOW: Rgb = Rgb::hex(0xffe45e);
const GREEN: Rgb = Rgb::hex(0x4cd470);
const CYAN: Rgb = Rgb::hex(0x46d6e8);
const BLUE: Rgb = Rgb::hex(0x4a78f0);
const PURPLE: Rgb = Rgb::hex(0xd060f0);
const NAVY: Rgb = Rgb::hex(0x283478);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Overlay {
    #[default]
    #[strum(to_string = "no overlay")]
    None,
    #[strum(to_string = "map colours")]
    MapColors,
    Material,
    #[strum(to_string = "push reaction")]
    Push,
    Flammability,
    #[strum(to_string = "spawnable cells")]
    Spawn,
    Light,
    Power,
    Flow,
    #[strum(to_string = "pending ticks")]
    Pending,
    #[strum(to_string = "recent updates")]
    Recent,
    Colliders,
    #[strum(to_string = "inert or unknown")]
    Coverage,
    /// What feeds one cell and what it feeds. It has a key of its own.
    Circuit,
}

impl Overlay {
    /// Those that add to the map's own palettes.
    pub const ON_MAP: &[Self] = Self::IN_TURN.split_at(2).1;
    /// Those that the overlay keys go through.
    const IN_TURN: &[Self] = Self::VARIANTS.split_at(Self::Circuit as usize).0;

    pub fn cycled(self, step: isize) -> Self {
        Self::IN_TURN[(self as isize + step).rem_euclid(Self::IN_TURN.len() as isize) as usize]
    }

    /// The classes that do not depend on the definitions, in the order that [`Painter::class`] numbers them.
    fn classes(self) -> &'static [(Rgb, &'static str)] {
        match self {
            Self::None | Self::MapColors | Self::Material => &[],
            Self::Push => &[(GREEN, "moves"), (ORANGE, "breaks"), (RED, "stops the piston")],
            Self::Flammability => {
                &[(RED, "lava lights it; it burns"), (ORANGE, "lava lights it"), (YELLOW, "fire burns it")]
            }
            Self::Spawn => {
                &[(RED, "monsters, even by day"), (ORANGE, "monsters by night"), (GREEN, "too light for monsters")]
            }
            Self::Light => {
                &[(NAVY, "0"), (BLUE, "1-3"), (PURPLE, "4-7"), (ORANGE, "8-11"), (YELLOW, "12-14"), (Rgb::WHITE, "15")]
            }
            Self::Power => &[(PURPLE, "1-4"), (RED, "5-9"), (ORANGE, "10-14"), (YELLOW, "15")],
            Self::Flow => &[
                (ORANGE, "flows east"),
                (GREEN, "flows west"),
                (Rgb::WHITE, "still, not a source"),
                (CYAN, "falls"),
                (YELLOW, "flows south"),
                (PURPLE, "flows north"),
                (BLUE, "source"),
            ],
            Self::Pending => &[(RED, "next tick"), (ORANGE, "within 4 ticks"), (YELLOW, "within 20"), (BLUE, "later")],
            Self::Recent => &[
                (RED, "this tick"),
                (ORANGE, "last 4 ticks"),
                (YELLOW, "last 20"),
                (BLUE, "last 100"),
                (PURPLE, "refused"),
            ],
            Self::Colliders => &[(BLUE, "the whole cell"), (YELLOW, "part of the cell"), (GREEN, "no collider")],
            Self::Coverage => &[(ORANGE, "inert: not simulated"), (PURPLE, "unknown")],
            Self::Circuit => &[
                (Rgb::WHITE, "this cell"),
                (CYAN, "feeds it"),
                (BLUE, "leads to it"),
                (YELLOW, "fed by it"),
                (ORANGE, "follows from it"),
                (PURPLE, "both"),
            ],
        }
    }
}

/// An overlay, ready for one snapshot.
pub struct Painter<'a> {
    overlay: Overlay,
    snapshot: &'a Snapshot,
    classes: Vec<(Rgb, String)>,
    /// The class of each cell, for the overlays that come from a list rather than from the cell.
    listed: FxHashMap<BlockPos, usize>,
}

impl<'a> Painter<'a> {
    pub fn new(overlay: Overlay, snapshot: &'a Snapshot, lit: Option<&Arc<Connections>>) -> Self {
        let materials = snapshot.registry().materials();
        let classes = match overlay {
            Overlay::MapColors => materials.colors().map(|color| (color.rgb, color.name.to_string())).collect(),
            Overlay::Material => {
                // Water is blue and grass is green. Only those that share a map colour need a made-up one.
                let mut taken = FxHashSet::default();
                let classes = (0..).zip(materials.iter()).map(|(index, material)| {
                    let is_own = !material.color.is_none() && taken.insert(material.color.rgb);
                    (if is_own { material.color.rgb } else { hue(index) }, material.name.to_string())
                });
                classes.collect()
            }
            _ => overlay.classes().iter().map(|(color, label)| (*color, (*label).to_owned())).collect(),
        };
        let listed = match overlay {
            Overlay::Pending => pending(snapshot),
            Overlay::Recent => recent(snapshot),
            Overlay::Circuit => lit.map(|lit| circuit(lit)).unwrap_or_default(),
            _ => FxHashMap::default(),
        };
        Self { overlay, snapshot, classes, listed }
    }

    /// The colour for the block at `pos`, seen from the cell `open`. A slice sees each cell from within.
    pub fn color(&self, pos: BlockPos, state: StateId, open: BlockPos) -> Option<Rgb> {
        Some(self.classes.get(self.class(pos, state, open)?)?.0)
    }

    /// The classes with their colours. Of those that the definitions give, only the ones `seen`, in that order.
    pub fn legend(&self, seen: &[Rgb]) -> Vec<(Rgb, String)> {
        if !self.overlay.classes().is_empty() {
            return self.classes.clone();
        }
        seen.iter().unique().filter_map(|seen| self.classes.iter().rfind(|(color, _)| color == seen)).cloned().collect()
    }

    fn class(&self, pos: BlockPos, state: StateId, open: BlockPos) -> Option<usize> {
        let Snapshot { world, sim, .. } = self.snapshot;
        let state = &sim.registry()[state];
        match self.overlay {
            Overlay::Pending | Overlay::Recent | Overlay::Circuit => self.listed.get(&pos).copied(),
            Overlay::Spawn => self.spawn_class(pos, open),
            Overlay::Light => {
                let light = world.light(if state.opacity < 15 { pos } else { open })?;
                Some(step_of(
                    light.block().max(light.sky().saturating_sub(nature::sky_darkening(sim))),
                    &[0, 3, 7, 11, 14],
                ))
            }
            _ if state.is_air() => None,
            Overlay::None => None,
            Overlay::MapColors => (!state.material.color.is_none()).then_some(state.material.color.id.into()),
            Overlay::Material => self.classes.iter().position(|(_, name)| **name == *state.material.name),
            Overlay::Push => Some(match state.push_reaction {
                PushReaction::Normal => 0,
                PushReaction::Destroy => 1,
                PushReaction::Block => 2,
            }),
            Overlay::Flammability => {
                let facts = (
                    nature::lava_ignites(pos, state, self.snapshot.sim.rules().rule_set).holds,
                    state.block.burn_odds > 0,
                );
                [(true, true), (true, false), (false, true)].iter().position(|class| *class == facts)
            }
            Overlay::Power => Some(sim.power(pos)).filter(|power| *power > 0).map(|power| step_of(power, &[4, 9, 14])),
            Overlay::Flow => self.flow_class(pos, state),
            Overlay::Colliders => {
                Some(if state.shape.is_full() { 0 } else { 1 + usize::from(state.shape.colliders.is_empty()) })
            }
            Overlay::Coverage => {
                [Coverage::Inert, Coverage::Unknown].iter().position(|class| *class == state.block.coverage())
            }
        }
    }

    fn spawn_class(&self, pos: BlockPos, open: BlockPos) -> Option<usize> {
        const DARK: u8 = 7;
        let world = &self.snapshot.world;
        let is_floor = open == pos || open == pos + Direction::Up;
        let light =
            world.light(open).filter(|_| is_floor && nature::spawn_ok(world, self.snapshot.registry(), open).holds)?;
        Some(if light.block() > DARK { 2 } else { usize::from(light.sky() > DARK) })
    }

    fn flow_class(&self, pos: BlockPos, state: &BlockState) -> Option<usize> {
        const SOURCE: usize = 6;
        let current =
            Space { world: &self.snapshot.world, registry: self.snapshot.registry(), moving: &[] }.current(pos);
        Some(match state.fluid?.level {
            0 => SOURCE,
            8.. => Direction::Down as usize,
            _ if current.length_squared() < 1e-9 => Direction::Up as usize,
            _ => Direction::nearest(current) as usize,
        })
    }
}

/// How many of `limits` the value is above.
fn step_of<T: PartialOrd + Copy>(value: T, limits: &[T]) -> usize {
    limits.partition_point(|limit| *limit < value)
}

fn pending(snapshot: &Snapshot) -> FxHashMap<BlockPos, usize> {
    let latest_first = snapshot.sim.scheduled(|_| true).into_iter().sorted_by_key(|tick| -tick.delay);
    latest_first.map(|tick| (tick.pos, step_of(tick.delay, &[1, 4, 20]))).collect()
}

fn circuit(connections: &Connections) -> FxHashMap<BlockPos, usize> {
    let Connections { pos, feeding, fed, .. } = connections;
    let class = |cell: &BlockPos| match (feeding.get(cell), fed.get(cell)) {
        (Some(1), _) => 1,
        (_, Some(1)) => 3,
        (Some(_), Some(_)) => 5,
        (Some(_), None) => 2,
        (None, _) => 4,
    };
    feeding.keys().chain(fed.keys()).map(|cell| (*cell, class(cell))).chain([(*pos, 0)]).collect()
}

fn recent(snapshot: &Snapshot) -> FxHashMap<BlockPos, usize> {
    const REFUSED: usize = 4;
    let now = snapshot.sim.tick();
    let events = snapshot.log.between(now.saturating_sub(RECENT_TICKS)..=now).rev().take(RECENT_EVENTS).rev();
    let classed = events.map(|event| {
        (event.pos, if event.outcome == Outcome::Refused { REFUSED } else { step_of(now - event.tick, &[0, 4, 20]) })
    });
    classed.collect()
}

/// Colours that stay far apart however many there are: each turns the wheel by the golden angle.
pub fn hue(index: u32) -> Rgb {
    let turn = (index as f32 * 0.618_034).fract();
    let channel = |phase: f32| (((turn + phase).fract() * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
    let pure = Rgb::from_vec3([0.0, 2.0 / 3.0, 1.0 / 3.0].map(channel).into());
    let (toward, share) = [(Rgb::WHITE, 0.15), (Rgb::BLACK, 0.35), (Rgb::WHITE, 0.55)][index as usize % 3];
    pure.mix(toward, share)
}
