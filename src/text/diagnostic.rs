//! A message about the user's input that points at the mistake.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{nearest, printable};

/// An error or a warning. It prints as several lines, starting `error:` or `warning:`, and holds no control codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    message: String,
    is_warning: bool,
    file: Option<String>,
    excerpt: Option<Excerpt>,
    help: Option<String>,
}

/// The line that holds the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    number: usize,
    text: String,
    span: Range<usize>,
}

impl Diagnostic {
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Parts { message: printable(&message.to_string()).into(), ..Parts::default() }))
    }

    pub fn warning(message: impl fmt::Display) -> Self {
        let mut warning = Self::new(message);
        warning.0.is_warning = true;
        warning
    }

    /// Underlines the bytes `span` of `source`, which is a whole file or a single line.
    pub fn at(mut self, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let line_start = source[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = source[line_start..].lines().next().unwrap_or_default();
        // Stand-ins are longer than what they replace.
        let shown = |offset: usize| printable(&line[..line.floor_char_boundary(offset - line_start)]).len();
        self.0.excerpt = Some(Excerpt {
            number: 1 + source[..line_start].matches('\n').count(),
            text: printable(line).into(),
            span: shown(start)..shown(span.end.max(start)),
        });
        self
    }

    /// Numbers the line, when `at` was given that line alone.
    pub fn on_line(mut self, number: usize) -> Self {
        if let Some(excerpt) = &mut self.0.excerpt {
            excerpt.number = number;
        }
        self
    }

    pub fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file = Some(printable(&name.to_string()).into());
        self
    }

    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(printable(&help.to_string()).into());
        self
    }

    /// Offers the candidate nearest to the mistyped `word`, if one is near.
    pub fn suggest<S: AsRef<str>>(self, word: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match nearest(word, candidates) {
            Some(candidate) => self.help(format_args!("did you mean `{}`?", candidate.as_ref())),
            None => self,
        }
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn names_file(&self) -> bool {
        self.0.file.is_some()
    }

    /// The line with the mistake, and the bytes of it that are wrong.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.excerpt.as_ref().map(|excerpt| (excerpt.text.as_str(), excerpt.span.clone()))
    }

    /// Place, message and advice on one line.
    pub fn summary(&self) -> String {
        let place = match (&self.0.file, &self.0.excerpt) {
            (Some(file), Some(excerpt)) => format!("{file}:{}: ", excerpt.number),
            (Some(file), None) => format!("{file}: "),
            (None, _) => String::new(),
        };
        let advice = self.advice().map(|help| format!("; {help}")).unwrap_or_default();
        format!("{place}{}{advice}", self.0.message)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { message, is_warning, file, excerpt, help } = &*self.0;
        let title = match (file, excerpt) {
            (Some(file), None) => format!("{file}: {message}"),
            _ => message.clone(),
        };
        let level = if *is_warning { Level::WARNING } else { Level::ERROR };
        let report = Group::with_title(level.primary_title(title))
            .elements(excerpt.iter().map(|excerpt| {
                Snippet::source(&excerpt.text)
                    .line_start(excerpt.number)
                    .path(file.as_deref())
                    .annotation(AnnotationKind::Primary.span(excerpt.span.clone()))
            }))
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn shows_file_line_word_and_advice() {
        let error = Diagnostic::new("unknown model `glas`")
            .at("# mine\r\n85: model glas\r\n", 18..22)
            .in_file("blocks.mccpp")
            .suggest("glas", ["cube", "glass"]);
        insta::assert_snapshot!(error, @r"
        error: unknown model `glas`
         --> blocks.mccpp:2:11
          |
        2 | 85: model glas
          |           ^^^^
          |
          = help: did you mean `glass`?
        ");
        assert_eq!(error.summary(), "blocks.mccpp:2: unknown model `glas`; did you mean `glass`?");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn any_span_of_any_text_prints_without_control_codes(source in "[a é\t\r\n\x1b語]{0,30}", start in 0..50usize, end in 0..50usize) {
            let shown = Diagnostic::new(&source).at(&source, start..end).in_file(&source).to_string();
            prop_assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}
