//! A viewer's side of the engine: what it can ask, and what it is told.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::main_loop::Message;
use super::{EngineHandle, Snapshot, Visitor};
use crate::command::{Caller, Effect, Permission, Workspace};
use crate::geom::{ChunkPos, Pose};
use crate::session::NotKept;
use crate::sim::Action;
use crate::sim::hands::Mode;
use crate::store::Kit;
use crate::task::Progress;
use crate::text::{Diagnostic, printable};

/// How many notices wait for a viewer that is not reading. Later ones are dropped.
const MAILBOX: usize = 256;
/// How many of one viewer's commands may wait.
const REQUESTS_EACH: usize = 64;

#[derive(Clone, Debug)]
pub struct Identity {
    pub name: Arc<str>,
    pub permission: Permission,
    pub may_use_files: bool,
    /// The furthest, in chunks, that the world is loaded round this viewer.
    pub max_radius: i32,
}

impl Identity {
    /// The user at this machine's own terminal.
    pub fn local() -> Self {
        Self { name: "you".into(), permission: Permission::Edit, may_use_files: true, max_radius: 24 }
    }

    pub fn remote(name: &str, permission: Permission) -> Self {
        Self { name: printable(name).into(), permission, may_use_files: false, max_radius: 10 }
    }

    pub fn may_edit(&self) -> bool {
        self.permission == Permission::Edit
    }
}

/// Where a viewer is, and what it needs loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Presence {
    /// Of the snapshot that the viewer stands in.
    pub epoch: u64,
    pub pose: Pose,
    pub focus: ChunkPos,
    /// In chunks.
    pub radius: i32,
    pub mode: Mode,
}

/// Something that the engine tells one viewer.
#[derive(Clone, Debug)]
pub enum Notice {
    /// What a command of this viewer printed.
    Answer(String),
    /// Why it failed.
    Error(Diagnostic),
    Warning(Diagnostic),
    Effect(Effect),
    NotKept(NotKept),
    /// The selection and the clipboard, as a command left them.
    Workspace(Workspace),
    Said {
        name: Arc<str>,
        text: Arc<str>,
    },
    /// What another viewer did.
    Acted {
        name: Arc<str>,
        text: Arc<str>,
    },
}

pub(super) enum RequestKind {
    /// Run the line.
    Command,
    /// The same, and answer only if it went wrong.
    Quietly,
    /// Make this edit, which the line describes.
    Edit(Action),
    /// Write the unsaved edits to a recovery file, and tell the viewer to quit.
    KeepEdits,
}

pub struct Request {
    pub(super) link: Arc<Link>,
    pub(super) caller: Caller,
    pub(super) line: Arc<str>,
    pub(super) kind: RequestKind,
    /// Counts the viewer's requests that wait.
    _ticket: Arc<()>,
}

/// What one viewer and the engine share.
pub struct Link {
    /// Of the dimension that the viewer is in.
    pub(super) snapshot: ArcSwap<Snapshot>,
    /// Of the viewer's command that is taking long.
    pub(super) progress: Mutex<Option<Progress>>,
    pub(super) has_left: AtomicBool,
    notices: Sender<Notice>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Link {
    pub(super) fn dimension(&self) -> String {
        self.snapshot.load().source.dimension().name.clone()
    }

    pub(super) fn tell(&self, notice: Notice) {
        let _ = self.notices.try_send(notice);
        self.wake();
    }

    pub(super) fn wake(&self) {
        (self.wake)();
    }
}

/// A viewer, as the engine knows them.
pub(super) struct ConnectedViewer {
    pub identity: Identity,
    pub presence: Option<Presence>,
    pub link: Arc<Link>,
}

/// By name, which is each viewer's own.
#[derive(Default)]
pub(super) struct ConnectedViewers(pub BTreeMap<Arc<str>, ConnectedViewer>);

impl ConnectedViewers {
    pub fn wake_all(&self) {
        self.0.values().for_each(|viewer| viewer.link.wake());
    }

    /// A command's line gives places and contents away, so guests who may only look do not hear it.
    pub fn tell_others(&self, name: &Arc<str>, text: &Arc<str>) {
        let may_hear = |who: &Identity| who.name != *name && who.permission >= Permission::Inspect;
        for viewer in self.0.values().filter(|viewer| may_hear(&viewer.identity)) {
            viewer.link.tell(Notice::Acted { name: Arc::clone(name), text: Arc::clone(text) });
        }
    }

    pub fn visitors(&self) -> Vec<Visitor> {
        self.0
            .iter()
            .filter_map(|(name, viewer)| {
                Some(Visitor {
                    name: Arc::clone(name),
                    dimension: viewer.link.dimension(),
                    pose: viewer.presence?.pose,
                    has_body: viewer.identity.may_edit(),
                })
            })
            .collect()
    }

    fn free_name(&self, wanted: &Arc<str>) -> Arc<str> {
        let numbered = (2..=self.0.len() + 1).map(|number| format!("{wanted}{number}").into());
        let mut names = std::iter::once(Arc::clone(wanted)).chain(numbered);
        names.find(|name| !self.0.contains_key(name)).expect("there are more names than viewers")
    }
}

/// One viewer's hold on the engine. Dropping it leaves the world.
pub struct Viewer {
    handle: EngineHandle,
    link: Arc<Link>,
    identity: Identity,
    presence: Presence,
    notices: Receiver<Notice>,
    ticket: Arc<()>,
}

impl EngineHandle {
    /// `wake` is called, on the engine's thread, when there is a new snapshot or notice. It must not wait.
    pub fn join(&self, mut identity: Identity, wake: impl Fn() + Send + Sync + 'static) -> Viewer {
        let (sender, notices) = crossbeam_channel::bounded(MAILBOX);
        let mut viewers = self.0.viewers.lock();
        identity.name = viewers.free_name(&identity.name);
        viewers.tell_others(&identity.name, &"joined".into());
        let (snapshot, wake) = (ArcSwap::new(self.0.home.load_full()), Box::new(wake));
        let link =
            Arc::new(Link { snapshot, progress: Mutex::default(), has_left: false.into(), notices: sender, wake });
        let viewer = ConnectedViewer { identity: identity.clone(), presence: None, link: Arc::clone(&link) };
        viewers.0.insert(Arc::clone(&identity.name), viewer);
        Viewer { handle: self.clone(), link, identity, presence: Presence::default(), notices, ticket: Arc::default() }
    }
}

impl Viewer {
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.link.snapshot.load_full()
    }

    /// The notices that wait. Take the snapshot after them, and it shows what they tell of.
    pub fn notices(&self) -> Vec<Notice> {
        self.notices.try_iter().collect()
    }

    pub fn is_engine_gone(&self) -> bool {
        self.handle.0.has_stopped.load(Ordering::Relaxed)
    }

    /// Whether all that this viewer asked for has been done and shows in the snapshot.
    pub fn is_answered(&self) -> bool {
        Arc::strong_count(&self.ticket) == 1
    }

    /// How far this viewer's command has come, if it is taking long.
    pub fn progress(&self) -> Option<Progress> {
        *self.link.progress.lock()
    }

    /// Stops the command that runs, and drops those that wait.
    pub fn cancel(&self) {
        let _ = self.handle.0.messages.send(Message::Cancel(Arc::clone(&self.link)));
    }

    pub fn report(&mut self, presence: Presence) {
        self.presence = presence;
        if let Some(viewer) = self.handle.0.viewers.lock().0.get_mut(&self.identity.name) {
            viewer.presence = Some(Presence { radius: presence.radius.min(self.identity.max_radius), ..presence });
        }
    }

    /// How a viewer of this name last left their hands. Guests have none.
    pub fn kit(&self) -> Option<Kit> {
        self.handle.0.kits.lock().get(&*self.identity.name).filter(|_| self.identity.may_edit()).cloned()
    }

    pub fn keep_kit(&self, kit: Kit) {
        if self.identity.may_edit() {
            self.handle.0.kits.lock().insert(self.identity.name.to_string(), kit);
        }
    }

    /// Runs a console line. The answer comes as a notice.
    pub fn command(&self, line: &str) -> Result<(), Diagnostic> {
        self.send(line, RequestKind::Command)
    }

    /// The same, with an answer only if it is refused.
    pub fn command_quietly(&self, line: &str) -> Result<(), Diagnostic> {
        self.send(line, RequestKind::Quietly)
    }

    /// Makes an edit by hand, which `line` describes in the console's language.
    pub fn act(&self, action: Action, line: &str) -> Result<(), Diagnostic> {
        self.identity.permission.check(Permission::Edit)?;
        self.send(line, RequestKind::Edit(action))
    }

    /// Asks for a recovery file. The answer is [`Effect::Quit`] or [`Notice::NotKept`].
    pub fn keep_edits(&self) -> Result<(), Diagnostic> {
        self.send("", RequestKind::KeepEdits)
    }

    fn send(&self, text: &str, kind: RequestKind) -> Result<(), Diagnostic> {
        let Identity { name, permission, may_use_files, .. } = self.identity.clone();
        let Presence { pose, mode, .. } = self.presence;
        let caller = Caller { mode, permission, may_use_files, ..Caller::new(&name, pose) };
        let (link, ticket) = (Arc::clone(&self.link), Arc::clone(&self.ticket));
        let request = Request { link, caller, line: text.into(), kind, _ticket: ticket };
        let is_sent = Arc::strong_count(&self.ticket) <= REQUESTS_EACH
            && self.handle.0.messages.send(Message::Request(request)).is_ok();
        is_sent.then_some(()).ok_or_else(|| Diagnostic::new("the world is busy with earlier commands; try again"))
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.link.has_left.store(true, Ordering::Relaxed);
        let mut viewers = self.handle.0.viewers.lock();
        viewers.0.remove(&self.identity.name);
        viewers.tell_others(&self.identity.name, &"left".into());
    }
}
