//! The tables of colours and materials, and the reading of `colors.toml` and `materials.toml` into them.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use heck::ToSnakeCase;
use indexmap::IndexMap;
use strum::VariantNames;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Kind, MapColor, Material};
use crate::picture::Rgb;
use crate::text::Diagnostic;

type Value<'a> = Spanned<DeValue<'a>>;

/// The materials and map colours in force, each in the order of its first definition.
#[derive(Clone, Debug, Default)]
pub struct Materials {
    colors: IndexMap<String, MapColor>,
    materials: IndexMap<String, Arc<Material>>,
}

impl Materials {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Arc<Material>> {
        self.materials.values()
    }

    /// `heavy_metal`, also spelled `heavyMetal`.
    pub fn get(&self, name: &str) -> Option<&Arc<Material>> {
        self.materials.get(name).or_else(|| self.materials.get(&name.to_snake_case()))
    }

    /// In the order of their ids.
    pub fn colors(&self) -> impl ExactSizeIterator<Item = &MapColor> {
        self.colors.values()
    }

    pub fn color(&self, name: &str) -> Option<&MapColor> {
        self.colors.get(name).or_else(|| self.colors.get(&name.to_snake_case()))
    }

    /// Adds or changes colours. A material takes its colour when it is read, so all colours come first.
    pub fn read_colors(&mut self, file: &str, text: &str) -> Result<(), Diagnostic> {
        let source = Source { file, text };
        for (key, value) in &source.table()? {
            let name = source.name(key.get_ref(), key.span())?;
            let rgb = value.get_ref().as_str().and_then(|text| parse_rgb(text.trim())).ok_or_else(|| {
                source.error(value.span(), "this is not a colour").help("write six hex digits in quotes: \"#7fb238\"")
            })?;
            let id = u8::try_from(self.colors.get_index_of(&name).unwrap_or(self.colors.len()))
                .map_err(|_| source.error(key.span(), "there is room for 256 map colours"))?;
            self.colors.insert(name.clone(), MapColor { name: name.into(), id, rgb });
        }
        Ok(())
    }

    /// Adds materials, or changes the flags given of those that exist.
    pub fn read_materials(&mut self, file: &str, text: &str) -> Result<(), Diagnostic> {
        let source = Source { file, text };
        let (mut line, mut counted) = (1, 0);
        let table = source.table()?;
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in entries {
            let name = source.name(key.get_ref(), key.span())?;
            let table = value.get_ref().as_table().ok_or_else(|| {
                source.error(key.span(), format_args!("`{name}` belongs to no material")).help("start one with [NAME]")
            })?;
            let mut material = self.starting_point(&name, table, source)?;
            for (key, value) in table {
                self.set(&mut material, key.get_ref(), key.span(), value, source)?;
            }
            line += text[counted..key.span().start].matches('\n').count();
            counted = key.span().start;
            material.defined_at = format!("{file}:{line}");
            self.materials.insert(name, Arc::new(material));
        }
        Ok(())
    }

    fn starting_point(&self, name: &str, table: &DeTable, source: Source) -> Result<Material, Diagnostic> {
        let kind = table.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case("kind"));
        let kind = kind.map(|(_, value)| source.word::<Kind>("kind", value)).transpose()?;
        Ok(match (self.materials.get(name), kind) {
            (Some(old), None) => Material::clone(old),
            (Some(old), Some(kind)) => Material::preset(name, kind, old.color.clone()),
            (None, kind) => Material::preset(name, kind.unwrap_or_default(), self.colors[0].clone()),
        })
    }

    fn set(
        &self,
        material: &mut Material,
        key: &str,
        key_span: Range<usize>,
        value: &Value,
        source: Source,
    ) -> Result<(), Diagnostic> {
        match key.to_snake_case().as_str() {
            "kind" => {}
            "color" | "colour" => {
                let name = source.string(value)?;
                let unknown = || {
                    let error = source.error(value.span(), format_args!("unknown map colour `{name}`"));
                    error.help("new colours go in colors.toml").suggest(name, self.colors.keys())
                };
                material.color = self.color(name).ok_or_else(unknown)?.clone();
            }
            "instrument" => material.instrument = source.string(value)?.to_snake_case().into(),
            "push_reaction" => material.push_reaction = source.word("push reaction", value)?,
            "solid_blocking" | "lets_water_through" => {
                let causes =
                    if key.starts_with('s') { "blocks_motion and never_buildable" } else { "solid and liquid" };
                let error = source.error(key_span, format_args!("`{key}` cannot be set"));
                return Err(error.help(format_args!("it follows from {causes}")));
            }
            flag => {
                let known = material.flags().map(|(name, _)| name).into_iter().chain([
                    "kind",
                    "color",
                    "push_reaction",
                    "instrument",
                ]);
                let unknown = || source.error(key_span, format_args!("unknown key `{key}`")).suggest(key, known);
                let flag = material.stored_flag(flag).ok_or_else(unknown)?;
                let not_a_flag = || source.error(value.span(), "expected true or false, without quotes");
                *flag = value.get_ref().as_bool().ok_or_else(not_a_flag)?;
            }
        }
        Ok(())
    }
}

/// Reads `#rrggbb`.
pub fn parse_rgb(text: &str) -> Option<Rgb> {
    let digits =
        text.strip_prefix('#').filter(|rest| rest.len() == 6 && rest.bytes().all(|b| b.is_ascii_hexdigit()))?;
    u32::from_str_radix(digits, 16).ok().map(Rgb::hex)
}

#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn error(self, span: Range<usize>, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(message).at(self.text, span).in_file(self.file)
    }

    fn table(self) -> Result<DeTable<'a>, Diagnostic> {
        let table = DeTable::parse(self.text);
        table.map(Spanned::into_inner).map_err(|error| self.error(error.span().unwrap_or_default(), error.message()))
    }

    fn name(self, key: &str, span: Range<usize>) -> Result<String, Diagnostic> {
        let name = key.to_snake_case();
        if name.is_empty() { Err(self.error(span, "a name needs a letter or a digit")) } else { Ok(name) }
    }

    fn string<'v>(self, value: &'v Value) -> Result<&'v str, Diagnostic> {
        value.get_ref().as_str().map(str::trim).ok_or_else(|| self.error(value.span(), "expected a word in quotes"))
    }

    fn word<T: FromStr + VariantNames>(self, what: &str, value: &Value) -> Result<T, Diagnostic> {
        let word = self.string(value)?;
        word.parse().map_err(|_| {
            let error = self.error(value.span(), format_args!("unknown {what} `{word}`"));
            error.help(format_args!("choose from {}", T::VARIANTS.join(", "))).suggest(word, T::VARIANTS)
        })
    }
}
