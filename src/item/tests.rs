use super::*;
use crate::nbt::Compound;

fn tags(text: &str) -> Compound {
    fastsnbt::from_str(text).unwrap()
}

fn stack(text: &str) -> Stack {
    Stack::from_nbt(&tags(text)).unwrap()
}

#[test]
fn a_stack_of_any_era_is_understood_and_written_back_equal() {
    for (text, shown) in [
        (r#"{id:"minecraft:stone",count:3}"#, "3 stone"),
        (r#"{id:"stone"}"#, "1 stone"),
        (r#"{id:"minecraft:stone",Count:3b,Damage:0s,tag:{}}"#, "3 stone"),
        (r#"{id:"minecraft:bow",Count:1b,tag:{display:{Name:'{"text":"Twang"}'}}}"#, "1 bow \"Twang\""),
        (r#"{id:"minecraft:bow",count:1,components:{"minecraft:custom_name":"Twang"}}"#, "1 bow \"Twang\""),
        (r#"{id:"minecraft:potion",Count:1b,tag:{Potion:"minecraft:water"}}"#, "1 potion (water)"),
        (r#"{id:"create:cogwheel",Count:9b,ForgeCaps:{a:1}}"#, "9 create:cogwheel"),
        ("{id:4095s,Count:2b,Damage:7s}", "2 legacy:item_4095"),
    ] {
        assert_eq!(stack(text).to_string(), shown);
        assert_eq!(stack(text).to_nbt(), tags(text));
        assert_eq!(Stack::from_nbt(&stack(text).with_count(5).to_nbt()), Some(stack(text).with_count(5)));
    }
    assert_eq!(Stack::from_nbt(&tags(r#"{id:"minecraft:air",count:1}"#)), None);
}

#[test]
fn only_like_items_share_a_slot() {
    let (items, mut inventory) = (Items::builtin(), Inventory::new(3));
    assert_eq!(inventory.add(&stack(r#"{id:"egg",Count:10b,Damage:0s}"#), items), 10);
    assert_eq!(inventory.add(&stack(r#"{id:"egg",components:{custom_name:"Humpty"}}"#), items), 1);
    assert_eq!(inventory.add(&Stack::of("egg", 30), items), 22);
    let shown: Vec<_> = inventory.stacks().map(|(_, stack)| stack.to_string()).collect();
    assert_eq!(shown, ["16 egg", "1 egg \"Humpty\"", "16 egg"]);
    assert_eq!(inventory.signal(items), 10);
    assert_eq!(
        Stack::of("shulker_box", 1).with_contents(&inventory).contents(),
        inventory.into_stacks().collect::<Vec<_>>()
    );
}

#[test]
fn the_built_in_facts_name_only_the_games_items() {
    let items = Items::builtin();
    assert_eq!(items.iter().find(|item| item.row().is_none()), None);
    let fuel = |name| items.facts(&Item::named(name)).fuel;
    assert_eq!(["coal", "oak_slab", "crimson_planks", "oak_hanging_sign"].map(fuel), [1600, 150, 0, 800]);
    assert_eq!(items.entity_of(&Item::named("pig_spawn_egg")), "pig");
}

#[test]
fn a_pack_adds_items_and_is_told_its_mistakes() {
    let mut items = Items::builtin().clone();
    items.read("items.toml", "[[item]]\nnames = 'peat *_wool'\nfuel = 900\n").unwrap();
    assert_eq!(items.facts(&items.find("peat").unwrap()).fuel, 900);
    assert_eq!(items.facts(&Item::named("red_wool")).fuel, 900);
    for (text, message) in [("stack_size = 0", "items.toml:3: a stack's size"), ("fule = 1", "unknown field `fule`")] {
        let error = items.read("items.toml", &format!("[[item]]\nnames = 'peat'\n{text}")).unwrap_err().summary();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_first_releases_tables_change_nothing_in_a_pack() {
    let mut items = Items::builtin().clone();
    let tables = "[stack_size]\n1 = 'stone'\n[disc_signal]\n1 = 'music_disc_13'\n[compost_percent]\n100 = 'cake'";
    items.read("items.toml", tables).unwrap();
    assert_eq!(items.facts(&Item::named("stone")).stack_size, 64);
}

fn craft(items: &Items, grid: &str) -> Option<String> {
    let grid: Vec<_> = grid.split_whitespace().map(|name| (name != "-").then(|| Stack::of(name, 1))).collect();
    items.recipes().crafted(&grid).map(|stack| stack.to_string())
}

#[test]
fn a_shape_may_be_moved_mirrored_and_of_mixed_woods() {
    for (grid, made) in [
        ("- - -  - - oak_planks  - - birch_planks", Some("4 stick")),
        ("diamond diamond -  diamond stick -  - stick -", Some("1 diamond_axe")),
        ("diamond diamond -  stick diamond -  stick - -", Some("1 diamond_axe")),
        ("- leather -  paper - paper  - - paper", Some("1 book")),
        ("- - -  - stripped_cherry_wood -  - - -", Some("4 cherry_planks")),
        ("stick - -  - coal -  - - -", None),
        ("- - -  - - -  - - -", None),
    ] {
        assert_eq!(craft(Items::builtin(), grid).as_deref(), made, "{grid}");
    }
}

#[test]
fn a_pack_adds_recipes_and_cookers() {
    let mut items = Items::builtin().clone();
    let text = "cookers.kiln = { ticks = 5, like = 'smoker' }\n\
        [[cooking]]\ninput = '*_wool'\nresult = 'string'\nin = 'kiln'\n\
        [[crafting]]\nshape = ['', ' a']\nkey.a = 'dirt'\nresult = 'diamond'\n";
    items.read_recipes(&[("recipes.toml", text)]).unwrap();
    let cooked = |block, item| {
        let recipes = items.recipes();
        recipes.cooked(recipes.cooker(block, "furnace"), &Item::named(item)).map(|recipe| recipe.result.to_string())
    };
    assert_eq!(cooked("kiln", "red_wool").unwrap(), "1 string");
    assert_eq!(cooked("kiln", "cod").unwrap(), "1 cooked_cod");
    assert_eq!([cooked("furnace", "red_wool"), cooked("blast_furnace", "cod")], [None, None]);
    assert_eq!(craft(&items, "dirt").unwrap(), "1 diamond");
    let error =
        items.read_recipes(&[("recipes.toml", "\n[[cooking]]\ninput = 'sandd'\nresult = 'glass'")]).unwrap_err();
    assert_eq!(error.summary(), "recipes.toml:2: unknown item `sandd`; did you mean `sand`?");
}

#[test]
fn a_tool_wears_in_the_form_of_its_era_and_by_its_own_limit() {
    let items = Items::builtin();
    let worn = |text| Stack::from_nbt(&crate::snbt::parse(text).unwrap()).unwrap().worn(items);
    let old = worn("{id:shears,Count:1b,tag:{Damage:4}}").unwrap();
    assert_eq!((old.damage(), old.component("damage")), (5, None));
    assert_eq!(worn("{id:shears,count:1,components:{max_damage:5,damage:4}}"), None);
}
