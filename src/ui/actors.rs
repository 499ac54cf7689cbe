//! What moves between the cells, in the renderer's terms.

use glam::{DVec3, Vec2};

use super::context::Context;
use super::overlay::hue;
use crate::picture::Rgb;
use crate::render::{Figure, Form, LooseBlock, Weather};
use crate::sim::Simulation;
use crate::sim::bodies::{Build, Sight};
use crate::sim::nature::WeatherKind;

/// Beyond this a creature is smaller than a pixel.
const FIGURE_RANGE: f64 = 64.0;

#[derive(Default)]
pub struct Actors {
    pub figures: Vec<Figure>,
    pub loose_blocks: Vec<LooseBlock>,
}

impl Actors {
    /// The simulation's bodies and moving blocks that can be seen from `focus`.
    pub fn of(sim: &Simulation, focus: DVec3) -> Self {
        let moving =
            sim.moving_blocks().into_iter().map(|(at, state)| LooseBlock { state, at, size: 1.0, flashing: false });
        let mut actors = Self { figures: Vec::new(), loose_blocks: moving.collect() };
        for sight in sim.bodies().sights(sim.registry()) {
            match sight {
                Sight::Block { state, at, size, flashing } => {
                    actors.loose_blocks.push(LooseBlock { state, at, size, flashing });
                }
                Sight::Figure { build, feet, yaw, size, color, skin } if feet.distance(focus) < FIGURE_RANGE => {
                    let form = match build {
                        Build::Biped => Form::Biped,
                        Build::Quadruped => Form::Quadruped,
                        Build::Lump => Form::Lump,
                    };
                    actors.figures.push(Figure { form, feet, yaw, size, color, skin });
                }
                Sight::Figure { .. } => {}
            }
        }
        actors
    }

    /// Adds every viewer that does not stand where the camera is.
    pub(super) fn with_visitors(mut self, cx: &Context, eye: DVec3) -> Self {
        let everyone = cx.others().map(|other| (&*other.name, other.pose)).chain([(cx.name, cx.pose)]);
        self.figures.extend(everyone.filter(|(_, pose)| pose.eye.distance(eye) > 1.0).map(|(name, pose)| Figure {
            form: Form::Biped,
            feet: pose.feet(),
            yaw: pose.yaw,
            size: Vec2::new(0.6, 1.8),
            color: hue(name.bytes().map(u32::from).sum()),
            skin: Rgb::hex(0xe0ac88),
        }));
        self
    }
}

pub fn weather(sim: &Simulation) -> Weather {
    match sim.weather().kind {
        WeatherKind::Clear => Weather::Clear,
        WeatherKind::Rain => Weather::Rain,
        WeatherKind::Snow => Weather::Snow,
        WeatherKind::Thunder => Weather::Thunder,
    }
}
