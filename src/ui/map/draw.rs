//! Draws the full map: the picture, then the grid, the markers, the cursor and the legend over it.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use itertools::{Itertools, iproduct};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;

use super::markers::{Page, pins};
use super::{Film, MapView, Measures, sharp};
use crate::block::Registry;
use crate::engine::Snapshot;
use crate::geom::BlockPos;
use crate::picture::{Picture, Rgb};
use crate::render::map::{Chart, Layer, Spot, Style, Viewport};
use crate::ui::context::Context;
use crate::ui::overlay::{Overlay, Painter};
use crate::ui::sharp::{Outcome, Pane, Request};
use crate::ui::theme;

/// The width in blocks of chunks and of regions, and the colour and strength of the lines between them.
const GRID_LINES: [(i32, Rgb, f32); 2] = [(16, Rgb::BLACK, 0.22), (512, Rgb::WHITE, 0.7)];

/// Lines closer together than this many cells would hide the map.
const CLOSEST_LINES: f64 = 4.0;

/// A region this many cells wide has room for its name.
const NAMED_REGION: f64 = 16.0;

/// A smaller view has no room for a legend.
const LEGEND_NEEDS: (u16, u16) = (48, 10);

/// The last picture, kept while all that it follows from stays the same.
pub struct Drawn {
    pub chart: Chart,
    picture: Picture,
    legend: Vec<(Rgb, String)>,
    basis: Basis,
    registry: Arc<Registry>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Basis {
    epoch: u64,
    revision: u64,
    values_revision: Option<u64>,
    is_past: bool,
    viewport: Viewport,
    style: Style,
    film: Film,
    shows_grid: bool,
}

impl MapView {
    pub fn draw(&mut self, cx: &Context, area: Rect, buffer: &mut Buffer) {
        self.frame.area = area;
        if area.is_empty() {
            return;
        }
        if let Some(build) = self.to_fit.take() {
            self.frame.fit(build);
        }
        if matches!(self.film, Film::Own(layer) if Measures::serve(layer)) && self.measures.is_none() {
            let middle = self.cursor_block();
            self.measures = Some(Measures::start(cx.snapshot.reader(), BlockPos::new(middle.x, 0, middle.y)));
        }
        self.measures.iter_mut().for_each(Measures::poll);
        let basis = self.basis(cx);
        // The debugger's overlays read the simulation, which has no revision.
        let kept = self.drawn.take().filter(|drawn| {
            matches!(self.film, Film::Own(_))
                && drawn.basis == basis
                && Arc::ptr_eq(&drawn.registry, cx.snapshot.registry())
        });
        let drawn = kept.unwrap_or_else(|| {
            self.landmarks = cx.snapshot.source.markers();
            self.paint(basis, cx)
        });
        cx.display.picture(&drawn.picture).render(area, buffer);
        self.sharpen(&drawn.basis, cx, buffer);
        self.annotate(cx, buffer);
        if self.shows_legend && area.width >= LEGEND_NEEDS.0 && area.height >= LEGEND_NEEDS.1 {
            // Shares may lose their tail, but a class that is left out could not be read.
            let room = if self.film == Film::Own(Layer::Terrain) { area.height / 3 - 1 } else { area.height - 2 };
            let fitting = drawn.legend.len().min(room.into());
            theme::legend(&self.title(), &drawn.legend[..fitting], cx.display, area, buffer);
        }
        self.drawn = Some(drawn);
    }

    fn sharpen(&mut self, basis: &Basis, cx: &Context, buffer: &Buffer) {
        let (frame, Basis { style, film, shows_grid, revision, values_revision, .. }) = (self.frame, *basis);
        let content = match film {
            Film::Own(_) => revision + values_revision.map_or(0, |revision| revision + 1),
            Film::Debugger(_) => cx.layers.revision,
        };
        let (view, interval) = (Basis { revision: 0, values_revision: None, ..*basis }, Some(sharp::INTERVAL));
        let request = Request { pane: Pane::Map, area: frame.area, view, content, interval, moving: None };
        // Taken out, since the job's values are borrowed from the rest of the map.
        let mut sharp_picture = std::mem::take(&mut self.sharp);
        sharp_picture.show(request, cx.layers, buffer, |graphics| {
            let (snapshot, values) = (cx.snapshot.clone(), self.values(cx).map(|(values, _)| values.clone()));
            move |(), _| {
                let (mut chart, viewport) = sharp::gather(frame, graphics, style, &snapshot.survey);
                if let Some(values) = &values {
                    chart.add_values(values);
                }
                let mut picture = match film {
                    Film::Debugger(overlay) => debugger_picture(&chart, &viewport, overlay, &snapshot).0,
                    Film::Own(_) => chart.picture(&viewport, snapshot.registry(), |_| None),
                };
                if shows_grid {
                    rule(&mut picture, &viewport, frame.cell().x);
                }
                Outcome { picture: Some(picture), is_complete: chart.is_complete }
            }
        });
        self.sharp = sharp_picture;
    }

    /// The best picture of the last frame, without markers or text.
    pub fn picture(&self) -> Option<&Picture> {
        self.sharp.picture().or(self.drawn.as_ref().map(|drawn| &drawn.picture))
    }

    pub fn area(&self) -> Rect {
        self.frame.area
    }

    pub(super) fn title(&self) -> String {
        match self.film {
            Film::Own(Layer::Terrain) => format!("{} palette", self.palette),
            Film::Own(Layer::Light) => "block light".to_owned(),
            Film::Own(layer) => layer.to_string(),
            Film::Debugger(overlay) => overlay.to_string(),
        }
    }

    fn basis(&self, cx: &Context) -> Basis {
        let layer = if let Film::Own(layer) = self.film { layer } else { Layer::Terrain };
        Basis {
            epoch: cx.snapshot.epoch,
            revision: cx.snapshot.survey.revision(),
            values_revision: self.values(cx).map(|(_, revision)| revision),
            is_past: cx.comparison.is_some_and(|comparison| comparison.shows_past),
            viewport: self.frame.viewport(cx.display),
            style: Style { dims_cut: true, ..Style::with_layer(self.top_view(), layer) },
            film: self.film,
            shows_grid: self.shows_grid,
        }
    }

    fn paint(&self, basis: Basis, cx: &Context) -> Drawn {
        let (viewport, registry) = (&basis.viewport, Arc::clone(cx.snapshot.registry()));
        let mut chart = Chart::gather(&cx.snapshot.survey, viewport.grid(self.frame.scale()), basis.style);
        if let Some((values, _)) = self.values(cx) {
            chart.add_values(values);
        }
        let (mut picture, legend) = if let Film::Debugger(overlay) = self.film {
            debugger_picture(&chart, viewport, overlay, cx.snapshot)
        } else {
            let lines = chart
                .legend(&registry)
                .into_iter()
                .map(|line| (line.color, format!("{} {}", percent(line.share), line.label)));
            (chart.picture(viewport, &registry, |_| None), lines.collect())
        };
        if self.shows_grid {
            rule(&mut picture, viewport, self.frame.cell().x);
        }
        Drawn { chart, picture, legend, basis, registry }
    }

    fn annotate(&self, cx: &Context, buffer: &mut Buffer) {
        cx.selection.into_iter().for_each(|area| super::selection::outline(area, self.frame, buffer));
        let pins = pins(self.frame, &self.landmarks, cx);
        let mut page = Page::new(self.frame, buffer);
        page.pin(&pins);
        // Brackets, so that what the cursor is on stays in view.
        if let Some(Position { x, y }) = self.frame.position_of(self.cursor_point()) {
            page.write(Position::new(x.saturating_sub(1), y), "[", theme::ACCENT);
            page.write(Position::new(x + 1, y), "]", theme::ACCENT);
        }
        page.label(&pins);
        if self.shows_grid && 512.0 / self.frame.cell().x >= NAMED_REGION {
            let Rect { x, y, width, height } = self.frame.area;
            let region = |x, y| self.frame.point_at(Position::new(x, y)).floor().as_ivec2() >> 9u8;
            let (first, last) = (region(x, y), region(x + width, y + height));
            for (z, x) in iproduct!(first.y..=last.y, first.x..=last.x) {
                let inside = IVec2::new(x, z).as_dvec2() * 512.0 + self.frame.cell();
                self.frame.position_of(inside).map(|at| page.write(at, &format!("r.{x}.{z}"), theme::DIM));
            }
        }
    }
}

/// Whatever the overlay says nothing of is grey.
fn debugger_picture(
    chart: &Chart,
    viewport: &Viewport,
    overlay: Overlay,
    snapshot: &Snapshot,
) -> (Picture, Vec<(Rgb, String)>) {
    let (painter, registry) = (Painter::new(overlay, snapshot, None), snapshot.registry());
    let mut seen = Vec::new();
    let picture = chart.picture(viewport, registry, |Spot { block, column, .. }| {
        let pos = BlockPos::new(block.x, column.y.into(), block.y);
        // Dust, torches and the like lie on the column's top without showing on a map.
        let lying = snapshot.state(pos + BlockPos::Y).filter(|state| !state.is_air());
        let lying = lying.and_then(|state| painter.color(pos + BlockPos::Y, state.id, pos + BlockPos::Y));
        let color =
            lying.or_else(|| painter.color(pos, snapshot.world.block(pos).unwrap_or(column.top), pos + BlockPos::Y));
        seen.extend(color);
        let grey = 40 + registry[column.top].colors.material.rgb.luma() / 4;
        Some(color.unwrap_or(Rgb::new(grey, grey, grey)))
    });
    let commonest =
        seen.into_iter().counts().into_iter().sorted_by_key(|(color, count)| (usize::MAX - count, color.to_array()));
    (picture, painter.legend(&commonest.map(|(color, _)| color).collect_vec()))
}

/// Draws the lines between chunks and between regions, on the first pixels inside each.
fn rule(picture: &mut Picture, viewport: &Viewport, cell_width: f64) {
    for (blocks, color, strength) in GRID_LINES {
        if f64::from(blocks) / cell_width < CLOSEST_LINES {
            continue;
        }
        let square = |pixel: IVec2| (viewport.block_at(pixel).as_dvec2() / DVec2::splat(blocks.into())).floor();
        for pixel in iproduct!(0..viewport.size.y, 0..viewport.size.x).map(|(y, x)| UVec2::new(x, y)) {
            if square(pixel.as_ivec2()) != square(pixel.as_ivec2() - 1) {
                picture[pixel] = picture[pixel].mix(color, strength);
            }
        }
    }
}

fn percent(share: f32) -> String {
    if share < 0.005 { " <1%".to_owned() } else { format!("{:3.0}%", share * 100.0) }
}
