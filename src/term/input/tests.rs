use proptest::prelude::*;
use termina::event::{KeyEventKind, MouseButton, MouseEventKind};

use super::*;
use crate::testing::seeded;

fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Token> {
    let (mut decoder, now) = (Decoder::default(), Instant::now());
    let mut tokens: Vec<_> = reads.into_iter().flat_map(|bytes| decoder.feed(bytes, now)).collect();
    tokens.extend(decoder.expire(now + SEQUENCE_WAIT));
    tokens
}

/// Sequences may be cut anywhere on their way.
#[track_caller]
fn check(bytes: &[u8], expected: &[Token]) {
    assert_eq!(decode([bytes]), expected);
    assert_eq!(decode(bytes.chunks(1)), expected);
}

fn letter(character: char) -> Token {
    key(KeyCode::Char(character))
}

#[test]
fn escape_is_not_merged_with_what_follows() {
    let escape = || key(KeyCode::Escape);
    check(b"\x1b", &[escape()]);
    check(b"\x1b\x1b[1;1R", &[escape(), Token::Reply(Reply::Position(Position::ORIGIN))]);
    check(b"\x1b\x1b\x1b[D", &[escape(), escape(), key(KeyCode::Left)]);
    check(b"\x1b:q", &[escape(), letter(':'), letter('q')]);
    check(b"\x1b]q", &[escape(), letter(']'), letter('q')]);
    check(b"\x1bPq", &[escape(), letter('P'), letter('q')]);
}

#[test]
fn a_lone_escape_waits_only_briefly() {
    let (mut decoder, now) = (Decoder::default(), Instant::now());
    assert_eq!(decoder.feed(b"\x1b", now), []);
    assert_eq!(decoder.expire(now), None);
    assert_eq!(decoder.feed(b"[", now + ESCAPE_WAIT), [key(KeyCode::Escape), letter('[')]);
}

#[test]
fn keys_read_the_same_in_every_protocol() {
    check("Wé".as_bytes(), &[letter('W'), letter('é')]);
    check(b"\x1b[119:87;2u\x1b[119;2u", &[letter('W'), letter('W')]);
    check(b"\x1bOA\x1b[A", &[key(KeyCode::Up), key(KeyCode::Up)]);
    check(b"\r\n\n\x08", &[key(KeyCode::Enter), key(KeyCode::Enter), key(KeyCode::Backspace)]);
    let interrupt = Token::Input(Input::Key(KeyEvent::new(KeyCode::Char('c'), Modifiers::CONTROL)));
    check(b"\x03\x1b[99;5u", &[interrupt.clone(), interrupt]);
    let release = KeyEvent { kind: KeyEventKind::Release, ..KeyCode::Char('w').into() };
    check(b"\x1b[119;1:3u", &[Token::Input(Input::Key(release))]);
}

#[test]
fn a_key_gives_the_text_that_it_typed() {
    let typed = |bytes: &[u8]| -> Vec<_> {
        let key = |token| match token {
            Token::Input(Input::Key(key)) => (key.kind != KeyEventKind::Release).then_some((key.code, key.modifiers)),
            _ => None,
        };
        decode([bytes]).into_iter().filter_map(key).collect()
    };
    for (sequences, text) in [
        ("\x1b[119;;119u\x1b[119;1:2;119u\x1b[119;1:3u", "ww"),
        ("\x1b[59:58;2;58u", ":"),
        // Caps Lock, without and with Shift.
        ("\x1b[97;65;65u\x1b[97:65;66;97u", "Aa"),
        // A dead key, an input method, AltGr as Windows reports it, and the keypad.
        ("\x1b[101;;233u\x1b[0;;26085:26412u\x1b[113;7;64u\x1b[57400;129;49u", "é日本@1"),
        ("\x1b[0;;27u", ""),
    ] {
        let plain: Vec<_> = text.chars().map(|character| (KeyCode::Char(character), Modifiers::NONE)).collect();
        assert_eq!(typed(sequences.as_bytes()), plain, "{sequences:?}");
    }
    assert_eq!(typed(b"\x1b[113;3;113u"), [(KeyCode::Char('q'), Modifiers::ALT)]);
    assert_eq!(typed(b"\x1b[13u\x1b[13;1:3u"), [(KeyCode::Enter, Modifiers::NONE)]);
}

#[test]
fn a_chord_on_another_layout_is_the_us_keys() {
    let control = |character| Token::Input(Input::Key(KeyEvent::new(KeyCode::Char(character), Modifiers::CONTROL)));
    check(b"\x1b[1089::99;5u\x1b[1103::122;5u", &[control('c'), control('z')]);
    // Dvorak's J is where a US keyboard has C.
    check(b"\x1b[106::99;5u", &[control('j')]);
    check(b"\x1b[1089::99u", &[letter('с')]);
}

#[test]
fn a_release_frees_every_character_of_its_key() {
    let release = |character| {
        Token::Input(Input::Key(KeyEvent { kind: KeyEventKind::Release, ..KeyCode::Char(character).into() }))
    };
    check(b"\x1b[1094::119;1:3u", &[release('ц'), release('w')]);
    check(b"\x1b[49:33;2:3u", &[release('!'), release('1')]);
}

#[test]
fn the_mouse_counts_from_zero() {
    let drag =
        MouseEvent { kind: MouseEventKind::Drag(MouseButton::Left), column: 299, row: 4, modifiers: Modifiers::NONE };
    check(b"\x1b[<32;300;5M", &[Token::Input(Input::Mouse(drag))]);
}

#[test]
fn a_paste_is_text_and_is_bounded() {
    let paste = |text: &str| Token::Input(Input::Paste(text.into()));
    check(b"\x1b[200~q\r\n\x1b[A\x1b[201~w", &[paste("q\n\x1b[A"), letter('w')]);
    check(b"\x1b[200~never ends", &[paste("never ends")]);
    let long = [PASTE_START, &vec![b'q'; 2 * LONGEST_PASTE], PASTE_END].concat();
    check(&long, &[paste(&"q".repeat(LONGEST_PASTE))]);
}

#[test]
fn the_colour_probe_is_read_in_each_terminals_form() {
    for answer in ["0;48:2::1:2:3m", "48:2:1:2:3m", "0;48;2;1;2;3m", "0;48:2:1:1:2:3m"] {
        check(format!("\x1bP1$r{answer}\x1b\\").as_bytes(), &[Token::Reply(Reply::Truecolor)]);
    }
    check(b"\x1bP1$r0;48;5;16m\x1b\\\x1bP0$r\x1b\\\x1b[?62;22c", &[Token::Reply(Reply::Attributes(vec![62, 22]))]);
}

#[test]
fn broken_input_does_not_swallow_the_next_key() {
    check(b"\xc3\x1b[A\xffq", &[key(KeyCode::Up), letter('q')]);
    check(b"\x1b[12\x1b[A", &[key(KeyCode::Up)]);
}

const PARTS_OF_SEQUENCES: &[u8] = b"\x1b\x1b\x1b[[[OP_G|St46<>?;:$01279~uRMmcyq \\\xc3\xa9\xff";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_bytes_decode_in_bounded_memory(
        bytes in prop::collection::vec(prop::sample::select(PARTS_OF_SEQUENCES), 0..300),
    ) {
        let mut decoder = Decoder::default();
        decoder.feed(&bytes, Instant::now());
        prop_assert!(decoder.pending.len() < LONGEST_SEQUENCE);
    }
}
