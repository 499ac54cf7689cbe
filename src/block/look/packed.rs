//! A look from the block state files and models of packs and mods.

use std::sync::Arc;

use itertools::Itertools;

use super::inheritance::{InheritedModel, Unusable};
use super::{BlockLook, LookSource, Quad, RenderType, Variant, tidy};
use crate::block::assets::Purpose;
use crate::block::definition::{Trait, Traits};
use crate::block::{Alpha, Block, Registry, TextureId, Tint, short};
use crate::geom::Direction;
use crate::model::json::{self, BakedFace, Placement, ResourceLocation};
use crate::model::{self, Flags, Geometry, Paint, Properties};
use crate::picture::Rgb;

/// For one state, over all its parts and variants.
const MAX_FACES: usize = 32_768;
/// Rarer combinations of alternatives are left out.
const MAX_VARIANTS: usize = 64;

/// The state whose look is wanted.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub block: &'a Block,
    pub properties: Properties<'a>,
    pub traits: &'a Traits,
    /// How our own model draws it.
    pub geometry: &'a Geometry,
    /// The colour of a face whose texture, one of the game's, we do not have.
    pub fallback: Rgb,
}

/// The models that a state shows, each with its alternatives, and the file that says so.
pub struct ChosenModels {
    pub parts: Vec<Vec<(Placement, Arc<InheritedModel>)>>,
    pub file: String,
}

impl Registry {
    /// `None` where no pack has a look for it that can be used.
    pub(in crate::block) fn packed_look(&self, subject: Subject) -> Option<BlockLook> {
        let Subject { block, properties, traits, .. } = subject;
        let ChosenModels { parts, file } =
            match (self.named_model(block, traits, properties, Purpose::Look), block.known) {
                (Some(chosen), _) => chosen?,
                (None, is_known) => match self.listed_models(&block.name, properties, Purpose::Look) {
                    Some(chosen) => chosen?,
                    None if is_known => self.conventional_models(subject)?,
                    None => self.model_of_its_name(&block.name, properties, Purpose::Look)?,
                },
            };
        let (mut variants, mut faces) = (Vec::new(), 0);
        for (up_to, models) in combinations(&parts) {
            faces += models.iter().map(|(_, model)| 6 * model.elements().len()).sum::<usize>();
            if faces > MAX_FACES {
                self.assets.warn(&file, format_args!("it gives one state more than {MAX_FACES} faces"));
                return None;
            }
            let quads = models.iter().map(|(placement, model)| self.quads_of(model, placement, subject, &file));
            let quads = quads.collect::<Option<Vec<_>>>()?.concat();
            let is_tint_mask = |quad: &Quad| self.texture(quad.texture).alpha == Alpha::TintMask;
            variants.push(Variant { up_to, quads: tidy::tidied(quads, is_tint_mask) });
        }
        // The game draws chests, signs and liquids by code, and their models are empty.
        if variants.iter().all(|variant| variant.quads.is_empty()) && !parts.is_empty() {
            if let Some((_, model)) = parts.iter().flatten().find(|(_, model)| model.has_faces()) {
                self.assets.warn(model.file.as_ref().unwrap_or(&file), "none of its faces comes to a texture");
            }
            return None;
        }
        let flags = self.settle_flags(&mut variants, subject);
        Some(BlockLook { flags, variants, source: LookSource::File(file) })
    }

    /// Tries the models that definitions name, so that a modder hears of a mistake before placing the block.
    pub(in crate::block) fn check_named_models(&self) {
        for definition in &self.catalog.definitions {
            for (_, setting) in &definition.traits {
                if let Trait::JsonModel(name) = setting {
                    let entry = definition.defined_at.as_ref().map(ToString::to_string).unwrap_or_default();
                    self.with_models(vec![vec![Placement::of(name.clone())]], &entry, Purpose::Look);
                }
            }
        }
    }

    /// The model that a definition names, if it names one, and if that can be used.
    #[expect(clippy::option_option, reason = "a model that cannot be used ends the search, and an absent one does not")]
    pub(in crate::block) fn named_model(
        &self,
        block: &Block,
        traits: &Traits,
        properties: Properties,
        purpose: Purpose,
    ) -> Option<Option<ChosenModels>> {
        let placement = json::turned_by_state(Placement::of(traits.json_model.clone()?), Direction::North, properties);
        let entry = block.defined_at.as_ref().map(ToString::to_string).unwrap_or_default();
        let chosen = self.with_models(vec![vec![placement]], &entry, purpose);
        Some(chosen.map(ChosenModels::named_for_their_model))
    }

    /// The models that a block's state file lists, if it has one, and if they can be used.
    #[expect(clippy::option_option, reason = "a file that cannot be used ends the search, and an absent one does not")]
    pub(in crate::block) fn listed_models(
        &self,
        block: &str,
        properties: Properties,
        purpose: Purpose,
    ) -> Option<Option<ChosenModels>> {
        let asset = self.assets.block_states(&ResourceLocation::new(block), purpose)?;
        Some(asset.contents.as_ref().and_then(|file| self.with_models(file.parts(properties), &asset.file, purpose)))
    }

    /// For a mod's block that has a model of its own name, and no block state file.
    pub(in crate::block) fn model_of_its_name(
        &self,
        block: &str,
        properties: Properties,
        purpose: Purpose,
    ) -> Option<ChosenModels> {
        let name = ResourceLocation::new(block).within("block");
        let file = self.assets.model(&name, purpose)?.file.clone();
        let placement = json::turned_by_state(Placement::of(name), Direction::North, properties);
        self.with_models(vec![vec![placement]], &file, purpose)
    }

    /// The models that the game's own block state file would list, if a pack has replaced any of them.
    fn conventional_models(&self, Subject { block, properties, traits, .. }: Subject) -> Option<ChosenModels> {
        if !self.assets.has_namespace("minecraft") || !block.name.starts_with("minecraft:") {
            return None;
        }
        let (name, texture) = (short(&block.name), traits.texture(Direction::East));
        let part = |placement: Placement| {
            let model = self.inherited_model(&placement.model, Purpose::Look).ok()?;
            Some(vec![(placement, model)])
        };
        let placements = json::conventional_placements(traits.model, name, texture, properties);
        let parts: Vec<_> = placements.into_iter().map(part).collect::<Option<_>>()?;
        let file = parts.iter().flatten().find_map(|(_, model)| model.file.clone())?;
        Some(ChosenModels { parts, file })
    }

    fn with_models(&self, parts: Vec<Vec<Placement>>, file: &str, purpose: Purpose) -> Option<ChosenModels> {
        let with_model = |placement: Placement| match self.inherited_model(&placement.model, purpose) {
            Ok(model) => Some((placement, model)),
            // A resource pack may still have it.
            Err(Unusable::Missing) if purpose == Purpose::Look => {
                self.assets.warn(file, format_args!("no pack has the model `{}`", placement.model));
                None
            }
            Err(_) => None,
        };
        let parts = parts.into_iter().map(|part| part.into_iter().map(with_model).collect()).collect::<Option<_>>()?;
        Some(ChosenModels { parts, file: file.to_owned() })
    }

    /// `None` if one of its textures cannot be used.
    fn quads_of(
        &self,
        model: &InheritedModel,
        placement: &Placement,
        subject: Subject,
        file: &str,
    ) -> Option<Vec<Quad>> {
        let mut quads = Vec::new();
        for face in json::bake(model.elements(), placement) {
            // Editors leave `#missing` on the faces that nobody sees.
            let Some(name) = model.texture(face.texture, &placement.textures) else { continue };
            let name = ResourceLocation::new(name);
            let texture = match self.textures.find_asset(&name) {
                Some(texture) => texture,
                None if self.assets.has_texture(&name) => return None,
                None if name.is_the_games() => self.textures.flat(subject.fallback),
                None => {
                    let file = model.file.as_deref().unwrap_or(file);
                    self.assets.warn(file, format_args!("no pack has the texture `{name}`"));
                    return None;
                }
            };
            let (texture, tint) = self.colored(texture, &name, &face, model, subject);
            quads.push(Quad {
                corners: face.corners,
                uv: face.uv,
                texture,
                cull: face.cull.or_else(|| model::side_touched(face.corners)),
                shade: if face.is_shaded { model::shade_of(face.corners) } else { 1.0 },
                tint,
                two_sided: false,
                render_type: model.render_type,
            });
        }
        Some(quads)
    }

    /// A model says only that a face is tinted. The colour is in the game's code, or in the mod's.
    fn colored(
        &self,
        id: TextureId,
        name: &ResourceLocation,
        face: &BakedFace,
        model: &InheritedModel,
        subject: Subject,
    ) -> (TextureId, Tint) {
        let (texture, traits) = (self.texture(id), subject.traits);
        if texture.alpha == Alpha::TintMask {
            return (id, if traits.tint == Tint::None { Tint::Grass } else { traits.tint });
        }
        let models_dye = subject.geometry.surfaces.iter().find_map(|surface| match surface.paint {
            Paint::Dyed(_, dye) => Some(dye),
            _ => None,
        });
        let is_plant = traits.material.as_ref().is_some_and(|material| !material.solid);
        let mentions = |word| model.lineage.iter().chain([name]).any(|name| name.path.contains(word));
        match (traits.dye.or(models_dye), traits.tint) {
            // Mods' coloured leaves have the tinted parent too, and give it no colour.
            _ if !face.is_tinted || !subject.block.known && !texture.takes_tint => (id, Tint::None),
            _ if name.games_block().is_some_and(|name| name.starts_with("water_")) => (id, Tint::Water),
            (Some(dye), _) => (self.textures.dyed(id, dye), Tint::None),
            (None, Tint::None) if texture.takes_tint && mentions("leaves") => (id, Tint::Foliage),
            (None, Tint::None) if texture.takes_tint && (is_plant || mentions("grass")) => (id, Tint::Grass),
            (None, tint) => (id, tint),
        }
    }

    /// Finds whether it is a cube and can be seen through, and gives the quads the render types that follow.
    fn settle_flags(&self, variants: &mut [Variant], subject: Subject) -> Flags {
        let own = subject.geometry.flags;
        let cube = variants.iter_mut().all(|variant| tidy::put_sides_first(&mut variant.quads));
        let is_opaque_in_the_game = subject.block.known && own.cube && !own.transparent;
        let is_see_through = |quad: &Quad| match (self.texture(quad.texture).alpha, quad.render_type) {
            (Alpha::Opaque | Alpha::TintMask, _) | (_, Some(RenderType::Solid)) => false,
            (_, stated) => stated.is_some() || !is_opaque_in_the_game,
        };
        let is_open = !cube || variants.iter().any(|variant| variant.quads[..6].iter().any(is_see_through));
        let transparent = is_open || own.cube && own.transparent;
        for (index, quad) in variants.iter_mut().flat_map(|variant| variant.quads.iter_mut().enumerate()) {
            if !transparent && index < 6 {
                quad.render_type = Some(RenderType::Solid);
            } else if own.translucent {
                quad.render_type.get_or_insert(RenderType::Translucent);
            }
        }
        let is_leaves = own.cube && own.transparent && !own.glass;
        Flags { cube, transparent, glass: own.glass || cube && transparent && !is_leaves, ..own }
    }
}

impl ChosenModels {
    /// The first alternative of each part.
    pub fn first(&self) -> impl Iterator<Item = &(Placement, Arc<InheritedModel>)> {
        self.parts.iter().filter_map(|part| part.first())
    }

    pub fn solids(&self) -> Vec<crate::geom::Aabb> {
        self.first().flat_map(|(placement, model)| json::solids(model.elements(), placement)).take(MAX_FACES).collect()
    }

    fn named_for_their_model(self) -> Self {
        let file = self.first().find_map(|(_, model)| model.file.clone());
        Self { file: file.unwrap_or(self.file), parts: self.parts }
    }
}

/// Each choice of alternatives, with the share of cells that show it or an earlier one. As in the game, one number
/// chooses for all the parts.
fn combinations<T>(parts: &[Vec<(Placement, T)>]) -> Vec<(f32, Vec<&(Placement, T)>)> {
    let ends_of = |part: &Vec<(Placement, T)>| {
        let total: f64 = part.iter().map(|(placement, _)| f64::from(placement.weight)).sum();
        let add = |sum: &mut f64, (placement, _): &(Placement, T)| {
            *sum += f64::from(placement.weight);
            Some((*sum / total) as f32)
        };
        part.iter().scan(0.0, add).collect_vec()
    };
    let ends = parts.iter().map(ends_of).collect_vec();
    let all = ends.iter().flatten().copied().filter(|end| *end > 0.0).chain([1.0]);
    let all = all.sorted_by(f32::total_cmp).dedup().collect_vec();
    let kept = all.chunks(all.len().div_ceil(MAX_VARIANTS)).filter_map(<[f32]>::last);
    let choose = |up_to: f32| {
        let chosen =
            parts.iter().zip(&ends).filter_map(|(part, ends)| part.get(ends.partition_point(|end| *end < up_to)));
        (up_to, chosen.collect())
    };
    kept.copied().map(choose).collect()
}
