//! What all commands share: where arguments go, which files may be written, and the manual.

use crate::support::Home;

#[test]
fn an_output_flag_never_replaces_a_file_of_another_kind() {
    let home = Home::new();
    home.write("a.scene", "expect 0 0 0 air");
    for name in ["level.dat", "notes"] {
        let precious = home.write(name, "precious");
        for command in [["map", "a.scene", "-o"], ["shot", "a.scene", "-o"], ["test", "a.scene", "--junit"]] {
            let outcome = home.run(&[&command[..], &[name]].concat(), "");
            assert!(outcome.status == Some(2) && outcome.err.contains("should end in"), "{outcome:?}");
        }
        assert_eq!(std::fs::read_to_string(precious).unwrap(), "precious");
    }
}

#[test]
fn a_world_before_the_command_is_refused_and_a_shared_flag_is_not() {
    let home = Home::new();
    let outcome = home.run(&["srv", "map", "-o", "a.png"], "");
    assert!(outcome.status == Some(2) && outcome.err.contains("halfblock map WORLD"), "{outcome:?}");
    assert!(home.run(&["--json", "materials"], "").out.starts_with('['));
}

#[test]
fn a_cell_may_be_written_with_commas() {
    let home = Home::new();
    home.write("a.scene", "setblock -1 2 3 glass");
    for words in [&["-1,2,3"][..], &["-1,", "2,", "3"], &["-1", "2", "3"]] {
        let run = |flags: &[&str]| home.run(&[&["inspect", "a.scene"], words, flags].concat(), "").out;
        assert!(run(&[]).starts_with("-1 2 3  minecraft:glass"), "{words:?}");
        assert!(run(&["--json"]).starts_with("{\"pos\":[-1,2,3]"), "{words:?}");
    }
}

#[test]
fn the_line_that_the_game_copies_moves_the_viewer() {
    let script =
        "execute in minecraft:overworld run tp @s 1.50 64.00 -3.20 10.0 5.0\nsetblock ~ ~ ~ dirt\nexpect 1 64 -4 dirt";
    let outcome = Home::new().run(&["run"], script);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
}

#[test]
fn a_mistake_in_the_config_file_names_its_line() {
    let home = Home::new();
    home.write("config/halfblock/config.toml", "\u{feff}# mine\r\nglyphs = \"hlaf\"\r\n");
    let outcome = home.run(&["materials"], "");
    assert!(outcome.status == Some(2) && outcome.err.contains("config.toml:2"), "{outcome:?}");
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let home = Home::new();
    assert!(home.run(&["completions", "bash"], "").out.contains("--authorized-keys"));
    let page = home.run(&["manpage"], "").out;
    assert!(page.contains(".SH \"HALFBLOCK MAP\"") && page.contains("palette"), "{page}");
}
