//! The debugger: a history that can be rewound, the causes in it, breakpoints, and what the rules say of a cell.

mod bulk;
mod circuit;
mod details;
mod history;
mod log;
mod points;
mod tape;
#[cfg(test)]
mod tests;
mod why;

pub use bulk::BulkEdit;
pub use details::Details;
pub use history::{Edit, ForkPoint, History, TooFar};
pub use log::{EventLog, Filter};
pub use points::{Breakpoint, Points, Stop};
pub use tape::Label;
pub use why::{Explanation, Link, waveform, why};
