//! `find` for a script, which has no map on which to show the matches.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde_json::json;

use super::{Query, Reply};
use crate::geom::{BlockPos, Pose, cell_of, spaced};
use crate::session::Session;
use crate::text::Diagnostic;
use crate::world::contents::Contents;
use crate::world::find::{Report, Search, Wanted};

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
    /// Answers `find` for a script: the matches nearest to `pose`, edits included.
    pub fn find(&mut self, query: &Query, pose: Pose) -> Result<Reply, Diagnostic> {
        let block = &query.block;
        let wanted = [Wanted::parse_in(&**self.source(), block, self.registry()).map_err(|error| error.at(block, 0))?];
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
