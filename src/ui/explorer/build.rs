//! The keys that work on the selection and the clipboard, and the preview of a paste.

use std::sync::Arc;

use super::Explorer;
use crate::engine::Snapshot;
use crate::geom::{BlockBox, BlockPos, Direction, spaced};
use crate::session::Clipboard;
use crate::ui::hands::Site;
use crate::ui::keys::Action;

/// A larger paste is previewed by its outline alone, so that aiming it stays smooth.
const MOST_PREVIEWED: usize = 1 << 16;

/// These come first while something is selected.
pub(super) const SELECTION_HINTS: &[(&[Action], &str)] = &[
    (&[Action::Copy], "copy"),
    (&[Action::Cut], "cut"),
    (&[Action::Paste], "paste"),
    (&[Action::Rotate], "rotate"),
    (&[Action::Mirror], "mirror"),
    (&[Action::Bus], "bus"),
    (&[Action::Select], "deselect"),
];

/// A paste that is being aimed.
#[derive(Default)]
pub(super) struct Preview {
    /// What the explorer's snapshot shows of it, and the lowest corner of that.
    shown: Option<(Arc<Clipboard>, BlockPos)>,
}

impl Preview {
    pub const HINTS: &[(&[Action], &str)] = &[
        (&[Action::Paste], "paste here"),
        (&[Action::Rotate], "rotate"),
        (&[Action::Mirror], "mirror"),
        (&[Action::Close], "cancel"),
    ];

    pub fn area(&self) -> Option<BlockBox> {
        self.shown.as_ref().map(|(clipboard, corner)| clipboard.area_at(*corner))
    }

    /// The world as the paste would leave it. Nothing in it has been updated.
    pub fn lay_over(&self, snapshot: &Snapshot) -> Option<Snapshot> {
        let (clipboard, corner) =
            self.shown.as_ref().filter(|(clipboard, _)| clipboard.cells.len() <= MOST_PREVIEWED)?;
        let mut world = snapshot.world.clone();
        for (pos, state, _) in clipboard.cells.iter() {
            if world.block(corner + pos) != Some(state) {
                world.set_block(corner + pos, state);
            }
        }
        Some(Snapshot { world, ..snapshot.clone() })
    }
}

impl Explorer {
    pub(super) fn act_on_build(&mut self, action: Action) {
        // These keys are pressed several times in a row, and only the last answer matters.
        self.messages.dismiss();
        let target = if self.preview.is_some() { " clipboard" } else { "" };
        match action {
            Action::Copy => self.command("copy"),
            Action::Cut => self.command("cut"),
            Action::Rotate => self.command(&format!("rotate{target} 90")),
            Action::Mirror => self.command(&format!("mirror{target} {}", self.side_to_side().axis())),
            Action::Bus => self.ask_for_name(),
            Action::Paste => self.paste_clipboard(),
            _ => match self.subject() {
                Some(pos) => self.command(&format!("turn {}", spaced(pos))),
                None => self.messages.flash("point at a block first"),
            },
        }
    }

    /// Starts the command that makes a bus of the selection, or a watch of one cell.
    fn ask_for_name(&mut self) {
        let is_cell = self.selection.is_some_and(|area| area.volume() == 1);
        self.open_console(if is_cell { "watch add " } else { "bus add " });
    }

    /// The viewer's right, as they see the world.
    fn side_to_side(&self) -> Direction {
        match self.view {
            super::View::Slice => self.slice.right(),
            super::View::Map => Direction::East,
            super::View::World => self.walker.pose().facing().clockwise(),
        }
    }

    /// The first press shows where it would go, and the second pastes.
    fn paste_clipboard(&mut self) {
        // A copy that was asked for just now may not have arrived, and the slice does not need its size.
        let corner = if let Some(Site::Cell(pos)) = self.site() { Some(pos) } else { self.paste_corner() };
        match self.preview.take().and(corner) {
            Some(corner) => self.command(&format!("paste {}", spaced(corner))),
            None => self.preview = Some(Preview::default()),
        }
        self.apply_event_cursor();
    }

    /// In the slice the cursor is the lowest corner. In 3D it stands against the aimed face, and reaches away from the viewer.
    fn paste_corner(&self) -> Option<BlockPos> {
        let size = self.clipboard.as_ref()?.size;
        Some(match self.site() {
            Some(Site::Against(hit)) => {
                let away = self.walker.pose().forward().with_y(1.0);
                let mut is_negative = away.cmplt(glam::DVec3::ZERO);
                is_negative.set(hit.face.axis() as usize, !hit.face.is_positive());
                hit.pos + hit.face - BlockPos::select(is_negative, size - 1, BlockPos::ZERO)
            }
            Some(Site::Cell(pos)) => pos,
            None => self.subject().map_or_else(|| self.cell_ahead(), |top| top + Direction::Up),
        })
    }

    /// Where a paste goes that is aimed at nothing, as in the void.
    fn cell_ahead(&self) -> BlockPos {
        const DISTANCE: f64 = 6.0;
        let pose = self.walker.pose();
        crate::geom::cell_of(pose.eye + pose.forward() * DISTANCE)
    }

    /// Keeps the preview where the viewer points.
    pub(super) fn follow_preview(&mut self) {
        if self.preview.is_none() {
            return;
        }
        let wanted = self.clipboard.clone().zip(self.paste_corner());
        if wanted.is_none() && self.viewer.is_answered() && self.entered.is_empty() {
            self.preview = None;
            let keys = [Action::Select, Action::Copy].map(Action::key);
            self.messages
                .flash(format!("the clipboard is empty: {} marks two corners, and {} copies", keys[0], keys[1]));
            self.is_dirty = true;
        } else if let Some(preview) = self.preview.as_mut().filter(|preview| preview.shown != wanted) {
            preview.shown = wanted;
            self.apply_event_cursor();
            self.is_dirty = true;
        }
    }
}
