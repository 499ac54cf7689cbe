//! The console language, the session that it acts on, and scenes.
//!
//! One [table](table) lists the commands. Parsing, help, completion and rights are all read from it.

mod call;
mod cells;
mod complete;
mod describe;
#[cfg(test)]
mod fuzz;
mod handlers;
mod reply;
pub mod scene;
mod session;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

pub use call::Caller;
pub use complete::{Completion, Surroundings, complete};
pub use describe::describe;
pub use reply::{Effect, Failure, Outcome, Panel, Query, Reply};
pub use session::{Clock, Fallback, Loaded, Loader, Opening, Session};
pub use syntax::{MAX_LINE, parse_cell, with_pack_hint};
pub use table::{Command, Topic, help};
