//! The built-in textures.

use std::sync::LazyLock;

use super::texture::Image;
use crate::picture::Rgb;

static AVERAGES: LazyLock<minedmap_resource::BlockTypes> = LazyLock::new(Default::default);

pub fn modern_name(name: &str) -> &str {
    name
}

pub fn draw(name: &str) -> Option<Image> {
    let stem = name.rsplit_once('_').map_or(name, |(stem, _)| stem);
    let [r, g, b] = AVERAGES.get(name).or_else(|| AVERAGES.get(stem))?.block_color.color.0;
    let mut image = Image::flat(Rgb::new(r, g, b));
    if name == "water" || name.contains("glass") {
        image.texels[0][3] = 170;
    }
    Some(image)
}
