//! What a terminal's environment variables say about it.

use super::color::ColorMode;
use super::writer::EditSupport;

/// Terminals that have 24-bit colour, by a part of their `TERM`.
const TRUECOLOR_TERMS: [&str; 9] =
    ["direct", "truecolor", "24bit", "kitty", "alacritty", "ghostty", "wezterm", "foot", "iterm"];

/// The variables of the terminal that shows the picture: for the built-in server, the client's and not our own.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    term: String,
    colorterm: String,
    lc_terminal: String,
    no_color: bool,
    /// Whether tmux or screen has set its own variable.
    names_multiplexer: bool,
}

impl Environment {
    pub fn of_this_process() -> Self {
        let mut environment = Self::default();
        for (name, value) in std::env::vars_os() {
            environment.set(&name.to_string_lossy(), &value.to_string_lossy());
        }
        environment
    }

    /// Notes a variable, and says whether it is one that matters.
    pub fn set(&mut self, name: &str, value: &str) -> bool {
        match name {
            "TERM" => self.term = value.to_ascii_lowercase(),
            "COLORTERM" => self.colorterm = value.to_ascii_lowercase(),
            "LC_TERMINAL" => self.lc_terminal = value.to_ascii_lowercase(),
            "NO_COLOR" => self.no_color = !value.is_empty(),
            "TMUX" | "STY" => self.names_multiplexer |= !value.is_empty(),
            _ => return false,
        }
        true
    }

    pub(super) fn color(&self) -> ColorMode {
        let term = self.term.as_str();
        if self.no_color {
            ColorMode::None
        } else if self.is_linux_console() {
            // It takes 24-bit colours, and rounds them badly to its own.
            ColorMode::Linux
        } else if matches!(self.colorterm.as_str(), "truecolor" | "24bit")
            || self.names_iterm2()
            || TRUECOLOR_TERMS.iter().any(|name| term.contains(name))
        {
            ColorMode::Truecolor
        } else if term.contains("256") || matches!(term, "xterm" | "tmux" | "putty") {
            ColorMode::Ansi256
        } else if self.is_dumb() || matches!(term, "vt100" | "vt102" | "vt220" | "vt320") || term.ends_with("-mono") {
            ColorMode::None
        } else {
            ColorMode::Ansi16
        }
    }

    /// Whether the terminal cannot move its cursor.
    pub fn is_dumb(&self) -> bool {
        self.term == "dumb"
    }

    /// Whether tmux or screen lies between the program and the terminal.
    pub(super) fn is_multiplexed(&self) -> bool {
        self.names_multiplexer || self.term.starts_with("screen") || self.term.starts_with("tmux")
    }

    pub(super) fn names_iterm2(&self) -> bool {
        self.lc_terminal == "iterm2"
    }

    pub(super) fn is_linux_console(&self) -> bool {
        self.term == "linux" || self.term.starts_with("linux-")
    }

    /// Whether the terminal may have more colours than its variables say.
    pub(super) fn may_have_more_colors(&self) -> bool {
        matches!(self.color(), ColorMode::Ansi16 | ColorMode::Ansi256)
    }

    /// GNU screen erases in the default background, whatever the pen holds. It and tmux may answer a slide by
    /// sending the whole row again.
    pub(super) fn edit_support(&self) -> EditSupport {
        let is_screen = self.term.starts_with("screen");
        EditSupport { erase: !is_screen, slide: !is_screen && !self.term.starts_with("tmux") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_follow_the_variables() {
        for (variables, expected) in [
            ("TERM=xterm-256color COLORTERM=truecolor", ColorMode::Truecolor),
            ("TERM=xterm-kitty", ColorMode::Truecolor),
            ("TERM=xterm-256color LC_TERMINAL=iTerm2", ColorMode::Truecolor),
            ("TERM=tmux-256color", ColorMode::Ansi256),
            ("TERM=xterm-256color NO_COLOR=", ColorMode::Ansi256),
            ("TERM=linux COLORTERM=truecolor", ColorMode::Linux),
            ("TERM=ansi", ColorMode::Ansi16),
            ("TERM=vt100", ColorMode::None),
            ("COLORTERM=truecolor NO_COLOR=1", ColorMode::None),
        ] {
            let mut environment = Environment::default();
            for (name, value) in variables.split(' ').filter_map(|variable| variable.split_once('=')) {
                environment.set(name, value);
            }
            assert_eq!(environment.color(), expected, "{variables}");
        }
    }
}
