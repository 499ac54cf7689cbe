//! Questions about the land round a viewer.

use itertools::Itertools;
use serde_json::json;

use super::Session;
use crate::block::{Pattern, StateId};
use crate::command::Reply;
use crate::geom::{BlockBox, BlockPos, Pose, cell_of, spaced};
use crate::sim::unsimulated_near;
use crate::text::Diagnostic;
use crate::world::{CELL_COUNT, cell_offset};

/// How far from the viewer "nearby" reaches, in blocks.
const NEARBY: i32 = 48;
const KINDS_NAMED: usize = 8;
/// How far a script's `find` looks, in blocks, and how many matches it tells.
const SEARCHED: i32 = 128;
const MATCHES_TOLD: usize = 100;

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
        let (centre, radius) = match self.source().bounds().filter(|_| self.stage.is_void()) {
            Some(bounds) => (cell_of(bounds.aabb().center()), bounds.size().max_element() / 2 + NEARBY),
            None => (pos, NEARBY),
        };
        let (world, area) = (self.cells(), BlockBox::cell(centre).grown(radius));
        let blocks = unsimulated_near(&world, self.registry(), centre, radius);
        let chunks =
            world.chunks().map(|(pos, _)| pos).filter(|pos| area.grown(15).contains(pos.origin().with_y(centre.y)));
        let entities = chunks.flat_map(|pos| self.source().entities(pos)).filter(|(_, pos)| area.contains(*pos));
        let entities = entities.counts_by(|(id, _)| id).into_iter().sorted();
        let lists = [
            tally("blocks", blocks.into_iter().map(|kind| (kind.name, kind.count)).collect()),
            tally("entities", entities.collect()),
        ];
        let found = lists.into_iter().flatten().join("; ");
        self.notify((!found.is_empty()).then(|| Diagnostic::warning(format!("not simulated nearby: {found}"))));
    }

    /// Answers `find` for a script: the nearest matches round `pose`, edits included.
    pub fn find_nearby(&mut self, pattern: &Pattern, pose: Pose) -> Reply {
        let centre = cell_of(pose.feet());
        self.load(BlockBox::cell(centre).grown(SEARCHED).chunks());
        let (world, registry) = (self.cells(), self.registry());
        let is_match = |state: StateId| pattern.matches(&registry[state]);
        let sections = world
            .chunks()
            .flat_map(|(pos, chunk)| chunk.sections().map(move |(y, section)| (pos.section(y), &section.blocks)));
        let holding = sections.filter(|(_, blocks)| blocks.values().iter().dedup().any(|&state| is_match(state)));
        let cells = holding.flat_map(|(pos, blocks)| {
            (0..CELL_COUNT).map(move |index| (pos.origin() + cell_offset(index), blocks.get(index)))
        });
        let distance = |pos: BlockPos| ((pos - centre).as_i64vec3().length_squared(), pos.to_array());
        let found = cells
            .filter(|&(_, state)| is_match(state))
            .k_smallest_by_key(MATCHES_TOLD, |&(pos, _)| distance(pos))
            .collect_vec();

        let json =
            found.iter().map(|&(pos, state)| json!({ "pos": pos, "block": registry[state].to_string() })).collect_vec();
        let lines = found.iter().map(|&(pos, state)| format!("{}  {}", spaced(pos), registry[state]));
        let none = found.is_empty().then(|| format!("no {pattern} within {SEARCHED} blocks"));
        Reply::lines(lines.chain(none)).answering(json!({ "matches": json }))
    }
}

/// `blocks: 2 beacon, 1 jukebox`.
fn tally(what: &str, kinds: Vec<(String, usize)>) -> Option<String> {
    let more = (kinds.len() > KINDS_NAMED).then(|| format!("and {} more kinds", kinds.len() - KINDS_NAMED));
    let named = kinds
        .into_iter()
        .take(KINDS_NAMED)
        .map(|(name, count)| format!("{count} {}", name.trim_start_matches("minecraft:")));
    Some(named.chain(more).join(", ")).filter(|list| !list.is_empty()).map(|list| format!("{what}: {list}"))
}
