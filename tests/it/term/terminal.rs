//! A terminal emulator on a real pseudo-terminal.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use parking_lot::Mutex;
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, SlavePty};
use rustix::process::{Pid, Signal};

use crate::support::Home;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_mins(2);
const GLANCE: Duration = Duration::from_millis(10);
const QUERY: &[u8] = b"\x1b[6n";

/// Polls until `probe` gives something.
#[track_caller]
pub fn eventually<T>(what: impl fmt::Display, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(GLANCE);
    }
}

pub fn signal(process: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(process as i32).unwrap(), signal).unwrap();
}

pub fn command(home: &Home, program: impl AsRef<OsStr>, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.cwd(home.path());
    command.env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("TERM", "xterm-256color");
    command.env("COLORTERM", "truecolor");
    for (name, value) in home.variables() {
        command.env(name, value);
    }
    command
}

struct State {
    emulator: vt100::Parser,
    keyboard: Box<dyn Write + Send>,
    output: Vec<u8>,
    answers: bool,
}

pub struct Terminal {
    state: Arc<Mutex<State>>,
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    /// Kept open as a shell would keep it, so that the settings outlive the program.
    _slave: Box<dyn SlavePty + Send>,
    first_settings: String,
}

impl Terminal {
    pub fn start(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        Self::with_answers(command, columns, rows, true)
    }

    pub fn with_answers(command: CommandBuilder, columns: u16, rows: u16, answers: bool) -> Self {
        let pty = portable_pty::native_pty_system().openpty(size(columns, rows)).unwrap();
        let emulator = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let keyboard = pty.master.take_writer().unwrap();
        let state = Arc::new(Mutex::new(State { emulator, keyboard, output: Vec::new(), answers }));
        let (mut reader, shared) = (pty.master.try_clone_reader().unwrap(), state.clone());
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                shared.lock().receive(&buffer[..length]);
            }
        });
        let first_settings = settings(&*pty.master);
        let child = pty.slave.spawn_command(command).unwrap();
        Self { state, child, master: pty.master, _slave: pty.slave, first_settings }
    }

    pub fn type_in(&self, keys: &str) {
        self.state.lock().keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        let mut state = self.state.lock();
        state.emulator.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.master.resize(size(columns, rows)).unwrap();
    }

    pub fn process(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Every byte that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.state.lock().output).into_owned()
    }

    /// The bytes after the first `skipped`.
    pub fn output_after(&self, skipped: usize) -> Vec<u8> {
        self.state.lock().output[skipped..].to_vec()
    }

    pub fn screen(&self) -> vt100::Screen {
        self.state.lock().emulator.screen().clone()
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, done: impl Fn(&vt100::Screen) -> bool) {
        let what = fmt::from_fn(|f| write!(f, "{what}; the screen shows:\n{}", self.screen().contents()));
        eventually(what, || done(self.state.lock().emulator.screen()).then_some(()));
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(text, |screen| screen.contents().contains(text));
    }

    /// Waits for a frame that has been sent whole, on the alternate screen.
    #[track_caller]
    pub fn wait_for_frame(&self) {
        self.wait_until("the alternate screen", vt100::Screen::alternate_screen);
        eventually("a frame", || self.output().rsplit_once("\x1b[?1049h")?.1.find("\x1b[?2026l"));
    }

    /// Waits for a whole second in which nothing is written.
    #[track_caller]
    pub fn wait_for_silence(&self) {
        let mut last = (0, Instant::now());
        eventually("silence", || {
            let length = self.state.lock().output.len();
            last = if length == last.0 { last } else { (length, Instant::now()) };
            (last.1.elapsed() > Duration::from_secs(1)).then_some(())
        });
    }

    /// Runs a line in the explorer's console.
    pub fn run(&self, line: &str) {
        self.type_in(&format!(":{line}\r"));
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let state = self.state.clone();
        let what = fmt::from_fn(|f| write!(f, "the end:\n{}", state.lock().emulator.screen().contents()));
        eventually(what, || self.child.try_wait().unwrap())
    }

    /// Waits until every mode and setting is as the program found it.
    #[track_caller]
    pub fn wait_until_restored(&self) {
        self.wait_until("the modes to be restored", |screen| {
            let is_plain = screen.fgcolor() == vt100::Color::Default && screen.bgcolor() == vt100::Color::Default;
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            is_plain && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
        });
        eventually("the line settings", || (settings(&*self.master) == self.first_settings).then_some(()));
        let output = self.output();
        assert!(output.rfind("\x1b[<u") >= output.rfind("\x1b[>31u"), "the kitty keyboard protocol is still on");
        assert!(!output.contains("^[["), "an answer landed on the prompt");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            signal(self.process(), Signal::KILL);
            self.child.wait().ok();
        }
    }
}

impl State {
    fn receive(&mut self, bytes: &[u8]) {
        let unseen = self.output.len().saturating_sub(QUERY.len() - 1);
        self.output.extend_from_slice(bytes);
        self.emulator.process(bytes);
        for _ in self.output[unseen..].windows(QUERY.len()).filter(|&window| self.answers && window == QUERY) {
            self.keyboard.write_all(b"\x1b[1;1R").ok();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn settings(master: &dyn MasterPty) -> String {
    let termios = master.get_termios().unwrap();
    format!("{:?} {:?} {:?}", termios.input_flags, termios.output_flags, termios.local_flags)
}
