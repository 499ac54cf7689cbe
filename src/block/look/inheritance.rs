//! Follows a model's parents, through the packs and on into our stand-ins for the game's own files.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::block::assets::Purpose;
use crate::block::{Registry, art};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};
use crate::model::Model;
use crate::model::json::{self, Element, MAX_ELEMENTS, ModelFile, RenderType, ResourceLocation};

/// The game's own chains are five long.
const MAX_PARENTS: usize = 32;

/// The variables of the common parents, by the face of our model whose texture they take. Our fronts are to the south
/// and the game's to the north.
const VARIABLES: [(Direction, &str); 6] = [
    (East, "east side all texture wall cross crop wool pane edge rail lantern particle"),
    (West, "west"),
    (Up, "up top end"),
    (Down, "down bottom"),
    (South, "north front"),
    (North, "south"),
];

/// A model with everything that it takes from its parents.
#[derive(Debug, Default)]
pub struct InheritedModel {
    pub elements: Option<Arc<[Element]>>,
    pub render_type: Option<RenderType>,
    /// The nearest file that a pack supplies. `None` if all are our stand-ins.
    pub file: Option<String>,
    /// The model's own name, then its parents'.
    pub lineage: Vec<ResourceLocation>,
    textures: BTreeMap<String, String>,
}

impl InheritedModel {
    pub fn elements(&self) -> &[Element] {
        self.elements.as_deref().unwrap_or_default()
    }

    pub fn has_faces(&self) -> bool {
        self.elements().iter().any(Element::has_faces)
    }

    /// The texture that a variable comes to. Those of `overrides` go before its own.
    pub fn texture<'a>(&'a self, variable: &'a str, overrides: &'a BTreeMap<String, String>) -> Option<&'a str> {
        let value = |variable: &str| overrides.get(variable).or_else(|| self.textures.get(variable));
        let chain = std::iter::successors(value(variable), |named| value(named.strip_prefix('#')?));
        chain.take(MAX_PARENTS).find(|named| !named.starts_with('#')).map(String::as_str)
    }

    fn inherit(&mut self, file: &ModelFile) {
        self.elements = self.elements.take().or_else(|| file.elements.clone());
        self.render_type = self.render_type.or(file.render_type);
        for (variable, texture) in &file.textures {
            self.textures.entry(variable.clone()).or_insert_with(|| texture.clone());
        }
    }
}

/// Why a model cannot be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// Nobody has been told, since only the asker knows which file wanted it.
    Missing,
    Reported,
}

type Outcome = Result<Arc<InheritedModel>, Unusable>;
pub type ModelCache = Mutex<FxHashMap<(ResourceLocation, Purpose), Outcome>>;

impl Registry {
    pub(in crate::block) fn inherited_model(&self, name: &ResourceLocation, purpose: Purpose) -> Outcome {
        let mut models = self.models.lock();
        models
            .entry((name.clone(), purpose))
            .or_insert_with(|| self.follow_parents(name, purpose).map(Arc::new))
            .clone()
    }

    fn follow_parents(&self, name: &ResourceLocation, purpose: Purpose) -> Result<InheritedModel, Unusable> {
        let (mut model, mut next, mut child) = (InheritedModel::default(), Some(name.clone()), None::<String>);
        let fail = |file: &Option<String>, problem: &dyn std::fmt::Display| {
            let Some(file) = file else { return Unusable::Missing };
            self.assets.warn(file, problem);
            Unusable::Reported
        };
        while let Some(name) = next.take() {
            if model.lineage.contains(&name) {
                return Err(fail(&child, &format_args!("its parents form a loop through `{name}`")));
            } else if model.lineage.len() > MAX_PARENTS {
                return Err(fail(&model.file, &format_args!("it has more than {MAX_PARENTS} parents")));
            }
            // Before 1.13, a block state file left the folder out.
            let names = [name.clone(), name.within("block")];
            if let Some(asset) = names.iter().find_map(|name| self.assets.model(name, purpose)) {
                let file = asset.contents.as_ref().ok_or(Unusable::Reported)?;
                child = Some(asset.file.clone());
                if let Some(loader) = file.needed_loader() {
                    return Err(fail(&child, &format_args!("it is drawn by a mod's own code, the loader {loader}")));
                } else if file.elements.as_ref().is_some_and(|elements| elements.len() > MAX_ELEMENTS) {
                    return Err(fail(&child, &format_args!("it has more than {MAX_ELEMENTS} elements")));
                }
                model.file.get_or_insert_with(|| asset.file.clone());
                model.inherit(file);
                next.clone_from(&file.parent);
            } else if let Some(file) = names.iter().find_map(|name| self.stand_in(name.games_block()?)) {
                model.inherit(&file);
                next = file.parent;
            } else if model.elements.is_none() && !name.path.starts_with("builtin/") {
                return Err(fail(&child, &format_args!("no pack has its parent `{name}`")));
            }
            model.lineage.push(name);
        }
        Ok(model)
    }

    /// Ours, for the game's model `block/NAME`: a common parent, or the model of a block that we know.
    fn stand_in(&self, name: &str) -> Option<ModelFile> {
        json::own_parent(name).or_else(|| {
            json::conventional_parents(name).find_map(|(block, model, parent)| self.stand_in_of(block, model, parent))
        })
    }

    fn stand_in_of(&self, name: &str, model: Model, parent: &str) -> Option<ModelFile> {
        // A plant's models go by its textures, such as `wheat_stage3`.
        let is_texture = matches!(model, Model::Plant | Model::Crop | Model::Flat) && art::draw(name).is_some();
        let owner = || self.catalog.find(name.rsplit_once('_').filter(|_| is_texture)?.0);
        let traits = self.catalog.definitions[self.catalog.find(name).or_else(owner)?].default_traits();
        let variables = VARIABLES.iter().flat_map(|&(face, variables)| {
            let texture = format!("block/{}", if is_texture { name } else { traits.texture(face) });
            variables.split(' ').map(move |variable| (variable.to_owned(), texture.clone()))
        });
        (traits.model == model).then(|| ModelFile {
            parent: Some(ResourceLocation::new(parent).within("block")),
            textures: variables.collect(),
            ..ModelFile::default()
        })
    }
}
