//! Reading the dimensions that are not the current one, without opening them.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::base::BaseWorld;
use super::{Loader, Session};
use crate::block::Registry;
use crate::store::SavedDimension;
use crate::world::World;

/// All of a world's dimensions but one, at one moment. It is cheap to take, and can go to any thread.
#[derive(Clone)]
pub struct OtherDimensions {
    base: Arc<BaseWorld>,
    registry: Arc<Registry>,
    open: BTreeMap<String, (Loader, World)>,
    closed: BTreeMap<String, SavedDimension>,
}

impl OtherDimensions {
    /// The loader of the dimension with this full name, and those of its chunks that are in memory.
    pub fn read(&self, name: &str) -> Result<(Loader, World)> {
        if let Some(open) = self.open.get(name) {
            return Ok(open.clone());
        }
        let source = self.base.source(Some(name), &self.closed.keys().cloned().collect::<Vec<_>>())?;
        let (world, saved) = (source.empty_world(), self.closed.get(name).cloned().unwrap_or_default());
        Ok((Loader::new(source, Arc::clone(&self.registry), saved.patches), world))
    }
}

impl Session {
    pub fn other_dimensions(&self) -> OtherDimensions {
        let open = self.others.iter().map(|(name, open)| (name.clone(), (open.loader.clone(), open.history.world())));
        OtherDimensions {
            base: Arc::clone(&self.base),
            registry: Arc::clone(self.registry()),
            open: open.collect(),
            closed: self.closed.clone(),
        }
    }
}
