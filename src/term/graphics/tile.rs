//! One piece of a sharp picture: what the terminal has of it, and what it still needs.

use glam::UVec2;
use ratatui::layout::{Position, Rect};

use super::codec::{self, Quality};
use super::{Graphics, Protocol, kitty, move_to, pixels_of, rectangles, size_of};
use crate::picture::Picture;

/// A tile has about this many pixels, which take 30 ms at 1 Mbit/s.
const PIXELS: UVec2 = UVec2::new(160, 80);
/// So that its cells fit in a [`Cells`].
const MOST_CELLS: UVec2 = UVec2::new(21, 6);
/// A change by no more than this many levels in every channel is not sent: in an exact tile, and in any other.
const UNSEEN: [u8; 2] = [2, 6];

/// A bit for each cell of a tile, in reading order.
type Cells = u128;

pub struct Tile {
    pub area: Rect,
    /// For the kitty protocol: the tile's image, and the height of it.
    id: u32,
    z: u32,
    /// The pixels that were last sent, before any loss, and how.
    sent: Option<(Picture, Quality)>,
    /// The cells that nothing is drawn over.
    visible: Cells,
    /// Those that show the tile's pixels, or will with the next frame.
    showing: Cells,
    /// Those on which its kitty image is placed now.
    placed: Cells,
    /// Those whose pixels have changed since they were sent.
    changed: Cells,
    /// The number of the piece that it was last sent as.
    pub turn: u64,
}

impl Tile {
    /// The tiles of `area`, from its middle outwards.
    pub fn covering(area: Rect, cell: UVec2, first_id: u32, z: u32) -> Vec<Self> {
        let size = ((PIXELS + cell / 2) / cell).clamp(UVec2::ONE, MOST_CELLS).as_u16vec2();
        let corners = itertools::iproduct!(
            (area.y..area.bottom()).step_by(size.y.into()),
            (area.x..area.right()).step_by(size.x.into())
        );
        let mut areas: Vec<_> = corners.map(|(y, x)| Rect::new(x, y, size.x, size.y).intersection(area)).collect();
        let middle = |area: &Rect| {
            (UVec2::new(area.x.into(), area.y.into()) * 2 + size_of(area.as_size())).as_i64vec2() * cell.as_i64vec2()
        };
        areas.sort_by_key(|tile| middle(tile).distance_squared(middle(&area)));
        let tile =
            |(area, id)| Self { area, id, z, sent: None, visible: 0, showing: 0, placed: 0, changed: 0, turn: 0 };
        areas.into_iter().zip(first_id..).map(tile).collect()
    }

    pub fn was_sent(&self) -> bool {
        self.sent.is_some()
    }

    /// Text erases the pixels under it, except in the kitty protocol, where the terminal keeps them.
    pub fn set_visible(&mut self, protocol: Protocol, is_visible: impl Fn(Position) -> bool) {
        self.visible = self.area.positions().enumerate().map(|(bit, at)| Cells::from(is_visible(at)) << bit).sum();
        let is_kept = protocol == Protocol::Kitty && self.was_sent();
        self.showing = if is_kept { self.visible } else { self.showing & self.visible };
    }

    pub fn showing(&self) -> impl Iterator<Item = Position> {
        let cells = self.area.positions().enumerate().take(if self.showing == 0 { 0 } else { usize::MAX });
        cells.filter(|(bit, _)| self.showing >> bit & 1 == 1).map(|(_, at)| at)
    }

    /// Notes which cells differ in `sharp`, which fills `layer`.
    pub fn compare(&mut self, sharp: &Picture, layer: Rect) {
        let Some((sent, quality)) = &self.sent else { return };
        let ((corner, size), unseen) =
            (pixels_of(self.area, layer, sharp.size()), UNSEEN[usize::from(*quality != Quality::Exact)]);
        let cell = size / size_of(self.area.as_size());
        self.changed = 0;
        for y in 0..size.y {
            let rows = [sent.row(y), &sharp.row(corner.y + y)[corner.x as usize..][..size.x as usize]];
            let [old, new] = rows.map(bytemuck::cast_slice::<_, u8>);
            if old != new {
                let spans = old.chunks(3 * cell.x as usize).zip(new.chunks(3 * cell.x as usize));
                for (bit, (old, new)) in (y / cell.y * u32::from(self.area.width)..).zip(spans) {
                    self.changed |=
                        Cells::from(old.iter().zip(new).any(|(old, new)| old.abs_diff(*new) > unseen)) << bit;
                }
            }
        }
    }

    /// The cells to send. A tile that went while the link seemed slow goes again if it can now go exactly.
    fn needed(&self, quality: Quality) -> Cells {
        let is_poor = quality == Quality::Exact && self.sent.as_ref().is_some_and(|(_, sent)| *sent != quality);
        if is_poor { self.visible } else { self.visible & (self.changed | !self.showing) }
    }

    pub fn is_needed(&self, quality: Quality) -> bool {
        self.needed(quality) != 0
    }

    pub fn must_be_placed(&self) -> bool {
        self.placed != self.showing
    }

    /// Moves a kitty image off the cells that are now drawn over, and back onto those that no longer are.
    pub fn place(&mut self, graphics: Graphics, out: &mut Vec<u8>) {
        if self.must_be_placed() && graphics.protocol == Protocol::Kitty {
            self.image(graphics).show_only(&self.parts(self.showing), out);
        }
        self.placed = self.showing;
    }

    pub fn send(&mut self, sharp: &Picture, layer: Rect, graphics: Graphics, quality: Quality, out: &mut Vec<u8>) {
        let crop = |cells| {
            let (corner, size) = pixels_of(cells, layer, sharp.size());
            sharp.cropped(corner, size)
        };
        let mut pixels = crop(self.area);
        if graphics.protocol == Protocol::Kitty {
            self.image(graphics).send(&codec::png(&pixels, quality), &self.parts(self.visible), out);
            self.changed = 0;
        } else {
            // Each image has its overhead, so one goes round all the changes.
            let bounds = self.parts(self.needed(quality)).into_iter().reduce(Rect::union).unwrap_or_default();
            let parts = self.parts(self.visible).into_iter().map(|part| part.intersection(bounds));
            let mut kept = self.sent.take().map(|(sent, _)| sent);
            for part in parts.filter(|part| !part.is_empty()) {
                let piece = crop(part);
                move_to(part, out);
                match graphics.protocol {
                    Protocol::Sixel => codec::sixel(&piece, quality.colors().min(graphics.colors), out),
                    _ => codec::iterm2(&piece, quality, part.as_size(), out),
                }
                if let Some(kept) = &mut kept {
                    kept.paste(&piece, pixels_of(part, self.area, kept.size()).0);
                }
            }
            pixels = kept.unwrap_or(pixels);
            self.changed &= !self.visible;
        }
        (self.sent, self.showing, self.placed) = (Some((pixels, quality)), self.visible, self.visible);
    }

    fn parts(&self, cells: Cells) -> Vec<Rect> {
        rectangles(self.area, |bit| cells >> bit & 1 == 1)
    }

    fn image(&self, graphics: Graphics) -> kitty::Image {
        kitty::Image { id: self.id, z: self.z, area: self.area, size: graphics.pixel_size(self.area) }
    }
}
