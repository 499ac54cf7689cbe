//! The commands of the kitty graphics protocol. An image is sent once, and any parts of it can then be placed on cells.

use std::io::Write;

use data_encoding::BASE64;
use glam::UVec2;
use ratatui::layout::{Rect, Size};

use super::{move_to, pixels_of};

/// Asks whether an image of one pixel could be shown.
pub const QUERY: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
pub const DELETE_ALL: &str = "\x1b_Ga=d,d=A,q=2\x1b\\";
/// The most bytes in one command: 4,096 in base64.
const CHUNK: usize = 3072;

/// Whether this is the yes to [`QUERY`].
pub fn is_ok(reply: &[u8]) -> bool {
    reply.starts_with(b"\x1b_Gi=31;OK")
}

/// An image in the terminal's memory, and the cells that the whole of it would fill.
#[derive(Clone, Copy)]
pub struct Image {
    pub id: u32,
    /// Higher ones lie on top.
    pub z: u32,
    pub area: Rect,
    pub size: UVec2,
}

impl Image {
    /// Replaces any image with this id, and shows the `parts` of it.
    pub fn send(self, png: &[u8], parts: &[Rect], out: &mut Vec<u8>) {
        let Some((&first, rest)) = parts.split_first() else { return };
        move_to(first, out);
        transmit(&self.placement(first), png, out);
        self.place(rest, out);
    }

    /// Shows these parts, and no longer those shown before.
    pub fn show_only(self, parts: &[Rect], out: &mut Vec<u8>) {
        write!(out, "\x1b_Ga=d,d=i,i={},q=2\x1b\\", self.id).ok();
        self.place(parts, out);
    }

    pub fn delete(self, out: &mut Vec<u8>) {
        write!(out, "\x1b_Ga=d,d=I,i={},q=2\x1b\\", self.id).ok();
    }

    fn place(self, parts: &[Rect], out: &mut Vec<u8>) {
        for &part in parts {
            move_to(part, out);
            write!(out, "\x1b_Ga=p,{},q=2\x1b\\", self.placement(part)).ok();
        }
    }

    fn placement(self, part: Rect) -> String {
        let (UVec2 { x, y }, size) = pixels_of(part, self.area, self.size);
        let crop = if part == self.area { String::new() } else { format!(",x={x},y={y},w={},h={}", size.x, size.y) };
        format!("i={},c={},r={},z={},C=1{crop}", self.id, part.width, part.height, self.z)
    }
}

/// Deletes every image that shows at this height.
pub fn delete_at(z: u32, out: &mut Vec<u8>) {
    write!(out, "\x1b_Ga=d,d=Z,z={z},q=2\x1b\\").ok();
}

/// An image at the cursor, which moves past it.
pub fn print(png: &[u8], cells: Size, out: &mut Vec<u8>) {
    transmit(&format!("c={},r={}", cells.width, cells.height), png, out);
}

fn transmit(placement: &str, png: &[u8], out: &mut Vec<u8>) {
    let count = png.len().div_ceil(CHUNK);
    for (index, chunk) in png.chunks(CHUNK).enumerate() {
        let keys = if index == 0 { format!("a=T,f=100,{placement},") } else { String::new() };
        write!(out, "\x1b_G{keys}q=2,m={};{}\x1b\\", u8::from(index + 1 < count), BASE64.encode(chunk)).ok();
    }
}
