//! One moment of a running world, for viewers to read at their own pace.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::block::{BlockState, Registry};
use crate::command::{Clock, Session};
use crate::debug::{EventLog, Points};
use crate::geom::{BlockPos, Pose};
use crate::render::Meshes;
use crate::sim::Simulation;
use crate::survey::Survey;
use crate::world::{ChunkSource, World};

#[derive(Clone)]
pub struct Snapshot {
    /// Changes when the world is replaced as a whole, as by another dimension.
    pub epoch: u64,
    pub dimensions: Arc<[String]>,
    /// Where a viewer starts in this epoch.
    pub start: Pose,
    pub source: Arc<dyn ChunkSource>,
    pub survey: Survey,
    pub meshes: Arc<Meshes>,

    pub sim: Simulation,
    /// The simulation's cells and, in the past, the chunks that were loaded since.
    pub world: World,
    pub log: EventLog,
    pub points: Points,
    /// The ticks that the history holds.
    pub span: RangeInclusive<u64>,
    pub clock: Clock,
    pub has_unsaved_edits: bool,
    pub visitors: Vec<Visitor>,
}

/// A viewer, as the others see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Visitor {
    pub name: Arc<str>,
    pub pose: Pose,
    /// Guests have none: they press no plate and pick nothing up.
    pub has_body: bool,
}

impl Snapshot {
    pub fn first(session: &mut Session) -> Self {
        Self {
            epoch: session.epoch(),
            dimensions: session.dimensions().into(),
            start: session.start(),
            source: Arc::clone(session.source()),
            survey: session.survey(),
            meshes: Arc::new(Meshes::new()),
            world: session.world(),
            sim: session.sim().clone(),
            log: session.history().log().clone(),
            points: session.history().points().clone(),
            span: session.history().span(),
            clock: session.clock(),
            has_unsaved_edits: session.has_unsaved_edits(),
            visitors: Vec::new(),
        }
    }

    /// The session as it is now, keeping the meshes and the survey while they still fit it.
    pub(super) fn next(&self, session: &mut Session, visitors: Vec<Visitor>) -> Self {
        if self.epoch != session.epoch() {
            return Self { visitors, ..Self::first(session) };
        }
        let is_redefined = !Arc::ptr_eq(self.registry(), session.registry());
        Self {
            epoch: self.epoch,
            dimensions: Arc::clone(&self.dimensions),
            start: self.start,
            source: Arc::clone(&self.source),
            survey: if is_redefined { session.survey() } else { self.survey.clone() },
            meshes: Arc::clone(&self.meshes),
            world: session.world(),
            sim: session.sim().clone(),
            log: session.history().log().clone(),
            points: session.history().points().clone(),
            span: session.history().span(),
            clock: session.clock(),
            has_unsaved_edits: session.has_unsaved_edits(),
            visitors,
        }
    }

    pub fn registry(&self) -> &Arc<Registry> {
        self.sim.registry()
    }

    /// `None` where no chunk is loaded.
    pub fn state(&self, pos: BlockPos) -> Option<&BlockState> {
        Some(&self.registry()[self.world.block(pos)?])
    }

    pub fn is_rewound(&self) -> bool {
        self.sim.tick() < *self.span.end()
    }
}
