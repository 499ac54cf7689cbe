//! Pixels to cells to bytes, and bytes to input, for a terminal that may be at the far end of a slow link.
//!
//! [`Display`] turns a picture into cells. [`Screen`] is one viewer's terminal: it paces frames by the terminal's
//! answers and has the encoder spend each frame's bytes. [`Graphics`] puts real pixels over the cells.
//! [`local`] connects a screen to this process's terminal.

mod ascii;
mod backend;
mod cell;
mod color;
mod display;
mod encoder;
mod environment;
mod escapes;
mod graphics;
mod input;
mod link;
pub mod local;
mod mask;
mod options;
mod probe;
mod screen;
mod stats;
mod transport;
mod writer;

pub use color::ColorMode;
pub use display::{Display, Glyphs};
pub use encoder::Encoder;
pub use environment::Environment;
pub use graphics::{Graphics, Layer, Protocol};
pub use input::Input;
pub use options::{DisplayOptions, ScreenOptions};
pub use screen::{Connection, Screen};
pub use stats::Stats;
pub use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEvent, MouseEventKind};
pub use transport::{Inbox, Signal, Transport, Waker, Window};
pub use writer::EditSupport;
