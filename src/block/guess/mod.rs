//! Makes up a definition for a block that has none, from what its mod's jar tells, its name and its properties.
//!
//! The guess gives it a material, a shape and a look. It never gives a behaviour: the block stays unknown.

mod families;
mod name;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use self::families::{Family, TABLE};
use self::name::Name;
use super::assets::Purpose;
use super::definition::{Definition, Trait};
use super::look::InheritedModel;
use super::state::{Values, overlaid};
use super::{Property, Registry, Tag, Tint};
use crate::geom::{Aabb, Direction};
use crate::model::json::{BlockStateFile, RenderType, ResourceLocation};
use crate::model::{Faces, Model, Properties};
use crate::picture::Rgb;

pub use families::FILE;

/// The values that a property most likely has when a state leaves it out.
const USUAL_VALUES: [&str; 11] =
    ["false", "north", "y", "bottom", "lower", "straight", "none", "single", "foot", "floor", "0"];
/// A block with more has no table of its states, and is a little slower to change.
const MAX_TABLED_STATES: usize = 4096;
const ENDS: Faces = Faces::only(Direction::Up).with(Direction::Down);

/// What a mod's own models tell of one of its states.
struct Evidence {
    models: Vec<Arc<InheritedModel>>,
    solids: Vec<Aabb>,
}

impl Evidence {
    fn is_drawn(&self) -> bool {
        self.models.iter().any(|model| !model.elements().is_empty())
    }

    fn is_cube(&self) -> bool {
        self.solids.contains(&Aabb::UNIT)
    }

    fn family(&self) -> Option<&'static Family> {
        let mut parents = self.models.iter().flat_map(|model| &model.lineage).filter_map(ResourceLocation::games_block);
        parents.find_map(|parent| TABLE.families.iter().find(|family| family.has_parent(parent)))
    }
}

impl Registry {
    /// Whether a mod's jar has a block state file, a model or a texture of this name.
    pub(super) fn is_mod_block(&self, name: &str) -> bool {
        let block = ResourceLocation::new(name);
        let has_look = || {
            let own = block.within("block");
            self.assets.block_states(&block, Purpose::Look).is_some()
                || self.assets.model(&own, Purpose::Look).is_some()
                || self.assets.has_texture(&own)
        };
        !block.is_the_games() && has_look()
    }

    /// The properties that a mod's block state file asks about.
    pub(super) fn mod_properties(&self, block: &str) -> Vec<Property> {
        let name = ResourceLocation::new(block);
        let asset =
            [Purpose::Behaviour, Purpose::Look].iter().find_map(|purpose| self.assets.block_states(&name, *purpose));
        let Some(file) = asset.as_ref().and_then(|asset| asset.contents.as_ref()) else { return Vec::new() };
        let property = |(name, mut values): (&str, indexmap::IndexSet<&str>)| {
            if values.iter().all(|value| value.parse::<bool>().is_ok()) {
                values = ["false", "true"].into();
            } else if values.iter().all(|value| ["low", "tall", "side", "up"].contains(value)) && name != "facing" {
                values.insert("none");
            }
            values.sort_by_cached_key(|value| value.parse::<u8>().ok());
            let default = USUAL_VALUES.iter().find_map(|usual| values.get_index_of(usual)).unwrap_or(0);
            Property { name: name.into(), values: values.into_iter().map(Arc::from).collect(), default }
        };
        file.properties().into_iter().map(property).collect()
    }

    /// Whether a mod's block state file names every value that its properties can have.
    pub(super) fn lists_every_value(&self, block: &str) -> bool {
        let asset = self.assets.block_states(&ResourceLocation::new(block), Purpose::Look);
        asset.is_some_and(|asset| asset.contents.as_ref().is_some_and(BlockStateFile::lists_every_value))
    }

    /// The definition for one state, and its values with those that it leaves out filled in.
    pub(super) fn guess(&self, block: &str, stated: &Values) -> (Definition, Values) {
        let mut definition = Definition { name: block.into(), ..Definition::default() };
        definition.facts.properties = self.mod_properties(block);
        let values = overlaid(definition.facts.default_values(), stated);
        if definition.facts.state_count() > MAX_TABLED_STATES {
            definition.facts.properties.clear();
        }
        let (location, name, state) = (ResourceLocation::new(block), Name::new(block), Properties(&values));
        let evidence = self.evidence(block, state);
        let drawn = evidence.as_ref().filter(|evidence| evidence.is_drawn());

        let tagged = self.family_by_tag(&location);
        let is_cube = drawn.is_some_and(Evidence::is_cube) && state.get("type") != Some("double");
        let fits = |family: &Family| family.fits(state) && (family.is_cube(self) || !is_cube);
        let family = (tagged.or_else(|| drawn?.family()))
            .or_else(|| name.family(state, self, fits))
            .or_else(|| TABLE.families.iter().find(|family| family.is_shown_by(state) && fits(family)));
        self.pattern_on(&mut definition, family.unwrap_or(&TABLE.anything), &name);
        if tagged.is_none_or(|family| family.cut_from.is_some()) {
            self.match_tool(&mut definition, &location);
        }
        if let Some(drawn) = drawn.filter(|_| family.is_none_or(|family| family.is_cube(self))) {
            self.fit_to_model(&mut definition, drawn);
        }
        self.use_mods_textures(&mut definition, &location, evidence.as_ref());
        (definition, values)
    }

    fn evidence(&self, block: &str, state: Properties) -> Option<Evidence> {
        let listed = self.listed_models(block, state, Purpose::Behaviour);
        let chosen = listed.unwrap_or_else(|| self.model_of_its_name(block, state, Purpose::Behaviour))?;
        Some(Evidence { models: chosen.first().map(|(_, model)| model.clone()).collect(), solids: chosen.solids() })
    }

    fn family_by_tag(&self, block: &ResourceLocation) -> Option<&'static Family> {
        let mut families = TABLE.families.iter().filter(|_| self.assets.has_namespace(&block.namespace));
        families.find(|family| family.tags().any(|tag| self.assets.is_tagged(block, &tag)))
    }

    /// Makes it look and feel like a family's block of the game, in the substance and colour that its name gives.
    fn pattern_on(&self, definition: &mut Definition, family: &Family, name: &Name) {
        let example = family.example(self);
        definition.traits.clone_from(&example.traits);
        definition.traits.retain(|(_, setting)| !matches!(setting, Trait::Color(_) | Trait::Push(_) | Trait::Drops(_)));
        definition.facts.tags.set(Tag::Climbable, example.facts.tags.has(Tag::Climbable));
        definition.facts.tool = example.facts.tool;
        let rest = name.without(family);
        if let Some(default) = &family.cut_from {
            let mut made_up = Definition::default();
            let substance = rest.games_block(self).unwrap_or_else(|| {
                let is_substance = |family: &Family| family.is_cube(self);
                let named = rest.family(Properties(&[]), self, is_substance);
                let default = || Name::new(default).family(Properties(&[]), self, is_substance);
                self.pattern_on(&mut made_up, named.or_else(default).unwrap_or(&TABLE.anything), &rest);
                &made_up
            });
            let material = definition.default_traits().material.filter(|material| !material.solid);
            definition.set(Trait::Material(self.material("stone")));
            definition.cut_from(substance);
            if let Some(material) = material {
                definition.set(Trait::Material(material));
            }
            definition.facts.tool = substance.facts.tool;
            (definition.facts.flame_odds, definition.facts.burn_odds) = (0, 0);
        } else if let Some(color) = rest.color().or_else(|| family.color_for(&rest)) {
            paint(definition, family, color);
        }
    }

    /// The tool that a mod names for a block tells more of its material than its name does.
    fn match_tool(&self, definition: &mut Definition, block: &ResourceLocation) {
        let is_solid = definition.default_traits().material.is_none_or(|material| material.solid);
        let mut tools = TABLE.tools.iter().filter(|_| is_solid && self.assets.has_namespace(&block.namespace));
        let is_needed = |tool: &str| self.assets.is_tagged(block, &ResourceLocation::new(tool).within("mineable"));
        if let Some((tool, material)) = tools.find(|(tool, _)| is_needed(tool))
            && definition.facts.tool != tool.parse().ok()
        {
            definition.facts.tool = tool.parse().ok();
            definition.set(Trait::Material(self.material(material)));
        }
    }

    /// Gives a block that would be a cube the boxes of its model.
    fn fit_to_model(&self, definition: &mut Definition, evidence: &Evidence) {
        let render_type = evidence.models.iter().find_map(|model| model.render_type);
        let grows = definition.facts.properties.iter().any(|property| &*property.name == "age");
        let is_opaque = !definition.default_traits().model.flags().transparent;
        match render_type {
            _ if evidence.solids.is_empty() => {
                definition.set(Trait::Material(self.material(if grows { "plant" } else { "decoration" })));
                definition.set(Trait::Solids(Arc::default()));
            }
            _ if !evidence.is_cube() => definition.set(Trait::Solids(evidence.solids.as_slice().into())),
            Some(RenderType::Translucent) if is_opaque => definition.set(Trait::Model(Model::TintedGlass)),
            _ => {}
        }
    }

    /// A block whose model is empty or lost may still have a particle texture, or textures of its own name.
    fn use_mods_textures(&self, definition: &mut Definition, block: &ResourceLocation, evidence: Option<&Evidence>) {
        if !self.assets.has_namespace(&block.namespace) || evidence.is_some_and(Evidence::is_drawn) {
            return;
        }
        let named =
            |suffix: &str| ["block", "blocks"].map(|folder| format!("{}{suffix}", block.within(folder))).to_vec();
        let (no_overrides, models) = (BTreeMap::new(), evidence.iter().flat_map(|evidence| &evidence.models));
        let particles = models.filter_map(|model| model.texture("particle", &no_overrides));
        let particles = particles.map(|name| ResourceLocation::new(name).to_string()).collect_vec();
        let everywhere = [named("_side"), named(""), named("_top"), particles].concat();
        for (faces, names) in [(Faces::ALL, everywhere), (ENDS, named("_top"))] {
            if let Some(name) = names.into_iter().find(|name| self.textures.find(name).is_some()) {
                definition.set(Trait::Texture { faces, rank: 0, name: name.into() });
            }
        }
    }
}

fn paint(definition: &mut Definition, family: &Family, color: Rgb) {
    let Some(sides) = &family.texture else { return };
    let ends = family.top.iter().map(|top| (ENDS, top));
    for (faces, pattern) in [(Faces::ALL, sides)].into_iter().chain(ends) {
        let [r, g, b] = color.to_array();
        definition.set(Trait::Texture {
            faces,
            rank: 0,
            name: format!("guessed_{pattern}_{r:02x}{g:02x}{b:02x}").into(),
        });
    }
    definition.set(Trait::Tint(Tint::None));
}
