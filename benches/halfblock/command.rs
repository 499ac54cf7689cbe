//! What saving costs the thread that ticks, beside a whole save and a tick of the same flood.

use divan::Bencher;
use halfblock::block::Registry;
use halfblock::command::Caller;
use halfblock::session::Session;

/// A dam break over 128 by 128 blocks, 20 ticks in.
fn flood() -> Session {
    let mut session = Session::void(&Registry::builtin(), None).unwrap();
    let mut caller = Caller::new("bench", session.start());
    let springs = (0..128).step_by(8).map(|x| format!("fill {x} 4 0 {x} 4 127 water"));
    for line in
        ["fill 0 0 0 127 0 127 stone strict".to_owned()].into_iter().chain(springs).chain(["tick step 20".to_owned()])
    {
        session.execute(&mut caller, &line).unwrap();
    }
    session
}

/// The part of an autosave that the ticking thread does: a patch for each of 64 changed chunks.
#[divan::bench(sample_count = 10, sample_size = 1)]
fn record_edits(bencher: Bencher) {
    bencher.with_inputs(flood).bench_local_refs(Session::edited_chunks);
}

#[divan::bench(sample_count = 10, sample_size = 1)]
fn whole_save(bencher: Bencher) {
    let folder = tempfile::tempdir().unwrap();
    bencher.with_inputs(flood).bench_local_refs(|session| session.save(Some(&folder.path().join("w.hbw"))).unwrap());
}

/// The ticks between two autosaves.
#[divan::bench(sample_count = 10, sample_size = 1)]
fn forty_ticks(bencher: Bencher) {
    bencher.with_inputs(flood).bench_local_refs(|session| (0..40).try_for_each(|_| session.step()).unwrap());
}
