//! Blocks that hold items, and the machines that move, cook and craft them.

mod carts;
mod causes;
mod launch;
mod loose;
mod old_waits;
mod slots;
#[cfg(test)]
mod tests;
mod transfer;

pub(super) use self::carts::pull_into;
pub(super) use self::container::keeps_contents;
pub use self::counter::{Counter, CounterEdit};
pub(super) use self::slots::SlotRules;
pub use self::slots::{SlotEdit, cells_of_container};
use super::component::components;

components![
    container,
    bookshelf,
    brewing_stand,
    campfire,
    chest,
    composter,
    counter,
    crafter,
    decorated_pot,
    dispenser,
    dropper,
    furnace,
    hopper,
    jukebox,
    lectern,
    shelf,
];
