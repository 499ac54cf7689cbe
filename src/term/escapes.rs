//! The fixed control sequences.

/// The alternate screen, no cursor, no wrapping, mouse drags in SGR form, focus reports, bracketed paste, and the
/// whole kitty keyboard protocol. Unless every key is reported as a sequence, older kitty, foot and Alacritty send the
/// release of Enter, Tab and Backspace as a second press.
pub const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[>31u";
/// Undoes [`ENTER`], and any frame that was cut short.
pub const LEAVE: &str =
    "\x1b[?2026l\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";
/// The alternate screen alone, on which questions leave no trace.
pub const ENTER_BRIEFLY: &str = "\x1b[?1049h";
pub const LEAVE_BRIEFLY: &str = "\x1b[?1049l";
/// Sets a 24-bit colour and reads it back. Some terminals print the question, so [`CLEAR`] must follow.
pub const COLOR_PROBE: &str = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\";
/// Asks for the terminal's name (XTVERSION), and for the colours and the largest size of a sixel image (XTSMGRAPHICS).
pub const GRAPHICS_PROBE: &str = "\x1b[>0q\x1b[?1;1;0S\x1b[?2;1;0S";
/// Asks for the pixels of the window, and of a cell.
pub const SIZE_PROBE: &str = "\x1b[14t\x1b[16t";
pub const CLEAR: &str = "\x1b[m\x1b[2J";
pub const BEGIN_FRAME: &str = "\x1b[?2026h";
pub const END_FRAME: &str = "\x1b[?2026l";
pub const HIDE_CURSOR: &str = "\x1b[?25l";
pub const SHOW_CURSOR: &str = "\x1b[?25h";
/// Asks where the cursor is.
pub const QUERY: &str = "\x1b[6n";
/// Asks for the device attributes: an answer that cannot be taken for a frame's.
pub const FENCE: &str = "\x1b[c";
