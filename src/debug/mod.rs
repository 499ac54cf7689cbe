//! The debugger: a history that can be rewound, the causes in it, breakpoints, and what the rules say of a cell.

mod attempt;
mod bulk;
mod chain;
mod circuit;
mod details;
mod entity;
mod history;
mod log;
mod parting;
mod plot;
mod points;
mod repair;
mod tape;
#[cfg(test)]
mod tests;
mod trace;
mod unsimulated;
pub mod vcd;
mod watch;
mod why;

pub use bulk::BulkEdit;
pub use chain::Link;
pub use circuit::{Circuit, Connections};
pub use details::Details;
pub use entity::{entity_limit, entity_rows, entity_title};
pub use history::{ChunkLoader, Edit, ForkPoint, History, TooFar};
pub use log::{EventLog, Filter};
pub use parting::Parting;
pub use plot::{LEVELS, RatePlot};
pub use points::{Breakpoint, Points, Stop};
pub use tape::Label;
pub use trace::{Trace, trace};
pub use watch::{MAX_BITS, MAX_WATCHES, Probe, Quantity, Watch, Watches};
pub use why::{Explanation, Section, waveform, why, why_entity};
