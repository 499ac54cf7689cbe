//! Every texture in use, with its mip levels, in one array that a single index reaches.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::block::{Alpha, Registry, Texture, TextureId};

/// Finer levels than 64 by 64 are left out.
const FINEST: u32 = 6;
pub const CRACK_STAGES: usize = 8;
/// How much of a grassy side's fringe is mixed into the rest at the coarsest levels. Hills would otherwise be striped
/// green and brown at the pitch of the pixels, and shimmer.
pub const FRINGE: [f32; 3] = [0.75, 0.55, 0.2];

/// Where a texture lies: its base, and in the low three bits its finest level.
///
/// Level `k` is `2^k` texels wide and starts `4^k` past the base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Slot(pub u32);

impl Slot {
    /// Plain white, for faces that have only a colour.
    pub const WHITE: Self = Self(0);
    /// White that lets much through.
    pub const TRANSLUCENT: Self = Self(2 << 3);

    /// The cracks in a block that is being broken.
    pub fn cracks(world: usize) -> Self {
        Self((4 + 512 * world as u32) << 3 | 4)
    }
}

pub struct Atlas {
    /// RGBA, red in the low byte. A frame keeps the array that it started with while more textures arrive.
    texels: Arc<Vec<u32>>,
    slots: FxHashMap<TextureId, Slot>,
}

impl Atlas {
    pub fn new() -> Self {
        let mut texels = vec![0, u32::MAX, 0, 0x70ff_ffff];
        for world in 0..CRACK_STAGES {
            append(&mut texels, 4, |level, index| crack(world, level, index));
        }
        Self { texels: Arc::new(texels), slots: FxHashMap::default() }
    }

    pub fn texels(&self) -> Arc<Vec<u32>> {
        Arc::clone(&self.texels)
    }

    pub fn slot(&mut self, id: TextureId, registry: &Registry) -> Slot {
        *self.slots.entry(id).or_insert_with(|| {
            let Texture { levels, alpha, .. } = registry.texture(id);
            let coarsest = levels.len() - 1;
            let ([r, g, b, _], fringe) = (levels[coarsest][0], levels[coarsest.saturating_sub(3)][0]);
            let texel = |level: u32, index: usize| match (levels[coarsest - level as usize][index], alpha) {
                (texel, Alpha::TintMask) => {
                    let share = FRINGE.get(level as usize).copied().unwrap_or(0.0);
                    std::array::from_fn(|at| {
                        (f32::from(texel[at]) * (1.0 - share) + f32::from(fringe[at]) * share) as u8
                    })
                }
                // A hole can be shaded at another level than it was cut at, so it needs a colour.
                ([.., 0], _) => [r, g, b, 0],
                (texel, _) => texel,
            };
            append(Arc::make_mut(&mut self.texels), (coarsest as u32).min(FINEST), texel)
        })
    }
}

fn append(texels: &mut Vec<u32>, finest: u32, texel: impl Fn(u32, usize) -> [u8; 4]) -> Slot {
    let base = texels.len();
    for level in 0..=finest {
        let area = 1 << (2 * level);
        texels.resize(base + area, 0);
        texels.extend((0..area).map(|index| u32::from_le_bytes(texel(level, index))));
    }
    Slot((base as u32) << 3 | finest)
}

/// A shadow that deepens, and crooked lines that grow from the middle.
fn crack(world: usize, level: u32, index: usize) -> [u8; 4] {
    let side = 1 << level;
    let [x, y] = [index % side, index / side].map(|at| (at as f32 + 0.5) / side as f32 - 0.5);
    let (radius, progress) = (x.hypot(y), (world + 1) as f32 / CRACK_STAGES as f32);
    let spokes = (y.atan2(x) * 2.5 + (radius * 22.0).sin() * 0.6).sin().abs();
    let is_cracked = level >= 3 && radius < 0.7 * progress && spokes * radius < 0.1;
    [0, 0, 0, if is_cracked { 190 } else { (90.0 * progress) as u8 }]
}
