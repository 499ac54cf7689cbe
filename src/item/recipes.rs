//! What furnaces, campfires, crafters and brewing stands make.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::kind::short;
use super::registry::Source;
use super::{Item, Items, Stack};
use crate::text::Diagnostic;

pub(super) const BUILT_IN: [(&str, &str); 2] = [
    ("data/items/crafting.toml", include_str!("../../data/items/crafting.toml")),
    ("data/items/recipes.toml", include_str!("../../data/items/recipes.toml")),
];
const GRID: usize = 3;
/// Twenty times the game's.
const MAX_RECIPES: usize = 30_000;
/// Each is tried on every item.
const MAX_PATTERNS: usize = 5000;

/// The items that may stand in one place of a recipe.
type Ingredient = Arc<[Item]>;

/// Every recipe in force. Of two that fit, the one that was defined later holds.
#[derive(Clone, Debug, Default)]
pub struct Recipes {
    cookers: FxHashMap<String, Cooker>,
    cooking: Vec<Cooking>,
    crafting: Vec<Crafting>,
    brewing: Vec<Brewing>,
}

/// A block that cooks.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cooker {
    /// How long one item takes.
    pub ticks: u16,
    /// How many times as fast as a furnace it uses up its fuel.
    #[serde(default)]
    pub burn_rate: Option<std::num::NonZeroU8>,
    /// The cooker whose recipes it has as well as its own.
    like: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Cooking {
    input: Ingredient,
    cookers: Vec<String>,
    pub result: Stack,
    /// What an empty bucket in the fuel slot becomes.
    pub fills_bucket: Option<Item>,
}

#[derive(Clone, Debug)]
struct Crafting {
    /// Row by row, if it has a width.
    cells: Vec<Option<Ingredient>>,
    /// `None` if the ingredients may lie anywhere.
    width: Option<usize>,
    result: Stack,
    /// The result has the components of the ingredient that fits this.
    keeps: Option<Ingredient>,
}

#[derive(Clone, Debug)]
struct Brewing {
    ingredient: Ingredient,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Potion { from: String, to: String },
    Bottle { from: Item, to: Item },
}

impl Recipes {
    /// The cooker of this name, or else the one that such blocks are `usually`.
    pub fn cooker(&self, block: &str, usually: &str) -> (&str, &Cooker) {
        let found = self.cookers.get_key_value(short(block)).or_else(|| self.cookers.get_key_value(usually));
        found.map(|(name, cooker)| (&**name, cooker)).expect("the usual cookers are built in")
    }

    pub fn cooked(&self, (name, cooker): (&str, &Cooker), item: &Item) -> Option<&Cooking> {
        let is_own = |listed: &String| listed == name || Some(listed) == cooker.like.as_ref();
        self.cooking.iter().rev().find(|recipe| recipe.input.contains(item) && recipe.cookers.iter().any(is_own))
    }

    /// What a grid of three by three slots makes.
    pub fn crafted(&self, grid: &[Option<Stack>]) -> Option<Stack> {
        let filled = || grid.iter().positions(Option::is_some);
        let (left, right) = filled().map(|slot| slot % GRID).minmax().into_option()?;
        let (top, bottom) = filled().map(|slot| slot / GRID).minmax().into_option()?;
        let used = (top..=bottom).cartesian_product(left..=right).map(|(row, column)| grid.get(row * GRID + column));
        let used = used.map(|slot| Some(&slot?.as_ref()?.item)).collect_vec();
        let loose = used.iter().flatten().copied().collect_vec();
        let recipe = self.crafting.iter().rev().find(|recipe| match recipe.width {
            Some(width) => width == right - left + 1 && recipe.has_shape(&used, width),
            None => recipe.cells.len() == loose.len() && can_pair(&recipe.cells, &loose, 0),
        })?;
        let kept = recipe.keeps.as_ref().and_then(|keeps| grid.iter().flatten().find(|own| keeps.contains(&own.item)));
        let result = &recipe.result;
        Some(kept.map_or_else(|| result.clone(), |kept| kept.with_item(result.item.clone()).with_count(result.count)))
    }

    pub fn is_brewing_ingredient(&self, item: &Item) -> bool {
        self.brewing.iter().any(|recipe| recipe.ingredient.contains(item))
    }

    /// Whether it is a kind of bottle that potions come in.
    pub fn is_potion(&self, item: &Item) -> bool {
        self.brewing
            .iter()
            .any(|recipe| matches!(&recipe.change, Change::Bottle { from, to } if item == from || item == to))
    }

    /// One of each potion that a brew starts from or makes, in each kind of bottle.
    pub fn potions(&self) -> Vec<Stack> {
        let (mut potions, mut bottles) = (Vec::new(), Vec::new());
        for recipe in &self.brewing {
            match &recipe.change {
                Change::Potion { from, to } => potions.extend([from, to]),
                Change::Bottle { from, to } => bottles.extend([from, to]),
            }
        }
        let pairs = bottles.into_iter().unique().cartesian_product(potions.into_iter().unique().collect_vec());
        pairs.map(|(bottle, potion)| Stack::new(bottle.clone(), 1).with_potion(potion)).collect()
    }

    /// What a bottle becomes with an ingredient.
    pub fn brewed(&self, bottle: &Stack, ingredient: &Item) -> Option<Stack> {
        let potion = bottle.potion().filter(|_| self.is_potion(&bottle.item))?;
        let mut recipes = self.brewing.iter().rev().filter(|recipe| recipe.ingredient.contains(ingredient));
        recipes.find_map(|recipe| match &recipe.change {
            Change::Potion { from, to } => (from == potion).then(|| Stack::new(bottle.item.clone(), 1).with_potion(to)),
            Change::Bottle { from, to } => {
                (*from == bottle.item).then(|| Stack::new(to.clone(), 1).with_potion(potion))
            }
        })
    }

    /// Adds the recipes of a `recipes.toml`.
    pub(super) fn read(&mut self, source: Source, items: &Items) -> Result<(), Diagnostic> {
        let file: File = source.parse()?;
        self.cookers.extend(file.cookers.into_iter().map(|(name, cooker)| (short(&name).to_owned(), cooker)));
        let mut reader = Reader { source, items, span: 0..0, word: "", known: FxHashMap::default(), patterns: 0 };
        for entry in &file.cooking {
            for word in variants(entry.get_ref().each.as_deref()) {
                let recipe = reader.at(entry, word, self)?.cooking(entry.get_ref(), self)?;
                self.cooking.push(recipe);
            }
        }
        for entry in &file.crafting {
            for word in variants(entry.get_ref().each.as_deref()) {
                let recipe = reader.at(entry, word, self)?.crafting(entry.get_ref())?;
                self.crafting.push(recipe);
            }
        }
        for entry in &file.brewing {
            for word in variants(entry.get_ref().each.as_deref()) {
                let recipe = reader.at(entry, word, self)?.brewing(entry.get_ref())?;
                self.brewing.push(recipe);
            }
        }
        Ok(())
    }
}

impl Crafting {
    /// A shape may be mirrored from left to right.
    fn has_shape(&self, used: &[Option<&Item>], width: usize) -> bool {
        let fits = |(wanted, item): (&Option<Ingredient>, Option<&Item>)| match (wanted, item) {
            (Some(wanted), Some(item)) => wanted.contains(item),
            (wanted, item) => wanted.is_none() && item.is_none(),
        };
        let mirrored = used.chunks(width).flat_map(|row| row.iter().rev().copied());
        self.cells.len() == used.len()
            && (self.cells.iter().zip(used.iter().copied()).all(fits) || self.cells.iter().zip(mirrored).all(fits))
    }
}

/// Whether each ingredient can have an item of its own. `taken` has a bit for each item that is spoken for.
fn can_pair(wanted: &[Option<Ingredient>], items: &[&Item], taken: u16) -> bool {
    let Some((Some(first), rest)) = wanted.split_first() else { return true };
    let free = (0..items.len()).filter(|&index| taken & 1 << index == 0 && first.contains(items[index]));
    // Items of one kind are interchangeable, so only the first of each is tried.
    free.unique_by(|&index| items[index]).any(|index| can_pair(rest, items, taken | 1 << index))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    cookers: BTreeMap<String, Cooker>,
    #[serde(default)]
    cooking: Vec<Spanned<CookingEntry>>,
    #[serde(default)]
    crafting: Vec<Spanned<CraftingEntry>>,
    #[serde(default)]
    brewing: Vec<Spanned<BrewingEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CookingEntry {
    each: Option<String>,
    input: String,
    result: String,
    count: Option<u32>,
    #[serde(rename = "in")]
    cookers: Option<String>,
    fills_bucket: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CraftingEntry {
    each: Option<String>,
    result: String,
    count: Option<u32>,
    #[serde(default)]
    shape: Vec<String>,
    #[serde(default)]
    key: BTreeMap<char, String>,
    #[serde(default)]
    ingredients: Vec<String>,
    keeps: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BrewingEntry {
    each: Option<String>,
    with: String,
    potion: Option<[String; 2]>,
    bottle: Option<[String; 2]>,
}

/// An entry with `each` is one recipe for each of those words, which stands in for `{}`.
fn variants(each: Option<&str>) -> impl Iterator<Item = &str> {
    each.into_iter().flat_map(str::split_whitespace).chain(each.is_none().then_some(""))
}

/// Turns the names of one entry into items.
struct Reader<'a> {
    source: Source<'a>,
    items: &'a Items,
    span: std::ops::Range<usize>,
    word: &'a str,
    known: FxHashMap<String, Ingredient>,
    patterns: usize,
}

impl<'a> Reader<'a> {
    fn at<T>(&mut self, entry: &Spanned<T>, word: &'a str, recipes: &Recipes) -> Result<&mut Self, Diagnostic> {
        (self.span, self.word) = (entry.span(), word);
        if recipes.cooking.len() + recipes.crafting.len() + recipes.brewing.len() == MAX_RECIPES {
            return Err(self.error(format_args!("there is room for {MAX_RECIPES} recipes")));
        }
        Ok(self)
    }

    fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.source.error(self.span.clone(), message)
    }

    fn spelled(&self, names: &str) -> String {
        names.trim().replace("{}", self.word).to_lowercase()
    }

    fn item(&self, name: &str) -> Result<Item, Diagnostic> {
        let name = self.spelled(name);
        let known = self.items.iter().map(Item::short);
        self.items.find(&name).ok_or_else(|| self.error(format_args!("unknown item `{name}`")).suggest(&name, known))
    }

    fn result(&self, name: &str, count: Option<u32>) -> Result<Stack, Diagnostic> {
        let stack = Stack::new(self.item(name)?, count.unwrap_or(1));
        let most = super::registry::MAX_STACK_SIZE;
        let error = || self.error(format_args!("the count of a result is from 1 to {most}"));
        Some(stack).filter(|stack| (1..=most).contains(&stack.count)).ok_or_else(error)
    }

    fn ingredient(&mut self, names: &str) -> Result<Ingredient, Diagnostic> {
        let names = self.spelled(names);
        if let Some(known) = self.known.get(&names) {
            return Ok(known.clone());
        }
        self.patterns += names.matches(['*', '!']).count();
        if self.patterns > MAX_PATTERNS {
            return Err(self.error(format_args!("there is room for {MAX_PATTERNS} patterns in a file")));
        }
        names
            .split_whitespace()
            .filter(|name| !name.contains(['*', '!']))
            .try_for_each(|name| self.item(name).map(drop))?;
        let items: Ingredient = self.items.matching(&names).into_iter().map(|(item, _)| item).unique().collect();
        if items.is_empty() {
            return Err(self.error(format_args!("no item fits `{names}`")));
        }
        self.known.insert(names, items.clone());
        Ok(items)
    }

    fn cooking(&mut self, entry: &CookingEntry, recipes: &Recipes) -> Result<Cooking, Diagnostic> {
        let cookers = entry.cookers.as_deref().unwrap_or("furnace").split_whitespace().map(short);
        if let Some(name) = cookers.clone().find(|name| !recipes.cookers.contains_key(*name)) {
            let error = self.error(format_args!("`{name}` is not among the cookers"));
            return Err(error.suggest(name, recipes.cookers.keys().sorted()));
        }
        Ok(Cooking {
            input: self.ingredient(&entry.input)?,
            cookers: cookers.map(str::to_owned).collect(),
            result: self.result(&entry.result, entry.count)?,
            fills_bucket: entry.fills_bucket.as_deref().map(|name| self.item(name)).transpose()?,
        })
    }

    fn crafting(&mut self, entry: &CraftingEntry) -> Result<Crafting, Diagnostic> {
        let (cells, width) = match (entry.shape.len(), entry.ingredients.len()) {
            (1..=GRID, 0) => self.shape(entry).map(|(cells, width)| (cells, Some(width)))?,
            (0, 1..=9) => (entry.ingredients.iter().map(|names| self.ingredient(names).map(Some)).try_collect()?, None),
            _ => return Err(self.error("a recipe has a `shape` of up to 3 rows, or up to 9 `ingredients`")),
        };
        let keeps = entry.keeps.as_deref().map(|names| self.ingredient(names)).transpose()?;
        Ok(Crafting { cells, width, result: self.result(&entry.result, entry.count)?, keeps })
    }

    /// The cells of a shape without its empty edges, and its width.
    fn shape(&mut self, entry: &CraftingEntry) -> Result<(Vec<Option<Ingredient>>, usize), Diagnostic> {
        let rows = entry.shape.iter().map(|row| row.chars().collect_vec()).collect_vec();
        let columns = rows.iter().flat_map(|row| row.iter().positions(|&letter| letter != ' '));
        let Some((left, right)) = columns.minmax().into_option().filter(|&(_, right)| right < GRID) else {
            return Err(self.error("a shape is from 1 to 3 letters wide"));
        };
        let is_used = |row: &Vec<char>| row.iter().any(|&letter| letter != ' ');
        let (top, bottom) = rows.iter().positions(is_used).minmax().into_option().unwrap_or_default();
        let letters = (top..=bottom).cartesian_product(left..=right).map(|(row, column)| rows[row].get(column));
        let cells = letters.map(|letter| match letter.filter(|&&letter| letter != ' ') {
            None => Ok(None),
            Some(letter) => match entry.key.get(letter) {
                Some(names) => self.ingredient(names).map(Some),
                None => Err(self.error(format_args!("`{letter}` is not in the recipe's `key`"))),
            },
        });
        Ok((cells.try_collect()?, right - left + 1))
    }

    fn brewing(&mut self, entry: &BrewingEntry) -> Result<Brewing, Diagnostic> {
        let potion = |name| short(&self.spelled(name)).to_owned();
        let change = match (&entry.potion, &entry.bottle) {
            (Some([from, to]), None) => Change::Potion { from: potion(from), to: potion(to) },
            (None, Some([from, to])) => Change::Bottle { from: self.item(from)?, to: self.item(to)? },
            _ => return Err(self.error("a brew changes either the `potion` or the `bottle`")),
        };
        Ok(Brewing { ingredient: self.ingredient(&entry.with)?, change })
    }
}
