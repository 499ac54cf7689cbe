//! An eyeblossom opens at night and closes by day, on a random tick. Those near it soon follow.

use super::{GROWTH, light};
use crate::block::{BlockState, Form, StateId};
use crate::geom::{BlockBox, BlockPos};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

const REACH: BlockPos = BlockPos::new(3, 2, 3);
/// The least delay for each block of distance. The most is twice that.
const DELAY: f64 = 5.0;

pub const COMPONENT: Component = Component::shared(&[GROWTH], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    state.block.form(Form::Open).or(state.block.form(Form::Closed))?;
    Some(Hooks { random_tick: Some(follow_the_sky), tick: Some(follow_the_sky), ..Hooks::default() })
}

fn follow_the_sky(world: &mut Context, pos: BlockPos, id: StateId) {
    let is_night = light::is_night(world);
    let (form, words) = if is_night { (Form::Open, "opened at night") } else { (Form::Closed, "closed by day") };
    let Some(state) = world.form(id, form).filter(|_| world.has_sky()) else { return };
    let change = world.set(pos, state, UpdateFlags::ALL, GROWTH.because(words));
    for cell in BlockBox::new(pos - REACH, pos + REACH).cells() {
        if world.get(cell) == id {
            let delay = (cell - pos).as_dvec3().length() * DELAY * (1.0 + world.chance(cell, "eyeblossom").unit());
            world.caused_by(change, |world| world.schedule(cell, delay as u32));
        }
    }
}
