//! Questions about the land round a viewer.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde_json::json;

use super::Session;
use crate::block::short;
use crate::command::{Query, Reply};
use crate::geom::{BlockBox, BlockPos, Pose, cell_of, spaced};
use crate::sim::unsimulated_near;
use crate::text::Diagnostic;
use crate::world::contents::Contents;
use crate::world::find::{Report, Search, Wanted};

/// How far from the viewer "nearby" reaches, in blocks.
const NEARBY: i32 = 48;
const KINDS_NAMED: usize = 5;
/// How many matches a script's `find` tells.
const MATCHES_TOLD: usize = 100;

#[derive(serde::Serialize)]
struct Found<'a> {
    pos: BlockPos,
    block: &'a str,
    #[serde(flatten)]
    contents: &'a Contents,
}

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

    /// Whether the loaded chunks, if there are any, hold nothing but air.
    pub fn is_blank(&self) -> bool {
        crate::command::cells::filled(self.sim().world(), None).next().is_none()
    }

    /// Answers `find` for a script: the matches nearest to `pose`, edits included.
    pub fn find(&mut self, query: &Query, pose: Pose) -> Result<Reply, Diagnostic> {
        let block = &query.block;
        let wanted = [Wanted::parse(block, self.registry()).map_err(|error| error.at(block, 0))?];
        let edited = self.edited_chunks();
        self.load(edited);
        let (edited, registry, from) = (&self.cells(), self.registry(), cell_of(pose.feet()));
        let (mut found, mut damaged) = (Vec::new(), Vec::new());
        let search = Search { source: &**self.source(), registry, wanted: &wanted, edited, from, area: None };
        let _ = search.run(|report| {
            match report {
                Report::Found(cell) if cell.is_with(query.with.as_deref()) => {
                    found.push((cell.pos, registry[cell.state].to_string(), cell.contents()));
                }
                Report::Damaged(damage) => damaged.push(damage.to_string()),
                Report::Found(_) | Report::Progress { .. } => {}
            }
            if found.len() < MATCHES_TOLD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.note_damage(damaged);

        let json = found.iter().map(|(pos, block, contents)| Found { pos: *pos, block, contents }).collect_vec();
        let line = |Found { pos, block, contents }: &Found| {
            format!("{}  {block}  {}", spaced(*pos), contents.summary()).trim_end().to_owned()
        };
        let lines = json.iter().map(line);
        let none = found.is_empty().then(|| format!("found no {query}"));
        Ok(Reply::lines(lines.chain(none)).answering(json!({ "matches": json })))
    }
}

/// `blocks: 2 beacon, 1 jukebox`.
fn tally(what: &str, kinds: Vec<(String, usize)>) -> Option<String> {
    let more = (kinds.len() > KINDS_NAMED).then(|| format!("and {} more kinds", kinds.len() - KINDS_NAMED));
    let named = kinds.into_iter().take(KINDS_NAMED).map(|(name, count)| format!("{count} {}", short(&name)));
    Some(named.chain(more).join(", ")).filter(|list| !list.is_empty()).map(|list| format!("{what}: {list}"))
}
