//! `find` and the other questions for a script, which has no map on which to show the answers.

use std::ops::ControlFlow;

use serde_json::json;

use super::{Query, Reply};
use crate::audit::DimensionReader;
use crate::audit::answer::Question;
use crate::block::short;
use crate::geom::{Pose, cell_of, spaced};
use crate::session::Session;
use crate::text::{Diagnostic, printable};
use crate::world::find::Report;

/// How many matches a script is told.
const MATCHES_TOLD: usize = 100;

impl Session {
    /// Answers a question for a script: the matches nearest to `pose`, edits included.
    pub fn find(&mut self, query: &Query, pose: Pose) -> Result<Reply, Diagnostic> {
        let readers =
            if query.spans_dimensions() { DimensionReader::all(self)? } else { vec![DimensionReader::of(self)] };
        let question = Question::new(query, &readers[0])?;
        let (mut found, mut damaged) = (Vec::new(), Vec::new());
        let flow = question.answer(&readers, cell_of(pose.feet()), |report| {
            match report {
                Report::Found(_) if found.len() == MATCHES_TOLD => return ControlFlow::Break(()),
                Report::Found(entry) => found.push(entry),
                Report::Damaged(damage) => damaged.push(damage),
                Report::Progress { .. } => {}
            }
            ControlFlow::Continue(())
        });
        self.note_damage(damaged);
        self.notify(flow.is_break().then(|| Diagnostic::warning(format!("only the first {MATCHES_TOLD} are listed"))));

        let lines = found.iter().flat_map(|entry| {
            let details = entry.details.iter().skip(1).filter(|_| matches!(query, Query::Players(Some(_))));
            let elsewhere =
                (entry.dimension != readers[0].name).then(|| format!(" in {}", printable(short(&entry.dimension))));
            std::iter::once(format!("{}{}  {}", spaced(entry.pos), elsewhere.unwrap_or_default(), entry.label))
                .chain(details.cloned())
        });
        let none = found.is_empty().then(|| format!("found no {query}"));
        let matches: Vec<_> = found.iter().map(|entry| &entry.json).collect();
        Ok(Reply::lines(lines.chain(none)).answering(json!({ "matches": matches })))
    }
}
