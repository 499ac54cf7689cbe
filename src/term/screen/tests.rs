use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use ratatui::widgets::Paragraph;
use termina::event::KeyCode;

use super::*;
use crate::picture::{Picture, Rgb};
use crate::term::ColorMode;

const PATIENCE: Duration = Duration::from_mins(1);

/// Keeps what is written, and answers queries if it is told to.
#[derive(Clone)]
struct FakeTerminal {
    written: Arc<Mutex<String>>,
    waker: Waker,
    answers: Arc<Mutex<bool>>,
}

impl Transport for FakeTerminal {
    fn write(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        let text = String::from_utf8(bytes).unwrap();
        for _ in text.matches(escapes::QUERY).filter(|_| *self.answers.lock()) {
            self.send("\x1b[1;1R");
        }
        self.written.lock().push_str(&text);
        Ok(())
    }
}

impl FakeTerminal {
    fn open(variables: &[(&str, &str)], answers: bool) -> (Self, Screen) {
        let (inbox, mut environment) = (Inbox::default(), Environment::default());
        for (name, value) in variables {
            environment.set(name, value);
        }
        let terminal = Self { written: Arc::default(), waker: inbox.waker(), answers: Arc::new(answers.into()) };
        let connection = Connection {
            transport: Box::new(terminal.clone()),
            inbox,
            window: Size::new(60, 20).into(),
            most_pixels: u32::MAX,
            environment,
            remote: false,
        };
        (terminal, Screen::new(connection, ScreenOptions::default()))
    }

    fn send(&self, text: &str) {
        assert!(self.waker.try_send(Signal::Bytes(text.into(), Instant::now())));
    }

    fn take(&self) -> String {
        std::mem::take(&mut self.written.lock())
    }
}

fn wait_until(screen: &mut Screen, done: impl Fn(&Screen) -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done(screen) {
        assert!(Instant::now() < deadline, "waited in vain");
        screen.wait(Duration::from_millis(5));
    }
}

fn show(screen: &mut Screen, text: &str) {
    screen.draw(|frame| frame.render_widget(Paragraph::new(text), frame.area()));
    wait_until(screen, |screen| screen.encoder.is_exact());
}

#[test]
fn frames_are_synchronized_and_the_same_frame_is_not_sent_again() {
    let (terminal, mut screen) = FakeTerminal::open(&[], true);
    terminal.take();
    show(&mut screen, "hello");
    assert_eq!(terminal.take(), "\x1b[?2026h\x1b[Hhello\x1b[?2026l\x1b[6n");
    wait_until(&mut screen, Screen::ready);
    show(&mut screen, "hello");
    wait_until(&mut screen, Screen::ready);
    assert_eq!(terminal.take(), "");
}

#[test]
fn a_terminal_that_never_answers_is_not_asked_again() {
    let (terminal, mut screen) = FakeTerminal::open(&[], false);
    terminal.take();
    for word in ["one", "two", "last"] {
        show(&mut screen, word);
    }
    drop(screen);
    let written = terminal.take();
    assert_eq!(written.matches(escapes::QUERY).count(), 0);
    assert!(written.contains("last") && written.ends_with(escapes::LEAVE));
}

#[test]
fn a_coarse_picture_becomes_exact_with_no_further_drawing() {
    let (terminal, mut screen) = FakeTerminal::open(&[("COLORTERM", "truecolor")], true);
    let display = screen.display();
    let noise = |at: glam::UVec2| Rgb::hex((at.x * 977 + at.y).wrapping_mul(2_654_435_761) >> 8);
    let picture = Picture::from_fn(display.pixel_size(screen.size()), noise);
    screen.draw(|frame| frame.render_widget(display.picture(&picture), frame.area()));
    wait_until(&mut screen, |screen| screen.encoder.is_exact());
    assert!(terminal.take().matches(escapes::END_FRAME).count() > 1);
}

#[test]
fn the_probe_raises_the_colour_mode_unless_colour_is_refused() {
    let answer = "\x1bP1$r0;48:2::1:2:3m\x1b\\";
    let (terminal, mut screen) = FakeTerminal::open(&[("TERM", "xterm-256color")], true);
    assert!(terminal.take().contains(escapes::COLOR_PROBE));
    terminal.send(answer);
    assert_eq!(screen.wait(PATIENCE), [Input::Redraw]);
    assert_eq!(screen.display().color, ColorMode::Truecolor);

    let (terminal, mut screen) = FakeTerminal::open(&[("TERM", "xterm-256color"), ("NO_COLOR", "1")], true);
    terminal.send(answer);
    assert_eq!(screen.wait(Duration::ZERO), []);
    assert_eq!(screen.display().color, ColorMode::None);
}

#[test]
fn ascii_is_chosen_where_a_block_does_not_take_one_column() {
    for (answers, glyphs) in [
        ("\x1b[2;2R\x1b[2;2R", Glyphs::Half),
        ("\x1b[1;1R\x1b[1;1R", Glyphs::Half),
        ("\x1b[2;3R\x1b[2;2R", Glyphs::Ascii),
        ("\x1b[2;2R\x1b[2;3R", Glyphs::Ascii),
        ("\x1b[2;4R\x1b[2;3R", Glyphs::Ascii),
        ("\x1b[2;1R\x1b[2;1R", Glyphs::Ascii),
    ] {
        let (terminal, mut screen) = FakeTerminal::open(&[("LANG", "C")], false);
        terminal.take();
        terminal.send(&format!("{answers}\x1b[2;2R"));
        wait_until(&mut screen, |screen| screen.link.is_answering());
        show(&mut screen, "╭─→ é");
        assert_eq!(screen.display().glyphs, glyphs, "{answers:?}");
        assert_eq!(terminal.take().is_ascii(), glyphs == Glyphs::Ascii);
    }
}

#[test]
fn releases_are_trusted_once_one_is_seen() {
    let (terminal, mut screen) = FakeTerminal::open(&[], true);
    terminal.send("w\x1b[119;1:2u");
    assert_eq!((screen.wait(PATIENCE).len(), screen.reports_releases()), (2, false));
    terminal.send("\x1b[119;1:3u");
    assert_eq!((screen.wait(PATIENCE).len(), screen.reports_releases()), (1, true));
}

#[test]
fn a_lone_escape_ends_a_wait() {
    let (terminal, mut screen) = FakeTerminal::open(&[], true);
    show(&mut screen, "");
    terminal.send("\x1b");
    let first = (0..5).flat_map(|_| screen.wait(PATIENCE)).next();
    assert_eq!(first, Some(Input::Key(KeyCode::Escape.into())));
}

#[test]
fn sizes_are_kept_within_bounds() {
    let (terminal, mut screen) = FakeTerminal::open(&[], true);
    for (reported, used) in [(Size::new(1, 1), Size::new(1, 1)), (Size::ZERO, USUAL), (Size::MAX, LARGEST)] {
        terminal.waker.try_send(Signal::Resize(reported.into()));
        assert_eq!(screen.wait(Duration::ZERO), [Input::Resize]);
        screen.draw(|frame| assert_eq!(frame.area().as_size(), used));
    }
}

#[test]
fn a_viewer_that_stops_reading_is_sent_next_to_nothing() {
    let (terminal, mut screen) = FakeTerminal::open(&[], true);
    show(&mut screen, "start");
    *terminal.answers.lock() = false;
    let mut count = 0_u64;
    while !terminal.written.lock().ends_with(escapes::FENCE) {
        count += 1;
        screen.draw(|frame| frame.render_widget(Paragraph::new(count.to_string()), frame.area()));
        screen.wait(Duration::from_millis(10));
    }
    assert!(terminal.take().len() < 2000 && !screen.ready());

    *terminal.answers.lock() = true;
    terminal.send("\x1b[?62c");
    show(&mut screen, "back");
    assert!(terminal.take().contains("back"));
}
