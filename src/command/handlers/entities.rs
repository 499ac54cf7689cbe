//! The commands about entities: `summon`, `kill`, `entities`, `bodies` and their `expect`s.

use std::sync::Arc;

use fastnbt::Value as Tag;
use glam::DVec3;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::block::{Registry, short};
use crate::command::argument::{Placeholder, Value};
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::selector::Selector;
use crate::command::syntax::{Word, snbt};
use crate::command::values::{Count, NUMBER, Point};
use crate::command::{Effect, Failure, Reply, complete};
use crate::debug::{entity_limit, entity_rows, entity_title, why_entity};
use crate::entity::{Behaviour, Entity, EntityData, EntityKind, Groups, upgraded};
use crate::geom::{Aabb, BlockBox, cell_of, spaced};
use crate::item::Stack;
use crate::nbt::Compound;
use crate::sim::Action;
use crate::sim::hands::Act;
use crate::text::Diagnostic;

/// How many entities a failed expectation lists.
const ENTITIES_SHOWN: usize = 8;
/// The furthest that `expect entity` looks.
const WIDEST_TOLERANCE: f64 = 128.0;

/// `KIND`, by its full name. In an expectation it may be `*`, or a mod's kind.
pub struct Kind(String);

impl Value for Kind {
    const PLACEHOLDER: Placeholder = Placeholder::new("KIND")
        .described("a kind of entity")
        .completed(|_| complete::all(EntityKind::all().map(|kind| kind.short_name())));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        if word.unquoted() == "*" { Ok(Self("*".to_owned())) } else { kind_named(word).map(Self) }
    }
}

impl Kind {
    fn includes(&self, entity: &Entity) -> bool {
        self.0 == "*" || self.0 == entity.kind.name()
    }

    fn noun(&self) -> &str {
        if self.0 == "*" { "entity" } else { short(&self.0) }
    }
}

/// The full name of one of the game's kinds, or of any kind in another namespace.
pub fn kind_named(word: Word<'_>) -> Result<String, Diagnostic> {
    let typed = word.unquoted().to_lowercase();
    match EntityKind::known(&typed) {
        Some(kind) => Ok(kind.name().to_owned()),
        None if short(&typed).contains(':') => Ok(typed),
        None => Err(unknown_kind(word, &typed)),
    }
}

fn unknown_kind(word: Word<'_>, name: &str) -> Diagnostic {
    let mistake = word.mistake(format!("unknown kind of entity `{name}`"));
    mistake.suggest(short(name), EntityKind::all().map(|kind| kind.short_name()))
}

/// `DATA`: the game's tags, as SNBT.
pub struct Data(Compound);

impl Value for Data {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("DATA").described("data in braces").fitting(|word| word.starts_with('{'));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        snbt::parse(word).map(Self)
    }
}

pub fn summon(call: &mut Call<'_>, Kind(name): Kind, feet: Option<Point>, data: Option<Data>) -> Answer {
    if matches!(&*name, "*" | "minecraft:player") {
        return Err(call.args.word("KIND").mistake(format!("`{}` cannot be summoned", short(&name))));
    }
    let (feet, has_data) = (feet.map_or(call.feet(), |Point(feet)| feet), data.is_some());
    let mut tags = data.map(|Data(tags)| tags).unwrap_or_default();
    tags.insert("id".to_owned(), name.into());
    tags.insert("Pos".to_owned(), Tag::List(feet.to_array().map(Tag::Double).into()));
    let blamed = call.args.get("DATA").unwrap_or(call.args.word("KIND"));
    let entity = Entity::from_nbt(upgraded(tags), call.session.registry());
    let entity = entity.ok_or_else(|| blamed.mistake("this puts the entity beyond the edge of the world"))?;
    entity.with_riders().try_for_each(|entity| check(entity, blamed, call.session.registry()))?;

    let wanders = !has_data && entity.kind.wanders.is_some();
    let limit = entity_limit(&entity).filter(|_| !wanders).map(|limit| format!("; {limit}")).unwrap_or_default();
    let done = format!("summoned {} at {}{limit}", entity.kind.short_name(), spaced(cell_of(feet)));
    call.session.touch(BlockBox::cell(cell_of(feet)));
    call.attempt(Action::Hands(Act::Summon { entity: Arc::new(entity), wanders }), |_| done)
}

/// A name that a file would keep is a mistake in a command.
fn check(entity: &Entity, data: Word<'_>, registry: &Registry) -> Result<(), Diagnostic> {
    if entity.kind.number().is_none() && entity.kind.name().starts_with("minecraft:") {
        return Err(unknown_kind(data, entity.kind.short_name()));
    }
    if entity.tags().get("Passengers").is_some_and(|riders| *riders != Tag::List(Vec::new())) {
        return Err(data.mistake("each of the `Passengers` needs an `id`"));
    }
    if entity.kind.behaviour == Behaviour::Item && entity.stack().is_none() {
        return Err(data.mistake("a dropped item needs a stack").help("as in {Item:{id:\"stone\",count:1}}"));
    }
    if let EntityData::FallingBlock(falling) = entity.data
        && !registry[falling.block].block.known
    {
        let (name, known) = (registry[falling.block].block.short_name(), registry.blocks().map(|it| it.short_name()));
        return Err(data.mistake(format!("unknown block `{name}`")).suggest(name, known));
    }
    let is_known = |stack: &Stack| registry.parse_item(stack.item.name()).map(drop);
    entity.stacks().iter().try_for_each(is_known).map_err(|error| error.at(data.line, data.span()))
}

pub fn kill(call: &mut Call<'_>, selector: Selector) -> Answer {
    let doomed: Arc<[_]> = selector.select(call.session.sim().entities()).iter().map(|entity| entity.id).collect();
    if doomed.is_empty() {
        return Ok(Reply::done(format!("no entity matches{}", scope(call))).answering(json!({ "killed": 0 })));
    }
    let (count, scope) = (doomed.len(), scope(call));
    let reply = call.edit(Action::Hands(Act::Kill(doomed)), format!("killed {}{scope}", entities_counted(count)))?;
    Ok(reply.answering(json!({ "killed": count })))
}

fn entities_counted(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entity" } else { "entities" })
}

/// These commands see only the chunks in memory, which in the void is all of them.
fn scope(call: &Call<'_>) -> &'static str {
    if call.session.sim().world().is_void() { "" } else { " in the loaded chunks" }
}

pub fn list(call: &mut Call<'_>, selector: Option<Selector>) -> Answer {
    let (sim, registry) = (call.session.sim(), call.session.registry());
    let found = selector.unwrap_or_default().select(sim.entities());
    let found = found.into_iter().map(|entity| sim.up_to_date(entity)).collect_vec();
    let mut lines = found.iter().map(|entity| line(entity, registry)).collect_vec();
    if let [only] = &found[..] {
        lines.extend(entity_rows(only, registry).into_iter().map(|(label, text)| format!("  {label:<8}  {text}")));
    }
    lines.push(format!("{}{}", entities_counted(found.len()), scope(call)));
    Ok(Reply::lines(lines).answering(json!({ "entities": found.iter().map(entity_json).collect_vec() })))
}

pub fn why(call: &mut Call<'_>, selector: Selector) -> Answer {
    let (sim, targets) = (call.session.sim(), call.args.word("TARGETS"));
    let entity = selector.select(sim.entities()).into_iter().exactly_one().map_err(|found| {
        let mistake = targets.mistake(format!("this picks {}{}", entities_counted(found.count()), scope(call)));
        mistake.help("`why` needs exactly one, such as the nearest: `@n[type=minecart]`")
    })?;
    let explanation = why_entity(call.session.history().log(), sim, entity);
    let text = format!("{}\n{explanation}", line(entity, call.session.registry()));
    let reply = Reply::lines(text.lines()).answering(json!(explanation));
    Ok(Reply { effects: vec![Effect::Explain(Arc::new(explanation))], ..reply })
}

fn line(entity: &Entity, registry: &Registry) -> String {
    format!("{:.3} {:.3} {:.3}  {}", entity.pos.x, entity.pos.y, entity.pos.z, entity_title(entity, registry))
}

pub fn entity_json(entity: &Entity) -> Json {
    let stacks = entity.stacks();
    let items = stacks.iter().map(|stack| json!({ "id": stack.item.name(), "count": stack.count }));
    json!({
        "entity": entity.kind.name(),
        "pos": entity.pos,
        "motion": entity.motion,
        "name": entity.name(),
        "items": items.collect_vec(),
        "riders": entity.riders.iter().map(|rider| rider.kind.name()).collect_vec(),
    })
}

/// The first release's list, which names what a dropped item or a falling block is.
pub fn bodies(call: &mut Call<'_>) -> Answer {
    let registry = call.session.registry();
    let body = |entity: &Entity| {
        let (kind, name, count) = match (&entity.data, entity.stack()) {
            (EntityData::Item(_), Some(stack)) => ("item", stack.item.name().to_owned(), stack.count),
            (EntityData::FallingBlock(falling), _) => ("falling", registry[falling.block].to_string(), 1),
            (EntityData::Tnt(tnt), _) => {
                ("tnt", tnt.block.map_or(entity.kind.name(), |it| registry[it].name()).to_owned(), 1)
            }
            _ if entity.kind.behaviour == Behaviour::Mob => ("creature", entity.kind.short_name().to_owned(), 1),
            _ => ("entity", entity.kind.short_name().to_owned(), 1),
        };
        let DVec3 { x, y, z } = entity.pos;
        let line = format!("{x:.1} {y:.1} {z:.1}  {kind}: {count} {name}");
        (line, json!({ "kind": kind, "name": name, "count": count, "pos": entity.pos }))
    };
    let (lines, bodies): (Vec<_>, Vec<_>) = call.session.sim().entities().into_iter().map(body).unzip();
    let reply = if lines.is_empty() { Reply::done("there are no bodies") } else { Reply::lines(lines) };
    Ok(reply.answering(json!({ "bodies": bodies })))
}

/// `D`, in blocks.
pub struct Tolerance(f64);

impl Value for Tolerance {
    const PLACEHOLDER: Placeholder = Placeholder { name: "D", ..NUMBER };

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let scientific = word.text.parse().ok().filter(|distance| (0.0..=WIDEST_TOLERANCE).contains(distance));
        scientific.map_or_else(|| word.number(0.0..=WIDEST_TOLERANCE), Ok).map(Self)
    }
}

pub fn expect_near(call: &mut Call<'_>, kind: Kind, Tolerance(tolerance): Tolerance) -> Answer {
    let point = call.args.exact_point(call.caller.pose)?;
    let area = Aabb::new(point, point).grown(tolerance + 1.0);
    call.load_chunks(area.cells())?;
    let (sim, distance) = (call.session.sim(), |entity: &Entity| (entity.pos - point).abs().max_element());
    let is_there = |entity: &Entity| kind.includes(entity) && distance(entity) <= tolerance;
    if sim.world().entities_in(area, Groups::ANY).into_iter().any(|(_, entity)| is_there(entity)) {
        return Ok(Reply::held());
    }
    let others = sim.entities().into_iter().filter(|entity| kind.includes(entity));
    let others = others.sorted_by(|a, b| distance(a).total_cmp(&distance(b))).collect_vec();
    let found = match others.first() {
        Some(entity) if is_there(entity) => return Ok(Reply::held()),
        Some(entity) => format!("the nearest at {} {} {}", entity.pos.x, entity.pos.y, entity.pos.z),
        None => "none".to_owned(),
    };
    let expected = format!("{} within {tolerance} of {} {} {}", kind.noun(), point.x, point.y, point.z);
    Ok(failure(call, expected, found, &others))
}

pub fn expect_count(call: &mut Call<'_>, kind: Kind, Count(count): Count<0, { u32::MAX as u64 }>) -> Answer {
    let found = call.session.sim().entities().into_iter().filter(|entity| kind.includes(entity)).collect_vec();
    if found.len() as u64 == count {
        return Ok(Reply::held());
    }
    let expected = if kind.0 == "*" { entities_counted(count as usize) } else { counted(count as usize, kind.noun()) };
    Ok(failure(call, expected, format!("{}{}", found.len(), scope(call)), &found))
}

fn failure(call: &Call<'_>, expected: String, found: String, entities: &[&Entity]) -> Reply {
    let tick = call.session.sim().tick();
    let more = (entities.len() > ENTITIES_SHOWN).then(|| format!("and {} more", entities.len() - ENTITIES_SHOWN));
    let lines = entities.iter().take(ENTITIES_SHOWN).map(|entity| line(entity, call.session.registry()));
    Reply::failed(Failure {
        tick,
        pos: None,
        place: call.args.word("KIND").mistake(format!("at tick {tick}, expected {expected}, found {found}")),
        expected,
        found,
        surroundings: lines.chain(more).collect(),
        inert: None,
    })
}
