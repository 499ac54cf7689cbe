use std::sync::Arc;

use glam::IVec3;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::*;
use crate::audit::answer::Entry;
use crate::audit::places::{Place, PlaceKind};
use crate::block::Registry;
use crate::engine::{Snapshot, Visitor};
use crate::geom::{ChunkPos, Pose};
use crate::session::Session;
use crate::survey::tests::{FakeSave, layers, settle};
use crate::term::{ColorMode, Display, Glyphs, Modifiers, MouseButton};
use crate::ui::status::Status;

/// A viewer facing east on a plain of sand. East of it is a hill with a cave in it, and south a damaged chunk.
struct Bench {
    snapshot: Snapshot,
    view: MapView,
    area: Rect,
}

const FEET: DVec3 = DVec3::new(8.5, 1.0, 8.5);
static FOUND: std::sync::LazyLock<[Entry; 1]> = std::sync::LazyLock::new(|| {
    let place = Place { kind: PlaceKind::Portal, name: "portal".into(), pos: IVec3::new(20, 2, 2) };
    [Entry::of_place(&place, &"minecraft:overworld".into())]
});

fn context(snapshot: &Snapshot) -> Context<'_> {
    let display = Display { color: ColorMode::Truecolor, glyphs: Glyphs::Half };
    Context {
        selection: None,
        layers: Box::leak(Box::default()),
        snapshot,
        display,
        name: "me",
        pose: Pose::standing(FEET, -90.0, 0.0),
        found: &*FOUND,
        comparison: None,
        circuit: None,
    }
}

impl Bench {
    fn new() -> Self {
        let mut hill = layers(&["stone"; 12]);
        for y in 4..=9 {
            hill.set_block(IVec3::new(12, y, 8), crate::block::StateId::AIR);
        }
        let chunks = [((0, 0), Some(layers(&["sand"]))), ((1, 0), Some(hill)), ((0, 1), None)];
        let save = FakeSave::new(chunks.map(|((x, z), chunk)| (ChunkPos::new(x, z), chunk)));
        let visitor = Visitor {
            dimension: crate::world::Dimension::overworld().name,
            name: "eve\x1b".into(),
            pose: Pose::standing(DVec3::new(2.5, 1.0, 14.5), 180.0, 0.0),
            has_body: true,
        };
        let first = Snapshot::of(&mut Session::void(&Registry::builtin(), None).unwrap(), None, Vec::new());
        let snapshot =
            Snapshot { survey: save.survey(), source: Arc::clone(&save) as _, visitors: vec![visitor], ..first };
        let mut bench = Self { snapshot, view: MapView::new(TopBlocks::Material), area: Rect::new(0, 0, 64, 20) };
        bench.view.centre_on(FEET, &context(&bench.snapshot));
        bench.screen();
        bench
    }

    fn act(&mut self, actions: &[Action]) -> Option<DVec3> {
        actions.iter().map(|action| self.view.act(*action, &context(&self.snapshot))).collect_vec().pop()?
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.view.mouse(MouseEvent { kind, column, row, modifiers: Modifiers::NONE }, &context(&self.snapshot));
    }

    /// The rows of text, with the picture blanked out, and then the status line.
    fn screen(&mut self) -> Vec<String> {
        let (cx, view) = (context(&self.snapshot), std::cell::RefCell::new(&mut self.view));
        settle(&self.snapshot.survey, || {
            let mut buffer = Buffer::empty(self.area);
            view.borrow_mut().draw(&cx, self.area, &mut buffer);
            let rows = buffer.content.chunks(self.area.width.max(1).into());
            let rows = rows.map(|row| row.iter().map(|cell| cell.symbol().replace(['▀', '▄', '█'], " ")).join(""));
            let mut status = Status::default();
            view.borrow().tell(&mut status, &cx);
            rows.chain([status.line(120).to_string().replace("? help", "")]).collect()
        })
    }

    fn status(&mut self) -> String {
        self.screen().pop().unwrap().trim().to_owned()
    }
}

#[test]
fn the_map_shows_the_viewer_the_others_the_finds_and_each_share() {
    let screen = Bench::new().screen();
    let place =
        |text: &str| screen.iter().enumerate().find_map(|(y, row)| Some((row[..row.find(text)?].chars().count(), y)));
    assert_eq!(["[→]", "↑eve", "◆", "¶"].map(place), [(31, 10), (26, 13), (44, 7), (24, 6)].map(Some), "{screen:#?}");
    let legend = screen[..4].iter().map(|row| row.trim()).collect_vec();
    assert_eq!(legend, ["material palette", "27% damaged", "36% sand", "36% stone"]);
    assert!(!screen.concat().contains('\x1b'));
}

#[test]
fn the_cursor_names_what_keys_and_the_mouse_put_under_it() {
    let mut bench = Bench::new();
    assert_eq!(bench.status(), "8 0 8  sand (sand)  plains  1 block a cell");
    bench.act(&[Action::Right, Action::Right, Action::LookUp]);
    assert_eq!(bench.status(), "16 11 7  stone (stone)  plains  1 block a cell");

    bench.mouse(MouseEventKind::Down(MouseButton::Left), 20, 16);
    assert_eq!(bench.status(), "4 ~ 19  damaged chunk  1 block a cell");
    bench.mouse(MouseEventKind::Drag(MouseButton::Left), 30, 12);
    bench.mouse(MouseEventKind::ScrollUp, 30, 12);
    assert_eq!(bench.status(), "4 ~ 19  damaged chunk  2 cells a block");
}

#[test]
fn enter_goes_to_the_ground_or_to_the_nearest_cave_under_a_ceiling() {
    let mut bench = Bench::new();
    bench.act(&[Action::Right; 4]);
    assert_eq!(bench.act(&[Action::Confirm]), Some(DVec3::new(24.5, 12.0, 8.5)));
    bench.screen();
    assert_eq!(bench.act(&[Action::Sink, Action::Sink, Action::Confirm]), Some(DVec3::new(28.5, 4.0, 8.5)));
    assert!(bench.status().contains("ceiling 7"));
    bench.act(&[Action::Rise, Action::Rise]);
    assert!(!bench.status().contains("ceiling"));
}

#[test]
fn every_palette_overlay_and_zoom_draws_in_any_window() {
    let mut bench = Bench::new();
    bench.act(&[Action::Grid]);
    let mut titles = Vec::new();
    for (film, size) in films(false).zip([(64, 20), (20, 4), (1, 1), (0, 0), (57, 17)].into_iter().cycle()) {
        bench.area = Rect::new(3, 2, size.0, size.1);
        assert_eq!(bench.view.film, film);
        bench.screen();
        titles.push(bench.view.title());
        Minimap::default().draw(&context(&bench.snapshot), true, bench.area, &mut Buffer::empty(bench.area));
        bench.act(&[
            Action::NextOverlay,
            Action::Variant,
            if titles.len() < 6 { Action::ZoomIn } else { Action::ZoomOut },
        ]);
    }
    assert_eq!(titles[..6], ["material palette", "height", "biome", "block light", "time inhabited", "last saved"]);
    assert_eq!(bench.view.film, Film::Own(Layer::Terrain));
}

#[test]
fn zooming_out_ends_on_the_whole_world_and_zooming_in_returns_to_the_cursor() {
    let mut bench = Bench::new();
    let islands = [ChunkPos::new(0, 0), ChunkPos::new(1_375_000, -900_000)];
    bench.snapshot.survey = FakeSave::new(islands.map(|pos| (pos, Some(layers(&["sand"]))))).survey();
    bench.act(&[Action::ZoomOut; 30]);
    assert!(islands.iter().all(|pos| bench.view.frame.position_of(pos.origin().xz().as_dvec2()).is_some()));
    bench.act(&[Action::ZoomIn; 30]);
    assert_eq!(bench.status(), "8 0 8  sand (sand)  plains  8 cells a block");
    assert!(bench.view.frame.position_of(FEET.xz()).is_some());
}
