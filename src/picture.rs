//! The pixel buffer that the renderer fills and the terminal shows.

use std::io::{self, Write};
use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

/// An sRGB colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Rgb {
    pub r: u8,
    pub g: u8,
    pub b: u8,
}

impl Rgb {
    pub const BLACK: Self = Self::new(0, 0, 0);
    pub const WHITE: Self = Self::new(255, 255, 255);

    pub const fn new(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b }
    }

    /// From `0xRRGGBB`.
    pub const fn hex(value: u32) -> Self {
        let [_, r, g, b] = value.to_be_bytes();
        Self { r, g, b }
    }

    pub const fn to_array(self) -> [u8; 3] {
        [self.r, self.g, self.b]
    }

    /// The channels from 0 to 1.
    pub fn to_vec3(self) -> Vec3 {
        Vec3::from_array(self.to_array().map(f32::from)) / 255.0
    }

    /// From channels of 0 to 1, clamping what lies outside.
    pub fn from_vec3(color: Vec3) -> Self {
        let [r, g, b] = (color * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Self { r, g, b }
    }

    /// This colour moved `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self::from_vec3(self.to_vec3().lerp(other.to_vec3(), share))
    }

    /// How bright the colour looks, from 0 to 255.
    pub fn luma(self) -> u8 {
        ((54 * u32::from(self.r) + 183 * u32::from(self.g) + 19 * u32::from(self.b)) >> 8) as u8
    }
}

/// Writes `#rrggbb`.
impl std::fmt::Display for Rgb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)
    }
}

/// Pixels in rows, from the top left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    size: UVec2,
    pixels: Vec<Rgb>,
}

impl Picture {
    /// A black picture.
    pub fn new(size: UVec2) -> Self {
        Self { size, pixels: vec![Rgb::BLACK; size.x as usize * size.y as usize] }
    }

    pub fn from_fn(size: UVec2, mut color_at: impl FnMut(UVec2) -> Rgb) -> Self {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, pixels: places.map(&mut color_at).collect() }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn pixels(&self) -> &[Rgb] {
        &self.pixels
    }

    pub fn pixels_mut(&mut self) -> &mut [Rgb] {
        &mut self.pixels
    }

    pub fn row(&self, y: u32) -> &[Rgb] {
        &self.pixels[y as usize * self.size.x as usize..][..self.size.x as usize]
    }

    /// A copy of a part, which must lie inside the picture.
    pub fn cropped(&self, corner: UVec2, size: UVec2) -> Self {
        let rows = (0..size.y).map(|y| &self.row(corner.y + y)[corner.x as usize..][..size.x as usize]);
        Self { size, pixels: rows.collect::<Vec<_>>().concat() }
    }

    /// Copies `part` over this picture, inside which it must fit.
    pub fn paste(&mut self, part: &Self, corner: UVec2) {
        for y in 0..part.size.y {
            let start = (corner.y + y) as usize * self.size.x as usize + corner.x as usize;
            self.pixels[start..][..part.size.x as usize].copy_from_slice(part.row(y));
        }
    }

    /// The pixel at `at`, if that is inside the picture.
    pub fn get_mut(&mut self, at: glam::IVec2) -> Option<&mut Rgb> {
        let at = UVec2::try_from(at).ok().filter(|at| at.cmplt(self.size).all())?;
        Some(&mut self[at])
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytemuck::cast_slice(&self.pixels))?;
        Ok(writer.finish()?)
    }
}

impl Index<UVec2> for Picture {
    type Output = Rgb;

    fn index(&self, at: UVec2) -> &Rgb {
        &self.pixels[at.y as usize * self.size.x as usize + at.x as usize]
    }
}

impl IndexMut<UVec2> for Picture {
    fn index_mut(&mut self, at: UVec2) -> &mut Rgb {
        &mut self.pixels[at.y as usize * self.size.x as usize + at.x as usize]
    }
}
