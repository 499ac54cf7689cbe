//! What each key does. One table serves the handling of keys, the help screen and the hints.

use std::sync::OnceLock;

use itertools::Itertools;
use strum::IntoStaticStr;

use crate::command::Permission;
use crate::term::{KeyCode, KeyEvent, KeyEventKind, Modifiers};

/// Something that one key asks for. Views give the movement actions their own meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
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
    ListFinds,
    Places,
    RawData,
    Flip,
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
    Redo,
    Copy,
    Cut,
    Paste,
    Rotate,
    Mirror,
    Turn,
    Bus,
    Inspector,
    Why,
    Circuit,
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
            row!(Sprint = "R" => "sprint or walk"),
            row!(ZoomIn = "+" | "=", ZoomOut = "-" => "zoom; fly faster or slower"),
        ],
    },
    Group {
        title: "Hands",
        rows: &[
            row!(Break = "x" | "Del" => "break, as a click does"),
            row!(Place = "b" => "place the block in hand"),
            row!(Use = "u" => "use a lever or door; open a chest"),
            row!(Confirm = "Enter" => "use or place (right click); go there"),
            row!(Picker = "e" => "search for a block or tool to hold"),
            row!(Grab = "g" => "hold the aimed block"),
            row!(Slot(0) = "1", Slot(1) = "2", Slot(2) = "3", Slot(3) = "4", Slot(4) = "5", Slot(5) = "6",
                Slot(6) = "7", Slot(7) = "8", Slot(8) = "9" => "hold a slot's block or tool"),
        ],
    },
    Group {
        title: "Build",
        rows: &[
            row!(Undo = "z", Redo = "Z" => "undo or redo your last edit"),
            row!(Turn = "G" => "turn the aimed block"),
            row!(Select = "V" => "mark a corner of the selection"),
            row!(Copy = "C", Cut = "%" => "copy or cut the selection"),
            row!(Paste = "P" => "preview a paste, then make it"),
            row!(Rotate = "U", Mirror = "M" => "rotate or mirror selection or paste"),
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
            row!(NextFound = "j", PreviousFound = "J" => "go to the next or previous find"),
            row!(ListFinds = ";" => "list the finds"),
            row!(Places = "'" => "list places and bookmarks"),
            row!(Flip = "\\" => "then or now, with --compare"),
            row!(NextDimension = "N" => "the next dimension"),
            row!(Screenshot = "F2" => "save a screenshot"),
            row!(Stats = "F3" => "frames, bytes and delay"),
        ],
    },
    Group {
        title: "Debug",
        rows: &[
            row!(Freeze = "p" => "freeze or run time"),
            row!(StepBack = ",", Step = "." => "a tick back or forward"),
            row!(PreviousEvent = "<", NextEvent = ">" => "an event back or forward in a tick"),
            row!(Slower = "[", Faster = "]" => "slower or faster"),
            row!(Timeline = "t" => "scrub the timeline"),
            row!(Inspector = "i" => "inspect the cell"),
            row!(RawData = "{" => "its raw data, as a tree"),
            row!(Why = "y" => "why it changed, or why not"),
            row!(Circuit = "Y" => "light what feeds it, and what it feeds"),
            row!(Log = "h" => "the event log"),
            row!(Watch = "k" => "watch the cell, as a waveform"),
            row!(Breakpoint = "K" => "stop when the cell changes"),
            row!(Bus = "B" => "name the selection as a bus or watch"),
        ],
    },
    Group {
        title: "Everywhere",
        rows: &[
            row!(Console = ":" | "/" => "the console"),
            row!(Chat = "T" => "talk to the other viewers"),
            row!(Help = "?" | "F1" => "search the keys and commands"),
            row!(Close = "Esc" => "close, or go back to 3D"),
            row!(Quit = "q" | "Ctrl-C" => "quit"),
        ],
    },
];

const NAMED_KEYS: [(KeyCode, &str); 16] = [
    (KeyCode::Char(' '), "Space"),
    (KeyCode::Backspace, "Backspace"),
    (KeyCode::BackTab, "BackTab"),
    (KeyCode::Delete, "Del"),
    (KeyCode::Down, "Down"),
    (KeyCode::End, "End"),
    (KeyCode::Enter, "Enter"),
    (KeyCode::Escape, "Esc"),
    (KeyCode::Home, "Home"),
    (KeyCode::Insert, "Ins"),
    (KeyCode::Left, "Left"),
    (KeyCode::PageDown, "PgDn"),
    (KeyCode::PageUp, "PgUp"),
    (KeyCode::Right, "Right"),
    (KeyCode::Tab, "Tab"),
    (KeyCode::Up, "Up"),
];

/// What the table calls a key: the character that it types, or a word such as `PgUp` or `Ctrl-C`. Chords with Alt or
/// Super belong to the desktop, and have no name.
pub fn name(key: &KeyEvent) -> Option<String> {
    if key.modifiers.intersects(Modifiers::ALT | Modifiers::SUPER | Modifiers::HYPER | Modifiers::META) {
        return None;
    }
    let word = NAMED_KEYS.iter().find(|(code, _)| *code == key.code).map(|(_, word)| (*word).to_owned());
    word.or(match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(Modifiers::CONTROL) => {
            Some(format!("Ctrl-{}", letter.to_ascii_uppercase()))
        }
        KeyCode::Char(character) => Some(character.to_string()),
        KeyCode::Function(number) => Some(format!("F{number}")),
        _ => None,
    })
}

/// Whatever a key that is released may have been doing. Modifiers may have come or gone since it was pressed.
pub fn released(key: &KeyEvent) -> impl Iterator<Item = Action> {
    let names = [Modifiers::NONE, Modifiers::CONTROL].map(|modifiers| name(&KeyEvent { modifiers, ..*key }));
    let cases = names.into_iter().flatten().flat_map(|name| [name.to_lowercase(), name.to_uppercase(), name]);
    cases.filter_map(|name| Action::of_key(&name))
}

/// Every name of a key that is not just its character.
pub fn long_names() -> impl Iterator<Item = String> {
    let words = NAMED_KEYS.iter().map(|(_, word)| (*word).to_owned());
    words.chain((1..=12).map(|number| format!("F{number}"))).chain(('A'..='Z').map(|letter| format!("Ctrl-{letter}")))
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

/// Each key with its action, an action's chief key first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keymap(Vec<(String, Action)>);

static KEYMAP: OnceLock<Keymap> = OnceLock::new();

impl Default for Keymap {
    fn default() -> Self {
        Self(
            bindings().flat_map(|binding| binding.keys.iter().map(|key| ((*key).to_owned(), binding.action))).collect(),
        )
    }
}

impl Keymap {
    /// Gives `action` these keys alone, and takes them from any other.
    pub fn bind(&mut self, action: Action, keys: &[String]) {
        self.0.retain(|(key, bound)| *bound != action && !keys.contains(key));
        self.0.extend(keys.iter().map(|key| (key.clone(), action)));
    }

    /// Makes this the map of every viewer. Only the first call counts, and only before any key is looked up.
    pub fn install(self) {
        KEYMAP.get_or_init(|| self);
    }

    fn installed() -> &'static Self {
        KEYMAP.get_or_init(Self::default)
    }

    fn action(&self, name: &str) -> Option<Action> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, action)| *action)
    }
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        bindings().map(|binding| binding.action)
    }

    /// What a viewer must be allowed, to do this at all. The engine judges any edit that follows.
    pub fn needs(self) -> Permission {
        let moves = matches!(self, Self::AutoWalk | Self::Sprint | Self::Fly | Self::ZoomIn | Self::ZoomOut);
        let looks = matches!(self, Self::Inset | Self::Bright | Self::Stats);
        let talks = matches!(self, Self::Console | Self::Chat | Self::Help | Self::Close | Self::Quit);
        if self.is_held() || moves || looks || talks { Permission::Look } else { Permission::Inspect }
    }

    /// What the config file calls it.
    pub fn name(self) -> String {
        match self {
            Self::Slot(slot) => format!("slot_{}", slot + 1),
            _ => <&str>::from(self).to_owned(),
        }
    }

    /// What the key of this name does. A capital with no job of its own acts as its small letter, for Caps Lock.
    pub fn of_key(name: &str) -> Option<Self> {
        let keymap = Keymap::installed();
        // No config file can take away the way out.
        let way_out = (name == "Ctrl-C").then_some(Self::Quit);
        way_out.or_else(|| keymap.action(name)).or_else(|| keymap.action(&name.to_lowercase()))
    }

    fn keys(self) -> impl Iterator<Item = &'static str> {
        Keymap::installed().0.iter().filter(move |(_, action)| *action == self).map(|(key, _)| shown(key))
    }

    /// The key that hints name.
    pub fn key(self) -> &'static str {
        self.keys().next().unwrap_or_default()
    }
}

impl Row {
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.bindings.iter().map(|binding| binding.action)
    }

    /// All the keys of these actions, as the help and the manual list them.
    pub fn keys_of(actions: impl Iterator<Item = Action>) -> String {
        actions.flat_map(Action::keys).join(" ").replace("1 2 3 4 5 6 7 8 9", "1-9")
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
    fn a_rebound_key_leaves_its_old_job_and_the_old_key_is_free() {
        let mut keymap = Keymap::default();
        keymap.bind(Action::Forward, &["z".to_owned()]);
        assert_eq!([keymap.action("z"), keymap.action("w")], [Some(Action::Forward), None]);
    }

    #[test]
    fn a_release_counts_whatever_modifiers_are_down() {
        for modifiers in [Modifiers::CONTROL, Modifiers::ALT, Modifiers::SUPER | Modifiers::CONTROL] {
            for (code, action) in [(KeyCode::Char('W'), Action::Forward), (KeyCode::Left, Action::LookLeft)] {
                assert!(released(&KeyEvent::new(code, modifiers)).contains(&action), "{modifiers:?}");
            }
        }
    }

    #[test]
    fn the_desktops_chords_do_nothing() {
        for modifiers in [Modifiers::ALT, Modifiers::SUPER, Modifiers::META, Modifiers::ALT | Modifiers::CONTROL] {
            assert_eq!(
                [KeyCode::Char('q'), KeyCode::Tab].map(|code| name(&KeyEvent::new(code, modifiers))),
                [None, None]
            );
        }
    }

    #[test]
    fn caps_lock_does_not_stop_walking() {
        assert_eq!(Action::of_key("W"), Some(Action::Forward));
        assert_eq!(Action::of_key("O"), Some(Action::PreviousOverlay));
    }
}
