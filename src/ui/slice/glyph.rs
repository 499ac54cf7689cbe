//! Three characters that say what a cell holds and what state it is in, with no help from colour.

use super::Plane;
use crate::block::{Behaviour, BlockState, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::Simulation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub text: [char; 3],
    /// Powered, lit or extended.
    pub is_active: bool,
    /// Whether the characters are a picture of the block, rather than a code for it.
    pub is_solid: bool,
}

const ACTIVE: char = '*';

impl Glyph {
    pub fn of(state: &BlockState, pos: BlockPos, sim: &Simulation, plane: Plane) -> Self {
        let is_active = ["powered", "lit", "extended", "triggered"].iter().any(|key| state.is(key))
            || state.number("power").is_some_and(|power| power > 0)
            || state.block.behaviour == Behaviour::RedstoneBlock;
        let code = component(state, plane, if is_active { ACTIVE } else { ' ' })
            .or_else(|| moving(state, pos, sim, plane))
            .or_else(|| scenery(state, plane));
        let fill = if state.shape.flags.transparent { '▒' } else { '█' };
        Self { text: code.unwrap_or([fill; 3]), is_active, is_solid: code.is_none() }
    }
}

/// A letter, an arrow for where it acts, and a mark or a digit for its state.
fn component(state: &BlockState, plane: Plane, mark: char) -> Option<[char; 3]> {
    let facing = state.get("facing").and_then(|facing| facing.parse::<Direction>().ok());
    let ahead = facing.map_or(' ', |facing| plane.arrow(facing));
    // A repeater, a comparator and an observer face their input.
    let behind = facing.map_or(' ', |facing| plane.arrow(facing.opposite()));
    let cased = |letter: char| if mark == ACTIVE { letter } else { letter.to_ascii_lowercase() };
    let open = if state.is("open") { '/' } else { mark };
    Some(match state.block.behaviour {
        Behaviour::Dust => with_number(dust_shape(state, plane), state.number("power")?),
        Behaviour::Repeater if state.is("locked") => [cased('R'), behind, '#'],
        Behaviour::Repeater => [cased('R'), behind, state.get("delay")?.chars().next()?],
        Behaviour::Comparator => [cased('C'), behind, if state.get("mode") == Some("subtract") { '-' } else { '=' }],
        Behaviour::Observer => ['O', behind, mark],
        Behaviour::Piston => ['P', ahead, mark],
        Behaviour::StickyPiston => ['S', ahead, mark],
        Behaviour::PistonHead => ['╞', ahead, '╡'],
        Behaviour::RedstoneTorch => ['i', ahead, mark],
        Behaviour::RedstoneBlock => ['[', 'R', ']'],
        Behaviour::Lever => ['L', if mark == ACTIVE { '/' } else { '\\' }, mark],
        Behaviour::Button => ['B', 'o', mark],
        Behaviour::Plate | Behaviour::WeightedPlate => ['_', '_', mark],
        Behaviour::Tripwire => ['~', '~', mark],
        Behaviour::TripwireHook => ['J', ahead, mark],
        Behaviour::Lamp => ['(', mark, ')'],
        Behaviour::CopperBulb => ['{', if state.is("lit") { ACTIVE } else { ' ' }, '}'],
        Behaviour::NoteBlock => ['N', '♪', mark],
        Behaviour::Target => with_number('◎', state.number("power")?),
        Behaviour::DaylightDetector => with_number('☼', state.number("power")?),
        Behaviour::Door => ['D', ahead, open],
        Behaviour::Trapdoor => ['T', ahead, open],
        Behaviour::FenceGate => ['G', ahead, open],
        Behaviour::Hopper => ['H', ahead, if state.is("enabled") { ' ' } else { '#' }],
        Behaviour::Dropper => ['d', ahead, mark],
        Behaviour::Dispenser => ['s', ahead, mark],
        Behaviour::Slime => ['[', 's', ']'],
        Behaviour::Honey => ['[', 'h', ']'],
        Behaviour::Rail => [' ', rail_shape(state, plane), ' '],
        Behaviour::PoweredRail => ['p', rail_shape(state, plane), mark],
        Behaviour::ActivatorRail => ['a', rail_shape(state, plane), mark],
        Behaviour::DetectorRail => ['d', rail_shape(state, plane), mark],
        _ => return None,
    })
}

fn moving(state: &BlockState, pos: BlockPos, sim: &Simulation, plane: Plane) -> Option<[char; 3]> {
    // At the event cursor, a block may not have set out yet.
    let block = sim.moving_block(pos).filter(|_| state.block.behaviour == Behaviour::MovingPiston)?;
    let arrow = plane.arrow(if block.extending { block.facing } else { block.facing.opposite() });
    Some([arrow, '▒', arrow])
}

/// `None` for a plain cube.
fn scenery(state: &BlockState, plane: Plane) -> Option<[char; 3]> {
    let initials = || {
        let word = state.block.short_name().rsplit(['_', ':']).next().unwrap_or_default();
        let mut letters = word.chars().filter(char::is_ascii_graphic).chain(std::iter::repeat(' '));
        std::array::from_fn(|_| letters.next().unwrap_or(' '))
    };
    Some(match state.block.behaviour {
        _ if state.is_air() => [' ', '·', ' '],
        _ if !state.block.known => [' ', '?', ' '],
        Behaviour::Liquid => {
            let wave = if state.block.has(Tag::Hot) { '≈' } else { '~' };
            match state.fluid?.level {
                0 => [wave; 3],
                level @ 1..8 => [wave, char::from(b'0' + level), wave],
                _ => [wave, plane.arrow(Direction::Down), wave],
            }
        }
        Behaviour::Fire => ['^'; 3],
        Behaviour::Tnt => ['T', 'N', 'T'],
        Behaviour::Slab if !state.shape.is_full() => [if state.get("type") == Some("top") { '▀' } else { '▄' }; 3],
        Behaviour::Stairs => ['▄', plane.arrow(state.get("facing")?.parse().ok()?), '▄'],
        Behaviour::Fence | Behaviour::Wall | Behaviour::Pane => {
            let is_joined =
                |side: Direction| state.get(side.name()).is_some_and(|how| !matches!(how, "false" | "none"));
            let arm = |side| if is_joined(side) { '─' } else { ' ' };
            [
                arm(plane.right.opposite()),
                junction(plane, |side| !side.is_horizontal() || is_joined(side)),
                arm(plane.right),
            ]
        }
        _ if state.shape.is_full() && state.block.slots == 0 => return None,
        _ => initials(),
    })
}

fn with_number(sign: char, number: u8) -> [char; 3] {
    let digit = |value: u8| char::from(b'0' + value % 10);
    if number < 10 { [sign, digit(number), ' '] } else { [sign, digit(number / 10), digit(number)] }
}

fn dust_shape(state: &BlockState, plane: Plane) -> char {
    junction(plane, |side| match side {
        Direction::Up => [plane.right, plane.right.opposite()].iter().any(|side| state.get(side.name()) == Some("up")),
        _ => state.get(side.name()).is_some_and(|how| how != "none"),
    })
}

fn rail_shape(state: &BlockState, plane: Plane) -> char {
    const DOUBLE: [char; 16] = ['╪', '═', '═', '═', '║', '╝', '╚', '╩', '║', '╗', '╔', '╦', '║', '╣', '╠', '╬'];
    let shape = state.get("shape").unwrap_or_default();
    DOUBLE[arms(plane, |side| shape.split('_').any(|end| end == side.name()))]
}

fn junction(plane: Plane, is_joined: impl Fn(Direction) -> bool) -> char {
    const SINGLE: [char; 16] = ['•', '─', '─', '─', '│', '┘', '└', '┴', '│', '┐', '┌', '┬', '│', '┤', '├', '┼'];
    SINGLE[arms(plane, is_joined)]
}

/// A bit each for left, right, up and down on the screen.
fn arms(plane: Plane, is_joined: impl Fn(Direction) -> bool) -> usize {
    let sides = [plane.right.opposite(), plane.right, plane.down.opposite(), plane.down];
    sides.into_iter().enumerate().map(|(bit, side)| usize::from(is_joined(side)) << bit).sum()
}
