//! Numbers: `-5`, `1_000L`, `0x10`, `0b101`, `240ub`, `.5f` and `1e3`.

use fastnbt::Value;

/// The size of a whole number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Byte = 8,
    Short = 16,
    Int = 32,
    Long = 64,
}

impl Width {
    fn of_suffix(letter: char) -> Option<Self> {
        [('b', Self::Byte), ('s', Self::Short), ('i', Self::Int), ('l', Self::Long)]
            .into_iter()
            .find_map(|(suffix, width)| (suffix == letter).then_some(width))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Short => "short",
            Self::Int => "int",
            Self::Long => "long",
        }
    }

    /// Keeps the low bits, so that the unsigned byte 240 is the byte -16.
    fn value(self, number: i128) -> Value {
        match self {
            Self::Byte => Value::Byte(number as i8),
            Self::Short => Value::Short(number as i16),
            Self::Int => Value::Int(number as i32),
            Self::Long => Value::Long(number as i64),
        }
    }
}

/// The number that a bare word is, or `None` if it is a string, such as `1st`. A whole number with no suffix has the
/// width `usual`. What is meant as a number and is not one is an error, and never a string.
pub fn parse(word: &str, usual: Width) -> Result<Option<Value>, String> {
    let lower = word.to_ascii_lowercase();
    let unsigned = lower.strip_prefix(['+', '-']).unwrap_or(&lower);
    if !unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(None);
    }
    let (radix, rest) = match unsigned.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        // `0b` alone is the byte 0.
        Some(("0b", rest)) if rest.starts_with(['0', '1', '_']) => (2, rest),
        _ => (10, unsigned),
    };
    let (digits, suffix) = rest.split_at(rest.find(|c: char| !c.is_digit(radix) && c != '_').unwrap_or(rest.len()));
    let number = match (suffix_of(suffix), radix) {
        (Some((width, is_signed)), _) => {
            let is_signed = is_signed.unwrap_or(radix == 10);
            Some(whole(digits, radix, lower.starts_with('-'), width.unwrap_or(usual), is_signed))
        }
        (None, 10) => fraction(&lower),
        (None, _) => Some(Err("it has a digit that its base lacks".to_owned())),
    };
    number.transpose().map_err(|reason| format!("`{word}` is not a number: {reason}"))
}

/// The width and the signedness that a suffix names, if it is that of a whole number.
fn suffix_of(suffix: &str) -> Option<(Option<Width>, Option<bool>)> {
    match *suffix.chars().take(3).collect::<Vec<_>>() {
        [] => Some((None, None)),
        [width] => Some((Some(Width::of_suffix(width)?), None)),
        [sign @ ('s' | 'u'), width] => Some((Some(Width::of_suffix(width)?), Some(sign == 's'))),
        _ => None,
    }
}

fn whole(digits: &str, radix: u32, is_negative: bool, width: Width, is_signed: bool) -> Result<Value, String> {
    if digits.is_empty() {
        return Err("it has no digits".to_owned());
    }
    check_underscores(digits)?;
    let bits = width as u32;
    let range = if is_signed { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1_i128 << bits) - 1 };
    let magnitude = i128::from_str_radix(&digits.replace('_', ""), radix).ok();
    let number = magnitude.map(|magnitude| if is_negative { -magnitude } else { magnitude });
    number.filter(|number| range.contains(number)).map(|number| width.value(number)).ok_or_else(|| {
        let kind = if is_signed { "a signed" } else { "an unsigned" };
        format!("{kind} {} goes from {} to {}", width.name(), range.start(), range.end())
    })
}

fn fraction(word: &str) -> Option<Result<Value, String>> {
    let digits = word.strip_suffix(['f', 'd']).unwrap_or(word);
    let plain = digits.replace('_', "");
    let value =
        if word.ends_with('f') { Value::Float(plain.parse().ok()?) } else { Value::Double(plain.parse().ok()?) };
    Some(digits.split(['+', '-', '.', 'e']).try_for_each(check_underscores).and_then(|()| {
        if value.as_f64().is_some_and(f64::is_finite) { Ok(value) } else { Err("it is too large".to_owned()) }
    }))
}

fn check_underscores(digits: &str) -> Result<(), String> {
    if digits.starts_with('_') || digits.ends_with('_') { Err("`_` goes between digits".to_owned()) } else { Ok(()) }
}
