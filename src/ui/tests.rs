//! The explorer, driven by keys and read as text.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::explorer::Explorer;
use super::keys::{GROUPS, Row};
use super::{Leaving, Options};
use crate::block::Registry;
use crate::command::{Caller, Permission};
use crate::engine::tests::wait_until;
use crate::engine::{Engine, Identity};
use crate::geom::Pose;
use crate::session::{Opening, Session};
use crate::term::{ColorMode, Display, Glyphs, Input, KeyCode, KeyEvent, Modifiers, Stats};
use crate::world::summary::TopBlocks;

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
        Self::open(&world, Identity::local(), width, height)
    }

    /// A floor at y 0, with the viewer looking down at its cell 0 0 2, in a world file that saves itself.
    fn yard(folder: &Path) -> Self {
        let world = folder.join("yard.hbw");
        if !world.exists() {
            let mut session = Session::void(&Registry::builtin(), None).unwrap();
            let mut caller = Caller::new("you", Pose::default());
            for line in ["fill -2 -1 -2 2 0 4 dirt", "tp 0.5 1 1.3 0 55"] {
                session.execute(&mut caller, line).unwrap();
            }
            session.note_pose(caller.pose);
            session.save(Some(&world)).unwrap();
        }
        Self::open(&world, Identity::local(), 100, 24)
    }

    fn open(world: &Path, identity: Identity, width: u16, height: u16) -> Self {
        let live = crate::store::is_world_file(world);
        let read_only = identity.permission == Permission::ReadOnly;
        let session =
            Session::open(&Opening { world: Some(world.to_owned()), live, read_only, ..Opening::default() }).unwrap();
        let options = Options { start: session.start(), view_distance: 16, palette: TopBlocks::Material };
        let engine = Engine::start(session, |_| {});
        let explorer = Explorer::new(engine.handle().join(identity, || {}), PLAIN, options);
        let mut rig =
            Self { explorer, terminal: Terminal::new(TestBackend::new(width, height)).unwrap(), engine: Some(engine) };
        rig.settle();
        rig
    }

    fn settle(&mut self) {
        wait_until(|| {
            let is_answered = self.explorer.is_answered();
            self.explorer.update(PLAIN, Stats::default(), Instant::now());
            is_answered
        });
    }

    fn wait_for(&mut self, text: &str) -> String {
        wait_until(|| {
            self.settle();
            self.screen().contains(text)
        });
        self.screen()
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
    let status = rig.press("⇥⇥y").press(&"↓".repeat(4)).status();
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
fn the_slice_opens_on_the_aimed_cell_unless_the_map_was_steered() {
    let mut rig = Rig::gate(100, 24);
    assert!(rig.press("⇥").wait_for("plains").contains("cells a block"), "{}", rig.screen());
    assert!(rig.press("⇥").status().contains("2 0 0  sticky_piston"), "{}", rig.screen());
    rig.press("⇥⇥").wait_for("plains");
    let chosen = rig.press("→").wait_for("plains").lines().last().unwrap()[..8].to_owned();
    assert!(rig.press("⇥").status().starts_with(&chosen), "{chosen}\n{}", rig.screen());
}

#[test]
fn an_overlay_stays_from_view_to_view() {
    let mut rig = Rig::gate(100, 24);
    assert!(rig.press("ooom").screen().contains("push reaction"));
    assert!(rig.press("om").screen().contains("flammability"));
}

#[test]
fn in_survival_a_drop_comes_to_hand_and_is_used_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    let screen = rig.press(":gamemode survival⏎").screen();
    assert!(screen.matches("survival mode").count() == 1 && screen.contains("7 pickaxe"), "{screen}");
    assert!(!rig.press("F").status().contains("ghost"));
    rig.press(":tick freeze⏎x").wait_for("at 0 0 3");
    // The drop most often falls into the hole, where it is out of reach from the rim.
    rig.press(":tp 0.5 0 2.5⏎:tick unfreeze⏎").wait_for("picked up 1 dirt");
    rig.press(":tick freeze⏎").press(":tp 0.5 1 1.3⏎");
    assert!(rig.status().contains("dirt x1"), "{}", rig.screen());
    assert!(!rig.press("b").status().contains("dirt x"), "{}", rig.screen());
    assert!(rig.press(":setblock 0 0 2 stone⏎x").screen().contains("only for a pickaxe"), "{}", rig.screen());
}

#[test]
fn the_game_mode_and_what_is_carried_outlast_the_session() {
    let folder = tempfile::tempdir().unwrap();
    Rig::yard(folder.path()).press(":gamemode survival⏎:give sand 5⏎ediamond pick⏎1q");
    let screen = Rig::yard(folder.path()).press("e").screen();
    assert!(screen.contains("survival") && screen.contains("sand x5"), "{screen}");
    assert!(Rig::yard(folder.path()).press("2").status().contains("diamond_pickaxe"));
}

#[test]
fn a_selection_is_copied_previewed_turned_and_pasted_by_keys() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    rig.press(":setblock 0 0 2 observer[facing=east] strict⏎⇥⇥VdVC PU");
    assert!(rig.status().contains("observer"), "{}", rig.screen());
    for (keys, check) in [
        ("⎋", "1 1 2 air"),
        ("PP", "1 1 2 observer[facing=south]"),
        ("", "1 1 3 dirt"),
        ("z", "1 1 2 air"),
        ("ZG", "1 1 2 observer[facing=west]"),
    ] {
        let screen = rig.press(&format!("{keys}:expect {check}⏎")).screen();
        assert!(screen.contains("as expected") && !screen.contains("found"), "{check}\n{screen}");
    }
}

#[test]
fn a_bus_is_made_from_the_selection_and_shown_as_a_number() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    rig.press("⇥⇥ :fill 0 1 2 2 1 2 lever[face=floor]⏎VddVBinput⏎:tick step 5⏎:bus set input 6⏎:tick step 5⏎");
    assert!(rig.screen().contains("┤0───┤6───"), "{}", rig.screen());
    assert!(rig.screen().contains("L\\ L/*L/*") && rig.screen().contains("B bus"), "{}", rig.screen());
}

#[test]
fn why_on_a_cell_that_did_change_offers_why_not() {
    assert!(Rig::gate(100, 24).press(":why -1 0 0⏎").screen().contains("try :why not -1 0 0"));
}

#[test]
fn a_key_lights_what_feeds_a_cell_and_what_it_feeds() {
    let mut rig = Rig::gate(100, 24);
    let screen = rig.press("⎋⇥⇥sY").screen();
    assert!(screen.contains("fed by 9 cells, and feeds"), "{screen}");
    assert!(!rig.press("Y").screen().lines().next().unwrap().contains("circuit"), "{}", rig.screen());
}

#[test]
fn a_long_paste_runs_whole_and_in_order() {
    let mut rig = Rig::gate(80, 24);
    let lines = (0..300).map(|x| format!("setblock {x} 9 0 stone\r\n")).join("");
    let pasted = format!("mark\n{lines}tp 0 20 0\nsetblock ~ ~ ~ glass\nexpect changed 301\nexpect 0 20 0 glass\n");
    rig.press(":").explorer.input(&Input::Paste(pasted), false);
    rig.settle();
    assert!(rig.screen().contains("as expected (2 times)"), "{}", rig.screen());
}

#[test]
fn the_first_edit_says_how_edits_are_kept() {
    let world = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/demos/broken_gate.scene");
    for (identity, advice) in
        [(Identity::local(), ":save FILE.hbw"), (Identity::remote("ann", Permission::Edit), "recovery file")]
    {
        let mut rig = Rig::open(&world, identity, 120, 24);
        assert!(!rig.screen().contains(advice));
        assert!(rig.press("x").screen().contains(advice), "{}", rig.screen());
    }
}

#[test]
fn a_viewer_who_joins_in_another_dimension_starts_where_that_one_does() {
    let mut rig = Rig::gate(80, 24);
    let start = rig.press(":dimension the_nether⏎").status()[..8].to_owned();
    let handle = rig.engine.as_ref().unwrap().handle();
    // New viewers start there once the engine has heard that the only one has arrived.
    wait_until(|| {
        rig.settle();
        handle.join(Identity::local(), || {}).snapshot().has_travelled
    });
    let viewer = handle.join(Identity::local(), || {});
    rig.explorer = Explorer::new(
        viewer,
        PLAIN,
        Options { start: Pose::standing([70.0; 3].into(), 0.0, 0.0), view_distance: 16, palette: TopBlocks::Material },
    );
    assert!(rig.status().starts_with(&start), "{start}\n{}", rig.screen());
}

#[test]
#[ignore = "needs ../shared"]
fn a_door_is_worked_from_its_lever_by_the_keys_that_are_hinted() {
    let door = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/structures/4x4_sliding_door.litematic");
    let mut rig = Rig::open(&door, Identity::local(), 120, 24);
    rig.wait_for("j go to lever");
    assert!(rig.status().contains(" at 7 "), "{}", rig.screen());
    assert!(!rig.press("j").status().contains("cut at"));
    for block in ["honey_block", "air"] {
        let screen = rig.press(&format!("u:tick step 100⏎:expect 7 4 2 {block}⏎")).screen();
        assert!(screen.contains("as expected"), "{screen}");
    }
}

#[test]
fn a_guest_who_only_looks_opens_nothing_that_shows_more() {
    let world = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/demos/broken_gate.scene");
    let mut rig = Rig::open(&world, Identity::remote("eve", Permission::Look), 100, 24);
    for keys in
        ["m", "⇥", "|", "i", "u", "⏎", "X", "F", "v", "o", "j", "h", "t", "y", ":inspect 0 0 0⏎", ":find chest⏎"]
    {
        assert!(!rig.press("⎋").screen().contains("guests can look"));
        rig.press(keys).wait_for("guests can look, move and chat");
    }
    rig.press("⎋Thello there⏎").wait_for("hello there");
    rig.press("?").wait_for("Keys and commands");
}

#[test]
fn in_a_read_only_world_nothing_is_changed_or_saved() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Rig::yard(folder.path()).status().contains("autosave"));
    let (world, copy) = (folder.path().join("yard.hbw"), folder.path().join("copy.hbw"));
    let before = std::fs::read(&world).unwrap();
    let mut rig = Rig::open(&world, Identity { permission: Permission::ReadOnly, ..Identity::local() }, 100, 24);
    assert!(rig.status().contains("read-only") && !rig.status().contains("autosave"), "{}", rig.screen());
    for keys in ["x", "b", ".", ":setblock 0 0 2 air⏎", &format!(":save \"{}\"⏎", copy.display())] {
        assert!(!rig.press("⎋").screen().contains("--read-only"));
        rig.press(keys).wait_for("--read-only");
    }
    assert!(rig.press(":expect 0 0 2 dirt⏎").screen().contains("as expected"));
    assert_eq!(rig.press(":tp 9 9 9⏎q").explorer.leaving(), Some(Leaving::Keeping));
    drop(rig);
    assert!(std::fs::read(&world).unwrap() == before && !copy.exists());
}

#[test]
fn the_help_opens_on_the_keys_of_the_view_and_does_what_is_chosen() {
    let mut rig = Rig::gate(80, 24);
    let screen = rig.press("⎋⇥⇥?").screen();
    assert!(super::help::IN_THE_SLICE.iter().all(|(_, does)| screen.contains(does)), "{screen}");
    assert!(rig.press("⎋⎋?the map").screen().contains("minimap"));
    assert_eq!(rig.press("⎋?tick rate⏎").status(), ":tick rate");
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
    let wanted = rows
        .map(|row| format!("| {} | {} | {} |", quoted(Row::keys_of(row.actions())), row.does, names(row)))
        .collect_vec();
    assert!(listed == wanted, "the table should be:\n{}", wanted.join("\n"));
}

#[test]
fn the_console_opens_the_panels_on_any_cell() {
    let mut rig = Rig::gate(80, 24);
    assert!(rig.press(":inspect 1 0 0⏎").screen().contains("Inspector 1 0 0"), "{}", rig.screen());
    assert!(rig.press(":why 1 0 0⏎").screen().contains("Why 1 0 0"), "{}", rig.screen());
}

#[test]
fn one_escape_leaves_the_map_though_a_message_shows() {
    let mut rig = Rig::gate(80, 24);
    assert!(rig.press("m:tick query⏎").screen().contains("zoom"));
    assert!(!rig.press("⎋").screen().contains("zoom"), "{}", rig.screen());
}

#[test]
fn the_picker_knows_items_by_the_games_names() {
    let mut rig = Rig::gate(100, 24);
    for (typed, held) in [
        ("redstone", "redstone_wire"),
        ("dust", "redstone_wire"),
        ("Block of Redstone", "redstone_block"),
        ("string", "tripwire"),
        ("steak", "cooked_beef"),
        ("water bottle", "potion (water)"),
        ("minecart hopper", "hopper_minecart"),
    ] {
        let status = rig.press(&format!("e{typed}⏎")).status();
        assert!(status.contains(&format!("{held} ")), "{typed}: {status}");
    }
}

#[test]
fn a_container_shows_its_slots_and_is_filled_with_keys() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    let screen = rig.press(":tick freeze⏎:setblock 0 0 2 hopper⏎u⏎40 iron ingot⏎+→⏎stick⏎F").screen();
    assert!(screen.contains("hopper at 0 0 2") && screen.contains("a comparator reads 2"), "{screen}");
    assert!(rig.press("→→→→").screen().contains("slot 0: 41 iron_ingot"), "{}", rig.screen());
    assert!(rig.press("99").screen().contains("slot 0: 64 iron_ingot"));
    assert!(rig.press("zzz←").screen().contains("slot 4: empty"), "{}", rig.screen());
    assert!(rig.press("m").screen().contains("hopper1 at 0 0 2: 0 items"), "{}", rig.screen());
}

#[test]
fn a_trapped_chest_gives_power_for_as_long_as_it_is_looked_into() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    rig.press(":setblock 0 0 2 trapped_chest⏎:setblock 0 -1 2 copper_bulb⏎u⎋");
    let screen = rig.press(":expect 0 -1 2 copper_bulb[lit=true,powered=false]⏎").screen();
    assert!(screen.contains("as expected"), "{screen}");
}

#[test]
fn in_survival_items_go_between_what_is_carried_and_the_world() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::yard(folder.path());
    rig.press(":gamemode survival⏎:setblock 0 0 2 barrel⏎:give coal 5⏎");
    assert!(rig.press("u⏎9 coal⏎").screen().contains("slot 0: 5 coal"), "{}", rig.screen());
    assert!(rig.press("2⎋").status().contains("coal x3"), "{}", rig.screen());
    let screen = rig.press(":setblock 0 0 2 composter⏎:give kelp 2⏎⏎").screen();
    assert!(screen.contains("level=1") && screen.contains("kelp x1"), "{screen}");
}

#[test]
fn every_container_fits_any_window() {
    for (width, height) in [(1, 1), (20, 6), (80, 24)] {
        let mut rig = Rig::gate(width, height);
        for block in ["chest", "furnace", "brewing_stand", "crafter", "jukebox"] {
            let screen = rig.press(&format!(":setblock 2 0 0 {block}⏎uc→b↑")).screen();
            assert!(width < 80 || screen.contains(&format!("{block} at 2 0 0")), "{screen}");
            rig.press("⎋");
        }
    }
}
