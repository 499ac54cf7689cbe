//! What moves between the cells, in the renderer's terms.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::context::Context;
use super::overlay::hue;
use crate::block::{Registry, StateId};
use crate::entity::{Behaviour, Entity, EntityData, EntityKind, Groups, Hanging, Look};
use crate::geom::{Aabb, BlockBox, BlockPos, Direction};
use crate::item::Item;
use crate::picture::Rgb;
use crate::render::{Figure, LooseBlock, Weather};
use crate::sim::Simulation;
use crate::sim::entities::Cloud;
use crate::sim::nature::WeatherKind;
use crate::world::World;

/// Beyond this a mob is smaller than a pixel.
const FIGURE_RANGE: f64 = 96.0;

#[derive(Default)]
pub struct Actors {
    pub figures: Vec<Figure>,
    pub loose_blocks: Vec<LooseBlock>,
    /// How each item met so far is shown.
    items: FxHashMap<Item, Result<StateId, Look>>,
}

impl Actors {
    /// The entities of `world`, and the simulation's moving blocks and smoke, that can be seen from `focus`.
    pub fn of(world: &World, sim: &Simulation, focus: DVec3) -> Self {
        Self::within(world, sim, Aabb::new(focus, focus).grown(FIGURE_RANGE))
    }

    pub fn within(world: &World, sim: &Simulation, area: Aabb) -> Self {
        let moving =
            sim.moving_blocks().into_iter().map(|(at, state)| LooseBlock { state, at, size: 1.0, flashing: false });
        let mut actors = Self { loose_blocks: moving.collect(), ..Self::default() };
        world.search_entities(area, Groups::ANY, |_, entity| actors.add(entity, sim.registry()));
        actors.figures.extend(sim.clouds().iter().flat_map(|cloud| smoke(cloud, sim.tick())));
        actors
    }

    /// Adds every viewer that does not stand where the camera is.
    pub(super) fn with_visitors(mut self, cx: &Context, eye: DVec3) -> Self {
        let everyone = cx.others().map(|other| (&*other.name, other.pose)).chain([(cx.name, cx.pose)]);
        self.figures.extend(everyone.filter(|(_, pose)| pose.eye.distance(eye) > 1.0).map(|(name, pose)| {
            let look = Look::of(&EntityKind::named("player")).dyed(hue(name.bytes().map(u32::from).sum()));
            Figure { look, feet: pose.feet(), yaw: pose.yaw as f32, pitch: 0.0, size: Vec3::new(0.6, 1.8, 0.6) }
        }));
        self
    }

    fn add(&mut self, entity: &Entity, registry: &Registry) {
        let [width, height] = entity.size();
        let size = Vec3::new(width, height, width);
        let figure = Figure { look: entity.look(), feet: entity.pos, yaw: entity.yaw, pitch: 0.0, size };
        match &entity.data {
            EntityData::Item(dropped) if let Some(stack) = &dropped.stack => {
                // Each lies its own way round, so that a heap does not look like one.
                let yaw = entity.yaw + (entity.id.0 * 47 % 180) as f32;
                match self.item(&stack.item, registry) {
                    Ok(state) => self.add_block(state, entity.pos, 0.35, false),
                    Err(look) => self.figures.push(Figure { look, yaw, ..figure }),
                }
            }
            EntityData::FallingBlock(falling) => self.add_block(falling.block, entity.pos, 1.0, false),
            EntityData::Tnt(tnt) => {
                let block = tnt.block.unwrap_or_else(|| registry.named("tnt"));
                self.add_block(block, entity.pos, 1.0, tnt.fuse / 5 % 2 == 0);
            }
            EntityData::Hanging(hanging) => self.add_hanging(entity, hanging, registry),
            EntityData::Arrow(_) => self.figures.push(Figure { yaw: -entity.yaw, pitch: -entity.pitch, ..figure }),
            EntityData::Living(living) if living.is_invisible || living.is_marker => {}
            _ if figure.look.boxes.is_empty() => {}
            _ => self.figures.push(figure),
        }
        if let Some(name) = &entity.kind.carries {
            let is_lit =
                matches!(entity.data, EntityData::Minecart(cart) if cart.fuse.is_some_and(|fuse| fuse / 5 % 2 == 0));
            let (sin, cos) = f64::from(entity.yaw).to_radians().sin_cos();
            let astern = if entity.kind.behaviour == Behaviour::Boat { 0.45 } else { 0.0 };
            let feet = entity.pos + DVec3::new(sin * astern, 0.25, -cos * astern);
            self.add_block(registry.named(name), feet, 0.74, is_lit);
        }
    }

    /// The block that an item is shown as, or else its own look.
    fn item(&mut self, item: &Item, registry: &Registry) -> Result<StateId, Look> {
        if let Some(shown) = self.items.get(item) {
            return *shown;
        }
        let block = registry.block(item.name()).map(|block| block.default_state);
        *self.items.entry(item.clone()).or_insert(block.ok_or_else(|| Look::of_item(item)))
    }

    fn add_block(&mut self, state: StateId, feet: DVec3, size: f32, flashing: bool) {
        let at = feet - DVec3::new(0.5, 0.0, 0.5) * f64::from(size);
        self.loose_blocks.push(LooseBlock { state, at, size, flashing });
    }

    fn add_hanging(&mut self, entity: &Entity, hanging: &Hanging, registry: &Registry) {
        let (bounds, colors) = (entity.bounds(), entity.look().colors);
        let out = hanging.facing.offset().as_dvec3();
        let along = 1.0 - out.abs();
        let inset = |bounds: Aabb, by: f64| Aabb { min: bounds.min + along * by, max: bounds.max - along * by };
        if !hanging.is_invisible {
            self.figures.push(slab(bounds, colors[0]));
        }
        let face = inset(bounds, 1.0 / 16.0).moved(out / 64.0);
        if hanging.picture.is_some() {
            return self.figures.extend(canvas(face, along));
        }
        if !hanging.is_invisible {
            self.figures.push(slab(face, colors[3]));
        }
        let middle = bounds.center() + out / 16.0;
        match hanging.item.as_ref().map(|stack| self.item(&stack.item, registry)) {
            None => {}
            Some(Ok(state)) => self.add_block(state, middle - DVec3::Y * 0.2, 0.4, false),
            Some(Err(look)) => {
                let (yaw, pitch) = match hanging.facing {
                    Direction::Up | Direction::Down => (0.0, 90.0),
                    Direction::East | Direction::West => (90.0, 0.0),
                    Direction::North | Direction::South => (0.0, 0.0),
                };
                let up = if hanging.facing.is_horizontal() { DVec3::Y } else { DVec3::Z };
                self.figures.push(Figure { look, feet: middle - up * 0.24, yaw, pitch, size: Vec3::splat(0.36) });
            }
        }
    }
}

fn slab(bounds: Aabb, color: Rgb) -> Figure {
    let feet = bounds.center().with_y(bounds.min.y);
    Figure { look: Look::cube(color), feet, yaw: 0.0, pitch: 0.0, size: bounds.size().as_vec3() }
}

/// A painting shows sky, hills and land in colours of its own, since the game's pictures are not ours to show.
fn canvas(face: Aabb, along: DVec3) -> impl Iterator<Item = Figure> {
    const BANDS: [[u32; 3]; 4] = [
        [0x6a9a48, 0x3c6a58, 0x98c8e8],
        [0x305880, 0xe08848, 0xf0c878],
        [0xc8a860, 0xa05838, 0x584878],
        [0x282838, 0x585878, 0xd8d0b8],
    ];
    let seed = xxh3_64(bytemuck::bytes_of(&(face.min * along).floor().as_ivec3().to_array()));
    let height = move |share: f64| face.min.y + face.size().y * share;
    let edges = [0.0, 0.3, 0.55, 1.0];
    BANDS[seed as usize % BANDS.len()].into_iter().enumerate().map(move |(band, color)| {
        slab(
            Aabb { min: face.min.with_y(height(edges[band])), max: face.max.with_y(height(edges[band + 1])) },
            Rgb::hex(color),
        )
    })
}

/// Puffs that fly apart and shrink, from flame to grey.
fn smoke(cloud: &Cloud, now: u64) -> impl Iterator<Item = Figure> + use<> {
    let (centre, spent) = (cloud.centre, cloud.spent(now).min(0.99));
    let color = Rgb::hex([0xff_f0_b0, 0xff_a0_38, 0xd8_d0_c8, 0xa8_a8_a8][(spent * 4.0) as usize]);
    BlockBox::cell(BlockPos::ZERO).grown(1).cells().zip(0..).map(move |(way, index)| {
        let reach = (1.0 + 2.0 * spent.sqrt()) * (0.7 + 0.1 * f64::from(index * 7 % 5));
        let middle = centre + way.as_dvec3().normalize_or_zero() * reach + DVec3::Y * spent;
        slab(Aabb::new(middle, middle).grown(0.65 * (1.0 - spent)), color)
    })
}

pub fn weather(sim: &Simulation) -> Weather {
    match sim.weather().kind {
        WeatherKind::Clear => Weather::Clear,
        WeatherKind::Rain => Weather::Rain,
        WeatherKind::Snow => Weather::Snow,
        WeatherKind::Thunder => Weather::Thunder,
    }
}
