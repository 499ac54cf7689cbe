//! Listing a build's parts, and finding a fault with and without a good copy.

use serde_json::{Value, json};

use crate::support::Home;

/// A lever that lights the lamp at 8 1 0 through dust and a repeater.
const LINE: &str = "\
fill 0 0 0 8 0 0 stone
setblock 0 1 0 lever[face=floor]
fill 1 1 0 7 1 0 redstone_wire
setblock 4 1 0 repeater[facing=west]
setblock 8 1 0 redstone_lamp
";
const FLIP: &str = "use 0 1 0\ntick step 10\n";

fn last_json(text: &str) -> Value {
    serde_json::from_str(text.lines().last().unwrap_or_default()).unwrap_or_else(|_| panic!("no JSON in: {text}"))
}

/// The answer to a script's last question.
fn ask(script: &str) -> Value {
    let outcome = Home::new().run(&["run", "--json"], script);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    last_json(&outcome.out)
}

#[test]
fn parts_counts_what_a_player_would_place() {
    for (blocks, items) in [
        (&["piston[extended=true]", "piston_head"][..], json!({ "minecraft:piston": 1 })),
        (&["redstone_wire", "tripwire"], json!({ "minecraft:redstone": 1, "minecraft:string": 1 })),
        (&["oak_slab[type=double]", "oak_slab[type=top]"], json!({ "minecraft:oak_slab": 3 })),
        (&["oak_door[half=lower]", "oak_door[half=upper]"], json!({ "minecraft:oak_door": 1 })),
        (&["red_bed[part=foot]", "red_bed[part=head]"], json!({ "minecraft:red_bed": 1 })),
        (&["redstone_wall_torch", "redstone_torch"], json!({ "minecraft:redstone_torch": 2 })),
        (&["water", "water[level=3]", "fire"], json!({ "minecraft:water_bucket": 1 })),
        (&["candle[candles=3]", "snow[layers=5]"], json!({ "minecraft:candle": 3, "minecraft:snow": 5 })),
        (&["vine[north=true,up=true]", "mushroom_stem"], json!({ "minecraft:vine": 2, "minecraft:mushroom_stem": 1 })),
        (&["potted_poppy"], json!({ "minecraft:poppy": 1, "minecraft:flower_pot": 1 })),
        (&["wheat[age=7]", "farmland"], json!({ "minecraft:wheat_seeds": 1, "minecraft:dirt": 1 })),
    ] {
        let lines: Vec<_> = (0..).zip(blocks).map(|(x, block)| format!("setblock {x} 0 0 {block} strict\n")).collect();
        assert_eq!(ask(&(lines.concat() + "parts"))["items"], items, "{blocks:?}");
    }
}

#[test]
fn parts_gives_stacks_keeps_to_its_box_and_says_what_it_left_out() {
    let home = Home::new();
    home.write(
        "yard.scene",
        "fill -16 0 0 15 15 15 stone
         setblock 0 16 0 chest[waterlogged=true]{Items:[{Slot:0b,id:egg,count:16},{Slot:1b,id:egg,count:2}]} strict
         summon hopper_minecart 2 16 0
         summon pig 4 16 0",
    );
    let whole = home.run(&["parts", "yard.scene", "--contents"], "");
    assert!(whole.out.contains("8192  stone            128 x 64\n") && whole.out.contains("1 x 16 + 2"), "{whole:?}");
    assert!(whole.err.contains("waterlogged blocks: 1") && whole.err.contains("creatures: 1"), "{whole:?}");
    let boxed = home.run(&["parts", "yard.scene", "--box", "-1,0,0,2,16,1", "--csv"], "");
    let rows =
        "item,count,stacks,rest\nminecraft:stone,128,2,0\nminecraft:chest,1,0,1\nminecraft:hopper_minecart,1,1,0\n";
    assert_eq!(boxed.out, rows);
    for (arguments, message) in [
        (&["parts", "--seed", "1"][..], "--box"),
        (&["parts", "yard.scene", "--box", "0,0,0,9000,0,9000"], "16384 chunks"),
    ] {
        let refused = home.run(arguments, "");
        assert!(refused.status == Some(2) && refused.err.contains(message), "{refused:?}");
    }
}

#[test]
fn against_names_the_difference_that_matters_among_harmless_ones() {
    let home = Home::new();
    home.write("good.scene", LINE);
    home.write("painted.scene", format!("{LINE}fill 3 0 0 5 0 0 red_wool"));
    home.write("bad.scene", format!("{LINE}fill 3 0 0 5 0 0 red_wool\nsetblock 4 1 0 repeater[facing=west,delay=3]"));
    let parted = home.run(&["run", "bad.scene", "--against", "good.scene", "--json"], FLIP);
    let report = last_json(&parted.out);
    assert_eq!((parted.status, &report["tick"], &report["pos"]), (Some(1), &json!(2), &json!([5, 1, 0])));
    assert_eq!(report["differences"][0], json!([4, 1, 0]));
    assert_eq!(report["differences"].as_array().unwrap().len(), 4);
    assert_eq!(home.run(&["run", "painted.scene", "--against", "good.scene"], FLIP).status, Some(0));
}

#[test]
fn why_names_a_fault_with_no_good_copy() {
    let bus = "bus add a 0 1 0 0 1 0 1\nbus set a 1\nsetblock 9 9 9 stone\ntick step 10\n";
    let turned = "setblock 4 1 0 repeater[facing=east]\n";
    for (fault, trigger, cell) in [
        ("setblock 2 1 0 air\n", FLIP, [2, 1, 0]),
        (turned, FLIP, [4, 1, 0]),
        (turned, bus, [4, 1, 0]),
        // The lever was flipped first, and the repair was botched.
        ("setblock 4 1 0 air\n", &format!("{FLIP}{turned}tick step 10\n"), [4, 1, 0]),
    ] {
        let answer = ask(&format!("{LINE}{fault}tick step 10\n{trigger}why 8 1 0"));
        assert_eq!(answer["trace"]["suspects"][0]["pos"], json!(cell), "{fault}{trigger}{answer:#}");
    }
}

#[test]
fn why_names_a_torch_that_stands_on_the_floor_and_not_on_the_wall() {
    let inverter = "setblock 4 1 0 stone\nsetblock 5 1 0 redstone_torch\ntick step 10\n";
    let answer = ask(&format!("{LINE}{inverter}{FLIP}why 8 1 0"));
    let suspect = &answer["trace"]["suspects"][0];
    assert!(suspect["text"].to_string().contains("redstone wall torch facing east in place of"), "{answer:#}");
}

#[test]
fn why_not_does_not_say_that_a_cell_which_changed_ignored_its_signal() {
    assert_eq!(ask(&format!("{LINE}{FLIP}why not 8 1 0"))["trace"]["stopped"], json!([]));
}

#[test]
fn why_finds_the_lever_that_was_placed_last_and_never_used() {
    let answer = ask(&format!("{LINE}setblock 0 1 0 air\nsetblock 0 1 0 lever[face=floor]\nwhy 8 1 0"));
    let stop = &answer["trace"]["stopped"][0];
    assert!(stop["pos"] == json!([0, 1, 0]) && stop["text"].to_string().contains("not been used"), "{answer:#}");
}

#[test]
fn why_says_what_locks_a_hopper() {
    let answer = ask("setblock 0 0 0 hopper
         setblock 1 0 0 redstone_block
         setblock 0 1 0 hopper[facing=east]
         setblock 0 2 0 chest{Items:[{Slot:0b,id:egg,count:7}]}
         tick step 30
         why 0 0 0");
    let text = answer["trace"]["stopped"][0]["text"].to_string();
    assert!(text.contains("the redstone block at 1 0 0 keeps the hopper locked"), "{answer:#}");
}

#[test]
fn a_chain_tells_a_line_of_dust_once_and_follows_items() {
    let causes = ask(&format!("{LINE}{FLIP}{FLIP}why 8 1 0"))["causes"].take();
    assert_eq!(causes[1]["text"], "a line of 3 dust from 5 1 0 lost its power");
    assert_eq!(causes.as_array().unwrap().len(), 5, "{causes:#}");
    let chest = ask("setblock 0 0 0 chest
         setblock 0 1 0 hopper{Items:[{Slot:0b,id:egg,count:8}]}
         tick step 70
         why 0 0 0");
    assert_eq!(chest["causes"][0]["text"], "received 1 egg from the hopper at 0 1 0");
    assert_eq!(chest["events_since_change"], 8);
}
