//! The parts of a state that old saves and Bedrock leave out, because the game works them out from neighbours and block entities.

use fastnbt::Value;

use super::items::item_name;
use super::{ForgeIds, table};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::world::{BlockEntity, Chunk, cell_offset};

/// Which parts a file leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omissions {
    /// Those of Java up to 1.12, and of the consoles.
    OldJava,
    /// Bedrock's block entities have had their say by the time that its chunks are completed.
    Bedrock,
}

/// Fills in the states of a chunk that stands at `pos`. `beyond` gives the cells of other chunks.
pub fn complete(
    chunk: &mut Chunk,
    pos: ChunkPos,
    omissions: Omissions,
    registry: &Registry,
    beyond: &dyn Fn(BlockPos) -> StateId,
) {
    let before = chunk.clone();
    let block = |at: BlockPos| if ChunkPos::of(at) == pos { before.block(at) } else { beyond(at) };
    for (y, section) in before.sections() {
        let mut last = (StateId::AIR, None);
        for (index, &state) in section.blocks.dense().as_deref().into_iter().flatten().enumerate() {
            if state != last.0 {
                last = (
                    state,
                    if omissions == Omissions::Bedrock {
                        bedrock_rule_for(&registry[state])
                    } else {
                        rule_for(&registry[state])
                    },
                );
            }
            if let Some(rule) = last.1 {
                let at = pos.section(y).origin() + cell_offset(index);
                chunk.set_block(at, rule(&Cell { registry, block: &block, at, state: &registry[state] }));
            }
        }
    }
    for (at, data) in before.block_entities(pos).filter(|_| omissions == Omissions::OldJava) {
        if let Some(state) = from_entity(&registry[chunk.block(at)], data, registry) {
            chunk.set_block(at, state);
        }
    }
}

/// Whether [`complete`] may make another block of it, not just another state.
pub fn may_be_misnamed(state: &BlockState) -> bool {
    let name = state.block.short_name();
    matches!(state.block.behaviour, Behaviour::TallPlant | Behaviour::Bed)
        || ["_banner", "_skull", "_pot", "_stem"].iter().any(|end| name.ends_with(end))
        || name.starts_with("potted_")
}

type Rule = fn(&Cell) -> StateId;

/// The names are those that the table of old numbers gives, so no pack's block is among them.
fn rule_for(state: &BlockState) -> Option<Rule> {
    Some(match (state.block.behaviour, state.block.short_name()) {
        (Behaviour::Fence | Behaviour::Pane, _) => fence,
        (Behaviour::Wall, _) => wall,
        (Behaviour::Stairs, _) => stairs,
        (Behaviour::Door, _) => door,
        (Behaviour::FenceGate, _) => gate,
        (Behaviour::Dust, _) => dust,
        (Behaviour::Repeater, _) => repeater,
        (_, "chest" | "trapped_chest") => chest,
        (_, "grass_block" | "podzol" | "mycelium") => snowy,
        (_, "tripwire") => tripwire,
        (_, "chorus_plant") => chorus,
        (_, "melon_stem" | "pumpkin_stem") => stem,
        (_, "vine") => vine,
        (_, "kelp" | "weeping_vines" | "twisting_vines" | "cave_vines") => stalk,
        _ if state.get("half") == Some("upper") => upper_plant,
        _ => return None,
    })
}

fn bedrock_rule_for(state: &BlockState) -> Option<Rule> {
    match state.block.behaviour {
        // An add-on's block keeps the states that it has.
        _ if !state.name().starts_with("minecraft:") => None,
        Behaviour::FenceGate | Behaviour::Chest => None,
        // Walls have stored their sides since 1.16.
        Behaviour::Wall if Direction::HORIZONTAL.iter().any(|side| state.get(side.name()) != Some("none")) => None,
        Behaviour::Piston | Behaviour::StickyPiston => Some(piston),
        Behaviour::Campfire => Some(campfire),
        Behaviour::Scaffolding => Some(scaffolding),
        _ => rule_for(state),
    }
}

struct Cell<'a> {
    registry: &'a Registry,
    block: &'a dyn Fn(BlockPos) -> StateId,
    at: BlockPos,
    state: &'a BlockState,
}

impl<'a> Cell<'a> {
    fn at(&self, at: BlockPos) -> &'a BlockState {
        &self.registry[(self.block)(at)]
    }

    fn beside(&self, side: Direction) -> &'a BlockState {
        self.at(self.at + side)
    }

    fn with<'p>(&self, properties: impl IntoIterator<Item = (&'p str, &'p str)>) -> StateId {
        properties.into_iter().fold(self.state.id, |state, (key, value)| self.registry.with(state, key, value))
    }

    /// Sets the property of each of these sides to whether it `joins`.
    fn with_sides(&self, sides: &[Direction], joins: impl Fn(Direction) -> bool) -> StateId {
        self.with(sides.iter().map(|&side| (side.name(), word(joins(side)))))
    }

    /// Whether a fence, pane or wall here reaches out to that side.
    fn joins(&self, side: Direction) -> bool {
        let other = self.beside(side);
        self.state.joins(side, other, other)
    }
}

fn word(yes: bool) -> &'static str {
    if yes { "true" } else { "false" }
}

fn facing(state: &BlockState) -> Direction {
    state.facing().unwrap_or(Direction::North)
}

fn fence(cell: &Cell) -> StateId {
    cell.with_sides(&Direction::HORIZONTAL, |side| cell.joins(side))
}

fn wall(cell: &Cell) -> StateId {
    let joins = Direction::HORIZONTAL.map(|side| cell.joins(side));
    let is_straight = matches!(joins, [true, false, true, false] | [false, true, false, true]);
    let has_post = !is_straight || !cell.beside(Direction::Up).is_air();
    let sides =
        Direction::HORIZONTAL.iter().zip(joins).map(|(side, joins)| (side.name(), if joins { "low" } else { "none" }));
    cell.with(sides.chain([("up", word(has_post))]))
}

fn stairs(cell: &Cell) -> StateId {
    cell.with(cell.state.stair_shape(|side| cell.beside(side)).map(|shape| ("shape", shape.into())))
}

/// The lower half stored the facing and whether the door is open; the upper half, the hinge and the power.
fn door(cell: &Cell) -> StateId {
    let (side, keys, alone) = match cell.state.get("half") {
        Some("upper") => (Direction::Down, ["facing", "open"], [facing(cell.state).name(), "false"]),
        _ => (Direction::Up, ["hinge", "powered"], ["left", "false"]),
    };
    let other = cell.beside(side);
    let is_other_half = other.name() == cell.state.name() && other.get("half") != cell.state.get("half");
    cell.with(
        keys.into_iter()
            .zip(alone)
            .map(|(key, alone)| (key, other.get(key).filter(|_| is_other_half).unwrap_or(alone))),
    )
}

fn gate(cell: &Cell) -> StateId {
    let across = facing(cell.state).clockwise();
    let is_in_wall =
        [across, across.opposite()].iter().any(|side| cell.beside(*side).block.behaviour == Behaviour::Wall);
    cell.with([("in_wall", word(is_in_wall))])
}

fn dust(cell: &Cell) -> StateId {
    let is_dust = |at| cell.at(at).block.behaviour == Behaviour::Dust;
    let link = |side: Direction| {
        let (other, at) = (cell.beside(side), cell.at + side);
        if !cell.beside(Direction::Up).conducts && is_dust(at + Direction::Up) {
            if other.shape.sturdy.contains(side.opposite()) { "up" } else { "side" }
        } else if takes_dust(other, side) || (!other.conducts && is_dust(at + Direction::Down)) {
            "side"
        } else {
            "none"
        }
    };
    let links = Direction::HORIZONTAL.map(link);
    // With nothing across its way, a line of dust runs on through the cell.
    let runs_on = |at: usize| links[at] == "none" && links[(at + 1) % 4] == "none" && links[(at + 3) % 4] == "none";
    cell.with((0..4).map(|at| (Direction::HORIZONTAL[at].name(), if runs_on(at) { "side" } else { links[at] })))
}

/// Whether dust turns towards a block that lies to that side of it.
fn takes_dust(state: &BlockState, side: Direction) -> bool {
    use Behaviour as B;
    match state.block.behaviour {
        B::Repeater => facing(state).axis() == side.axis(),
        B::Observer => facing(state) == side,
        B::Dust
        | B::RedstoneTorch
        | B::RedstoneBlock
        | B::Comparator
        | B::Lever
        | B::Button
        | B::Plate
        | B::WeightedPlate
        | B::DaylightDetector
        | B::Target
        | B::Lectern
        | B::TripwireHook
        | B::DetectorRail => true,
        _ => ["trapped_chest", "sculk_sensor", "lightning_rod"].iter().any(|end| state.name().ends_with(end)),
    }
}

fn repeater(cell: &Cell) -> StateId {
    let across = facing(cell.state).clockwise();
    let is_locked = [across, across.opposite()].into_iter().any(|side| {
        let other = cell.beside(side);
        matches!(other.block.behaviour, Behaviour::Repeater | Behaviour::Comparator)
            && other.is("powered")
            && facing(other) == side
    });
    cell.with([("locked", word(is_locked))])
}

fn chest(cell: &Cell) -> StateId {
    let partner = Direction::HORIZONTAL.into_iter().find(|side| cell.beside(*side).name() == cell.state.name());
    let is_blocked = |side: Direction| {
        cell.beside(side).conducts || partner.is_some_and(|partner| cell.at(cell.at + partner + side).conducts)
    };
    // Before Beta 1.8 a chest had no facing, which reads as north, and turned its back to a wall.
    let front = match (facing(cell.state), partner) {
        (front, Some(side)) if front.axis() == side.axis() && front == Direction::North => {
            if is_blocked(Direction::East) { Direction::West } else { Direction::East }
        }
        (front, _) => front,
    };
    let kind = match partner {
        Some(side) if side == front.clockwise() => "left",
        Some(side) if side == front.counter_clockwise() => "right",
        _ => "single",
    };
    cell.with([("facing", front.name()), ("type", kind)])
}

fn snowy(cell: &Cell) -> StateId {
    match cell.beside(Direction::Up).block.short_name() {
        "snow" | "snow_block" | "powder_snow" => cell.with([("snowy", "true")]),
        _ => cell.state.id,
    }
}

fn tripwire(cell: &Cell) -> StateId {
    cell.with_sides(&Direction::HORIZONTAL, |side| match cell.beside(side) {
        hook if hook.block.short_name() == "tripwire_hook" => facing(hook) == side.opposite(),
        other => other.name() == cell.state.name(),
    })
}

fn chorus(cell: &Cell) -> StateId {
    cell.with_sides(&Direction::ALL, |side| match cell.beside(side).block.short_name() {
        "end_stone" => side == Direction::Down,
        name => name.starts_with("chorus_"),
    })
}

fn stem(cell: &Cell) -> StateId {
    let name = cell.state.block.short_name();
    let is_fruit = |side: &Direction| {
        cell.beside(*side).block.short_name().trim_start_matches("carved_") == name.trim_end_matches("_stem")
    };
    match Direction::HORIZONTAL.into_iter().find(is_fruit).filter(|_| cell.state.number("age") == Some(7)) {
        Some(side) => cell.registry.intern(&format!("minecraft:attached_{name}"), &[("facing", side.name())]),
        None => cell.state.id,
    }
}

fn vine(cell: &Cell) -> StateId {
    cell.with_sides(&[Direction::Up], |side| cell.state.is("up") || cell.beside(side).conducts)
}

/// All but the tip of kelp and of the newer vines is another block.
fn stalk(cell: &Cell) -> StateId {
    let name = cell.state.name();
    let onwards =
        if name.ends_with("kelp") || name.ends_with("twisting_vines") { Direction::Up } else { Direction::Down };
    if !cell.beside(onwards).name().starts_with(name) {
        return cell.state.id;
    }
    let berries = Vec::from_iter(cell.state.get("berries").map(|berries| ("berries", berries)));
    cell.registry.intern(&format!("{name}_plant"), &berries)
}

fn piston(cell: &Cell) -> StateId {
    let ahead = cell.beside(facing(cell.state));
    cell.with([(
        "extended",
        word(ahead.block.behaviour == Behaviour::PistonHead && facing(ahead) == facing(cell.state)),
    )])
}

fn campfire(cell: &Cell) -> StateId {
    cell.with([("signal_fire", word(cell.beside(Direction::Down).block.short_name() == "hay_block"))])
}

fn scaffolding(cell: &Cell) -> StateId {
    let hangs = cell.state.number("distance") > Some(0) && cell.beside(Direction::Down).name() != cell.state.name();
    cell.with([("bottom", word(hangs))])
}

/// Only the lower half of a tall plant said which plant it is.
fn upper_plant(cell: &Cell) -> StateId {
    match cell.beside(Direction::Down) {
        lower if lower.get("half") == Some("lower") && lower.block.behaviour != Behaviour::Door => {
            cell.registry.with(lower.id, "half", "upper")
        }
        _ => cell.state.id,
    }
}

/// The state of a block whose kind or colour was in its block entity.
fn from_entity(state: &BlockState, data: &BlockEntity, registry: &Registry) -> Option<StateId> {
    const WOOL: u32 = 35;
    let number = |key: &str| data.tag(key)?.as_i64();
    let colored = |color: i64, kind: &str| Some(table::block(WOOL, color as u16)?.name.replace("wool", kind));
    let skull = |place: &str| {
        let kinds = [
            ("skeleton", "skull"),
            ("wither_skeleton", "skull"),
            ("zombie", "head"),
            ("player", "head"),
            ("creeper", "head"),
            ("dragon", "head"),
        ];
        let (kind, part) = kinds.get(number("SkullType")? as usize)?;
        Some(format!("minecraft:{kind}_{place}{part}"))
    };
    let renamed = |name: String| registry.intern(&name, &state.properties().collect::<Vec<_>>());
    let with = |state: StateId, key: &str, value: i64| registry.with(state, key, &value.to_string());
    Some(match state.block.short_name() {
        "red_bed" => renamed(colored(number("color")?, "bed")?),
        // Banners counted their colours as dyes did, from black.
        "white_banner" => renamed(colored(15 - (number("Base")? & 15), "banner")?),
        "white_wall_banner" => renamed(colored(15 - (number("Base")? & 15), "wall_banner")?),
        "skeleton_skull" => with(renamed(skull("")?), "rotation", number("Rot").unwrap_or(0) & 15),
        "skeleton_wall_skull" => renamed(skull("wall_")?),
        "note_block" => with(state.id, "note", number("note")?.clamp(0, 24)),
        name if name == "flower_pot" || name.starts_with("potted_") => {
            potted(data.tag("Item")?, data.tag("Data"), registry)?
        }
        _ => return None,
    })
}

fn potted(item: &Value, meta: Option<&Value>, registry: &Registry) -> Option<StateId> {
    let plant = item_name(item, meta, ForgeIds::none())?;
    registry.parse(&format!("potted_{}", plant.strip_prefix("minecraft:")?)).ok()
}
