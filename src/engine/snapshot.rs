//! One moment of a running world, for viewers to read at their own pace.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::audit::DimensionReader;
use crate::block::{BlockState, Registry};
use crate::debug::{EventLog, Points};
use crate::geom::{BlockBox, BlockPos, Pose};
use crate::render::Meshes;
use crate::session::{ChunkPolicy, Clock, Loader, OtherDimensions, Saving, Session};
use crate::sim::Simulation;
use crate::survey::Survey;
use crate::world::{ChunkSource, World};

/// One dimension at one moment. It shares its cells with the session, and never changes.
#[derive(Clone)]
pub struct Snapshot {
    /// Changes when the world is replaced as a whole, as by another dimension.
    pub epoch: u64,
    pub title: Arc<str>,
    pub dimensions: Arc<[String]>,
    /// Where a viewer starts in this epoch.
    pub start: Pose,
    /// What the void held when this epoch began.
    pub built: Option<BlockBox>,
    /// Whether the engine started in another dimension.
    pub has_travelled: bool,
    pub source: Arc<dyn ChunkSource>,
    pub loader: Loader,
    pub other_dimensions: OtherDimensions,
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
    pub saving: Saving,
    /// The viewers in this dimension.
    pub visitors: Vec<Visitor>,
    /// Those in the others.
    pub elsewhere: Vec<Visitor>,
}

/// A viewer, as the others see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Visitor {
    pub name: Arc<str>,
    pub dimension: String,
    pub pose: Pose,
    /// Guests have none: they press no plate and pick nothing up.
    pub has_body: bool,
}

impl Snapshot {
    /// The session as it is now. What `last` has that still fits it, such as its meshes, is kept.
    pub fn of(session: &mut Session, last: Option<&Self>, visitors: Vec<Visitor>) -> Self {
        let has_travelled = last.is_some_and(|last| last.has_travelled);
        let (visitors, elsewhere) =
            visitors.into_iter().partition(|visitor| visitor.dimension == session.dimension().name);
        let last = last.filter(|last| last.epoch == session.epoch());
        let survey = last.filter(|last| Arc::ptr_eq(last.registry(), session.registry())).map(|last| &last.survey);
        Self {
            epoch: session.epoch(),
            title: session.title().into(),
            dimensions: last.map_or_else(|| session.dimensions().into(), |last| Arc::clone(&last.dimensions)),
            start: last.map_or_else(|| session.start(), |last| last.start),
            built: last.map_or_else(|| built(session), |last| last.built),
            has_travelled,
            source: Arc::clone(session.source()),
            loader: session.loader(),
            other_dimensions: session.other_dimensions(),
            survey: survey.map_or_else(|| session.survey(), Survey::clone),
            meshes: last.map_or_else(|| Arc::new(Meshes::new()), |last| Arc::clone(&last.meshes)),
            world: session.world(),
            sim: session.sim().clone(),
            log: session.history().log().clone(),
            points: session.history().points().clone(),
            span: session.history().span(),
            clock: session.clock(),
            saving: session.saving(),
            visitors,
            elsewhere,
        }
    }

    pub fn registry(&self) -> &Arc<Registry> {
        self.sim.registry()
    }

    /// For questions about the whole dimension.
    pub fn reader(&self) -> DimensionReader {
        DimensionReader::new(Arc::clone(self.registry()), self.loader.clone(), self.world.clone())
    }

    /// `None` where no chunk is loaded.
    pub fn state(&self, pos: BlockPos) -> Option<&BlockState> {
        Some(&self.registry()[self.world.block(pos)?])
    }

    /// The box of a structure file, if that is what is open.
    pub fn structure(&self) -> Option<BlockBox> {
        self.world.is_void().then(|| self.source.bounds()).flatten()
    }

    /// What a map of a build should frame for a viewer at `pos`. `None` in a save or an endless world.
    pub fn build_near(&self, pos: BlockPos) -> Option<BlockBox> {
        const NEAR: i32 = 256;
        // The survey knows of later edits, but only by whole chunks.
        let surveyed = || self.source.archive().is_none().then(|| self.survey.bounds()).flatten();
        self.built.filter(|built| built.grown(NEAR).contains(pos)).or_else(surveyed)
    }

    pub fn is_rewound(&self) -> bool {
        self.sim.tick() < *self.span.end()
    }
}

/// A structure knows its own box, which saves looking at every cell.
fn built(session: &Session) -> Option<BlockBox> {
    (session.chunk_policy() == ChunkPolicy::Everything)
        .then(|| session.source().bounds().or_else(|| session.built()))
        .flatten()
}
