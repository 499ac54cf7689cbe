//! What the status line says of the map.

use jiff::Timestamp;
use ratatui::style::Style;
use ratatui::text::Line;

use super::markers::pins;
use super::{Film, MapView};
use crate::render::map::{Layer, Spot};
use crate::ui::context::Context;
use crate::ui::theme::{self, ACCENT, BAD, DIM, PLACE, TEXT};
use crate::world::summary::{ChunkStatus, Cover};

type Part = (String, Style);

impl MapView {
    /// The most important first.
    pub fn status(&self, cx: &Context) -> Line<'static> {
        let (block, spot) = (self.cursor_block(), self.spot(cx));
        let mut parts = match spot {
            Some(spot) if spot.column.exists() => self.describe(spot, cx),
            Some(spot) if spot.is_damaged() => vec![place_of(block), ("damaged chunk".to_owned(), BAD)],
            Some(_) => vec![place_of(block), ("nothing here".to_owned(), DIM)],
            None => vec![place_of(block)],
        };
        let at = self.frame.position_of(self.cursor_point());
        let pinned = pins(self.frame, &self.landmarks, cx)
            .into_iter()
            .skip(1)
            .find(|pin| self.frame.position_of(pin.point) == at);
        parts.extend(pinned.map(|pin| (pin.label, ACCENT)));
        parts.extend(self.ceiling.map(|ceiling| (format!("ceiling {}", ceiling.y), ACCENT)));
        parts.push((self.scale(), DIM));
        parts.extend((!self.shows_legend).then(|| (self.title(), DIM)));
        parts.extend(self.shows_grid.then(|| {
            let (chunk, region) = (block >> 4u8, block >> 9u8);
            (format!("chunk {} {} in r.{}.{}", chunk.x, chunk.y, region.x, region.y), DIM)
        }));
        let is_waiting = self.drawn.as_ref().is_some_and(|drawn| !drawn.chart.is_complete);
        parts.extend(is_waiting.then(|| ("surveying...".to_owned(), DIM)));
        parts.into_iter().map(|(text, style)| theme::text(format!(" {text} "), style)).collect()
    }

    fn describe(&self, spot: Spot, cx: &Context) -> Vec<Part> {
        let Spot { block, column, facts } = spot;
        let top = &cx.snapshot.registry()[column.top];
        let mut parts = vec![
            (format!("{} {} {}", block.x, column.y, block.y), PLACE),
            (format!("{} ({})", top.block.short_name(), top.material.name), TEXT),
            (column.biome.name().trim_start_matches("minecraft:").to_owned(), TEXT),
        ];
        let reading = match self.film {
            Film::Own(Layer::Light) => Some(format!("light {}", column.light)),
            Film::Own(Layer::Inhabited) => Some(format!("inhabited {}", as_clock(facts.inhabited / 20))),
            Film::Own(Layer::Saved) => {
                let saved = Timestamp::from_second(facts.saved.into()).ok().filter(|_| facts.saved > 0);
                saved.map(|saved| saved.strftime("saved %F %R UTC").to_string())
            }
            _ => (column.cover == Cover::Water).then(|| format!("{} deep", column.depth)),
        };
        parts.extend(reading.map(|reading| (reading, TEXT)));
        parts.extend((facts.status == ChunkStatus::Unfinished).then(|| ("unfinished chunk".to_owned(), DIM)));
        parts
    }

    fn scale(&self) -> String {
        match self.frame.zoom {
            0 => "1 block a cell".to_owned(),
            zoom @ 1.. => format!("{} blocks a cell", 1 << zoom),
            zoom => format!("{} cells a block", 1 << -zoom),
        }
    }
}

fn place_of(block: glam::IVec2) -> Part {
    (format!("{} ~ {}", block.x, block.y), PLACE)
}

fn as_clock(seconds: u32) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
