//! The benchmarks. `cargo bench -- NAME` runs those whose path holds NAME.

mod command;
mod debug;
mod entities;
mod import;
mod map;
mod mods;
mod nature;
mod render;
mod sim;
mod term;

fn main() {
    divan::main();
}
