//! A right click. As in the game, the block has the first say, and what the player holds has the second.

use std::sync::Arc;

use glam::DVec3;

use super::{Mode, Placement, bone_meal, bottle, bucket, entity_items, flint_and_steel, place, tools};
use crate::block::{Coverage, Registry, StateId, Support, Tag};
use crate::geom::{Aabb, BlockPos, Direction, Pose};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::{Context, Reason};
use crate::world::{Hit, World};

/// One right click, and the hand that makes it. Rules change `held` and `gained` as they use the item.
#[derive(Clone, Debug)]
pub struct Click {
    pub pos: BlockPos,
    pub face: Direction,
    /// Where on that face.
    pub point: DVec3,
    pub look: Pose,
    /// Whether the cell was found along `look`, and not named by a command.
    pub is_aimed: bool,
    /// A sneaking player who holds something uses that, and not the block.
    pub is_sneaking: bool,
    /// A player with a shield in the other hand raises that, and does not use an axe.
    pub has_shield: bool,
    pub mode: Mode,
    pub held: Option<Stack>,
    /// What goes into the player's inventory.
    pub gained: Vec<Stack>,
    /// The player whose inventory gives up what is used, and gets what is gained.
    pub payer: Option<Arc<str>>,
}

impl Click {
    /// With an empty hand, in the middle of a face.
    pub fn on(pos: BlockPos, face: Direction) -> Self {
        Self {
            pos,
            face,
            point: pos.as_dvec3() + 0.5 + face.offset().as_dvec3() / 2.0,
            look: Pose::default(),
            is_aimed: false,
            is_sneaking: false,
            has_shield: false,
            mode: Mode::default(),
            held: None,
            gained: Vec::new(),
            payer: None,
        }
    }

    /// On what the player looks at. With an empty bucket, a bottle or a lily pad in hand, that can be still liquid.
    pub fn aimed(world: &World, registry: &Registry, look: Pose, reach: f64, held: Option<Stack>) -> Option<Self> {
        let sees_liquid = held.as_ref().is_some_and(|stack| {
            matches!(registry.items().facts(&stack.item).behaviour, ItemBehaviour::Bucket | ItemBehaviour::GlassBottle)
                || registry.block_of(&stack.item).is_some_and(|id| registry[id].block.support == Support::Water)
        });
        let cube = [Aabb::new(DVec3::ZERO, DVec3::ONE)];
        let Hit { pos, face, point, .. } = world.aim_at_boxes(look, reach, |_, id| match &registry[id] {
            state if sees_liquid && state.fluid.is_some_and(|fluid| fluid.level == 0) => &cube,
            state => &state.shape.outline,
        })?;
        Some(Self { point, look, is_aimed: true, held, ..Self::on(pos, face) })
    }

    /// What the held item is for.
    pub(in crate::sim) fn behaviour(&self, world: &Context) -> ItemBehaviour {
        self.held.as_ref().map_or(ItemBehaviour::None, |stack| world.registry().items().facts(&stack.item).behaviour)
    }

    /// The block that the held item places.
    pub(in crate::sim) fn block(&self, world: &Context) -> Option<StateId> {
        world.registry().block_of(&self.held.as_ref()?.item)
    }

    /// The cell in front of the clicked face. A command may also name an empty cell itself.
    pub(in crate::sim) fn front(&self, world: &Context) -> BlockPos {
        if world.is_air(self.pos) { self.pos } else { self.pos + self.face }
    }

    /// One of the held items. The hand has one fewer, except in creative mode.
    pub(in crate::sim) fn take_one(&mut self) -> Option<Stack> {
        let held = self.held.clone()?;
        if self.mode != Mode::Instant {
            self.held = (held.count > 1).then(|| held.with_count(held.count - 1));
        }
        Some(held.with_count(1))
    }

    /// Wears the held tool, or takes one of any other item.
    pub(in crate::sim) fn use_up(&mut self, world: &Context) {
        let items = world.registry().items();
        match &self.held {
            Some(_) if self.mode == Mode::Instant => {}
            Some(tool) if items.facts(&tool.item).durability > 0 => self.held = tool.worn(items),
            _ => _ = self.take_one(),
        }
    }

    pub(in crate::sim) fn give(&mut self, stack: Stack) {
        self.gained.push(stack);
    }

    /// Takes one of the held items and gives this for it, into the hand if that is then empty.
    pub(in crate::sim) fn exchange(&mut self, stack: Stack) {
        self.take_one();
        match self.held {
            Some(_) => self.give(stack),
            None => self.held = Some(stack),
        }
    }
}

/// The error is why nothing happened.
pub(super) fn right_click(world: &mut Context, click: &mut Click) -> Result<(), Reason> {
    let (pos, id) = (click.pos, world.get(click.pos));
    let why_not = |words| Err(USE.because(words).at(pos).block(id));
    if click.mode == Mode::Spectator {
        return why_not("a spectator cannot use blocks");
    }
    if entity_items::use_frame(world, click) {
        return Ok(());
    }
    let block = Arc::clone(&world.registry()[id].block);
    if click.mode == Mode::Adventure && block.has(Tag::Adjustable) {
        return why_not("the {block} at {pos} cannot be changed in adventure mode");
    }
    if !(click.is_sneaking && click.held.is_some()) {
        let layers = world.rules_of(id).layers.clone();
        if layers.iter().filter_map(|hooks| hooks.used_with_item).any(|used| used(world, pos, id, click))
            || layers.iter().filter_map(|hooks| hooks.used).any(|used| used(world, pos, id))
        {
            return Ok(());
        } else if block.has(Tag::HasScreen) || block.slots > 0 && click.held.is_some() && !block.has(Tag::NoScreen) {
            return why_not("the {block} at {pos} opens a screen in the game; sneak to use an item on it");
        }
    }
    match &click.held {
        Some(held) if click.mode == Mode::Adventure && !entity_items::is_thrown(world.registry(), held) => {
            why_not("items cannot be used on blocks in adventure mode")
        }
        Some(_) => use_item(world, click),
        None if block.has(Tag::NeedsPower) => why_not("the {block} at {pos} opens only by redstone power"),
        None if block.coverage() == Coverage::Simulated => why_not("using the {block} at {pos} does nothing"),
        None => why_not("the {block} at {pos} is not simulated"),
    }
}

fn use_item(world: &mut Context, click: &mut Click) -> Result<(), Reason> {
    let is_used = match click.behaviour(world) {
        ItemBehaviour::Axe => (click.is_sneaking || !click.has_shield) && tools::use_axe(world, click),
        ItemBehaviour::Hoe => tools::use_hoe(world, click),
        ItemBehaviour::Shovel => tools::use_shovel(world, click),
        ItemBehaviour::Honeycomb => tools::use_honeycomb(world, click),
        ItemBehaviour::Shears => tools::use_shears(world, click),
        ItemBehaviour::BoneMeal => bone_meal::use_on(world, click),
        ItemBehaviour::FlintAndSteel | ItemBehaviour::FireCharge => flint_and_steel::use_on(world, click),
        ItemBehaviour::Bucket => bucket::use_empty(world, click),
        ItemBehaviour::FilledBucket => bucket::use_filled(world, click),
        ItemBehaviour::GlassBottle => bottle::use_empty(world, click),
        ItemBehaviour::Potion => bottle::use_filled(world, click),
        _ if click.block(world).is_none() && entity_items::use_on(world, click) => true,
        ItemBehaviour::Inert | ItemBehaviour::Brush => {
            world.not_simulated(click.pos, "the item would have been used on the {block} at {pos}");
            true
        }
        _ => match click.block(world) {
            Some(state) => return place_held(world, click, state),
            None => false,
        },
    };
    is_used
        .then_some(())
        .ok_or_else(|| world.citing(click.pos, USE.because("that item does nothing to the {block} at {pos}")))
}

pub(super) fn place_held(world: &mut Context, click: &mut Click, state: StateId) -> Result<(), Reason> {
    place::place(world, &Placement::of_click(world, click, state))?;
    click.take_one();
    Ok(())
}
