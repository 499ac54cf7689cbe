//! What a blast does to entities and players.

use glam::DVec3;
use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::minecart::Fuse;
use super::movement::normalized;
use super::rays::first_block;
use super::{Mover, RULE, players};
use crate::block::prop::{DOUBLE_HALF, DoubleHalf, POWERED};
use crate::block::{self, StateId};
use crate::entity::{Behaviour, Entity, Groups, Push};
use crate::geom::{Aabb, BlockPos, cell_of};
use crate::sim::{Context, nature};

/// Further fuses burn on into the next tick, so that a mountain of TNT does not stall the world.
const BLASTS_PER_TICK: u32 = 64;
/// A blast aims the game's many rays at entities in so many places, and one ray at each beyond those.
const PLACES_MEASURED: usize = 64;
/// More smoke than this would only hide itself.
const MOST_CLOUDS: usize = 24;

/// The smoke of a blast, which is only there to be seen.
#[derive(Clone, Copy, Debug)]
pub struct Cloud {
    pub centre: DVec3,
    tick: u64,
}

impl Cloud {
    /// From 0 at the blast to 1 when it has cleared.
    pub fn spent(&self, now: u64) -> f64 {
        now.saturating_sub(self.tick) as f64 / 12.0
    }
}

impl Mover<'_> {
    /// Goes off, unless this tick has had its fill of blasts.
    pub(super) fn blow_up(&mut self, centre: DVec3, power: f64) {
        if self.world.roster().blasts < BLASTS_PER_TICK {
            self.world.roster().blasts += 1;
            self.discard();
            nature::explode(self.world, centre, power);
        }
    }
}

/// Harms and throws back all within twice the blast's power, by their distance and how much of them no block shelters.
pub(in crate::sim) fn feel_blast(world: &mut Context, centre: DVec3, power: f64) {
    let tick = world.tick();
    if world.roster().clouds.len() < MOST_CLOUDS {
        world.roster().clouds.push(Cloud { centre, tick });
    }
    throw_back(world, centre, 2.0 * power, 1.0, true);
}

/// A wind charge throws entities back without harming them, and works the doors and switches that a hand could.
pub(super) fn gust(world: &mut Context, centre: DVec3) {
    const POWER: f64 = 1.2;
    /// How far the strongest of the game's rays get.
    const REACH: f64 = 1.8;
    let burst = world.note(cell_of(centre), RULE.because("a wind charge burst"));
    world.caused_by(Some(burst), |world| {
        throw_back(world, centre, 2.0 * POWER, 1.22, false);
        let is_reached = |pos: &BlockPos| centre.clamp(pos.as_dvec3(), pos.as_dvec3() + 1.0).distance(centre) < REACH;
        for pos in Aabb::new(centre, centre).grown(REACH).cells().cells().filter(is_reached) {
            if let Some(used) = world.hook(world.get(pos), |hooks| hooks.used).filter(|_| feels_wind(world, pos)) {
                used(world, pos, world.get(pos));
            }
        }
    });
}

fn feels_wind(world: &Context, pos: BlockPos) -> bool {
    use block::Behaviour::{Button, Door, FenceGate, Lever, Trapdoor};
    let state = world.state(pos);
    match state.block.behaviour {
        Lever => true,
        Door => state.value(DOUBLE_HALF) == DoubleHalf::Lower && !state.value(POWERED),
        Button | FenceGate | Trapdoor => !state.value(POWERED),
        _ => false,
    }
}

/// No blast touches an invisible armour stand, and wind leaves items and decorations alone.
fn is_untouched(entity: &Entity, is_wind: bool) -> bool {
    use Behaviour::{ArmorStand, Item, ItemFrame, Painting};
    is_wind && matches!(entity.kind.behaviour, ArmorStand | Item | ItemFrame | Painting)
        || entity.living().is_some_and(|stand| stand.is_invisible)
}

fn throw_back(world: &mut Context, centre: DVec3, reach: f64, strength: f64, does_harm: bool) {
    let (area, origin) = (Aabb::new(centre, centre).grown(reach + 1.0), cell_of(centre));
    let mut measured: FxHashMap<[u64; 4], f64> = FxHashMap::default();
    let mut hit = |mover: &mut Mover| {
        let (entity, bounds) = (&mover.entity, mover.entity.bounds());
        let nearness = 1.0 - entity.pos.distance(centre) / reach;
        if nearness <= 0.0 || is_untouched(entity, !does_harm) {
            return;
        }
        let place = [bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.y].map(f64::to_bits);
        let exposure = if measured.len() < PLACES_MEASURED || measured.contains_key(&place) {
            *measured.entry(place).or_insert_with(|| exposure(mover.world, centre, bounds))
        } else {
            f64::from(first_block(mover.world, bounds.center(), centre).is_none())
        };
        let eye = entity.eye_height();
        let force = nearness * exposure;
        mover.entity.motion += normalized(entity.pos + DVec3::Y * f64::from(eye) - centre) * force * strength;
        if force > 0.0 && mover.entity.progress.impulse.is_none_or(|last| last.push != Push::Blasted) {
            mover.impel(Push::Blasted, origin, StateId::AIR);
        }
        if does_harm && mover.entity.kind.behaviour == Behaviour::TntMinecart {
            mover.light_cart(Fuse::Short);
        } else if does_harm {
            let harm = (force * force + force) * 3.5 * reach + 1.0;
            mover.hurt(harm as f32, RULE.because("the blast at {pos} destroyed the {entity}").at(origin));
        }
    };
    // Riders go first, since a vehicle that is destroyed gives them new keys.
    for key in world.entity_keys_in(area, Groups::TANGIBLE).into_iter().rev() {
        if let Some(mut mover) = Mover::waking(world, key) {
            hit(&mut mover);
            mover.finish();
        }
    }
    players::move_each(world, area, hit);
}

/// The share of a grid of points in the box from which `centre` can be seen.
fn exposure(world: &Context, centre: DVec3, bounds: Aabb) -> f64 {
    let step = (bounds.size() * 2.0 + 1.0).recip();
    let offset = ((1.0 - step.recip().floor() * step) / 2.0).with_y(0.0);
    let shares =
        |step: f64| std::iter::successors(Some(0.0), move |share| Some(share + step)).take_while(|&it| it <= 1.0);
    let (mut seen, mut all) = (0.0_f32, 0.0_f32);
    for (x, y, z) in iproduct!(shares(step.x), shares(step.y), shares(step.z)) {
        let point = bounds.min + bounds.size() * DVec3::new(x, y, z) + offset;
        seen += f32::from(first_block(world, point, centre).is_none());
        all += 1.0;
    }
    (seen / all).into()
}
