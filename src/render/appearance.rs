//! What the mesher needs to know of each block state, worked out once.

use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3};
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::atlas::{Atlas, Slot};
use super::mesh::{FaceFlags, Pass, face_axes};
use crate::block::{Alpha, BlockState, Fluid, Quad, Registry, RenderType, StateCache, StateId, Tint, Variant};
use crate::geom::{BlockPos, Direction};

/// Blocks that give this much light are drawn at their full brightness.
const GLOW_FROM: u8 = 7;
/// How many quads of a model are searched for one that meets another across the cell's side.
const TWINS_TRIED: usize = 256;

/// How each state of one registry is drawn, and the atlas of the textures that this needs. Both fill on demand.
pub struct Appearances {
    pub registry: Arc<Registry>,
    by_state: StateCache<Appearance>,
    atlas: Mutex<Atlas>,
}

bitflags::bitflags! {
    /// What the mesher asks of every cell.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Hides and shades whatever touches it.
        const OPAQUE = 1;
        /// Six whole faces, which can merge with their neighbours'.
        const CUBE = 2;
        const MODEL = 4;
        const LIQUID = 8;
        /// Light does not enter, so its own says nothing of its surroundings.
        const LIGHTLESS = 16;
    }
}

pub struct Appearance {
    pub traits: Traits,
    /// Empty for a plain liquid.
    pub pieces: Vec<Piece>,
    /// By direction, if it is a cube.
    pub sides: Vec<Surface>,
    /// A bit for each direction in which a whole opaque face lies against the neighbour.
    pub covers: u8,
    /// For glass, the block that hides its faces.
    pub joins: Option<StateId>,
    pub is_foliage: bool,
    pub liquid: Option<Liquid>,
    /// The share of cells that show this variant or an earlier one.
    up_to: f32,
    /// The variants after the first, which differ only in their pieces and sides.
    others: Vec<Self>,
}

impl Appearance {
    /// The variant that a cell shows, which is the same in every run.
    #[inline]
    pub fn at(&self, pos: BlockPos) -> &Self {
        if self.others.is_empty() {
            return self;
        }
        let chance = (xxh3_64(bytemuck::cast_slice(&pos.to_array())) >> 40) as f32 / (1 << 24) as f32;
        std::iter::once(self).chain(&self.others).find(|variant| chance < variant.up_to).unwrap_or(self)
    }

    /// Those that are not the sides of a cube.
    pub fn loose_pieces(&self) -> &[Piece] {
        &self.pieces[self.sides.len()..]
    }
}

/// A quad of a model: the points `origin + a * edges[0] + b * edges[1]` for `a` and `b` from 0 to 1.
pub struct Piece {
    pub origin: Vec3,
    pub edges: [Vec3; 2],
    pub surface: Surface,
    /// The way it faces, if that is along an axis and it has one side.
    pub facing: Option<Direction>,
    pub two_sided: bool,
    pub cull: Option<Direction>,
    /// The same state next door hides it, as in a field of snow or a floor of slabs.
    pub meets_twin: bool,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub texture: Slot,
    pub uv: [u8; 4],
    pub flags: FaceFlags,
    pub tint: Tint,
    pub shade: f32,
    pub pass: Pass,
}

#[derive(Clone, Copy)]
pub struct Liquid {
    pub kind: StateId,
    /// Of its surface, with none of the same above it.
    pub height: f32,
    pub surface: Surface,
}

/// The height of a source's surface.
pub const SOURCE_HEIGHT: f32 = 0.875;

/// How bright a face is for the way that it is turned.
pub const fn face_shade(direction: Direction) -> f32 {
    [0.6, 0.6, 1.0, 0.4, 0.8, 0.8][direction as usize]
}

impl Appearances {
    pub fn new(registry: Arc<Registry>) -> Self {
        Self { registry, by_state: StateCache::new(), atlas: Mutex::new(Atlas::new()) }
    }

    /// Holds the textures of every appearance asked for so far.
    pub fn texels(&self) -> Arc<Vec<u32>> {
        self.atlas.lock().texels()
    }

    pub fn appearance(&self, id: StateId) -> &Appearance {
        self.by_state.get(id, || self.describe(&self.registry[id]))
    }

    fn describe(&self, state: &BlockState) -> Appearance {
        let (first, others) = state.look.variants.split_first().expect("a look has a variant");
        let mut appearance = self.variant(state, first);
        appearance.others = others.iter().map(|variant| self.variant(state, variant)).collect();
        for other in &appearance.others {
            appearance.covers &= other.covers;
            appearance.traits |= other.traits;
        }
        appearance
    }

    fn variant(&self, state: &BlockState, variant: &Variant) -> Appearance {
        let is_pool = state.fluid.is_some_and(|fluid| fluid.kind == state.block.default_state);
        let quads = if is_pool { &[][..] } else { &variant.quads };
        let pieces: Vec<Piece> = quads.iter().map(|quad| self.piece(state, quad, quads)).collect();
        let side = |direction: Direction| {
            let (origin, edges) = face_axes(direction);
            let whole = quads.iter().find(|quad| quad.whole_side() == Some(direction))?;
            Some(self.surface(state, whole, origin.as_vec3(), edges.map(IVec3::as_vec3)))
        };
        let sides: Vec<Surface> = Direction::ALL.into_iter().filter_map(side).collect();
        let is_cube = sides.len() == 6 && (state.look.flags.cube || quads.len() == 6 && state.look.variants.len() == 1);
        let sides = if is_cube { sides } else { Vec::new() };
        let covers = |direction: &Direction| side(*direction).is_some_and(|side| side.pass == Pass::Solid);
        let liquid = state.fluid.and_then(|fluid| self.liquid(fluid));
        let mut traits = Traits::empty();
        traits.set(Traits::OPAQUE, state.look.is_opaque_cube() && !quads.is_empty());
        traits.set(Traits::CUBE, is_cube);
        traits.set(Traits::MODEL, pieces.len() > sides.len());
        traits.set(Traits::LIQUID, liquid.is_some());
        traits.set(Traits::LIGHTLESS, state.opacity >= 15 && state.emission == 0);
        Appearance {
            traits,
            covers: Direction::ALL.into_iter().filter(covers).map(|direction| 1 << direction as u8).sum(),
            joins: state.look.flags.glass.then_some(state.block.default_state),
            is_foliage: is_cube && is_foliage(state),
            pieces,
            sides,
            liquid,
            up_to: variant.up_to,
            others: Vec::new(),
        }
    }

    fn piece(&self, state: &BlockState, quad: &Quad, all: &[Quad]) -> Piece {
        let (origin, edges) = (quad.corners[0], edges(quad));
        let surface = self.surface(state, quad, origin, edges);
        let normal = edges[0].cross(edges[1]).normalize_or_zero();
        let facing = Some(Direction::nearest(normal.as_dvec3())).filter(|_| normal.abs().max_element() > 0.999);
        let is_twin = |other: &Quad, side: Direction| {
            other.cull == Some(side.opposite())
                && other.corners.iter().all(|corner| quad.corners.contains(&(*corner + side.offset().as_vec3())))
        };
        let has_twin =
            |side| state.look.variants.len() == 1 && all.iter().take(TWINS_TRIED).any(|other| is_twin(other, side));
        Piece {
            origin,
            edges,
            surface,
            facing: facing.filter(|_| !quad.two_sided),
            two_sided: quad.two_sided,
            cull: quad.cull,
            meets_twin: (surface.pass == Pass::Solid || state.look.flags.glass) && quad.cull.is_some_and(has_twin),
        }
    }

    /// `quad` as it looks on a face with this origin and these edges, which lies in the same plane.
    fn surface(&self, state: &BlockState, quad: &Quad, origin: Vec3, [a, b]: [Vec3; 2]) -> Surface {
        let (start, end) = (uv_at(quad, origin), uv_at(quad, origin + a + b));
        let u_along = |edge| (uv_at(quad, origin + edge).x - start.x).abs();
        let alpha = self.registry.texture(quad.texture).alpha;
        let [first, second] = edges(quad);
        let turned = if quad.two_sided { Direction::Up } else { Direction::nearest(first.cross(second).as_dvec3()) };
        let mut flags = FaceFlags::turned(turned);
        flags.set(FaceFlags::SWAP_UV, u_along(b) > u_along(a));
        flags.set(FaceFlags::GLOW, state.emission >= GLOW_FROM);
        flags.set(FaceFlags::TINT_MASK, alpha == Alpha::TintMask);
        let pass = match (alpha, quad.render_type) {
            (Alpha::Opaque | Alpha::TintMask, _) | (_, Some(RenderType::Solid)) => Pass::Solid,
            (_, Some(RenderType::Translucent)) => Pass::Blended,
            _ if is_foliage(state) && quad.whole_side().is_some() => Pass::Foliage,
            (Alpha::Blended, None) => Pass::Blended,
            (Alpha::CutOut, None) | (_, Some(RenderType::Cutout)) => Pass::CutOut,
        };
        Surface {
            texture: self.atlas.lock().slot(quad.texture, &self.registry),
            uv: [start.x, start.y, end.x, end.y].map(|at| (at.clamp(0.0, 1.0) * 128.0).round() as u8),
            flags,
            tint: quad.tint,
            shade: quad.shade,
            pass,
        }
    }

    fn liquid(&self, fluid: Fluid) -> Option<Liquid> {
        let source = &self.registry[fluid.kind];
        let quad = source.look.quads().iter().max_by(|a, b| height(a).total_cmp(&height(b)))?;
        let mut surface = self.surface(source, quad, quad.corners[0], edges(quad));
        surface.uv = [0, 0, 128, 128];
        surface.flags &= FaceFlags::GLOW;
        if surface.flags.is_empty() {
            (surface.flags, surface.pass) = (FaceFlags::WATER, Pass::Blended);
        } else {
            surface.pass = Pass::Solid;
        }
        let fullness = if fluid.level >= 8 { 1.0 } else { f32::from(8 - fluid.level) / 8.0 };
        Some(Liquid { kind: fluid.kind, height: SOURCE_HEIGHT * fullness, surface })
    }
}

fn is_foliage(state: &BlockState) -> bool {
    let flags = state.look.flags;
    flags.cube && flags.transparent && !flags.glass
}

fn edges(quad: &Quad) -> [Vec3; 2] {
    [quad.corners[1] - quad.corners[0], quad.corners[3] - quad.corners[0]]
}

fn height(quad: &Quad) -> f32 {
    quad.corners.iter().map(|corner| corner.y).sum()
}

fn uv_at(quad: &Quad, point: Vec3) -> Vec2 {
    let ([a, b], from_origin) = (edges(quad), point - quad.corners[0]);
    let normal = a.cross(b) / a.cross(b).length_squared().max(f32::MIN_POSITIVE);
    let (along_a, along_b) = (from_origin.cross(b).dot(normal), a.cross(from_origin).dot(normal));
    quad.uv[0] + (quad.uv[1] - quad.uv[0]) * along_a + (quad.uv[3] - quad.uv[0]) * along_b
}
