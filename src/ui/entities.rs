//! Entities as the views pick them out: under the crosshair, by name, and as letters in the slice and on the map.

use glam::{DVec2, DVec3};
use itertools::Itertools;
use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::theme;
use crate::block::Registry;
use crate::entity::{Behaviour, Entity, EntityKind, Groups, Look};
use crate::geom::{Aabb, BlockBox, BlockPos, Pose, WORLD_LIMIT};
use crate::picture::Rgb;
use crate::world::{EntityKey, World};

/// How far away a name is shown, and how many are at once.
const NAME_RANGE: f64 = 32.0;
const MOST_NAMES: usize = 24;
const LONGEST_NAME: usize = 32;
/// A small entity is this much easier to aim at than its box.
const AIM_MARGIN: f64 = 0.1;

/// The nearest entity that the line of sight meets within `reach`. One that the eye is inside is passed over.
pub fn aimed(world: &World, from: Pose, reach: f64) -> Option<EntityKey> {
    let (eye, forward) = (from.eye, from.forward());
    let near = world.entities_in(Aabb::new(eye, eye + forward * reach).grown(AIM_MARGIN), Groups::TANGIBLE);
    let entry = |entity: &Entity| {
        let margin = if entity.size()[0] < 0.5 { AIM_MARGIN } else { 0.0 };
        let (distance, _) = entity.bounds().grown(margin).ray_entry(eye, forward)?;
        (distance > 0.0 && distance < reach).then_some(distance)
    };
    let hits = near.into_iter().filter_map(|(key, entity)| Some((entry(entity)?, key)));
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key)
}

/// A selector that picks this entity, for the console.
pub fn selector(entity: &Entity) -> String {
    let DVec3 { x, y, z } = entity.pos;
    format!("@n[type={},x={x:.4},y={y:.4},z={z:.4}]", entity.kind.short_name())
}

/// Those between two corners of a map, the highest first.
pub fn seen_from_above(world: &World, from: DVec2, to: DVec2) -> Vec<&Entity> {
    let height = f64::from(WORLD_LIMIT);
    let area = Aabb::new(DVec3::new(from.x, -height, from.y), DVec3::new(to.x, height, to.y));
    let found = world.entities_in(area, Groups::TANGIBLE).into_iter().map(|(_, entity)| entity);
    found.sorted_by(|a, b| b.bounds().max.y.total_cmp(&a.bounds().max.y)).collect()
}

/// The names of the entities that can be seen from `eye`, each with the point that it stands over, furthest first.
pub fn names(world: &World, registry: &Registry, eye: DVec3) -> Vec<(DVec3, String)> {
    let near = world.entities_in(Aabb::new(eye, eye).grown(NAME_RANGE), Groups::ANY);
    let named = near
        .into_iter()
        .filter_map(|(_, entity)| Some((entity.bounds().center().with_y(entity.bounds().max.y), entity.name()?)));
    let nearest = named.sorted_by(|a, b| a.0.distance(eye).total_cmp(&b.0.distance(eye))).take(4 * MOST_NAMES);
    let is_seen = |top: DVec3| {
        let hides = |_, state| registry[state].shape.is_opaque_cube();
        world.aim(registry, Pose::looking_at(eye, top), top.distance(eye) - 0.1, hides).is_none()
    };
    let seen = nearest.filter(|(top, _)| is_seen(*top)).take(MOST_NAMES).collect_vec();
    seen.into_iter()
        .rev()
        .map(|(top, name)| (top + DVec3::Y * 0.2, name.chars().take(LONGEST_NAME).collect()))
        .collect()
}

/// One entity for each cell of the box that has any. Of a stack, the one on top is taken.
pub fn by_cell(world: &World, area: BlockBox) -> FxHashMap<BlockPos, &Entity> {
    let mut cells = FxHashMap::default();
    world.search_entities(area.aabb(), Groups::TANGIBLE, |_, entity| {
        let bounds = entity.bounds();
        // A box that only just pokes into a cell is not in it.
        let core = Aabb::new(bounds.center(), bounds.center()).union(shrunk(bounds));
        cells.extend(core.cells().intersection(area).into_iter().flat_map(BlockBox::cells).map(|cell| (cell, entity)));
    });
    cells
}

fn shrunk(bounds: Aabb) -> Aabb {
    let inset = (bounds.size() / 2.0).min(DVec3::splat(0.49));
    Aabb { min: bounds.min + inset, max: bounds.max - inset }
}

/// The character that stands for an entity: a sign for a thing, and the first letter of a mob's kind.
pub fn letter(entity: &Entity) -> &'static str {
    match entity.kind.behaviour {
        Behaviour::Item => "*",
        Behaviour::Orb => "o",
        Behaviour::FallingBlock => "v",
        Behaviour::Tnt => "!",
        Behaviour::Minecart | Behaviour::HopperMinecart | Behaviour::FurnaceMinecart | Behaviour::TntMinecart => "U",
        Behaviour::Boat => "V",
        Behaviour::Arrow | Behaviour::Thrown | Behaviour::Fireball | Behaviour::Rocket => ">",
        Behaviour::ItemFrame | Behaviour::Painting => "#",
        Behaviour::ArmorStand => "T",
        Behaviour::Mob => {
            entity.kind.number().and_then(EntityKind::numbered).map_or("?", |kind| &kind.short_name()[..1])
        }
        Behaviour::Inert | Behaviour::Marker | Behaviour::Lightning => "?",
    }
}

/// Its letter stands on its own colour.
pub fn style(entity: &Entity) -> Style {
    let stack = entity.stack().filter(|_| entity.kind.behaviour == Behaviour::Item);
    let color = stack.map_or_else(|| entity.look(), |stack| Look::of_item(&stack.item)).colors[0];
    let ink = if color.luma() > 110 { Rgb::BLACK } else { Rgb::WHITE };
    Style::new().fg(theme::color(ink)).bg(theme::color(color)).bold()
}
