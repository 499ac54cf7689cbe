//! An entry of a definitions file, ready to be applied.

use std::sync::Arc;

use crate::block::definition::Trait;
use crate::block::setting::Setting;
use crate::block::syntax::Word;
use crate::block::{Behaviour, Place};
use crate::geom::Direction;
use crate::material::Material;
use crate::model::{Faces, Model};

/// An entry with its values read.
pub struct Rule<'a> {
    pub head: Word<'a>,
    pub place: Place,
    /// With their keys, in the order of their precedence.
    pub settings: Vec<(Word<'a>, Setting<'a>)>,
}

impl<'a> Rule<'a> {
    pub fn find<T>(&self, pick: impl Fn(&Setting<'a>) -> Option<T>) -> Option<T> {
        self.settings.iter().rev().find_map(|(_, setting)| pick(setting))
    }

    pub fn title(&self) -> Option<Word<'a>> {
        self.find(|setting| if let Setting::Title(title) = setting { Some(*title) } else { None })
    }

    pub fn same_as(&self) -> Option<Word<'a>> {
        self.find(|setting| if let Setting::SameAs(other) = setting { Some(*other) } else { None })
    }

    /// The block that it copies, in whole or in substance.
    pub fn original(&self) -> Option<Word<'a>> {
        self.same_as().or(self.find(|setting| if let Setting::MadeOf(other) = setting { Some(*other) } else { None }))
    }

    pub fn first_texture_faces(&self) -> Option<Faces> {
        let faces = |setting: &Setting| if let Setting::Texture { faces, .. } = setting { Some(*faces) } else { None };
        self.settings.iter().find_map(|(_, setting)| faces(setting))
    }

    /// Whether it gives the face a texture by a keyword above `rank`.
    pub fn outranks(&self, face: Direction, rank: u8) -> bool {
        self.settings.iter().any(|(_, setting)| {
            matches!(setting, Setting::Texture { faces, rank: own, .. } if *own > rank && faces.contains(face))
        })
    }

    pub fn material(&self) -> Option<Arc<Material>> {
        self.find(|setting| if let Setting::Trait(Trait::Material(own)) = setting { Some(own.clone()) } else { None })
    }

    pub fn model(&self) -> Option<Model> {
        self.find(|setting| if let Setting::Trait(Trait::Model(model)) = setting { Some(*model) } else { None })
    }

    /// The one that it names, or that of a liquid if its material or model is one.
    pub fn behaviour(&self) -> Option<Behaviour> {
        let named = self.find(|setting| if let Setting::Behaviour(named) = setting { Some(*named) } else { None });
        let is_liquid = self.material().map(|material| material.liquid);
        named.or(is_liquid.unwrap_or(self.model() == Some(Model::Liquid)).then_some(Behaviour::Liquid))
    }

    /// Whether a built-in entry is where a reader would look for its blocks, and not one that adds a detail.
    pub fn is_defining(&self) -> bool {
        self.original().is_some() || self.behaviour().is_some() || self.material().is_some() || self.model().is_some()
    }
}
