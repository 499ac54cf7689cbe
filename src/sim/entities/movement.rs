//! Moving a box as far as blocks and other entities let it.

use glam::DVec3;
use itertools::Itertools;
use smallvec::SmallVec;

use super::minecart::Fuse;
use super::{Mover, POWDER_SNOW, Solid, colliders};
use crate::block::prop::{EXTENDED, FACING};
use crate::block::{self, BlockState, StateId};
use crate::entity::{Behaviour, Groups, Snag};
use crate::geom::{Aabb, BlockBox, BlockPos, Direction, cell_of};
use crate::sim::Context;

/// Boxes that overlap by less than this only touch.
pub(super) const EPSILON: f64 = 1e-7;
/// Many blasts at once move nothing further in a tick, which bounds the cells that a move must look at.
pub(super) const FURTHEST_MOVE: f64 = 256.0;
/// All pistons together move an entity no further than this along one axis in a tick.
const FURTHEST_SHOVE: f64 = 0.51;

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;

/// What decides whether some blocks stop an entity.
#[derive(Clone, Copy, Default)]
struct Approach {
    /// Blocks that pistons are moving this way are the ones that push it, and are not in its way.
    passing: Option<Direction>,
    /// The height of its feet, since scaffolding only stops what is on top of it.
    feet: Option<f64>,
    /// A falling block lands on powder snow.
    is_block: bool,
}

/// Gives `found` each block that may reach into `area`, and its cell.
#[inline]
fn for_each_shape(world: &Context, area: Aabb, approach: Approach, mut found: impl FnMut(Solid, BlockPos)) {
    use block::Behaviour::{Piston, PistonHead, Scaffolding, StickyPiston};
    const DECK: Aabb = Aabb { min: DVec3::new(0.0, 0.875, 0.0), max: DVec3::ONE };
    // A fence stands half a block taller than its cell.
    let BlockBox { min, max } = Aabb { min: area.min - DVec3::Y * 0.5, ..area }.grown(EPSILON).cells();
    for x in min.x..=max.x {
        for z in min.z..=max.z {
            for y in min.y..=max.y {
                let pos = BlockPos::new(x, y, z);
                let id = world.get(pos);
                if id == StateId::AIR {
                    continue;
                }
                let state = &world.registry()[id];
                let mut add = |boxes: &[Aabb], pos: BlockPos| found(Solid { boxes, origin: pos.as_dvec3() }, pos);
                add(colliders(state), pos);
                match state.block.behaviour {
                    Scaffolding if approach.feet.is_some_and(|feet| feet > f64::from(y + 1) - 1e-5) => {
                        add(&[DECK], pos);
                    }
                    POWDER_SNOW if approach.is_block => add(&[Aabb::UNIT], pos),
                    // The arm reaches into this cell.
                    Piston | StickyPiston if state.value(EXTENDED) => {
                        let head = pos + state.value(FACING);
                        if world.behaviour_at(head) == PistonHead {
                            add(colliders(world.state(head)), head);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    world.for_each_moving_shape(area, approach.passing, &mut found);
}

/// Gives `found` each box of the blocks that may reach into `area`, and its cell.
#[inline]
pub(super) fn for_each_block(world: &Context, area: Aabb, mut found: impl FnMut(Aabb, BlockPos)) {
    for_each_shape(world, area, Approach::default(), |solid, pos| solid.placed().for_each(|bounds| found(bounds, pos)));
}

/// Whether no block overlaps the box.
pub(super) fn is_clear(world: &Context, area: Aabb) -> bool {
    let mut is_clear = true;
    for_each_block(world, area, |obstacle, _| is_clear &= !obstacle.overlaps(area));
    is_clear
}

/// What stops one move.
struct Obstacles<'a> {
    world: &'a Context,
    entities: SmallVec<[Aabb; 2]>,
    approach: Approach,
}

impl Obstacles<'_> {
    fn for_each(&self, area: Aabb, mut found: impl FnMut(Solid)) {
        for bounds in &self.entities {
            found(Solid { boxes: std::slice::from_ref(bounds), origin: DVec3::ZERO });
        }
        for_each_shape(self.world, area, self.approach, |solid, _| found(solid));
    }

    /// How much of `distance` the box can go along one axis.
    fn clip(&self, bounds: Aabb, axis: usize, mut distance: f64) -> f64 {
        let mut ahead = bounds.grown(-EPSILON);
        let front = if distance > 0.0 { bounds.max[axis] } else { bounds.min[axis] };
        (ahead.min[axis], ahead.max[axis]) = (front + distance.min(0.0), front + distance.max(0.0));
        let wanted = distance;
        self.for_each(ahead, |solid| {
            let allowed = solid.clip(bounds, axis, wanted);
            distance = if wanted > 0.0 { distance.min(allowed) } else { distance.max(allowed) };
        });
        distance
    }

    fn slide(&self, bounds: Aabb, wanted: DVec3) -> DVec3 {
        let mut moved = DVec3::ZERO;
        for axis in axis_order(wanted).into_iter().filter(|&axis| wanted[axis] != 0.0) {
            moved[axis] = self.clip(bounds.moved(moved), axis, wanted[axis]);
        }
        moved
    }

    /// The lowest way onto a ledge that gets further than `moved` did.
    fn step_up(&self, bounds: Aabb, wanted: DVec3, moved: DVec3, height: f32) -> Option<DVec3> {
        let fallen = DVec3::Y * if wanted.y < 0.0 { moved.y } else { 0.0 };
        let bounds = bounds.moved(fallen);
        let mut ledges = Vec::new();
        self.for_each(bounds.union(bounds.moved(wanted.with_y(height.into()))), |solid| {
            ledges.extend(solid.placed().map(|obstacle| (obstacle.max.y - bounds.min.y) as f32));
        });
        let ledges =
            ledges.into_iter().filter(|ledge| (0.0..=height).contains(ledge)).sorted_by(f32::total_cmp).dedup();
        let mut ways = ledges.map(|ledge| self.slide(bounds, wanted.with_y(ledge.into())));
        Some(ways.find(|way| level_squared(*way) > level_squared(moved))? + fallen)
    }
}

/// Up or down first, then along the faster level axis, then the other.
fn axis_order(motion: DVec3) -> [usize; 3] {
    if motion.x.abs() < motion.z.abs() { [Y, Z, X] } else { [Y, X, Z] }
}

/// The square of a vector's length along the ground.
pub(super) fn level_squared(vector: DVec3) -> f64 {
    vector.x * vector.x + vector.z * vector.z
}

/// The unit vector, or zero for one too short to have a direction.
pub(super) fn normalized(vector: DVec3) -> DVec3 {
    let length = vector.length();
    if length < f64::from(1e-5_f32) { DVec3::ZERO } else { vector / length }
}

impl Mover<'_> {
    /// Moves by its own motion.
    pub(super) fn travel(&mut self) {
        self.advance(self.entity.motion, None);
    }

    /// Moves `distance` toward `direction` for a piston whose blocks go toward `passing`, and meets the blocks there.
    pub fn shove(&mut self, direction: Direction, distance: f64, passing: Direction) {
        let (axis, id) = (direction.axis() as usize, self.entity.id);
        let so_far = &mut self.world.roster().shoved.entry(id).or_default()[axis];
        let total = (*so_far + distance * f64::from(direction.offset()[axis])).clamp(-FURTHEST_SHOVE, FURTHEST_SHOVE);
        let allowed = total - std::mem::replace(so_far, total);
        if self.knock_off_wall() {
            return;
        }
        if allowed.abs() > f64::from(1e-5_f32) {
            self.advance(DVec3::AXES[axis] * allowed, Some(passing));
        }
        self.meet_blocks();
        // A plate feels it here, even if the same stroke then moves it off again.
        self.tell_blocks_now();
    }

    /// Moves by `wanted` as far as it can, and loses or reverses its motion where it is stopped.
    #[expect(clippy::float_cmp, reason = "a move that nothing stops is exactly the one that was wanted")]
    pub(super) fn advance(&mut self, mut wanted: DVec3, passing: Option<Direction>) {
        if let Some(snag) = self.entity.progress.snag.take() {
            wanted *= match snag {
                _ if passing.is_some() => DVec3::ONE,
                Snag::Web => DVec3::new(0.25, 0.05_f32.into(), 0.25),
                Snag::Bush => DVec3::new(0.8_f32.into(), 0.75, 0.8_f32.into()),
                Snag::PowderSnow => DVec3::new(0.9_f32.into(), 1.5, 0.9_f32.into()),
            };
            (self.entity.motion, self.entity.progress.fallen) = (DVec3::ZERO, 0.0);
        }
        let wanted = wanted.clamp_length_max(FURTHEST_MOVE);
        let moved = self.collide(wanted, passing);
        if moved.length_squared() > EPSILON || wanted.length_squared() - moved.length_squared() < EPSILON {
            let mut corner = self.entity.pos;
            if self.path.is_empty() {
                self.path.push(corner);
            }
            for axis in axis_order(wanted).into_iter().filter(|&axis| moved[axis] != 0.0) {
                corner[axis] += moved[axis];
                self.path.push(corner);
            }
            self.entity.pos = corner;
        }
        let stopped = (wanted - moved).abs().cmpge(DVec3::splat(1e-5_f32.into()));
        self.hit_wall = stopped.x || stopped.z;
        self.entity.on_ground = wanted.y != moved.y && wanted.y < 0.0;
        self.find_support(moved);
        self.measure_fall(moved.y);
        let fall = self.entity.motion.y;
        self.entity.motion = DVec3::select(stopped, DVec3::ZERO, self.entity.motion).with_y(fall);
        if wanted.y != moved.y {
            self.entity.motion.y = self.rebound(fall);
        }
        let grip = f64::from(self.speed_factor());
        self.entity.motion *= DVec3::new(grip, 1.0, grip);
    }

    /// A long fall sets off a TNT cart, and harms a mob.
    fn measure_fall(&mut self, rise: f64) {
        const SAFE_FALL: f32 = 3.0;
        let (behaviour, progress) = (self.entity.kind.behaviour, &mut self.entity.progress);
        if !matches!(behaviour, Behaviour::Mob | Behaviour::TntMinecart) || self.entity.kind.flutters {
            return;
        }
        progress.fallen = if progress.in_water { 0.0 } else { progress.fallen - rise.min(0.0) as f32 };
        let fallen = if self.entity.on_ground { std::mem::take(&mut progress.fallen) } else { 0.0 };
        if fallen <= SAFE_FALL || self.entity.kind.lands_safely {
            return;
        }
        let ground = self.below(0.2);
        let block = &self.world.state(ground).block;
        let harm = match block.behaviour {
            block::Behaviour::Slime => return,
            _ if behaviour == Behaviour::TntMinecart => return self.light_cart(Fuse::None),
            block::Behaviour::Bed => fallen / 2.0 - SAFE_FALL,
            _ if block.has(block::Tag::Soft) => (fallen - SAFE_FALL) * 0.2,
            _ => fallen - SAFE_FALL,
        };
        // The steps of a fall of whole blocks add up to a hair less.
        let harm = (harm + 1e-3).floor();
        if harm > 0.0 {
            let words = super::RULE.because("the fall onto the {block} at {pos} killed the {entity}");
            self.hurt(harm, self.world.citing(ground, words));
        }
    }

    fn collide(&self, wanted: DVec3, passing: Option<Direction>) -> DVec3 {
        if wanted == DVec3::ZERO {
            return wanted;
        }
        let (bounds, behaviour) = (self.entity.bounds(), self.entity.kind.behaviour);
        let is_vehicle = behaviour == Behaviour::Boat || behaviour.is_minecart();
        let groups = if is_vehicle { Groups::SOLID | Groups::PUSHABLE } else { Groups::SOLID };
        let others = self.world.entities_in(bounds.union(bounds.moved(wanted)).grown(EPSILON), groups);
        let others = others.into_iter().filter(|(key, _)| key.root != self.key.root);
        let approach = Approach { passing, feet: Some(bounds.min.y), is_block: behaviour == Behaviour::FallingBlock };
        let obstacles =
            Obstacles { world: self.world, entities: others.map(|(_, it)| it.bounds()).collect(), approach };
        let moved = obstacles.slide(bounds, wanted);
        let step_height = if behaviour.is_living() { self.entity.kind.step_height } else { 0.0 };
        let is_grounded = self.entity.on_ground || moved.y > wanted.y;
        let may_step = step_height > 0.0 && is_grounded && moved.with_y(0.0) != wanted.with_y(0.0);
        may_step.then(|| obstacles.step_up(bounds, wanted, moved, step_height)).flatten().unwrap_or(moved)
    }

    /// The nearest block under it, or under where it was before it moved by `moved`.
    pub(super) fn find_support(&mut self, moved: DVec3) {
        let (bounds, pos) = (self.entity.bounds(), self.entity.pos);
        let sole = Aabb { min: bounds.min - DVec3::Y * 1e-6, max: bounds.max.with_y(bounds.min.y) };
        let nearest = |sole: Aabb| {
            let mut nearest: Option<(f64, [i32; 3], BlockPos)> = None;
            for_each_block(self.world, sole, |obstacle, cell| {
                let candidate = ((cell.as_dvec3() + 0.5).distance_squared(pos), [-cell.y, -cell.z, -cell.x], cell);
                if obstacle.overlaps(sole) && nearest.is_none_or(|best| (candidate.0, candidate.1) < (best.0, best.1)) {
                    nearest = Some(candidate);
                }
            });
            nearest.map(|(.., cell)| cell)
        };
        let support = || nearest(sole).or_else(|| nearest(sole.moved(-moved.with_y(0.0))));
        self.support = self.entity.on_ground.then(support).flatten();
    }

    pub fn stands_on(&mut self, pos: BlockPos) -> bool {
        self.find_support(DVec3::ZERO);
        self.support == Some(pos)
    }

    /// The cell `depth` below its feet, in the column of the block that bears it.
    pub(super) fn below(&self, depth: f32) -> BlockPos {
        let cell = cell_of(self.entity.pos - DVec3::Y * f64::from(depth));
        let is_tall = |support| colliders(self.world.state(support)).iter().any(|collider| collider.max.y > 1.0);
        self.support.map_or(cell, |support| if is_tall(support) { support } else { support.with_y(cell.y) })
    }

    /// The block whose slipperiness counts.
    pub(super) fn ground(&self) -> &BlockState {
        let is_small = matches!(self.entity.kind.behaviour, Behaviour::Item | Behaviour::Orb);
        self.world.state(self.below(if is_small { 0.999_999 } else { 0.500_001 }))
    }

    /// Its upward speed after meeting a floor or a ceiling at the upward speed `fall`.
    fn rebound(&self, fall: f64) -> f64 {
        let spring = match self.world.behaviour_at(self.below(0.2)) {
            block::Behaviour::Slime => 1.0,
            block::Behaviour::Bed => 0.66_f32.into(),
            _ => return 0.0,
        };
        let share = if self.entity.kind.behaviour.is_living() { 1.0 } else { 0.8 };
        if fall < 0.0 { -fall * spring * share } else { fall }
    }

    /// Soul sand and honey slow what is in them or just above them.
    fn speed_factor(&self) -> f32 {
        let inside = self.world.state(self.entity.cell());
        let is_liquid = matches!(inside.block.behaviour, block::Behaviour::Liquid | block::Behaviour::BubbleColumn);
        if self.entity.kind.behaviour.is_minecart() && super::rails::is_rail(inside) {
            1.0
        } else if is_liquid || inside.block.speed < 1.0 {
            inside.block.speed
        } else {
            self.ground().block.speed
        }
    }
}
