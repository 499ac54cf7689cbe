//! What the status line says of the map.

use jiff::Timestamp;

use super::markers::pins;
use super::{Film, MapView};
use crate::block::short;
use crate::render::map::{Layer, Spot};
use crate::ui::context::Context;
use crate::ui::status::{Rank, Status};
use crate::ui::theme::{self, ACCENT, BAD, DIM, PLACE, TEXT};
use crate::world::summary::{ChunkStatus, Cover};

impl MapView {
    pub fn tell(&self, status: &mut Status, cx: &Context) {
        let (block, spot) = (self.cursor_block(), self.spot(cx));
        let y = spot.filter(|spot| spot.column.exists()).map_or("~".to_owned(), |spot| spot.column.y.to_string());
        status.place(theme::text(format!(" {} {y} {}", block.x, block.y), PLACE).into());
        match spot {
            Some(spot) if spot.column.exists() => self.describe(spot, status, cx),
            Some(spot) if spot.is_damaged() => status.fact(Rank::Block, "damaged chunk", BAD),
            Some(_) => status.fact(Rank::Block, "nothing here", DIM),
            None => {}
        }
        let at = self.frame.position_of(self.cursor_point());
        let mut others = pins(self.frame, &self.landmarks, cx).into_iter().skip(1);
        if let Some(pin) = others.find(|pin| self.frame.position_of(pin.point) == at) {
            status.fact(Rank::Alert, &pin.label, ACCENT);
        }
        if let Some(ceiling) = self.ceiling {
            status.fact(Rank::Alert, &format!("ceiling {}", ceiling.y), ACCENT);
        }
        status.fact(Rank::Detail, &self.scale(), DIM);
        if !self.shows_legend {
            status.fact(Rank::Detail, &self.title(), DIM);
        }
        if self.shows_grid {
            let (chunk, region) = (block >> 4u8, block >> 9u8);
            status.fact(Rank::Mode, &format!("chunk {} {} in r.{}.{}", chunk.x, chunk.y, region.x, region.y), DIM);
        }
        if self.drawn.as_ref().is_some_and(|drawn| !drawn.chart.is_complete) {
            status.mode("surveying");
        }
        if let Some(percent) = self.measures.as_ref().and_then(super::Measures::percent) {
            status.alert(&format!("counting {percent}%"));
        }
    }

    fn describe(&self, Spot { block, column, facts, .. }: Spot, status: &mut Status, cx: &Context) {
        status.block(&cx.snapshot.registry()[column.top]);
        status.fact(Rank::Mode, short(column.biome.name()), TEXT);
        let reading = match self.film {
            Film::Own(Layer::Light) => Some(format!("light {}", column.light)),
            Film::Own(Layer::Inhabited) => Some(match facts.inhabited / 20 {
                0 => "no time inhabited is recorded".to_owned(),
                seconds => format!("inhabited {}", as_clock(seconds)),
            }),
            Film::Own(Layer::Saved) => {
                let saved = Timestamp::from_second(facts.saved.into()).ok().filter(|_| facts.saved > 0);
                saved.map(|saved| saved.strftime("saved %F %R UTC").to_string())
            }
            Film::Own(layer @ (Layer::Entities | Layer::BlockEntities | Layer::Bytes | Layer::Changes)) => Some(
                format!("{} {layer}", self.values(cx).map_or(0, |(values, _)| values.at(block, self.frame.scale()))),
            ),
            _ => (column.cover == Cover::Water).then(|| format!("{} deep", column.depth)),
        };
        if let Some(reading) = reading {
            status.fact(Rank::Material, &reading, TEXT);
        }
        if facts.status == ChunkStatus::Unfinished {
            status.fact(Rank::Mode, "unfinished chunk", DIM);
        }
    }

    fn scale(&self) -> String {
        match self.frame.zoom {
            0 => "1 block a cell".to_owned(),
            zoom @ 1.. => format!("{} blocks a cell", 1 << zoom),
            zoom => format!("{} cells a block", 1 << -zoom),
        }
    }
}

fn as_clock(seconds: u32) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
