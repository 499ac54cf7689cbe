//! Makes blocks and states from their definitions: where a definition is silent, the material and model decide.

use std::sync::Arc;
use std::sync::atomic::AtomicU16;

use heck::ToTitleCase;

use super::assets::Purpose;
use super::definition::{Definition, Traits};
use super::look::Subject;
use super::registry::combination;
use super::state::Values;
use super::{
    Behaviour, Block, BlockState, Colors, Fluid, LookSource, Registry, Shape, StateId, Tag, Tint, Tool, short,
};
use crate::geom::Direction;
use crate::material::{MapColor, Material, PushReaction};
use crate::model::{Faces, Geometry, Model, Properties};
use crate::picture::Rgb;

/// What light loses in water.
const WATER_OPACITY: u8 = 3;
/// For a block that has neither a texture nor a map colour.
const COLORLESS: Rgb = Rgb::hex(0xb0_b0_b0);

impl Registry {
    pub(super) fn material(&self, name: &str) -> Arc<Material> {
        self.materials().get(name).expect("packs change built-in materials, but never remove them").clone()
    }

    fn material_of(&self, traits: &Traits) -> Arc<Material> {
        traits.material.clone().unwrap_or_else(|| self.material("stone"))
    }

    fn default_state(&self, definition: &Definition) -> StateId {
        self.ids.id(definition.name.clone(), definition.facts.default_values())
    }

    pub(super) fn make_block(&self, definition: &Definition, known: bool) -> Block {
        let facts = &definition.facts;
        let material = self.material_of(&definition.default_traits());
        let state_of = |index: usize| self.default_state(&self.catalog.definitions[index]);
        let other = |index: Option<usize>| index.map(state_of);
        let is_builtin = definition.name.starts_with("minecraft:");
        let hardness = facts.hardness.unwrap_or(if material.solid { 1.5 } else { 0.0 });
        let is_odds_given = facts.flame_odds > 0 || facts.burn_odds > 0 || is_builtin;
        // A pack's block burns as planks do if its material is flammable and it says no more.
        let odds = if is_odds_given || !material.flammable { (facts.flame_odds, facts.burn_odds) } else { (5, 20) };
        Block {
            name: definition.name.clone(),
            title: definition.title.clone().unwrap_or_else(|| short(&definition.name).to_title_case()),
            known,
            properties: facts.properties.clone(),
            default_state: self.default_state(definition),
            behaviour: facts.behaviour,
            tags: facts.tags,
            support: facts.support,
            hardness,
            resistance: facts.resistance.unwrap_or(if hardness < 0.0 { 3_600_000.0 } else { hardness }),
            tool: facts.tool.or_else(|| needed_tool(&material)),
            tier: facts.tier,
            flame_odds: odds.0,
            burn_odds: odds.1,
            slipperiness: facts.slipperiness.unwrap_or(0.6),
            speed: facts.speed.unwrap_or(1.0),
            slots: facts.slots,
            instrument: facts.instrument.clone().unwrap_or_else(|| material.instrument.clone()),
            wall_form: other(facts.wall_form),
            becomes: other(facts.becomes),
            forms: facts.forms.iter().map(|(form, index)| (*form, state_of(*index))).collect(),
            grows_on: facts.grows_on.iter().copied().map(state_of).collect(),
            sprouts: facts.sprouts.iter().copied().map(state_of).collect(),
            placed_facing: facts.placed_facing,
            // A pack's own block follows its material under both rule sets, whichever block it was copied from.
            java: if is_builtin { facts.java } else { [None; _] },
            holds_liquid: facts.tags.has(Tag::HoldsLiquid),
            washed_away: facts.tags.has(Tag::WashedAway),
            has_block_entity: facts.tags.has(Tag::BlockEntity),
            defined_at: definition.defined_at.clone(),
            states: (0..facts.state_count()).map(|_| AtomicU16::new(0)).collect(),
            digits: super::key::digits(&facts.properties),
        }
    }

    /// `completed` is `values` with defaults for those that a mod's block left out.
    pub(super) fn make_state(
        &self,
        id: StateId,
        block: Arc<Block>,
        definition: &Definition,
        values: Values,
        completed: &Values,
    ) -> BlockState {
        let traits = definition.traits(completed);
        let material = self.material_of(&traits);
        let properties = Properties(completed);
        let mut game_color = traits.color.clone().unwrap_or_else(|| material.color.clone());
        let geometry = traits.model.build(properties);
        let fallback = if game_color.is_none() { COLORLESS } else { game_color.rgb };
        let source = if block.known { LookSource::Definition } else { LookSource::Guess };
        let packed =
            self.packed_look(Subject { block: &block, properties, traits: &traits, geometry: &geometry, fallback });
        let look = packed.unwrap_or_else(|| self.built_in_look(&geometry, &traits, fallback, source));
        let mut shape = self.shape(&block, &traits, properties, geometry);
        if block.has(Tag::NoSupport) {
            (shape.sturdy, shape.sturdy_centre) = (Faces::NONE, Faces::NONE);
        }
        let is_soaked = properties.is("waterlogged") || block.has(Tag::Submerged);
        let fluid = if block.behaviour == Behaviour::Liquid {
            Some(Fluid { kind: block.default_state, level: properties.number("level") })
        } else {
            is_soaked.then(|| Fluid { kind: self.named("water"), level: 0 })
        };
        let opacity = traits.opacity.unwrap_or(if material.blocks_light { shape.model.opacity() } else { 0 });
        let is_fixed = block.hardness < 0.0 || block.has_block_entity && material.push_reaction == PushReaction::Normal;
        let (tint, natural, side) = self.averages(&look, game_color.rgb);
        if !block.known && tint == Tint::None && (look.is_opaque_cube() || !game_color.is_none()) {
            game_color = self.nearest_map_color(natural);
        }
        // The map looks through a colourless material, but no eye looks through packed ice or a lamp.
        let map_color =
            if material.color.is_none() && shape.is_opaque_cube() { &game_color } else { &material.color }.clone();
        let declared = |property: &super::Property| property.position(Properties(&values).get(&property.name)?);
        BlockState {
            id,
            push_reaction: traits.push.unwrap_or(if is_fixed { PushReaction::Block } else { material.push_reaction }),
            conducts: traits.conducts.unwrap_or(material.solid_blocking() && shape.is_full()),
            drops: traits.drops.clone().unwrap_or_default(),
            opacity: if is_soaked { opacity.max(WATER_OPACITY) } else { opacity },
            emission: traits.light,
            fluid,
            colors: Colors { material: map_color, game: game_color, natural, side },
            tint,
            shape,
            look,
            material,
            combination: combination(&block.properties, declared).filter(|_| values.len() == block.properties.len()),
            block,
            codes: super::key::Codes::of(&values),
            values,
        }
    }

    /// `drawn` is the geometry of its own model.
    fn shape(&self, block: &Block, traits: &Traits, properties: Properties, drawn: Geometry) -> Shape {
        let of_its_model = || Some(self.named_model(block, traits, properties, Purpose::Behaviour)??.solids().into());
        let (model, geometry) = match (traits.collider, traits.solids.clone().or_else(of_its_model)) {
            (Some(model), _) => (model, model.build(properties)),
            (None, Some(solids)) => {
                let geometry = Geometry::of_solids(&solids);
                (if geometry.flags.cube { Model::Cube } else { Model::Custom }, geometry)
            }
            (None, None) => (traits.model, drawn),
        };
        Shape {
            model,
            flags: geometry.flags,
            sturdy: geometry.sturdy(),
            sturdy_centre: geometry.sturdy_centre(),
            colliders: geometry.colliders,
            outline: geometry.outline,
        }
    }

    fn nearest_map_color(&self, color: Rgb) -> MapColor {
        let distance = |other: &MapColor| other.rgb.to_vec3().distance(color.to_vec3());
        // The map shades the colour of water by depth.
        let colors = self.materials().colors().filter(|other| !other.is_none() && &*other.name != "water");
        colors.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are built-in colours").clone()
    }

    /// The names of a state's textures by [`Direction`], before its model is turned.
    pub fn texture_names(&self, id: StateId) -> [String; 6] {
        let state = &self[id];
        let traits = if let Some(index) = self.catalog.find(state.name()) {
            self.catalog.definitions[index].traits(&state.values)
        } else {
            let (definition, completed) = self.guess(state.name(), &state.values);
            definition.traits(&completed)
        };
        Direction::ALL.map(|face| traits.texture(face).into())
    }
}

/// The tool for a block that names none, though its material needs one.
fn needed_tool(material: &Material) -> Option<Tool> {
    (!material.always_destroyable).then_some(match material.kind {
        crate::material::Kind::Web => Tool::Shears,
        crate::material::Kind::Decoration => Tool::Shovel,
        _ => Tool::Pickaxe,
    })
}
