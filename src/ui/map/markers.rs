//! The signs on a map, written as text so that they stay sharp at any zoom: viewers, players, finds and the like.

use glam::{DVec2, IVec2, Vec3Swizzles};
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::Frame;
use crate::audit::answer::Entry;
use crate::debug::entity_title;
use crate::entity::Entity;
use crate::geom::{BlockPos, Pose};
use crate::term::{Display, Glyphs};
use crate::ui::context::Context;
use crate::ui::{entities, theme};
use crate::world::{Marker, MarkerKind};

/// Signs are too many to mark from further out than this, or to spell out from further than the second.
const SIGN_ZOOM: i32 = 3;
const SIGN_TEXT_ZOOM: i32 = -1;

/// In cells.
const LONGEST_LABEL: usize = 24;

pub struct Pin {
    pub point: DVec2,
    glyph: &'static str,
    style: Style,
    pub label: String,
    shows_label: bool,
}

fn middle(pos: BlockPos) -> DVec2 {
    pos.xz().as_dvec2() + 0.5
}

/// The first of these, or the second where the terminal has only plain characters.
fn glyph(display: Display, fine: &'static str, plain: &'static str) -> &'static str {
    if display.glyphs == Glyphs::Ascii { plain } else { fine }
}

fn arrow(display: Display, pose: Pose) -> &'static str {
    let turn = |parts: f64| (pose.yaw / 360.0 * parts).round().rem_euclid(parts) as usize;
    glyph(display, ["↓", "↙", "←", "↖", "↑", "↗", "→", "↘"][turn(8.0)], ["v", "<", "^", ">"][turn(4.0)])
}

/// Everything to mark, the most important first.
pub fn pins(frame: Frame, landmarks: &[Marker], cx: &Context) -> Vec<Pin> {
    let pin = |point, glyph, style, label: &str, shows_label| Pin {
        point,
        glyph,
        style,
        label: label.to_owned(),
        shows_label,
    };
    let viewer = pin(cx.pose.eye.xz(), arrow(cx.display, cx.pose), theme::SELECTED.bold(), "you", false);
    let others = cx
        .others()
        .map(|other| pin(other.pose.eye.xz(), arrow(cx.display, other.pose), theme::GOOD, &other.name, true));
    let is_here = |entry: &&Entry| *entry.dimension == cx.snapshot.source.dimension().name;
    let finds = cx.found.iter().filter(is_here).filter(|entry| frame.position_of(middle(entry.pos)).is_some());
    let finds = finds.map(|Entry { pos, label, .. }| {
        pin(middle(*pos), glyph(cx.display, "◆", "*"), theme::BAD, &format!("found at y {}: {label}", pos.y), false)
    });
    let corner = frame.corner().floor().as_ivec2();
    let extent = (frame.cell() * DVec2::new(frame.area.width.into(), frame.area.height.into())).as_ivec2();
    let signs = if frame.zoom <= SIGN_ZOOM { cx.snapshot.survey.signs(corner, corner + extent) } else { Vec::new() };
    let marked = landmarks.iter().chain(&signs).map(|marker| {
        let (glyph, style, shows_label) = match marker.kind {
            MarkerKind::Spawn => (glyph(cx.display, "⌂", "S"), theme::ACCENT, true),
            MarkerKind::Player => ("@", theme::PLACE, true),
            MarkerKind::Sign => (glyph(cx.display, "¶", "!"), theme::TEXT, frame.zoom <= SIGN_TEXT_ZOOM),
        };
        pin(middle(marker.pos), glyph, style, &marker.label, shows_label)
    });
    let figures = shown_entities(frame, cx).into_iter().map(|entity| {
        let (letter, style) = (entities::letter(entity), entities::style(entity));
        let label = entity.name().map_or_else(|| entity_title(entity, cx.snapshot.registry()), str::to_owned);
        pin(entity.pos.xz(), letter, style, &label, entity.name().is_some())
    });
    std::iter::once(viewer).chain(others).chain(finds).chain(marked).chain(figures).collect()
}

/// The entities that a close map shows: the highest in each of the screen's cells.
pub fn shown_entities<'a>(frame: Frame, cx: &'a Context) -> Vec<&'a Entity> {
    if !frame.is_close() {
        return Vec::new();
    }
    let extent = frame.cell() * DVec2::new(frame.area.width.into(), frame.area.height.into());
    let all = entities::seen_from_above(&cx.snapshot.world, frame.corner(), frame.corner() + extent);
    all.into_iter().unique_by(|entity| frame.cell_of(entity.pos.xz())).collect()
}

/// Keeps text from covering text.
pub struct Page<'a> {
    frame: Frame,
    buffer: &'a mut Buffer,
    taken: Vec<bool>,
}

impl<'a> Page<'a> {
    pub fn new(frame: Frame, buffer: &'a mut Buffer) -> Self {
        Self { frame, buffer, taken: vec![false; frame.area.area() as usize] }
    }

    /// Writes `text` from `at`, if all of it fits and covers none written before.
    pub fn write(&mut self, at: Position, text: &str, style: Style) -> bool {
        let span = theme::text(text, theme::TEXT.patch(style));
        let (area, place) = (self.frame.area, Rect::new(at.x, at.y, span.width() as u16, 1));
        if area.intersection(place) != place {
            return false;
        }
        let first = usize::from(at.y - area.y) * usize::from(area.width) + usize::from(at.x - area.x);
        let cells = &mut self.taken[first..][..usize::from(place.width)];
        let is_free = !cells.contains(&true);
        if is_free {
            cells.fill(true);
            span.render(place, self.buffer);
        }
        is_free
    }

    /// The first pin is the viewer's, which waits at the edge when they are off the map.
    pub fn pin(&mut self, pins: &[Pin]) {
        let Frame { area, .. } = self.frame;
        let at_edge = |pin: &Pin| {
            let last = IVec2::new(area.width.into(), area.height.into()).max(IVec2::ONE) - 1;
            let cell = self.frame.cell_of(pin.point).clamp(IVec2::ZERO, last);
            Position::new(area.x + cell.x as u16, area.y + cell.y as u16)
        };
        let viewer = pins.first().map(|pin| (at_edge(pin), pin));
        let frame = self.frame;
        let rest = pins.iter().skip(1).filter_map(|pin| Some((frame.position_of(pin.point)?, pin)));
        for (at, pin) in viewer.into_iter().chain(rest) {
            self.write(at, pin.glyph, pin.style);
        }
    }

    /// Beside their pins, where there is room.
    pub fn label(&mut self, pins: &[Pin]) {
        for pin in pins.iter().filter(|pin| pin.shows_label) {
            let Some(at) = self.frame.position_of(pin.point) else { continue };
            let label: String = pin.label.chars().take(LONGEST_LABEL).collect();
            let places = [(at.x + 1, at.y), (at.x + 2, at.y), (at.x + 1, at.y + 1), (at.x + 1, at.y.saturating_sub(1))];
            places.into_iter().any(|place| self.write(place.into(), &label, pin.style));
        }
    }
}
