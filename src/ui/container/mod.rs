//! An open container: its slots, and the keys that fill them.

mod draw;

use std::borrow::Cow;

use super::hands::Hands;
use super::hotbar::Holding;
use super::keys::Action;
use super::picker::{Picker, Target};
use crate::block::prop::{FACING, OPEN};
use crate::block::{Behaviour, Registry, Tag};
use crate::engine::{Snapshot, Viewer};
use crate::geom::{BlockPos, Direction, spaced};
use crate::item::Stack;
use crate::sim::hands::Mode;
use crate::sim::{self, SlotEdit, cells_of_container};
use crate::text::Diagnostic;
use crate::world::{BlockData, BlockEntity};

pub struct Container {
    pos: BlockPos,
    cursor: usize,
    /// What was last put in or grabbed, which another key puts in again.
    last: Option<Stack>,
    /// The count whose digits are being typed.
    typed: Option<u32>,
    picker: Option<Picker>,
}

/// One slot. The halves of a double chest each number their own from 0.
struct Slot {
    pos: BlockPos,
    number: usize,
    stack: Option<Stack>,
    is_disabled: bool,
}

/// What became of a key.
pub enum Response {
    Done,
    Close,
    /// The explorer does this as it would with no container open.
    Pass(Action),
}

/// What the keys of a container act through.
#[derive(Clone, Copy)]
pub struct User<'a> {
    pub hands: &'a Hands,
    pub viewer: &'a Viewer,
    pub snapshot: &'a Snapshot,
}

fn block_entity(snapshot: &Snapshot, pos: BlockPos) -> Option<Cow<'_, BlockEntity>> {
    Some(BlockEntity::of(snapshot.world.block_entity(pos).map(|entity| &**entity), snapshot.state(pos)?))
}

fn slots(snapshot: &Snapshot, pos: BlockPos) -> Vec<Slot> {
    let mut slots = Vec::new();
    for pos in cells_of_container(&snapshot.world, snapshot.registry(), pos) {
        let Some(entity) = block_entity(snapshot, pos) else { continue };
        slots.extend(entity.items.slots().iter().enumerate().map(|(number, stack)| {
            let is_disabled = matches!(entity.data, BlockData::Crafter(crafter) if crafter.disabled[number]);
            Slot { pos, number, stack: stack.clone(), is_disabled }
        }));
    }
    slots
}

/// How many slots a row has, as in the game.
fn columns(slots: usize) -> usize {
    if matches!(slots, 6 | 9) { 3 } else { slots.clamp(1, 9) }
}

impl Container {
    /// `None` if the block has no slots.
    pub fn at(pos: BlockPos, snapshot: &Snapshot) -> Option<Self> {
        (!slots(snapshot, pos).is_empty()).then_some(Self { pos, cursor: 0, last: None, typed: None, picker: None })
    }

    /// Lifts or drops the lid, if redstone would notice. Looking into any other container edits nothing.
    pub fn set_open(&self, is_open: bool, User { hands, viewer, snapshot }: User) -> Result<(), Diagnostic> {
        let Some(state) = snapshot.state(self.pos) else { return Ok(()) };
        let observes = |side: Direction| {
            let other = snapshot.state(self.pos + side);
            other.is_some_and(|it| it.block.behaviour == Behaviour::Observer && it.value(FACING) == side.opposite())
        };
        let is_trapped = state.block.behaviour == Behaviour::Chest && state.block.has(Tag::SignalSource);
        let is_noticed = is_trapped || state.has(OPEN) && Direction::ALL.into_iter().any(observes);
        let has_hands = viewer.identity().may_edit() && hands.mode() != Mode::Spectator;
        if is_noticed && has_hands {
            let line = format!("use {}", spaced(self.pos));
            return viewer.act(sim::Action::Lid { pos: self.pos, is_open }, &line);
        }
        Ok(())
    }

    pub fn paste(&mut self, text: &str, registry: &Registry) {
        self.picker.iter_mut().for_each(|picker| picker.paste(text, registry));
    }

    pub fn key(&mut self, name: &str, user: User) -> Result<Response, Diagnostic> {
        let (slots, registry, typed) = (slots(user.snapshot, self.pos), user.snapshot.registry(), self.typed.take());
        let Some(slot) = slots.get(self.cursor) else { return Ok(Response::Close) };
        if let Some(mut picker) = self.picker.take() {
            match picker.key(name, registry) {
                Some(Holding::Item(one)) => {
                    self.put(slot, Some(&one.with_count(picker.count_and_query().0.unwrap_or(1))), user)?;
                }
                _ => self.picker = Some(picker).filter(|_| name != "Esc"),
            }
            return Ok(Response::Done);
        }
        let (width, size) = (columns(slots.len()), slots.len());
        let mut step = |by: usize| self.cursor = (self.cursor + by) % size;
        match (name, Action::of_key(name)) {
            ("Esc", _) | (_, Some(Action::Close | Action::Use | Action::Quit)) => return Ok(Response::Close),
            ("BackTab", _) | (_, Some(Action::Left | Action::LookLeft)) => step(size - 1),
            ("Tab", _) | (_, Some(Action::Right | Action::LookRight)) => step(1),
            (_, Some(Action::Forward | Action::LookUp)) => step(size - width),
            (_, Some(Action::Back | Action::LookDown)) => step(width),
            ("Backspace", _) | (_, Some(Action::Break)) => self.put(slot, None, user)?,
            ("c", _) => toggle(slot, user)?,
            ("m", _) => measure(slot.pos, user)?,
            ("f", _) => self.recount(slot, u32::MAX, user)?,
            ("F", _) => {
                let stack = self.again(slot.stack.clone(), user)?;
                let empty = slots.iter().filter(|slot| slot.stack.is_none() && !slot.is_disabled);
                let edits = empty.map(|slot| edit(slot, Some(&stack), user)).collect();
                send(edits, user)?;
            }
            _ if name.parse::<u8>().is_ok() => {
                let digit: u32 = name.parse().unwrap_or(0);
                self.typed = Some(typed.unwrap_or(0) % 10 * 10 + digit).filter(|&count| count > 0);
                self.typed.map_or(Ok(()), |count| self.recount(slot, count, user))?;
            }
            (_, Some(action)) => return self.act(action, slot, user),
            _ => {}
        }
        Ok(Response::Done)
    }

    fn act(&mut self, action: Action, slot: &Slot, user: User) -> Result<Response, Diagnostic> {
        let count = slot.stack.as_ref().map_or(0, |stack| stack.count);
        match action {
            Action::Confirm | Action::Picker => {
                user.viewer.identity().permission.check(crate::command::Permission::Edit)?;
                self.picker = Some(Picker::new(Target::Slot, user.hands, user.snapshot.registry()));
            }
            Action::ZoomIn => self.recount(slot, count + 1, user)?,
            Action::ZoomOut if count > 0 => self.recount(slot, count - 1, user)?,
            Action::Grab => self.last = slot.stack.clone().or(self.last.take()),
            Action::Place => self.put(slot, Some(&self.again(None, user)?), user)?,
            Action::Undo
            | Action::Redo
            | Action::Freeze
            | Action::Step
            | Action::StepBack
            | Action::Faster
            | Action::Slower => {
                return Ok(Response::Pass(action));
            }
            _ => {}
        }
        Ok(Response::Done)
    }

    /// What to put in when no item is chosen: `own`, or else the last stack, or else what is in hand.
    fn again(&self, own: Option<Stack>, user: User) -> Result<Stack, Diagnostic> {
        let held = || user.hands.hotbar.held()?.stack(user.snapshot.registry());
        let lacking = || Diagnostic::new("choose an item first").help(format!("{} lists them", Action::Confirm.key()));
        own.or_else(|| self.last.clone()).or_else(held).ok_or_else(lacking)
    }

    fn recount(&mut self, slot: &Slot, count: u32, user: User) -> Result<(), Diagnostic> {
        self.put(slot, Some(&self.again(slot.stack.clone(), user)?.with_count(count)), user)
    }

    fn put(&mut self, slot: &Slot, stack: Option<&Stack>, user: User) -> Result<(), Diagnostic> {
        let edit = edit(slot, stack, user);
        self.last = edit.stack.clone().or(self.last.take());
        send(vec![edit], user)
    }
}

/// A count that is too large becomes a full stack.
fn edit(slot: &Slot, stack: Option<&Stack>, user: User) -> SlotEdit {
    let fitted = |stack: &Stack| stack.with_count(stack.count.min(user.snapshot.registry().items().stack_size(stack)));
    let stack = stack.filter(|stack| stack.count > 0).map(fitted);
    SlotEdit { pos: slot.pos, slot: slot.number, stack, payer: user.hands.payer(user.viewer) }
}

/// The edits are one step of undo.
fn send(edits: Vec<SlotEdit>, user: User) -> Result<(), Diagnostic> {
    if user.hands.mode() == Mode::Spectator {
        return Err(Diagnostic::new("a spectator cannot move items"));
    }
    let Some(line) = edits.first().map(SlotEdit::command) else { return Ok(()) };
    let more = if edits.len() > 1 { format!(", and {} more slots", edits.len() - 1) } else { String::new() };
    user.viewer.act(sim::Action::Slots(edits), &(line + &more))
}

/// Closes or opens an empty slot of a crafter.
fn toggle(slot: &Slot, user: User) -> Result<(), Diagnostic> {
    let Some(BlockData::Crafter(mut crafter)) = block_entity(user.snapshot, slot.pos).map(|it| it.data.clone()) else {
        return Ok(());
    };
    if slot.stack.is_some() {
        return Err(Diagnostic::new("only an empty slot can be closed"));
    }
    crafter.disabled[slot.number] ^= true;
    let closed: Vec<_> = (0..9).filter(|&slot| crafter.disabled[slot]).map(|slot| slot.to_string()).collect();
    let data = format!("{{disabled_slots:[I;{}]}}", closed.join(","));
    user.viewer.command_quietly(&format!("data merge block {} {data}", spaced(slot.pos)))
}

/// Makes a hopper a counter, or a counter a plain hopper again.
fn measure(pos: BlockPos, User { viewer, snapshot, .. }: User) -> Result<(), Diagnostic> {
    let counters = snapshot.sim.counters();
    if let Some(counter) = counters.iter().find(|counter| counter.pos == pos) {
        return viewer.command_quietly(&format!("counter remove {}", counter.name));
    }
    let mut names = (1..=counters.len() + 1).map(|number| format!("hopper{number}"));
    let name = names.find(|name| counters.iter().all(|counter| counter.name != *name)).unwrap_or_default();
    viewer.command_quietly(&format!("counter add {name} {}", spaced(pos)))
}
