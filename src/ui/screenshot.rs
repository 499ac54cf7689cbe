//! Saves the picture of a view as a PNG.

use std::path::PathBuf;
use std::{fs, io};

use glam::UVec2;
use ratatui::layout::Size;

use crate::picture::Picture;
use crate::{output, store};

/// The least pixels of one cell in the file. Every kind of glyph divides it evenly.
const CELL: UVec2 = UVec2::new(6, 12);

/// Writes into the user's data folder, since the working folder may be someone's save. `picture` fills `cells`.
pub fn save(picture: &Picture, cells: Size) -> io::Result<PathBuf> {
    let folder = store::data_folder("screenshots").ok_or_else(|| io::Error::other("there is no home folder"))?;
    fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{}.png", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S%3f")));
    let size = picture.size().max(UVec2::new(cells.width.into(), cells.height.into()) * CELL);
    let enlarged = Picture::from_fn(size, |at| picture[at * picture.size() / size]);
    output::create(&path, |out| enlarged.write_png(out)).map_err(|error| error.reason)?;
    Ok(path)
}
