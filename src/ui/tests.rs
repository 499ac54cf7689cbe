//! The explorer, driven by keys and read as text.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::explorer::Explorer;
use super::keys::{GROUPS, Row};
use super::{Leaving, Options};
use crate::command::{Fallback, Opening, Session};
use crate::engine::tests::wait_until;
use crate::engine::{Engine, Identity};
use crate::term::{ColorMode, Display, Glyphs, Input, KeyCode, KeyEvent, Modifiers, Stats};

const PLAIN: Display = Display { color: ColorMode::None, glyphs: Glyphs::Ascii };

struct Rig {
    explorer: Explorer,
    terminal: Terminal<TestBackend>,
    engine: Option<Engine>,
}

impl Rig {
    /// The built-in gate, run to its end and frozen.
    fn gate(width: u16, height: u16) -> Self {
        let world = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/demos/broken_gate.scene");
        let session =
            Session::open(&Opening { world: Some(world), fallback: Fallback::Void, ..Opening::default() }).unwrap();
        let options = Options { start: session.start(), view_distance: 16 };
        let engine = Engine::start(session, |_| {});
        let explorer = Explorer::new(engine.door().join(Identity::local(), || {}), PLAIN, options);
        let mut rig =
            Self { explorer, terminal: Terminal::new(TestBackend::new(width, height)).unwrap(), engine: Some(engine) };
        rig.settle();
        rig
    }

    fn settle(&mut self) {
        wait_until(|| self.explorer.is_answered());
        self.explorer.update(PLAIN, Stats::default(), Instant::now());
    }

    /// Types each character. `⇥` is Tab, `⏎` Enter, `⎋` Esc, and arrows are arrows.
    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '⇥' => KeyCode::Tab,
                '⏎' => KeyCode::Enter,
                '⎋' => KeyCode::Escape,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '↑' => KeyCode::Up,
                '↓' => KeyCode::Down,
                _ => KeyCode::Char(key),
            };
            self.explorer.input(&Input::Key(KeyEvent::new(code, Modifiers::NONE)), false);
            self.settle();
        }
        self
    }

    fn screen(&mut self) -> String {
        let frame = self.terminal.draw(|frame| self.explorer.draw(frame)).unwrap();
        let rows = frame.buffer.content.chunks(frame.area.width.into());
        rows.map(|row| row.iter().map(ratatui::buffer::Cell::symbol).collect::<String>().trim_end().to_owned())
            .join("\n")
    }

    fn status(&mut self) -> String {
        self.screen().lines().last().unwrap().to_owned()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.engine.take().map(|engine| engine.stop(true));
    }
}

#[test]
fn the_slice_reads_without_colour() {
    insta::assert_snapshot!(Rig::gate(80, 24).press("⎋⇥⇥").screen());
}

#[test]
fn the_inspector_shows_an_override_and_predictions() {
    insta::assert_snapshot!(Rig::gate(120, 40).press("⎋⇥⇥ai").screen());
}

#[test]
fn why_not_leads_from_the_barrel_to_the_lever() {
    insta::assert_snapshot!(Rig::gate(80, 24).press("⎋⇥⇥y").screen());
}

#[test]
fn the_log_the_timeline_and_a_waveform() {
    insta::assert_snapshot!(Rig::gate(80, 24).press("⎋⇥⇥skht").screen());
}

#[test]
fn an_overlay_has_letters_where_there_is_no_colour() {
    insta::assert_snapshot!(Rig::gate(80, 24).press("⎋⇥⇥ooo").screen());
}

#[test]
fn selecting_a_cause_shows_its_cell_at_its_tick() {
    let mut rig = Rig::gate(100, 24);
    let status = rig.press("⇥⇥y").press(&"↓".repeat(7)).status();
    assert!(status.contains("0 0 4  lever") && status.contains("rewound to 30/40"), "{status}");
    assert!(rig.screen().contains("event 1/"));
    let status = rig.press(&"↑".repeat(20)).status();
    assert!(status.contains("2 0 0  sticky_piston") && status.contains("frozen at 40"), "{status}");
}

/// The walk-through of `docs/debugger.md`.
#[test]
fn the_gate_is_mended_by_keys_alone() {
    let mut rig = Rig::gate(100, 24);
    assert!(rig.press("y").screen().contains("barrel"));
    rig.press("⎋⇥⇥axespruce_planks⏎b").press(&".".repeat(4));
    assert!(rig.press("a").status().contains("spruce_planks"), "{}", rig.screen());
}

#[test]
fn the_console_completes_recalls_and_points_at_a_mistake() {
    let mut rig = Rig::gate(80, 24);
    let screen = rig.press(":setblock 0 5 0 stonn⏎").screen();
    assert!(screen.contains("^^^^^") && screen.contains("`stone`"), "{screen}");
    assert_eq!(rig.press(":↑").status(), ":setblock 0 5 0 stonn");
    assert_eq!(rig.press("⎋:tick unf⇥").status(), ":tick unfreeze");
}

#[test]
fn quitting_with_unsaved_edits_asks_first() {
    let mut rig = Rig::gate(80, 24);
    assert!(rig.press("xq").screen().contains("unsaved edits"));
    assert_eq!(rig.press("⎋").explorer.leaving(), None);
    assert_eq!(rig.press("qy").explorer.leaving(), Some(Leaving::Discarding));
}

#[test]
fn every_view_and_panel_fits_any_window() {
    for (width, height) in [(1, 1), (3, 2), (20, 6), (65, 11)] {
        let mut rig = Rig::gate(width, height);
        for keys in ["k", "|", "i", "t", "y↓", "h↓", "⎋⎋⎋", "o", "m", "⇥", "v", "e", "⎋?", "⎋:se⇥", "⎋xq"]
        {
            assert!(rig.press(keys).screen().lines().count() <= height.into());
        }
    }
}

#[test]
fn the_manual_lists_the_keys_that_the_program_has() {
    let manual = include_str!("../../docs/keys.md");
    let listed = manual.lines().filter(|line| line.starts_with("| `")).collect_vec();
    let rows = GROUPS.iter().flat_map(|group| group.rows);
    let quoted = |keys: String| keys.split(' ').map(|key| format!("`{}`", key.replace('|', "\\|"))).join(" ");
    let names = |row: &Row| row.bindings.iter().map(|binding| binding.action.name()).join(" ");
    let wanted = rows.map(|row| format!("| {} | {} | {} |", quoted(row.keys()), row.does, names(row))).collect_vec();
    assert!(listed == wanted, "the table should be:\n{}", wanted.join("\n"));
}
