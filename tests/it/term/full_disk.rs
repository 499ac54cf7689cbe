//! A file system that is really full: a small tmpfs, in a mount namespace that only the test's child sees.

use rustix::process::Signal;

use super::terminal::{Terminal, command, signal};
use crate::support::{Home, PROGRAM};

const MOUNT: &str = "mkdir -p data spare && mount -t tmpfs -o size=256k tmpfs data";
const FILL: &str = "cat /dev/zero > data/filler 2>/dev/null";

/// The explorer with an unsaved edit, and no room in its data folder.
fn edited(home: &Home) -> Terminal {
    home.write("yard.scene", "setblock 0 0 0 stone");
    let script = format!("{MOUNT} || exit; {FILL}; exec \"$0\" yard.scene --view-distance 16");
    let mut command = command(home, "unshare", &["--mount", "sh", "-c", &script, PROGRAM]);
    command.env("TMPDIR", home.path().join("spare"));
    let terminal = Terminal::start(command, 100, 24);
    terminal.wait_for_frame();
    terminal.run("setblock 0 9 0 gold_block");
    terminal.wait_for("set 0 9 0");
    terminal
}

fn assert_kept_in_spare(home: &Home) {
    let mut files = home.path().join("spare").read_dir().unwrap().map(|file| file.unwrap().path());
    let file = files.find(|path| path.extension().is_some_and(|end| end == "hbw")).unwrap();
    assert_eq!(home.run(&["run", file.to_str().unwrap()], "expect 0 9 0 gold_block").status, Some(0));
}

#[test]
#[ignore = "needs root, to mount a file system"]
fn quitting_stays_open_says_why_and_offers_another_place() {
    let home = Home::new();
    let mut terminal = edited(&home);
    terminal.type_in("q");
    terminal.wait_for("keep them in a recovery file");
    terminal.type_in("q");
    terminal.wait_for("Your edits are not saved");
    terminal.wait_for("full");
    terminal.wait_for("/spare");
    terminal.type_in("s\r");
    terminal.wait_for("saved /");
    terminal.type_in("q");
    assert!(terminal.wait_for_exit().success());
    assert_kept_in_spare(&home);
}

#[test]
#[ignore = "needs root, to mount a file system"]
fn a_signal_puts_the_edits_where_there_is_room() {
    let home = Home::new();
    let mut terminal = edited(&home);
    signal(terminal.process(), Signal::TERM);
    terminal.wait_for_exit();
    assert_kept_in_spare(&home);
}

#[test]
#[ignore = "needs root, to mount a file system"]
fn an_output_that_does_not_fit_leaves_the_old_one() {
    let home = Home::new();
    home.write("a.scene", "setblock 0 0 0 stone");
    home.write("log.txt", "setblock 0 0 0 stone\nlog data/a.jsonl");
    home.write("save.txt", "setblock 0 0 0 stone\nsave data/a.scene");
    let calls = "for call in 'map a.scene -o data/map.png' 'shot a.scene --size 8x8 -o data/shot.png' \
                 'test a.scene --junit data/a.xml' 'run --script log.txt' 'run --script save.txt'; \
                 do \"$0\" $call > /dev/null; printf $?; done";
    let script =
        format!("{MOUNT} || exit; {calls}; cp -r data before; {FILL}; {calls}; rm data/filler; diff -r data before");
    let mut command = std::process::Command::new("unshare");
    command.args(["--mount", "sh", "-c", &script, PROGRAM]).current_dir(home.path()).envs(home.variables());
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stdout == b"0000022222", "{output:?}");
}
