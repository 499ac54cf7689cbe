//! Signs and containers of every age.

use crate::world::contents::Contents;
use crate::world::holdings::Words;

fn read(snbt: &str) -> Contents {
    Contents::of(&fastsnbt::from_str(&snbt.lines().map(str::trim).collect::<String>()).unwrap())
}

#[test]
fn signs_of_every_age_read_alike() {
    for snbt in [
        r#"{Text1:"§4Keep",Text2:"out",Text3:"",Text4:""}"#,
        r#"{Text1:'"Keep"',Text2:'{"text":"o","extra":[{"text":"u","bold":true},"t"]}',Text3:'""',Text4:"null"}"#,
        r#"{Text1:'{"text":"Keep"}',Text2:"out",Text3:"",Text4:""}"#,
        r#"{front_text:{messages:['"Keep"','["o","ut"]','""','""']},back_text:{messages:['""','""','""','""']}}"#,
        r#"{front_text:{messages:["Keep","out","",""]}}"#,
        r#"{front_text:{messages:[{text:"Keep",color:"red"},{"":"out"},{"":""},{"":""}]}}"#,
    ] {
        assert_eq!(read(snbt).lines(), ["front: Keep / out"], "{snbt}");
    }
}

#[test]
fn plain_text_that_looks_like_json_is_kept() {
    assert_eq!(
        read(r#"{Text1:'"Home"',Text2:"[1]",Text3:"null",Text4:"42"}"#).sign.unwrap().label(),
        r#""Home" / [1] / null / 42"#
    );
}

#[test]
fn containers_list_what_is_inside_what_they_hold() {
    let old = r#"{CustomName:'{"text":"Loot"}',Items:[{Slot:3b,id:"minecraft:shulker_box",Count:1b,tag:{display:{Name:'"Kit"'},
        BlockEntityTag:{Items:[{Slot:5b,id:"minecraft:elytra",Count:1b}]}}},{Slot:0b,id:"minecraft:dirt",Count:64b}]}"#;
    let new = r#"{CustomName:"Loot",Items:[{Slot:0b,id:"minecraft:dirt",count:64},{Slot:3b,id:"minecraft:shulker_box",components:
        {"minecraft:custom_name":{text:"Kit"},"minecraft:container":[{slot:5,item:{id:"minecraft:elytra",count:1}}]}}]}"#;
    for contents in [read(old), read(new)] {
        assert_eq!(
            contents.lines(),
            ["named \"Loot\"", "slot 0: 64 dirt", "slot 3: 1 shulker_box \"Kit\"", "  slot 5: 1 elytra"]
        );
        assert_eq!(contents.summary(None), "\"Loot\", 64 dirt, 1 elytra (1 in shulker_box), 1 shulker_box (\"Kit\")");
        assert_eq!(contents.summary(Some(&Words::new("ELYTRA"))), "\"Loot\", 1 elytra (1 in shulker_box)");
    }
}

#[test]
fn an_unopened_chest_names_its_loot() {
    assert_eq!(
        read(r#"{LootTable:"minecraft:chests/igloo_chest"}"#).lines(),
        ["unopened loot: minecraft:chests/igloo_chest"]
    );
}

#[test]
fn an_old_spawn_egg_is_named_after_its_creature() {
    use crate::import::legacy::{ForgeIds, rename_items};
    for (fields, name) in [
        ("id:383s,Damage:50s", "creeper_spawn_egg"),
        (r#"id:"minecraft:spawn_egg",tag:{EntityTag:{id:"PigZombie"}}"#, "zombified_piglin_spawn_egg"),
        (r#"id:"minecraft:spawn_egg",tag:{EntityTag:{id:"minecraft:llama"}}"#, "llama_spawn_egg"),
        ("id:383s,Damage:0s", "spawn_egg"),
    ] {
        let mut stack = crate::snbt::parse(&format!("{{{fields},Count:1b}}")).unwrap();
        rename_items(&mut stack, ForgeIds::none());
        assert_eq!(stack["id"].as_str(), Some(&*format!("minecraft:{name}")));
    }
}
