//! Real builds, run by the program.

use std::fmt::Write;

use crate::support::{Home, shared};

/// Runs a script in one of the sample structures. Every `expect` in it must hold.
#[track_caller]
fn run_in(structure: &str, script: &str) {
    let path = shared(&format!("samples/structures/{structure}"));
    let outcome = Home::new().run(&["run".as_ref(), path.as_os_str()], script);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_saved_door_stands_still_then_closes_and_opens_from_its_lever() {
    let mut script = "mark\ntick step 40\nexpect changed 0\n".to_owned();
    for block in ["chiseled_quartz_block", "air", "chiseled_quartz_block", "air"] {
        script += "use 7 3 0\ntick step 20\n";
        for (x, y) in (6..10).flat_map(|x| (3..7).map(move |y| (x, y))) {
            writeln!(script, "expect {x} {y} 1 {block}").unwrap();
        }
    }
    run_in("4x4_sliding_door.litematic", &(script + "expect changed 0\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_saved_counter_counts_in_binary() {
    let mut script = String::new();
    // It was saved at 2.
    for count in 3..8 {
        script += "use 2 1 3\ntick step 40\n";
        for bit in 0..3 {
            writeln!(script, "expect 2 {} 2 redstone_lamp[lit={}]", 3 + 2 * bit, count >> bit & 1 == 1).unwrap();
        }
    }
    run_in("cutecounter.schem", &script);
}
