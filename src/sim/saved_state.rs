//! What components keep for the whole world, beside the cells.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Context, Simulation, all_components};

/// Data that a component keeps, such as the list of blocks in motion. It is copied into keyframes and saved with the world.
pub(super) trait SavedState: Any + Clone + Default + Send + Sync {
    /// Its name in the world file.
    const KEY: &'static str;
    /// Its form in the world file, in which blocks go by name and lists are in a fixed order.
    type Saved: Serialize + DeserializeOwned;

    fn save(&self, world: &Context) -> Self::Saved;
    fn load(saved: Self::Saved, world: &mut Context) -> Self;
}

trait AnyState: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn AnyState>;
}

impl<T: SavedState> AnyState for T {
    fn boxed_clone(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }
}

/// How to make, save and load one type of [`SavedState`].
#[derive(Clone, Copy)]
pub(super) struct StateCodec {
    key: &'static str,
    new: fn() -> (TypeId, Box<dyn AnyState>),
    check: fn(&Value) -> serde_json::Result<()>,
    save: fn(&Context) -> Value,
    load: fn(&mut Context, Option<&Value>),
}

impl StateCodec {
    pub const fn of<T: SavedState>() -> Self {
        Self {
            key: T::KEY,
            new: || (TypeId::of::<T>(), Box::new(T::default())),
            check: |value| T::Saved::deserialize(value).map(drop),
            save: |world| serde_json::to_value(world.saved::<T>().save(world)).expect("its keys are strings"),
            load: |world, value| {
                let saved = value.and_then(|value| T::Saved::deserialize(value).ok());
                *world.saved_mut() = saved.map(|saved| T::load(saved, world)).unwrap_or_default();
            },
        }
    }
}

fn codecs() -> impl Iterator<Item = StateCodec> {
    all_components().filter_map(|component| component.saved_state)
}

/// One value of each registered [`SavedState`].
pub(super) struct SavedStates(Vec<(TypeId, Box<dyn AnyState>)>);

impl SavedStates {
    #[inline]
    pub fn get<T: SavedState>(&self) -> &T {
        let found = self.0.iter().find(|(kind, _)| *kind == TypeId::of::<T>());
        found.and_then(|(_, state)| (&**state as &dyn Any).downcast_ref()).expect("its component is `saving` it")
    }

    #[inline]
    pub fn get_mut<T: SavedState>(&mut self) -> &mut T {
        let found = self.0.iter_mut().find(|(kind, _)| *kind == TypeId::of::<T>());
        found
            .and_then(|(_, state)| (&mut **state as &mut dyn Any).downcast_mut())
            .expect("its component is `saving` it")
    }
}

impl Default for SavedStates {
    fn default() -> Self {
        Self(codecs().map(|codec| (codec.new)()).collect())
    }
}

impl Clone for SavedStates {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|(kind, state)| (*kind, state.boxed_clone())).collect())
    }
}

/// The components' entries in the world file. Reading them fails if one is malformed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub(super) struct Entries(BTreeMap<String, Value>);

impl TryFrom<BTreeMap<String, Value>> for Entries {
    type Error = serde_json::Error;

    fn try_from(entries: BTreeMap<String, Value>) -> serde_json::Result<Self> {
        codecs().try_for_each(|codec| entries.get(codec.key).map_or(Ok(()), codec.check))?;
        Ok(Self(entries))
    }
}

impl Simulation {
    pub(super) fn save_components(&self) -> Entries {
        Entries(
            codecs()
                .map(|codec| (codec.key.to_owned(), (codec.save)(self)))
                .filter(|(_, value)| !value.is_null())
                .collect(),
        )
    }

    pub(super) fn load_components(&mut self, entries: &Entries) {
        codecs().for_each(|codec| (codec.load)(self, entries.0.get(codec.key)));
    }
}
