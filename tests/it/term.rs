//! The explorer in a real pseudo-terminal.
#![cfg(unix)]

#[cfg(target_os = "linux")]
mod full_disk;
mod graphics;
mod image_terminal;
mod security_key;
mod serve;
mod terminal;

use std::time::Duration;

use halfblock::term::{ScreenOptions, local};
use portable_pty::CommandBuilder;
use rustix::process::Signal;

use self::terminal::{Terminal, command, eventually, signal};
use crate::support::{Home, PROGRAM};

/// A floor with a pillar on it, small enough to load at once.
const SCENE: &str = "fill -8 0 -8 8 0 8 grass_block\nfill 0 1 4 1 4 5 bricks\ntick freeze\n";
const TURN: &str = "\x1b[D";

fn explorer(home: &Home, flags: &[&str]) -> CommandBuilder {
    home.write("yard.scene", SCENE);
    let mut command =
        command(home, PROGRAM, &["yard.scene", "--view-distance", "32", "--at", "0.5,1,-3", "--look", "0,10"]);
    command.args(flags);
    command
}

fn started(home: &Home) -> Terminal {
    let terminal = Terminal::start(explorer(home, &[]), 80, 24);
    terminal.wait_for_frame();
    terminal
}

fn cells(screen: &vt100::Screen) -> impl Iterator<Item = &vt100::Cell> {
    let (rows, columns) = screen.size();
    itertools::iproduct!(0..rows.get(), 0..columns.get()).filter_map(|(row, column)| screen.cell(row, column))
}

/// Whether the picture reaches the right edge and the lower part of the screen.
fn is_filled(screen: &vt100::Screen) -> bool {
    let (rows, columns) = screen.size();
    screen.cell(rows.get() * 2 / 3, columns.get() - 1).is_some_and(|cell| cell.bgcolor() != vt100::Color::Default)
}

#[test]
fn without_a_terminal_it_names_the_commands_that_need_none() {
    let outcome = Home::new().run(&["--seed", "1"], "");
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(2), ""));
    assert!(outcome.err.contains("needs a terminal") && outcome.err.contains("shot"), "{}", outcome.err);
}

#[test]
fn keys_turn_the_camera_and_reach_the_console() {
    let home = Home::new();
    let terminal = started(&home);
    terminal.wait_for_silence();
    let before = terminal.screen().contents_formatted();
    terminal.type_in(TURN);
    terminal.wait_until("another picture", |screen| screen.contents_formatted() != before);
    terminal.type_in(":typed\x1b[200~ and pasted\x1b[201~");
    terminal.wait_for("typed and pasted");
    terminal.type_in("\x1b");
    terminal.wait_until("the console to close", |screen| !screen.contents().contains("typed"));
}

#[test]
fn every_size_works_and_so_does_resizing() {
    let home = Home::new();
    let mut terminal = Terminal::start(explorer(&home, &[]), 20, 6);
    terminal.wait_until("a picture", is_filled);
    for (columns, rows) in [(500, 150), (2, 2), (81, 25), (20, 6), (200, 50)] {
        let clears = terminal.output().matches("\x1b[2J").count();
        terminal.resize(columns, rows);
        eventually("a fresh frame", || (terminal.output().matches("\x1b[2J").count() > clears).then_some(()));
        terminal.wait_until("a picture of the new size", |screen| columns < 20 || is_filled(screen));
    }
    terminal.type_in("q");
    assert!(terminal.wait_for_exit().success());
}

#[test]
fn a_still_screen_falls_silent_and_each_frame_is_synchronized() {
    let home = Home::new();
    let terminal = started(&home);
    terminal.wait_for_silence();
    let output = terminal.output();
    assert_eq!(output.matches("\x1b[?2026h").count(), output.matches("\x1b[?2026l").count());
    for between in output.split("\x1b[?2026l").skip(1).filter_map(|rest| rest.split("\x1b[?2026h").next()) {
        assert_eq!(between.replace("\x1b[6n", "").replace("\x1b[c", ""), "");
    }
}

#[test]
fn each_mode_keeps_to_its_colours_and_glyphs() {
    use vt100::Color::{Default, Idx, Rgb};
    type Allowed = fn(vt100::Color) -> bool;
    let modes: [(&[&str], Allowed, &str); 5] = [
        (&["--color", "256"], |color| !matches!(color, Rgb(..)), "▀▄"),
        (&["--color", "16"], |color| matches!(color, Default | Idx(0..16)), "▀▄"),
        (&["--color", "none"], |color| color == Default, "+*#"),
        (&["--glyphs", "quadrant"], |_| true, "▘▝▖▗▛▜▙▟"),
        (&["--glyphs", "sextant"], |_| true, "🬂🬎🬭🬹"),
    ];
    for (flags, allowed, glyphs) in modes {
        let home = Home::new();
        let terminal = Terminal::start(explorer(&home, flags), 80, 24);
        terminal.wait_until(glyphs, |screen| screen.contents().contains(|glyph| glyphs.contains(glyph)));
        assert!(cells(&terminal.screen()).all(|cell| allowed(cell.fgcolor()) && allowed(cell.bgcolor())), "{flags:?}");
    }
}

#[test]
fn ascii_is_all_that_is_sent_in_every_view() {
    let home = Home::new();
    let terminal = Terminal::start(explorer(&home, &["--glyphs", "ascii"]), 100, 30);
    terminal.wait_for_frame();
    for (keys, text) in [("?", "Keys and commands"), ("\x1bm", "palette"), ("\tit:say héllo 語", "hello Y")] {
        terminal.type_in(keys);
        terminal.wait_for(text);
    }
    assert!(terminal.output().is_ascii());
}

#[test]
fn the_linux_console_gets_eight_backgrounds_and_bright_colours_as_bold() {
    use vt100::Color::{Default, Idx};
    let home = Home::new();
    let mut command = explorer(&home, &[]);
    command.env("TERM", "linux");
    let terminal = Terminal::start(command, 80, 24);
    terminal.wait_until("a picture", is_filled);
    terminal.wait_for("quit");
    let screen = terminal.screen();
    assert!(
        cells(&screen)
            .flat_map(|cell| [cell.fgcolor(), cell.bgcolor()])
            .all(|color| matches!(color, Default | Idx(0..8)))
    );
    assert!(cells(&screen).any(vt100::Cell::bold) && !cells(&screen).all(vt100::Cell::bold));
    assert!(!terminal.output().contains("\x1bP"));
}

#[test]
fn only_a_plain_q_quits_and_any_release_stops_a_walk() {
    let home = Home::new();
    let terminal = started(&home);
    // A first release, so that holds last until theirs. Then a step that is released with Ctrl down, Alt-Q and Super-Q.
    terminal.type_in("\x1b[120;1:3ufw\x1b[119;5:3u\x1b[113;3u\x1b[113;9u");
    terminal.wait_for_silence();
    terminal.type_in(":still here");
    terminal.wait_for("still here");
}

#[test]
fn no_color_gives_characters_alone() {
    let home = Home::new();
    let mut command = explorer(&home, &[]);
    command.env("NO_COLOR", "1");
    let terminal = Terminal::start(command, 80, 24);
    terminal
        .wait_until("a picture", |screen| screen.contents().matches(|c: char| c.is_ascii_punctuation()).count() > 200);
    let output = terminal.output();
    assert!(!output.contains("38;") && !output.contains("48;"));
}

#[test]
fn a_terminal_that_never_answers_still_works() {
    let home = Home::new();
    let mut terminal = Terminal::with_answers(explorer(&home, &[]), 80, 24, false);
    terminal.wait_until("a picture", is_filled);
    terminal.type_in(":still here");
    terminal.wait_for("still here");
    terminal.type_in("\x1bq");
    assert!(terminal.wait_for_exit().success());
    terminal.wait_until_restored();
}

#[test]
fn the_terminal_is_restored_after_quitting() {
    for keys in ["q", "\x03", "\x1b[99;5u", "\x1b[1089::99;5u"] {
        let home = Home::new();
        let mut terminal = started(&home);
        terminal.type_in(&format!("{TURN}{keys}"));
        assert!(terminal.wait_for_exit().success(), "{keys:?}");
        terminal.wait_until_restored();
    }
}

#[test]
fn the_terminal_is_restored_after_a_signal() {
    for ending in [Signal::TERM, Signal::INT, Signal::HUP] {
        let home = Home::new();
        let mut terminal = started(&home);
        terminal.type_in(TURN);
        signal(terminal.process(), ending);
        terminal.wait_for_exit();
        terminal.wait_until_restored();
    }
}

#[test]
fn a_hang_up_leaves_the_edits_in_a_file_that_the_next_start_names() {
    let home = Home::new();
    let mut terminal = started(&home);
    terminal.run("setblock 0 9 0 gold_block");
    terminal.wait_for("set 0 9 0");
    signal(terminal.process(), Signal::HUP);
    terminal.wait_for_exit();
    let file = home.path().join("data/halfblock/recovery").read_dir().unwrap().next().unwrap().unwrap();
    Terminal::start(explorer(&home, &[]), 80, 24).wait_for(file.file_name().to_str().unwrap());
    assert_eq!(home.run(&["run", file.path().to_str().unwrap()], "expect 0 9 0 gold_block").status, Some(0));
}

#[test]
fn the_terminal_is_restored_while_suspended() {
    let home = Home::new();
    let mut terminal = started(&home);
    let process = terminal.process();
    let suspensions: [&dyn Fn(&Terminal); 2] =
        [&|terminal| terminal.type_in("\x1a"), &|_| signal(process, Signal::TSTP)];
    for suspend in suspensions {
        suspend(&terminal);
        terminal.wait_until_restored();
        // The program stops a moment after it restores the terminal, and an earlier SIGCONT would be lost.
        eventually("the program to continue", || {
            signal(process, Signal::CONT);
            terminal.screen().alternate_screen().then_some(())
        });
        terminal.wait_until("the picture again", is_filled);
    }
    terminal.type_in("q");
    assert!(terminal.wait_for_exit().success());
    terminal.wait_until_restored();
}

/// No input makes the program panic, so this test runs itself again as the program that does.
#[test]
fn the_terminal_is_restored_after_a_panic() {
    const CHILD: &str = "HALFBLOCK_TEST_PANIC";
    if let Ok(thread) = std::env::var(CHILD) {
        let mut screen = local::open(ScreenOptions::default()).unwrap();
        assert_eq!(thread, "pool", "on purpose");
        rayon::spawn(|| panic!("on purpose"));
        loop {
            screen.wait(Duration::from_secs(1));
        }
    }
    for thread in ["own", "pool"] {
        let home = Home::new();
        let arguments = ["--exact", "term::the_terminal_is_restored_after_a_panic", "--nocapture"];
        let mut command = command(&home, std::env::current_exe().unwrap(), &arguments);
        command.env(CHILD, thread);
        let mut terminal = Terminal::with_answers(command, 100, 50, false);
        assert!(!terminal.wait_for_exit().success());
        terminal.wait_for("on purpose");
        terminal.wait_until_restored();
        assert!(terminal.output().contains("\x1b[?1049h"));
    }
}
