//! Keeps the images in a terminal up to date with the layers of each frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};

use super::codec::{self, Quality};
use super::tile::Tile;
use super::{Graphics, Layer, Protocol, kitty, move_to, pixels_of, rectangles};
use crate::picture::Picture;

/// The quality of a sharp picture is chosen so that the whole window takes about this many seconds on the link, or this
/// many if it can go exactly.
const SHARPENING_SECONDS: f64 = 3.3;
const EXACT_SECONDS: f64 = 1.0;
/// Sixel takes about this many times the bytes of a PNG with as many colours.
const SIXEL_COST: f64 = 1.6;
/// The longest that a batch of tiles is encoded for, during which no key is read.
const LONGEST_BATCH: Duration = Duration::from_millis(14);

pub struct Compositor {
    graphics: Graphics,
    size: Size,
    /// The lowest first.
    layers: Vec<Shown>,
    /// Commands that delete what is no longer wanted.
    deletions: Vec<u8>,
    /// Whether each cell of the screen is under an image, or will be with the next frame.
    covered: Vec<bool>,
    /// How many tiles have been sent.
    turns: u64,
}

/// A layer as the terminal has it.
struct Shown {
    id: u8,
    area: Rect,
    view: u64,
    /// The parts that nothing is drawn over.
    parts: Vec<Rect>,
    sharp: Option<Arc<Picture>>,
    /// Empty until there is a sharp picture.
    tiles: Vec<Tile>,
    /// The moving picture that is still to be sent.
    waiting: Option<Arc<Picture>>,
    moving: Option<Moving>,
}

struct Moving {
    picture: Arc<Picture>,
    /// The other protocols paint on the cells, and leave nothing to move or delete.
    image: Option<kitty::Image>,
    parts: Vec<Rect>,
}

impl Compositor {
    /// For a screen with no images.
    pub fn new(graphics: Graphics, size: Size) -> Self {
        let covered = vec![false; size.area() as usize];
        Self { graphics, size, layers: Vec::new(), deletions: Vec::new(), covered, turns: 0 }
    }

    pub fn graphics(&self) -> Graphics {
        self.graphics
    }

    /// For each cell of the screen, whether it is left to an image.
    pub fn covered(&self) -> &[bool] {
        &self.covered
    }

    /// Takes the layers of a finished frame, the lowest first.
    pub fn want(&mut self, layers: &[Layer], buffer: &Buffer) {
        let mut old = std::mem::take(&mut self.layers);
        let mut is_taken = vec![false; self.covered.len()];
        for layer in layers.iter().rev().filter(|layer| !layer.area.is_empty()) {
            let same = old.extract_if(.., |shown| (shown.id, shown.area) == (layer.id, layer.area)).next();
            let mut shown = same.unwrap_or_else(|| Shown::new(layer));
            let cells = layer.area.positions().zip(&layer.cells).map(|(at, cell)| (buffer.index_of(at.x, at.y), cell));
            let is_visible = |(index, cell): (usize, &Cell)| {
                !std::mem::replace(&mut is_taken[index], true) && buffer.content[index] == *cell
            };
            let visible: Vec<bool> = cells.map(is_visible).collect();
            shown.want(layer, &visible, self.graphics, &mut self.deletions);
            self.layers.insert(0, shown);
        }
        for mut gone in old {
            gone.drop_tiles(self.graphics, &mut self.deletions);
            gone.drop_moving(&mut self.deletions);
        }
        self.note_covered();
    }

    fn note_covered(&mut self) {
        self.covered.fill(false);
        let mut cover =
            |at: Position| self.covered[usize::from(at.y) * usize::from(self.size.width) + usize::from(at.x)] = true;
        for layer in &self.layers {
            if layer.waiting.is_some() || layer.moving.is_some() {
                layer.parts.iter().flat_map(|part| part.positions()).for_each(&mut cover);
            } else {
                layer.tiles.iter().flat_map(Tile::showing).for_each(&mut cover);
            }
        }
    }

    /// Whether [`update`](Self::update) has anything to send.
    pub fn has_news(&self) -> bool {
        !self.deletions.is_empty() || self.layers.iter().any(|layer| layer.has_news(self.graphics.protocol))
    }

    /// Writes all that must go with the frame's text: deletions, placements, and a moving picture of about `budget` bytes.
    /// Says whether there was such a picture.
    pub fn update(&mut self, budget: usize, out: &mut Vec<u8>) -> bool {
        out.append(&mut self.deletions);
        let mut has_moved = false;
        for layer in &mut self.layers {
            has_moved |= layer.send_moving(self.graphics.protocol, budget, out);
            layer.tiles.iter_mut().for_each(|tile| tile.place(self.graphics, out));
        }
        has_moved
    }

    /// For a link of `rate` bytes a second.
    fn quality(&self, rate: f64) -> Quality {
        let cost = if self.graphics.protocol == Protocol::Sixel { SIXEL_COST } else { 1.0 };
        let per_pixel = rate / cost / f64::from(self.graphics.pixel_size(self.size).element_product());
        match (Quality::of_sharp(per_pixel * EXACT_SECONDS), Quality::of_sharp(per_pixel * SHARPENING_SECONDS)) {
            (Quality::Exact, _) => Quality::Exact,
            (_, quality) => Quality::Colors(quality.colors()),
        }
    }

    /// Whether [`sharpen`](Self::sharpen) has anything to send.
    pub fn has_tiles(&self, rate: f64) -> bool {
        let quality = self.quality(rate);
        self.layers.iter().flat_map(|layer| &layer.tiles).any(|tile| tile.is_needed(quality))
    }

    /// Writes the next tiles, until they have taken `budget` bytes.
    pub fn sharpen(&mut self, rate: f64, budget: usize, out: &mut Vec<u8>) {
        let (quality, end, started) = (self.quality(rate), out.len() + budget, Instant::now());
        while let Some((layer, tile)) = self.next_tile(quality) {
            self.turns += 1;
            let Shown { sharp: Some(sharp), area, tiles, .. } = &mut self.layers[layer] else { break };
            let before = out.len();
            tiles[tile].send(sharp, *area, self.graphics, quality, out);
            tiles[tile].turn = self.turns;
            if 2 * out.len() - before > end || started.elapsed() > LONGEST_BATCH {
                break;
            }
        }
        self.note_covered();
    }

    /// In turn, the tile that has waited longest and the one nearest the middle. Those that were never sent have waited
    /// alike, and go from the middle outwards. So a running circuit stays live, and does not starve what is round it.
    fn next_tile(&self, quality: Quality) -> Option<(usize, usize)> {
        let tiles =
            self.layers.iter().enumerate().flat_map(|(layer, shown)| {
                shown.tiles.iter().enumerate().map(move |(index, tile)| (layer, index, tile))
            });
        let needed = tiles.filter(|(.., tile)| tile.is_needed(quality));
        let waited = |tile: &Tile| if self.turns.is_multiple_of(2) { tile.turn } else { 0 };
        needed.min_by_key(|(layer, index, tile)| (waited(tile), *index, *layer)).map(|(layer, index, _)| (layer, index))
    }
}

impl Shown {
    fn new(layer: &Layer) -> Self {
        let Layer { id, area, view, .. } = *layer;
        Self { id, area, view, parts: Vec::new(), sharp: None, tiles: Vec::new(), waiting: None, moving: None }
    }

    /// The layer's two moving pictures have this kitty id and the next, and its tiles those after.
    fn first_id(&self) -> u32 {
        (u32::from(self.id) + 1) << 16
    }

    /// The kitty height of the moving picture. The tiles lie just above it.
    fn z(&self) -> u32 {
        2 * u32::from(self.id) + 1
    }

    fn want(&mut self, layer: &Layer, visible: &[bool], graphics: Graphics, deletions: &mut Vec<u8>) {
        let has_moved = std::mem::replace(&mut self.view, layer.view) != layer.view;
        let sharp = layer.sharp.as_ref().filter(|sharp| sharp.size() == graphics.pixel_size(self.area));
        if has_moved || sharp.is_none() {
            self.drop_tiles(graphics, deletions);
        }
        self.parts = rectangles(self.area, |index| visible[index]);
        if let Some(sharp) = sharp {
            if self.tiles.is_empty() {
                self.tiles = Tile::covering(self.area, graphics.cell, self.first_id() + 2, self.z() + 1);
            }
            let is_new = self.sharp.replace(Arc::clone(sharp)).is_none_or(|old| !Arc::ptr_eq(&old, sharp));
            let Rect { x, y, width, .. } = self.area;
            for tile in &mut self.tiles {
                tile.set_visible(graphics.protocol, |at| {
                    visible[usize::from(at.y - y) * usize::from(width) + usize::from(at.x - x)]
                });
                if is_new {
                    tile.compare(sharp, self.area);
                }
            }
        }
        // Where text has been, only a kitty image can be shown again without being sent again.
        let is_torn = self.moving.take_if(|moving| moving.image.is_none() && moving.parts != self.parts).is_some();
        match layer.moving.as_ref().filter(|_| graphics.protocol.scales() && !self.parts.is_empty()) {
            None => self.drop_moving(deletions),
            Some(picture) if is_torn && !self.tiles.iter().any(Tile::was_sent) => {
                self.waiting = Some(Arc::clone(picture));
            }
            // Once there are tiles to send, the link is better spent on them.
            Some(_) if sharp.is_some() && !has_moved && self.waiting.is_none() => {}
            Some(picture) if self.moving.as_ref().is_some_and(|sent| Arc::ptr_eq(&sent.picture, picture)) => {
                self.waiting = None;
            }
            Some(picture) => self.waiting = Some(Arc::clone(picture)),
        }
    }

    fn drop_tiles(&mut self, graphics: Graphics, deletions: &mut Vec<u8>) {
        if graphics.protocol == Protocol::Kitty && self.tiles.iter().any(Tile::was_sent) {
            kitty::delete_at(self.z() + 1, deletions);
        }
        (self.sharp, self.tiles) = (None, Vec::new());
    }

    fn drop_moving(&mut self, deletions: &mut Vec<u8>) {
        self.waiting = None;
        if let Some(image) = self.moving.take().and_then(|moving| moving.image) {
            image.delete(deletions);
        }
    }

    fn has_news(&self, protocol: Protocol) -> bool {
        let is_misplaced = self.moving.as_ref().is_some_and(|moving| moving.parts != self.parts);
        self.waiting.is_some()
            || is_misplaced
            || (protocol == Protocol::Kitty && self.tiles.iter().any(Tile::must_be_placed))
    }

    /// The new picture goes up before the old one comes down, for terminals that show each command as it arrives.
    fn send_moving(&mut self, protocol: Protocol, budget: usize, out: &mut Vec<u8>) -> bool {
        let Some(picture) = self.waiting.take() else {
            if let Some(moving) = self.moving.as_mut().filter(|moving| moving.parts != self.parts) {
                moving.parts.clone_from(&self.parts);
                moving.image.inspect(|image| image.show_only(&moving.parts, out));
            }
            return false;
        };
        let quality = Quality::of_moving(budget as f64 / f64::from(picture.size().element_product()));
        let old = self.moving.take().and_then(|old| old.image);
        let image = (protocol == Protocol::Kitty).then(|| kitty::Image {
            id: old.map_or(self.first_id(), |old| old.id ^ 1),
            z: self.z(),
            area: self.area,
            size: picture.size(),
        });
        if let Some(image) = image {
            image.send(&codec::png(&picture, quality), &self.parts, out);
        } else {
            for &part in &self.parts {
                let (corner, size) = pixels_of(part, self.area, picture.size());
                move_to(part, out);
                codec::iterm2(&picture.cropped(corner, size), quality, part.as_size(), out);
            }
        }
        if let Some(old) = old {
            old.delete(out);
        }
        self.moving = Some(Moving { picture, image, parts: self.parts.clone() });
        true
    }
}
