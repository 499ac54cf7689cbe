//! The flags that override what is detected about a terminal.

use std::num::NonZeroU32;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::color::ColorMode;
use super::display::{Display, Glyphs};
use super::environment::Environment;
use super::graphics::Protocol;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct DisplayOptions {
    /// How many colours the terminal has
    // The full path keeps clap from reading `None` as "not given": it is the value of `auto`.
    #[arg(long, value_name = "MODE", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = or_auto::<ColorMode>("Ask the terminal; NO_COLOR means none"))]
    pub color: std::option::Option<ColorMode>,
    /// Which characters draw the picture
    #[arg(long, value_name = "KIND", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = or_auto::<Glyphs>("Half-blocks, unless the terminal shows that it cannot draw them"))]
    pub glyphs: std::option::Option<Glyphs>,
    /// Which protocol shows the picture in real pixels
    #[arg(long, value_name = "PROTOCOL", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = or_auto::<Protocol>("Ask the terminal"))]
    pub graphics: std::option::Option<Protocol>,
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
        let color = match self.color {
            Some(ColorMode::Ansi16) if environment.is_linux_console() => ColorMode::Linux,
            asked => asked.unwrap_or_else(|| environment.color()),
        };
        Display { color, glyphs: self.glyphs.unwrap_or_default() }
    }
}

/// Reads one of `T`'s values, or `auto` as `None`.
fn or_auto<T: ValueEnum + Send + Sync + 'static>(help: &'static str) -> impl TypedValueParser<Value = Option<T>> {
    let values = T::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    let auto = PossibleValue::new("auto").help(help);
    PossibleValuesParser::new([auto].into_iter().chain(values)).map(|name| T::from_str(&name, true).ok())
}
