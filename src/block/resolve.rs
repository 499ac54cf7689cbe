//! Makes blocks and states from their definitions: where a definition is silent, the material and model decide.

use std::sync::Arc;
use std::sync::atomic::AtomicU16;

use glam::Vec3;
use heck::ToTitleCase;

use super::definition::{Definition, Trait, Traits};
use super::registry::combination;
use super::state::Values;
use super::{
    Alpha, Behaviour, Block, BlockState, Colors, Fluid, Quad, Registry, Shape, StateId, Tag, Tint, Tool, short,
};
use crate::geom::Direction;
use crate::material::{MapColor, Material, PushReaction};
use crate::model::{Faces, Paint, Properties, Surface};
use crate::picture::Rgb;

/// What light loses in water.
const WATER_OPACITY: u8 = 3;
/// A plain's grass, for colours that no tint will follow.
const TYPICAL_GREEN: Rgb = Rgb::hex(0x86_b8_56);
/// For a block that has neither a texture nor a map colour.
const COLORLESS: Rgb = Rgb::hex(0xb0_b0_b0);

impl Registry {
    /// The definition of a block that has none.
    pub(super) fn placeholder(&self, name: &str) -> Definition {
        let mut definition = Definition { name: name.into(), ..Definition::default() };
        definition.set(Trait::Texture { faces: Faces::ALL, rank: 0, name: "unknown".into() });
        definition.set(Trait::Material(self.material("stone")));
        definition
    }

    fn material(&self, name: &str) -> Arc<Material> {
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

    pub(super) fn make_state(
        &self,
        id: StateId,
        block: Arc<Block>,
        definition: &Definition,
        values: Values,
    ) -> BlockState {
        let traits = definition.traits(&values);
        let material = self.material_of(&traits);
        let properties = Properties(&values);
        let game_color = traits.color.clone().unwrap_or_else(|| material.color.clone());
        let mut shape = self.shape(&traits, properties, &game_color);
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
        let (tint, natural, side) = self.averages(&shape.quads, game_color.rgb);
        let declared = |property: &super::Property| property.position(properties.get(&property.name)?);
        BlockState {
            id,
            push_reaction: traits.push.unwrap_or(if is_fixed { PushReaction::Block } else { material.push_reaction }),
            conducts: traits.conducts.unwrap_or(material.solid_blocking() && shape.is_full()),
            drops: traits.drops.clone().unwrap_or_default(),
            opacity: if is_soaked { opacity.max(WATER_OPACITY) } else { opacity },
            emission: traits.light,
            fluid,
            colors: Colors { material: material.color.clone(), game: game_color, natural, side },
            tint,
            shape,
            material,
            combination: combination(&block.properties, declared).filter(|_| values.len() == block.properties.len()),
            block,
            codes: super::key::Codes::of(&values),
            values,
        }
    }

    fn shape(&self, traits: &Traits, properties: Properties, color: &MapColor) -> Shape {
        let geometry = traits.model.build(properties);
        let fallback = if color.is_none() { COLORLESS } else { color.rgb };
        let mut quads = Vec::new();
        for surface in &geometry.surfaces {
            let front = self.quad(surface, surface.paint, traits, fallback);
            match surface.back.map(|paint| self.quad(surface, paint, traits, fallback)).filter(|back| *back != front) {
                Some(mut back) => {
                    back.corners.reverse();
                    quads.extend([front, back].map(|quad| Quad { two_sided: false, ..quad }));
                }
                None => quads.push(front),
            }
        }
        if traits.light > 0 && !geometry.flags.cube {
            // A flame has no dark side.
            for quad in &mut quads {
                quad.shade = quad.shade.max(0.9);
            }
        }
        quads.retain(|quad| geometry.flags.cube || !self.texture(quad.texture).is_invisible());
        Shape {
            model: traits.model,
            flags: geometry.flags,
            sturdy: geometry.sturdy(),
            sturdy_centre: geometry.sturdy_centre(),
            quads,
            colliders: geometry.colliders,
            outline: geometry.outline,
        }
    }

    fn quad(&self, surface: &Surface, paint: Paint, traits: &Traits, fallback: Rgb) -> Quad {
        let (name, dye, tint) = match paint {
            Paint::Face(face) => (traits.texture(face), traits.dye, traits.tint),
            Paint::Dyed(face, dye) => (traits.texture(face), Some(dye), Tint::None),
            Paint::Named(name) => (name, None, Tint::None),
        };
        let texture = self.textures.id(name, dye, fallback);
        Quad {
            corners: surface.corners,
            uv: surface.uv,
            texture,
            cull: surface.cull(),
            shade: surface.shade(),
            tint: if self.texture(texture).takes_tint { tint } else { Tint::None },
            two_sided: surface.two_sided,
        }
    }

    /// The names of a state's textures by [`Direction`], before its model is turned.
    pub fn texture_names(&self, id: StateId) -> [String; 6] {
        let state = &self[id];
        let traits = match self.catalog.find(state.name()) {
            Some(index) => self.catalog.definitions[index].traits(&state.values),
            None => self.placeholder(state.name()).default_traits(),
        };
        Direction::ALL.map(|face| traits.texture(face).into())
    }

    /// The tint and colour of the quad that shows most from above, and the colour that shows most from the side.
    fn averages(&self, quads: &[Quad], fallback: Rgb) -> (Tint, Rgb, Rgb) {
        let area = |quad: &Quad| (quad.corners[1] - quad.corners[0]).cross(quad.corners[3] - quad.corners[0]);
        let largest = |shown: fn(Vec3) -> f32| quads.iter().max_by(|a, b| shown(area(a)).total_cmp(&shown(area(b))));
        let from_above = largest(|area| area.y + 0.01 * area.length());
        let from_side = largest(|area| area.with_y(0.0).length() + 0.01 * area.length());
        let (Some(top), Some(side)) = (from_above, from_side) else { return (Tint::None, fallback, fallback) };
        let texture = self.texture(side.texture);
        let side_color = match side.tint {
            Tint::None => texture.average,
            _ if texture.alpha == Alpha::TintMask => texture.untinted_average(),
            Tint::Water => fallback,
            Tint::Grass | Tint::Foliage => Rgb::from_vec3(texture.average.to_vec3() * TYPICAL_GREEN.to_vec3()),
        };
        (top.tint, self.texture(top.texture).average, side_color)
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
