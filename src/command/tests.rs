//! The language, command by command.

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::syntax::next_slots;
use super::*;
use crate::block::Registry;
use crate::geom::{BlockPos, Pose};
use crate::session::{Opening, Session};
use crate::text::Diagnostic;

/// A session with someone at its console.
pub(super) struct Console {
    pub session: Session,
    pub caller: Caller,
}

impl Console {
    pub fn void() -> Self {
        Self::of(Session::void(&Registry::builtin(), None).unwrap())
    }

    pub fn of(session: Session) -> Self {
        Self { caller: Caller::new("ada", Pose::standing(glam::DVec3::ZERO, 0.0, 0.0)), session }
    }

    /// Runs lines that must all succeed, and returns the last reply.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Reply {
        let mut last = Reply::default();
        for line in script.lines() {
            last = self.session.execute(&mut self.caller, line).unwrap_or_else(|error| panic!("{error}"));
            assert!(!matches!(last.outcome, Outcome::Failed(_)), "{line}: {}", last.text);
        }
        last
    }

    #[track_caller]
    pub fn ask(&mut self, script: &str) -> Value {
        self.run(script).json.expect("an answer")
    }

    #[track_caller]
    pub fn error(&mut self, line: &str) -> Diagnostic {
        self.session.execute(&mut self.caller, line).expect_err(line)
    }

    #[track_caller]
    fn failure(&mut self, line: &str) -> Failure {
        match self.session.execute(&mut self.caller, line).unwrap().outcome {
            Outcome::Failed(failure) => *failure,
            other => panic!("{line}: {other:?}"),
        }
    }
}

pub(super) const LEVER_AND_LAMP: &str = "\
    fill 0 0 0 3 0 0 stone
    setblock 0 1 0 lever[face=floor]
    setblock 1 1 0 repeater[facing=west,delay=2]
    setblock 2 1 0 redstone_lamp";

#[test]
fn a_mistake_points_at_its_word() {
    for (line, word, summary) in [
        ("setblok 0 0 0 stone", "setblok", "did you mean `setblock`?"),
        ("setblock 0 0 0 stonee", "stonee", "did you mean `stone`?"),
        ("setblock 0 0 0 oak_log[axis=w]", "w", "`axis` cannot be `w`"),
        ("setblock 0 0 north stone", "north", "expected the coordinate Z"),
        ("setblock 0 0.5 0 stone", "0.5", "whole numbers"),
        ("setblock 0 320 0 stone", "320", "from y -64 to 319"),
        ("fill 0 0 0 1 -65 1 stone", "-65", "from y -64 to 319"),
        ("clone 0 0 0 1 9 1 0 315 0", "315", "from y -64 to 319"),
        ("find *_oar", "*_oar", "no block has a name like this"),
        ("setblock 30000001 0 0 stone", "30000001", "edge of the world"),
        ("setblock 0 0 0 stone strct", "strct", "did you mean `strict`?"),
        ("setblock 0 0 0 chest{Items:}", "}", "expected a value"),
        ("setblock 0 0 0 chest{__fastnbt_int_array:1}", "__fastnbt_int_array", "a key cannot begin"),
        ("setblock 0 0 0 ruby_lamp", "ruby_lamp", "`--pack PATH`"),
        ("setblock ^ ^ ~1 stone", "~1", "all three"),
        ("fill 0 0 0 1 1 1 air replace #minecraft:logs", "#minecraft:logs", "no block tags"),
        ("setblock 0 0", "", "expected the coordinate Z next; usage: setblock X Y Z"),
        ("expect 0 0 0 air|watr", "watr", "did you mean `water`?"),
        ("tick stp", "stp", "did you mean `step`?"),
        ("tick step -1", "-1", "from 0 to 2400000"),
        ("tick step 1 2", "2", "one word too many"),
        ("tick rate 0", "0", "from 0.1 to 10000"),
        ("tick back 1", "1", "the history runs from tick 0 to 0"),
        ("tp nan 0 0", "0", "one word too many"),
        ("time set nigt", "nigt", "did you mean `night`?"),
        ("villager", "villager", "`villager` is an entity"),
        ("time set dusk", "dusk", "choose from day, noon, night, midnight"),
        ("weather rian", "rian", "did you mean `rain`?"),
        ("mine 0 0 0 iron_pick", "iron_pick", "did you mean `iron_pickaxe`?"),
        ("gamerule randomTickSped 3", "randomTickSped", "did you mean `randomTickSpeed`?"),
        ("gamerule doFireTick 3", "3", "true or false"),
        ("break rule pistn", "pistn", "did you mean `piston`?"),
        ("dimension moon", "moon", "minecraft:the_nether"),
        ("save world", "world", ".hbw"),
        ("expect changed 0", "expect changed 0", "no `mark`"),
    ] {
        let error = Console::void().error(line);
        let (text, span) = error.excerpt().unwrap();
        assert_eq!(&text[span], word, "{error}");
        assert!(error.summary().contains(summary), "{error}");
    }
}

#[test]
fn lines_are_read_as_people_type_them() {
    Console::void().run(
        "/SetBlock\t+1  02 -3 MINECRAFT:Oak_Log[ axis = X ] Strict # a beam\r
         expect 1 2 -3 oak_log[axis=x]

         setblock 0 0 0 1
         expect 0 0 0 minecraft:stone
         tick step 1s",
    );
}

#[test]
fn a_tilde_counts_from_the_feet() {
    let mut console = Console::void();
    let reply = console.run("tp 10 5 -7 90 0\ntp ~ ~1 ~0.25 ~ ~10");
    assert_eq!(reply.effects, [Effect::Teleport(Pose::standing([10.5, 6.0, -6.25].into(), 90.0, 10.0))]);
    console.run("tp ~ ~ ~ facing ~-5 ~ ~");
    assert_eq!(console.caller.pose.facing().name(), "west");
    console.run("setblock ~1 ~-1 ~ stone\nexpect 11 5 -7 stone");
    assert_eq!(&*console.session.history().edits().next_back().unwrap().label.text, "setblock 11 5 -7 stone");
}

#[test]
fn a_caret_goes_left_up_and_forward() {
    let mut console = Console::void();
    console.run("tp 0 5 0 0 0\nsetblock ^1 ^2 ^3 stone\nexpect 1 7 3 stone");
    console.run("tp 0.0 5 0.0 90 0\nsetblock ^1 ^ ^3 dirt\nexpect -3 5 1 dirt");
    console.run("tp 0 5 0 0 90\nfill ^ ^ ^2 ^ ^1 ^2 glass");
    assert_eq!(&*console.session.history().edits().next_back().unwrap().label.text, "fill 0 3 0 0 3 1 glass");
}

#[test]
fn destroy_drops_what_was_there_as_one_edit() {
    for (line, dropped) in [("setblock 0 0 0 glass destroy", 1), ("fill 0 0 0 2 0 0 glass replace stone destroy", 2)] {
        let mut console = Console::void();
        let bodies = console.ask(&format!("fill 0 0 0 1 0 0 stone\n{line}\nexpect 0 0 0 glass\nbodies"));
        let names = bodies["bodies"].as_array().unwrap().iter().map(|body| &body["name"]).collect_vec();
        assert_eq!(names, vec!["minecraft:cobblestone"; dropped]);
        console.run("undo\nexpect 0 0 0 stone");
    }
}

#[test]
fn each_way_of_cloning_leaves_its_own_row() {
    for (how, row) in [
        ("2 0 0", "stone air stone air dirt"),
        ("2 0 0 strict masked force", "stone air stone glass dirt"),
        ("2 0 0 replace move", "air air stone air dirt"),
        ("1 0 0 filtered dirt move", "stone air air dirt air"),
    ] {
        let mut console = Console::void();
        console
            .run(&format!("setblock 0 0 0 stone\nsetblock 2 0 0 dirt\nsetblock 3 0 0 glass\nclone 0 0 0 2 0 0 {how}"));
        for (x, block) in row.split(' ').enumerate() {
            console.run(&format!("expect {x} 0 0 {block}"));
        }
    }
    Console::void().run(&format!(
        "{LEVER_AND_LAMP}\nuse 0 1 0\ntick step 3\nclone 0 0 0 3 1 0 0 0 9 strict\ntick step\nexpect 2 1 9 redstone_lamp[lit=true]"
    ));
}

#[test]
fn give_fills_the_hand_and_the_inventory() {
    let mut console = Console::void();
    let dust = console.session.registry().named("redstone_wire");
    assert_eq!(console.run("give @s minecraft:redstone_wire 5").effects, [Effect::HoldBlock(dust)]);
    assert_eq!(console.session.sim().players().carried("ada"), [crate::item::Stack::of("redstone", 5)]);
    assert_eq!(console.run("give wheat").effects, [Effect::HoldItem(crate::item::Stack::of("wheat", 1))]);
    assert_eq!(console.run("give shears").effects, [Effect::HoldTool("shears".parse().unwrap())]);
}

#[test]
fn each_way_of_filling_writes_its_own_cells() {
    for (how, changed, middle) in [
        ("", 27, "glass"),
        ("hollow", 27, "air"),
        ("outline strict", 26, "dirt"),
        ("keep", 26, "dirt"),
        ("replace dirt", 1, "glass"),
    ] {
        Console::void().run(&format!(
            "setblock 1 1 1 dirt\nmark\nfill 2 2 2 0 0 0 glass {how}\nexpect changed {changed}\nexpect 1 1 1 {middle}"
        ));
    }
}

#[test]
fn strict_only_writes() {
    Console::void().run(
        "setblock 0 9 0 sand strict
         setblock 2 9 0 sand
         tick step 5
         expect 0 9 0 sand
         expect 2 9 0 air",
    );
}

#[test]
fn clone_copies_states_and_data_even_onto_itself() {
    Console::void().run(
        "setblock 0 0 0 chest[facing=east]{Items:[{Slot:3b,id:\"minecraft:apple\",count:2}]}
         setblock 1 0 0 stone
         clone 0 0 0 1 0 0 1 0 0
         expect 1 0 0 chest[facing=east]{Items:[{id:apple,count:2b}]}
         expect 2 0 0 stone",
    );
}

#[test]
fn limits_refuse_at_once_and_admit_what_is_at_them() {
    let mut console = Console::void();
    assert!(console.error("fill -30000000 0 -30000000 30000000 9 30000000 stone").message().contains("1048576"));
    assert!(console.error("fill 0 0 0 127 64 127 air").message().contains("1048576"));
    assert!(console.error("fill 0 0 0 65536 0 0 air").message().contains("4096 chunks"));
    assert!(console.error(&format!("say {}", "x".repeat(MAX_LINE))).message().contains("1 MiB"));
    assert!(console.error(&format!("say {}", "x".repeat(257))).message().contains("256"));
    for x in 0..64 {
        console.run(&format!("watch {x} 0 0\nbreak {x} 9 9"));
    }
    assert!(["watch 64 0 0", "break 0 0 0"].iter().all(|line| console.error(line).message().contains("limit")));
    console.run("watch 63 0 0\nbreak clear");
    console.run(&format!("fill 0 0 0 127 63 127 air strict\nfill 0 0 0 65535 0 0 air strict\nsay {}", "x".repeat(256)));
}

#[test]
fn a_failure_tells_tick_expected_found_and_surroundings() {
    let mut console = Console::void();
    console.run(&format!("{LEVER_AND_LAMP}\nmark\nuse 0 1 0\ntick step 3"));
    let failure = console.failure("expect 2 1 0 redstone_lamp[lit=true]");
    assert_eq!((failure.tick, failure.pos), (3, Some(BlockPos::new(2, 1, 0))));
    assert_eq!(
        [failure.expected, failure.found],
        ["minecraft:redstone_lamp[lit=true]", "minecraft:redstone_lamp[lit=false]"]
    );
    assert!(failure.surroundings.iter().any(|line| line.starts_with("west   1 1 0  repeater[")));

    let failure = console.failure("expect changed 3");
    assert_eq!(failure.found, "1 changed cell");
    assert!(failure.surroundings[0].starts_with("0 1 0  lever["));
    console.run("tick step\nexpect changed 3");
    console.failure("expect 2 1 0 redstone_lamp{Items:[{}]}");
}

#[test]
fn a_cell_that_changes_back_has_not_changed() {
    Console::void().run("mark\nsetblock 100 0 0 stone\nsetblock 0 0 0 stone\nsetblock 0 0 0 air\nexpect changed 1");
}

#[test]
fn what_a_player_cannot_do_is_refused_and_is_no_error() {
    let mut console = Console::void();
    assert!(matches!(console.run("setblock 0 0 0 bedrock\nmine 0 0 0 diamond_pickaxe").outcome, Outcome::Refused));
    assert!(matches!(console.run("place 5 5 5 torch").outcome, Outcome::Refused));
    console.run("expect 0 0 0 bedrock\nplace 1 0 0 torch east\nexpect 1 0 0 wall_torch[facing=east]");
}

#[test]
fn only_questions_have_json() {
    let mut console = Console::void();
    for line in
        ["setblock 0 0 0 stone", "mine 0 0 0 pickaxe", "mark", "expect changed 0", "tick step", "tp 0 0 0", "# no"]
    {
        assert_eq!(console.run(line).json, None, "{line}");
    }
    let cell = console.ask("setblock 0 0 0 oak_log\ninspect 0 0 0");
    for (key, value) in
        [("pos", json!([0, 0, 0])), ("block", json!("minecraft:oak_log[axis=y]")), ("material", json!("wood"))]
    {
        assert_eq!(cell[key], value);
    }
    assert_eq!((&cell["spawn_ok"], &console.ask("inspect 0 1 0")["spawn_ok"]), (&json!(false), &json!(true)));
}

#[test]
fn inspect_reads_signs_and_containers_and_keeps_their_text_text() {
    let mut console = Console::void();
    let reply = console.run(
        "setblock 0 0 0 oak_sign{front_text:{messages:[\"Keep\u{1b}[2J out\",\"\",\"\",\"\"]}} strict\ninspect 0 0 0",
    );
    assert!(reply.text.contains("Keep␛[2J out"), "{}", reply.text);
    let chest = console.ask("setblock 1 0 0 chest{Items:[{Slot:1b,id:\"minecraft:diamond\",count:7}]}\ninspect 1 0 0");
    assert_eq!(chest["items"][0]["count"], 7);
}

#[test]
fn guests_change_nothing_and_remote_viewers_touch_no_files() {
    let mut console = Console::void();
    console.caller.may_use_files = false;
    for line in ["save", "save a.hbw", "save a.scene", "paste a.schem", "paste 0 0 0 a.schem", "log a.jsonl", "reload"]
    {
        assert!(console.error(line).message().contains("files on the server"), "{line}");
    }
    assert!(console.run("setblock 0 0 0 stone").is_shared);
    console.caller.permission = Permission::Inspect;
    for line in ["fill 0 0 0 1 1 1 air", "mine 0 0 0", "use 0 0 0", "tick step", "time set 0", "undo", "break 0 0 0"] {
        assert!(console.error(line).message().contains("guests"), "{line}");
    }
    assert!(!console.run("tp 1 1 1\nsay hello\nwhy 0 0 0\ninspect 0 0 0").is_shared);
}

#[test]
fn guests_who_only_look_can_talk_and_ask_nothing_of_the_world() {
    let mut console = Console::void();
    console.caller.permission = Permission::Look;
    for line in ["find diamond_ore", "inspect 0 0 0", "goto ann", "tp 0 0 0", "only chest", "seed", "log", "undo"] {
        assert!(console.error(line).message().contains("guests can look, move and chat"), "{line}");
    }
    console.run("say hello\ntime\nhelp");
    let open = help().iter().filter(|command| command.right.needs() == Permission::Look);
    assert_eq!(open.filter_map(|command| command.usage.split([' ', '|']).next()).join(" "), "time say help quit");
}

#[test]
fn time_can_be_rewound_and_edits_undone() {
    Console::void().run(&format!(
        "{LEVER_AND_LAMP}
         use 0 1 0
         tick step 10
         tick back 7
         expect 2 1 0 redstone_lamp[lit=false]
         tick goto 4
         expect 2 1 0 redstone_lamp[lit=true]
         setblock 3 0 0 glass
         undo
         expect 3 0 0 stone"
    ));
}

#[test]
fn the_debugger_answers_in_json() {
    let mut console = Console::void();
    console.run(&format!(
        "{LEVER_AND_LAMP}\nwatch 2 1 0\nbreak 2 1 0 becomes redstone_lamp[lit=true]\ntick step 2\nuse 0 1 0"
    ));
    let stop = console.ask("tick step 100");
    assert_eq!((&stop["breakpoint"], &stop["tick"], console.session.sim().tick()), (&json!(1), &json!(6), 6));
    assert_eq!(
        console.ask("watch")["watches"][0]["states"][1],
        json!({ "tick": 6, "block": "minecraft:redstone_lamp[lit=true]" })
    );
    let why = console.ask("why 2 1 0");
    let root = why["causes"].as_array().unwrap().last().unwrap();
    assert_eq!((&root["tick"], &root["pos"]), (&json!(2), &json!([0, 1, 0])));
    assert_eq!(console.ask("select 2 1 0 2 1 0\nlog last 1")["events"][0]["tick"], 6);
    assert_eq!(console.ask("break clear 1\nbreak")["breakpoints"], json!([]));
}

fn completions(line: &str) -> (String, Vec<String>) {
    let around =
        Surroundings { aimed: Some(BlockPos::new(1, 2, 3)), viewers: vec!["grace".into()], ..Surroundings::default() };
    let Completion { span, candidates, .. } = complete(line, line.len(), &Registry::builtin(), &around);
    (line[span].to_owned(), candidates)
}

#[test]
fn completion_follows_the_table_and_the_definitions() {
    for (line, replaced, expected) in [
        ("/setb", "setb", &["setblock"][..]),
        ("tick s", "s", &["schedule", "sprint", "step"]),
        ("inspect ", "", &["1 2 3"]),
        ("why ", "", &["1 2 3", "@e", "@e[type=", "@n", "not"]),
        ("tp g", "g", &["grace"]),
        ("setblock 0 0 0 minecraft:sticky_p", "sticky_p", &["sticky_piston"]),
        ("setblock 0 0 0 icky_pis", "icky_pis", &["sticky_piston"]),
        ("setblock 0 0 0 piston[facing=up,", "", &["extended="]),
        ("expect 0 0 0 air|oak_log[axis=", "", &["x", "y", "z"]),
        ("only stone observ", "observ", &["observer"]),
        ("gamerule doFireTick ", "", &["false", "true"]),
        ("save ", "", &[]),
        ("mark # ti", "", &[]),
    ] {
        assert_eq!(
            completions(line),
            (replaced.to_owned(), expected.iter().map(ToString::to_string).collect()),
            "{line}"
        );
    }
}

#[test]
fn the_manual_lists_every_usage() {
    let manual = include_str!("../../docs/language.md").replace("\\|", "|");
    for command in help() {
        assert!(manual.contains(&format!("`{}`", command.usage)), "{}", command.usage);
    }
}

/// A line that the grammar takes, with awkward values, made by following the table from word to word.
fn line_from(choices: &[prop::sample::Index]) -> String {
    const NUMBERS: &[&str] =
        &["0", "1", "2", "-1", "~", "~1", "3", "319", "-64", "0.5", "^", "30000000", "99999999999999999999"];
    const WORDS: &[&str] = &[
        "stone",
        "water",
        "piston[facing=up]",
        "redstone_block",
        "chest{Items:[{}]}",
        "hopper{Items:1}",
        "moving_piston",
        "tnt",
        "stone{a:[[],[{}]],\"\":1e999,b:[L;]}",
        "rain",
        "pig",
        "hand",
        "piston",
        "noon",
        "doFireTick",
        "false",
        "the_end",
        "é語",
        "a[",
        "{",
        "\"",
        "|",
        "\u{1b}",
    ];
    let mut line = String::new();
    for pair in choices.chunks_exact(2) {
        let slots = next_slots(&syntax::Words::split(&line).all)
            .iter()
            .map(|(slot, _)| *slot)
            .unique_by(|slot| slot.name)
            .collect_vec();
        let Some(slot) = (!slots.is_empty()).then(|| *pair[0].get(&slots)) else { break };
        let keywords = slot.keywords().collect_vec();
        let word: &&str = match slot.name {
            _ if !keywords.is_empty() => pair[1].get(&keywords),
            "N" | "YAW" | "PITCH" | "PRIORITY" => pair[1].get(&NUMBERS[..10]),
            _ if slot.axis().is_some() => pair[1].get(NUMBERS),
            _ => pair[1].get(WORDS),
        };
        line = format!("{line}{word} ");
    }
    line
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn no_script_panics_or_prints_control_codes(script in prop::collection::vec(prop::collection::vec(any::<prop::sample::Index>(), 2..30), 40)) {
        let mut console = Console::void();
        console.caller.may_use_files = false;
        for line in script.iter().map(|choices| line_from(choices)) {
            let shown = console.session.execute(&mut console.caller, &line).map_or_else(|error| error.to_string(), |reply| reply.text);
            prop_assert!(!crate::testing::has_control_codes(&shown), "{line}");
        }
        let folder = tempfile::tempdir().unwrap();
        let world = Some(console.session.save(Some(&folder.path().join("w.hbw"))).unwrap());
        let reopened = Session::open(&Opening { world, ..Opening::default() }).unwrap();
        prop_assert_eq!(reopened.sim().hash(), console.session.sim().hash());
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn no_text_upsets_the_parser_or_completion(start in "(|setblock 0 0 0 chest|only |say )", rest in "[a1 é語~#/|=,:;.'\"\\\\\\[\\]{}-]{0,24}", cursor in 0..60usize) {
        let line = start + &rest;
        let mut console = Console::void();
        let _ = console.session.execute(&mut console.caller, &line);
        let span = complete(&line, cursor, &Registry::builtin(), &Surroundings::default()).span;
        prop_assert!(line.get(span).is_some());
    }
}

#[test]
fn a_box_is_expected_to_hold_some_or_none_of_a_block() {
    let mut console = Console::void();
    console.run("setblock 2 1 2 stone");
    for (line, holds) in [
        ("expect some 0 0 0 3 3 3 stone|dirt", true),
        ("expect some 0 0 0 1 3 3 stone", false),
        ("expect no 0 0 0 1 3 3 stone", true),
        ("expect no 0 0 0 3 3 3 stone", false),
        ("expect 2 1 2 not dirt", true),
        ("expect 2 1 2 not stone", false),
    ] {
        let reply = console.session.execute(&mut console.caller, line).unwrap();
        assert_eq!(matches!(reply.outcome, Outcome::Held), holds, "{line}");
    }
}

#[test]
fn the_selection_stands_for_six_coordinates() {
    let mut console = Console::void();
    assert_eq!(console.error("fill stone").message(), "nothing is selected");
    console.run("select 0 0 0 1 0 1\nfill stone\nexpect no air\nfill selection glass replace stone\nclone 5 0 0");
    console.run("expect 6 0 1 glass\nexpect no selection stone\nbreak selection");
    let labels = console.session.history().edits().map(|edit| edit.label.text.to_string()).collect_vec();
    assert_eq!(labels, ["fill 0 0 0 1 0 1 stone", "fill 0 0 0 1 0 1 glass replace stone", "clone 0 0 0 1 0 1 5 0 0"]);
}

#[test]
fn a_large_edit_is_one_event_that_why_breakpoints_and_undo_understand() {
    let mut console = Console::void();
    console.run("setblock 3 3 3 dirt\nsetblock 4 3 3 stone\nbreak 9 9 9 becomes stone\ntick step");
    assert_eq!(console.ask("fill 0 0 0 16 15 15 stone")["event"]["pos"], json!([9, 9, 9]));
    assert_eq!(console.session.history().log().iter().len(), 3);
    let cause = &console.ask("why 3 3 3")["causes"][0];
    assert_eq!(
        [&cause["tick"], &cause["pos"], &cause["from"]],
        [&json!(1), &json!([3, 3, 3]), &json!("minecraft:dirt")]
    );
    assert_eq!(console.ask("why 4 3 3")["causes"][0]["tick"], 0);
    console.run("break clear\ntick step\nsetblock 0 0 0 glass\nundo\nundo\nexpect 3 3 3 dirt\nexpect 16 15 15 air\nexpect 4 3 3 stone");
    assert_eq!(console.ask("why 5 5 5")["causes"][0]["rule"], "undo");
    console.run("redo\nexpect 3 3 3 stone\nredo\nexpect 0 0 0 glass\nundo\nsetblock 1 1 1 air");
    assert!(matches!(console.run("redo").outcome, Outcome::Refused));
}

#[test]
fn an_unknown_item_in_a_command_is_a_mistake_unless_it_is_a_mods() {
    let mut console = Console::void();
    console.run("setblock 0 0 0 chest{Items:[{Slot:0b,id:'create:cogwheel',count:2}]}");
    for (line, meant) in [
        ("item replace block 0 0 0 container.1 with dimond", "diamond"),
        ("item replace block 0 0 0 container.1 with bow[custom_nme=a]", "custom_name"),
        ("setblock 0 1 0 chest{Items:[{Slot:0b,id:'minecraft:dimond'}]}", "diamond"),
        ("data merge block 0 0 0 {Items:[{id:shulker_box,components:{container:[{item:{id:elitra}}]}}]}", "elytra"),
        ("give bone_mael", "bone_meal"),
        ("use 0 0 0 bukket", "bucket"),
    ] {
        let error = console.session.execute(&mut console.caller, line).unwrap_err();
        assert_eq!(error.advice(), Some(&*format!("did you mean `{meant}`?")), "{line}");
    }
}
