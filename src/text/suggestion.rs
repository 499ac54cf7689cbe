//! Finds the word that a mistyped one was meant to be.

/// No name is longer, and comparing costs the square of the length.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is a slip for or a part of. A word that is merely another word gets none.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word: String = word.chars().take(LONGEST_WORD).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let score = distance(&word, &candidate.as_ref().to_lowercase())?;
        Some((score, candidate))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// Smaller is nearer: the slips first, then whether it is more than cut short, then the difference in length.
fn distance(word: &str, candidate: &str) -> Option<(usize, bool, usize)> {
    let (length, starts_alike) = (word.chars().count(), word.chars().next() == candidate.chars().next());
    // People seldom get the first letter wrong, and short words that differ in it are different words.
    let allowed = if starts_alike { (length / 3).clamp(1, 3) } else { length.saturating_sub(2) / 4 };
    let missing = candidate.len().abs_diff(word.len());
    let slips = (missing <= 4 * allowed)
        .then(|| strsim::damerau_levenshtein(word, candidate))
        .filter(|slips| *slips <= allowed);
    let is_swapped = || {
        length > 2
            && missing == 0
            && strsim::damerau_levenshtein(word, candidate) == 1
            && strsim::hamming(word, candidate) == Ok(2)
    };
    let parts = |name: &str| name.split(['_', '-', ' ', ':', '.']).map(str::to_owned).collect::<Vec<_>>();
    let is_part = || candidate.starts_with(word) || parts(word).iter().all(|part| parts(candidate).contains(part));
    slips
        .or_else(|| is_swapped().then_some(1))
        .or_else(|| (length >= 3 && is_part()).then_some(2))
        .map(|slips| (slips, !candidate.starts_with(word), missing))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    const WORDS: [&str; 10] = [
        "stone",
        "stairs",
        "glass",
        "tinted_glass",
        "vine",
        "fill",
        "sheep",
        "oak_door",
        "redstone_wire",
        "cobblestone",
    ];

    #[test]
    fn a_slip_or_a_part_gives_the_word() {
        for (typed, meant) in [
            ("Glas", "glass"),
            ("stiars", "stairs"),
            ("tsone", "stone"),
            ("fil", "fill"),
            ("door", "oak_door"),
            ("cobble", "cobblestone"),
            ("glass_tinted", "tinted_glass"),
            ("redstonewire", "redstone_wire"),
        ] {
            assert_eq!(nearest(typed, WORDS), Some(meant), "{typed}");
        }
    }

    #[test]
    fn another_word_gives_none() {
        for typed in ["villager", "kill", "creeper", "xyz", "pine", "sword", ""] {
            assert_eq!(nearest(typed, WORDS), None, "{typed}");
        }
    }
}
