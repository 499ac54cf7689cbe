//! Block definitions, packs, textures, and the registry of block states.

/// A block state's place in the registry's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateId(u16);

impl StateId {
    pub const AIR: Self = Self(0);
}

/// Every block state in use.
pub struct Registry;
