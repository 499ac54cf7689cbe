//! The flags that override what is detected about a terminal.

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::display::{Display, Glyphs};
use super::environment::Environment;
use super::ink::ColorMode;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct DisplayOptions {
    /// How many colours the terminal has
    // The full path keeps clap from reading `None` as "not given": it is the value of `auto`.
    #[arg(long, value_name = "MODE", default_value = "auto", ignore_case = true, value_parser = color_parser())]
    pub color: std::option::Option<ColorMode>,
    /// Which characters draw the picture
    #[arg(long, value_name = "KIND", value_enum, default_value_t, ignore_case = true)]
    pub glyphs: Glyphs,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ScreenOptions {
    #[command(flatten)]
    pub display: DisplayOptions,
    /// Send at most this many kbit/s; for tmux and mosh, which hide the link's own rate
    #[arg(long, value_name = "KBIT")]
    pub bandwidth: Option<NonZeroU32>,
}

impl DisplayOptions {
    pub fn display(self, environment: &Environment) -> Display {
        Display { color: self.color.unwrap_or_else(|| environment.color()), glyphs: self.glyphs }
    }

    /// The display for printing a picture. A pipe or file gets colours only if they were asked for.
    pub fn for_stdout(self) -> Display {
        let color = self.color.or((!io::stdout().is_terminal()).then_some(ColorMode::None));
        Self { color, ..self }.display(&Environment::of_this_process())
    }
}

fn color_parser() -> impl TypedValueParser<Value = Option<ColorMode>> {
    let auto = PossibleValue::new("auto").help("Ask the terminal; NO_COLOR means none");
    let modes = ColorMode::value_variants().iter().rev().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new([auto].into_iter().chain(modes)).map(|name| ColorMode::from_str(&name, true).ok())
}
