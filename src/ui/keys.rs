//! What each key does. One table serves the handling of keys, the help screen and the hints.

use itertools::Itertools;

use crate::term::{KeyCode, KeyEvent, KeyEventKind, Modifiers};

/// Something that one key asks for. Views give the movement actions their own meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
    Rise,
    Sink,
    ZoomIn,
    ZoomOut,
    AutoWalk,
    Sprint,
    Fly,
    Ghost,

    Confirm,
    Break,
    Place,
    Use,
    Grab,
    Picker,
    Slot(u8),

    Map,
    NextView,
    Variant,
    NextOverlay,
    PreviousOverlay,
    Inset,
    Grid,
    Bright,
    CutAway,
    NextFound,
    PreviousFound,
    NextDimension,
    Screenshot,
    Stats,

    Freeze,
    Step,
    StepBack,
    NextEvent,
    PreviousEvent,
    Faster,
    Slower,
    Undo,
    Inspector,
    Why,
    Log,
    Timeline,
    Watch,
    Breakpoint,
    Select,
    Split,

    Console,
    Chat,
    Help,
    Close,
    Quit,
}

pub struct Binding {
    pub action: Action,
    pub keys: &'static [&'static str],
}

/// A line of the help screen: keys that belong together.
pub struct Row {
    pub bindings: &'static [Binding],
    pub does: &'static str,
}

pub struct Group {
    pub title: &'static str,
    pub rows: &'static [Row],
}

macro_rules! row {
    ($($action:ident $(($number:literal))? = $($key:literal)|+),+ => $does:literal) => {
        Row { bindings: &[$(Binding { action: Action::$action $(($number))?, keys: &[$($key),+] }),+], does: $does }
    };
}

pub const GROUPS: &[Group] = &[
    Group {
        title: "Move",
        rows: &[
            row!(Forward = "w", Left = "a", Back = "s", Right = "d" => "move; pan the map; move the cursor"),
            row!(LookLeft = "Left", LookRight = "Right", LookUp = "Up", LookDown = "Down" => "look, as dragging does"),
            row!(Rise = "Space" | "PgUp" => "jump, rise; raise ceiling or slice"),
            row!(Sink = "c" | "PgDn" => "sink; lower ceiling or slice"),
            row!(Fly = "f" => "fly or walk"),
            row!(Ghost = "F" => "fly through blocks"),
            row!(AutoWalk = "r" => "keep going forward"),
            row!(Sprint = "R" => "go fast or not"),
            row!(ZoomIn = "+" | "=", ZoomOut = "-" => "zoom; fly faster or slower"),
        ],
    },
    Group {
        title: "Hands",
        rows: &[
            row!(Break = "x" | "Del" => "break, as a click does"),
            row!(Place = "b" => "place the block in hand"),
            row!(Use = "u" => "use a lever, button or door"),
            row!(Confirm = "Enter" => "use or place (right click); go there"),
            row!(Picker = "e" => "search for a block to hold"),
            row!(Grab = "g" => "hold the aimed block"),
            row!(Slot(0) = "1", Slot(1) = "2", Slot(2) = "3", Slot(3) = "4", Slot(4) = "5", Slot(5) = "6",
                Slot(6) = "7", Slot(7) = "8", Slot(8) = "9" => "hold a slot's block"),
            row!(Undo = "z" => "undo your last edit"),
        ],
    },
    Group {
        title: "See",
        rows: &[
            row!(Map = "m" => "the map"),
            row!(NextView = "Tab" => "the next view: 3D, map, slice"),
            row!(Variant = "v" => "the next camera, palette or axis"),
            row!(NextOverlay = "o", PreviousOverlay = "O" => "the next or previous overlay"),
            row!(Inset = "n" => "the minimap; the map's legend"),
            row!(Grid = "#" => "the map's chunk and region grid"),
            row!(Bright = "l" => "light everything"),
            row!(CutAway = "X" => "cut away what hides the aimed cell"),
            row!(Split = "|" => "the slice beside the 3D view"),
            row!(NextFound = "j", PreviousFound = "J" => "visit the next or previous find"),
            row!(NextDimension = "N" => "the next dimension"),
            row!(Screenshot = "F2" => "save a screenshot"),
            row!(Stats = "F3" => "frames, bytes and delay"),
        ],
    },
    Group {
        title: "Debug",
        rows: &[
            row!(Freeze = "p" => "freeze or run time"),
            row!(StepBack = ",", Step = "." => "a tick back or on"),
            row!(PreviousEvent = "<", NextEvent = ">" => "an event back or on, inside the tick"),
            row!(Slower = "[", Faster = "]" => "slower or faster"),
            row!(Timeline = "t" => "scrub the timeline"),
            row!(Inspector = "i" => "inspect the cell"),
            row!(Why = "y" => "why it changed, or why not"),
            row!(Log = "h" => "the event log"),
            row!(Watch = "k" => "watch the cell, as a waveform"),
            row!(Breakpoint = "K" => "stop when the cell changes"),
            row!(Select = "V" => "mark a corner of the selection"),
        ],
    },
    Group {
        title: "Everywhere",
        rows: &[
            row!(Console = ":" | "/" => "the console"),
            row!(Chat = "T" => "talk to the other viewers"),
            row!(Help = "?" | "F1" => "this help"),
            row!(Close = "Esc" => "close, or go back to 3D"),
            row!(Quit = "q" | "Ctrl-C" => "quit"),
        ],
    },
];

/// What the table calls a key: the character that it types, or a word such as `PgUp` or `Ctrl-C`.
pub fn name(key: &KeyEvent) -> Option<String> {
    let word = match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(Modifiers::CONTROL) => {
            return Some(format!("Ctrl-{}", letter.to_ascii_uppercase()));
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(character) => return Some(character.to_string()),
        KeyCode::Function(number) => return Some(format!("F{number}")),
        KeyCode::Backspace => "Backspace",
        KeyCode::BackTab => "BackTab",
        KeyCode::Delete => "Del",
        KeyCode::Down => "Down",
        KeyCode::End => "End",
        KeyCode::Enter => "Enter",
        KeyCode::Escape => "Esc",
        KeyCode::Home => "Home",
        KeyCode::Left => "Left",
        KeyCode::PageDown => "PgDn",
        KeyCode::PageUp => "PgUp",
        KeyCode::Right => "Right",
        KeyCode::Tab => "Tab",
        KeyCode::Up => "Up",
        _ => return None,
    };
    Some(word.to_owned())
}

pub fn is_press_of(key: &KeyEvent, wanted: &str) -> bool {
    key.kind == KeyEventKind::Press && name(key).is_some_and(|name| name == wanted)
}

fn shown(name: &str) -> &str {
    match name {
        "Left" => "←",
        "Right" => "→",
        "Up" => "↑",
        "Down" => "↓",
        _ => name,
    }
}

fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|group| group.rows).flat_map(|row| row.bindings)
}

impl Action {
    /// What the key of this name does. A capital with no job of its own acts as its small letter, for Caps Lock.
    pub fn of_key(name: &str) -> Option<Self> {
        let bound = |name: &str| bindings().find(|binding| binding.keys.contains(&name)).map(|binding| binding.action);
        bound(name).or_else(|| bound(&name.to_lowercase()))
    }

    /// The key that hints name.
    pub fn key(self) -> &'static str {
        bindings().find(|binding| binding.action == self).map_or("", |binding| shown(binding.keys[0]))
    }
}

impl Row {
    pub fn keys(&self) -> String {
        match self.bindings {
            [first, .., last] if matches!(first.action, Action::Slot(_)) => {
                format!("{}-{}", first.keys[0], last.keys[0])
            }
            bindings => bindings.iter().flat_map(|binding| binding.keys).map(|key| shown(key)).join(" "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_jobs() {
        let twice: Vec<_> = bindings().flat_map(|binding| binding.keys).duplicates().collect();
        assert!(twice.is_empty(), "{twice:?}");
    }

    #[test]
    fn caps_lock_does_not_stop_walking() {
        assert_eq!(Action::of_key("W"), Some(Action::Forward));
        assert_eq!(Action::of_key("O"), Some(Action::PreviousOverlay));
    }
}
