//! Recognises each form of `WORLD` and makes a session of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::base::BaseWorld;
use super::dimension::OpenDimension;
use super::saving::SaveState;
use super::{Clock, Script, Session};
use crate::block::{Registry, RuleSet};
use crate::sim::{Action, GameRules};
use crate::store::{self, Saved, WorldFile};
use crate::text::Diagnostic;

/// The seed of the world that opens when none is given.
const DEFAULT_SEED: i64 = 0;

/// What to open, and how.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// A path, or `demo:NAME`.
    pub world: Option<PathBuf>,
    pub seed: Option<i64>,
    pub packs: Vec<PathBuf>,
    /// Another session's definitions, to use in place of the packs, so that the two worlds can be compared.
    pub registry: Option<Arc<Registry>>,
    /// Leaves out the jars in the `mods` folder that a save has beside it.
    pub no_mods: bool,
    pub dimension: Option<String>,
    pub fallback: Fallback,
    /// For viewers: an engine runs the clock and chooses the chunks, and our own file is kept up to date. Otherwise
    /// nothing is written but by `save`.
    pub live: bool,
    /// Our own file is left alone too, and the world opens frozen.
    pub read_only: bool,
}

impl Opening {
    fn saves_itself(&self) -> bool {
        self.live && !self.read_only
    }
}

/// What opens when neither a world nor a seed is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fallback {
    #[default]
    Generated,
    Void,
}

/// The kinds of empty world to build in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum NewWorld {
    /// No blocks at all
    Void,
    /// An endless lawn
    Flat,
}

/// A world that was found, before any of it is loaded.
struct FoundWorld {
    title: String,
    base: BaseWorld,
    saved: Option<Saved>,
    saving: SaveState,
    notices: Vec<Diagnostic>,
}

impl Session {
    /// Opens the world that `opening` names or, given a `script`, a void for it to build in.
    pub fn open_scripted(opening: &Opening, script: Option<Box<dyn Script>>) -> Result<Self> {
        let mut found = match &script {
            Some(script) => FoundWorld::new(script.title(), BaseWorld::Void),
            None => find(opening)?,
        };
        if opening.world.is_some() && opening.seed.is_some() {
            found.notices.push(Diagnostic::warning("`--seed` has no effect when a world is named"));
        }
        let packs = found.base.definitions().into_iter().chain(opening.packs.iter().cloned()).collect_vec();
        let mods = found.base.mods_folder().filter(|_| !opening.no_mods);
        let registry = match &opening.registry {
            Some(registry) => Arc::clone(registry),
            None if packs.is_empty() && mods.is_none() => Registry::builtin(),
            None => Arc::new(Registry::load_with_mods(mods.as_deref(), &packs)?),
        };
        found.notices.extend(registry.warnings().iter().cloned());
        let mut session = Self::assemble(found, &registry, opening)?;
        let scene = script.as_ref().and_then(|script| script.path().map(Path::to_owned));
        if let Some(mut script) = script {
            session.start_script(&mut *script)?;
            session.script = Some((script, session.dimension().name.clone()));
        }
        if opening.live {
            let recovered = store::recovery_files_to_name(&session.title, &session.base.origin());
            session.current.notices.extend(recovery_notice(recovered, opening.world.as_deref()));
            session.watch(&packs, scene.as_deref(), opening.dimension.clone());
        }
        Ok(session)
    }

    /// Writes an empty world to build in. It follows Java's rules, and nothing in it happens unasked but growth.
    pub fn create(kind: NewWorld, path: &Path) -> Result<()> {
        if !has_extension(path, store::EXTENSION) {
            bail!(Diagnostic::new(format!("{} does not end in .hbw, as a world file must", path.display())));
        }
        if path.symlink_metadata().is_ok() {
            let advice = "leave out `--new` to open it, or choose another name";
            bail!(Diagnostic::new(format!("{} exists already", path.display())).help(advice));
        }
        let base = if kind == NewWorld::Flat { BaseWorld::Flat } else { BaseWorld::Void };
        let mut session = Self::assemble(FoundWorld::new("", base), &Registry::builtin(), &Opening::default())?;
        let random_tick_speed = GameRules::default().random_tick_speed;
        session.upkeep(Action::Rules(GameRules {
            rule_set: RuleSet::Java,
            random_tick_speed,
            do_daylight_cycle: false,
            ..GameRules::still()
        }));
        session.clock_mut().frozen = false;
        session.save(Some(path))?;
        Ok(())
    }

    /// A fresh void, as each test has.
    pub fn void(registry: &Arc<Registry>, dimension: Option<&str>) -> Result<Self> {
        let opening = Opening { dimension: dimension.map(str::to_owned), ..Opening::default() };
        Self::assemble(FoundWorld::new("the void", BaseWorld::Void), registry, &opening)
    }

    fn assemble(found: FoundWorld, registry: &Arc<Registry>, opening: &Opening) -> Result<Self> {
        let FoundWorld { title, base, saved, mut saving, mut notices } = found;
        let (header, mut dimensions) =
            saved.map_or((None, BTreeMap::new()), |saved| (Some(saved.header), saved.dimensions));
        let wanted = opening.dimension.as_deref().or(header.as_ref().map(|header| &*header.dimension));
        let source = base.source(wanted, &dimensions.keys().cloned().collect_vec())?;
        let kept = dimensions.remove(&source.dimension().name).unwrap_or_default();
        let clock = match &header {
            Some(header) => Clock::new(header.frozen || opening.read_only, header.tick_rate),
            None => Clock::new(!matches!(base, BaseWorld::Generated(_)) || opening.read_only, Clock::NORMAL_RATE),
        };
        let mut current = OpenDimension::open(&base, source, registry, kept, clock, opening.live)?;
        if current.has_lost_base {
            saving.stop_saving_itself();
        }

        let mut pack_names = opening.packs.iter().map(|pack| name_of(pack)).collect_vec();
        for missing in
            header.iter().flat_map(|header| &header.packs).filter(|name| !pack_names.contains(name)).collect_vec()
        {
            let message = format!("{title} was built with the pack `{missing}`, which is not loaded");
            notices.push(Diagnostic::warning(message).help("its blocks are kept, as unknown ones; `--pack` loads it"));
            pack_names.push(missing.clone());
        }
        current.notices.splice(0..0, notices);

        Ok(Self {
            title,
            base: Arc::new(base),
            current,
            others: BTreeMap::new(),
            closed: dimensions,
            pack_names,
            kits: header.map(|header| header.kits).unwrap_or_default(),
            saving,
            is_live: opening.live,
            script: None,
            effects: Vec::new(),
            stop: None,
            scene_failed: false,
            watcher: None,
        })
    }
}

impl FoundWorld {
    fn new(title: impl Into<String>, base: BaseWorld) -> Self {
        Self { title: title.into(), base, saved: None, saving: SaveState::default(), notices: Vec::new() }
    }
}

fn find(opening: &Opening) -> Result<FoundWorld> {
    let Some(path) = &opening.world else {
        return match (opening.seed, opening.fallback) {
            (None, Fallback::Void) => Ok(FoundWorld::new("the void", BaseWorld::Void)),
            (seed, _) => generated(seed.unwrap_or(DEFAULT_SEED), opening.saves_itself()),
        };
    };
    if store::is_world_file(path) || (has_extension(path, store::EXTENSION) && path.is_file()) {
        own_file(path, opening.saves_itself())?.with_context(|| format!("{} does not exist", path.display()))
    } else {
        Ok(FoundWorld::new(name_of(path), BaseWorld::import(path)?))
    }
}

fn generated(seed: i64, saves_itself: bool) -> Result<FoundWorld> {
    let title = format!("seed {seed}");
    let mut fresh = FoundWorld::new(&title, BaseWorld::Generated(seed));
    let Some(path) = store::generated_world_path(seed) else {
        return Ok(fresh);
    };
    let (file, saved) = read_own(WorldFile::at(&path).making_its_folder(), saves_itself, &mut fresh)
        .map_err(|error| Diagnostic::new(error).help("move that file away to start this seed afresh"))?;
    if saved.as_ref().is_some_and(|saved| saved.header.origin != fresh.base.origin()) {
        bail!("{} is not this halfblock's world of seed {seed}; move it away to start the seed afresh", path.display());
    }
    Ok(FoundWorld { saved, saving: file, ..fresh })
}

fn own_file(path: &Path, saves_itself: bool) -> Result<Option<FoundWorld>> {
    let mut found = FoundWorld::new(name_of(path), BaseWorld::Void);
    let (saving, Some(saved)) = read_own(WorldFile::at(path), saves_itself && store::is_world_file(path), &mut found)?
    else {
        return Ok(None);
    };
    let base = BaseWorld::beneath(&path.canonicalize()?, &saved.header.origin, &mut found.notices)?;
    Ok(Some(FoundWorld { base, saved: Some(saved), saving, ..found }))
}

/// Reads one of our files, having first reserved it if it is to be kept up to date.
fn read_own(
    mut file: WorldFile,
    saves_itself: bool,
    found: &mut FoundWorld,
) -> Result<(SaveState, Option<Saved>), store::StoreError> {
    let mut is_automatic = saves_itself;
    if saves_itself && let Err(error) = file.reserve() {
        let advice = "this one shows the world as last saved, and keeps edits in memory until `save FILE.hbw`";
        found.notices.push(Diagnostic::warning(error).help(advice));
        is_automatic = false;
    }
    let saved = file.read()?;
    Ok((SaveState::new(file, is_automatic), saved))
}

/// Short, since it is drawn over the view. The name comes first, so that no line break splits it.
fn recovery_notice(files: Vec<PathBuf>, opened: Option<&Path>) -> Option<Diagnostic> {
    let opened = opened.and_then(|path| path.canonicalize().ok());
    let mut files = files.into_iter().filter(|file| file.canonicalize().ok() != opened);
    let newest = files.next()?;
    let (name, folder) = (newest.file_name()?.display(), newest.parent()?);
    let from_home = std::env::home_dir().and_then(|home| Some(Path::new("~").join(folder.strip_prefix(home).ok()?)));
    let folder = from_home.as_deref().unwrap_or(folder).display();
    Some(Diagnostic::warning(match files.count() {
        0 => format!("recovered edits: {name} in {folder}"),
        more => format!("recovered edits: {name} and {more} more in {folder}"),
    }))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The last part of a path, even if it was typed as `.`.
fn name_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned()
}
