//! One viewer's screens: the 3D view, the map, the slice, the debugger's panels and the console.
//!
//! It reads snapshots and sends commands, and cannot tell a local terminal from an SSH client.

pub mod actors;
mod compare;
mod console;
mod container;
mod context;
mod cut_away;
mod debugger;
mod entities;
mod explorer;
mod field;
mod find_list;
mod finds;
mod hands;
mod held;
mod help;
mod hotbar;
mod inventory;
mod job;
pub mod keys;
mod map;
mod messages;
mod overlay;
mod picker;
mod quit;
mod screenshot;
mod sharp;
mod slice;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod tree;
mod vantage;
mod walker;
mod world_view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::compare::Comparison;
use self::explorer::Explorer;
use crate::audit::diff::Worlds;
use crate::engine::{EngineHandle, Identity};
use crate::geom::Pose;
use crate::term::{Input, Screen};
use crate::world::summary::TopBlocks;

/// The longest wait for input. Messages and hints expire no later than this.
const IDLE: Duration = Duration::from_millis(250);
/// How soon to look again after a frame that turned out to change nothing.
const GLANCE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub start: Pose,
    pub view_distance: u32,
    pub palette: TopBlocks,
}

/// An older copy of the world, to compare it with.
pub struct Past {
    pub worlds: Arc<Worlds>,
    pub engine: EngineHandle,
}

/// How a viewer left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    /// Any edits that have no file are still wanted.
    Keeping,
    Discarding,
}

/// Explores the engine's world until the viewer quits, their terminal closes or the engine stops.
pub fn run(screen: Screen, engine: &EngineHandle, identity: Identity, options: Options) -> Leaving {
    run_comparing(screen, engine, identity, options, None)
}

pub fn run_comparing(
    mut screen: Screen,
    engine: &EngineHandle,
    identity: Identity,
    options: Options,
    past: Option<Past>,
) -> Leaving {
    let waker = screen.waker();
    let mut explorer = Explorer::new(engine.join(identity, move || waker.wake()), screen.display(), options);
    explorer.layers.waker = Some(screen.waker());
    if let Some(Past { worlds, engine }) = past {
        let waker = screen.waker();
        explorer.compare_with(Comparison::start(worlds, engine.join(Identity::local(), move || waker.wake())));
    }
    loop {
        let mut wait = IDLE;
        if screen.ready() {
            (explorer.layers.graphics, explorer.layers.moving_cell) = (screen.graphics(), screen.moving_cell());
            explorer.update(screen.display(), screen.stats(), Instant::now());
            if explorer.next_frame() == Some(Duration::ZERO) {
                screen.draw_with_layers(|frame| {
                    explorer.draw(frame);
                    explorer.layers.take()
                });
            }
        }
        if screen.ready() {
            wait = explorer.next_frame().map_or(IDLE, |wait| wait.clamp(GLANCE, IDLE));
        }
        for input in screen.wait(wait) {
            match &input {
                Input::Key(key) if keys::is_press_of(key, "Ctrl-Z") => screen.suspend(),
                Input::Key(key) if keys::is_press_of(key, "Ctrl-L") => screen.repaint(),
                _ => explorer.input(&input, screen.reports_releases()),
            }
        }
        if let Some(leaving) = explorer.leaving() {
            return leaving;
        }
    }
}
