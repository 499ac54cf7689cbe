//! Opening a scene: a file is run at once, and a demo is built and then played by the clock.

use std::path::{Path, PathBuf};

use super::{EXTENSION, Halt, Scene, demo_name};
use crate::command::call::Setting;
use crate::command::{Caller, Effect};
use crate::session::{Opening, Script, Session, has_extension};
use crate::store;
use crate::text::Diagnostic;

impl Session {
    /// Opens any form of `WORLD`, scenes and demos included.
    pub fn open(opening: &Opening) -> anyhow::Result<Self> {
        Self::open_scripted(opening, opening.world.as_deref().map(script_at).transpose()?.flatten())
    }
}

fn script_at(path: &Path) -> Result<Option<Box<dyn Script>>, Diagnostic> {
    if let Some(name) = demo_name(path) {
        let scene = Scene::demo(name)?;
        return Ok(Some(Box::new(Demo { lines: scene.timeline()?, name: scene.name, caller: None })));
    }
    let is_scene = has_extension(path, EXTENSION) && !path.is_dir() && !store::is_world_file(path);
    Ok(is_scene.then(|| Box::new(SceneFile(path.to_owned())) as _))
}

struct SceneFile(PathBuf);

impl Script for SceneFile {
    fn title(&self) -> String {
        self.0.display().to_string()
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.0)
    }

    fn start(&mut self, session: &mut Session) -> Result<(), Diagnostic> {
        let scene = Scene::read(&self.0)?;
        let mut caller = Caller::new(&scene.name, session.start());
        match scene.run(session, &mut caller) {
            Ok(_) => {}
            Err(Halt::Broken(error)) => return Err(error),
            Err(Halt::Failed(failure)) => {
                session.note_failed_scene();
                session.ask_of_viewers(failure.pos.map(|pos| Effect::Examine(pos, None)));
                let advice = "the scene stopped there; `why` and `tick back` can take it apart";
                session.notify([Diagnostic::warning(failure.place.summary()).help(advice)]);
            }
        }
        Ok(())
    }
}

struct Demo {
    name: String,
    /// Its commands, each with the tick after which it runs.
    lines: Vec<(u64, String)>,
    /// The demo's own camera, which its `place` commands face by.
    caller: Option<Caller>,
}

impl Script for Demo {
    fn title(&self) -> String {
        self.name.clone()
    }

    fn start(&mut self, session: &mut Session) -> Result<(), Diagnostic> {
        session.clock_mut().frozen = false;
        self.after_tick(session);
        for effect in session.take_effects() {
            match effect {
                Effect::Teleport(pose) => session.note_pose(pose),
                other => session.ask_of_viewers([other]),
            }
        }
        Ok(())
    }

    /// Viewers may have changed anything by now, so none of the lines has to succeed.
    fn after_tick(&mut self, session: &mut Session) {
        let caller = self.caller.get_or_insert_with(|| Caller::new(&self.name, session.start()));
        let now = session.sim().tick();
        let due = self.lines.iter().skip(self.lines.partition_point(|(tick, _)| *tick < now));
        for (_, line) in due.take_while(|(tick, _)| *tick == now) {
            if let Ok(reply) = session.execute_in(Setting::Scene(Path::new("")), caller, line) {
                session.ask_of_viewers(reply.effects);
            }
        }
    }
}
