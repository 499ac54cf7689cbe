//! Opens what a command works on, and tells its warnings.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::note;
use super::options::Common;
use crate::block::Registry;
use crate::session::{Fallback, Opening, Session};

/// Opens a world that nobody watches, and prints its warnings.
pub fn open(world: Option<&Path>, common: &Common) -> Result<Session> {
    let mut session = Session::open(&Opening { fallback: Fallback::Void, ..common.opening(world) })?;
    warn(&mut session);
    Ok(session)
}

/// Opens another copy of a world, in the same dimension, and has it run beside `session`.
pub fn open_beside(world: &Path, session: &mut Session, common: &Common) -> Result<()> {
    let (registry, dimension) = (Some(Arc::clone(session.registry())), Some(session.dimension().name.clone()));
    // A scene must have got as far in both, and a live one plays as time passes.
    let (live, usual) = (session.is_live(), common.opening(Some(world)));
    let other = Session::open(&Opening { registry, dimension, live, read_only: live || usual.read_only, ..usual })?;
    Ok(session.run_beside(&other)?)
}

pub fn warn(session: &mut Session) {
    session.take_notices().into_iter().for_each(note);
}

/// The definitions in force, with the packs' warnings told.
pub fn definitions(common: &Common) -> Result<Registry> {
    let registry = Registry::load(&common.packs)?;
    registry.warnings().iter().for_each(note);
    Ok(registry)
}
