//! A path into a block's or an entity's data, as the game writes it: `Items[0].id`, or `Items[{Slot:1b}]`.

use fastnbt::Value;

use super::{Word, snbt};
use crate::block::short;
use crate::text::Diagnostic;
use crate::world::Compound;

#[derive(Default)]
pub struct DataPath(Vec<Step>);

enum Step {
    Key(String),
    /// From the end if it is negative.
    Index(i64),
    /// The first item that has these tags.
    Like(Compound),
}

impl DataPath {
    pub fn read(word: Word<'_>) -> Result<Self, Diagnostic> {
        let (mut steps, mut at) = (Vec::new(), 0);
        while at < word.text.len() {
            let rest = &word.text[at..];
            let unclosed = |mark| word.part(at..word.text.len()).mistake(format!("this has no closing `{mark}`"));
            let (step, length) = if rest.starts_with("[{") {
                let end = rest.find("}]").ok_or_else(|| unclosed("}]"))? + 1;
                (Step::Like(snbt::parse(word.part(at + 1..at + end))?), end + 1)
            } else if rest.starts_with('[') {
                let end = rest.find(']').ok_or_else(|| unclosed("]"))?;
                let wrong = |_| word.part(at..at + end + 1).mistake("an index is a whole number");
                (Step::Index(rest[1..end].trim().parse().map_err(wrong)?), end + 1)
            } else if let Some(quoted) = rest.strip_prefix('"') {
                let end = quoted.find('"').ok_or_else(|| unclosed("\""))?;
                (Step::Key(quoted[..end].to_owned()), end + 2)
            } else {
                let end = rest.find(['.', '[']).unwrap_or(rest.len());
                (Step::Key(rest[..end].to_owned()), end)
            };
            steps.push(step);
            at += length + usize::from(rest[length..].starts_with('.'));
        }
        Ok(Self(steps))
    }

    /// What lies at the end of the path.
    pub fn find(&self, data: Compound) -> Option<Value> {
        self.0.iter().try_fold(Value::Compound(data), |tag, step| step.of(tag))
    }
}

impl Step {
    fn of(&self, tag: Value) -> Option<Value> {
        let place = |index: i64, length: usize| usize::try_from(index + if index < 0 { length as i64 } else { 0 }).ok();
        match (self, tag) {
            (Self::Key(key), Value::Compound(mut fields)) => {
                fields.remove(key).or_else(|| fields.remove(&format!("minecraft:{}", short(key))))
            }
            (&Self::Index(index), Value::List(items)) => items.get(place(index, items.len())?).cloned(),
            (&Self::Index(index), Value::ByteArray(all)) => all.get(place(index, all.len())?).copied().map(Value::Byte),
            (&Self::Index(index), Value::IntArray(all)) => all.get(place(index, all.len())?).copied().map(Value::Int),
            (&Self::Index(index), Value::LongArray(all)) => all.get(place(index, all.len())?).copied().map(Value::Long),
            (Self::Like(wanted), Value::List(items)) => {
                items.into_iter().find(|item| matches!(item, Value::Compound(found) if snbt::has_fields(found, wanted)))
            }
            _ => None,
        }
    }
}
