//! What the game calls the models of its blocks and how it turns them, from `data/models/conventions.toml`.
//!
//! A resource pack often replaces a model and leaves the game's block state file, which a server does not have.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::blockstate::Condition;
use super::{Placement, ResourceLocation};
use crate::geom::Direction;
use crate::model::{Model, Properties};

/// The table's header explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Convention {
    when: Option<Condition>,
    name: String,
    parent: Option<String>,
    front: Option<String>,
    #[serde(default)]
    x: f32,
    #[serde(default)]
    y: f32,
    #[serde(default)]
    uvlock: bool,
}

static CONVENTIONS: LazyLock<BTreeMap<String, Vec<Convention>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/models/conventions.toml")).expect("the built-in table is valid")
});

fn conventions(model: Model) -> &'static [Convention] {
    let name = model.to_string();
    CONVENTIONS.iter().find(|(models, _)| models.split(' ').any(|known| known == name)).map_or(&[], |(_, rows)| rows)
}

/// The models that the game would show for a state of the block `name`, which has our `model` and this side texture.
pub fn conventional_placements(model: Model, name: &str, texture: &str, state: Properties) -> Vec<Placement> {
    let rows = conventions(model).iter().filter(|row| row.when.as_ref().is_none_or(|when| when.holds(state)));
    let placement = |row: &Convention| {
        let filled = state.0.iter().fold(row.name.replace('@', name).replace('%', texture), |name, (key, value)| {
            name.replace(&format!("<{key}>"), value)
        });
        let unturned = Placement::of(ResourceLocation::new(&filled).within("block"));
        let front = row.front.as_ref().and_then(|front| front.parse().ok());
        let turned = if let Some(front) = front { turned_by_state(unturned, front, state) } else { unturned };
        Placement { x: turned.x + row.x, y: turned.y + row.y, uvlock: row.uvlock, ..turned }
    };
    rows.map(placement).collect()
}

/// The ways in which `model_name` could be a block's model: the block's name, the model that it would need to have
/// here, and the parent to build on.
pub fn conventional_parents(model_name: &str) -> impl Iterator<Item = (&str, Model, &'static str)> {
    CONVENTIONS.iter().flat_map(move |(models, rows)| {
        let fitting = rows.iter().filter_map(move |row| {
            let suffix = row.name.strip_prefix(['@', '%'])?;
            Some((model_name.strip_suffix(suffix)?, row.parent.as_deref()?))
        });
        fitting.flat_map(|(block, parent)| {
            models.split(' ').filter_map(move |model| Some((block, model.parse().ok()?, parent)))
        })
    })
}

/// Turns a model whose front is drawn to `front` as the state's `facing` or `axis` says.
pub fn turned_by_state(model: Placement, front: Direction, state: Properties) -> Placement {
    let yaw = |side: Direction| match side {
        Direction::East => 90.0,
        Direction::South => 180.0,
        Direction::West => 270.0,
        _ => 0.0,
    };
    let (x, y) = match (state.facing(), state.get("axis")) {
        (Some(Direction::Up), _) if front == Direction::Up => (0.0, 0.0),
        (Some(Direction::Down), _) if front == Direction::Up => (180.0, 0.0),
        (Some(side), _) if front == Direction::Up => (90.0, yaw(side)),
        (Some(Direction::Up), _) => (270.0, 0.0),
        (Some(Direction::Down), _) | (None, Some("z")) => (90.0, 0.0),
        (Some(side), _) => (0.0, yaw(side) - yaw(front)),
        (None, Some("x")) => (90.0, 90.0),
        (None, _) => (0.0, 0.0),
    };
    Placement { x, y, ..model }
}
