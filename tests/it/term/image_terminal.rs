//! A model of a terminal that shows images. It decodes each protocol's bytes, and answers the questions about them.

use std::collections::HashMap;
use std::io::Cursor;

use data_encoding::BASE64;
use glam::UVec2;
use halfblock::picture::{Picture, Rgb};
use halfblock::term::Protocol;
use itertools::Itertools;
use ratatui::layout::{Position, Rect, Size};

/// Stands in the cells that a sixel or iTerm2 image has painted, so that whatever erases text erases the image too.
const PAINTED: &str = "\u{e000}";

/// Some of a kitty image, on some cells.
struct Placement {
    id: u32,
    z: u32,
    cells: Rect,
    pixels: Picture,
}

pub struct ImageTerminal {
    protocol: Protocol,
    /// The pixels of a cell, as the font makes it.
    pub cell: UVec2,
    text: vt100::Parser,
    painted: HashMap<Position, Picture>,
    images: HashMap<u32, Picture>,
    placements: Vec<Placement>,
    /// The keys and the data so far of a kitty image that comes in chunks.
    transfer: Option<(String, Vec<u8>)>,
    unfinished: Vec<u8>,
    /// The cells of each image that has arrived.
    pub arrivals: Vec<Rect>,
}

impl ImageTerminal {
    pub fn new(protocol: Protocol, size: Size, cell: UVec2) -> Self {
        Self {
            protocol,
            cell,
            text: vt100::Parser::new(size.height.try_into().unwrap(), size.width.try_into().unwrap(), 0),
            painted: HashMap::new(),
            images: HashMap::new(),
            placements: Vec::new(),
            transfer: None,
            unfinished: Vec::new(),
            arrivals: Vec::new(),
        }
    }

    pub fn text(&self) -> &vt100::Screen {
        self.text.screen()
    }

    pub fn area(&self) -> Rect {
        let (rows, columns) = self.text().size();
        Rect::new(0, 0, columns.get(), rows.get())
    }

    pub fn resize(&mut self, size: Size) {
        self.text.screen_mut().set_size(size.height.try_into().unwrap(), size.width.try_into().unwrap());
    }

    /// The pixels of the image that shows in a cell, if one does.
    pub fn image_at(&self, at: Position) -> Option<Picture> {
        let placed = self.placements.iter().filter(|placed| placed.cells.contains(at)).max_by_key(|placed| placed.z);
        let is_painted = self.text().cell(at.y, at.x)?.contents() == PAINTED;
        let placed = placed.map(|placed| self.cell_of(&placed.pixels, placed.cells, at));
        placed.or_else(|| self.painted.get(&at).filter(|_| is_painted).cloned())
    }

    /// Whether any image shows, or is kept in memory.
    pub fn has_images(&self) -> bool {
        !self.images.is_empty() || self.area().positions().any(|at| self.image_at(at).is_some())
    }

    /// How many cells of `area` show an image, and the mean error of their channels against `meant`, which fills it.
    pub fn compare(&self, meant: &Picture, area: Rect) -> (usize, f64) {
        let errors = area.positions().filter_map(|at| {
            let pictures = [self.image_at(at)?, self.cell_of(meant, area, at)];
            let [shown, meant] = pictures.each_ref().map(|picture| bytemuck::cast_slice::<_, u8>(picture.pixels()));
            Some(shown.iter().zip(meant).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / shown.len() as f64)
        });
        let errors = errors.collect_vec();
        (errors.len(), errors.iter().sum::<f64>() / errors.len().max(1) as f64)
    }

    /// One cell of a picture that is stretched over `cells`.
    fn cell_of(&self, picture: &Picture, cells: Rect, at: Position) -> Picture {
        let pixels = |x: u16, y: u16| UVec2::new(x.into(), y.into()) * self.cell;
        let (corner, whole) = (pixels(at.x - cells.x, at.y - cells.y), pixels(cells.width, cells.height));
        Picture::from_fn(self.cell, |pixel| picture[(corner + pixel) * picture.size() / whole])
    }

    /// Takes the program's output, and gives the answers to it.
    pub fn feed(&mut self, bytes: &[u8]) -> String {
        let (all, mut answers) = ([&self.unfinished, bytes].concat(), String::new());
        let mut rest = all.as_slice();
        while let Some((piece, after)) = piece_length(rest).map(|length| rest.split_at(length)) {
            answers += &self.answer(piece);
            match (self.protocol, piece) {
                (Protocol::Kitty, [0x1b, b'_', b'G', command @ .., _, _]) => self.kitty(text(command)),
                (Protocol::Sixel, [0x1b, b'P', b'0'..=b'9' | b'q', ..]) => self.sixel(piece),
                (Protocol::Iterm2, [0x1b, b']', command @ .., _]) => self.iterm2(text(command)),
                _ => self.text.process(piece),
            }
            rest = after;
        }
        self.unfinished = rest.to_vec();
        answers
    }

    fn answer(&self, piece: &[u8]) -> String {
        match (self.protocol, piece) {
            (_, b"\x1b[6n") => format!("\x1b[{};{}R", self.cursor().y + 1, self.cursor().x + 1),
            (_, b"\x1b[16t") => format!("\x1b[6;{};{}t", self.cell.y, self.cell.x),
            (Protocol::Sixel, b"\x1b[c") => "\x1b[?62;4;22c".into(),
            (_, b"\x1b[c") => "\x1b[?62;22c".into(),
            (Protocol::Iterm2, b"\x1b[>0q") => "\x1bP>|iTerm2 3.5.0\x1b\\".into(),
            (Protocol::Kitty, [0x1b, b'_', ..]) if text(piece).contains(",a=q,") => "\x1b_Gi=31;OK\x1b\\".into(),
            _ => String::new(),
        }
    }

    fn cursor(&self) -> Position {
        let (y, x) = self.text().cursor_position();
        Position { x, y }
    }

    /// The cells of an image at the cursor.
    fn cells_at_cursor(&self, width: u32, height: u32) -> Rect {
        let cells = Rect::from((self.cursor(), Size::new(width as u16, height as u16)));
        assert!(cells.right() <= self.area().right(), "{cells} would be cut");
        assert!(cells.bottom() < self.area().bottom(), "{cells} would scroll the screen");
        cells
    }

    fn kitty(&mut self, command: &str) {
        let (keys, data) = command.split_once(';').unwrap_or((command, ""));
        assert!(data.len() <= 4096, "a chunk is too long");
        let (first_keys, mut file) = self.transfer.take().unwrap_or((keys.to_owned(), Vec::new()));
        file.extend(BASE64.decode(data.as_bytes()).unwrap());
        if keys.ends_with("m=1") {
            self.transfer = Some((first_keys, file));
            return;
        }
        let keys: HashMap<_, _> = first_keys.split(',').filter_map(|pair| pair.split_once('=')).collect();
        let number = |key: &str| keys.get(key).map_or(0, |value| value.parse::<u32>().unwrap());
        let id = number("i");
        assert!(keys["a"] == "q" || keys["q"] == "2", "the terminal would answer {first_keys}");
        match keys["a"] {
            "q" => return,
            "d" => return self.delete(keys["d"], id, number("z")),
            "T" => {
                self.delete("I", id, 0);
                self.images.insert(id, decode_png(&file));
                self.arrivals.push(self.cells_at_cursor(number("c"), number("r")));
            }
            action => assert_eq!(action, "p"),
        }
        let (image, [corner, size]) = (&self.images[&id], [["x", "y"], ["w", "h"]].map(|keys| keys.map(number).into()));
        let pixels = if size == UVec2::ZERO { image.clone() } else { image.cropped(corner, size) };
        let cells = self.cells_at_cursor(number("c"), number("r"));
        self.placements.push(Placement { id, z: number("z"), cells, pixels });
    }

    /// A capital letter also frees the images that it has left with no placement.
    fn delete(&mut self, which: &str, id: u32, z: u32) {
        let is_meant = |placed: &mut Placement| match which {
            "A" => true,
            "i" | "I" => placed.id == id,
            "Z" => placed.z == z,
            _ => panic!("unknown deletion {which}"),
        };
        let removed = self.placements.extract_if(.., is_meant).map(|placed| placed.id).chain([id]).collect_vec();
        self.images.retain(|id, _| which == "i" || !removed.contains(id));
    }

    fn sixel(&mut self, sequence: &[u8]) {
        let image = icy_sixel::SixelImage::decode(sequence).unwrap();
        let pixel = |at: UVec2| image.pixels[4 * (at.y as usize * image.width + at.x as usize)..].first_chunk::<4>();
        // The decoder fills out the last band of six rows, with pixels that are not drawn.
        let height = (0..image.height as u32).rfind(|y| pixel(UVec2::new(0, *y)).is_some_and(|&[.., a]| a != 0));
        let size = UVec2::new(image.width as u32, height.unwrap() + 1);
        let cells = (size + self.cell - 1) / self.cell;
        let picture = Picture::from_fn(cells * self.cell, |at| {
            pixel(at.min(size - 1)).map(|&[r, g, b, _]| Rgb::new(r, g, b)).unwrap()
        });
        self.paint(&picture, self.cells_at_cursor(cells.x, cells.y));
    }

    fn iterm2(&mut self, command: &str) {
        let (keys, data) = command.strip_prefix("1337;File=").unwrap().split_once(':').unwrap();
        let keys: HashMap<_, _> = keys.split(';').filter_map(|pair| pair.split_once('=')).collect();
        let (number, file) = (|key: &str| keys[key].parse::<u32>().unwrap(), BASE64.decode(data.as_bytes()).unwrap());
        assert_eq!(["inline", "preserveAspectRatio", "size"].map(number), [1, 0, file.len() as u32]);
        let picture = if file.starts_with(b"\x89PNG") { decode_png(&file) } else { decode_jpeg(&file) };
        self.paint(&picture, self.cells_at_cursor(number("width"), number("height")));
    }

    fn paint(&mut self, picture: &Picture, cells: Rect) {
        for at in cells.positions() {
            self.painted.insert(at, self.cell_of(picture, cells, at));
            self.text.process(format!("\x1b[{};{}H{PAINTED}", at.y + 1, at.x + 1).as_bytes());
        }
        self.arrivals.push(cells);
    }
}

/// The length of the first sequence or run of text, if all of it has come.
fn piece_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [] | [0x1b] => None,
        [0x1b, b'[', rest @ ..] => rest.iter().position(|byte| *byte >= b'@').map(|last| last + 3),
        [0x1b, b']', ..] => bytes.iter().position(|byte| *byte == 7).map(|last| last + 1),
        [0x1b, b'P' | b'_', rest @ ..] => rest.windows(2).position(|pair| pair == b"\x1b\\").map(|last| last + 4),
        [_, rest @ ..] => Some(1 + rest.iter().position(|byte| *byte == 0x1b).unwrap_or(rest.len())),
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

pub fn decode_png(file: &[u8]) -> Picture {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    picture_of(&bytes, UVec2::new(frame.width, frame.height))
}

fn decode_jpeg(file: &[u8]) -> Picture {
    let mut decoder = zune_jpeg::JpegDecoder::new(zune_jpeg::zune_core::bytestream::ZCursor::new(file));
    let (bytes, (width, height)) = (decoder.decode().unwrap(), decoder.dimensions().unwrap());
    picture_of(&bytes, UVec2::new(width as u32, height as u32))
}

/// From RGB or RGBA.
fn picture_of(bytes: &[u8], size: UVec2) -> Picture {
    let channels = bytes.len() / size.element_product() as usize;
    let mut pixels = bytes.chunks(channels).map(|pixel| Rgb::new(pixel[0], pixel[1], pixel[2]));
    Picture::from_fn(size, |_| pixels.next().unwrap())
}
