//! Textures with their mip levels, made on first use from a pack's images or the built-in art.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::{Vec3, Vec4, Vec4Swizzles};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assets::Assets;
use super::pack::{BrokenImage, Pack};
use super::{StateCache, StateId, art};
use crate::model::json::ResourceLocation;
use crate::picture::Rgb;

/// A texture's number in its registry. Like a [`StateId`], it differs between runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureId(pub u16);

/// What the fourth byte of a texel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// It is 255 throughout.
    Opaque,
    /// A texel under 128 is a hole. Holes have their neighbours' colour, and smaller levels keep their share.
    CutOut,
    /// How much the texel hides of what is behind it.
    Blended,
    /// How much of the quad's tint the texel takes. The texture is opaque.
    TintMask,
}

pub type Texel = [u8; 4];

/// A square of texels in rows, whose side is a power of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub size: usize,
    pub texels: Vec<Texel>,
    pub is_tint_mask: bool,
    /// Whether a block's tint applies to it. `None` leaves that to its being grey.
    pub takes_tint: Option<bool>,
}

impl Image {
    pub fn flat(color: Rgb) -> Self {
        Self { size: 1, texels: vec![[color.r, color.g, color.b, 255]], is_tint_mask: false, takes_tint: None }
    }

    fn alpha(&self) -> Alpha {
        let share = |test: fn(u8) -> bool| self.texels.iter().filter(|texel| test(texel[3])).count();
        if self.is_tint_mask {
            Alpha::TintMask
        } else if share(|alpha| alpha < 255) == 0 {
            Alpha::Opaque
        } else if share(|alpha| (16..240).contains(&alpha)) * 4 > share(|alpha| alpha >= 16) {
            Alpha::Blended
        } else {
            Alpha::CutOut
        }
    }

    /// Grey images are made to be tinted. Those of older programs come already coloured.
    pub fn is_grey(&self) -> bool {
        let is_coloured = |&&[r, g, b, _]: &&Texel| r.max(g).max(b) - r.min(g).min(b) > 24;
        let visible = self.texels.iter().filter(|texel| texel[3] > 0);
        visible.clone().filter(is_coloured).count() * 8 <= visible.count()
    }
}

#[derive(Debug)]
pub struct Texture {
    /// The side of the first level, a power of two.
    pub size: usize,
    /// Rows of RGBA. Each level has half the side of the one before, down to a single texel.
    pub levels: Vec<Vec<Texel>>,
    pub alpha: Alpha,
    /// The mean of what is visible.
    pub average: Rgb,
    pub(super) takes_tint: bool,
}

impl Texture {
    fn new(image: &Image) -> Self {
        let alpha = image.alpha();
        let takes_tint = image.is_tint_mask || image.takes_tint.unwrap_or_else(|| image.is_grey());
        let mut levels = vec![image.texels.iter().copied().map(to_vec).collect::<Vec<_>>()];
        for size in std::iter::successors(Some(image.size), |size| Some(size / 2)).take_while(|size| *size > 1) {
            levels.push(halved(&levels[levels.len() - 1], size, alpha != Alpha::TintMask));
        }
        let mean = levels[levels.len() - 1][0];
        if alpha == Alpha::CutOut {
            fill_holes(&mut levels, image.size);
            levels.iter_mut().skip(1).for_each(|level| keep_coverage(level, mean.w));
        }
        let levels = levels.into_iter().map(|level| level.into_iter().map(to_texel).collect()).collect();
        Self { size: image.size, levels, alpha, average: Rgb::from_vec3(mean.xyz()), takes_tint }
    }

    pub(super) fn is_invisible(&self) -> bool {
        self.alpha == Alpha::CutOut && self.levels[0].iter().all(|texel| texel[3] == 0)
    }

    /// The mean of the texels that a tint mask leaves alone.
    pub(super) fn untinted_average(&self) -> Rgb {
        let untinted =
            self.levels[0].iter().copied().map(to_vec).map(|texel| texel.xyz().extend(1.0) * (1.0 - texel.w));
        let sum: Vec4 = untinted.sum();
        if sum.w > 0.0 { Rgb::from_vec3(sum.xyz() / sum.w) } else { self.average }
    }
}

pub fn to_vec(texel: Texel) -> Vec4 {
    Vec4::from_array(texel.map(f32::from)) / 255.0
}

pub fn to_texel(color: Vec4) -> Texel {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// The mean of some texels, in which those that show less count less if `is_weighted`.
pub fn mean(texels: impl Iterator<Item = Vec4>, is_weighted: bool) -> Vec4 {
    let (mut color, mut weights, mut alpha, mut count) = (Vec3::ZERO, 0.0, 0.0, 0.0);
    for texel in texels {
        let weight = if is_weighted { texel.w + 1e-6 } else { 1.0 };
        (color, weights, alpha, count) = (color + texel.xyz() * weight, weights + weight, alpha + texel.w, count + 1.0);
    }
    (color / weights).extend(alpha / count)
}

fn halved(level: &[Vec4], size: usize, is_weighted: bool) -> Vec<Vec4> {
    let corners = (0..size).step_by(2).flat_map(|y| (0..size).step_by(2).map(move |x| y * size + x));
    corners
        .map(|at| mean([at, at + 1, at + size, at + size + 1].into_iter().map(|at| level[at]), is_weighted))
        .collect()
}

/// Colours each hole from the level below, so that filtering never blends in black.
fn fill_holes(levels: &mut [Vec<Vec4>], first_size: usize) {
    for index in (0..levels.len() - 1).rev() {
        let size = first_size >> index;
        for at in 0..size * size {
            if levels[index][at].w < 0.01 {
                let below = levels[index + 1][at / size / 2 * (size / 2) + at % size / 2];
                levels[index][at] = below.with_w(0.0);
            }
        }
    }
}

/// Averaging makes thin things vanish in the distance. This keeps the most solid texels, as many as `share` asks for.
fn keep_coverage(level: &mut [Vec4], share: f32) {
    let mut order: Vec<usize> = (0..level.len()).collect();
    order.sort_by(|&a, &b| level[b].w.total_cmp(&level[a].w).then(b.cmp(&a)));
    for at in order.into_iter().take((share * level.len() as f32).round() as usize) {
        level[at].w = level[at].w.max(0.51);
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// As a definition names it.
    Named(String),
    /// As a model names it.
    Asset(ResourceLocation),
    Flat(Rgb),
    Dyed(TextureId, Rgb),
}

/// The textures of one registry.
pub struct Textures {
    /// The packs' own that go by a bare name, in lower case.
    images: FxHashMap<String, Image>,
    broken: FxHashSet<String>,
    assets: Arc<Assets>,
    /// `None` for what was looked for and not found.
    ids: Mutex<FxHashMap<Key, Option<TextureId>>>,
    count: AtomicUsize,
    made: StateCache<Texture>,
}

impl Textures {
    /// A later pack's image wins, also over one that an earlier pack has under an old name.
    pub fn new(packs: &mut [Pack], assets: Arc<Assets>) -> Self {
        let (mut images, mut broken) = (FxHashMap::<String, Image>::default(), FxHashSet::default());
        for pack in packs {
            let own = pack.take_images();
            images.retain(|name, _| !own.contains_key(art::modern_name(name)));
            images.extend(own);
            for BrokenImage { texture, file, warning } in pack.broken_images.drain(..) {
                assets.report(&file, warning);
                broken.insert(texture);
            }
        }
        Self { images, broken, assets, ids: Mutex::default(), count: AtomicUsize::new(0), made: StateCache::new() }
    }

    /// Whether there is such a texture, even a broken one.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
            || self.broken.contains(&normalized(name))
            || self.assets.has_texture(&ResourceLocation::new(name))
    }

    pub fn pack_names(&self) -> impl Iterator<Item = &String> {
        itertools::sorted(self.images.keys())
    }

    /// Whether `name` only means the built-in texture `current`.
    pub fn is_old_name(&self, name: &str, current: &str) -> bool {
        let name = normalized(name);
        name == current || !self.images.contains_key(&name) && art::modern_name(&name) == current
    }

    /// The texture that a definition names: `oak_planks`, or `mod:block/casing`.
    pub fn find(&self, name: &str) -> Option<TextureId> {
        let name = normalized(name);
        if name.contains([':', '/']) && !self.images.contains_key(&name) {
            return self.find_asset(&ResourceLocation::new(&name));
        }
        self.id(Key::Named(name.clone()), || self.image(&name))
    }

    /// The texture that a model names. For one of the game's that no pack has, it is ours of the nearest name.
    pub fn find_asset(&self, name: &ResourceLocation) -> Option<TextureId> {
        self.id(Key::Asset(name.clone()), || match name.games_block() {
            Some(bare) if self.images.contains_key(bare) => self.image(bare),
            Some(bare) if !self.assets.has_texture(name) => {
                let modern = art::modern_game_name(bare).unwrap_or_else(|| bare.to_owned());
                let mut shorter = std::iter::successors(Some(&*modern), |name| Some(name.rsplit_once('_')?.0));
                shorter.find_map(|name| self.image(name))
            }
            _ => self.assets.texture(name),
        })
    }

    pub fn flat(&self, color: Rgb) -> TextureId {
        self.id(Key::Flat(color), || Some(Image::flat(color))).unwrap_or_default()
    }

    /// A texture multiplied by a colour.
    pub fn dyed(&self, id: TextureId, dye: Rgb) -> TextureId {
        let image = || {
            let (texture, dye) = (self.get(id), dye.to_vec3().extend(1.0));
            let texels = texture.levels[0].iter().map(|texel| to_texel(to_vec(*texel) * dye)).collect();
            Some(Image { size: texture.size, texels, is_tint_mask: texture.alpha == Alpha::TintMask, takes_tint: None })
        };
        self.id(Key::Dyed(id, dye), image).unwrap_or(id)
    }

    fn id(&self, key: Key, image: impl FnOnce() -> Option<Image>) -> Option<TextureId> {
        *self.ids.lock().entry(key).or_insert_with(|| {
            let image = image()?;
            // Past the last id, which no real pack reaches, textures share it.
            let id = TextureId(self.count.fetch_add(1, Relaxed).min(u16::MAX.into()) as u16);
            self.made.get(StateId(id.0), || Texture::new(&image));
            Some(id)
        })
    }

    fn image(&self, name: &str) -> Option<Image> {
        let modern = art::modern_name(name);
        let Some(own) = self.images.get(name).or_else(|| self.images.get(modern)) else { return art::draw(modern) };
        let overlay = format!("{modern}_overlay");
        // A resource pack may leave the overlay to the game.
        let ours = || own.takes_tint.and_then(|_| art::draw(&overlay));
        Some(
            self.images
                .get(&overlay)
                .cloned()
                .or_else(ours)
                .map_or_else(|| own.clone(), |overlay| masked(own, &overlay)),
        )
    }

    #[inline]
    pub fn get(&self, id: TextureId) -> &Texture {
        self.made.get(StateId(id.0), || Texture::new(&Image::flat(Rgb::WHITE)))
    }
}

fn normalized(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_suffix(".png").map_or_else(|| name.clone(), String::from)
}

/// The game keeps the tinted fringe of a grass block's side in a second image.
fn masked(base: &Image, overlay: &Image) -> Image {
    let texel = |(at, &[r, g, b, _]): (usize, &Texel)| {
        let [x, y] = [at % base.size, at / base.size].map(|place| place * overlay.size / base.size);
        let [over_r, over_g, over_b, cover] = overlay.texels[y * overlay.size + x];
        if cover < 128 { [r, g, b, 0] } else { [over_r, over_g, over_b, 255] }
    };
    let texels = base.texels.iter().enumerate().map(texel).collect();
    Image { size: base.size, texels, is_tint_mask: true, takes_tint: None }
}
