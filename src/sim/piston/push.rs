//! Which blocks a stroke takes along. The order of the list matters: it decides the order in which they land.

use super::RULE;
use crate::block::prop::EXTENDED;
use crate::block::{Behaviour, BlockState, Tag};
use crate::geom::{BlockPos, Direction};
use crate::material::PushReaction;
use crate::sim::rulebook::StateFlags;
use crate::sim::updates::SIDES;
use crate::sim::{Context, Reason};

const LIMIT: usize = 12;

/// The cells whose blocks a stroke moves, and those whose blocks it breaks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Push {
    pub moved: Vec<BlockPos>,
    pub broken: Vec<BlockPos>,
}

/// How a block takes being pushed or pulled.
enum Contact {
    Empty,
    Moves,
    Breaks,
    Stops(Reason),
}

/// Works out one stroke.
struct Planner<'a> {
    world: &'a Context,
    piston: BlockPos,
    /// The head's cell in a pull, which is about to be empty.
    vacated: Option<BlockPos>,
    toward: Direction,
    push: Push,
}

pub fn plan(world: &Context, piston: BlockPos, facing: Direction, extending: bool) -> Result<Push, Reason> {
    let head = piston + facing;
    let (start, toward) = if extending { (head, facing) } else { (head + facing, facing.opposite()) };
    let vacated = (!extending && world.behaviour_at(head) == Behaviour::PistonHead).then_some(head);
    let mut planner = Planner { world, piston, vacated, toward, push: Push::default() };
    match planner.contact(start, facing) {
        Contact::Stops(reason) => return Err(reason),
        Contact::Breaks if extending => planner.push.broken.push(start),
        Contact::Breaks => return Err(planner.about(start, "the {block} at {pos} would break, so it is not pulled")),
        Contact::Empty | Contact::Moves => planner.add_line(start, toward)?,
    }
    let mut index = 0;
    while let Some(&pos) = planner.push.moved.get(index) {
        planner.add_branches(pos)?;
        index += 1;
    }
    Ok(planner.push)
}

/// Whether the block in front of the head would follow it, whatever that block holds on to.
pub fn can_pull(world: &Context, piston: BlockPos, facing: Direction) -> bool {
    let planner = Planner { world, piston, vacated: None, toward: facing.opposite(), push: Push::default() };
    planner.follows(piston + facing + facing, facing)
}

fn why_fixed(state: &BlockState) -> &'static str {
    match state.block.behaviour {
        Behaviour::MovingPiston => "the block at {pos} cannot move: it is moving already",
        Behaviour::Piston | Behaviour::StickyPiston if state.value(EXTENDED) => {
            "the {block} at {pos} cannot move: it is extended"
        }
        _ if state.material.push_reaction == PushReaction::Block => {
            "the {block} at {pos} cannot move: its material, {material}, has the push reaction block"
        }
        _ if state.block.has(Tag::BlockEntity) => "the {block} at {pos} cannot move: it has a block entity",
        _ if state.block.hardness < 0.0 => "the {block} at {pos} cannot move: it is unbreakable",
        _ => "the {block} at {pos} cannot move: its own push reaction is block, though {material} can be pushed",
    }
}

impl Planner<'_> {
    fn about(&self, pos: BlockPos, text: &'static str) -> Reason {
        RULE.because(text).at(pos).block(self.world.get(pos))
    }

    /// How the block at `pos` takes being moved by something that reaches it going `reached`.
    fn contact(&self, pos: BlockPos, reached: Direction) -> Contact {
        let stops = |text| Contact::Stops(self.about(pos, text));
        let Some(id) = self.world.try_get(pos) else { return stops("the world ends at {pos}") };
        if self.world.info(id).is(StateFlags::AIR) || self.vacated == Some(pos) {
            return Contact::Empty;
        }
        let state = &self.world.registry()[id];
        match state.push_reaction {
            PushReaction::Destroy => Contact::Breaks,
            PushReaction::Block => stops(why_fixed(state)),
            PushReaction::Normal if state.block.has(Tag::PushOnly) && reached != self.toward => {
                stops("the {block} at {pos} can be pushed but not pulled")
            }
            PushReaction::Normal if !self.toward.is_horizontal() && self.world.try_get(pos + self.toward).is_none() => {
                stops("the {block} at {pos} would leave the world")
            }
            PushReaction::Normal => Contact::Moves,
        }
    }

    fn follows(&self, pos: BlockPos, reached: Direction) -> bool {
        pos != self.piston && matches!(self.contact(pos, reached), Contact::Moves)
    }

    fn is_sticky(&self, pos: BlockPos) -> bool {
        matches!(self.world.behaviour_at(pos), Behaviour::Slime | Behaviour::Honey)
    }

    /// Slime and honey hold on to anything but each other.
    fn holds(&self, pos: BlockPos, other: BlockPos) -> bool {
        self.is_sticky(pos)
            && (!self.is_sticky(other) || self.world.behaviour_at(pos) == self.world.behaviour_at(other))
    }

    fn make_room(&self, more: usize, last: BlockPos) -> Result<(), Reason> {
        if self.push.moved.len() + more > LIMIT {
            return Err(
                self.about(last, "the {block} at {pos} would be the thirteenth block, and a piston moves twelve")
            );
        }
        Ok(())
    }

    /// Adds a block, what it drags behind it, and what it pushes ahead of it.
    fn add_line(&mut self, origin: BlockPos, reached: Direction) -> Result<(), Reason> {
        if !self.follows(origin, reached) || self.push.moved.contains(&origin) {
            return Ok(());
        }
        let (back, first) = (self.toward.opposite(), self.push.moved.len());
        let (mut tail, mut length) = (origin, 1);
        self.make_room(length, tail)?;
        while self.holds(tail, tail + back) && self.follows(tail + back, back) {
            (tail, length) = (tail + back, length + 1);
            self.make_room(length, tail)?;
        }
        self.push.moved.extend((0..length as i32).map(|step| tail + self.toward.offset() * step));
        let mut ahead = origin + self.toward;
        loop {
            if let Some(index) = self.push.moved.iter().position(|&pos| pos == ahead) {
                return self.merge(first, index);
            }
            match self.contact(ahead, self.toward) {
                Contact::Empty if ahead != self.piston => return Ok(()),
                _ if ahead == self.piston => return Err(self.about(ahead, "it would push its own blocks into itself")),
                Contact::Stops(reason) => return Err(reason),
                Contact::Breaks => {
                    self.push.broken.push(ahead);
                    return Ok(());
                }
                _ => self.make_room(1, ahead)?,
            }
            self.push.moved.push(ahead);
            ahead = ahead + self.toward;
        }
    }

    /// The line that starts at `first` in the list ran into the block at `index`, and so goes before it.
    fn merge(&mut self, first: usize, index: usize) -> Result<(), Reason> {
        let added = self.push.moved.len() - first;
        self.push.moved[index..].rotate_right(added);
        for index in 0..=index + added {
            self.add_branches(self.push.moved[index])?;
        }
        Ok(())
    }

    fn add_branches(&mut self, pos: BlockPos) -> Result<(), Reason> {
        for side in SIDES {
            if side.axis() != self.toward.axis() && self.holds(pos, pos + side) {
                self.add_line(pos + side, side)?;
            }
        }
        Ok(())
    }
}
