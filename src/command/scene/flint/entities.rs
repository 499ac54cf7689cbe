//! Flint's `summon` and `tp`, which know an entity by the alias that the test gave it.

use std::sync::Arc;

use fastnbt::Value as Tag;
use wildmatch::WildMatch;

use super::fields::Fields;
use super::player::ALIAS;
use super::{Runner, Verdict, broken, unsupported};
use crate::block::Registry;
use crate::entity::{Entity, EntityKind};
use crate::geom::{BlockBox, Pose, cell_of};
use crate::sim::Action;
use crate::sim::hands::Act;
use crate::snbt;
use crate::world::Compound;

pub(super) fn kind(name: &str) -> Result<Arc<EntityKind>, Verdict> {
    EntityKind::known(name).ok_or_else(|| unsupported(format!("the entity `{name}`")))
}

/// An entity's tags, with those that the game would have given it.
pub(super) fn full_tags(entity: &Entity, registry: &Registry) -> Compound {
    let lines = include_str!("../../../../data/entities/default_tags.txt").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let own = rows.filter(|(kinds, _)| kinds.split(' ').any(|it| WildMatch::new(it).matches(entity.kind.short_name())));
    own.flat_map(|(_, tags)| snbt::parse(tags).expect("the table is sound")).chain(entity.to_nbt(registry)).collect()
}

impl Runner<'_> {
    pub(super) fn aliased(&self, alias: &str) -> Option<Entity> {
        let id = *self.aliases.get(alias)?;
        self.session.sim().world().entities().into_iter().find(|(key, _)| key.id == id).map(|found| found.1.clone())
    }

    pub(super) fn summon(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        let Some(name) = fields.optional::<String>("entity_type")? else {
            return fields.finish("`summon`").and(Err(broken("`entity_type` is missing")));
        };
        let (kind, alias) = (kind(&name)?, fields.optional("entity_alias")?);
        let (pos, rotation) = (fields.point()?, fields.optional::<[f32; 2]>("rot")?);
        let mut tags = fields.into_data()?.into_tags();
        tags.insert("id".to_owned(), kind.name().into());
        tags.insert("Pos".to_owned(), Tag::List(pos.to_array().map(Tag::Double).into()));
        tags.extend(rotation.map(|angles| ("Rotation".to_owned(), Tag::List(angles.map(Tag::Float).into()))));
        let entity = Entity::from_nbt(tags, self.session.registry()).ok_or_else(|| broken("this is not an entity"))?;
        self.add(entity, alias)
    }

    fn add(&mut self, mut entity: Entity, alias: Option<String>) -> Result<(), Verdict> {
        entity.seat_riders();
        self.session.touch(BlockBox::cell(entity.cell()));
        let newest = self.session.sim().world().entities().last().map(|(key, _)| key.id);
        self.apply(Action::Hands(Act::Summon { entity: Arc::new(entity), wanders: false }))?.map_err(broken)?;
        let entities = self.session.sim().world().entities();
        let added = entities.iter().map(|(key, _)| key).find(|key| Some(key.id) > newest).map(|key| key.root);
        self.aliases.extend(alias.zip(added));
        Ok(())
    }

    pub(super) fn teleport(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        let alias = fields.optional::<String>("entity_alias")?.filter(|alias| alias != ALIAS);
        let (feet, rotation) = (fields.point()?, fields.optional::<[f64; 2]>("rot")?);
        fields.finish("`tp`")?;
        self.session.touch(BlockBox::cell(cell_of(feet)));
        let Some(alias) = alias else {
            let [yaw, pitch] = rotation.unwrap_or([self.caller.pose.yaw, self.caller.pose.pitch]);
            self.caller.pose = Pose::standing(feet, yaw, pitch.clamp(-90.0, 90.0));
            let player = (Arc::clone(&self.caller.name), feet);
            return self.apply(Action::Hands(Act::Players(vec![player]))).map(drop);
        };
        if !self.aliases.contains_key(&alias) {
            return Err(broken(format!("no entity was summoned as `{alias}`")));
        }
        let Some(entity) = self.aliased(&alias) else { return Ok(()) };
        let [yaw, pitch] = rotation.map_or([entity.yaw, entity.pitch], |angles| angles.map(|angle| angle as f32));
        self.apply(Action::Hands(Act::Teleport { id: entity.id, feet, yaw, pitch })).map(drop)
    }
}
