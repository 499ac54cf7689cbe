//! What the keys for the hands do: breaking, placing, using, and working in an open container.

use super::{Explorer, Modal, View};
use crate::block::Tag;
use crate::block::prop::OPEN;
use crate::geom::Pose;
use crate::ui::container::{Container, Response, User};
use crate::ui::hands::{Site, wants_use};
use crate::ui::hotbar::Holding;
use crate::ui::keys::Action;

impl Explorer {
    pub(super) fn act_with_hands(&mut self, action: Action) {
        if self.shows_past() {
            return self.messages.flash(format!("this is the older world: {} returns to now", Action::Flip.key()));
        }
        // Keys that come in one burst act on what the keys before them left.
        self.follow(self.viewer.snapshot());
        self.take_aim();
        let Some((site, state)) = self.site().and_then(|site| Some((site, self.snapshot.state(site.pointed())?)))
        else {
            return self.messages.flash(match self.view {
                View::Map => "hands work in 3D and in the slice",
                _ => "nothing is within reach",
            });
        };
        let opens = action == Action::Use || action == Action::Confirm && !state.block.has(Tag::NoScreen);
        if let Some(container) = opens.then(|| Container::at(site.pointed(), &self.snapshot)).flatten() {
            self.messages.dismiss();
            self.report(container.set_open(true, self.user()));
            return self.open(Modal::Container(Box::new(container)));
        }
        let (id, look) = (state.block.default_state, self.placing_pose(site));
        let is_door = state.has(OPEN);
        let builds = !wants_use(state) && matches!(self.hands.hotbar.held(), None | Some(Holding::Block(_)));
        let result = match action {
            Action::Break => {
                let attacked = self.hands.attack(site, self.walker.body(), &self.snapshot, &self.viewer);
                self.hands.caveat(&self.snapshot).into_iter().for_each(|caveat| self.messages.flash(caveat));
                attacked
            }
            Action::Grab if state.is_air() => Ok(()),
            Action::Grab => {
                self.hold(Holding::Block(id));
                Ok(())
            }
            _ if action == Action::Use || (action == Action::Confirm && !builds) => {
                // A door opens at once, and needs no time.
                if self.latest.clock.frozen && !is_door && self.viewer.identity().may_edit() {
                    let [run, step] = [Action::Freeze, Action::Step].map(Action::key);
                    self.messages.flash(format!("time is frozen: {run} runs it, {step} steps"));
                }
                self.hands.right_click(site, look, false, &self.snapshot, &self.viewer)
            }
            _ => self.hands.place(site, look, &self.snapshot, &self.viewer),
        };
        self.report(result);
    }

    /// In the slice, a block is placed as if by someone who walked the way the cursor last went.
    fn placing_pose(&self, site: Site) -> Pose {
        let eye = self.walker.pose().eye;
        match site {
            Site::Cell(_) => Pose::looking_at(eye, eye + self.slice.heading().offset().as_dvec3()),
            Site::Against(_) => Pose { eye, ..self.walker.camera().pose },
        }
    }

    fn user(&self) -> User<'_> {
        User { hands: &self.hands, viewer: &self.viewer, snapshot: &self.snapshot }
    }

    pub(super) fn has_container_open(&self) -> bool {
        matches!(self.modal, Some(Modal::Container(_)))
    }

    pub(super) fn container_key(&mut self, name: &str) {
        if name == "Ctrl-C" {
            self.close_container();
            return self.quit();
        }
        self.follow(self.viewer.snapshot());
        let Some(Modal::Container(mut container)) = self.modal.take() else { return };
        let response = container.key(name, self.user());
        self.modal = Some(Modal::Container(container));
        match response {
            Ok(Response::Done) => {}
            Ok(Response::Close) => self.close_container(),
            Ok(Response::Pass(action)) => self.act(action),
            Err(error) => self.messages.error(&error),
        }
    }

    pub(super) fn close_container(&mut self) {
        if let Some(Modal::Container(container)) = self.modal.take_if(|modal| matches!(modal, Modal::Container(_))) {
            self.report(container.set_open(false, self.user()));
        }
    }
}
