//! A dispenser fires as a dropper does, but uses the items that have a use. It throws the rest.

use super::{dropper, launch, loose, slots, transfer};
use crate::block::prop::FACING;
use crate::block::{Behaviour, BlockState, StateId};
use crate::entity::{Entity, EntityData, Groups};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, UpdateFlags, hands, nature};
use crate::world::BlockEntity;

const RULE: Rule = Rule("dispenser");

pub const COMPONENT: Component = Component::new(&[Behaviour::Dispenser], &[RULE], hooks);

/// What became of an item that a dispenser tried to use.
enum Used {
    /// It has no use there, so it is thrown out.
    Not,
    /// It has a use, which failed. It stays in its slot.
    Failed,
    Up,
    /// It became this entity.
    Launched(Box<Entity>),
    /// The game would have done this with it. It stays in its slot.
    NotSimulated(&'static str),
    /// It was a tool, and wears.
    Worn,
    /// It turned into another item, as a bucket does.
    Into(Stack),
}

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(|world, pos, state, _| dropper::trigger(world, pos, state, RULE)),
        tick: Some(tick),
        ..dropper::hooks(state)
    }
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let Some((slot, stack)) = dropper::pick(world, pos, RULE) else { return };
    let (facing, item) = (world.value(state, FACING), stack.with_count(1));
    let used = use_item(world, pos, facing, &item);
    // Its own lava or fire may have been the end of it.
    if !world.same_block(world.get(pos), state) {
        return;
    }
    let target = pos + facing;
    let worded = |text| RULE.because(text).at(target).block(world.get(target)).stack(&item, world.items());
    let reason = worded("used {stack}");
    match used {
        Used::Not => dropper::throw(world, pos, slot, &item, RULE),
        Used::Failed => world.refuse(pos, worded("{stack} can do nothing with the {block} at {pos}")),
        Used::Up => dropper::use_up(world, pos, slot, reason),
        Used::Launched(entity) => {
            let event = world.note(pos, worded("dispensed {stack}"));
            world.caused_by(Some(event), |world| {
                world.spawn(*entity);
                transfer::remove(world, pos, slot, 1);
            });
        }
        Used::NotSimulated(would_have) => world.not_simulated(pos, would_have),
        Used::Worn => _ = slots::replace(world, pos, slot, stack.worn(world.items()), reason),
        Used::Into(other) if stack.count == 1 => _ = slots::replace(world, pos, slot, Some(other), reason),
        Used::Into(other) => {
            if world.inventory_mut(pos).is_none_or(|(inventory, items)| inventory.add(&other, items) == 0) {
                loose::throw(world, pos, facing, &other);
            }
            dropper::use_up(world, pos, slot, reason);
        }
    }
}

fn use_item(world: &mut Context, from: BlockPos, facing: Direction, stack: &Stack) -> Used {
    let (pos, reason) = (from + facing, RULE.because("dispensed from {pos}").at(from));
    let up_if = |has_worked| if has_worked { Used::Up } else { Used::Failed };
    let launched = |entity: Option<Entity>| entity.map(Box::new).map_or(Used::Not, Used::Launched);
    let faces_creature = world.count_entities(Aabb::UNIT.moved(pos.as_dvec3()), Groups::LIVING) > 0;
    let behaviour = world.items().facts(&stack.item).behaviour;
    match behaviour {
        ItemBehaviour::Projectile | ItemBehaviour::FireCharge => match launch::shot(world, from, facing, stack) {
            None => {
                Used::NotSimulated("the {block} at {pos} would have shot a projectile whose flight is not simulated")
            }
            shot => launched(shot),
        },
        ItemBehaviour::Minecart => launched(launch::cart(world, from, facing, stack)),
        ItemBehaviour::Boat => launched(launch::boat(world, from, facing, stack)),
        ItemBehaviour::ArmorStand | ItemBehaviour::SpawnEgg => launched(launch::entity_of(world, from, facing, stack)),
        ItemBehaviour::GolemHead if let Some(head) = finishing_head(world, pos, stack) => {
            up_if(world.set(pos, head, UpdateFlags::ALL, reason).is_some())
        }
        ItemBehaviour::Equipment | ItemBehaviour::GolemHead | ItemBehaviour::WitherHead if faces_creature => {
            Used::NotSimulated("the {block} at {pos} might have put its item on the creature in front of it")
        }
        ItemBehaviour::WitherHead if world.is_air(pos) && !world.is_air(pos + Direction::Down) => {
            Used::NotSimulated("the {block} at {pos} might have finished a wither")
        }
        ItemBehaviour::Brush if faces_creature => {
            Used::NotSimulated("the {block} at {pos} might have brushed the creature in front of it")
        }
        ItemBehaviour::GolemHead | ItemBehaviour::WitherHead | ItemBehaviour::Brush => Used::Failed,
        ItemBehaviour::Glowstone => hands::charge(world, pos, reason).map_or(Used::Not, up_if),
        ItemBehaviour::FilledBucket if hands::empty_bucket(world, pos, stack, reason) => {
            Used::Into(Stack::of("bucket", 1))
        }
        ItemBehaviour::Bucket => {
            let reason = RULE.because("scooped up by the dispenser at {pos}").at(from);
            hands::fill_bucket(world, pos, reason).map_or(Used::Not, Used::Into)
        }
        ItemBehaviour::GlassBottle => hands::fill_bottle(world, pos).map_or(Used::Not, Used::Into),
        ItemBehaviour::Potion if stack.potion() == Some("water") && hands::moisten(world, pos) => {
            Used::Into(Stack::of("glass_bottle", 1))
        }
        ItemBehaviour::BoneMeal => up_if(hands::fertilize(world, pos)),
        ItemBehaviour::Honeycomb if hands::wax(world, pos) => Used::Up,
        ItemBehaviour::Shears if hands::shear(world, pos) => Used::Worn,
        ItemBehaviour::Shears => shear_creature(world, from, pos),
        // As in the game, it wears even where it lights nothing.
        ItemBehaviour::FlintAndSteel => {
            hands::ignite(world, pos, reason);
            Used::Worn
        }
        ItemBehaviour::Tnt if !world.rules().tnt_explodes => Used::Failed,
        ItemBehaviour::Tnt => {
            nature::prime_tnt(world, pos);
            Used::Up
        }
        ItemBehaviour::ShulkerBox => set_down(world, pos, facing, stack, reason),
        _ => Used::Not,
    }
}

/// The block of a head that would bring a golem to life at `pos`.
fn finishing_head(world: &Context, pos: BlockPos, stack: &Stack) -> Option<StateId> {
    let is_finishing = world.is_air(pos) && nature::golem::golem_under(world, pos).is_some();
    world.registry().block_of(&stack.item).filter(|_| is_finishing)
}

/// Takes one to three wool from the first sheep in the cell that has any.
fn shear_creature(world: &mut Context, from: BlockPos, pos: BlockPos) -> Used {
    let creatures = world.entities_in(Aabb::UNIT.moved(pos.as_dvec3()), Groups::LIVING);
    let Some((key, fleece)) = creatures.iter().find_map(|(key, creature)| Some((*key, creature.fleece()?))) else {
        return if creatures.iter().all(|(_, creature)| creature.kind.fleece.is_some()) {
            Used::Failed
        } else {
            Used::NotSimulated("the {block} at {pos} might have sheared the creature in front of it")
        };
    };
    let wool = Stack::new(fleece, 1 + world.chance(from, "shearing").below(3));
    let event = world.note(from, RULE.because("sheared off {stack}").stack(&wool, world.items()));
    world.caused_by(Some(event), |world| {
        world.edit_entity(key, |sheep| {
            if let EntityData::Living(living) = &mut sheep.data {
                living.is_sheared = true;
            }
        });
        loose::pop(world, pos, &wool);
    });
    Used::Worn
}

/// A box stands on the block under it, if there is one.
fn set_down(world: &mut Context, pos: BlockPos, facing: Direction, stack: &Stack, reason: Reason) -> Used {
    let Some(block) = world.registry().block_of(&stack.item) else { return Used::Not };
    let facing = if world.state(pos + Direction::Down).is_air() { facing } else { Direction::Up };
    let state = world.with(block, FACING, facing);
    let is_free = world.state(pos).material.replaceable;
    let Some(change) = is_free.then(|| world.set(pos, state, UpdateFlags::ALL, reason)).flatten() else {
        return Used::Failed;
    };
    if let Some(entity) = BlockEntity::from_stack(stack, &world.registry()[state]).filter(|_| world.get(pos) == state) {
        world.put_block_entity(pos, entity);
        world.caused_by(Some(change), |world| world.update_comparators(pos));
    }
    Used::Up
}
