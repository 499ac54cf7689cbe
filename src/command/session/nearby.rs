//! Questions about the land round a viewer.

use itertools::Itertools;
use serde_json::json;

use super::Session;
use crate::block::{Pattern, StateId};
use crate::command::Reply;
use crate::geom::{BlockBox, Pose, cell_of, spaced};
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
    /// In another program's world, tells which blocks near `pose` will not act as they do in the game.
    pub fn warn_of_unsimulated(&mut self, pose: Pose) {
        if !self.is_imported() {
            return;
        }
        // A structure is seen from afar, and all of it counts.
        let (centre, radius) = match self.source().bounds().filter(|_| self.stage.is_void()) {
            Some(bounds) => (cell_of(bounds.aabb().center()), bounds.size().max_element() / 2 + 1),
            None => (cell_of(pose.feet()), NEARBY),
        };
        let kinds = unsimulated_near(&self.cells(), self.registry(), centre, radius);
        if !kinds.is_empty() {
            let named = kinds.iter().take(KINDS_NAMED).map(|kind| format!("{} {}", kind.count, kind.name));
            let more = (kinds.len() > KINDS_NAMED).then(|| format!("and {} more kinds", kinds.len() - KINDS_NAMED));
            self.notify([Diagnostic::warning(format!("not simulated nearby: {}", named.chain(more).join(", ")))]);
        }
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
        let distance = |pos: glam::IVec3| ((pos - centre).as_i64vec3().length_squared(), pos.to_array());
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
