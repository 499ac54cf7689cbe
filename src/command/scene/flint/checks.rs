//! The checks of an `assert`: of a block, an entity, one of the player's slots or the time of day.

use glam::DVec3;
use itertools::Itertools;
use serde_json::Value;

use super::fields::{self, Data, Fields, Mismatch, OneOrMany};
use super::player::{self, ALIAS};
use super::{Runner, Verdict, entities, unsupported};
use crate::block::short;
use crate::command::Failure;
use crate::entity::Entity;
use crate::geom::{BlockPos, spaced};
use crate::item::Stack;
use crate::text::{Diagnostic, printable};
use crate::world::{BlockEntity, DAY};

/// In blocks on each axis, and in degrees, where a check gives none.
const POSITION_TOLERANCE: f64 = 0.25;
const ROTATION_TOLERANCE: f64 = 0.5;
/// How many entities a failure lists.
const ENTITIES_SHOWN: usize = 8;

/// What a check asks of an entity, beyond its kind and its alias.
struct WantedEntity {
    pos: Option<DVec3>,
    position_tolerance: f64,
    rotation: Option<[f64; 2]>,
    rotation_tolerance: f64,
    data: Data,
}

impl Runner<'_> {
    pub(super) fn check(&mut self, mut check: Fields) -> Result<(), Verdict> {
        let is_no_block = |name| self.session.registry().parse(name).is_err() && entities::kind(name).is_ok();
        let is_entity = ["entity_alias", "entity_type", "exists", "count", "position_tolerance", "rot"]
            .iter()
            .any(|key| check.has(key))
            || check.peek("is").and_then(Value::as_str).is_some_and(|name| !check.has("pos") || is_no_block(name));
        if check.has("slot") {
            self.check_slot(check)
        } else if is_entity {
            self.check_entities(check)
        } else if let Some(time) = check.optional::<u64>("time")? {
            check.finish("`checks`")?;
            let now = self.session.sim().time() % DAY;
            self.judge(now == time % DAY, None, &format!("the time of day {time}"), now.to_string())
        } else if check.has("pos") {
            self.check_block(check)
        } else {
            check.finish("`checks`").and(Err(unsupported("a check of nothing")))
        }
    }

    fn judge(&mut self, holds: bool, pos: Option<BlockPos>, expected: &str, found: String) -> Result<(), Verdict> {
        if holds {
            self.checks += 1;
            return Ok(());
        }
        Err(Verdict::Failed(Box::new(self.failure(pos, expected, found))))
    }

    fn failure(&self, pos: Option<BlockPos>, expected: &str, found: String) -> Failure {
        let (tick, at) = (self.session.sim().tick(), pos.map(|pos| format!(" at {}", spaced(pos))).unwrap_or_default());
        let place = Diagnostic::new(format!("at tick {tick}, expected {expected}{at}, found {found}"));
        Failure { tick, pos, expected: expected.to_owned(), found, surroundings: Vec::new(), inert: None, place }
    }

    fn check_block(&mut self, mut check: Fields) -> Result<(), Verdict> {
        let (pos, choices) = (check.cell()?, check.take::<OneOrMany<Value>>("is")?);
        check.finish("`checks`")?;
        let (registry, world) = (self.session.registry(), self.session.sim().world());
        let state = &registry[world.block(pos).unwrap_or_default()];
        let tags = BlockEntity::of(world.block_entity(pos).map(|data| &**data), state).to_full_nbt();
        let (mut blocks, mut mismatches) = (Vec::new(), Vec::new());
        for choice in choices.all() {
            let (block, data) = fields::block(choice, registry)?;
            if registry.pattern(&block).is_ok_and(|pattern| pattern.matches(state)) {
                mismatches.push(data.mismatch(&tags)?);
            }
            blocks.push(block);
        }
        match mismatches.into_iter().collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next()) {
            Some(Mismatch { expected, found }) => self.judge(false, Some(pos), &expected, found),
            None => self.command(&format!("expect {} {}", spaced(pos), blocks.join("|"))),
        }
    }

    fn check_slot(&mut self, mut check: Fields) -> Result<(), Verdict> {
        let slot: String = check.take("slot")?;
        let mut wanted = player::item_fields(check.optional("is")?.unwrap_or_default())?;
        check.finish("`checks`")?;
        let (name, count) = (wanted.optional::<String>("id")?, wanted.optional::<u32>("count")?);
        let name = name.filter(|name| !player::is_nothing(name));
        let held = self.player.slot(&slot)?.cloned();
        if let Some(held) = &held
            && let Some(Mismatch { expected, found }) = wanted.into_data()?.mismatch(&player::item_tags(held))?
        {
            return self.judge(false, None, &format!("{expected} in {slot}"), found);
        }
        let holds = held.as_ref().map(|held| held.item.short()) == name.as_deref().map(short)
            && held.as_ref().zip(count).is_none_or(|(held, count)| held.count == count);
        let expected = count.map(|count| count.to_string()).into_iter().chain(name).join(" ");
        let expected = if expected.is_empty() { "nothing" } else { &expected };
        let found = held.as_ref().map_or_else(|| "nothing".to_owned(), Stack::to_string);
        self.judge(holds, None, &format!("{expected} in {slot}"), found)
    }

    fn check_entities(&mut self, mut check: Fields) -> Result<(), Verdict> {
        let kind = check.optional::<String>("is")?.or(check.optional("entity_type")?);
        let kind = kind.as_deref().map(entities::kind).transpose()?;
        let alias: Option<String> = check.optional("entity_alias")?;
        let (exists, count) = (check.optional("exists")?.unwrap_or(true), check.optional::<usize>("count")?);
        let wanted = WantedEntity {
            pos: check.optional("pos")?,
            position_tolerance: check.optional("position_tolerance")?.unwrap_or(POSITION_TOLERANCE),
            rotation: check.optional("rot")?,
            rotation_tolerance: check.optional("rotation_tolerance")?.unwrap_or(ROTATION_TOLERANCE),
            data: check.into_data()?,
        };
        let noun = alias.as_deref().or(kind.as_ref().map(|kind| kind.short_name())).unwrap_or("entity").to_owned();
        let mut candidates = match alias.as_deref() {
            _ if noun == ALIAS => vec![player::body(self.caller.pose)],
            Some(alias) => self.aliased(alias).into_iter().collect(),
            None => self.session.sim().world().entities().into_iter().map(|(_, entity)| entity.clone()).collect(),
        };
        candidates.retain(|entity| kind.as_ref().is_none_or(|kind| kind.name() == entity.kind.name()));
        let faults: Vec<_> = candidates.iter().map(|entity| self.fault(entity, &wanted)).try_collect()?;
        let found = faults.iter().filter(|fault| fault.is_none()).count();
        let count = count.filter(|_| exists).or((!exists).then_some(0));
        if count.map_or(found > 0, |count| found == count) {
            self.checks += 1;
            return Ok(());
        }
        let describe = |(entity, fault): (&Entity, Option<String>)| {
            let (DVec3 { x, y, z }, stack) = (entity.pos, entity.stack().map(|stack| format!(" ({stack})")));
            let (name, fault) = (entity.kind.short_name(), fault.as_deref().unwrap_or("matches"));
            printable(&format!("{name}{} at {x:.3} {y:.3} {z:.3}: {fault}", stack.unwrap_or_default())).into_owned()
        };
        let expected = count.map_or_else(|| format!("a matching {noun}"), |count| format!("{count} matching {noun}"));
        let surroundings = candidates.iter().zip(faults).take(ENTITIES_SHOWN).map(describe).collect();
        Err(Verdict::Failed(Box::new(Failure { surroundings, ..self.failure(None, &expected, found.to_string()) })))
    }

    /// The first way in which the entity is not the one wanted.
    fn fault(&self, entity: &Entity, wanted: &WantedEntity) -> Result<Option<String>, Verdict> {
        let (near, turned) = (wanted.position_tolerance, wanted.rotation_tolerance);
        let is_off =
            |found: f32, angle: f64| ((f64::from(found) - angle + 180.0).rem_euclid(360.0) - 180.0).abs() > turned;
        if let Some(DVec3 { x, y, z }) = wanted.pos.filter(|&pos| (entity.pos - pos).abs().max_element() > near) {
            return Ok(Some(format!("it is not within {near} of {x} {y} {z}")));
        }
        if wanted.rotation.is_some_and(|[yaw, pitch]| is_off(entity.yaw, yaw) || is_off(entity.pitch, pitch)) {
            return Ok(Some(format!("it has the yaw {} and the pitch {}", entity.yaw, entity.pitch)));
        }
        let mismatch = wanted.data.mismatch(&entities::full_tags(entity, self.session.registry()))?;
        Ok(mismatch.map(|Mismatch { expected, found }| format!("expected {expected}, found {found}")))
    }
}
