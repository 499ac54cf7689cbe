//! Moves typed fields out of NBT and back, so that what was read and not changed is written back equal.
//!
//! A type lists its fields once, in a function that calls [`Tags::field`] for each, and that list serves for reading
//! and for writing. Reading removes a tag only if writing the field would give it back. Every other tag stays in the
//! compound, which the owner keeps and later writes into.

use fastnbt::Value;

use super::{Inventory, Stack};
use crate::nbt::Compound;

/// A typed value that one tag holds.
pub trait Field: PartialEq + Sized {
    /// The value when the tag is absent or makes no sense. Only an inventory looks at `self`, for its size.
    fn absent(&self) -> Self;
    fn read(&self, tag: &Value) -> Option<Self>;
    /// `None` leaves the tag out.
    fn write(&self) -> Option<Value>;
}

/// A compound that fields are being read from or written to.
pub struct Tags<'a> {
    tags: &'a mut Compound,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    /// Writes the fields that the tags do not already give.
    Write,
    /// Also writes those that go without saying, as the game does.
    WriteAll,
}

impl<'a> Tags<'a> {
    pub fn new(tags: &'a mut Compound, mode: Mode) -> Self {
        Self { tags, mode }
    }

    /// Reads or writes one field. `keys` has today's name for its tag, and then any older ones.
    pub fn field<T: Field>(&mut self, keys: &[&str], value: &mut T) {
        let present = keys.iter().find_map(|key| Some((*key, self.tags.get(*key)?)));
        let key = present.map_or(keys[0], |(key, _)| key);
        let held = present.and_then(|(_, tag)| value.read(tag)).unwrap_or_else(|| value.absent());
        if self.mode == Mode::Read {
            let is_only_name = keys[1..].iter().all(|older| !self.tags.contains_key(*older));
            if is_only_name && held != value.absent() && held.write().as_ref() == present.map(|(_, tag)| tag) {
                self.tags.remove(key);
            }
            *value = held;
        } else if held != *value || self.mode == Mode::WriteAll && present.is_none() {
            match value.write() {
                Some(tag) => self.tags.insert(key.to_owned(), tag),
                None => self.tags.remove(key),
            };
        }
    }
}

macro_rules! number_fields {
    ($($number:ty: $tag:ident),*) => {$(
        impl Field for $number {
            fn absent(&self) -> Self {
                0
            }

            fn read(&self, tag: &Value) -> Option<Self> {
                Self::try_from(tag.as_i64()?.clamp(Self::MIN.into(), Self::MAX.into())).ok()
            }

            fn write(&self) -> Option<Value> {
                Some(Value::$tag(*self))
            }
        }
    )*};
}

number_fields!(i8: Byte, i16: Short, i32: Int, i64: Long);

impl Field for f32 {
    fn absent(&self) -> Self {
        0.0
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        tag.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
    }

    fn write(&self) -> Option<Value> {
        Some(Value::Float(*self))
    }
}

impl Field for bool {
    fn absent(&self) -> Self {
        false
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        tag.as_i64().map(|number| number != 0)
    }

    fn write(&self) -> Option<Value> {
        Some(Value::Byte((*self).into()))
    }
}

/// A field that may be left out.
impl<T: Field + Default> Field for Option<T> {
    fn absent(&self) -> Self {
        None
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        Some(T::default().read(tag))
    }

    fn write(&self) -> Option<Value> {
        self.as_ref()?.write()
    }
}

impl Field for Option<Stack> {
    fn absent(&self) -> Self {
        None
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        compound(tag).map(Stack::from_nbt)
    }

    fn write(&self) -> Option<Value> {
        Some(Value::Compound(self.as_ref()?.to_nbt()))
    }
}

impl Field for Inventory {
    fn absent(&self) -> Self {
        Self::new(self.size())
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        Some(Self::from_nbt(tag, self.size()))
    }

    fn write(&self) -> Option<Value> {
        Some(self.to_nbt())
    }
}

pub fn compound(value: &Value) -> Option<&Compound> {
    if let Value::Compound(fields) = value { Some(fields) } else { None }
}

pub fn list(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

/// The tag at the end of a path of compounds.
pub fn at<'a>(tags: &'a Compound, path: &[&str]) -> Option<&'a Value> {
    let (last, above) = path.split_last()?;
    above.iter().try_fold(tags, |tags, key| compound(tags.get(*key)?))?.get(*last)
}
