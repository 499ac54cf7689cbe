//! The small map in a corner of the 3D view.

use std::sync::Arc;

use glam::Vec3Swizzles;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::markers::{Page, pins};
use super::{Frame, sharp};
use crate::block::Registry;
use crate::geom::cell_of;
use crate::picture::Picture;
use crate::render::map::{Chart, Style, Viewport};
use crate::ui::context::Context;
use crate::ui::sharp::{Outcome, Pane, Request, SharpPicture};
use crate::ui::theme;
use crate::world::Sky;
use crate::world::summary::{TopBlocks, TopView};

/// In a smaller view it would hide too much.
const SMALLEST_VIEW: (u16, u16) = (56, 16);

#[derive(Default)]
pub struct Minimap {
    /// Out of the daylight it shows the caves or rooms at this height.
    ceiling: Option<i32>,
    drawn: Option<Drawn>,
    sharp: SharpPicture<(u64, Viewport, Style)>,
}

/// The last picture, which holds while the viewer only turns.
struct Drawn {
    picture: Picture,
    /// The world's epoch, the survey's revision, and what was asked for.
    basis: (u64, u64, Viewport, Style),
    registry: Arc<Registry>,
    is_complete: bool,
}

impl Minimap {
    /// Takes the top right corner of `area`. It sharpens only while the viewer `is_at_rest`, or it would flicker at each step.
    pub fn draw(&mut self, cx: &Context, is_at_rest: bool, area: Rect, buffer: &mut Buffer) {
        if area.width < SMALLEST_VIEW.0 || area.height < SMALLEST_VIEW.1 {
            return;
        }
        // Odd inside, so that the viewer is in the very middle.
        let height = (area.height / 4).min(area.width / 11).min(15) | 1;
        let outer = Rect::new(area.right() - (2 * height + 1), area.y, 2 * height + 1, height + 2);
        let north = Line::from(theme::text("N", theme::ACCENT)).centered();
        let border =
            Block::bordered().border_type(BorderType::Rounded).style(theme::TEXT).border_style(theme::DIM).title(north);
        let inner = border.inner(outer);
        Clear.render(outer, buffer);
        border.render(outer, buffer);

        self.follow(cx);
        let is_close = self.ceiling.is_some() || cx.snapshot.world.is_void();
        let zoom = if is_close { 0 } else { 2 + i32::from(height < 13) };
        let mut frame = Frame { centre: cx.pose.eye.xz(), zoom, area: inner };
        // A build is looked at from outside it, where there is nothing to map.
        let eye = cell_of(cx.pose.eye);
        if let Some(build) = cx.snapshot.build_near(eye).filter(|build| !build.contains(eye.with_y(build.min.y))) {
            frame.fit(build);
            frame.zoom = frame.zoom.max(0);
        }
        let style =
            Style { dims_cut: true, ..Style::new(TopView { top_blocks: TopBlocks::Material, ceiling: self.ceiling }) };
        let (viewport, registry) = (frame.viewport(cx.display), cx.snapshot.registry());
        let basis = (cx.snapshot.epoch, cx.snapshot.survey.revision(), viewport, style);
        self.drawn
            .take_if(|drawn| !drawn.is_complete || drawn.basis != basis || !Arc::ptr_eq(&drawn.registry, registry));
        let drawn = self.drawn.get_or_insert_with(|| {
            let chart = Chart::gather(&cx.snapshot.survey, viewport.grid(frame.scale()), style);
            let picture = chart.picture(&viewport, registry, |_| None);
            Drawn { picture, basis, registry: Arc::clone(registry), is_complete: chart.is_complete }
        });
        cx.display.picture(&drawn.picture).render(inner, buffer);
        let (view, content) = ((cx.snapshot.epoch, viewport, style), cx.snapshot.survey.revision());
        let interval = is_at_rest.then_some(sharp::INTERVAL);
        let request = Request { pane: Pane::Minimap, area: inner, view, content, interval, moving: None };
        self.sharp.show(request, cx.layers, buffer, |graphics| {
            let (survey, registry) = (cx.snapshot.survey.clone(), Arc::clone(registry));
            move |(), _| {
                let (chart, viewport) = sharp::gather(frame, graphics, style, &survey);
                Outcome { picture: Some(chart.picture(&viewport, &registry, |_| None)), is_complete: chart.is_complete }
            }
        });
        Page::new(frame, buffer).pin(&pins(frame, &[], cx));
    }

    /// Each new ceiling surveys the ground again, so a jump or a step does not move it.
    fn follow(&mut self, cx: &Context) {
        let eye = cell_of(cx.pose.eye);
        let is_underground = cx.snapshot.world.light(eye).is_some_and(|light| light.sky() == 0)
            && cx.snapshot.source.dimension().sky != Sky::End;
        let kept = self.ceiling.filter(|ceiling| (eye.y - ceiling).abs() <= 1);
        self.ceiling = is_underground.then(|| kept.unwrap_or(eye.y));
    }
}
