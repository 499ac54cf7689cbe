//! A panel that shows indented lines as a tree whose branches fold, such as a cell's raw data.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::theme;
use crate::audit::raw::RawData;
use crate::block::short;
use crate::snbt;

const SIZE: Size = Size::new(100, 40);
const PAGE: isize = 10;
/// Branches start folded from the depth at which the tree would have more lines than this.
const LINES_AT_FIRST: usize = 30;
/// In characters. A book's page is shorter, and an array that is longer is not read by eye.
const LONGEST_LINE: usize = 2000;

pub struct Tree {
    title: String,
    nodes: Vec<Node>,
    /// An index into `nodes`.
    selected: usize,
}

struct Node {
    depth: usize,
    text: String,
    /// How many of the nodes after it are below it.
    descendants: usize,
    is_open: bool,
}

impl Tree {
    /// Two spaces before a line put it one level down.
    pub fn new(title: &str, lines: Vec<String>) -> Self {
        let node = |line: String| {
            let text = line.trim_start();
            let cut = text.char_indices().nth(LONGEST_LINE).map(|(end, _)| format!("{}…", &text[..end]));
            Node {
                depth: (line.len() - text.len()) / 2,
                text: cut.unwrap_or_else(|| text.to_owned()),
                descendants: 0,
                is_open: true,
            }
        };
        let mut nodes = lines.into_iter().map(node).collect_vec();
        let is_too_much = |depth: &usize| nodes.iter().filter(|node| node.depth <= *depth).count() > LINES_AT_FIRST;
        let deepest = (2..8).find(is_too_much).map_or(7, |depth| depth - 1);
        for index in (0..nodes.len()).rev() {
            let mut end = index + 1;
            while let Some(child) = nodes.get(end).filter(|next| next.depth > nodes[index].depth) {
                end += 1 + child.descendants;
            }
            (nodes[index].descendants, nodes[index].is_open) = (end - index - 1, nodes[index].depth < deepest);
        }
        Self { title: title.to_owned(), nodes, selected: 0 }
    }

    /// `block` is the name of the cell's block. `None` if the cell has no data.
    pub fn of_raw_data(title: &str, block: &str, raw: &RawData) -> Option<Self> {
        let owners = raw
            .block_entity
            .iter()
            .map(|data| (block, data))
            .chain(raw.entities.iter().map(|(kind, data)| (&**kind, data)));
        let lines = owners.flat_map(|(name, data)| {
            // The indents say what the brackets would.
            let lines = snbt::pretty(data).into_iter().filter(|line| !matches!(line.trim(), "}" | "}," | "],"));
            let lines = lines.skip(1).map(|line| line.strip_suffix(',').unwrap_or(&line).to_owned());
            std::iter::once(short(name).to_owned()).chain(lines)
        });
        Some(Self::new(title, lines.collect())).filter(|tree| !tree.nodes.is_empty())
    }

    /// The indices of the nodes that no folded branch hides.
    fn visible(&self) -> Vec<usize> {
        let next = |&index: &usize| {
            Some(index + 1 + self.nodes.get(index).filter(|node| !node.is_open).map_or(0, |node| node.descendants))
        };
        std::iter::successors(Some(0), next).take_while(|index| *index < self.nodes.len()).collect()
    }

    pub fn key(&mut self, name: &str) {
        let (index, visible) = (self.selected, self.visible());
        let Some(node) = self.nodes.get_mut(index) else { return };
        let (depth, is_branch) = (node.depth, node.descendants > 0);
        let step = match name {
            "Up" | "w" => -1,
            "PgUp" => -PAGE,
            "PgDn" => PAGE,
            "Home" => isize::MIN,
            "End" => isize::MAX,
            "Enter" | "Space" => return node.is_open ^= true,
            "Right" | "d" if is_branch && !node.is_open => return node.is_open = true,
            "Down" | "s" | "Right" | "d" => 1,
            "Left" | "a" if is_branch && node.is_open => return node.is_open = false,
            "Left" | "a" => {
                return self.selected =
                    self.nodes[..index].iter().rposition(|above| above.depth < depth).unwrap_or(index);
            }
            "*" => return self.nodes.iter_mut().for_each(|node| node.is_open = true),
            _ => 0,
        };
        let row = visible.binary_search(&index).unwrap_or(0).saturating_add_signed(step);
        self.selected = visible[row.min(visible.len() - 1)];
    }

    pub fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let area = theme::centred(area, Size { height: SIZE.height.min(self.nodes.len().min(100) as u16 + 4), ..SIZE });
        let hints = [("↑↓", "move"), ("←→", "fold, unfold"), ("*", "unfold all"), ("Esc", "close")];
        let inside = theme::panel(&self.title, theme::fixed_hints(hints, theme::footer_width(area)), area, buffer);
        let visible = self.visible();
        let row = visible.binary_search(&self.selected).unwrap_or(0);
        // Only the selected line is wrapped, so that the others keep the shape of the tree.
        let selected = self
            .nodes
            .get(self.selected)
            .map(|_| theme::wrap(&self.line(self.selected), inside.width))
            .unwrap_or_default();
        let first = theme::first_shown(row, visible.len(), inside.height.saturating_sub(selected.len() as u16) + 1);
        let page = visible.iter().skip(first).take(inside.height.into());
        let lines =
            page.flat_map(|index| if *index == self.selected { selected.clone() } else { vec![self.line(*index)] });
        Paragraph::new(lines.collect_vec()).render(inside, buffer);
    }

    fn line(&self, index: usize) -> Line<'static> {
        let Node { depth, text, descendants, is_open } = &self.nodes[index];
        let (mark, hint) = match (descendants, is_open) {
            (0, _) => (' ', String::new()),
            (_, true) => ('-', String::new()),
            (_, false) => ('+', format!(" {}", self.preview(index))),
        };
        let (key, value) =
            text.split_at(text.find(": ").filter(|_| !text.starts_with(['{', '[', '"'])).map_or(0, |at| at + 1));
        let style = |usual| if index == self.selected { theme::SELECTED } else { usual };
        Line::from_iter([
            theme::text(format!("{}{mark} ", "  ".repeat(*depth)), theme::DIM),
            theme::text(key, style(theme::PLACE)),
            theme::text(value, style(Style::new())),
            theme::text(hint, theme::DIM),
        ])
    }

    /// What a folded branch is about: its id if it has one, and otherwise its size.
    fn preview(&self, index: usize) -> String {
        let node = &self.nodes[index];
        let children = self.nodes[index + 1..][..node.descendants].iter().filter(|child| child.depth == node.depth + 1);
        let id = children.clone().find(|child| child.text.starts_with("id: "));
        id.map_or_else(|| format!("{} entries", children.count()), |child| child.text.clone())
    }
}
