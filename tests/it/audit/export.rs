//! Taking a box out of a world.

use serde_json::json;

use super::save::{Save, V1_20_4, V1_21_5, read_nbt};
use super::{fields, hoard, json_lines, run};
use crate::support::{Home, shared};

const FORMATS: [&str; 3] = ["schem", "litematic", "nbt"];

#[test]
fn an_export_opens_again_as_it_was() {
    let home = Home::new();
    // Enough states for indices of two bytes, and of bits that straddle longs.
    let blocks = (0..150).map(|at| {
        format!(
            "setblock {} 0 {} note_block[note={},instrument={}] strict\n",
            at % 19,
            at / 19,
            at % 25,
            ["harp", "bass", "bell", "flute", "hat", "snare"][at / 25]
        )
    });
    home.write("a.scene", blocks.collect::<String>() + "setblock 3 2 3 chest{Items:[{Slot:4b,id:elytra,count:1}]}");
    for format in FORMATS {
        assert_eq!(fields(&home, &format!("export a.scene -o a.{format}"), &["size"]), json!([[[19, 3, 8]]]));
        assert_eq!(run(&home, &format!("diff a.scene a.{format} --all")).out, "No changes\n", "{format}");
        assert!(read_nbt(&home, &format!("a.{format}")).contains("\"minecraft:chest\""), "{format}");
    }
}

#[test]
fn the_version_is_true_to_the_data_and_a_schematic_remembers_its_place() {
    let home = Home::new();
    let ticks = "block_ticks:[{x:-19,y:1,z:36,i:'minecraft:repeater',t:3,p:-1}]";
    let save =
        Save::new(3465).block([-20, 1, 35], &hoard()).block([-19, 1, 35], "grass").block([-19, 1, 36], "repeater");
    save.entity([-18, 1, 36], "boat", 1, "Type:birch").chunk([-2, 2], ticks).write(&home, "w");
    for format in FORMATS {
        assert_eq!(
            json_lines(&home, &format!("export w --box -18,2,37,-20,0,35 -o a.{format}"))[0]["data_version"],
            3465
        );
        let file = read_nbt(&home, &format!("a.{format}"));
        for part in ["DataVersion:3465", "minecraft:grass\"", "Count:1b", "\"minecraft:boat\"", "Type:\"birch\""] {
            assert!(file.contains(part), "{part} in {file}");
        }
        assert_eq!(
            fields(&home, &format!("find a.{format} --item elytra"), &["pos", "count"]),
            json!([[[0, 1, 0], 28]])
        );
        assert_eq!(fields(&home, &format!("find a.{format} --entity boat"), &["pos"]), json!([[[2, 1, 1]]]));
    }
    assert!(read_nbt(&home, "a.schem").contains("Offset:[I;-20,0,35]"));
    assert!(
        read_nbt(&home, "a.litematic")
            .contains("{Block:\"minecraft:repeater\",Priority:-1,SubTick:0L,Time:3,x:1,y:1,z:1}")
    );

    let script = "setblock -18 1 35 dirt_path\nsetblock -18 2 35 short_grass strict\nsetblock -18 1 37 barrel{Items:[{Slot:0b,id:turtle_scute,count:2}]}\n\
                  select -18 1 35 -18 2 37\nsave edited.schem";
    assert_eq!(home.run(&["run", "w"], script).status, Some(0));
    let file = read_nbt(&home, "edited.schem");
    assert!(file.contains("{Count:2b,Slot:0b,id:\"minecraft:scute\"}") && !file.contains("short_grass"), "{file}");
}

#[test]
fn a_stack_of_another_era_is_laid_out_as_the_files_version_has_it() {
    let home = Home::new();
    let tagged = r#"{Count:1b,id:"minecraft:bow",tag:{Damage:3,Enchantments:[{id:"minecraft:mending",lvl:1s}],display:{Name:'{"text":"Bo"}'}}}"#;
    let modern = r#"{components:{"minecraft:custom_name":"Bo","minecraft:damage":3,"minecraft:enchantments":{"minecraft:mending":1}},count:1,id:"minecraft:bow"}"#;
    let plain = |stack: &str| halfblock::snbt::write(&halfblock::snbt::parse(stack).unwrap());
    for (version, given, written) in [(V1_20_4, modern, tagged), (V1_21_5, tagged, modern)] {
        Save::new(version).chunk([0, 0], "").write(&home, "w");
        let script = format!("setblock 0 1 0 decorated_pot{{item:{given}}}\nselect 0 1 0 0 1 0\nsave a.nbt replace");
        let outcome = home.run(&["run", "w"], &script);
        let file = read_nbt(&home, "a.nbt");
        assert!(file.contains(&plain(written)) && !outcome.err.contains("converted"), "{file} {outcome:?}");
    }
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let home = Home::new();
    Save::new(V1_20_4).chunk([0, 0], "").write(&home, "w");
    let precious = home.write("a.schem", "precious");
    assert!(run(&home, "export w --box 0,0,0,1,1,1 -o a.schem").err.contains("--force"));
    assert!(home.run(&["run", "w"], "select 0 0 0 1 1 1\nsave a.schem").err.contains("replace"));
    for call in
        ["export w -o b.schem", "export w --box 0,0,0,999,999,999 -o b.schem", "export w --box 99,0,0,99,0,0 -o b.nbt"]
    {
        assert_eq!(run(&home, call).status, Some(2), "{call}");
    }
    assert_eq!(std::fs::read(&precious).unwrap(), b"precious");
    assert_eq!(home.run(&["run", "w"], "select 0 0 0 1 1 1\nsave a.schem replace").status, Some(0));
    assert_eq!(run(&home, "export w --box 0,0,0,1,1,1 -o a.schem --force").status, Some(0));
    assert!(run(&home, "export a.schem -o a.schem --force").err.contains("never written"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_samples_survive_every_format() {
    let home = Home::new();
    for sample in ["smallhouse1.schem", "4x4_sliding_door.litematic", "viking-house1.schematic", "example.nbt"] {
        let path = shared("samples/structures").join(sample);
        for file in FORMATS.map(|format| format!("a.{format}")) {
            home.run(&["export", path.to_str().unwrap(), "-o", &file, "--force"], "");
            assert_eq!(
                home.run(&["diff", path.to_str().unwrap(), &file], "").out,
                "No changes\n",
                "{sample} as {file}"
            );
        }
    }
}
