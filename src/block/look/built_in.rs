//! A look from one of our own models, painted with the textures that a definition names.

use super::{BlockLook, LookSource, Quad, RenderType, Variant};
use crate::block::definition::Traits;
use crate::block::{Registry, Tint};
use crate::model::{Flags, Geometry, Paint, Surface};
use crate::picture::Rgb;

impl Registry {
    /// `fallback` is the colour of a face whose texture is missing.
    pub(in crate::block) fn built_in_look(
        &self,
        geometry: &Geometry,
        traits: &Traits,
        fallback: Rgb,
        source: LookSource,
    ) -> BlockLook {
        let (flags, mut quads) = (geometry.flags, Vec::new());
        for surface in &geometry.surfaces {
            let quad = |paint| self.quad(surface, paint, traits, flags, fallback);
            let front = quad(surface.paint);
            match surface.back.map(quad).filter(|back| *back != front) {
                Some(mut back) => {
                    back.corners.reverse();
                    quads.extend([front, back].map(|quad| Quad { two_sided: false, ..quad }));
                }
                None => quads.push(front),
            }
        }
        if traits.light > 0 && !flags.cube {
            // A flame has no dark side.
            for quad in &mut quads {
                quad.shade = quad.shade.max(0.9);
            }
        }
        quads.retain(|quad| flags.cube || !self.texture(quad.texture).is_invisible());
        BlockLook { flags, variants: vec![Variant { up_to: 1.0, quads }], source }
    }

    fn quad(&self, surface: &Surface, paint: Paint, traits: &Traits, flags: Flags, fallback: Rgb) -> Quad {
        let (name, dye, tint) = match paint {
            Paint::Face(face) => (traits.texture(face), traits.dye, traits.tint),
            Paint::Dyed(face, dye) => (traits.texture(face), Some(dye), Tint::None),
            Paint::Named(name) => (name, None, Tint::None),
        };
        let texture = self.textures.find(name).unwrap_or_else(|| self.textures.flat(fallback));
        let takes_tint = self.texture(texture).takes_tint;
        Quad {
            corners: surface.corners,
            uv: surface.uv,
            texture: dye.filter(|_| takes_tint).map_or(texture, |dye| self.textures.dyed(texture, dye)),
            cull: surface.cull(),
            shade: surface.shade(),
            tint: if takes_tint { tint } else { Tint::None },
            two_sided: surface.two_sided,
            render_type: match flags {
                Flags { translucent: true, .. } => Some(RenderType::Translucent),
                Flags { cube: true, transparent: false, .. } => Some(RenderType::Solid),
                _ => None,
            },
        }
    }
}
