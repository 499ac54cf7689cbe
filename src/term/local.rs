//! This process's own terminal: raw mode, signals and job control.

use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crossterm::terminal;
use glam::UVec2;
use ratatui::layout::Size;

use super::color::ColorMode;
use super::display::Display;
use super::environment::Environment;
use super::escapes;
use super::graphics::Graphics;
use super::input::{Decoder, Token};
use super::options::{DisplayOptions, ScreenOptions};
use super::probe::{Probe, Reply};
use super::screen::{Connection, Screen};
use super::transport::{Inbox, Signal, Transport, Waker, Window};

/// A sharp picture has no more pixels than a 4K screen. In a larger window the terminal scales it up.
const MOST_PIXELS: u32 = 3840 * 2160;
/// After a panic nothing counts the answers on their way, so they are given this long to be read.
const PANIC_DRAIN: Duration = Duration::from_millis(300);
/// Inside tmux or screen in an SSH login the link cannot be measured, and is taken to carry this much.
const HIDDEN_LINK_KBIT: NonZeroU32 = NonZeroU32::new(8000).unwrap();

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(
        "the explorer needs a terminal, and {0}\n\
         The commands that `halfblock --help` lists need none, such as map, shot, info, find, run and serve.\n\
         Over SSH, ask for a terminal with `ssh -t`."
    )]
    NoTerminal(&'static str),
    #[error("cannot set up the terminal: {0}")]
    Io(#[from] io::Error),
}

/// Says whether [`open`] could work, so that a caller can fail before it loads a world.
pub fn check() -> Result<(), OpenError> {
    if !io::stdin().is_terminal() {
        Err(OpenError::NoTerminal("standard input is not one"))
    } else if !io::stdout().is_terminal() {
        Err(OpenError::NoTerminal("standard output is not one"))
    } else if Environment::of_this_process().is_dumb() {
        Err(OpenError::NoTerminal("TERM=dumb cannot move its cursor"))
    } else {
        Ok(())
    }
}

/// Takes over the terminal. It is restored when the screen is dropped or suspended, and when any thread panics.
/// SIGTERM, SIGINT, SIGQUIT and SIGHUP arrive as [`Input::Closed`](super::Input::Closed).
pub fn open(options: ScreenOptions) -> Result<Screen, OpenError> {
    check()?;
    let inbox = Inbox::default();
    let tty = Tty::default();
    platform::watch_signals(inbox.waker(), tty.clone())?;
    tty.take()?;
    restore_on_panic(inbox.waker(), tty.clone());
    let transport = Box::new(LocalTransport(tty));
    let waker = inbox.waker();
    thread::Builder::new().name("input".into()).spawn(move || read_input(&waker))?;
    let remote = std::env::var_os("SSH_CONNECTION").is_some();
    let is_multiplexed = ["TMUX", "STY"].into_iter().any(|name| std::env::var_os(name).is_some());
    let bandwidth = options.bandwidth.or((remote && is_multiplexed).then_some(HIDDEN_LINK_KBIT));
    let environment = Environment::of_this_process();
    let connection = Connection { transport, inbox, window: window(), environment, remote, most_pixels: MOST_PIXELS };
    Ok(Screen::new(connection, ScreenOptions { bandwidth, ..options }))
}

/// How to print a picture on standard output. A terminal is asked; a pipe or file gets only what `options` demand.
pub fn ask(options: DisplayOptions) -> (Display, Option<Graphics>) {
    let is_terminal = io::stdout().is_terminal();
    let color = options.color.or((!is_terminal).then_some(ColorMode::None));
    let (environment, window) =
        (Environment::of_this_process(), if is_terminal { window() } else { Window::default() });
    let mut probe = Probe::new(DisplayOptions { color, ..options }, &environment, window.cells.width);
    if check().is_ok() {
        let questions =
            [escapes::ENTER_BRIEFLY, &probe.questions(), escapes::CLEAR, escapes::LEAVE_BRIEFLY, escapes::QUERY];
        let mut decoder = Decoder::default();
        let is_last = |bytes: &[u8]| {
            let mut is_last = false;
            for token in decoder.feed(bytes, Instant::now()) {
                is_last |=
                    matches!(token, Token::Reply(reply) if !probe.hear(&reply) && matches!(reply, Reply::Position(_)));
            }
            is_last
        };
        platform::converse(questions.concat().as_bytes(), is_last).ok();
    }
    (probe.display, probe.graphics(window, MOST_PIXELS))
}

fn window() -> Window {
    let pixels = terminal::window_size().map(|size| UVec2::new(size.width.into(), size.height.into()));
    Window { cells: size().unwrap_or_default(), pixels: pixels.unwrap_or_default() }
}

/// The size of the terminal, if there is one.
pub fn size() -> Option<Size> {
    terminal::size().ok().map(Size::from).filter(|size| size.area() > 0)
}

/// Whether the terminal is ours, shared with the threads that may have to give it back.
#[derive(Clone, Default)]
struct Tty {
    held: Arc<AtomicBool>,
}

impl Tty {
    fn take(&self) -> io::Result<()> {
        platform::enable_raw_mode()?;
        self.held.store(true, Ordering::SeqCst);
        Ok(())
    }

    fn is_held(&self) -> bool {
        self.held.load(Ordering::SeqCst)
    }

    fn release(&self) {
        if self.held.swap(false, Ordering::SeqCst) {
            platform::disable_raw_mode().ok();
        }
    }

    /// Restores the terminal behind the screen's back.
    fn abandon(&self) {
        if self.held.swap(false, Ordering::SeqCst) {
            write_all(escapes::LEAVE.as_bytes()).ok();
            thread::sleep(PANIC_DRAIN);
            platform::disable_raw_mode().ok();
        }
    }
}

struct LocalTransport(Tty);

impl Transport for LocalTransport {
    fn write(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        // Locked first, so that no frame can follow the bytes with which another thread restores the terminal.
        let _stdout = io::stdout().lock();
        if self.0.is_held() { write_all(&bytes) } else { Err(io::ErrorKind::NotConnected.into()) }
    }

    fn can_suspend(&self) -> bool {
        platform::can_stop()
    }

    fn suspend(&mut self) {
        self.0.release();
        platform::stop();
        self.0.take().ok();
    }
}

impl Drop for LocalTransport {
    fn drop(&mut self) {
        self.0.release();
    }
}

fn write_all(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

fn read_input(waker: &Waker) {
    let mut buffer = [0; 4096];
    loop {
        match io::stdin().read(&mut buffer) {
            Ok(length @ 1..) if waker.send(Signal::Bytes(buffer[..length].to_vec(), Instant::now())) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return waker.close(),
        }
    }
}

/// The message would be lost with the alternate screen, and a panic on a pool's thread aborts without unwinding.
fn restore_on_panic(waker: Waker, tty: Tty) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        tty.abandon();
        report(info);
        waker.close();
    }));
}

#[cfg(unix)]
mod platform {
    use std::io::{self, Read};
    use std::thread;

    pub use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
    use rustix::process;
    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
    use signal_hook::iterator::Signals;

    use super::{Signal, Tty, Waker, window, write_all};

    pub fn watch_signals(waker: Waker, tty: Tty) -> io::Result<()> {
        let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let watch = move || {
            let mut interrupted = false;
            for signal in &mut signals {
                match signal {
                    SIGWINCH => _ = waker.send(Signal::Resize(window())),
                    SIGTSTP => _ = waker.send(Signal::Suspend),
                    SIGCONT => continued(&waker, &tty),
                    // The first signal lets the world be saved. A second Ctrl-C or Ctrl-\ insists.
                    SIGINT | SIGQUIT if interrupted => {
                        tty.abandon();
                        signal_hook::low_level::emulate_default_handler(signal).ok();
                    }
                    _ => {
                        interrupted = true;
                        waker.close();
                    }
                }
            }
        };
        thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
    }

    /// After SIGSTOP, which cannot be caught, the shell has reset the terminal. Either way it may have been resized.
    fn continued(waker: &Waker, tty: &Tty) {
        let is_cooked = |settings: Termios| settings.local_modes.contains(LocalModes::ICANON);
        if tty.is_held() && termios::tcgetattr(io::stdin()).is_ok_and(is_cooked) {
            disable_raw_mode().and_then(|()| enable_raw_mode()).ok();
            waker.send(Signal::Resumed);
        }
        waker.send(Signal::Resize(window()));
    }

    /// Writes `questions`, and passes the replies to `is_last` until it says so or they stop for a second.
    pub fn converse(questions: &[u8], mut is_last: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        // A job in the background would be stopped for touching the terminal.
        if termios::tcgetpgrp(io::stdin())? != process::getpgrp() {
            return Ok(());
        }
        let before = termios::tcgetattr(io::stdin())?;
        let mut raw = before.clone();
        raw.make_raw();
        (raw.special_codes[SpecialCodeIndex::VMIN], raw.special_codes[SpecialCodeIndex::VTIME]) = (0, 10);
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let mut buffer = [0; 1024];
        if write_all(questions).is_ok() {
            while io::stdin().read(&mut buffer).is_ok_and(|length| length > 0 && !is_last(&buffer[..length])) {}
        }
        Ok(termios::tcsetattr(io::stdin(), OptionalActions::Now, &before)?)
    }

    /// Under `ssh -t host halfblock` no shell is there to continue the program.
    pub fn can_stop() -> bool {
        std::env::var_os("SSH_TTY").is_none() || process::getsid(None) != Ok(process::getpgrp())
    }

    /// Stops the whole job, as the terminal's own Ctrl-Z would.
    pub fn stop() {
        process::kill_current_process_group(process::Signal::STOP).ok();
    }
}

#[cfg(not(unix))]
mod platform {
    use std::time::Duration;
    use std::{io, thread};

    use parking_lot::Mutex;
    use termina::{PlatformTerminal, Terminal};

    use super::{Signal, Tty, Waker, size};

    /// While it lives, the console speaks escape sequences both ways, which crossterm's raw mode does not ask for.
    static CONSOLE: Mutex<Option<PlatformTerminal>> = Mutex::new(None);

    pub fn enable_raw_mode() -> io::Result<()> {
        CONSOLE.lock().insert(PlatformTerminal::new()?).enter_raw_mode()
    }

    pub fn disable_raw_mode() -> io::Result<()> {
        CONSOLE.lock().take().map_or(Ok(()), |mut console| console.enter_cooked_mode())
    }

    /// There is no signal for a resize, so the size is polled.
    pub fn watch_signals(waker: Waker, _: Tty) -> io::Result<()> {
        let watch = move || {
            let mut last = size();
            loop {
                thread::sleep(Duration::from_millis(200));
                if std::mem::replace(&mut last, size()) != last
                    && !waker.send(Signal::Resize(last.unwrap_or_default().into()))
                {
                    return;
                }
            }
        };
        thread::Builder::new().name("size".into()).spawn(watch).map(drop)
    }

    /// A console cannot be read with a time limit, so it is not asked.
    pub fn converse(_: &[u8], _: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        Ok(())
    }

    pub fn can_stop() -> bool {
        false
    }

    pub fn stop() {}
}
