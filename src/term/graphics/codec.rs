//! Pictures as the bytes of an image, exactly or within a budget.

use std::io::Write;

use data_encoding::BASE64;
use icy_sixel::{EncodeOptions, SixelImage};
use itertools::Itertools;
use quantette::PaletteSize;
use quantette::color_map::IndexedColorMap;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use ratatui::layout::Size;

use crate::picture::{Picture, Rgb};

/// About what a pixel of a landscape takes in a PNG, base64 included: exactly, and with each size of palette. A picture
/// with fewer pixels has more detail in each.
const SHARP_BYTES: [(Quality, f64); 6] = [
    (Quality::Exact, 2.0),
    (Quality::Colors(128), 0.75),
    (Quality::Colors(64), 0.52),
    (Quality::Colors(32), 0.4),
    (Quality::Colors(24), 0.32),
    (Quality::Colors(16), 0.0),
];
const MOVING_BYTES: [(Quality, f64); 7] = [
    (Quality::Exact, 2.2),
    (Quality::Colors(256), 1.0),
    (Quality::Colors(128), 0.72),
    (Quality::Colors(64), 0.53),
    (Quality::Colors(32), 0.41),
    (Quality::Colors(24), 0.34),
    (Quality::Colors(16), 0.0),
];
/// Up to this many pixels, a palette image is worth compressing well.
const SMALL_PICTURE: usize = 100_000;
/// With fewer pixels, the tables at the start of a JPEG outweigh what it saves.
const SMALLEST_JPEG: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// Every pixel as it is, compressed quickly.
    Exact,
    /// The same, compressed well.
    Compact,
    /// With a palette of its own of this size, or as a JPEG of about as many bytes.
    Colors(u16),
}

impl Quality {
    /// The best for a sharp picture that may take this many bytes a pixel.
    pub fn of_sharp(bytes: f64) -> Self {
        Self::within(bytes, &SHARP_BYTES)
    }

    pub fn of_moving(bytes: f64) -> Self {
        Self::within(bytes, &MOVING_BYTES)
    }

    fn within(bytes: f64, costs: &[(Self, f64)]) -> Self {
        costs.iter().find(|(_, cost)| *cost <= bytes).map_or(Self::Colors(16), |(quality, _)| *quality)
    }

    pub fn colors(self) -> u16 {
        if let Self::Colors(colors) = self { colors } else { 256 }
    }
}

pub fn png(picture: &Picture, quality: Quality) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size().x, picture.size().y);
    let indices;
    let data = if let Quality::Colors(colors) = quality {
        let palette;
        (palette, indices) = quantize(picture.pixels(), colors);
        let is_small = indices.len() <= SMALL_PICTURE;
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(bytemuck::cast_slice(&palette).to_vec());
        encoder.set_deflate_compression(png::DeflateCompression::Level(if is_small { 7 } else { 2 }));
        encoder.set_filter(png::Filter::NoFilter);
        &indices
    } else {
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(if quality == Quality::Exact {
            png::Compression::Fastest
        } else {
            png::Compression::Balanced
        });
        bytemuck::cast_slice(picture.pixels())
    };
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(data).and_then(|()| writer.finish()));
    written.expect("a picture with pixels can be written to memory");
    bytes
}

/// A palette, and each pixel's index in it.
fn quantize(pixels: &[Rgb], colors: u16) -> (Vec<Rgb>, Vec<u8>) {
    // The quantizer sorts colours into coarse bins. Stretching their range first keeps a patch of sky from banding.
    let bounds = |(low, high): ([u8; 3], [u8; 3]), pixel: &Rgb| {
        let pixel = pixel.to_array();
        (
            [0, 1, 2].map(|channel| low[channel].min(pixel[channel])),
            [0, 1, 2].map(|channel| high[channel].max(pixel[channel])),
        )
    };
    let (low, high) = pixels.iter().fold(([255; 3], [0; 3]), bounds);
    let range = (0..3).map(|channel| high[channel].saturating_sub(low[channel])).max().unwrap_or(0);
    let gain = (255 / range.max(1)).min(4);
    let stretch =
        |pixel: &Rgb| Srgb::new((pixel.r - low[0]) * gain, (pixel.g - low[1]) * gain, (pixel.b - low[2]) * gain);
    let stretched = pixels.iter().map(stretch).collect_vec();
    let histogram = WuU8x3::run_slice(&stretched, BinnerU8x3::rgb()).expect("a picture has fewer than 2^32 pixels");
    let map = histogram.color_map(PaletteSize::from_u16_clamped(colors));
    let restore = |value: u8, channel: usize| low[channel].saturating_add(value.saturating_add(gain / 2) / gain);
    let palette = map
        .palette()
        .iter()
        .map(|color| Rgb::new(restore(color.red, 0), restore(color.green, 1), restore(color.blue, 2)));
    (palette.collect(), stretched.iter().map(|color| map.palette_index(color)).collect())
}

/// An image at the cursor, scaled to `cells`.
pub fn iterm2(picture: &Picture, quality: Quality, cells: Size, out: &mut Vec<u8>) {
    let mut file = Vec::new();
    if let Quality::Colors(colors) = quality
        && picture.pixels().len() >= SMALLEST_JPEG
    {
        let size = picture.size().as_u16vec2();
        let encoder = jpeg_encoder::Encoder::new(&mut file, 62 + 4 * colors.ilog2() as u8);
        let written =
            encoder.encode(bytemuck::cast_slice(picture.pixels()), size.x, size.y, jpeg_encoder::ColorType::Rgb);
        written.expect("a picture with pixels can be written to memory");
    } else {
        file = png(picture, quality);
    }
    let (length, Size { width, height }, data) = (file.len(), cells, BASE64.encode(&file));
    write!(out, "\x1b]1337;File=inline=1;size={length};width={width};height={height};preserveAspectRatio=0:{data}\x07")
        .ok();
}

/// An image at the cursor, pixel for pixel.
pub fn sixel(picture: &Picture, colors: u16, out: &mut Vec<u8>) {
    let rgba = picture.pixels().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b, 255]).collect();
    let image = SixelImage::from_rgba(rgba, picture.size().x as usize, picture.size().y as usize);
    // Dithering would double the bytes. The library counts its colours in a byte.
    let options = EncodeOptions { max_colors: colors.min(255), diffusion: 0.0, ..EncodeOptions::default() };
    if let Ok(text) = image.encode_with(&options) {
        // A last move to the next band could scroll the screen.
        write!(out, "{}\x1b\\", text.trim_end_matches("\x1b\\").trim_end_matches(['$', '-'])).ok();
    }
}
