//! Keeping edits: across chunks leaving memory, dimensions, saves, second processes and reloads.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::json;
use tempfile::tempdir;

use crate::command::tests::{Console, LEVER_AND_LAMP};
use crate::geom::ChunkPos;
use crate::session::*;
use crate::text::Diagnostic;

const ORIGIN: ChunkPos = ChunkPos::new(0, 0);

fn generated() -> Console {
    Console::of(Session::open(&Opening { seed: Some(crate::testing::UNPLAYED_SEED), ..Opening::default() }).unwrap())
}

fn opening(path: &Path, live: bool) -> Opening {
    Opening { world: Some(path.to_owned()), live, ..Opening::default() }
}

fn open(path: &Path, live: bool) -> Console {
    Console::of(Session::open(&opening(path, live)).unwrap())
}

fn save(path: &Path) -> String {
    format!("save \"{}\"", path.display())
}

fn notices(console: &mut Console) -> String {
    console.session.take_notices().iter().map(Diagnostic::summary).join("\n")
}

/// Waits for another thread. The deadline only keeps a broken test from hanging.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_mins(1), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn an_edit_outlives_its_chunk_leaving_memory() {
    let mut console = generated();
    console
        .run("setblock 1 300 1 chest{Items:[{Slot:0b,id:\"minecraft:apple\",count:2}]}\nmark\nsetblock 2 300 1 stone");
    console.session.drop_chunks(ORIGIN.square(1));
    assert!(!console.session.sim().world().holds(ORIGIN));
    console.run("expect changed 1");
    console.session.load([ORIGIN]);
    console.run("expect 1 300 1 chest{Items:[{count:2}]}\nexpect changed 1");
}

#[test]
fn a_chunk_that_a_worker_loaded_before_an_edit_does_not_undo_it() {
    let mut console = generated();
    let stale = [0, 1].map(|_| console.session.loader().load(ORIGIN));
    console.run("setblock 1 300 1 stone");
    let [first, second] = stale;
    console.session.take_changed_chunks();
    console.session.refresh_chunk(first);
    assert_eq!(console.session.take_changed_chunks(), [ORIGIN]);
    console.run("expect 1 300 1 stone");
    console.session.drop_chunks([ORIGIN]);
    console.session.insert_chunk(second);
    console.run("expect 1 300 1 stone");
}

#[test]
fn undo_reaches_a_chunk_that_has_left_memory() {
    let mut console = generated();
    console.run("setblock 1 300 1 stone\ntick step");
    console.session.drop_chunks([ORIGIN]);
    console.run("undo");
    console.session.load([ORIGIN]);
    console.run("expect 1 300 1 air");
}

#[test]
fn past_the_limit_a_script_is_told_that_no_more_chunks_tick() {
    let mut console = generated();
    console.session.pretend_awake((0..MAX_CHUNKS as i32).map(|x| ChunkPos::new(x, 100)).collect());
    console.run("setblock 1 300 1 sand\ntick step 5\nexpect 1 300 1 sand");
    assert_eq!(notices(&mut console).matches("4096 chunks tick").count(), 1);
}

#[test]
fn only_what_differs_is_kept() {
    let mut console = generated();
    console.run("setblock 1 300 1 stone\nsetblock 17 300 1 stone");
    assert_eq!(console.session.edited_chunks(), [ORIGIN, ChunkPos::new(1, 0)]);
    console.run("setblock 1 300 1 air");
    assert_eq!(console.session.edited_chunks(), [ChunkPos::new(1, 0)]);
}

#[test]
fn a_dropped_future_is_not_saved() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let mut console = generated();
    console.run("gamerule randomTickSpeed 0\ntick step\nsetblock 1 300 1 stone");
    console.session.drop_chunks([ORIGIN]);
    console.run(&format!("tick back 1\n{}", save(&path)));
    open(&path, false).run("expect 1 300 1 air");
}

#[test]
fn leaving_while_rewound_keeps_the_later_edits() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    Console::void().run(&save(&path));
    let mut console = open(&path, true);
    console.run("tick step\nsetblock 0 0 0 stone\ntick back 1");
    console.session.close().unwrap();
    open(&path, false).run("expect 0 0 0 stone");
}

#[test]
fn a_script_finds_its_own_edits_nearest_first() {
    let mut console = Console::void();
    console.run("setblock 900 0 0 gold_block\nsetblock 0 5 0 gold_block\nsetblock 0 1 0 stone");
    let found = console
        .session
        .find(&crate::command::Query::Blocks { block: "gold_*".into(), with: None }, console.caller.pose)
        .unwrap()
        .json
        .unwrap();
    assert_eq!(
        found["matches"].as_array().unwrap().iter().map(|found| &found["pos"]).collect_vec(),
        [&json!([0, 5, 0]), &json!([900, 0, 0])]
    );
}

#[test]
fn each_dimension_keeps_its_edits_and_what_is_in_flight() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let mut console = Console::void();
    console.run(&format!("{LEVER_AND_LAMP}\nuse 0 1 0\ntick step 3"));
    let from_the_overworld = console.session.loader().load(ChunkPos::new(5, 5));
    console.session.switch_dimension("nether").unwrap();
    console.session.insert_chunk(from_the_overworld);
    assert_eq!(console.session.sim().world().chunks().len(), 0);
    console.run(&format!("expect 0 0 0 air\nsetblock 0 0 0 netherrack\n{}", save(&path)));

    let mut console = open(&path, false);
    console.run("expect 0 0 0 netherrack");
    console.session.switch_dimension("overworld").unwrap();
    console.run("expect 2 1 0 redstone_lamp[lit=false]\ntick step\nexpect 2 1 0 redstone_lamp[lit=true]");
}

#[test]
fn a_world_saves_itself_and_a_second_session_says_that_it_does_not() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    Console::void().run(&save(&path));
    let (mut first, mut second) = (open(&path, true), open(&path, true));
    assert!(notices(&mut second).contains("another halfblock has it open; this one shows the world as last saved"));

    first.run("setblock 0 0 0 stone");
    second.run("setblock 1 0 0 dirt");
    assert!(!first.session.has_unsaved_edits() && second.session.has_unsaved_edits());
    eventually(|| {
        first.session.autosave();
        second.session.autosave();
        (open(&path, false).ask("inspect 0 0 0")["block"] == "minecraft:stone").then_some(())
    });
    first.run("setblock 2 0 0 glass");
    first.session.close().unwrap();
    drop(first);
    assert!(second.error("save").message().contains("another halfblock has saved it"));
    open(&path, false).run("expect 1 0 0 air\nexpect 2 0 0 glass");
}

#[test]
fn a_failing_autosave_is_reported_and_then_catches_up() {
    let folder = tempdir().unwrap();
    let (inner, away) = (folder.path().join("inner"), folder.path().join("away"));
    let path = inner.join("w.hbw");
    fs::create_dir(&inner).unwrap();
    Console::void().run(&save(&path));
    let mut console = open(&path, true);
    console.run("setblock 0 0 0 stone");
    fs::rename(&inner, &away).unwrap();
    eventually(|| {
        console.session.autosave();
        notices(&mut console).contains("cannot save").then_some(())
    });
    assert!(console.session.has_unsaved_edits());
    fs::rename(&away, &inner).unwrap();
    console.session.close().unwrap();
    open(&path, false).run("expect 0 0 0 stone");
}

#[test]
fn a_demo_is_built_at_once_and_then_follows_the_clock() {
    let mut console = open(Path::new("demo:pistons"), true);
    assert!(console.session.built().is_some() && !console.session.clock().frozen);
    assert_eq!(console.session.sim().tick(), 0);
    let cues = crate::command::scene::Scene::demo("pistons").unwrap().timeline().unwrap();
    for _ in 0..cues.last().unwrap().0 {
        console.session.step().unwrap();
    }
    assert_eq!(
        console.session.history().edits().next_back().unwrap().tick,
        cues.iter().rfind(|(_, line)| !line.starts_with("say") && !line.starts_with("tp")).unwrap().0
    );
    assert!(console.session.take_effects().iter().any(|effect| matches!(effect, Effect::Say(_))));
    assert!(!console.session.has_unsaved_edits());
}

#[test]
fn a_scene_opens_at_its_first_failure_and_is_run_again_when_saved() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("lamp.scene");
    let scene = |steps| {
        format!("{LEVER_AND_LAMP}\nuse 0 1 0\ntick step {steps}\nexpect 2 1 0 redstone_lamp[lit=true]\ntick step 50")
    };
    fs::write(&path, scene(3)).unwrap();
    let mut console = open(&path, true);
    assert!(console.session.scene_failed() && notices(&mut console).contains("lamp.scene:7: at tick 3"));
    assert_eq!(console.ask("watch 2 1 0\ntick query")["history"], json!([0, 3]));

    fs::write(&path, "setblock 0 0 0 stonee").unwrap();
    assert!(
        eventually(|| console.session.reload_if_changed()?.err()).summary().contains("lamp.scene:1: unknown block")
    );
    assert_eq!(console.session.sim().tick(), 3);

    fs::write(&path, scene(4)).unwrap();
    eventually(|| console.session.reload_if_changed()?.ok());
    assert_eq!((console.session.sim().tick(), console.session.scene_failed()), (54, false));
    assert_eq!(console.session.history().points().watches.all().len(), 1);
}

#[test]
fn a_save_that_fails_keeps_the_future_and_one_that_works_holds_the_moment_shown() {
    let folder = tempdir().unwrap();
    let mut console = Console::void();
    console.run("tick step 2\nsetblock 0 0 0 stone\ntick step 2\ntick goto 1");
    console.error(&save(&folder.path().join("no/such/folder.hbw")));
    console.run("tick goto 4\nexpect 0 0 0 stone\ntick goto 1");
    console.run(&save(&folder.path().join("past.hbw")));
    open(&folder.path().join("past.hbw"), false).run("expect 0 0 0 air");
}

#[test]
fn a_lone_blocks_file_is_read_again_with_the_materials_beside_it() {
    let folder = tempdir().unwrap();
    let data = folder.path().join("data");
    fs::create_dir(&data).unwrap();
    fs::write(data.join("blocks.mccpp"), "85: name \"Rock\", texture.all stone, material stone\n").unwrap();
    fs::write(data.join("materials.toml"), "").unwrap();
    let packs = vec![data.join("blocks.mccpp")];
    let opening = Opening { packs, fallback: Fallback::Void, live: true, ..Opening::default() };
    let mut session = Session::open(&opening).unwrap();
    fs::write(data.join("materials.toml"), "[oops").unwrap();
    assert!(eventually(|| session.reload_if_changed()?.err()).to_string().contains("materials.toml"));
}

#[test]
fn a_scene_is_run_again_in_the_dimension_that_it_was_opened_in() {
    let folder = tempdir().unwrap();
    let scene = folder.path().join("a.scene");
    fs::write(&scene, "setblock 0 0 0 stone").unwrap();
    let mut session = Session::open(&Opening { dimension: Some("nether".into()), ..opening(&scene, true) }).unwrap();
    fs::write(&scene, "setblock 0 0 0 dirt").unwrap();
    eventually(|| session.reload_if_changed()?.ok());
    assert_eq!(session.dimension().name, "minecraft:the_nether");
}

#[test]
fn a_saved_pack_is_read_again_and_a_mistake_keeps_the_last_good_one() {
    let folder = tempdir().unwrap();
    let pack = folder.path().join("blocks.mccpp");
    let define = |more: &str| fs::write(&pack, format!("85: name \"Lamp Rock\", texture.all stone, {more}\n")).unwrap();
    define("material stone");
    let opening =
        Opening { packs: vec![folder.path().to_owned()], fallback: Fallback::Void, live: true, ..Opening::default() };
    let mut console = Console::of(Session::open(&opening).unwrap());
    console.run("setblock 15 0 0 lamp_rock");

    define("material wood, light 12");
    eventually(|| console.session.reload_if_changed()?.ok());
    assert_eq!(console.ask("inspect 16 0 0")["light"]["block"], 11);
    define("material wod");
    assert!(eventually(|| console.session.reload_if_changed()?.err()).summary().contains("wod"));
    assert_eq!(console.ask("inspect 15 0 0")["material"], "wood");
}

#[test]
fn a_world_without_its_source_stands_still_and_is_not_saved_by_itself() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let mut console = Console::void();
    console.session.switch_dimension("nether").unwrap();
    console.run(&format!("setblock 0 9 0 sand\ntick unfreeze\n{}", save(&path)));
    let mut file = crate::store::WorldFile::at(&path);
    let mut saved = file.read().unwrap().unwrap();
    saved.header.origin = crate::store::Origin::Imported { path: folder.path().join("gone") };
    file.write(saved).unwrap();

    let mut console = open(&path, true);
    assert!(notices(&mut console).contains("gone is no longer there"));
    assert!(console.session.clock().frozen && !console.session.saves_itself());
    console.run("expect 0 9 0 sand");
    console.session.switch_dimension("overworld").unwrap();
}

#[test]
fn a_fork_is_merged_before_the_edits_made_meanwhile_unless_time_was_rewound() {
    let mut console = generated();
    console.run("setblock 1 300 1 dirt\ntick step");
    let mut fork = console.session.fork();
    fork.session.execute(&mut console.caller, "fill 0 300 0 40 300 2 stone").unwrap();
    console.run("expect 2 300 1 air\nsetblock 3 300 1 glass\nsetblock 900 300 1 glass");
    fork.prepare_to_merge();
    assert!(console.session.merge(fork));
    console.session.drop_chunks(ORIGIN.square(60));
    console.session.load([0, 2, 56].map(|x| ChunkPos::new(x, 0)));
    console.run("expect 1 300 1 stone\nexpect 40 300 2 stone\nexpect 3 300 1 glass\nexpect 900 300 1 glass");

    let fork = console.session.fork();
    console.run("tick back");
    assert!(!console.session.merge(fork));
}

#[test]
fn work_that_outlasts_its_time_is_taken_back_and_a_fork_keeps_its_new_watch() {
    let mut console = Console::void();
    let (session, caller) = (&mut console.session, &mut console.caller);
    let slow = session.briefly(|session| {
        session.execute(caller, "setblock 0 0 0 stone").unwrap();
        while crate::task::check_time().is_ok() {}
    });
    assert!(slow.is_err() && session.history().edits().next().is_none());

    let [mut first, mut second] = [session.fork(), session.fork()];
    first.session.execute(caller, "watch add a 0 0 0").unwrap();
    second.session.execute(caller, "watch add b 0 0 0").unwrap();
    assert!(session.merge(first) && !session.merge(second));
    console.run("expect 0 0 0 air\nexpect bus a 0");
}

#[test]
fn a_pack_whose_folder_is_replaced_goes_on_being_reloaded() {
    let folder = tempdir().unwrap();
    let [pack, next, old] = ["pack", "next", "old"].map(|name| folder.path().join(name));
    let define = |folder: &Path, name: &str| {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("blocks.mccpp"), format!("85: name \"{name}\", texture.all stone, material stone\n"))
            .unwrap();
    };
    define(&pack, "Ruby");
    let opening = Opening { packs: vec![pack.clone()], fallback: Fallback::Void, live: true, ..Opening::default() };
    let mut session = Session::open(&opening).unwrap();
    let mut wait_for = |name: &str| {
        eventually(|| session.reload_if_changed().and_then(|_| session.registry().parse(name).ok()));
    };
    define(&next, "Opal");
    fs::rename(&pack, &old).unwrap();
    fs::rename(&next, &pack).unwrap();
    wait_for("opal");
    define(&pack, "Jade");
    wait_for("jade");
    fs::remove_dir_all(&pack).unwrap();
    define(&pack, "Onyx");
    wait_for("onyx");
    #[cfg(unix)]
    for (target, first, second) in [(&old, "Beryl", "Topaz"), (&next, "Agate", "Zircon")] {
        define(target, first);
        fs::remove_dir_all(&pack).unwrap();
        std::os::unix::fs::symlink(target, &pack).unwrap();
        wait_for(&first.to_lowercase());
        define(target, second);
        wait_for(&second.to_lowercase());
    }
}
