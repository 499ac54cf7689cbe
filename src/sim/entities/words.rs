//! Naming the entity that set a block off, and what set the entity off.

use crate::entity::{Groups, Push};
use crate::geom::Aabb;
use crate::sim::{Context, Reason, Rule};

/// One thing that an entity can do to a block, in words for each way in which it may have come there.
pub(in crate::sim) struct Phrases {
    pub player: &'static str,
    pub several: &'static str,
    pub plain: &'static str,
    pub launched: &'static str,
    pub shoved: &'static str,
    pub flung: &'static str,
    pub blasted: &'static str,
}

/// The [`Phrases`] for a verb such as "pressed".
macro_rules! phrases {
    ($verb:literal) => {
        $crate::sim::entities::Phrases {
            player: concat!($verb, " by a player"),
            several: concat!($verb, " by {number} entities"),
            plain: concat!($verb, " by the {entity}"),
            launched: concat!($verb, " by the {entity} that the {block} at {pos} launched"),
            shoved: concat!($verb, " by the {entity} that the {block} at {pos} pushed"),
            flung: concat!($verb, " by the {entity} that the {block} at {pos} flung"),
            blasted: concat!($verb, " by the {entity} that the blast at {pos} threw"),
        }
    };
}
pub(in crate::sim) use phrases;

impl Context {
    /// Puts a change down to the entities or players in `area`. `None` if there are none.
    pub(in crate::sim) fn blame(&self, area: Aabb, groups: Groups, rule: Rule, phrases: &Phrases) -> Option<Reason> {
        let entities = self.entities_in(area, groups);
        let count = self.count_entities(area, groups);
        // A cart and its rider came as one.
        let is_one = count == entities.len() && entities.iter().all(|(key, _)| key.root == entities[0].0.root);
        let Some((_, entity)) = entities.first().filter(|_| is_one) else {
            let words = if count == 1 { phrases.player } else { phrases.several };
            return (count > 0).then(|| rule.because(words).number(count));
        };
        let reason = entity.progress.impulse.map_or(rule.because(phrases.plain), |impulse| {
            let words = match impulse.push {
                Push::Launched => phrases.launched,
                Push::Shoved => phrases.shoved,
                Push::Flung => phrases.flung,
                Push::Blasted => phrases.blasted,
            };
            rule.because(words).at(impulse.pos).block(impulse.block)
        });
        Some(reason.entity(&entity.kind))
    }
}
