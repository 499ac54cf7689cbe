//! Where a player puts a block, and how they stand to it.

use std::sync::Arc;

use glam::DVec3;
use itertools::Itertools;

use super::{Click, place};
use crate::block::{Behaviour, StateId, Support};
use crate::geom::{BlockPos, Direction, Pose};
use crate::item::Stack;
use crate::sim::Context;

/// How far from the clicked one a held piece of scaffolding reaches along a row.
const SCAFFOLD_REACH: usize = 7;

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct Placement {
    pub pos: BlockPos,
    pub state: StateId,
    /// The face that was clicked: `Up` puts the block on a floor. `None` takes the first that holds it.
    pub face: Option<Direction>,
    /// Whether the click was on the upper half of that face.
    pub upper: bool,
    /// From the middle of the cell to the click.
    pub off_centre: DVec3,
    /// Whether the block goes into the very cell that was clicked, and not in front of it.
    pub is_in_clicked_cell: bool,
    pub look: Pose,
    /// Whether the face was found along `look`, and not named by a command.
    pub is_aimed: bool,
    pub is_sneaking: bool,
    /// The properties that keep the value they have in `state`.
    pub fixed: Vec<String>,
    /// The item that is placed, if its name or contents go into the block.
    pub item: Option<Stack>,
    /// The player whose inventory gives up the item, in survival mode.
    pub payer: Option<Arc<str>>,
}

impl Placement {
    pub fn new(pos: BlockPos, state: StateId, look: Pose) -> Self {
        Self {
            pos,
            state,
            face: None,
            upper: false,
            off_centre: DVec3::ZERO,
            is_in_clicked_cell: false,
            look,
            is_aimed: false,
            is_sneaking: false,
            fixed: Vec::new(),
            item: None,
            payer: None,
        }
    }

    /// Into the clicked cell if its block gives way or takes one more of its kind, and otherwise in front of it.
    pub fn of_click(world: &Context, click: &Click, state: StateId) -> Self {
        let at = |pos: BlockPos| {
            let off_centre = click.point - pos.as_dvec3() - 0.5;
            Self {
                face: Some(click.face),
                upper: off_centre.y > 0.0,
                off_centre,
                is_in_clicked_cell: pos == click.pos,
                is_aimed: click.is_aimed,
                is_sneaking: click.is_sneaking,
                item: click.held.clone(),
                ..Self::new(pos, state, click.look)
            }
        };
        let (there, block) = (world.state(click.pos), &world.registry()[state].block);
        if block.support == Support::Water && there.fluid.is_some() {
            return at(click.pos + Direction::Up);
        }
        if block.behaviour == Behaviour::Scaffolding && world.same_block(there.id, state) && !click.is_sneaking {
            let (toward, most) = if click.face == Direction::Up {
                (click.look.facing(), SCAFFOLD_REACH)
            } else {
                (Direction::Up, usize::MAX)
            };
            let mut row = std::iter::successors(Some(click.pos), |&cell| Some(cell + toward)).skip(1).take(most);
            return at(row.find(|&cell| !world.same_block(world.get(cell), state)).unwrap_or(click.pos));
        }
        let within = at(click.pos);
        let fits = place::stacked(world, &within).is_some() || place::has_room(world, &within).is_ok();
        if fits { within } else { at(click.pos + click.face) }
    }

    /// Whether the click asks for the upper half of the cell, as for a slab or stairs.
    pub(in crate::sim) fn is_high(&self) -> bool {
        self.face == Some(Direction::Down) || self.face != Some(Direction::Up) && self.upper
    }

    /// The sides on which to look for something to fix the block to, the clicked one first.
    pub(in crate::sim) fn sides(&self) -> Vec<Direction> {
        let clicked = self.face.filter(|_| !(self.is_aimed && self.is_in_clicked_cell)).map(Direction::opposite);
        let ahead = self.look.facing();
        let mut rest =
            [Direction::Down, ahead, ahead.counter_clockwise(), ahead.clockwise(), ahead.opposite(), Direction::Up];
        if self.is_aimed {
            let turned_away = |side: &Direction| -self.look.forward().dot(side.offset().as_dvec3());
            rest.sort_by(|a, b| turned_away(a).total_cmp(&turned_away(b)));
        }
        clicked.into_iter().chain(rest).unique().collect()
    }
}
