//! Side tables by state id that fill as they are read.

use std::sync::OnceLock;

use super::StateId;

const PAGE: usize = 256;

type Page<T> = Box<[OnceLock<T>]>;

/// A value for each state, worked out on first use. Reading one that is there takes no lock.
pub struct StateCache<T> {
    pages: Box<[OnceLock<Page<T>>; PAGE]>,
}

impl<T> StateCache<T> {
    pub fn new() -> Self {
        Self { pages: Box::new([const { OnceLock::new() }; PAGE]) }
    }

    /// The value for `id`. `make` runs once for each id, and must not ask this cache for the same one.
    #[inline]
    pub fn get(&self, id: StateId, make: impl FnOnce() -> T) -> &T {
        let page = self.pages[id.index() / PAGE].get_or_init(|| (0..PAGE).map(|_| OnceLock::new()).collect());
        page[id.index() % PAGE].get_or_init(make)
    }

    /// The value for `id`, if it has been worked out.
    pub(super) fn peek(&self, id: StateId) -> Option<&T> {
        self.pages[id.index() / PAGE].get()?[id.index() % PAGE].get()
    }
}

impl<T> Default for StateCache<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> std::fmt::Debug for StateCache<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("StateCache").finish_non_exhaustive()
    }
}
