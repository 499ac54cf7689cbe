//! How blocks in motion push, fling and carry entities, and stand in their way.

use glam::DVec3;
use smallvec::SmallVec;

use super::MovingBlock;
use crate::block::Behaviour;
use crate::block::prop::EXTENDED;
use crate::entity::{Groups, Push};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::Context;
use crate::sim::entities::{Mover, Solid, colliders, move_players};

/// How far a block moves in a tick.
const STEP: f64 = 0.5;
/// An entity is pushed this much further than the block needs.
const CLEARANCE: f64 = 0.01;

impl MovingBlock {
    fn is_retracting_base(&self) -> bool {
        self.is_piston && !self.extending
    }

    /// The boxes of the part that moves, measured from its own corner. A piston's own moving part is its head.
    fn boxes(&self, world: &Context, has_short_arm: bool) -> SmallVec<[Aabb; 2]> {
        if self.is_piston {
            head_boxes(self.facing, has_short_arm).into()
        } else {
            SmallVec::from_slice(colliders(&world.registry()[self.state]))
        }
    }
}

/// The plate and the arm. A full arm reaches a quarter of a block into the base.
fn head_boxes(facing: Direction, has_short_arm: bool) -> [Aabb; 2] {
    let ahead = facing.offset().as_dvec3();
    let span = |from: f64, to: f64, half_width: f64| {
        let across = (1.0 - ahead.abs()) * half_width;
        Aabb::new(0.5 + ahead * (from - 0.5) - across, 0.5 + ahead * (to - 0.5) + across)
    };
    [span(0.75, 1.0, 0.5), span(if has_short_arm { 0.0 } else { -0.25 }, 0.75, 0.125)]
}

impl Context {
    /// Gives `found` the shape and the cell of each moving block that may reach into `area`, unless it is still on its
    /// way toward `passing`.
    #[inline]
    pub(in crate::sim) fn for_each_moving_shape(
        &self,
        area: Aabb,
        passing: Option<Direction>,
        found: &mut impl FnMut(Solid, BlockPos),
    ) {
        if !self.has_moving_blocks() {
            return;
        }
        for (pos, block) in area.cells().grown(1).cells().filter_map(|pos| Some((pos, self.moving_block(pos)?))) {
            if block.is_retracting_base() {
                let base = colliders(&self.registry()[self.with(block.state, EXTENDED, true)]);
                found(Solid { boxes: base, origin: pos.as_dvec3() }, pos);
            }
            if block.has_arrived() || passing != Some(block.heading()) {
                let boxes = block.boxes(self, block.extending != block.has_arrived());
                found(Solid { boxes: &boxes, origin: pos.as_dvec3() + block.lag() }, pos);
            }
        }
    }

    /// The boxes of the moving blocks in `area`.
    pub fn moving_boxes(&self, area: Aabb) -> Vec<Aabb> {
        let mut boxes = Vec::new();
        self.for_each_moving_shape(area, None, &mut |solid, _| boxes.extend(solid.placed()));
        boxes
    }
}

/// Moves what is in the way of a block that is about to take its next step toward `pos`.
pub(super) fn shove_entities(world: &mut Context, pos: BlockPos, block: MovingBlock) {
    let around = Aabb::UNIT.moved(pos.as_dvec3() + block.lag()).grown(0.75);
    if !world.has_entities() || world.count_entities(around, Groups::TANGIBLE) == 0 {
        return;
    }
    let heading = block.heading();
    let boxes = block.boxes(world, !block.extending && block.age > 0);
    let boxes: SmallVec<[_; 2]> = Solid { boxes: &boxes, origin: pos.as_dvec3() + block.lag() }.placed().collect();
    let Some(whole) = boxes.iter().copied().reduce(Aabb::union) else { return };
    let behaviour = world.behaviour(block.state);
    world.caused_by(block.cause, |world| {
        world.wake_entities(around);
        move_all(world, swept(whole, heading).union(whole), |mover| {
            if behaviour == Behaviour::Slime {
                let axis = heading.axis() as usize;
                mover.entity.motion[axis] = heading.offset()[axis].into();
                impel(mover, Push::Flung, pos, block);
            }
            push(mover, &boxes, pos, block);
        });
        if behaviour == Behaviour::Honey && heading.is_horizontal() {
            let cell = Aabb::UNIT.moved(pos.as_dvec3() + block.lag());
            let above = Aabb { min: cell.min.with_y(whole.max.y), max: cell.max + DVec3::Y * 0.500_001 };
            move_all(world, above, |mover| carry(mover, above, pos, block));
        }
    });
}

fn move_all(world: &mut Context, area: Aabb, mut act: impl FnMut(&mut Mover)) {
    // A vehicle that leaves its section takes its riders' keys with it, so they go first.
    let (riders, others): (Vec<_>, Vec<_>) =
        world.entity_keys_in(area, Groups::TANGIBLE).into_iter().partition(|key| key.is_rider());
    for key in riders.into_iter().chain(others) {
        if let Some(mut mover) = Mover::waking(world, key) {
            act(&mut mover);
            mover.finish();
        }
    }
    move_players(world, area, act);
}

fn impel(mover: &mut Mover, push: Push, pos: BlockPos, block: MovingBlock) {
    let (pos, state) = match push {
        Push::Shoved => (block.piston, mover.world.moving_block(block.piston).map(|base| base.state)),
        _ => (pos, Some(block.state)),
    };
    let is_second_step = block.age > 0 && mover.entity.progress.impulse.is_some_and(|last| last.pos == pos);
    if !is_second_step {
        mover.impel(push, pos, state.unwrap_or_else(|| mover.world.get(pos)));
    }
}

/// The space that the front of a box passes through in one step.
fn swept(bounds: Aabb, heading: Direction) -> Aabb {
    let (axis, mut swept) = (heading.axis() as usize, bounds);
    (swept.min[axis], swept.max[axis]) = if heading.is_positive() {
        (bounds.max[axis], bounds.max[axis] + STEP)
    } else {
        (bounds.min[axis] - STEP, bounds.min[axis])
    };
    swept
}

/// How far `bounds` must go toward `heading` to be clear of `area`.
fn distance_out(area: Aabb, heading: Direction, bounds: Aabb) -> f64 {
    (if heading.is_positive() { area.max - bounds.min } else { bounds.max - area.min })[heading.axis() as usize]
}

fn push(mover: &mut Mover, boxes: &[Aabb], pos: BlockPos, block: MovingBlock) {
    let (heading, bounds) = (block.heading(), mover.entity.bounds());
    let in_the_way = boxes.iter().map(|&part| swept(part, heading)).filter(|area| area.overlaps(bounds));
    let Some(distance) = in_the_way.map(|area| distance_out(area, heading, bounds)).reduce(f64::max) else { return };
    if mover.world.behaviour(block.state) != Behaviour::Slime {
        impel(mover, Push::Shoved, pos, block);
    }
    mover.shove(heading, distance.min(STEP) + CLEARANCE, heading);

    // What a head has dragged into its own base is put out in front again.
    let (base, bounds, back) = (Aabb::UNIT.moved(pos.as_dvec3()), mover.entity.bounds(), heading.opposite());
    if block.is_retracting_base() && bounds.overlaps(base) {
        let inside = Aabb { min: bounds.min.max(base.min), max: bounds.max.min(base.max) };
        let [whole, part] = [bounds, inside].map(|bounds| distance_out(base, back, bounds) + CLEARANCE);
        if (whole - part).abs() < CLEARANCE {
            mover.shove(back, whole.min(STEP) + CLEARANCE, heading);
        }
    }
}

/// Honey takes along what stands on it.
fn carry(mover: &mut Mover, above: Aabb, pos: BlockPos, block: MovingBlock) {
    let feet = mover.entity.pos.with_y(above.min.y);
    let is_over = above.min.cmple(feet).all() && feet.cmple(above.max).all();
    if mover.entity.on_ground && (is_over || mover.stands_on(pos)) {
        impel(mover, Push::Shoved, pos, block);
        mover.shove(block.heading(), STEP, block.heading());
    }
}
