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

pub(super) struct Watcher {
    /// The dimension that the scene starts in.
    dimension: Option<String>,
    touched: Arc<Mutex<Option<Touched>>>,
    _events: RecommendedWatcher,
}

#[derive(Clone, Copy)]
struct Touched {
    at: Instant,
    packs: bool,
    scene: bool,
}

impl Watcher {
    fn start(packs: &[PathBuf], scene: Option<&Path>, dimension: Option<String>) -> notify::Result<Self> {
        let packs: Vec<_> =
            packs.iter().flat_map(|pack| paths_of_pack(pack)).map(|path| path.canonicalize()).try_collect()?;
        let scene = scene.map(Path::canonicalize).transpose()?;
        let touched = Arc::<Mutex<Option<Touched>>>::default();
        let (watched_packs, watched_scene, shared) = (packs.clone(), scene.clone(), Arc::clone(&touched));
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let written = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            for path in written.flat_map(|event| event.paths) {
                let scene = watched_scene.as_ref() == Some(&path);
                let packs = watched_packs.iter().any(|pack| is_part_of(pack, &path));
                if scene || packs {
                    let mut touched = shared.lock();
                    let (had_packs, had_scene) = touched.map_or((false, false), |old| (old.packs, old.scene));
                    *touched =
                        Some(Touched { at: Instant::now(), packs: packs || had_packs, scene: scene || had_scene });
                }
            }
        })?;
        // A file is watched through its folder, since editors replace it. Whole folders come last, so that they win.
        for path in packs.iter().chain(&scene).sorted_by_key(|path| path.is_dir()) {
            match path.parent().filter(|_| !path.is_dir()) {
                Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
                None => watcher.watch(path, RecursiveMode::Recursive)?,
            }
        }
        Ok(Self { dimension, touched, _events: watcher })
    }
}

/// Other files in a pack's folder, such as an editor's or a world that saves itself there, do not count.
fn is_part_of(pack: &Path, file: &Path) -> bool {
    let is_read = ["toml", "mccpp", "mcpy", "png"].iter().any(|extension| super::has_extension(file, extension));
    file == pack || (file.starts_with(pack) && is_read)
}

impl Session {
    pub(super) fn watch(&mut self, packs: &[PathBuf], scene: Option<&Path>, dimension: Option<String>) {
        if packs.is_empty() && scene.is_none() {
            return;
        }
        match Watcher::start(packs, scene, dimension) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(error) => {
                let warning = Diagnostic::warning(format!("cannot watch for changed files: {error}"));
                self.notify([warning.help("`reload` reads the packs again")]);
            }
        }
    }

    /// Reads again what was saved since the last call, and says what that was. Call it often.
    ///
    /// After a mistake the last good definitions and scene stay. A scene that is run again is a new [`epoch`](Self::epoch).
    pub fn reload_if_changed(&mut self) -> Option<Result<String, Diagnostic>> {
        let watcher = self.watcher.as_ref()?;
        let touched = watcher.touched.lock().take_if(|touched| touched.at.elapsed() >= QUIET)?;
        let reload = || {
            if touched.packs {
                self.reload_definitions()?;
            }
            let Some(mut script) = self.script.take_if(|_| touched.scene) else {
                return Ok("reloaded the definitions".to_owned());
            };
            let result = self.reload_scene(&mut *script);
            self.script = Some(script);
            result
        };
        Some({ reload }())
    }

    pub fn reload_definitions(&mut self) -> Result<(), Diagnostic> {
        let (old, new) = (Arc::clone(self.registry()), Arc::new(self.registry().reloaded()?));
        self.notify(new.warnings().iter().cloned());
        self.current.loader.registry = Arc::clone(&new);
        self.upkeep(Action::Definitions(Arc::clone(&new)));
        let shines_otherwise = |id: StateId| (old[id].opacity, old[id].emission) != (new[id].opacity, new[id].emission);
        let relit =
            (0..old.state_count()).map(|id| StateId(id as u16)).filter(|&id| shines_otherwise(id)).collect_vec();
        if !relit.is_empty() {
            self.current.relight(&relit);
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
        *fresh.current.history.points_mut() = self.history().points().clone();
        (self.other_dimensions, self.scene_failed) = (fresh.other_dimensions, fresh.scene_failed);
        self.clock.stop();
        self.replace_dimension(fresh.current);
        self.effects.extend(fresh.effects);
        Ok(format!("ran {} again, to tick {}", crate::text::printable(&self.title), self.sim().tick()))
    }
}
