//! The optional config file, which gives flags other defaults and rebinds keys.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Arg, Command};
use etcetera::BaseStrategy;
use heck::{ToKebabCase, ToSnakeCase};
use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{self, Diagnostic};
use crate::ui::keys::{self, Action, Keymap};

/// The flags that the file can set. Those that pick a world or shape an answer are left to the call.
const FLAGS: [&str; 10] = [
    "view-distance",
    "palette",
    "color",
    "glyphs",
    "graphics",
    "bandwidth",
    "pack",
    "listen",
    "authorized-keys",
    "host-key",
];
const PATH_FLAGS: [&str; 3] = ["pack", "authorized-keys", "host-key"];

/// Installs the file's keys, and returns `command` with the file's defaults.
pub fn apply(command: Command) -> Result<Command, Diagnostic> {
    let Some(path) = path().filter(|path| path.exists()) else { return Ok(command) };
    let (command, keymap) = File { path: &path, text: &text::read(&path)? }.apply(command)?;
    keymap.install();
    Ok(command)
}

fn path() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("halfblock/config.toml"))
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

impl File<'_> {
    fn error(&self, span: Range<usize>, message: impl Display) -> Diagnostic {
        Diagnostic::new(message).at(self.text, span).in_file(self.path.display())
    }

    fn apply(&self, mut command: Command) -> Result<(Command, Keymap), Diagnostic> {
        let table =
            DeTable::parse(self.text).map_err(|error| self.error(error.span().unwrap_or_default(), error.message()))?;
        let mut keymap = Keymap::default();
        for (key, value) in table.get_ref() {
            match (key.get_ref().to_kebab_case().as_str(), value.get_ref()) {
                ("keys", DeValue::Table(bindings)) => keymap = self.keymap(bindings)?,
                (flag, _) if FLAGS.contains(&flag) => command = self.set_default(command, flag, value)?,
                (other, _) => {
                    let error = self.error(key.span(), format!("`{}` is not a setting", key.get_ref()));
                    return Err(error
                        .help(format!("the settings are {} and [keys]", FLAGS.join(", ")))
                        .suggest(other, FLAGS));
                }
            }
        }
        Ok((command, keymap))
    }

    /// A string or a whole number, or a list of them.
    fn words(&self, value: &Spanned<DeValue>) -> Result<Vec<Spanned<String>>, Diagnostic> {
        match value.get_ref() {
            DeValue::String(word) => Ok(vec![Spanned::new(value.span(), word.to_string())]),
            DeValue::Integer(number) => Ok(vec![Spanned::new(value.span(), number.to_string())]),
            DeValue::Array(items) => items.iter().map(|item| self.words(item)).flatten_ok().collect(),
            _ => Err(self.error(value.span(), "expected a string, a whole number or a list of them")),
        }
    }

    fn set_default(&self, command: Command, flag: &str, value: &Spanned<DeValue>) -> Result<Command, Diagnostic> {
        let is_flag = |arg: &Arg| arg.get_long() == Some(flag);
        let mut words = self.words(value)?.into_iter().map(Spanned::into_inner).collect_vec();
        if PATH_FLAGS.contains(&flag) {
            words = words.iter().map(|word| self.resolve(word).display().to_string()).collect();
        }
        for missing in words.iter().filter(|word| flag == "pack" && !Path::new(word).exists()) {
            let warning = format!("warning: {} names the pack {missing}, which does not exist", self.path.display());
            super::note(crate::text::printable(&warning));
        }
        // The flag's own parser judges the value, so that the mistake is shown in the file.
        let commands = std::iter::once(&command).chain(command.get_subcommands());
        let alone = Command::new("")
            .no_binary_name(true)
            .args(commands.flat_map(Command::get_arguments).find(|arg| is_flag(arg)));
        if let Err(error) = alone.try_get_matches_from(words.iter().map(|word| format!("--{flag}={word}"))) {
            let report = error.to_string();
            let reason = report.lines().take_while(|line| !line.is_empty()).map(str::trim).join(" ");
            return Err(self.error(value.span(), reason.trim_start_matches("error: ")));
        }
        // clap keeps defaults for as long as the program runs.
        let words = words.into_iter().map(|word| &*word.leak()).collect_vec();
        let with_default =
            |command: Command| command.mut_args(|arg| if is_flag(&arg) { arg.default_values(&words) } else { arg });
        Ok(with_default(command).mut_subcommands(with_default))
    }

    /// A path starts at the file's folder, or at home after `~/`.
    fn resolve(&self, word: &str) -> PathBuf {
        let from_home = word.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        from_home.unwrap_or_else(|| self.path.with_file_name("").join(word))
    }

    fn keymap(&self, bindings: &DeTable) -> Result<Keymap, Diagnostic> {
        let (mut keymap, mut taken) = (Keymap::default(), Vec::new());
        for (name, value) in bindings {
            let wanted = name.get_ref().to_snake_case();
            let action = Action::all().find(|action| action.name() == wanted).ok_or_else(|| {
                let error = self.error(name.span(), format!("no action is called `{}`", name.get_ref()));
                error.suggest(&wanted, Action::all().map(Action::name))
            })?;
            let keys: Vec<_> = self.words(value)?.iter().map(|word| self.key(word, &taken)).try_collect()?;
            keymap.bind(action, &keys);
            taken.extend(keys);
        }
        Ok(keymap)
    }

    fn key(&self, word: &Spanned<String>, taken: &[String]) -> Result<String, Diagnostic> {
        let typed = if word.get_ref() == " " { "Space" } else { word.get_ref() };
        let character = (typed.chars().count() == 1).then(|| typed.to_owned());
        match character.or_else(|| keys::long_names().find(|name| name.eq_ignore_ascii_case(typed))) {
            Some(key) if taken.contains(&key) => Err(self.error(word.span(), format!("`{typed}` is given two jobs"))),
            Some(key) => Ok(key),
            None => {
                Err(self.error(word.span(), format!("no key is called `{typed}`")).suggest(typed, keys::long_names()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, FromArgMatches};

    use super::*;
    use crate::cli::Cli;

    fn apply(text: &str) -> Result<(Command, Keymap), Diagnostic> {
        File { path: Path::new("/etc/hb/config.toml"), text }.apply(Cli::command())
    }

    #[test]
    fn the_file_sets_defaults_that_flags_still_override() {
        let (command, _) = apply("View_Distance = 96\r\npack = [\"mine\"]\r\n").unwrap();
        let matches = |words: &[&str]| command.clone().get_matches_from(words);
        assert_eq!(matches(&["halfblock"]).get_one("view_distance"), Some(&96u32));
        assert_eq!(matches(&["halfblock", "--view-distance", "40"]).get_one("view_distance"), Some(&40u32));
        let (command_with_palette, _) = apply("palette = \"Natural\"").unwrap();
        let chosen = command_with_palette.get_matches_from(["halfblock", "map"]);
        for matches in [&chosen, chosen.subcommand_matches("map").unwrap()] {
            assert_eq!(matches.get_one("palette"), Some(&crate::world::summary::TopBlocks::Natural));
        }
        let packs = Cli::from_arg_matches(&matches(&["halfblock", "blocks"])).unwrap().common.packs;
        assert_eq!(packs, [Path::new("/etc/hb/mine")]);
    }

    #[test]
    fn keys_are_rebound_by_any_case_of_their_names() {
        let mut wanted = Keymap::default();
        wanted.bind(Action::Forward, &["z".to_owned(), "PgUp".to_owned()]);
        wanted.bind(Action::Slot(0), &["é".to_owned()]);
        assert_eq!(apply("[keys]\nforward = [\"z\", \"pgup\"]\nslot_1 = \"é\"").unwrap().1, wanted);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_mistyped_file_is_used_or_refused_in_plain_text(slips in crate::testing::slips()) {
            let text = "bandwidth = 96\nglyphs = \"half\"\npack = [\"~/a\"]\nlisten = \"[::1]:22\"\n[keys]\nfly = [\"z\", \"F1\"]";
            match apply(&crate::testing::mistyped(text, &slips)) {
                Ok((command, _)) => drop(command.try_get_matches_from(["halfblock", "serve"]).unwrap()),
                Err(error) => assert!(error.names_file() && !crate::testing::has_control_codes(&error.to_string())),
            }
        }
    }

    #[test]
    fn a_mistake_is_shown_with_its_line_and_a_way_to_mend_it() {
        for (text, words) in [
            ("\nglyph = \"half\"", "config.toml:2: `glyph` is not a setting; did you mean `glyphs`?"),
            ("color = \"blue\"", "truecolor"),
            ("view-distance = 2", "8..=4096"),
            ("[keys]\nforwrd = \"w\"", "did you mean `forward`?"),
            ("[keys]\nfly = \"Spcae\"", "did you mean `Space`?"),
            ("[keys]\nfly = \"g\"\nmap = \"g\"", "two jobs"),
            ("color = ", "config.toml:1"),
        ] {
            let summary = apply(text).unwrap_err().summary();
            assert!(summary.contains(words), "{summary}");
        }
    }
}
