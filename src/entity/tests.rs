use fastnbt::Value;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::block::Registry;

fn tags(snbt: &str) -> Compound {
    crate::snbt::parse(snbt).unwrap()
}

fn read(snbt: &str) -> Entity {
    Entity::from_nbt(upgraded(tags(snbt)), &Registry::builtin()).unwrap()
}

#[test]
fn every_row_of_the_table_names_a_kind() {
    let rows: toml::Table = include_str!("../../data/entities/kinds.toml").parse().unwrap();
    let is_listed = |pattern: &str| EntityKind::all().any(|it| kind::lists(pattern, it.short_name()));
    let patterns = rows.keys().filter(|row| !["renamed", "paintings"].contains(&row.as_str()));
    let renamed = rows["renamed"].as_table().unwrap().values().filter_map(toml::Value::as_str);
    let strays = patterns.flat_map(|row| row.split(' ')).chain(renamed).filter(|it| !is_listed(it)).collect_vec();
    assert_eq!(strays, [""; 0]);
}

#[test]
fn old_ids_get_todays_names() {
    for (old, name) in [
        ("{id:PigZombie}", "minecraft:zombified_piglin"),
        ("{id:XPOrb}", "minecraft:experience_orb"),
        ("{id:MinecartTNT}", "minecraft:tnt_minecart"),
        ("{id:Minecart,Type:1}", "minecraft:chest_minecart"),
        ("{id:EntityHorse,Type:2}", "minecraft:mule"),
        ("{id:Skeleton,SkeletonType:1b}", "minecraft:wither_skeleton"),
        ("{id:'minecraft:villager_golem'}", "minecraft:iron_golem"),
        ("{id:'minecraft:chest_boat',Type:bamboo}", "minecraft:bamboo_chest_raft"),
        ("{id:Boat}", "minecraft:oak_boat"),
        ("{id:'create:Seat'}", "create:Seat"),
    ] {
        assert_eq!(read(old).kind.name(), name, "{old}");
    }
}

#[test]
fn an_old_rider_is_put_on_its_vehicle() {
    let spider = read("{id:Skeleton,Pos:[1d,2d,3d],Riding:{id:Spider}}");
    let stack = spider.with_riders().map(|entity| (entity.kind.short_name(), entity.pos.z)).collect_vec();
    assert_eq!(stack, [("spider", 3.0), ("skeleton", 3.0)]);
}

#[test]
#[expect(clippy::float_cmp, reason = "rounded to f32, the sizes are exact")]
fn sizes_follow_the_data() {
    let size = |snbt| read(snbt).bounds().size().as_vec3().to_array();
    assert_eq!(size("{id:zombie,IsBaby:1b}"), [0.3, 0.975, 0.3]);
    assert_eq!(size("{id:slime,Size:3}"), [2.08; 3]);
    assert_eq!(size("{id:item_frame,Facing:4b}"), [0.0625, 0.75, 0.75]);
    assert_eq!(size("{id:Painting,Motive:DonkeyKong,Facing:2b}"), [4.0, 3.0, 0.0625]);
}

#[test]
fn everything_that_is_held_is_listed() {
    let held =
        |snbt| read(snbt).stacks().iter().map(|stack| format!("{} {}", stack.count, stack.item.short())).join(", ");
    assert_eq!(held("{id:item,Item:{id:coal,count:3}}"), "3 coal");
    assert_eq!(held("{id:chest_minecart,Items:[{Slot:4b,id:rail,Count:2b}]}"), "2 rail");
    assert_eq!(held("{id:zombie,equipment:{head:{id:elytra},mainhand:{id:stick}}}"), "1 elytra, 1 stick");
    assert_eq!(held("{id:zombie,HandItems:[{},{id:bow,Count:1b}]}"), "1 bow");
}

#[test]
fn a_change_is_written_over_the_tags_that_ride_along() {
    let mut frame = read("{id:item_frame,Pos:[0.5d,1.5d,0.1d],Facing:3b,Item:{id:map},Tags:[a]}");
    let EntityData::Hanging(hanging) = &mut frame.data else { panic!("a frame hangs") };
    (hanging.item, hanging.rotation) = (None, 3);
    let expected = "{id:'minecraft:item_frame',Pos:[0.5d,1.5d,0.1d],Facing:3b,ItemRotation:3b,Tags:[a]}";
    assert_eq!(frame.to_nbt(&Registry::builtin()), tags(expected));
}

#[test]
fn a_cart_whose_speed_is_not_a_number_stays_so_when_it_is_moved_and_saved() {
    let (registry, mut saved) = (Registry::builtin(), tags("{id:minecart}"));
    saved.insert("Motion".to_owned(), Value::List([0.5, 0.0, f64::NAN].map(Value::Double).into()));
    let mut cart = Entity::from_nbt(saved, &registry).unwrap();
    cart.translate(DVec3::X);
    let again = Entity::from_nbt(cart.to_nbt(&registry), &registry).unwrap();
    assert!(again.is_nan_cart() && (again.pos, again.motion) == (DVec3::X, DVec3::ZERO));
}

#[test]
fn our_own_files_keep_ids_and_progress() {
    let registry = Registry::builtin();
    let mut cart = read("{id:minecart,Passengers:[{id:pig}]}");
    (cart.id, cart.riders[0].id) = (EntityId(7), EntityId(8));
    cart.riders[0].progress = Progress {
        ticks: 9,
        asleep_since: Some(1 << 40),
        snag: Some(Snag::Web),
        in_water: true,
        wander: Some(Wander { east: 0.6, south: -0.8, walking: 3 }),
        ..Progress::default()
    };
    let entities = Entities::from_iter([cart]);
    assert_eq!(Entities::from_saved(entities.to_saved(&registry), &registry), entities);
}

#[test]
fn a_search_finds_riders_with_their_vehicle() {
    let mut cart = read("{id:minecart,Pos:[0.5d,15.5d,0.5d],Passengers:[{id:blaze}]}");
    cart.seat_riders();
    let entities = Entities::from_iter([cart, Entity::of("cow", DVec3::new(9.0, 17.0, 0.5))]);
    let mut found = Vec::new();
    entities.search(Aabb::UNIT.moved(DVec3::Y * 17.0), Groups::LIVING, &mut |root, entity| {
        found.push((root.kind.short_name(), entity.kind.short_name()));
    });
    assert_eq!(found, [("minecart", "blaze")]);
}

/// Any value, but most often one of a shape that the game gives some tag.
fn any_value() -> impl Strategy<Value = Value> {
    let stack = (0..30_i8, "stone|minecraft:bow|minecraft:air|mod:gem", any::<i8>(), any::<bool>()).prop_map(
        |(slot, id, count, is_old)| {
            let count = if is_old { format!("Count:{count}b,tag:{{a:1}}") } else { format!("count:{count}") };
            Value::Compound(tags(&format!("{{Slot:{slot}b,id:'{id}',{count}}}")))
        },
    );
    prop_oneof![
        any::<i8>().prop_map(Value::Byte),
        any::<i16>().prop_map(Value::Short),
        any::<i64>().prop_map(Value::Long),
        (-1e4..1e4_f32).prop_map(Value::Float),
        "[a-z{\"]{0,6}".prop_map(Value::String),
        prop::collection::vec((-20.0..20.0).prop_map(Value::Double), 0..4).prop_map(Value::List),
        Just(Value::Compound(tags("{Name:'minecraft:oak_log',Properties:{axis:x}}"))),
        stack.clone(),
        prop::collection::vec(stack, 0..4).prop_map(Value::List),
    ]
}

fn any_entity() -> impl Strategy<Value = Compound> {
    const KEYS: &str = "Pos|Motion|Rotation|OnGround|NoGravity|Health|CustomName|Items|Item|Age|PickupDelay|BlockState|\
        Time|DropItem|fuse|Fuse|block_state|explosion_power|Enabled|Fuel|PushX|inGround|life|Facing|facing|TileX|\
        ItemRotation|variant|NoAI|Sheared|Fire|Invulnerable|Size|Type|Passengers|Riding|UUID|[a-z]{1,4}";
    let today =
        EntityKind::all().map(|kind| kind.name().to_owned()).unique_by(|name| EntityKind::named(name).behaviour as u8);
    let others = ["chest_minecart", "Minecart", "Boat", "FallingSand", "mod:thing"].map(str::to_owned);
    let ids = prop::sample::select(today.chain(others).collect_vec());
    let lone = (ids, prop::collection::hash_map(KEYS, any_value(), 0..14)).prop_map(|(id, mut tags)| {
        tags.insert("id".to_owned(), id.into());
        tags
    });
    let lone = lone.boxed();
    (lone.clone(), prop::collection::vec(lone.prop_map(Value::Compound), 0..3)).prop_map(|(mut tags, riders)| {
        tags.extend((!riders.is_empty()).then(|| ("Passengers".to_owned(), Value::List(riders))));
        tags
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 400,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_entity_read_and_written_back_is_equal(tags in any_entity()) {
        let registry = Registry::builtin();
        let mut entity = Entity::from_nbt(tags.clone(), &registry).unwrap();
        prop_assert_eq!(entity.to_nbt(&registry), tags);

        entity.translate(DVec3::new(3.25, -1.0, 0.0));
        entity.motion = DVec3::splat(0.1);
        let again = Entity::from_nbt(entity.to_nbt(&registry), &registry).unwrap();
        for (was, is) in entity.with_riders().zip_eq(again.with_riders()) {
            prop_assert_eq!((was.pos, was.motion, &was.data, &was.inventory), (is.pos, is.motion, &is.data, &is.inventory));
        }
    }
}
