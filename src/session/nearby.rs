//! Questions about the land round a viewer.

use itertools::Itertools;

use super::{ChunkPolicy, Session};
use crate::block::short;
use crate::debug::entity_limit;
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, Pose, cell_of};
use crate::sim::unsimulated_near;
use crate::text::Diagnostic;

/// How far from the viewer "nearby" reaches, in blocks.
const NEARBY: i32 = 48;
const KINDS_NAMED: usize = 5;

impl Session {
    /// In another program's world, tells which blocks and entities near `pose` will not act as they do in the game.
    pub fn warn_of_unsimulated(&mut self, pose: Pose) {
        self.warn_of_unsimulated_near(cell_of(pose.feet()));
    }

    pub(super) fn warn_of_unsimulated_near(&mut self, pos: BlockPos) {
        if !self.is_imported() {
            return;
        }
        // A structure is seen from afar, and all of it counts.
        let (centre, radius) = match self.source().bounds().filter(|_| self.chunk_policy() == ChunkPolicy::Everything) {
            Some(bounds) => (cell_of(bounds.aabb().center()), bounds.size().max_element() / 2 + NEARBY),
            None => (pos, NEARBY),
        };
        let (world, area) = (self.cells(), BlockBox::cell(centre).grown(radius));
        let blocks = unsimulated_near(&world, self.registry(), centre, radius);
        let chunks =
            world.chunks().map(|(pos, _)| pos).filter(|pos| area.grown(15).contains(pos.origin().with_y(centre.y)));
        let entities = chunks.filter_map(|pos| world.chunk(pos)).flat_map(|chunk| chunk.entities.iter());
        let entities = entities.flat_map(Entity::with_riders).filter(|entity| area.contains(entity.cell()));
        let (mobs, others): (Vec<_>, Vec<_>) =
            entities.filter(|entity| entity_limit(entity).is_some()).partition(|entity| entity.living().is_some());
        let kinds = |entities: Vec<&Entity>| {
            let counts = entities.into_iter().counts_by(|entity| entity.kind.name().to_owned());
            counts.into_iter().sorted_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0))).collect()
        };
        let lists = [
            tally("blocks", blocks.into_iter().map(|kind| (kind.name, kind.count)).collect()),
            tally("entities", kinds(others)),
            tally("the minds of mobs, which fall and are pushed but do not think", kinds(mobs)),
        ];
        let found = lists.into_iter().flatten().join("; ");
        self.notify((!found.is_empty()).then(|| Diagnostic::warning(format!("not simulated nearby: {found}"))));
    }

    /// A box round every block in the void, or `None` if it is empty or this is another kind of world.
    pub fn built(&self) -> Option<BlockBox> {
        let world = Some(self.sim().world()).filter(|_| self.chunk_policy() == ChunkPolicy::Everything)?;
        super::cells::filled(world, None).map(|(pos, _)| BlockBox::cell(pos)).reduce(BlockBox::union)
    }

    /// Whether the loaded chunks, if there are any, hold nothing but air.
    pub fn is_blank(&self) -> bool {
        super::cells::filled(self.sim().world(), None).next().is_none()
    }
}

/// `blocks: 2 beacon, 1 jukebox`.
fn tally(what: &str, kinds: Vec<(String, usize)>) -> Option<String> {
    let more = (kinds.len() > KINDS_NAMED).then(|| format!("and {} more kinds", kinds.len() - KINDS_NAMED));
    let named = kinds.into_iter().take(KINDS_NAMED).map(|(name, count)| format!("{count} {}", short(&name)));
    Some(named.chain(more).join(", ")).filter(|list| !list.is_empty()).map(|list| format!("{what}: {list}"))
}
