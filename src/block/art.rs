//! Draws the built-in textures from the patterns, palette and recipes under `data/textures`.

use std::sync::LazyLock;

use glam::{Vec4, Vec4Swizzles};
use minedmap_resource::{BlockFlag, BlockTypes};
use rustc_hash::FxHashMap;

use super::glob::{self, Glob, Match};
use super::texture::{Image, to_texel, to_vec};
use crate::picture::Rgb;

const SIZE: usize = 16;

pub const FILES: [&str; 5] = [
    include_str!("../../data/textures/patterns.txt"),
    include_str!("../../data/textures/palette.txt"),
    include_str!("../../data/textures/textures.txt"),
    include_str!("../../data/textures/old_names.txt"),
    include_str!("../../data/textures/game_names.txt"),
];

static ART: LazyLock<Art> = LazyLock::new(Art::read);

/// The built-in texture that a name of an older program stands for, or else the name itself.
pub fn modern_name(name: &str) -> &str {
    ART.old_names.get(name).copied().unwrap_or(name)
}

/// The built-in texture that a resource pack's PNG stands for, if that has another name.
pub fn modern_game_name(name: &str) -> Option<String> {
    static NAMES: LazyLock<Vec<Recipe>> =
        LazyLock::new(|| lines(FILES[4]).filter_map(|line| line.split_once(" = ")).flat_map(read_recipes).collect());
    NAMES.iter().find_map(|recipe| Some(recipe.matching(name)?.fill(recipe.layers)))
}

/// `None` if the built-in set has no such texture.
pub fn draw(name: &str) -> Option<Image> {
    let canvas = ART.draw(name)?;
    let is_tint_mask = canvas.tinted.contains(&true);
    let texel = |(color, is_tinted): (Vec4, bool)| if is_tint_mask { color.with_w(is_tinted.into()) } else { color };
    let texels = canvas.texels.into_iter().zip(canvas.tinted).map(texel).map(to_texel).collect();
    Some(Image { size: SIZE, texels, is_tint_mask, takes_tint: None })
}

/// The colour of a word of the palette. With `takes_digits`, six hex digits are a colour too.
pub fn named_color(word: &str, takes_digits: bool) -> Option<Rgb> {
    let is_allowed = takes_digits || word.len() > 1 && ART.palette.contains_key(word);
    ART.color(word).filter(|_| is_allowed).map(|color| Rgb::from_vec3(color.xyz()))
}

struct Canvas {
    texels: Vec<Vec4>,
    tinted: Vec<bool>,
}

struct Pattern {
    rows: Vec<&'static [u8]>,
    mark: Option<char>,
}

impl Pattern {
    fn at(&self, x: usize, y: usize) -> u8 {
        let (width, height) = (self.rows[0].len(), self.rows.len());
        let mirrored = |place: usize| place.min(SIZE - 1 - place);
        let (x, y) = match self.mark {
            Some('*') => (x % width, y % height),
            Some('|') => (mirrored(x), y),
            Some('+') => (mirrored(x), mirrored(y)),
            _ => (x * width / SIZE, y * height / SIZE),
        };
        self.rows[y][x]
    }
}

struct Recipe {
    /// The whole name, or `None` if `glob` alone decides.
    name: Option<String>,
    glob: Option<Glob>,
    layers: &'static str,
}

impl Recipe {
    fn matching<'a>(&self, name: &'a str) -> Option<Match<'a>> {
        if self.name.as_ref().is_some_and(|own| own != name) {
            return None;
        }
        Some(Match { name, captured: self.glob.as_ref().map_or(Some(name), |glob| glob.capture(name))? })
    }
}

struct Art {
    patterns: FxHashMap<&'static str, Pattern>,
    palette: FxHashMap<&'static str, &'static str>,
    recipes: Vec<Recipe>,
    old_names: FxHashMap<&'static str, &'static str>,
    averages: BlockTypes,
}

impl Art {
    fn read() -> Self {
        let [patterns, palette, recipes, old_names, _] = FILES;
        let pairs = |text| lines(text).filter_map(|line| line.split_once(" = ")).collect();
        Self {
            patterns: read_patterns(patterns),
            palette: pairs(palette),
            recipes: lines(recipes).filter_map(|line| line.split_once(": ")).flat_map(read_recipes).collect(),
            old_names: pairs(old_names),
            averages: BlockTypes::default(),
        }
    }

    /// A recipe fits only if its colours exist: `ruby_ore` is no built-in ore.
    fn draw(&self, name: &str) -> Option<Canvas> {
        // No built-in name is as long, and each `&` layer is another call.
        if name.len() > 64 {
            return None;
        }
        self.recipes.iter().find_map(|recipe| {
            let layers = recipe.matching(name)?.fill(recipe.layers);
            let blank = Canvas { texels: vec![Vec4::ZERO; SIZE * SIZE], tinted: vec![false; SIZE * SIZE] };
            layers.split(", ").try_fold(blank, |canvas, layer| self.lay(canvas, layer))
        })
    }

    fn lay(&self, mut canvas: Canvas, layer: &str) -> Option<Canvas> {
        if let Some(name) = layer.strip_prefix('&') {
            return self.draw(name);
        }
        let mut words = layer.split(' ').peekable();
        let is_tinted = words.next_if_eq(&"tinted").is_some();
        let pattern = self.patterns.get(words.next()?)?;
        let colors: Vec<Vec4> = words.map(|word| self.color(word)).collect::<Option<_>>()?;
        for at in 0..SIZE * SIZE {
            let mark = pattern.at(at % SIZE, at / SIZE);
            let from = |middle: u8| f32::from(mark) - f32::from(middle);
            canvas.texels[at] = match mark {
                b'.' => continue,
                b'1'..=b'9' => shaded(*colors.first()?, from(b'5')),
                b'a'..=b'e' => shaded(*colors.get(1)?, 1.5 * from(b'c')),
                b'f'..=b'j' => shaded(*colors.get(2)?, 1.5 * from(b'h')),
                _ => self.color(str::from_utf8(&[mark]).ok()?)?,
            };
            canvas.tinted[at] = is_tinted;
        }
        Some(canvas)
    }

    /// `NAME`, `NAME+STEPS` or `NAME-STEPS`, then perhaps `/PERCENT` of opacity.
    fn color(&self, word: &str) -> Option<Vec4> {
        if let Some((color, percent)) = word.split_once('/') {
            return Some(self.color(color)?.with_w(percent.parse::<f32>().ok()? / 100.0));
        }
        if let Some(sign) = word.rfind(['+', '-']) {
            return Some(shaded(self.color(&word[..sign])?, word[sign..].parse().ok()?));
        }
        let digits = self.palette.get(word).copied().unwrap_or(word);
        let [r, g, b] = match u32::from_str_radix(digits, 16) {
            Ok(number) if digits.len() == 6 => *number.to_be_bytes().last_chunk()?,
            _ => self.averages.get(word).filter(|block| block.block_color.is(BlockFlag::Opaque))?.block_color.color.0,
        };
        Some(to_vec([r, g, b, 255]))
    }
}

/// Shadows grow richer as well as darker, which plain multiplying would not give.
fn shaded(color: Vec4, steps: f32) -> Vec4 {
    (color.xyz().powf(1.0 - 0.04 * steps) * (1.0 + 0.04 * steps)).extend(color.w)
}

fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

fn read_patterns(text: &'static str) -> FxHashMap<&'static str, Pattern> {
    let lines: Vec<Vec<&str>> = lines(text).map(|line| line.split_whitespace().collect()).collect();
    let bands = lines.split(Vec::is_empty).filter_map(<[_]>::split_first);
    let columns = bands.flat_map(|(names, rows)| {
        names.iter().enumerate().map(move |(column, heading)| {
            let name = heading.trim_end_matches(['*', '|', '+']);
            let rows = rows.iter().map(|row| row[column].as_bytes()).collect();
            (name, Pattern { rows, mark: heading[name.len()..].chars().next() })
        })
    });
    columns.collect()
}

fn read_recipes((heads, layers): (&'static str, &'static str)) -> impl Iterator<Item = Recipe> {
    heads.split(' ').flat_map(move |head| {
        glob::expand(head).into_iter().flatten().map(move |name| match Glob::new(&name) {
            Some(glob) => Recipe { name: None, glob: Some(glob), layers },
            None => Recipe { name: Some(name), glob: Glob::of_braces(head), layers },
        })
    })
}
