//! The flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use glam::DVec3;

use crate::command::Permission;
use crate::command::scene::demo_name;
use crate::geom::{BlockBox, BlockPos, Pose, WORLD_LIMIT};
use crate::session::Opening;
use crate::text::Diagnostic;
use crate::world::summary::TopBlocks;

/// What every command takes, before or after its name.
#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Common {
    /// Lay a pack over the built-in data: a folder, a definitions file, a resource pack or a jar (repeatable)
    #[arg(long = "pack", value_name = "PATH", global = true)]
    pub packs: Vec<PathBuf>,
    /// Do not use the jars in a server's mods folder
    #[arg(long, global = true)]
    no_mods: bool,
    /// overworld, the_nether, the_end, DIM7 or mod:name
    #[arg(long, value_name = "NAME", global = true)]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    pub dimension: Option<String>,
    /// The seed of the generated world: a number or, as in the game, any text
    #[arg(long, value_name = "N", global = true, allow_negative_numbers = true, value_parser = seed)]
    pub seed: Option<i64>,
    /// Open the world so that nothing can be changed or saved, and time stands still
    #[arg(long, global = true)]
    read_only: bool,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    /// How to open `world` for reading, or else the generated one.
    pub fn opening(&self, world: Option<&Path>) -> Opening {
        Opening {
            world: world.map(Path::to_owned),
            seed: self.seed,
            packs: self.packs.clone(),
            no_mods: self.no_mods,
            dimension: self.dimension.clone(),
            read_only: self.read_only,
            ..Opening::default()
        }
    }

    /// What the user, or the holder of an admitted key, may do.
    pub fn permission(&self) -> Permission {
        if self.read_only { Permission::ReadOnly } else { Permission::Edit }
    }

    /// For a command that needs a world, which `--seed` can stand in for: the world, and the word if it was none.
    pub fn world_or_word<'a>(&self, first: Option<&'a Path>) -> Result<(Option<&'a Path>, Option<String>), Diagnostic> {
        let is_world = |path: &Path| self.seed.is_none() || path.exists() || demo_name(path).is_some();
        match first {
            Some(world) if is_world(world) => Ok((Some(world), None)),
            Some(word) => Ok((None, Some(word.to_string_lossy().into_owned()))),
            None if self.seed.is_some() => Ok((None, None)),
            None => Err(Diagnostic::new("no WORLD is named").help("name one, or a generated world's `--seed`")),
        }
    }
}

/// The game takes any text that is no number by Java's hash of it.
fn seed(text: &str) -> Result<i64, &'static str> {
    let hash =
        |text: &str| text.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    match text.trim() {
        "" => Err("it is empty"),
        text => Ok(text.parse().unwrap_or_else(|_| hash(text).into())),
    }
}

/// Where the camera starts and how far it sees.
#[derive(clap::Args)]
pub struct CameraArgs {
    /// Where to stand, as `tp` takes it: a whole X or Z is the middle of its block. The eye is 1.62 higher
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = standing_point)]
    at: Option<DVec3>,
    /// Which way to look, in degrees: yaw 0 is south and 90 west; pitch 90 is down
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = numbers::<2>)]
    look: Option<[f64; 2]>,
    /// How far to see
    #[arg(long, value_name = "BLOCKS", default_value_t = 512, value_parser = clap::value_parser!(u32).range(8..=4096))]
    pub view_distance: u32,
}

impl CameraArgs {
    /// `start`, moved and turned as the flags say.
    pub fn pose(&self, start: Pose) -> Pose {
        let [yaw, pitch] = self.look.unwrap_or([start.yaw, start.pitch]);
        Pose::standing(self.at.unwrap_or(start.feet()), 0.0, 0.0).turned(yaw, pitch)
    }

    pub fn is_placed(&self) -> bool {
        self.at.is_some()
    }
}

/// The colours that a map starts with.
#[derive(clap::Args)]
pub struct PaletteArg {
    /// The map's colours: the materials' 14, the 62 of the game's maps, or each block's own
    #[arg(long, default_value = "material", ignore_case = true, value_parser = palettes())]
    pub palette: TopBlocks,
}

fn palettes() -> impl TypedValueParser<Value = TopBlocks> {
    PossibleValuesParser::new(["material", "game", "natural"]).try_map(|name| name.parse::<TopBlocks>())
}

/// Parses the name of a file to write. One slip of the Tab key must not cost anyone their `level.dat`.
pub fn output(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let is_fitting = match path.extension() {
            Some(found) => found.eq_ignore_ascii_case(extension),
            None => is_vacant(&path),
        };
        if is_fitting { Ok(path) } else { Err(format!("the name should end in .{extension}")) }
    })
}

pub fn is_vacant(path: &Path) -> bool {
    path.metadata().map_or(true, |file| file.len() == 0)
}

/// Parses `N` numbers with commas or spaces between them, none beyond the edge of the world.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |word: &str| match word.trim().parse::<f64>() {
        Ok(number) if number.abs() <= f64::from(WORLD_LIMIT) => Ok(number),
        Ok(number) if number.is_finite() => Err(format!("{number} is further than {WORLD_LIMIT} from 0")),
        _ => Err(format!("`{}` is not a number", word.trim())),
    };
    let numbers = list_words(text).into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("expected {N} numbers with commas between them"))
}

/// Two corners on the ground, as the box of all heights between them.
pub fn ground_area(text: &str) -> Result<BlockBox, String> {
    let [x1, z1, x2, z2] = numbers(text)?.map(|number| number.floor() as i32);
    Ok(BlockBox::new(BlockPos::new(x1, -WORLD_LIMIT, z1), BlockPos::new(x2, WORLD_LIMIT, z2)))
}

fn list_words(text: &str) -> Vec<&str> {
    if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() }
}

/// As for `tp`, a whole X or Z means the middle of that block.
fn standing_point(text: &str) -> Result<DVec3, String> {
    let point = DVec3::from_array(numbers(text)?);
    let to_middle = |axis: usize| if list_words(text)[axis].contains('.') { 0.0 } else { 0.5 };
    Ok(point + DVec3::new(to_middle(0), 0.0, to_middle(2)))
}

/// clap knows `-1` for a number but takes `-1,2,3` for flags, unless a space comes first.
pub fn shield_list(word: OsString) -> OsString {
    let is_list = |text: &&str| {
        text.split_once(',').is_some_and(|(first, _)| first.parse::<f64>().is_ok_and(f64::is_sign_negative))
    };
    word.to_str().filter(is_list).map(|list| format!(" {list}").into()).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_seed_is_the_games() {
        assert_eq!(
            ["hello", " Glacier ", "-7", "gargamel"].map(super::seed),
            [99_162_322, 1_772_835_215, -7, -1_623_774_494].map(Ok)
        );
    }
}
