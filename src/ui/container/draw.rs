//! Draws a container's slots, and what its machine is doing.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::{Container, Slot, block_entity, columns, slots};
use crate::block::Registry;
use crate::block::prop::{ENABLED, LIT};
use crate::command::counter_lines;
use crate::engine::Snapshot;
use crate::geom::spaced;
use crate::item::Stack;
use crate::ui::hands::Hands;
use crate::ui::hotbar::Holding;
use crate::ui::keys::Action;
use crate::ui::theme;
use crate::world::{BlockData, BlockEntity};

/// The widest that a slot is drawn, with the line beside it.
const WIDEST_SLOT: usize = 15;
const LEAST_WIDTH: u16 = 72;
/// The columns that the panel's frame and padding take.
const FRAME: u16 = 4;

impl Container {
    pub fn draw(&self, hands: &Hands, snapshot: &Snapshot, area: Rect, frame: &mut Frame) {
        let registry = snapshot.registry();
        if let Some(picker) = &self.picker {
            return picker.draw(hands, registry, area, frame);
        }
        let (Some(state), Some(entity)) = (snapshot.state(self.pos), block_entity(snapshot, self.pos)) else { return };
        let slots = slots(snapshot, self.pos);
        let (across, room) = (columns(slots.len()), area.width.saturating_sub(FRAME));
        let slot_width = (usize::from(room.saturating_sub(1)) / across).clamp(4, WIDEST_SLOT);
        let width = ((across * slot_width + 1) as u16).max(LEAST_WIDTH).min(room);

        let chosen = slots.get(self.cursor).map(|slot| describe(slot, registry));
        let doing = self.doing(&entity, snapshot).into_iter().map(|text| theme::text(text, theme::PLACE).into());
        let notes = chosen.into_iter().chain(doing).flat_map(|line| theme::wrap(&line, width).into_iter().take(2));
        let keys = extra_keys(&entity.data, width);
        let notes = notes.chain([keys]).collect_vec();

        // Lines between the rows are the first thing to go in a low window, and then the rows far from the cursor.
        let (height, rows) = (usize::from(area.height).saturating_sub(2 + notes.len()), slots.len().div_ceil(across));
        let labels = labels(&entity.data);
        let height = height.saturating_sub(usize::from(!labels.is_empty()));
        let is_ruled = height > 3 * rows;
        let shown = if is_ruled { rows } else { (height / 2).max(1) };
        let first = theme::first_shown(self.cursor / across, rows, shown as u16);
        let rule = |[left, middle, right]: [&str; 3]| {
            let line = format!("{left}{}{right}", vec!["─".repeat(slot_width - 1); across].join(middle));
            is_ruled.then(|| Line::styled(line, theme::DIM))
        };
        let labels = labels.iter().map(|label| Span::styled(fitted(&format!(" {label}"), slot_width), theme::DIM));
        let mut lines = Vec::from_iter(Some(labels.collect::<Line>()).filter(|line| line.width() > 0));
        for (row, slots) in slots.chunks(across).enumerate().skip(first).take(shown) {
            lines.extend(rule(if row == 0 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] }));
            let mut pair = [(); 2].map(|()| Line::from(Span::styled("│", theme::DIM)));
            for (column, slot) in slots.iter().enumerate() {
                let face = face(slot, row * across + column == self.cursor, slot_width - 1, registry);
                for (line, spans) in pair.iter_mut().zip(face) {
                    line.extend(spans.into_iter().chain([Span::styled("│", theme::DIM)]));
                }
            }
            lines.extend(pair);
        }
        lines.extend(rule(["└", "┴", "┘"]).into_iter().chain(notes));

        let area = theme::centred(area, Size::new(width + FRAME, lines.len() as u16 + 2));
        let name = entity.name().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        let title = format!("{}{name} at {}", state.block.short_name(), spaced(self.pos));
        let [choose, empty] = [Action::Confirm, Action::Break].map(Action::key);
        let hints = [(choose, "choose item"), ("0-9", "count"), (empty, "empty"), ("Esc", "close"), ("←↑↓→", "move")];
        let footer = theme::fixed_hints(hints, theme::footer_width(area));
        let inside = theme::panel(&title, footer, area, frame.buffer_mut());
        frame.render_widget(Paragraph::new(lines), inside);
    }

    /// What the block is doing with its items, and what a comparator makes of them.
    fn doing(&self, entity: &BlockEntity, snapshot: &Snapshot) -> Vec<String> {
        let Some(state) = snapshot.state(self.pos) else { return Vec::new() };
        if let Some(counter) = snapshot.sim.counters().iter().find(|counter| counter.pos == self.pos) {
            return counter_lines(counter, snapshot.sim.tick());
        }
        let work = match &entity.data {
            BlockData::Hopper(_) if !state.value(ENABLED) => Some("locked by redstone power".to_owned()),
            BlockData::Furnace(furnace) if furnace.burn_left > 0 => Some(format!(
                "burns for {} more ticks; cooked for {} of {}",
                furnace.burn_left, furnace.cooked, furnace.cook_total
            )),
            BlockData::Furnace(_) => Some("not lit".to_owned()),
            BlockData::Campfire(_) if !state.value(LIT) => Some("not lit".to_owned()),
            BlockData::BrewingStand(stand) => Some(match stand.ticks_left {
                1.. => format!("brews for {} more ticks; fuel for {} batches", stand.ticks_left, stand.fuel),
                _ => format!("fuel for {} batches", stand.fuel),
            }),
            BlockData::Crafter(_) => {
                let made = snapshot.registry().items().recipes().crafted(entity.items.slots());
                Some(format!("makes {}", made.map_or("nothing".to_owned(), |made| made.to_string())))
            }
            BlockData::Jukebox(jukebox) => jukebox.played.map(|ticks| format!("has played for {ticks} ticks")),
            BlockData::Lectern(lectern) if !entity.items.is_empty() => {
                Some(format!("open at page {}", lectern.page.saturating_add(1)))
            }
            _ => entity.loot_table().map(|table| format!("the game would fill it from {table}")),
        };
        let reading = snapshot.sim.reading(self.pos).map(|signal| format!("a comparator reads {signal}"));
        vec![work.into_iter().chain(reading).join("; ")]
    }
}

/// What each slot of a machine is for.
fn labels(data: &BlockData) -> &'static [&'static str] {
    match data {
        BlockData::Furnace(_) => &["input", "fuel", "result"],
        BlockData::BrewingStand(_) => &["bottle", "bottle", "bottle", "ingredient", "fuel"],
        _ => &[],
    }
}

fn extra_keys(data: &BlockData, width: u16) -> Line<'static> {
    let own = match data {
        BlockData::Hopper(_) => Some(("m", "counter")),
        BlockData::Crafter(_) => Some(("c", "close slot")),
        _ => None,
    };
    let [grab, put] = [Action::Grab, Action::Place].map(Action::key);
    let all = [("f", "full stack"), (grab, "grab"), (put, "put again"), ("F", "fill the rest")];
    theme::fixed_hints(own.into_iter().chain(all), width)
}

/// Cut or padded to `width`. A name loses its middle, since both its ends tell it from others.
fn fitted(text: &str, width: usize) -> String {
    let letters = crate::text::printable(text).chars().map(|it| if it.is_ascii() { it } else { '?' }).collect_vec();
    if letters.len() <= width {
        return format!("{:width$}", String::from_iter(letters));
    }
    let (start, end) = (width / 2, (width - 1) - width / 2);
    letters[..start].iter().chain(&['…']).chain(&letters[letters.len() - end..]).collect()
}

/// The two lines of a slot: its item's name, and then its colour and count.
fn face(slot: &Slot, is_chosen: bool, width: usize, registry: &Registry) -> [Vec<Span<'static>>; 2] {
    let style = if is_chosen { theme::SELECTED } else { Style::new() };
    let Some(stack) = &slot.stack else {
        let blank = if slot.is_disabled { "╱" } else { " " }.repeat(width);
        return [(); 2].map(|()| vec![Span::styled(blank.clone(), theme::DIM.patch(style))]);
    };
    let name = Span::styled(fitted(stack.potion().unwrap_or(stack.item.short()), width), style);
    let count = format!("{}{}", if stack.is_plain() { "" } else { "*" }, stack.count.min(999));
    let count = Span::styled(format!("{count:>0$.0$}", width - 2), style).bold();
    [vec![name], vec![Holding::Item(stack.clone()).icon(registry), count]]
}

/// The slot as a command names it, and all that it holds.
fn describe(slot: &Slot, registry: &Registry) -> Line<'static> {
    let inside = |stack: &Stack| {
        let held = stack.contents().into_iter().map(|(_, held)| held).join(", ");
        let wear = registry.items().facts(&stack.item).durability.checked_sub(stack.damage()).filter(|&left| left > 0);
        let wear = wear.map(|left| format!(", {left} uses left")).unwrap_or_default();
        if held.is_empty() { format!("{stack}{wear}") } else { format!("{stack}, which holds {held}") }
    };
    let text = slot.stack.as_ref().map_or(if slot.is_disabled { "closed" } else { "empty" }.to_owned(), inside);
    Line::from_iter([theme::text(format!("slot {}: ", slot.number), theme::DIM), theme::text(text, Style::new())])
}
