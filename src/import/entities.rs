//! The creatures, carts and frames in a file. They are only listed, so that users can be told what is left out.

use heck::ToSnakeCase;

use crate::geom::{BlockPos, WORLD_LIMIT, cell_of};
use crate::nbt::Tag;

/// The id and the cell of each entity that a chunk, a structure or one of its regions lists.
pub fn listed(holder: Tag<'_>) -> impl Iterator<Item = (String, BlockPos)> + use<'_> {
    holder.each(&["Entities", "entities"]).filter_map(|entity| {
        // The game's structures wrap an entity with its place, and so did the first litematics.
        let id = entity.any(&["nbt", "EntityData"]).unwrap_or(entity).any(&["id", "Id"])?.text()?;
        let place = entity.any(&["Pos", "pos"])?.point().filter(|at| at.abs().max_element() < WORLD_LIMIT.into())?;
        Some((
            if id.contains(':') { id.into_owned() } else { format!("minecraft:{}", id.to_snake_case()) },
            cell_of(place),
        ))
    })
}
