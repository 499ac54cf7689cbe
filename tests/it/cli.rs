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
fn a_slip_in_a_commands_name_is_offered_the_command() {
    let outcome = Home::new().run(&["mpa", "srv"], "");
    assert!(outcome.status == Some(2) && outcome.err.contains("did you mean `halfblock map`?"), "{outcome:?}");
}

#[test]
fn a_seed_can_take_the_worlds_place() {
    let home = Home::new();
    assert!(home.run(&["inspect", "--seed", "hello", "-1", "0", "0"], "").out.starts_with("-1 0 0  minecraft:bedrock"));
    assert!(home.run(&["find", "--seed", "1", "bedrock", "--limit", "1", "--radius", "1"], "").out.contains("bedrock"));
    assert!(home.run(&["info", "--seed", "hello"], "").out.contains("seed 99162322"));
    assert!([&["info"][..], &["inspect"], &["find", "stone"]].iter().all(|call| home.run(call, "").status == Some(2)));
}

#[test]
fn a_reader_that_has_gone_ends_a_command_quietly_and_hides_no_failure() {
    let home = Home::new();
    home.write("a.scene", "setblock 0 0 0 stone\ninspect 0 0 0");
    home.write("b.scene", "expect 0 0 0 stone\ninspect 0 0 0");
    let quiet = ["materials", "blocks --json", "demos", "manpage", "completions zsh", "--help", "info a.scene"];
    let more =
        ["inspect a.scene 0 0 0", "find a.scene stone --json", "map a.scene", "run --script a.scene", "test a.scene"];
    let failing = ["run --script b.scene", "test b.scene"];
    for call in quiet.iter().chain(&more).chain(&failing) {
        let writer = std::io::pipe().unwrap().1;
        let output = home.command().args(call.split(' ')).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(failing.contains(call).into()), "{call}");
        assert!(failing.contains(call) || output.stderr.is_empty(), "{call}: {output:?}");
    }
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
        "execute in minecraft:the_nether run tp @s 1.50 64.00 -3.20 10.0 5.0\nsetblock ~ ~ ~ dirt\nexpect 1 64 -4 dirt";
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

#[test]
fn a_reader_that_has_gone_skips_no_later_line() {
    let home = Home::new();
    home.write("a.txt", "inspect 0 0 0\nsay hello\nsetblock 0 0 0 stone\nsave a.hbw\nexpect 0 0 0 dirt");
    let cells = std::fs::File::open(home.write("cells.txt", "0 0 0\n1 1 1\nnonsense")).unwrap();
    for (call, status) in [("run --script a.txt", 1), ("inspect a.hbw", 2)] {
        let (mut command, writer) = (home.command(), std::io::pipe().unwrap().1);
        let output = command.args(call.split(' ')).stdin(cells.try_clone().unwrap()).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{call}: {output:?}");
    }
    assert_eq!(home.run(&["run", "a.hbw"], "expect 0 0 0 stone").status, Some(0));
}

#[test]
#[cfg(unix)]
fn control_codes_in_a_path_are_never_printed_raw() {
    let home = Home::new();
    home.write("a.scene", "setblock 0 0 0 stone");
    home.write("many/a\nb\x1b[2J/region/r.0.0.mca", [0; 8192]);
    home.write("many/c/region/r.0.0.mca", [0; 8192]);
    for call in [
        "info many",
        "info @",
        "info @.hbw",
        "info @.scene",
        "run --script @",
        "test @",
        "test a.scene --junit @/x.xml",
        "map a.scene -o @/x.png",
        "map a.scene -o @.txt",
        "map a.scene --area @",
        "map a.scene @",
        "blocks --pack @",
        "serve --listen 127.0.0.1:0 --authorized-keys @",
    ] {
        let words: Vec<_> = call.split(' ').map(|word| word.replace('@', "a\nb\x1b[2J")).collect();
        let outcome = home.run(&words, "");
        assert!(outcome.status == Some(2) && outcome.err.contains("a␊b␛[2J"), "{call}: {outcome:?}");
        assert!(!outcome.err.contains("a\nb") && !outcome.err.contains('\x1b'), "{call}: {outcome:?}");
    }
}

#[test]
fn a_whole_number_in_at_is_the_middle_of_its_block() {
    let home = Home::new();
    home.write("a.scene", "");
    for (at, feet) in [("686,69,-523", "[686.5,69.0,-522.5]"), ("686.0,69.5,3.25", "[686.0,69.5,3.25]")] {
        let outcome = home.run(&["shot", "a.scene", "-o", "a.png", "--size", "2x2", "--json", "--at", at], "");
        assert!(outcome.out.contains(feet), "{outcome:?}");
    }
}

#[test]
fn commands_take_the_data_syntax_of_1_21_5() {
    let script = "setblock 0 0 0 chest{Items:[{Slot:0b0b,id:stone,count:0x10}],extra:[1_0,a,5i]}\n\
                  save a.hbw\nexpect 0 0 0 chest{Items:[{count:16}],extra:[10,5]}";
    let outcome = Home::new().run(&["run"], script);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
}
