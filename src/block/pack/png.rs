//! Turns a PNG of any kind and shape into a texture's image.

use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

use super::files::{Files, asset_namespace};
use crate::block::texture::{Image, Texel, mean, to_texel, to_vec};

/// The widest PNG that is read. The largest resource packs are 2,048 pixels a face.
const MAX_WIDTH: usize = 4096;
/// Larger images are averaged down to this side: a face seldom has more pixels on screen.
const MAX_SIDE: usize = 64;

const MAX_BYTES: u64 = 64 << 20;

/// The error says what is wrong with the file.
pub fn read_png(files: &Files, path: &str) -> Result<Image, String> {
    // A mod's tall sheet is an animation only if it says so. Packs often leave that to the game's own file.
    let is_mods = asset_namespace(path).is_some_and(|namespace| namespace != "minecraft");
    let may_be_strip = !is_mods || files.has(&format!("{path}.mcmeta"));
    decode(&files.read(path, MAX_BYTES).map_err(|error| error.to_string())?, may_be_strip)
}

fn decode(bytes: &[u8], may_be_strip: bool) -> Result<Image, String> {
    let broken = |error| format!("it is not a valid PNG ({error})");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(broken)?;
    let (width, full_height) = (reader.info().width as usize, reader.info().height as usize);
    // An animation is a strip of square frames, of which the first is used.
    let height = if may_be_strip && full_height % width == 0 { width } else { full_height };
    let is_interlaced = reader.info().interlaced;
    if width > MAX_WIDTH || height > MAX_WIDTH || is_interlaced && width * full_height > MAX_WIDTH * MAX_WIDTH {
        return Err(format!("it is {width}x{full_height} pixels, and the limit is {MAX_WIDTH} a side"));
    }
    let color = reader.output_color_type().0;
    let mut samples = Vec::new();
    if is_interlaced {
        samples.resize(width * full_height * color.samples(), 0);
        reader.next_frame(&mut samples).map_err(broken)?;
    } else {
        for _ in 0..height {
            let row = reader.next_row().map_err(broken)?.ok_or("it ends early")?;
            samples.extend_from_slice(row.data());
        }
    }
    let texel = |x: usize, y: usize| to_rgba(color, &samples[(y * width + x) * color.samples()..]);
    Ok(resampled(width, height, texel))
}

fn to_rgba(color: ColorType, sample: &[u8]) -> Texel {
    match color {
        ColorType::Grayscale | ColorType::Indexed => [sample[0], sample[0], sample[0], 255],
        ColorType::GrayscaleAlpha => [sample[0], sample[0], sample[0], sample[1]],
        ColorType::Rgb => [sample[0], sample[1], sample[2], 255],
        ColorType::Rgba => [sample[0], sample[1], sample[2], sample[3]],
    }
}

/// Stretches or averages the pixels into a square whose side is a power of two.
fn resampled(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Texel) -> Image {
    let size = width.max(height).next_power_of_two().min(MAX_SIDE);
    let covered = |at: usize, length: usize| {
        let first = at * length / size;
        // Four samples a side are enough for a mean.
        let end = ((at + 1) * length / size).max(first + 1);
        (first..end).step_by((end - first).div_ceil(4))
    };
    let texel = |at: usize| {
        let places = covered(at / size, height).flat_map(|y| covered(at % size, width).map(move |x| (x, y)));
        to_texel(mean(places.map(|(x, y)| to_vec(pixel(x, y))), true))
    };
    Image { size, texels: (0..size * size).map(texel).collect(), is_tint_mask: false, takes_tint: None }
}
