//! Real pixels: each protocol's bytes are decoded, and compared with the picture that was meant.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use halfblock::picture::{Picture, Rgb};
use halfblock::term::{Connection, Environment, Inbox, Layer, Protocol, Screen, ScreenOptions, Transport, Waker};
use parking_lot::{Mutex, MutexGuard};
use portable_pty::CommandBuilder;
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::{Clear, Paragraph};
use rustix::process::Signal;

use super::image_terminal::{ImageTerminal, decode_png};
use super::terminal::{Terminal, command, eventually, signal};
use super::{SCENE, TURN, explorer, is_filled};
use crate::support::{Home, PROGRAM};

const PROTOCOLS: [Protocol; 3] = [Protocol::Kitty, Protocol::Sixel, Protocol::Iterm2];
const SIZE: Size = Size::new(60, 16);
/// All but the status line.
const VIEW: Rect = Rect::new(0, 0, 60, 15);
/// Its height is no multiple of a sixel's six.
const CELL: UVec2 = UVec2::new(8, 17);
const PANEL: Rect = Rect::new(13, 3, 22, 4);
/// The mean error of a channel that a palette or JPEG may cause. A picture that is one cell out of place has over 20.
const LOSS: f64 = 5.0;

struct Wire(Arc<Mutex<ImageTerminal>>, Waker);

impl Transport for Wire {
    fn write(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        // Timed from before the decoding, which would otherwise pass for a slow link.
        let sent = Instant::now();
        self.1.try_send(halfblock::term::Signal::Bytes(self.0.lock().feed(&bytes).into(), sent));
        Ok(())
    }
}

/// A screen that is wired straight to a model terminal.
struct Wired {
    screen: Screen,
    terminal: Arc<Mutex<ImageTerminal>>,
}

#[derive(Clone, Default)]
struct View {
    number: u64,
    moving: Option<Arc<Picture>>,
    sharp: Option<Arc<Picture>>,
    has_panel: bool,
}

impl Wired {
    fn new(protocol: Protocol, kbit: Option<u32>) -> Self {
        let (inbox, mut environment) = (Inbox::default(), Environment::default());
        environment.set("COLORTERM", "truecolor");
        let terminal = Arc::new(Mutex::new(ImageTerminal::new(protocol, SIZE, CELL)));
        let transport = Box::new(Wire(Arc::clone(&terminal), inbox.waker()));
        let connection =
            Connection { transport, inbox, window: SIZE.into(), environment, remote: false, most_pixels: u32::MAX };
        let bandwidth = kbit.map(|kbit| kbit.try_into().unwrap());
        let mut screen = Screen::new(connection, ScreenOptions { bandwidth, ..ScreenOptions::default() });
        screen.wait(Duration::ZERO);
        assert_eq!(screen.graphics().map(|graphics| (graphics.protocol, graphics.cell)), Some((protocol, CELL)));
        Self { screen, terminal }
    }

    /// Draws one frame, and gives the terminal once nothing more is to be sent.
    fn show(&mut self, view: &View) -> MutexGuard<'_, ImageTerminal> {
        self.terminal.lock().arrivals.clear();
        let display = self.screen.display();
        self.screen.draw_with_layers(|frame| {
            frame.render_widget(display.picture(&pattern(UVec2::new(1, 2), view.number)), VIEW);
            let mut layer = Layer::over(0, view.number, VIEW, frame.buffer_mut());
            (layer.moving, layer.sharp) = (view.moving.clone(), view.sharp.clone());
            if view.has_panel {
                frame.render_widget(Clear, PANEL);
                frame.render_widget(Paragraph::new("a panel"), PANEL);
            }
            vec![layer]
        });
        eventually("all to be sent", || {
            self.screen.wait(Duration::from_millis(20));
            self.screen.is_up_to_date().then_some(())
        });
        self.terminal.lock()
    }
}

/// Smooth waves that fill the view, with `cell` pixels to a cell.
fn pattern(cell: UVec2, phase: u64) -> Picture {
    Picture::from_fn(UVec2::new(VIEW.width.into(), VIEW.height.into()) * cell, |at| {
        let place = at.as_vec2() / cell.as_vec2();
        let wave = (128.0 + 100.0 * (0.45 * place.x + 0.8 * place.y + phase as f32).sin()) as u8;
        Rgb::new(wave, wave / 2 + place.x as u8, 255 - wave)
    })
}

fn sharp_view() -> (Picture, View) {
    (pattern(CELL, 0), View { sharp: Some(Arc::new(pattern(CELL, 0))), ..View::default() })
}

#[track_caller]
fn assert_shows(terminal: &ImageTerminal, meant: &Picture, hidden: u32, loss: f64) {
    let (cells, error) = terminal.compare(meant, VIEW);
    assert!(cells == (VIEW.area() - hidden) as usize && error <= loss, "{cells} cells, with an error of {error}");
}

#[test]
fn each_protocol_carries_the_picture_from_the_middle_outwards() {
    for (protocol, kbit) in itertools::iproduct!(PROTOCOLS, [None, Some(600)]) {
        let ((meant, view), mut wired) = (sharp_view(), Wired::new(protocol, kbit));
        let terminal = wired.show(&view);
        let is_exact = kbit.is_none() && protocol != Protocol::Sixel;
        assert_shows(&terminal, &meant, 0, if is_exact { 0.0 } else { LOSS });
        assert!(terminal.arrivals.len() >= 9 && terminal.arrivals[0].contains(Position::new(30, 7)), "{protocol:?}");
    }
}

#[test]
fn only_the_piece_that_changes_is_sent_again() {
    for protocol in PROTOCOLS {
        let ((mut meant, mut view), mut wired) = (sharp_view(), Wired::new(protocol, None));
        drop(wired.show(&view));
        view.sharp = Some(Arc::new(meant.clone()));
        assert_eq!(wired.show(&view).arrivals, []);

        let lamp = Position::new(47, 12);
        meant.paste(&Picture::new(CELL), UVec2::new(lamp.x.into(), lamp.y.into()) * CELL);
        view.sharp = Some(Arc::new(meant.clone()));
        let terminal = wired.show(&view);
        assert!(matches!(terminal.arrivals[..], [piece] if piece.contains(lamp)), "{:?}", terminal.arrivals);
        assert_eq!(terminal.image_at(lamp), Some(Picture::new(CELL)));
        assert_shows(&terminal, &meant, 0, LOSS);
    }
}

#[test]
fn a_panel_is_never_under_an_image_and_leaves_no_hole() {
    let (sharp, moving) = (sharp_view().1.sharp, Some(Arc::new(pattern(UVec2::new(2, 4), 0))));
    for (protocol, (moving, sharp)) in
        itertools::iproduct!(PROTOCOLS, [(None, sharp.clone()), (moving.clone(), None), (moving, sharp)])
    {
        let Some(meant) = sharp.clone().or(moving.clone().filter(|_| protocol.scales())) else { continue };
        let mut wired = Wired::new(protocol, None);
        for has_panel in [true, false, true] {
            let terminal = wired.show(&View { number: 0, moving: moving.clone(), sharp: sharp.clone(), has_panel });
            assert_shows(&terminal, &meant, if has_panel { PANEL.area() } else { 0 }, 2.0 * LOSS);
            assert_eq!(terminal.text().contents().contains("a panel"), has_panel);
            assert!(PANEL.positions().all(|at| terminal.image_at(at).is_some() != has_panel), "{protocol:?}");
        }
    }
}

#[test]
fn moving_leaves_nothing_of_the_last_view() {
    for protocol in PROTOCOLS {
        let mut wired = Wired::new(protocol, None);
        drop(wired.show(&sharp_view().1));
        for number in [2, 4].into_iter().filter(|_| protocol.scales()) {
            let moving = Arc::new(pattern(UVec2::new(2, 4), number));
            let terminal = wired.show(&View { number, moving: Some(Arc::clone(&moving)), ..View::default() });
            assert_shows(&terminal, &moving, 0, 2.0 * LOSS);
        }
        let terminal = wired.show(&View { number: 6, ..View::default() });
        assert!(!terminal.has_images() && is_filled(terminal.text()), "{protocol:?}");
    }
}

/// The program in a pseudo-terminal, with a model terminal at the other end.
struct Running {
    pty: Terminal,
    terminal: ImageTerminal,
    bytes: usize,
}

impl Running {
    fn new(command: CommandBuilder, protocol: Protocol) -> Self {
        let pty = Terminal::with_answers(command, SIZE.width, SIZE.height, false);
        Self { pty, terminal: ImageTerminal::new(protocol, SIZE, CELL), bytes: 0 }
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) {
        eventually(what, || {
            let bytes = self.pty.output_after(self.bytes);
            self.bytes += bytes.len();
            self.pty.type_in(&self.terminal.feed(&bytes));
            done(self).then_some(())
        });
    }

    #[track_caller]
    fn wait_for_silence(&mut self) {
        let mut last = (0, Instant::now());
        self.wait_until("silence", |running| {
            last = if running.bytes == last.0 { last } else { (running.bytes, Instant::now()) };
            last.1.elapsed() > Duration::from_secs(1)
        });
    }

    /// Waits until at least half of the window shows what `shot` draws of the yard at this size.
    #[track_caller]
    fn wait_for_yard(&mut self, home: &Home) {
        let view = Rect { height: self.terminal.area().height - 1, ..self.terminal.area() };
        let size = UVec2::new(view.width.into(), view.height.into()) * self.terminal.cell;
        let call = format!("shot yard.scene -o shot.png --at 0.5,1,-3 --look 0,10 --size {}x{}", size.x, size.y);
        assert_eq!(home.run(&call.split(' ').collect::<Vec<_>>(), "").status, Some(0));
        let meant = decode_png(&std::fs::read(home.path().join("shot.png")).unwrap());
        self.wait_until("the sharp picture", |running| {
            let (cells, error) = running.terminal.compare(&meant, view);
            cells > view.area() as usize / 2 && error < 2.5
        });
    }
}

#[test]
fn the_explorer_sharpens_to_what_shot_draws_and_follows_the_font() {
    for protocol in PROTOCOLS {
        let home = Home::new();
        let mut running = Running::new(explorer(&home, &[]), protocol);
        running.wait_for_yard(&home);
        running.wait_for_silence();
        assert!(running.terminal.text().contents().contains("frozen"), "{}", running.terminal.text().contents());

        running.terminal.cell = UVec2::new(10, 20);
        running.terminal.resize(Size::new(48, 13));
        running.pty.resize(48, 13);
        running.wait_for_yard(&home);
    }
}

#[test]
fn the_isometric_view_the_map_and_the_minimap_are_sharp_and_the_slice_is_text() {
    let home = Home::new();
    let mut running = Running::new(explorer(&home, &[]), Protocol::Sixel);
    running.terminal.resize(Size::new(70, 20));
    running.pty.resize(70, 20);
    let inside_minimap = Position::new(66, 1);
    running.wait_until("the minimap", |running| running.terminal.image_at(inside_minimap).is_some());
    for (keys, name) in [("vv", "isometric"), ("m", "palette")] {
        running.pty.type_in(keys);
        running.wait_until(name, |Running { terminal, .. }| {
            terminal.text().contents().contains(name) && terminal.image_at(Position::new(28, 6)).is_some()
        });
    }
    running.pty.type_in("\t");
    running.wait_until("the slice", |running| !running.terminal.has_images());
}

#[test]
fn the_sharp_map_shows_the_numbers_of_its_overlay() {
    let home = Home::new();
    home.write("old.scene", format!("{SCENE}\nsetblock 1 5 1 gold_block\n"));
    let mut running = Running::new(explorer(&home, &["--compare", "old.scene"]), Protocol::Kitty);
    running.wait_until("the comparison", |running| running.terminal.text().contents().contains("changed"));
    running.pty.type_in("m");
    // Chunks with no change are dark grey.
    let is_marked = |pixel: &Rgb| pixel.to_array().into_iter().max() > Some(130);
    running.wait_until("the changed chunk", |Running { terminal, .. }| {
        let mut images = VIEW.positions().filter_map(|at| terminal.image_at(at));
        terminal.text().contents().contains("zoom") && images.any(|image| image.pixels().iter().all(is_marked))
    });
}

#[test]
fn images_are_gone_after_quitting_a_signal_or_a_suspension() {
    let endings: [fn(&Terminal); 3] =
        [|pty| pty.type_in("q"), |pty| signal(pty.process(), Signal::TERM), |pty| pty.type_in("\x1a")];
    for end in endings {
        let home = Home::new();
        let mut running = Running::new(explorer(&home, &[]), Protocol::Kitty);
        running.wait_until("images", |running| running.terminal.arrivals.len() > 3);
        running.pty.type_in(TURN);
        end(&running.pty);
        running.wait_until("the shell's screen", |running| !running.terminal.text().alternate_screen());
        assert!(!running.terminal.has_images() && running.terminal.text().contents().is_empty());
    }
}

#[test]
fn the_flag_the_config_file_and_a_multiplexer_override_the_answers() {
    for (config, flags, term, has_images) in [
        ("graphics = \"none\"", &[][..], "xterm-kitty", false),
        ("graphics = \"none\"", &["--graphics", "kitty"], "xterm", true),
        ("", &["--graphics", "none"], "xterm-kitty", false),
        ("", &[], "tmux-256color", false),
        ("", &["--graphics", "kitty"], "screen", false),
    ] {
        let home = Home::new();
        home.write("config/halfblock/config.toml", config);
        let mut command = explorer(&home, flags);
        command.env("TERM", term);
        let mut running = Running::new(command, Protocol::Kitty);
        running.wait_until("a picture", |Running { terminal, .. }| terminal.has_images() || is_filled(terminal.text()));
        assert_eq!(running.pty.output().contains("\x1b_G"), has_images, "{config} {flags:?} {term}");
    }
}

#[test]
fn map_prints_the_picture_that_it_would_save() {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    let call = ["map", "yard.scene", "--area", "-8,-8,7,8"];
    assert_eq!(home.run(&[&call[..], &["-o", "map.png"]].concat(), "").status, Some(0));
    let meant = decode_png(&std::fs::read(home.path().join("map.png")).unwrap());
    for protocol in PROTOCOLS {
        let mut running = Running::new(command(&home, PROGRAM, &call), protocol);
        running.wait_until("the map", |running| running.terminal.has_images());
        // 16 by 17 blocks, of eight pixels each.
        let (cells, error) = running.terminal.compare(&meant, Rect::new(0, 0, 16, 8));
        assert!(cells == 16 * 8 && error < 1.5, "{protocol:?}: {cells} cells, with an error of {error}");
    }
}
