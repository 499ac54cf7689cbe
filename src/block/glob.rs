//! Names with alternatives and wildcards, as definitions and the built-in art write them.

/// More than any real list of alternatives, and few enough to expand at once.
const MAX_ALTERNATIVES: usize = 4096;

/// Writes out each `{a,b}`. `None` if the braces do not pair up, or give too many names.
pub fn expand(text: &str) -> Option<Vec<String>> {
    let mut names = vec![String::new()];
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let (choices, after) = after.split_once('}')?;
        if choices.contains('{') || names.len() * choices.split(',').count() > MAX_ALTERNATIVES {
            return None;
        }
        names = (names.iter())
            .flat_map(|name| choices.split(',').map(move |choice| [name, before, choice.trim()].concat()))
            .collect();
        rest = after;
    }
    for name in &mut names {
        name.push_str(rest);
    }
    (!names[0].contains('}')).then_some(names)
}

/// A name in which `*` stands for any text.
#[derive(Clone, Debug)]
pub struct Glob {
    prefix: String,
    inner: Vec<String>,
    suffix: String,
}

impl Glob {
    /// `None` for a name with no `*`.
    pub fn new(text: &str) -> Option<Self> {
        let (prefix, rest) = text.split_once('*')?;
        let mut inner: Vec<String> = rest.split('*').map(String::from).collect();
        Some(Self { prefix: prefix.into(), suffix: inner.pop()?, inner })
    }

    /// The glob that has one `*` from the first `{` to the last `}`.
    pub fn of_braces(text: &str) -> Option<Self> {
        Some(Self {
            prefix: text.split_once('{')?.0.into(),
            inner: Vec::new(),
            suffix: text.rsplit_once('}')?.1.into(),
        })
    }

    /// What a matching name has from the first `*` to the last.
    pub fn capture<'a>(&self, name: &'a str) -> Option<&'a str> {
        // Start-up tries each family on each block, and comparing with an empty string would double its time.
        let captured = if self.suffix.is_empty() { name } else { name.strip_suffix(&self.suffix)? };
        let captured = if self.prefix.is_empty() { captured } else { captured.strip_prefix(&self.prefix)? };
        self.inner.iter().try_fold(captured, |rest, part| Some(rest.split_once(part)?.1))?;
        Some(captured)
    }
}

/// A name that was matched, which fills in the `@` and `*` of a template.
#[derive(Clone, Copy, Debug)]
pub struct Match<'a> {
    pub name: &'a str,
    pub captured: &'a str,
}

impl Match<'_> {
    pub fn fill(self, template: &str) -> String {
        template.replace('*', self.captured).replace('@', self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_multiply() {
        assert_eq!(expand("{,red_}sand{, stone}").unwrap(), ["sand", "sandstone", "red_sand", "red_sandstone"]);
        assert_eq!(expand("a{b"), None);
        assert_eq!(expand(&"{a,b}".repeat(40)), None);
    }

    #[test]
    fn a_glob_captures_what_its_stars_cover() {
        let capture = |glob, name| Glob::new(glob).unwrap().capture(name);
        assert_eq!(capture("stripped_*_log", "stripped_dark_oak_log"), Some("dark_oak"));
        assert_eq!(capture("*copper*", "waxed_copper_door"), Some("waxed_copper_door"));
        assert_eq!(capture("*copper*", "iron_door"), None);
        assert_eq!(capture("a*a", "a"), None);
    }
}
