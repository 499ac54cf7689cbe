//! Where a pack's new block starts from: the built-in block that has its behaviour, or its model.

use super::Catalog;
use super::rule::Rule;
use crate::block::Behaviour;
use crate::block::definition::Trait;
use crate::material::Material;

impl Catalog {
    pub(super) fn equip(&mut self, block: usize, rule: &Rule) {
        let behaviour = rule.behaviour().filter(|behaviour| !matches!(behaviour, Behaviour::None | Behaviour::Inert));
        if let Some(&example) = behaviour.and_then(|behaviour| self.behaviour_examples.get(&behaviour)) {
            let liquid = rule.material().filter(|_| behaviour == Some(Behaviour::Liquid));
            let kin = liquid.as_ref().and_then(|material| self.liquid_named_for(material));
            let example = self.definitions[kin.unwrap_or(example)].clone();
            let definition = &mut self.definitions[block];
            definition.copy(&example, &Vec::new());
            definition.generalize(rule.first_texture_faces().is_some());
            if let Some(material) = liquid.filter(|_| kin.is_none()) {
                // A liquid of its own material has neither water's opacity nor its colour.
                definition.traits.retain(|(_, setting)| !matches!(setting, Trait::Opacity(_)));
                if rule.first_texture_faces().is_none() && !material.color.is_none() {
                    definition.set(Trait::Dye(material.color.rgb));
                }
            }
        } else if let Some(&example) = rule.model().and_then(|model| self.model_examples.get(&model))
            && let Some(material) = self.definitions[example].default_traits().material
        {
            self.definitions[block].set(Trait::Material(material));
        }
    }

    /// The liquid block that has this material and its name, as water and lava do.
    fn liquid_named_for(&self, material: &Material) -> Option<usize> {
        let has_material =
            |block: &usize| self.definitions[*block].default_traits().material.as_deref() == Some(material);
        self.find(&material.name)
            .filter(has_material)
            .filter(|block| self.definitions[*block].facts.behaviour == Behaviour::Liquid)
    }
}
