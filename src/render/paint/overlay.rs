//! Asks an overlay for the colour of each face in view, and counts them for its legend.

use super::Frame;
use super::lanes::LANES;
use crate::block::StateId;
use crate::picture::Rgb;
use crate::render::Overlay;
use crate::render::mesh::{FACE_BITS, bits};
use crate::world::cell_offset;

/// A legend cannot show more, and an overlay with a continuous scale would make counting slow.
const MAX_COLORS: usize = 64;

/// How many samples each of an overlay's colours covers.
#[derive(Clone, Default)]
pub struct Tally(Vec<(Rgb, u32)>);

impl Tally {
    /// For each `shown` lane, RGB with a top byte of 255 if its face is painted, 1 if not, and 0 if it is no block's.
    pub fn paint(&mut self, frame: &Frame, ids: [u32; LANES], mut shown: u16) -> [u32; LANES] {
        let mut paints = [0; LANES];
        while let Some(first) = bits(shown).next() {
            let same: u16 = bits(shown).filter(|lane| ids[*lane] == ids[first]).map(|lane| 1 << lane).sum();
            let paint = self.paint_face(frame, ids[first], same.count_ones());
            bits(same).for_each(|lane| paints[lane] = paint);
            shown &= !same;
        }
        paints
    }

    fn paint_face(&mut self, frame: &Frame, id: u32, samples: u32) -> u32 {
        let face = frame.face(id);
        let state = StateId(face.state);
        let color = match frame.overlay {
            _ if state == StateId::AIR => return 0,
            Overlay::None => None,
            Overlay::MapColors => {
                Some(&frame.registry[state].colors.material).filter(|map| !map.is_none()).map(|map| map.rgb)
            }
            Overlay::Custom(paint) => {
                let pos = frame.placed[(id >> FACE_BITS) as usize].origin + cell_offset(face.cell.into());
                paint(pos, state, face.flags.direction())
            }
        };
        color.map_or(1 << 24, |color| {
            self.add(color, samples);
            u32::from_le_bytes([color.r, color.g, color.b, 255])
        })
    }

    fn add(&mut self, color: Rgb, samples: u32) {
        match self.0.iter().position(|(known, _)| *known == color) {
            Some(index) => self.0[index].1 += samples,
            None if self.0.len() < MAX_COLORS => self.0.push((color, samples)),
            None => {}
        }
    }

    /// The colours of all `tallies`, the commonest first.
    pub fn legend<'a>(tallies: impl Iterator<Item = &'a Self>) -> Vec<Rgb> {
        let mut total = Self::default();
        tallies.flat_map(|tally| &tally.0).for_each(|(color, samples)| total.add(*color, *samples));
        total.0.sort_by_key(|(_, samples)| std::cmp::Reverse(*samples));
        total.0.into_iter().map(|(color, _)| color).collect()
    }
}
