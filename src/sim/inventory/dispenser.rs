//! A dispenser fires as a dropper does, but uses buckets, TNT, flint and steel and shulker boxes. It throws the rest.

use super::{Stack, dropper, items};
use crate::block::{Behaviour, StateId, Tag, short};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation, nature};

pub const RULE: Rule = Rule("dispenser");

/// What using an item leaves of it.
enum Left {
    Itself,
    Nothing,
    Another(Stack),
}

pub fn hooks() -> Hooks {
    Hooks { tick: Some(tick), ..dropper::hooks() }
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let Some((mut store, slot, item)) = dropper::pick(sim, pos, state) else { return };
    let facing = sim.part(state).facing;
    let left = use_item(sim, pos + facing, facing, &item, RULE.because("dispensed from {pos}").at(pos));
    let text = if left.is_some() { "used an item" } else { "threw an item out" };
    match left {
        Some(Left::Itself) => return,
        Some(Left::Nothing) => store.remove_one(slot),
        Some(Left::Another(stack)) if item.count == 1 => store.slots[slot] = Some(stack),
        Some(Left::Another(stack)) => {
            store.remove_one(slot);
            if store.add(&stack, Direction::Up) == 0 {
                dropper::throw(sim, pos, facing, &stack.name);
            }
        }
        None => {
            store.remove_one(slot);
            dropper::throw(sim, pos, facing, &item.name);
        }
    }
    // Its own lava or fire may have been the end of it.
    if sim.part_at(pos).block == sim.part(state).block {
        store.write(sim, RULE.because(text));
    }
}

/// `None` if the item has no use there.
fn use_item(sim: &mut Simulation, pos: BlockPos, facing: Direction, stack: &Stack, reason: Reason) -> Option<Left> {
    let item = short(&stack.name);
    let block = |name, behaviour| sim.registry.parse(name).ok().filter(|&state| sim.part(state).behaviour == behaviour);
    if let Some(liquid) = item.strip_suffix("_bucket").and_then(|name| block(name, Behaviour::Liquid)) {
        return pour(sim, pos, liquid, reason);
    }
    match item {
        "bucket" => scoop(sim, pos, reason),
        "powder_snow_bucket" => {
            sim.state(pos).is_air().then(|| sim.set(pos, sim.registry.named("powder_snow"), Flags::ALL, reason))??;
            Some(Left::Another(Stack::new("bucket", 1)))
        }
        "flint_and_steel" => {
            let fire = block("fire", Behaviour::Fire)?;
            strike(sim, pos, fire, reason);
            Some(Left::Itself)
        }
        _ if block(item, Behaviour::Tnt).is_some() => {
            nature::prime_tnt(sim, pos);
            Some(Left::Nothing)
        }
        _ if items::is_box(item) => {
            let state = block(item, Behaviour::Container)?;
            Some(set_down(sim, pos, sim.registry.with(state, "facing", box_facing(sim, pos, facing)), stack, reason))
        }
        _ => None,
    }
}

/// A box stands on the block under it, if there is one.
fn box_facing(sim: &Simulation, pos: BlockPos, facing: Direction) -> &'static str {
    if sim.state(pos + Direction::Down).is_air() { facing.name() } else { "up" }
}

fn set_down(sim: &mut Simulation, pos: BlockPos, state: StateId, stack: &Stack, reason: Reason) -> Left {
    let change = sim.state(pos).material.replaceable.then(|| sim.set(pos, state, Flags::ALL, reason)).flatten();
    if let Some(items) = stack.packed_items().filter(|_| change.is_some() && sim.get(pos) == state) {
        sim.set_block_data(pos, "Items", items);
        sim.caused_by(change, |sim| super::announce(sim, pos));
    }
    if change.is_some() { Left::Nothing } else { Left::Itself }
}

fn pour(sim: &mut Simulation, pos: BlockPos, liquid: StateId, reason: Reason) -> Option<Left> {
    let there = &sim.registry[sim.try_get(pos)?];
    let soaked = there.get("waterlogged").map(|_| sim.with_flag(there.id, "waterlogged", true));
    if let Some(soaked) = soaked.filter(|&soaked| sim.registry[soaked].fluid.is_some_and(|fluid| fluid.kind == liquid))
    {
        sim.set(pos, soaked, Flags::ALL, reason);
    } else if there.material.solid {
        return None;
    } else if !sim.ultrawarm || sim.registry[liquid].block.has(Tag::Hot) {
        if !there.material.replaceable {
            let there = there.id;
            nature::drop_block(sim, pos, there);
        }
        sim.set(pos, liquid, Flags::ALL, reason);
    }
    Some(Left::Another(Stack::new("bucket", 1)))
}

fn scoop(sim: &mut Simulation, pos: BlockPos, reason: Reason) -> Option<Left> {
    let there = sim.state(pos);
    let (taken, dry) = match there.fluid {
        Some(fluid) if fluid.level == 0 && there.material.liquid => (fluid.kind, StateId::AIR),
        Some(fluid) if there.is("waterlogged") => (fluid.kind, sim.with_flag(there.id, "waterlogged", false)),
        _ if there.id == sim.registry.named("powder_snow") => (there.id, StateId::AIR),
        _ => return None,
    };
    let bucket = Stack::new(&format!("{}_bucket", sim.registry[taken].name()), 1);
    sim.set(pos, dry, Flags::ALL, RULE.because("scooped up by the dispenser at {pos}").at(reason.fact.pos?));
    Some(Left::Another(bucket))
}

fn strike(sim: &mut Simulation, pos: BlockPos, fire: StateId, reason: Reason) {
    if sim.part_at(pos).behaviour == Behaviour::Tnt {
        nature::prime_tnt(sim, pos);
        sim.set(pos, StateId::AIR, Flags::ALL, reason);
    } else if sim.state(pos).is_air() {
        let fire = sim.fit(pos, fire);
        sim.set(pos, fire, Flags::ALL, reason);
    }
}
