use std::time::{Duration, Instant};

use glam::DVec3;

use super::*;
use crate::command::Effect;
use crate::command::Permission;
use crate::geom::{BlockPos, ChunkPos, Pose, cell_of};
use crate::session::{Fallback, Opening};

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_mins(2);

pub fn engine(fallback: Fallback) -> Engine {
    let seed = (fallback == Fallback::Generated).then_some(crate::testing::UNPLAYED_SEED);
    Engine::start(Session::open(&Opening { seed, fallback, ..Opening::default() }).unwrap(), |_| {})
}

pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

fn stand(viewer: &mut Viewer, x: f64) {
    let pose = Pose::standing(DVec3::new(x, 200.0, 0.0), 0.0, 0.0);
    viewer.report(Presence {
        epoch: viewer.snapshot().epoch,
        pose,
        focus: ChunkPos::of(cell_of(pose.eye)),
        ..Presence::default()
    });
}

fn ask(viewer: &Viewer, line: &str) -> Vec<Notice> {
    viewer.command(line).unwrap();
    wait_until(|| viewer.is_answered());
    viewer.notices()
}

fn name_at(viewer: &Viewer, pos: BlockPos) -> Option<String> {
    viewer.snapshot().state(pos).map(|state| state.block.short_name().to_owned())
}

#[test]
fn chunks_follow_the_viewer_and_an_edit_outlasts_its_chunk() {
    let engine = engine(Fallback::Generated);
    let mut viewer = engine.handle().join(Identity::local(), || {});
    let cell = BlockPos::new(0, 250, 0);
    stand(&mut viewer, 0.0);
    wait_until(|| name_at(&viewer, cell).is_some());
    ask(&viewer, "setblock 0 250 0 glass");

    stand(&mut viewer, 5000.0);
    wait_until(|| name_at(&viewer, cell.with_x(5000)).is_some() && name_at(&viewer, cell).is_none());
    stand(&mut viewer, 0.0);
    wait_until(|| name_at(&viewer, cell).is_some());
    assert_eq!(name_at(&viewer, cell).unwrap(), "glass");
    engine.stop(true).unwrap();
}

#[test]
fn a_guest_who_may_only_look_does_not_hear_of_edits() {
    let engine = engine(Fallback::Void);
    let [ann, guest] = [Permission::Edit, Permission::Look]
        .map(|permission| engine.handle().join(Identity::remote("ann", permission), || {}));
    ask(&ann, "setblock 1 2 3 diamond_block");
    assert_eq!(name_at(&guest, BlockPos::new(1, 2, 3)).unwrap(), "diamond_block");
    assert!(guest.notices().is_empty());
    engine.stop(true).unwrap();
}

#[test]
fn an_export_is_written_off_the_engines_thread() {
    let (engine, folder) = (engine(Fallback::Void), tempfile::tempdir().unwrap());
    let (viewer, file) = (engine.handle().join(Identity::local(), || {}), folder.path().join("a b.schem"));
    let line = format!("save \"{}\"", file.display());
    assert_eq!(crate::command::access(&line), crate::command::Access::Writes);
    ask(&viewer, "setblock 1 2 3 stone");
    assert!(matches!(ask(&viewer, &line)[..], [Notice::Answer(_)]) && file.exists());
    engine.stop(true).unwrap();
}

#[test]
fn viewers_share_edits_and_words_and_a_guest_changes_nothing() {
    let engine = engine(Fallback::Void);
    let [ann, guest] = [Permission::Edit, Permission::Inspect]
        .map(|permission| engine.handle().join(Identity::remote("ann", permission), || {}));
    assert_eq!(&*guest.identity().name, "ann2");

    ask(&ann, "setblock 1 2 3 stone");
    assert_eq!(name_at(&guest, BlockPos::new(1, 2, 3)).unwrap(), "stone");
    assert!(
        matches!(&guest.notices()[..], [Notice::Acted { name, text }] if **name == *"ann" && text.contains("stone"))
    );

    for line in ["setblock 1 2 3 air", "tick step", "undo"] {
        assert!(matches!(ask(&guest, line)[..], [Notice::Error(_)]), "{line}");
    }
    assert!(guest.act(crate::sim::Action::Time(0), "time set 0").is_err());
    assert!(matches!(ask(&ann, "save anywhere.hbw")[..], [Notice::Error(_)]));

    ask(&guest, "say hello");
    assert!(matches!(&ann.notices()[..], [Notice::Said { text, .. }] if **text == *"hello"));
    engine.stop(true).unwrap();
}

#[test]
fn a_viewer_that_never_reads_holds_nobody_up() {
    let engine = engine(Fallback::Void);
    let [deaf, busy] =
        ["deaf", "busy"].map(|name| engine.handle().join(Identity::remote(name, Permission::Edit), || {}));
    for x in 0..400 {
        ask(&busy, &format!("setblock {x} 0 0 stone"));
    }
    assert_eq!(name_at(&deaf, BlockPos::new(399, 0, 0)).unwrap(), "stone");
    assert!(deaf.notices().len() < 400);
    engine.stop(true).unwrap();
}

fn editors<const N: usize>(engine: &Engine, names: [&str; N]) -> [Viewer; N] {
    names.map(|name| {
        let mut viewer = engine.handle().join(Identity::remote(name, Permission::Edit), || {});
        stand(&mut viewer, 0.0);
        viewer
    })
}

fn dimension_of(viewer: &Viewer) -> String {
    viewer.snapshot().source.dimension().name.clone()
}

#[test]
fn each_viewer_is_in_a_dimension_of_their_own_with_its_own_history_and_goto_crosses() {
    let engine = engine(Fallback::Void);
    let [ann, bob] = editors(&engine, ["ann", "bob"]);
    for line in ["setblock 0 0 0 stone", "tick step 5", "dimension nether", "setblock 0 0 0 netherrack"] {
        ask(&ann, line);
    }
    assert_eq!([&ann, &bob].map(dimension_of), ["minecraft:the_nether", "minecraft:overworld"]);
    assert_eq!([&ann, &bob].map(|viewer| name_at(viewer, BlockPos::ZERO).unwrap()), ["netherrack", "stone"]);
    assert_eq!([&ann, &bob].map(|viewer| viewer.snapshot().span.clone()), [0..=0, 0..=5]);

    assert!(matches!(ask(&bob, "goto ANN").last(), Some(Notice::Effect(Effect::GoTo(name))) if name == "ann"));
    assert_eq!(dimension_of(&bob), "minecraft:the_nether");
    ask(&ann, "dimension overworld");
    ask(&ann, "undo");
    assert_eq!([&ann, &bob].map(|viewer| name_at(viewer, BlockPos::ZERO).unwrap()), ["air", "netherrack"]);
    engine.stop(true).unwrap();
}

#[test]
fn others_are_served_during_long_work_which_cancelling_takes_back_whole() {
    for line in ["expect no 0 250 0 65000 250 0 bedrock", "fill 0 250 0 65000 250 0 glass"] {
        let engine = engine(Fallback::Generated);
        let [ann, bob] =
            ["ann", "bob"].map(|name| engine.handle().join(Identity::remote(name, Permission::Edit), || {}));
        ann.command(line).unwrap();
        ann.command("setblock 1 251 0 stone").unwrap();
        wait_until(|| ann.progress().is_some());
        assert!(matches!(&ask(&bob, "setblock 0 251 0 dirt")[..], [Notice::Answer(_)]));
        assert!(!ann.is_answered());
        ann.cancel();
        wait_until(|| ann.is_answered());
        for line in ["expect 0 251 0 dirt", "expect 1 251 0 air", "expect 0 250 0 air"] {
            assert!(matches!(ask(&ann, line).last(), Some(Notice::Answer(text)) if text == "as expected"), "{line}");
        }
        engine.stop(true).unwrap();
    }
}

#[test]
fn a_large_edit_is_merged_and_the_selection_holds_for_the_next_line() {
    let engine = engine(Fallback::Void);
    let [ann] = editors(&engine, ["ann"]);
    for line in ["select 0 0 0 16 15 15", "fill stone strict", "tick step 2"] {
        ann.command(line).unwrap();
    }
    wait_until(|| ann.is_answered() && ann.snapshot().sim.tick() == 2);
    assert_eq!(name_at(&ann, BlockPos::new(16, 15, 15)).unwrap(), "stone");
    ask(&ann, "undo");
    assert_eq!(name_at(&ann, BlockPos::new(16, 15, 15)).unwrap(), "air");
    engine.stop(true).unwrap();
}

#[test]
fn a_long_step_ends_when_its_viewer_leaves() {
    let engine = engine(Fallback::Void);
    let [ann, bob] = editors(&engine, ["ann", "bob"]);
    ask(&ann, "tick step 2400000");
    drop(ann);
    wait_until(|| bob.snapshot().clock.owed == 0);
    assert!(bob.snapshot().sim.tick() < 2_400_000);
    engine.stop(true).unwrap();
}

#[test]
fn stopping_saves_what_was_answered_and_drops_what_is_queued() {
    let folder = tempfile::tempdir().unwrap();
    let opening = Opening { world: Some(folder.path().join("a.hbw")), live: true, ..Opening::default() };
    Session::create(crate::session::NewWorld::Flat, &folder.path().join("a.hbw")).unwrap();
    let engine = Engine::start(Session::open(&opening).unwrap(), |_| {});
    let [ann, bob] = editors(&engine, ["ann", "bob"]);
    for layer in 0..60 {
        bob.command(&format!("fill 0 {layer} 0 1000 {layer} 1000 glass")).unwrap();
    }
    wait_until(|| bob.progress().is_some());
    ask(&ann, "setblock -1 0 0 gold_block");
    engine.stop_at_once().unwrap();
    let mut saved = Session::open(&Opening { live: false, ..opening }).unwrap();
    for line in ["expect -1 0 0 gold_block", "expect 0 59 0 air"] {
        let reply = saved.execute(&mut crate::command::Caller::new("ann", Pose::default()), line).unwrap();
        assert!(matches!(reply.outcome, crate::command::Outcome::Held), "{line}");
    }
}
