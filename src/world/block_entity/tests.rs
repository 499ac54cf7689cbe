use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::block::Registry;

const BLOCKS: &str = "chest oak_sign comparator moving_piston hopper furnace campfire brewing_stand crafter jukebox \
    lectern chiseled_bookshelf decorated_pot oak_shelf stone create:depot";
const KEYS: &str = "id Items CustomName Text1 OutputSignal blockState facing extending source progress TransferCooldown \
    lit_time_remaining BurnTime lit_total_time cooking_time_spent CookTime CookTimeTotal CookingTimes BrewTime Fuel \
    disabled_slots RecordItem ticks_since_song_started Book Page last_interacted_slot item modded";
const INNER_KEYS: &str = "id count Count Slot slot item Damage tag components Name Properties";

fn word(words: &'static str) -> impl Strategy<Value = String> {
    select(words.split_whitespace().collect::<Vec<_>>()).prop_map(str::to_owned)
}

fn plain_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        (-2..30_i8).prop_map(Value::Byte),
        any::<i16>().prop_map(Value::Short),
        prop_oneof![-1..70, any::<i32>()].prop_map(Value::Int),
        any::<i64>().prop_map(Value::Long),
        (0..3_u8).prop_map(|halves| Value::Float(f32::from(halves) / 2.0)),
        word("minecraft:stone stone minecraft:air mod:gear").prop_map(Value::String),
        prop::collection::vec(0..10, 0..5).prop_map(|numbers| Value::IntArray(fastnbt::IntArray::new(numbers))),
    ]
}

/// Mostly as the game writes them in some era, and sometimes with any tag wrong.
fn stack() -> impl Strategy<Value = Value> {
    let count = prop_oneof![
        (0..70).prop_map(|count| ("count", Value::Int(count))),
        (0..70_i8).prop_map(|count| ("Count", Value::Byte(count)))
    ];
    let inner = prop::collection::hash_map(word(INNER_KEYS), plain_value(), 0..2).prop_map(Value::Compound);
    let odd = prop::collection::hash_map(word(INNER_KEYS), prop_oneof![plain_value(), inner], 0..2);
    (word("minecraft:stone minecraft:bow mod:gear"), count, prop::option::of(0..6_i8), odd).prop_map(
        |(name, count, slot, odd)| {
            let usual =
                [("id", Value::String(name)), count].into_iter().chain(slot.map(|at| ("Slot", Value::Byte(at))));
            Value::Compound(usual.map(|(key, value)| (key.to_owned(), value)).chain(odd).collect())
        },
    )
}

fn tags() -> impl Strategy<Value = Compound> {
    let stacks = || prop::collection::vec(stack(), 0..4).prop_map(Value::List);
    let any =
        prop::collection::hash_map(word(KEYS), prop_oneof![3 => plain_value(), 1 => stack(), 1 => stacks()], 0..16);
    (prop::option::of(stacks()), any)
        .prop_map(|(items, any)| items.map(|items| ("Items".to_owned(), items)).into_iter().chain(any).collect())
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_block_entity_is_written_back_equal(block in word(BLOCKS), tags in tags(), other in tags()) {
        let registry = Registry::builtin();
        let state = &registry[registry.named(&block)];
        let mut entity = BlockEntity::from_nbt(tags.clone(), state);
        prop_assert_eq!(entity.to_nbt(), tags);

        // What a rule changes survives a save too.
        let other = BlockEntity::from_nbt(other, state);
        entity.items.set(0, other.items.get(0).cloned());
        if !matches!(entity.data, BlockData::Plain | BlockData::Sign(_)) {
            entity.data = other.data;
        }
        for written in [entity.to_nbt(), entity.to_full_nbt()] {
            let again = BlockEntity::from_nbt(written, state);
            prop_assert_eq!((&again.items, &again.data), (&entity.items, &entity.data));
        }
    }
}

#[test]
fn an_old_furnace_is_understood_and_keeps_its_spelling() {
    let registry = Registry::builtin();
    let tags = |text| crate::snbt::parse(text).unwrap();
    let old = tags("{BurnTime:40s,CookTime:7s,Items:[{Slot:1b,id:'minecraft:coal',Count:2b}],Lock:'key'}");
    let mut entity = BlockEntity::from_nbt(old, &registry[registry.named("furnace")]);
    assert_eq!(entity.data, BlockData::Furnace(Furnace { burn_left: 40, cooked: 7, ..Furnace::default() }));
    assert_eq!(entity.items.take(1, 2), Some(Stack::of("coal", 2)));
    entity.data = BlockData::Furnace(Furnace { burn_left: 39, ..Furnace::default() });
    let now = tags("{BurnTime:39s,CookTime:0s,Lock:'key',Items:[],lit_total_time:0s,cooking_total_time:0s}");
    assert_eq!(entity.to_full_nbt(), now);
}
