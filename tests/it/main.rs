//! Tests of the program as users run it. They are one binary, so that it is linked once.

mod architecture;
mod audit;
mod blocks;
mod cli;
mod command;
mod debug;
mod editions;
mod entities;
mod import;
mod manual;
mod map;
mod nature;
mod render;
mod sim;
mod support;
mod term;
mod workbench;
