//! `halfblock info`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use glam::IVec3;
use indicatif::{HumanBytes, HumanCount};
use itertools::Itertools;
use serde_json::{Value, json};

use super::options::Common;
use super::output::stdout;
use super::{Status, note, print_json};
use crate::block::Registry;
use crate::geom::{BlockBox, cell_of, spaced};
use crate::import::{self, Census, DamagedFile, Imported, Misplaced, OpenError, Save, Structure};
use crate::session::Session;
use crate::text::printable;
use crate::world::DAY;

/// How many lines of a list are printed. The JSON has them all.
const LINES_SHOWN: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock info [OPTIONS] <WORLD>")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    world: Option<PathBuf>,
    /// Read only the regions' headers, which leaves out the chunks' versions, unknown blocks and damage
    #[arg(long)]
    quick: bool,
}

/// The same facts for people and for programs.
#[derive(Default)]
struct Sheet {
    lines: Vec<String>,
    json: serde_json::Map<String, Value>,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    common.world_or_word(args.world.as_deref())?;
    let path = args.world.as_deref();
    // A session would read the file a second time, and a backup takes long to unpack.
    let sheet = match path.filter(|path| !is_own(path)).map(|path| (path, import::open(path))) {
        Some((_, Ok(Imported::Save(save)))) => {
            let registry = definitions(save.definitions(), common)?;
            describe_save(&save, (!args.quick).then_some(&*registry), common.dimension.as_deref())?
        }
        Some((path, Ok(Imported::Structure(structure)))) if common.dimension.is_none() => {
            describe_structure(&structure, path, &*definitions(None, common)?)
        }
        Some((path, Ok(Imported::Structure(structure)))) => {
            describe_structure(&structure, path, super::load::open(Some(path), common)?.registry())
        }
        Some((_, Err(error))) if !matches!(error, OpenError::Missing(_)) => return Err(error.into()),
        _ => describe_own(&mut super::load::open(path, common)?, path),
    };
    let mut out = stdout();
    if common.json {
        print_json(format_args!("{:#}", Value::Object(sheet.json)))?;
    } else {
        sheet.lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    }
    Ok(Status::Done)
}

fn is_own(path: &Path) -> bool {
    let has_extension = |own: &&str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(own));
    crate::store::is_world_file(path) || path.is_file() && [crate::store::EXTENSION, "scene"].iter().any(has_extension)
}

/// The user's packs, over the definitions that come with a save.
fn definitions(own: Option<PathBuf>, common: &Common) -> Result<Arc<Registry>> {
    let packs = own.into_iter().chain(common.packs.iter().cloned()).collect_vec();
    let registry = if packs.is_empty() { Registry::builtin() } else { Arc::new(Registry::load(&packs)?) };
    registry.warnings().iter().for_each(note);
    Ok(registry)
}

impl Sheet {
    fn warnings(&mut self, warnings: &[String]) {
        self.set("warnings", json!(warnings));
        for warning in warnings {
            note(format_args!("warning: {}", printable(warning)));
        }
    }

    fn line(&mut self, label: &str, text: impl Display) {
        self.lines.push(format!("{label:<14}{text}"));
    }

    fn set(&mut self, key: &str, value: Value) {
        self.json.insert(key.to_owned(), value);
    }

    /// A fact that reads the same in both, and is left out of the text if it is not known.
    fn fact<T: Display + serde::Serialize>(&mut self, label: &str, value: Option<T>) {
        self.set(&label.to_lowercase().replace(' ', "_"), json!(value));
        if let Some(value) = value {
            self.line(label, value);
        }
    }

    fn list(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        let items = items.into_iter().collect_vec();
        self.lines.push(String::new());
        self.lines.push(if items.is_empty() { format!("{title}: none") } else { format!("{title}: {}", items.len()) });
        self.lines.extend(items.iter().take(LINES_SHOWN).map(|item| format!("  {item}")));
        if items.len() > LINES_SHOWN {
            self.lines.push(format!("  and {} more, which --json lists", items.len() - LINES_SHOWN));
        }
    }

    /// Cells by block, the commonest first.
    fn counts(&mut self, title: &str, counts: &BTreeMap<String, u64>) {
        self.set(&title.to_lowercase().replace(' ', "_"), json!(counts));
        let commonest = counts.iter().sorted_by_key(|(_, count)| std::cmp::Reverse(**count));
        self.list(title, commonest.map(|(name, count)| format!("{:>11}  {name}", HumanCount(*count).to_string())));
    }

    fn version(&mut self, release: Option<&str>, data_version: Option<i32>) {
        let release = release.or_else(|| import::release(data_version?));
        self.set("version", json!(release));
        self.set("data_version", json!(data_version));
        if let Some(text) = data_version.map(|number| version_text(release, number)).or(release.map(str::to_owned)) {
            self.line("Version", text);
        }
    }
}

fn version_text(release: Option<&str>, data_version: i32) -> String {
    release.map_or_else(
        || format!("DataVersion {data_version}"),
        |release| format!("{release} (DataVersion {data_version})"),
    )
}

fn extent_text(BlockBox { min, max }: BlockBox) -> String {
    let heights = if min.y < max.y { format!(", y {} to {}", min.y, max.y) } else { String::new() };
    format!("x {} to {}{heights}, z {} to {}", min.x, max.x, min.z, max.z)
}

/// Without a `registry`, no chunk is read.
fn describe_save(save: &Save, registry: Option<&Registry>, only: Option<&str>) -> Result<Sheet> {
    let names = only.map_or_else(|| save.dimensions(), |name| vec![name.to_owned()]);
    let counters: Vec<_> = names.iter().map(|name| save.counter(Some(name))).try_collect()?;
    let bar = super::output::progress_bar(
        "reading chunks",
        counters.iter().map(|counter| counter.regions().len() as u64).sum(),
    );
    let censuses =
        counters.iter().map(|counter| (counter.dimension(), counter.count(registry, || bar.inc(1)))).collect_vec();
    bar.finish_and_clear();

    let (mut sheet, level) =
        (Sheet::default(), counters.first().filter(|_| only.is_some()).map_or(save.level(), |one| one.level()));
    let formats = censuses.iter().flat_map(|(_, census)| census.formats.keys()).unique().join(" and ");
    sheet.fact("Name", level.name.as_ref());
    sheet.fact("Path", Some(save.path().display().to_string()));
    sheet.fact(
        "Format",
        Some([save.edition().to_string(), formats].into_iter().filter(|part| !part.is_empty()).dedup().join(", ")),
    );
    sheet.version(level.version.as_deref(), level.data_version);
    sheet.fact(
        "Last played",
        level.last_played.and_then(|time| jiff::Timestamp::from_second(time).ok()).map(|time| time.to_string()),
    );
    sheet.fact("Seed", level.seed);
    sheet.fact("Time of day", level.time_of_day.map(|ticks| ticks.rem_euclid(DAY.cast_signed())));
    sheet.fact("Definitions", save.definitions().and_then(|path| Some(path.file_name()?.display().to_string())));
    sheet.set("spawn", json!(level.spawn.as_ref().map(|(pos, _)| pos)));
    sheet.line(
        "Spawn",
        level
            .spawn
            .as_ref()
            .map_or_else(|| "not stored".to_owned(), |(pos, dimension)| format!("{} in {dimension}", spaced(*pos))),
    );
    sheet.set("game_rules", level.game_rules.iter().map(|(name, value)| (name.clone(), json!(value))).collect());
    let dimensions = censuses
        .iter()
        .map(|(name, census)| describe_dimension(&mut sheet, name, census, registry.is_some()))
        .collect();
    sheet.set("dimensions", Value::Array(dimensions));
    let (players, damaged_players) = save.read_players(|player, _| player.clone());
    describe_players(&mut sheet, &players);
    if registry.is_some() {
        describe_faults(&mut sheet, censuses);
    }
    describe_damaged_files(&mut sheet, &[level.damaged.clone(), save.damaged_tables()].concat(), &damaged_players);
    sheet.warnings(&save.take_warnings());
    Ok(sheet)
}

fn describe_dimension(sheet: &mut Sheet, name: &str, census: &Census, was_read: bool) -> Value {
    sheet.lines.extend([String::new(), name.to_owned()]);
    let files = match census.regions {
        0 => String::new(),
        1 => " in 1 region".to_owned(),
        count => format!(" in {} regions", HumanCount(count as u64)),
    };
    sheet.line("  Size", format!("{}{files}", HumanBytes(census.bytes)));
    let kinds =
        [("finished", census.finished), ("unfinished", census.unfinished), ("damaged", census.damaged.len() as u64)];
    let parts = kinds
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(kind, count)| format!("{} {kind}", HumanCount(*count)))
        .join(", ");
    sheet.line("  Chunks", format!("{}{}{parts}", HumanCount(census.chunks), if parts.is_empty() { "" } else { ": " }));
    if let Some(extent) = census.extent {
        sheet.line("  Extent", extent_text(extent));
    }
    for (at, (version, count)) in census.data_versions.iter().enumerate() {
        let chunks = if *count == 1 { "chunk" } else { "chunks" };
        let text = format!("{}: {} {chunks}", version_text(import::release(*version), *version), HumanCount(*count));
        sheet.line(if at == 0 { "  Saved by" } else { "" }, text);
    }
    let mut json = json!({ "name": name, "regions": census.regions, "bytes": census.bytes, "extent": census.extent, "chunks": census.chunks });
    if was_read {
        for (kind, count) in kinds {
            json[kind] = count.into();
        }
        (json["formats"], json["data_versions"]) = (json!(census.formats), json!(census.data_versions));
    }
    json
}

fn describe_players(sheet: &mut Sheet, players: &[import::Player]) {
    let place = |player: &import::Player| cell_of(player.pose.feet());
    let as_json = |player: &import::Player| json!({ "name": player.name, "uuid": player.uuid, "dimension": player.dimension, "pos": place(player) });
    sheet.set("players", players.iter().map(as_json).collect());
    sheet.list(
        "Players",
        players.iter().map(|player| format!("{:<16}  {} in {}", player.name, spaced(place(player)), player.dimension)),
    );
}

fn describe_faults(sheet: &mut Sheet, censuses: Vec<(&str, Census)>) {
    let damaged = censuses.iter().flat_map(|(name, census)| census.damaged.iter().chain(&census.damaged_entities).map(move |damage| {
        json!({ "dimension": name, "file": damage.file, "chunk": [damage.pos.x, damage.pos.z], "reason": damage.reason })
    }));
    sheet.set("damaged_chunks", damaged.collect());
    let misplaced = censuses.iter().flat_map(|(name, census)| {
        census.misplaced.iter().map(move |Misplaced { file, pos, claimed }| {
        json!({ "dimension": name, "file": file, "chunk": [pos.x, pos.z], "claims": [claimed.x, claimed.z] })
    })
    });
    sheet.set("misplaced_chunks", misplaced.collect());
    let whole = censuses.into_iter().map(|(_, census)| census).fold(Census::default(), Census::merged);
    sheet.counts("Unknown blocks", &whole.unknown_blocks);
    sheet.list("Damaged chunks", whole.damaged.iter().chain(&whole.damaged_entities).map(ToString::to_string));
    warn_of_count(whole.damaged.len() + whole.damaged_entities.len(), "chunk is damaged", "chunks are damaged");
    if !whole.misplaced.is_empty() {
        sheet.list("Misplaced chunks", whole.misplaced.iter().map(ToString::to_string));
    }
    warn_of_count(whole.misplaced.len(), "chunk claims another position", "chunks claim other positions");
}

/// The save itself warns of its `settings`.
fn describe_damaged_files(sheet: &mut Sheet, settings: &[DamagedFile], players: &[DamagedFile]) {
    let all = settings.iter().chain(players).unique().collect_vec();
    sheet.set(
        "damaged_files",
        all.iter().map(|damage| json!({ "file": damage.file, "reason": damage.reason })).collect(),
    );
    if !all.is_empty() {
        sheet.list("Damaged files", all.iter().map(|damage| format!("{}: {}", damage.file, damage.reason)));
    }
    warn_of_count(players.len(), "player's file is damaged", "players' files are damaged");
}

fn warn_of_count(count: usize, one: &str, many: &str) {
    if count > 0 {
        note(format_args!("warning: {count} {}", if count == 1 { one } else { many }));
    }
}

fn describe_structure(structure: &Structure, path: &Path, registry: &Registry) -> Sheet {
    let (mut sheet, size, tally) = (Sheet::default(), structure.size(), structure.tally(registry));
    sheet.fact("Name", structure.name.as_ref());
    sheet.fact("Path", Some(path.display().to_string()));
    sheet.fact("Format", Some(&structure.format));
    sheet.version(None, structure.data_version);
    sheet.fact("Author", structure.author.as_ref());
    let extent = (size.min_element() > 0).then(|| BlockBox::new(IVec3::ZERO, size - 1));
    sheet.set("size", json!(size));
    sheet.set("extent", json!(extent));
    sheet.line("Size", format!("{} wide, {} high, {} long", size.x, size.y, size.z));
    sheet.set("block_entities", json!(tally.block_entities));
    let total = HumanCount(tally.blocks.values().sum());
    sheet.line("Blocks", format!("{total}, of which {} have block entities", HumanCount(tally.block_entities)));
    sheet.counts("Block kinds", &tally.blocks);
    let mut unknown = tally.blocks;
    unknown.retain(|name, _| registry.block(name).is_none());
    sheet.counts("Unknown blocks", &unknown);
    sheet.warnings(&structure.warnings());
    sheet
}

fn describe_own(session: &mut Session, path: Option<&Path>) -> Sheet {
    let (mut sheet, edited) = (Sheet::default(), session.edited_chunks());
    sheet.fact("Name", Some(session.title()));
    sheet.fact("Path", path.map(|path| path.display().to_string()));
    sheet.fact(
        "Format",
        Some(if path.is_none_or(crate::store::is_world_file) { "halfblock world" } else { "halfblock scene" }),
    );
    let terrain = if session.is_imported() {
        "another program's file"
    } else if session.seed().is_some() {
        "generated"
    } else {
        "the void"
    };
    sheet.fact("Terrain", Some(terrain));
    sheet.fact("Source", session.source_path().map(|path| path.display().to_string()));
    sheet.fact("Seed", session.seed());
    sheet.fact("Tick", Some(session.sim().tick()));
    sheet.set("dimensions", session.dimensions().iter().map(|name| json!({ "name": name })).collect());
    sheet.line("Dimensions", session.dimensions().join(", "));
    sheet.fact("Open in", Some(&session.dimension().name));
    sheet.fact("Edited chunks", Some(edited.len()));
    let extent = edited.iter().map(|pos| pos.footprint()).reduce(BlockBox::union);
    sheet.set("extent", json!(extent));
    if let Some(extent) = extent {
        sheet.line("Edited area", extent_text(extent));
    }
    let start = cell_of(session.start().feet());
    sheet.set("spawn", json!(start));
    sheet.line("Spawn", spaced(start));
    sheet
}
