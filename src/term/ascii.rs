//! Stand-ins for the characters that a terminal with nothing but ASCII cannot show.

use ratatui::buffer::Buffer;

/// Each stand-in, and the symbols that it stands for. Letters are transliterated instead.
const SYMBOLS: [(char, &str); 17] = [
    ('<', "←⇐◀◄‹«"),
    ('>', "→⇒▶►▸›»"),
    ('^', "↑⇑▲▴"),
    ('v', "↓⇓▼▾"),
    ('/', "↗↙╱"),
    ('\\', "↖↘╲"),
    ('-', "─━┄┅┈╌–—▃▄"),
    ('=', "═▅▆"),
    ('|', "│┃┆┊▌▐▏▕"),
    ('H', "║"),
    ('_', "▁▂"),
    ('"', "▀▔"),
    (':', "░▒"),
    ('.', "·…"),
    ('o', "•●○◎⊙◇"),
    ('x', "×⊗✗"),
    ('*', "☼◆★♪"),
];

/// Leaves only ASCII in `buffer`, a character for each cell, so that nothing moves.
pub fn simplify(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        cell.set_char(cell.symbol().chars().next().map_or('?', stand_in));
    }
}

fn stand_in(character: char) -> char {
    let listed = SYMBOLS.iter().find(|(_, symbols)| symbols.contains(character));
    if let Some((stand_in, _)) = listed {
        return *stand_in;
    }
    match character {
        '\u{2500}'..='\u{257f}' => '+',
        '\u{2580}'..='\u{259f}' => '#',
        _ => deunicode::deunicode_char(character)
            .and_then(|text| text.chars().find(char::is_ascii_graphic))
            .unwrap_or('?'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_arrows_and_letters_keep_their_places() {
        let mut buffer = Buffer::with_lines(["╭─←█╮", "│é語Ж"]);
        simplify(&mut buffer);
        assert_eq!(buffer, Buffer::with_lines(["+-<#+", "|eY Z"]));
    }

    #[test]
    fn every_character_has_a_stand_in() {
        assert!(('\u{80}'..='\u{3000}').chain(['😀', char::MAX]).map(stand_in).all(|c| c.is_ascii_graphic()));
    }
}
