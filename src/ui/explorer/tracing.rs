//! Following a fault through a machine: the answers to `why`, and the light on a circuit.

use std::sync::Arc;

use super::{Explorer, View};
use crate::debug::{Circuit, Explanation, Parting};
use crate::geom::{BlockPos, Direction, Pose, spaced};
use crate::ui::keys::Action;
use crate::ui::overlay::Overlay;

impl Explorer {
    /// Shows at once what the record says, and asks the engine for what takes replays to find.
    pub(super) fn ask_why(&mut self, pos: BlockPos) {
        let is_mid_tick = self.debugger.cursor.locate(&self.latest).is_some();
        if self.debugger.ask_why(pos, &self.snapshot) && !is_mid_tick {
            self.report(self.viewer.command_quietly(&format!("why {}", spaced(pos))));
        }
    }

    pub(super) fn show_explanation(&mut self, explanation: &Explanation) {
        let is_awaited = self.debugger.is_explaining(explanation.pos);
        if is_awaited || self.examine(explanation.pos) {
            self.debugger.explain(explanation, &self.latest);
            if !is_awaited {
                self.messages.dismiss();
            }
        }
    }

    pub(super) fn show_parting(&mut self, parting: &Parting) {
        self.debugger.show_parting(parting);
        self.reveal(parting.differences.first().unwrap_or(&parting.first).pos);
    }

    /// Points every view at a cell, and cuts away whatever hides it in 3D.
    pub(super) fn reveal(&mut self, pos: BlockPos) {
        self.show_cell(pos);
        let (registry, eye, centre) = (self.latest.registry(), self.walker.camera().pose.eye, pos.as_dvec3() + 0.5);
        let blocks_view = |cell, state| cell != pos && !registry[state].shape.colliders.is_empty();
        let is_buried =
            self.snapshot.world.aim(registry, Pose::looking_at(eye, centre), eye.distance(centre), blocks_view);
        match is_buried {
            Some(_) => self.world_view.cut_away.cut_beyond(pos, Direction::nearest(eye - centre), registry),
            None => self.world_view.cut_away.remove_cut(registry),
        }
    }

    /// Lights what feeds the aimed cell and what it feeds. A second press hides all else, and a third puts it back.
    pub(super) fn light_circuit(&mut self) {
        let registry = self.latest.registry();
        if let Some(lit) = self.circuit.clone().filter(|_| self.overlay == Overlay::Circuit) {
            if self.view == View::World && !self.world_view.cut_away.is_isolating() {
                return self.world_view.cut_away.isolate(Some(lit), registry);
            }
            self.unlight_circuit();
            return;
        }
        let Some(pos) = self.subject() else { return self.messages.flash("point at a block first") };
        let connections = Circuit::around(&self.snapshot.sim, pos).connections(pos);
        if connections.feeding.is_empty() && connections.fed.is_empty() {
            return self.messages.flash("nothing feeds this cell, and it feeds nothing");
        }
        let cut = if connections.is_cut { " in the part of this large machine that was searched" } else { "" };
        let again = if self.view == View::World { "hides all else" } else { "puts the light out" };
        self.messages.flash(format!(
            "fed by {} cells, and feeds {}{cut}; {} again {again}",
            connections.feeding.len(),
            connections.fed.len(),
            Action::Circuit.key()
        ));
        (self.circuit, self.overlay) = (Some(Arc::new(connections)), Overlay::Circuit);
    }

    /// Whether a circuit was lit.
    pub(super) fn unlight_circuit(&mut self) -> bool {
        self.world_view.cut_away.isolate(None, self.latest.registry());
        self.circuit = None;
        let was_lit = self.overlay == Overlay::Circuit;
        if was_lit {
            self.overlay = Overlay::None;
        }
        was_lit
    }
}
