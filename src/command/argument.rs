//! How a handler's parameters are read from a line.
//!
//! A handler is a function of a [`Call`] and some typed values. Each type names the upper-case words of a usage line
//! that it stands for, and says what fits there, how to complete it and how to read it. So a handler runs only on
//! values that are sound, and the parser, the help and completion cannot disagree.

use super::call::{Answer, Call};
use super::complete::Typing;
use super::syntax::Word;
use crate::text::Diagnostic;

/// An upper-case word of a usage line, such as `BLOCK`.
#[derive(Clone, Copy, Debug)]
pub struct Placeholder {
    pub name: &'static str,
    /// What a mistake says was expected. Without one, it is the name in lower case.
    pub description: Option<&'static str>,
    /// Tells usages apart by the look of a word. One that fits may still prove a mistake when it is read.
    pub fits: fn(&str) -> bool,
    pub complete: fn(&mut Typing<'_>) -> Vec<String>,
}

impl Placeholder {
    /// One that any word fits, and that nothing completes.
    pub const fn new(name: &'static str) -> Self {
        Self { name, description: None, fits: |_| true, complete: |_| Vec::new() }
    }

    pub const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    pub const fn fitting(self, fits: fn(&str) -> bool) -> Self {
        Self { fits, ..self }
    }

    pub const fn completed(self, complete: fn(&mut Typing<'_>) -> Vec<String>) -> Self {
        Self { complete, ..self }
    }
}

/// An [`Argument`] that is one word.
pub trait Value: Sized {
    const PLACEHOLDER: Placeholder;

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic>;
}

/// What a handler can take, as it is or in an `Option`.
pub trait Argument: Sized {
    const PLACEHOLDERS: &'static [Placeholder];

    /// `None` if the line leaves it out.
    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic>;
}

impl<T: Value> Argument for T {
    const PLACEHOLDERS: &'static [Placeholder] = &[T::PLACEHOLDER];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        call.args.get(T::PLACEHOLDER.name).map(|word| T::parse(word, call)).transpose()
    }
}

pub trait Parameter: Sized {
    const PLACEHOLDERS: &'static [Placeholder];

    fn take(call: &mut Call<'_>) -> Result<Self, Diagnostic>;
}

impl<T: Argument> Parameter for T {
    const PLACEHOLDERS: &'static [Placeholder] = T::PLACEHOLDERS;

    fn take(call: &mut Call<'_>) -> Result<Self, Diagnostic> {
        T::read(call)?.ok_or_else(|| call.args.all().mistake("this form of the command is incomplete"))
    }
}

impl<T: Argument> Parameter for Option<T> {
    const PLACEHOLDERS: &'static [Placeholder] = T::PLACEHOLDERS;

    fn take(call: &mut Call<'_>) -> Result<Self, Diagnostic> {
        T::read(call)
    }
}

/// A function that carries out a command. Its `Parameters` are read in order, and the first mistake is the answer.
pub trait Handler<Parameters> {
    fn placeholders(&self) -> Vec<Placeholder>;

    fn handle(&self, call: &mut Call<'_>) -> Answer;
}

macro_rules! handler {
    ($($name:ident: $parameter:ident),*) => {
        impl<Function, $($parameter: Parameter),*> Handler<($($parameter,)*)> for Function
        where
            Function: Fn(&mut Call<'_>, $($parameter),*) -> Answer,
        {
            fn placeholders(&self) -> Vec<Placeholder> {
                <[&[Placeholder]]>::concat(&[$($parameter::PLACEHOLDERS),*])
            }

            fn handle(&self, call: &mut Call<'_>) -> Answer {
                $(let $name = $parameter::take(call)?;)*
                self(call, $($name),*)
            }
        }
    };
}

handler!();
handler!(first: A);
handler!(first: A, second: B);
handler!(first: A, second: B, third: C);
handler!(first: A, second: B, third: C, fourth: D);
handler!(first: A, second: B, third: C, fourth: D, fifth: E);
handler!(first: A, second: B, third: C, fourth: D, fifth: E, sixth: F);

/// Declares an argument that tells whether the line has a keyword: `flag!(Strict = "strict")`.
macro_rules! flag {
    ($(#[$doc:meta])* $name:ident = $keyword:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub bool);

        impl $crate::command::argument::Argument for $name {
            const PLACEHOLDERS: &'static [$crate::command::argument::Placeholder] = &[];

            fn read(call: &mut $crate::command::call::Call<'_>) -> Result<Option<Self>, $crate::text::Diagnostic> {
                Ok(Some(Self(call.args.has($keyword))))
            }
        }
    };
}

/// Declares an argument that is whichever of some keywords the line has: `keywords!(Side { Left = "left", .. })`.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant),*
        }

        impl $crate::command::argument::Argument for $name {
            const PLACEHOLDERS: &'static [$crate::command::argument::Placeholder] = &[];

            fn read(call: &mut $crate::command::call::Call<'_>) -> Result<Option<Self>, $crate::text::Diagnostic> {
                Ok([$(($keyword, Self::$variant)),*].into_iter().find(|(word, _)| call.args.has(word)).map(|(_, it)| it))
            }
        }
    };
}

pub(super) use {flag, keywords};
