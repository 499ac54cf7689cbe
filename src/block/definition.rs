//! A block as the definitions files have left it, before any of its states is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rule_set::JavaAnswers;
use super::state::Values;
use super::{Behaviour, Drops, Form, Place, PlacedFacing, Property, Support, Tags, Tier, Tint, Tool};
use crate::geom::{Aabb, Direction};
use crate::material::{MapColor, Material, PushReaction};
use crate::model::json::ResourceLocation;
use crate::model::{Faces, Model};
use crate::picture::Rgb;

/// What holds for every state of a block. [`Block`](super::Block) explains the fields.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub properties: Vec<Property>,
    pub behaviour: Behaviour,
    pub tags: Tags,
    pub support: Support,
    pub hardness: Option<f32>,
    pub resistance: Option<f32>,
    pub tool: Option<Tool>,
    pub tier: Tier,
    pub flame_odds: u8,
    pub burn_odds: u8,
    pub slipperiness: Option<f32>,
    pub speed: Option<f32>,
    pub slots: u8,
    pub instrument: Option<Arc<str>>,
    /// An index into the catalog.
    pub wall_form: Option<usize>,
    /// An index into the catalog.
    pub becomes: Option<usize>,
    /// These three hold indexes into the catalog too.
    pub forms: BTreeMap<Form, usize>,
    pub grows_on: Vec<usize>,
    pub sprouts: Vec<usize>,
    pub placed_facing: Option<PlacedFacing>,
    pub java: JavaAnswers,
}

impl Facts {
    /// Adds the property, or replaces the one of its name.
    pub fn declare(&mut self, property: Property) {
        match self.properties.binary_search_by(|known| known.name.cmp(&property.name)) {
            Ok(at) => self.properties[at] = property,
            Err(at) => self.properties.insert(at, property),
        }
    }

    /// Adds those of the properties that it lacks.
    pub fn adopt(&mut self, properties: &[Property]) {
        for property in properties {
            if self.properties.iter().all(|known| known.name != property.name) {
                self.declare(property.clone());
            }
        }
    }

    pub fn state_count(&self) -> usize {
        self.properties.iter().fold(1, |count, property| count.saturating_mul(property.values.len()))
    }

    pub fn default_values(&self) -> Values {
        let value = |property: &Property| (property.name.clone(), property.values[property.default].clone());
        self.properties.iter().map(value).collect()
    }
}

/// A setting that may differ between a block's states.
#[derive(Clone, Debug)]
pub enum Trait {
    Material(Arc<Material>),
    Model(Model),
    /// A model in the game's format, which is drawn instead, and whose boxes bodies meet.
    JsonModel(ResourceLocation),
    /// The model whose boxes bodies meet, whichever is drawn.
    Collider(Model),
    /// The boxes of a mod's block, which no definition names.
    Solids(Arc<[Aabb]>),
    /// Of two keywords in one entry, that of the higher rank wins. `<key>` in the name is that property's value.
    Texture {
        faces: Faces,
        rank: u8,
        name: Arc<str>,
    },
    Tint(Tint),
    /// A tint that no biome changes.
    Dye(Rgb),
    Color(MapColor),
    Light(u8),
    Opacity(u8),
    Push(PushReaction),
    Conducts(bool),
    Drops(Arc<Drops>),
}

/// The states to which a trait applies: each key must have one of its values.
#[derive(Clone, Debug, Default)]
pub struct Condition(pub Vec<(Arc<str>, Vec<Arc<str>>)>);

impl Condition {
    pub fn is_always(&self) -> bool {
        self.0.is_empty()
    }

    /// How many values it lists.
    pub fn size(&self) -> usize {
        self.0.iter().map(|(_, values)| values.len()).sum()
    }

    fn holds(&self, values: &Values) -> bool {
        self.0.iter().all(|(key, wanted)| values.iter().any(|(name, value)| name == key && wanted.contains(value)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub name: Arc<str>,
    pub title: Option<String>,
    pub facts: Facts,
    /// Later ones override earlier ones.
    pub traits: Vec<(Condition, Trait)>,
    pub defined_at: Option<Place>,
}

/// The traits of one state.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub material: Option<Arc<Material>>,
    pub model: Model,
    pub json_model: Option<ResourceLocation>,
    pub collider: Option<Model>,
    pub solids: Option<Arc<[Aabb]>>,
    /// By [`Direction`], before the model is turned.
    textures: [Option<(u8, Arc<str>)>; 6],
    pub tint: Tint,
    pub dye: Option<Rgb>,
    pub color: Option<MapColor>,
    pub light: u8,
    pub opacity: Option<u8>,
    pub push: Option<PushReaction>,
    pub conducts: Option<bool>,
    pub drops: Option<Arc<Drops>>,
}

impl Traits {
    pub fn texture(&self, face: Direction) -> &str {
        self.textures[face as usize].as_ref().map_or("", |(_, name)| name)
    }

    pub fn texture_rank(&self, face: Direction) -> u8 {
        self.textures[face as usize].as_ref().map_or(0, |(rank, _)| *rank)
    }
}

impl Definition {
    pub fn traits(&self, values: &Values) -> Traits {
        let mut traits = Traits::default();
        for (_, setting) in self.traits.iter().filter(|(condition, _)| condition.holds(values)) {
            match setting.clone() {
                Trait::Material(material) => traits.material = Some(material),
                Trait::Model(model) => (traits.model, traits.json_model) = (model, None),
                Trait::JsonModel(name) => traits.json_model = Some(name),
                Trait::Collider(model) => traits.collider = Some(model),
                Trait::Solids(solids) => traits.solids = Some(solids),
                Trait::Texture { faces, rank, name } => {
                    let name = with_values(name, values);
                    faces.iter().for_each(|face| traits.textures[face as usize] = Some((rank, name.clone())));
                }
                Trait::Tint(tint) => (traits.tint, traits.dye) = (tint, None),
                Trait::Dye(dye) => (traits.tint, traits.dye) = (Tint::None, Some(dye)),
                Trait::Color(color) => traits.color = Some(color),
                Trait::Light(light) => traits.light = light,
                Trait::Opacity(opacity) => traits.opacity = Some(opacity),
                Trait::Push(push) => traits.push = Some(push),
                Trait::Conducts(conducts) => traits.conducts = Some(conducts),
                Trait::Drops(drops) => traits.drops = Some(drops),
            }
        }
        traits
    }

    pub fn default_traits(&self) -> Traits {
        self.traits(&self.facts.default_values())
    }

    pub fn set(&mut self, setting: Trait) {
        self.traits.push((Condition::default(), setting));
    }

    /// Takes on everything of `other` but its name. `values` become the defaults of their properties.
    pub fn copy(&mut self, other: &Self, values: &Values) {
        self.facts = other.facts.clone();
        self.traits.clone_from(&other.traits);
        for (key, value) in values {
            if let Some(property) = self.facts.properties.iter_mut().find(|property| property.name == *key) {
                property.default = property.position(value).unwrap_or(property.default);
            }
        }
        self.drop_overridden();
    }

    /// Takes on what `other` is made of: material, textures, map colour and how it burns.
    pub fn cut_from(&mut self, other: &Self) {
        let traits = other.default_traits();
        for face in Direction::ALL {
            if let Some((rank, name)) = traits.textures[face as usize].clone() {
                self.set(Trait::Texture { faces: Faces::from_iter([face]), rank, name });
            }
        }
        traits.material.into_iter().for_each(|material| self.set(Trait::Material(material)));
        traits.color.into_iter().for_each(|color| self.set(Trait::Color(color)));
        (self.facts.flame_odds, self.facts.burn_odds) = (other.facts.flame_odds, other.facts.burn_odds);
    }

    /// Forgets what makes a copy one particular block of the game, so that it can be the start of a new one.
    pub fn generalize(&mut self, is_repainted: bool) {
        self.traits.retain(|(_, setting)| match setting {
            Trait::Tint(_) | Trait::Dye(_) => !is_repainted,
            Trait::Color(_) | Trait::Drops(_) => false,
            _ => true,
        });
        self.facts.wall_form = None;
        self.facts.forms.retain(|form, _| matches!(form, Form::Fruit | Form::Trunk | Form::Crown));
    }

    /// Keeps a long chain of copies or changes from growing. Gives the number of traits that are left.
    pub fn drop_overridden(&mut self) -> usize {
        let (mut settled, mut painted) = (Vec::new(), Faces::NONE);
        self.traits.reverse();
        self.traits.retain(|(condition, setting)| {
            let kind = std::mem::discriminant(setting);
            let is_overridden = match setting {
                Trait::Texture { faces, .. } => faces.iter().all(|face| painted.contains(face)),
                _ => settled.contains(&kind),
            };
            match setting {
                _ if is_overridden || !condition.is_always() => {}
                Trait::Texture { faces, .. } => painted = painted.iter().chain(faces.iter()).collect(),
                _ => settled.push(kind),
            }
            !is_overridden
        });
        self.traits.reverse();
        self.traits.len()
    }
}

fn with_values(name: Arc<str>, values: &Values) -> Arc<str> {
    if !name.contains('<') {
        return name;
    }
    values.iter().fold(name.to_string(), |name, (key, value)| name.replace(&format!("<{key}>"), value)).into()
}
