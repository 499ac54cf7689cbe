//! The console language, which acts on a [session](crate::session), and scenes, which are written in it.
//!
//! One [table](table) lists the commands. Parsing, help, completion and rights are all read from it and
//! from the types of each handler's [parameters](argument).

mod argument;
#[cfg(test)]
mod build_tests;
mod call;
mod complete;
mod describe;
mod find;
#[cfg(test)]
mod fuzz;
mod handlers;
mod permission;
mod reply;
pub mod scene;
mod selector;
#[cfg(test)]
mod session_tests;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub use call::{Access, Caller, Workspace, access};
pub use complete::{Completion, Surroundings, complete};
pub use describe::describe;
pub use handlers::counters::counter_lines;
pub use permission::Permission;
pub use reply::{Failure, Outcome, Reply};
pub use syntax::{MAX_LINE, parse_cell, with_pack_hint};
pub use table::{Command, Topic, help};

pub use crate::session::{Effect, Panel, Query};
