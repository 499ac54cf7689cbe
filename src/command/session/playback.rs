//! Opening a scene: a file is run at once, and a demo is built and then played by the clock.

use std::path::Path;

use super::Session;
use crate::command::call::Setting;
use crate::command::scene::{Halt, Scene};
use crate::command::{Caller, Effect, cells};
use crate::geom::BlockBox;
use crate::text::Diagnostic;

/// The lines of a demo that are yet to run, each with the tick after which it does.
pub(super) struct Playback {
    cues: Vec<(u64, String)>,
    /// The demo's own camera, which its `place` commands face by.
    caller: Caller,
}

impl Session {
    pub(super) fn enact(&mut self, scene: &Scene) -> Result<(), Diagnostic> {
        let mut caller = Caller::new(&scene.name, self.start());
        if scene.path.is_none() {
            self.playback = Some(Playback { cues: scene.timeline()?, caller });
            self.clock.frozen = false;
            self.play_cues();
            for effect in std::mem::take(&mut self.effects) {
                match effect {
                    Effect::Teleport(pose) => self.note_pose(pose),
                    other => self.effects.push(other),
                }
            }
        } else {
            match scene.run(self, &mut caller) {
                Ok(_) => {}
                Err(Halt::Broken(error)) => return Err(error),
                Err(Halt::Failed(failure)) => {
                    self.scene_failed = true;
                    self.effects.extend(failure.pos.map(|pos| Effect::Examine(pos, None)));
                    let advice = "the scene stopped there; `why` and `tick back` can take it apart";
                    self.notify([Diagnostic::warning(failure.place.summary()).help(advice)]);
                }
            }
        }
        self.keeper.has_edits = false;
        Ok(())
    }

    /// Runs a demo's lines for this tick. Viewers may have changed anything by now, so none of them has to succeed.
    pub(super) fn play_cues(&mut self) {
        let Some(mut playback) = self.playback.take() else { return };
        let (now, had_edits) = (self.sim().tick(), self.keeper.has_edits);
        let due = playback.cues.iter().skip(playback.cues.partition_point(|(tick, _)| *tick < now));
        for (_, line) in due.take_while(|(tick, _)| *tick == now) {
            if let Ok(reply) = self.execute_in(Setting::Scene(Path::new("")), &mut playback.caller, line) {
                self.effects.extend(reply.effects);
            }
        }
        (self.playback, self.keeper.has_edits) = (Some(playback), had_edits);
    }

    /// A box round every block in the void, or `None` if it is empty or this is another kind of world.
    pub fn built(&self) -> Option<BlockBox> {
        let world = Some(self.sim().world()).filter(|world| world.is_void())?;
        cells::filled(world, None).map(|(pos, _)| BlockBox::cell(pos)).reduce(BlockBox::union)
    }
}
