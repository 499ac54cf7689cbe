use std::time::{Duration, Instant};

use glam::DVec3;

use super::*;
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
    viewer.report(Presence { pose, focus: ChunkPos::of(cell_of(pose.eye)), ..Presence::default() });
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
fn viewers_share_edits_and_words_and_a_guest_changes_nothing() {
    let engine = engine(Fallback::Void);
    let [ann, guest] = [Permission::Edit, Permission::Inspect]
        .map(|permission| engine.handle().join(Identity::remote("ann", permission), || {}));
    assert_eq!(&*guest.identity().name, "ann2");

    ask(&ann, "setblock 1 2 3 stone");
    assert_eq!(name_at(&guest, BlockPos::new(1, 2, 3)).unwrap(), "stone");
    assert!(
        matches!(&guest.notices()[..], [Notice::Deed { name, text }] if **name == *"ann" && text.contains("stone"))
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
