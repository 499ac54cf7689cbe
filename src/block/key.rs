//! Reading and changing a state's properties by typed key, through tables that are made once for each state and block.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use super::prop::LISTED;
use super::state::Values;
use super::{BlockState, Property, Registry, StateId};
use crate::geom::{Axis, Direction};

const NO_CODE: u8 = u8::MAX;

/// A property's name together with the type of its values. [`prop`](super::prop) has the game's.
#[derive(Clone, Copy, Debug)]
pub struct Key<T> {
    name: &'static str,
    /// Its place in every state's table of values, if it has one.
    column: Option<u8>,
    value: PhantomData<T>,
}

impl<T> Key<T> {
    /// A property that the game does not have, which is looked up by its name each time.
    pub const fn new(name: &'static str) -> Self {
        Self { name, column: None, value: PhantomData }
    }

    pub(super) const fn listed(name: &'static str, column: u8) -> Self {
        Self { name, column: Some(column), value: PhantomData }
    }

    pub const fn name(&self) -> &'static str {
        self.name
    }
}

/// A type that a property's values can have. It prints and parses as the game's word, and fits in a byte.
pub trait PropertyValue: Copy + Display + FromStr {
    /// What a block without the property reads as.
    const ABSENT: Self;

    fn code(self) -> u8;
    fn from_code(code: u8) -> Self;
}

macro_rules! property_value {
    ($type:ty, $absent:expr, |$code:ident| $from_code:expr) => {
        impl PropertyValue for $type {
            const ABSENT: Self = $absent;

            fn code(self) -> u8 {
                self as u8
            }

            fn from_code($code: u8) -> Self {
                $from_code
            }
        }
    };
}

impl PropertyValue for bool {
    const ABSENT: Self = false;

    fn code(self) -> u8 {
        self.into()
    }

    fn from_code(code: u8) -> Self {
        code != 0
    }
}

property_value!(u8, 0, |code| code);
property_value!(Axis, Axis::Y, |code| Axis::ALL[usize::from(code)]);
property_value!(Direction, Direction::Up, |code| Direction::ALL[usize::from(code)]);

/// A key with its type erased, from which the tables are made.
pub(super) struct Listed {
    pub name: &'static str,
    pub code: fn(&str) -> Option<u8>,
}

pub(super) fn code_of<T: PropertyValue>(word: &str) -> Option<u8> {
    word.parse().ok().map(T::code)
}

fn keys_named(name: &str) -> impl Iterator<Item = (usize, &'static Listed)> {
    LISTED.iter().enumerate().filter(move |(_, key)| key.name == name)
}

/// A state's value for each listed key.
#[derive(Debug)]
pub(super) struct Codes([u8; LISTED.len()]);

impl Codes {
    pub fn of(values: &Values) -> Self {
        let mut codes = [NO_CODE; LISTED.len()];
        for (name, word) in values {
            for (column, key) in keys_named(name) {
                codes[column] = (key.code)(word).unwrap_or(NO_CODE);
            }
        }
        Self(codes)
    }
}

/// A block's states are numbered with one digit for each property. This is the digit that one key stands for.
#[derive(Debug)]
pub(super) struct Digit {
    column: u8,
    /// What each value adds to the state's number, by its code.
    amounts: [Option<u16>; 32],
}

pub(super) fn digits(properties: &[Property]) -> Box<[Digit]> {
    let (mut digits, mut weight) = (Vec::new(), 1);
    for property in properties.iter().rev() {
        for (column, key) in keys_named(&property.name) {
            let mut amounts = [None; 32];
            for (index, word) in property.values.iter().enumerate() {
                if let Some(amount) = (key.code)(word).and_then(|code| amounts.get_mut(usize::from(code))) {
                    *amount = u16::try_from(index * weight).ok();
                }
            }
            if amounts.iter().any(Option::is_some) {
                digits.push(Digit { column: column as u8, amounts });
            }
        }
        weight *= property.values.len();
    }
    digits.into()
}

impl BlockState {
    /// The property's value, or [`PropertyValue::ABSENT`] if the block does not have it.
    #[inline]
    pub fn value<T: PropertyValue>(&self, key: Key<T>) -> T {
        self.try_value(key).unwrap_or(T::ABSENT)
    }

    #[inline]
    pub fn try_value<T: PropertyValue>(&self, key: Key<T>) -> Option<T> {
        match key.column {
            Some(column) => Some(self.codes.0[usize::from(column)]).filter(|&code| code != NO_CODE).map(T::from_code),
            None => self.get(key.name)?.parse().ok(),
        }
    }

    pub fn has<T: PropertyValue>(&self, key: Key<T>) -> bool {
        self.try_value(key).is_some()
    }

    /// The number of the state that has `new` in place of `old`, if the block declares both states.
    fn renumbered(&self, column: u8, old: u8, new: u8) -> Option<usize> {
        let digit = self.block.digits.iter().find(|digit| digit.column == column)?;
        let amount = |code: u8| digit.amounts.get(usize::from(code)).copied()?.map(usize::from);
        Some(self.combination? + amount(new)? - amount(old)?)
    }
}

impl Registry {
    /// The state with one property changed. A block that has no such property stays as it is.
    #[inline]
    pub fn with_value<T: PropertyValue>(&self, id: StateId, key: Key<T>, value: T) -> StateId {
        let state = &self[id];
        let number = match state.try_value(key) {
            Some(old) if old.code() == value.code() => return id,
            Some(old) => key.column.and_then(|column| state.renumbered(column, old.code(), value.code())),
            // A file may have given the property a value that it cannot have.
            None if state.combination.is_none() && self[state.block.default_state].has(key) => None,
            None => return id,
        };
        match number {
            Some(number) => self.combined(&state.block, number),
            None => self.with(id, key.name, &value.to_string()),
        }
    }
}

/// Some of a block's properties as the fields of a struct, which [`properties!`] declares.
pub trait Properties: Copy {
    fn read(state: &BlockState) -> Self;
    /// The state with these values, and its other properties as they were.
    fn write(self, state: StateId, registry: &Registry) -> StateId;
}

/// Declares a struct whose fields are properties: `struct Bulb { lit: bool = LIT }`.
macro_rules! properties {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty = $key:expr),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $name {
            $($(#[$field_meta])* $visibility $field: $type),+
        }

        impl $crate::block::Properties for $name {
            #[inline]
            fn read(state: &$crate::block::BlockState) -> Self {
                Self { $($field: state.value($key)),+ }
            }

            #[inline]
            fn write(self, state: $crate::block::StateId, registry: &$crate::block::Registry) -> $crate::block::StateId {
                $(let state = registry.with_value(state, $key, self.$field);)+
                state
            }
        }
    };
}
pub(crate) use properties;

#[cfg(test)]
mod tests {
    use super::super::prop::{AGE, DOUBLE_HALF, DoubleHalf, HALF, Half, POWERED};
    use super::*;

    #[test]
    fn every_listed_key_changes_a_state_as_its_name_does() {
        let registry = Registry::builtin();
        let mut used = [false; LISTED.len()];
        for block in registry.blocks() {
            let state = &registry[block.default_state];
            for property in &block.properties {
                for (word, (column, key)) in itertools::iproduct!(&*property.values, LISTED.iter().enumerate()) {
                    let Some(code) = (key.name == &*property.name).then(|| (key.code)(word)).flatten() else {
                        continue;
                    };
                    let old = state.codes.0[column];
                    if let Some(number) = state.renumbered(column as u8, old, code) {
                        assert_eq!(registry.combined(block, number), registry.with(state.id, key.name, word));
                        used[column] = true;
                    }
                }
            }
        }
        let unused: Vec<_> = LISTED.iter().zip(used).filter(|(_, used)| !used).map(|(key, _)| key.name).collect();
        assert_eq!(unused, [""; 0]);
    }

    #[test]
    fn a_key_reads_only_its_own_kind_of_value() {
        let registry = Registry::builtin();
        let door = registry.parse("oak_door[half=upper]").unwrap();
        assert_eq!(registry[door].try_value(DOUBLE_HALF), Some(DoubleHalf::Upper));
        assert_eq!((registry[door].try_value(HALF), registry[door].value(AGE)), (None, 0));
        assert_eq!(registry.with_value(door, HALF, Half::Top), door);
        let powered = registry.with_value(door, Key::new("powered"), true);
        assert!(registry[powered].value(POWERED));
    }
}
