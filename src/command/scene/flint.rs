//! Runs the JSON tests of the Flint project as they are, by turning each action into console commands.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec3;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Verdict;
use super::player::Player;
use crate::block::short;
use crate::command::handlers::time::MAX_STEPS;
use crate::command::{Caller, Failure, Outcome, with_pack_hint};
use crate::geom::{BlockPos, Pose, spaced};
use crate::session::Session;
use crate::text::{self, Diagnostic, printable};

#[derive(Deserialize)]
struct Test {
    #[serde(default)]
    setup: Option<Map<String, Value>>,
    timeline: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    at: OneOrMany<u64>,
    #[serde(rename = "do")]
    verb: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one value or a list of them")]
enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    fn all(&self) -> &[T] {
        match self {
            Self::Many(all) => all,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

/// The fields of an action or a check. Each is taken as it is read, so that one that nothing reads is noticed.
pub(super) struct Fields(pub Map<String, Value>);

impl Fields {
    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Verdict> {
        serde_json::from_value(self.0.shift_remove(key).unwrap_or_default())
            .map_err(|error| Verdict::Broken(Diagnostic::new(format!("in `{key}`: {error}"))))
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Verdict> {
        self.optional(key)?.ok_or_else(|| Verdict::Broken(Diagnostic::new(format!("`{key}` is missing"))))
    }

    pub fn finish(self, within: &str) -> Result<(), Verdict> {
        let is_remark = |key: &str| matches!(key.trim_start_matches(['_', '$']), "comment" | "description");
        let unread = self.0.iter().find(|(key, value)| !is_remark(key) && !value.is_null());
        unread.map_or(Ok(()), |(key, _)| Err(unsupported(format!("`{key}` in {within}"))))
    }
}

pub(super) fn unsupported(what: impl AsRef<str>) -> Verdict {
    Verdict::Unsupported(printable(what.as_ref()).into())
}

/// Whether the file is well-formed JSON of some other kind, such as lies about in any repository.
pub(super) fn is_other_json(path: &Path) -> bool {
    let json = text::read(path).ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    json.is_some_and(|json| ["timeline", "setup", "flintVersion"].iter().all(|key| json.get(key).is_none()))
}

pub(super) fn run(path: &Path, session: &mut Session, caller: &mut Caller) -> Verdict {
    let mut runner = Runner { session, caller, player: Player::default(), checks: 0 };
    match read(path).map_err(Verdict::Broken).and_then(|test| runner.run(test)) {
        Ok(()) => Verdict::Passed(runner.checks),
        Err(Verdict::Failed(failure)) => {
            Verdict::Failed(Box::new(Failure { place: failure.place.in_file(path.display()), ..*failure }))
        }
        Err(Verdict::Broken(error)) => Verdict::Broken(error.in_file(path.display())),
        Err(verdict) => verdict,
    }
}

fn read(path: &Path) -> Result<Test, Diagnostic> {
    let text = text::read(path)?;
    serde_json::from_str(&text).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.split_once(" at line ").map_or(&*message, |(message, _)| message);
        Diagnostic::new(format!("this is not a Flint test: {message}")).at(&text, at..at + 1)
    })
}

struct Runner<'a> {
    session: &'a mut Session,
    caller: &'a mut Caller,
    player: Player,
    checks: usize,
}

impl Runner<'_> {
    fn run(&mut self, test: Test) -> Result<(), Verdict> {
        let mut setup = Fields(test.setup.unwrap_or_default());
        // The void needs no cleaning.
        setup.optional::<Value>("cleanup")?;
        self.player = setup.optional("player")?.map(Fields).map(Player::set_up).transpose()?.unwrap_or_default();
        setup.optional("world")?.map(Fields).map_or(Ok(()), |world| self.set_up_world(world))?;
        setup.finish("`setup`")?;

        let mut timeline = BTreeMap::<u64, Vec<_>>::new();
        for (number, entry) in (1..).zip(&test.timeline) {
            entry.at.all().iter().for_each(|&tick| timeline.entry(tick).or_default().push((number, entry)));
        }
        if let Some(last) = timeline.keys().next_back().filter(|&&last| last > MAX_STEPS) {
            return Err(Verdict::Broken(Diagnostic::new(format!(
                "it runs to tick {last}, and the limit is {MAX_STEPS}"
            ))));
        }
        for (tick, entries) in timeline {
            self.command(&format!("tick step {}", tick - self.session.sim().tick()))?;
            for (number, entry) in entries {
                self.act(entry).map_err(|verdict| locate(verdict, number, &entry.verb))?;
            }
        }
        Ok(())
    }

    fn set_up_world(&mut self, mut world: Fields) -> Result<(), Verdict> {
        let bare = |value: &Value| short(&plain(value)).to_owned();
        let mut lines = Vec::new();
        for (name, value) in world.optional::<Map<String, Value>>("gamerules")?.unwrap_or_default() {
            if crate::sim::GameRules::is_without_effect(&name) {
                continue;
            }
            self.session.sim().rules().get(&name).map_err(|_| unsupported(format!("the game rule `{name}`")))?;
            lines.push(format!("gamerule {name} {}", bare(&value)));
        }
        lines.extend(world.optional("time")?.map(|time| format!("time set {}", bare(&time))));
        lines.extend(world.optional("weather")?.map(|weather| format!("weather {}", bare(&weather))));
        world.finish("`world`")?;
        lines.iter().try_for_each(|line| self.command(line))
    }

    fn act(&mut self, entry: &Entry) -> Result<(), Verdict> {
        let mut fields = Fields(entry.fields.clone());
        let verb = entry.verb.trim().to_lowercase();
        let lines = match verb.as_str() {
            "place" => vec![self.setblock(&mut fields)?],
            "place_each" => self.each(&mut fields, "blocks", Self::setblock)?,
            "remove" => vec![format!("setblock {} air", spaced(fields.take("pos")?))],
            "fill" => {
                let [from, to]: [BlockPos; 2] = fields.take("region")?;
                vec![format!("fill {} {} {}", spaced(from), spaced(to), self.block(&fields.take("with")?)?)]
            }
            "assert" => self.each(&mut fields, "checks", Self::expect)?,
            "tp" => return self.teleport(fields),
            "set_slot" | "select_hotbar" | "use_item_on" | "interact" => {
                return self.player.act(&verb, fields, self.session, self.caller);
            }
            other => return Err(unknown_action(other)),
        };
        fields.finish(&format!("`{}`", entry.verb))?;
        lines.iter().try_for_each(|line| self.command(line))
    }

    fn each(
        &self,
        fields: &mut Fields,
        key: &str,
        line: fn(&Self, &mut Fields) -> Result<String, Verdict>,
    ) -> Result<Vec<String>, Verdict> {
        let one = |mut item: Fields| {
            let line = line(self, &mut item)?;
            item.finish(&format!("`{key}`")).map(|()| line)
        };
        fields.take::<Vec<_>>(key)?.into_iter().map(Fields).map(one).collect()
    }

    fn setblock(&self, fields: &mut Fields) -> Result<String, Verdict> {
        Ok(format!("setblock {} {}", spaced(fields.take("pos")?), self.block(&fields.take("block")?)?))
    }

    fn expect(&self, check: &mut Fields) -> Result<String, Verdict> {
        if let Some(key) = check.0.keys().find(|key| *key != "is").filter(|_| !check.0.contains_key("pos")) {
            return Err(unsupported(format!("a check of `{key}`")));
        }
        let choices: Vec<_> =
            check.take::<OneOrMany<Value>>("is")?.all().iter().map(|is| self.block(is)).try_collect()?;
        Ok(format!("expect {} {}", spaced(check.take("pos")?), choices.join("|")))
    }

    fn teleport(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        if fields.optional::<String>("entity_alias")?.is_some_and(|alias| alias != "player") {
            return Err(unsupported("entities other than the player"));
        }
        let feet: DVec3 = fields.take("pos")?;
        let Pose { yaw, pitch, .. } = self.caller.pose;
        let [yaw, pitch] = fields.optional("rot")?.unwrap_or([yaw, pitch]);
        fields.finish("`tp`")?;
        self.command(&format!("tp {:.6} {:.6} {:.6} {yaw:.6} {pitch:.6}", feet.x, feet.y, feet.z))
    }

    /// A block as the console takes it. Its properties may stand beside its `id`, or under `properties`.
    fn block(&self, block: &Value) -> Result<String, Verdict> {
        let text = match (block, block["id"].as_str()) {
            (Value::String(text), _) => text.clone(),
            (Value::Object(fields), _) if fields.contains_key("nbt") => return Err(unsupported("`nbt` in a block")),
            (Value::Object(fields), Some(id)) => {
                let flat = fields.iter().filter(|(key, _)| !matches!(key.as_str(), "id" | "properties"));
                let all = flat.chain(block["properties"].as_object().into_iter().flatten());
                let pairs = all.map(|(key, value)| format!("{key}={}", plain(value))).join(",");
                if pairs.is_empty() { id.to_owned() } else { format!("{id}[{pairs}]") }
            }
            _ => return Err(Verdict::Broken(Diagnostic::new(format!("expected a block with an `id`, found {block}")))),
        };
        match self.session.registry().parse(text.split('{').next().unwrap_or_default()) {
            Ok(_) => Ok(text),
            Err(error) if error.is_unknown_block => Err(unsupported(with_pack_hint(error).to_string())),
            Err(error) => Err(Verdict::Broken(Diagnostic::new(error))),
        }
    }

    /// The line is ours and not the file's, so messages do not point into it.
    fn command(&mut self, line: &str) -> Result<(), Verdict> {
        let reply = self.session.execute(self.caller, line);
        match reply.map_err(|error| Verdict::Broken(Diagnostic::new(error.message())))?.outcome {
            Outcome::Failed(failure) => Err(match &failure.inert {
                Some(block) => unsupported(format!("{block} is not simulated; {}", failure.place.message())),
                None => {
                    Verdict::Failed(Box::new(Failure { place: Diagnostic::new(failure.place.message()), ..*failure }))
                }
            }),
            outcome => {
                self.checks += usize::from(matches!(outcome, Outcome::Held));
                Ok(())
            }
        }
    }
}

/// A value as it is typed, which for a string is without its quotes.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Flint gains actions, so an unknown one is unsupported, unless it is plainly a slip.
fn unknown_action(verb: &str) -> Verdict {
    let is_a_name = verb.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let known = ["place", "place_each", "fill", "remove", "assert"];
    let is_a_slip = verb.len() > 4 && known.iter().any(|known| strsim::osa_distance(known, verb) == 1);
    if is_a_name && !is_a_slip {
        return unsupported(format!("the action `{verb}`"));
    }
    Verdict::Broken(Diagnostic::new(format!("there is no action `{verb}`")))
}

fn locate(verdict: Verdict, number: usize, verb: &str) -> Verdict {
    let place = format!("this is entry {number} of the timeline, `{verb}`");
    match verdict {
        Verdict::Broken(error) => Verdict::Broken(error.help(place)),
        Verdict::Failed(failure) => Verdict::Failed(Box::new(Failure { place: failure.place.help(place), ..*failure })),
        other => other,
    }
}
