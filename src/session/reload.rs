//! Edit and see: reads packs and the open scene again when their files are saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

use super::{Script, Session};
use crate::block::{StateId, paths_of_pack};
use crate::sim::Action;
use crate::text::Diagnostic;

/// An editor saves in several steps, so files are read only once they have been left alone this long.
const QUIET: Duration = Duration::from_millis(150);

/// Notes when the files of the packs or of the scene are written.
pub(super) struct Watcher {
    /// As the user named them.
    packs: Vec<PathBuf>,
    scene: Option<PathBuf>,
    /// The dimension that the scene starts in.
    dimension: Option<String>,
    touched: Arc<Mutex<Option<Touched>>>,
    events: Option<RecommendedWatcher>,
}

#[derive(Clone, Copy)]
struct Touched {
    at: Instant,
    packs: bool,
    scene: bool,
}

impl Watcher {
    /// Watches whatever now has the names. A watch follows a folder that is moved away, so this is done after each change.
    fn renew(&mut self) -> notify::Result<()> {
        let packs = self.packs.iter().flat_map(|pack| paths_of_pack(pack).into_iter().chain([pack.clone()]));
        let packs = packs.flat_map(|path| link_and_target(&path)).unique().collect_vec();
        let scene = self.scene.iter().flat_map(|path| link_and_target(path)).collect_vec();
        let (watched_packs, watched_scene, shared) = (packs.clone(), scene.clone(), Arc::clone(&self.touched));
        let mut events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let written = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            for path in written.flat_map(|event| event.paths) {
                let scene = watched_scene.contains(&path);
                let packs = watched_packs.iter().any(|pack| is_part_of(pack, &path));
                if scene || packs {
                    let mut touched = shared.lock();
                    let (had_packs, had_scene) = touched.map_or((false, false), |old| (old.packs, old.scene));
                    *touched =
                        Some(Touched { at: Instant::now(), packs: packs || had_packs, scene: scene || had_scene });
                }
            }
        })?;
        // Each is watched through the folder that holds it too, since editors and build scripts replace it whole.
        for folder in packs.iter().chain(&scene).filter_map(|path| path.parent()).unique() {
            events.watch(folder, RecursiveMode::NonRecursive)?;
        }
        for folder in packs.iter().filter(|pack| pack.is_dir() && !pack.is_symlink()) {
            events.watch(folder, RecursiveMode::Recursive)?;
        }
        self.events = Some(events);
        Ok(())
    }
}

/// The full path of the name itself, which may be a link or missing, and that of the file which it leads to.
fn link_and_target(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let link = |path: PathBuf| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    std::path::absolute(path).ok().and_then(link).into_iter().chain(path.canonicalize())
}

/// Other files in a pack's folder, such as an editor's or a world that saves itself there, do not count.
fn is_part_of(pack: &Path, file: &Path) -> bool {
    let is_read = ["toml", "mccpp", "mcpy", "png", "json", "mcmeta", "jar"]
        .iter()
        .any(|extension| super::has_extension(file, extension));
    file == pack || (file.starts_with(pack) && is_read)
}

impl Session {
    pub(super) fn watch(&mut self, packs: &[PathBuf], scene: Option<&Path>, dimension: Option<String>) {
        if packs.is_empty() && scene.is_none() {
            return;
        }
        let (packs, scene) = (packs.to_vec(), scene.map(Path::to_owned));
        self.watcher = Some(Watcher { packs, scene, dimension, touched: Arc::default(), events: None });
        self.renew_watcher();
    }

    fn renew_watcher(&mut self) {
        if let Some(Err(error)) = self.watcher.as_mut().map(Watcher::renew) {
            let warning = Diagnostic::warning(format!("cannot watch for changed files: {error}"));
            self.notify([warning.help("`reload` reads the packs again")]);
        }
    }

    /// Reads again what was saved since the last call, and says what that was. Call it often.
    ///
    /// After a mistake the last good definitions and scene stay. A scene that is run again is a new [`epoch`](Self::epoch).
    pub fn reload_if_changed(&mut self) -> Option<Result<String, Diagnostic>> {
        let touched = self.watcher.as_ref()?.touched.lock().take_if(|touched| touched.at.elapsed() >= QUIET)?;
        self.renew_watcher();
        let reload = || {
            if touched.packs {
                self.reload_definitions()?;
            }
            let Some((mut script, played_in)) = self.script.take_if(|_| touched.scene) else {
                return Ok("reloaded the definitions".to_owned());
            };
            let result = self.reload_scene(&mut *script);
            self.script = Some((script, if result.is_ok() { self.dimension().name.clone() } else { played_in }));
            result
        };
        Some({ reload }())
    }

    pub fn reload_definitions(&mut self) -> Result<(), Diagnostic> {
        let (old, new) = (Arc::clone(self.registry()), Arc::new(self.registry().reloaded()?));
        self.notify(new.warnings().iter().cloned());
        let shines_otherwise = |id: StateId| (old[id].opacity, old[id].emission) != (new[id].opacity, new[id].emission);
        let relit =
            (0..old.state_count()).map(|id| StateId(id as u16)).filter(|&id| shines_otherwise(id)).collect_vec();
        for dimension in self.open_dimensions() {
            dimension.loader.registry = Arc::clone(&new);
            dimension.history.upkeep(Action::Definitions(Arc::clone(&new)));
            if !relit.is_empty() {
                dimension.relight(&relit);
            }
        }
        Ok(())
    }

    fn reload_scene(&mut self, script: &mut dyn Script) -> Result<String, Diagnostic> {
        let dimension = self.watcher.as_ref().and_then(|watcher| watcher.dimension.as_deref());
        let mut fresh = Self::void(self.registry(), dimension).map_err(Diagnostic::new)?;
        fresh.start_script(script)?;
        // A scene's viewer expects it to be run afresh, but an edit of theirs is still never lost.
        if let Some(file) = self.write_recovery()? {
            self.notify([Diagnostic::warning(format!("your edits to the old scene are in {}", file.display()))]);
            self.saving = super::saving::SaveState::default();
        }
        for old in self.open_dimensions() {
            if let Some(new) = fresh.open_dimensions().find(|new| new.name() == old.name()) {
                new.history.points_mut().clone_from(old.history.points());
                for watch in old.history.points().watches.all() {
                    new.history.watch(watch.clone());
                }
                new.history.set_limit(old.history.limit());
                new.notices.splice(0..0, old.notices.drain(..));
                new.clock.rate = old.clock.rate;
            }
        }
        fresh.notify(self.take_notices());
        fresh.open_dimensions().for_each(|new| new.clock.stop());
        (self.current, self.others, self.scene_failed) = (fresh.current, fresh.others, fresh.scene_failed);
        self.saving.is_behind = true;
        self.effects.extend(fresh.effects);
        Ok(format!("ran {} again, to tick {}", crate::text::printable(&self.title), self.sim().tick()))
    }
}
