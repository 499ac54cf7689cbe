//! Runs the JSON tests of the Flint project as they are.

mod checks;
mod entities;
mod fields;
mod player;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use self::fields::{Fields, OneOrMany, plain, within_world};
use self::player::Player;
use super::Verdict;
use crate::block::short;
use crate::command::call::{check_chunks, check_volume};
use crate::command::handlers::time::MAX_STEPS;
use crate::command::syntax::Word;
use crate::command::{Caller, Failure, Outcome};
use crate::debug::Label;
use crate::entity::EntityId;
use crate::geom::{BlockBox, BlockPos};
use crate::session::Session;
use crate::sim::{Action, GameFill, GameRules, Refusal};
use crate::text::{self, Diagnostic, printable};
use crate::world::BlockEntity;

/// The first number of the `flintVersion` whose format this reads.
const FORMAT: u64 = 1;

/// The world of a test that sets nothing: a server's own rules, with the time and the weather held.
const DEFAULT_WORLD: [&str; 4] =
    ["gamerule ruleSet java", "gamerule randomTickSpeed 3", "gamerule doDaylightCycle false", "time set day"];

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

fn unsupported(what: impl AsRef<str>) -> Verdict {
    Verdict::Unsupported(printable(what.as_ref()).into())
}

fn broken(message: impl Display) -> Verdict {
    Verdict::Broken(Diagnostic::new(message))
}

/// Whether the file is well-formed JSON of some other kind, such as lies about in any repository.
pub(super) fn is_other_json(path: &Path) -> bool {
    let json = text::read(path).ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    json.is_some_and(|json| ["timeline", "setup", "flintVersion"].iter().all(|key| json.get(key).is_none()))
}

pub(super) fn run(path: &Path, session: &mut Session, caller: &mut Caller) -> Verdict {
    let mut runner = Runner { session, caller, player: Player::default(), aliases: HashMap::new(), checks: 0 };
    match read(path).and_then(|test| runner.run(test)) {
        Ok(()) => Verdict::Passed(runner.checks),
        Err(Verdict::Failed(failure)) => {
            Verdict::Failed(Box::new(Failure { place: failure.place.in_file(path.display()), ..*failure }))
        }
        Err(Verdict::Broken(error)) => Verdict::Broken(error.in_file(path.display())),
        Err(verdict) => verdict,
    }
}

/// A test in a later format is not read at all, since any of its words may mean something else.
fn read(path: &Path) -> Result<Test, Verdict> {
    let text = text::read(path).map_err(Verdict::Broken)?;
    let version = serde_json::from_str::<Value>(&text).ok().and_then(|json| json.get("flintVersion").map(plain));
    let major = |version: &str| version.trim().trim_start_matches('v').split('.').next()?.parse::<u64>().ok();
    if let Some(version) = version.filter(|version| major(version) > Some(FORMAT)) {
        return Err(unsupported(format!("flintVersion {version}: halfblock reads version {FORMAT} of the format")));
    }
    serde_json::from_str(&text).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.split_once(" at line ").map_or(&*message, |(message, _)| message);
        Verdict::Broken(Diagnostic::new(format!("this is not a Flint test: {message}")).at(&text, at..at + 1))
    })
}

struct Runner<'a> {
    session: &'a mut Session,
    caller: &'a mut Caller,
    player: Player,
    aliases: HashMap<String, EntityId>,
    checks: usize,
}

impl Runner<'_> {
    fn run(&mut self, test: Test) -> Result<(), Verdict> {
        let mut setup = Fields::new(test.setup.unwrap_or_default());
        // The void needs no cleaning.
        setup.optional::<Value>("cleanup")?;
        self.player = Player::set_up(setup.optional("player")?.unwrap_or_default(), self.session.registry())?;
        self.set_up_world(setup.optional("world")?.unwrap_or_default())?;
        setup.finish("`setup`")?;

        let mut timeline = BTreeMap::<u64, Vec<_>>::new();
        for (number, entry) in (1..).zip(&test.timeline) {
            entry.at.all().iter().for_each(|&tick| timeline.entry(tick).or_default().push((number, entry)));
        }
        if let Some(last) = timeline.keys().next_back().filter(|&&last| last > MAX_STEPS) {
            return Err(broken(format!("it runs to tick {last}, and the limit is {MAX_STEPS}")));
        }
        for (tick, entries) in timeline {
            self.command(&format!("tick step {}", tick - self.session.sim().tick()))?;
            self.player.collect(self.session.sim().players().carried(&self.caller.name), self.session.registry());
            for (number, entry) in entries {
                self.act(entry).map_err(|verdict| locate(verdict, number, &entry.verb))?;
            }
        }
        Ok(())
    }

    fn set_up_world(&mut self, mut world: Fields) -> Result<(), Verdict> {
        let bare = |value: &Value| short(&plain(value)).to_owned();
        let mut lines = Vec::from(DEFAULT_WORLD.map(str::to_owned));
        for (name, value) in world.optional::<Map<String, Value>>("gamerules")?.unwrap_or_default() {
            if GameRules::is_without_effect(&name) {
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
        let mut fields = Fields::new(entry.fields.clone());
        match entry.verb.trim().to_lowercase().as_str() {
            "place" => return self.place(fields, "`place`"),
            "place_each" => {
                fields.take::<Vec<_>>("blocks")?.into_iter().try_for_each(|block| self.place(block, "`blocks`"))?;
            }
            "remove" => self.fill(BlockBox::cell(fields.cell()?), &"air".into())?,
            "fill" => {
                let [from, to]: [BlockPos; 2] = fields.take("region")?;
                within_world(from.as_dvec3()).and(within_world(to.as_dvec3()))?;
                self.fill(BlockBox::new(from, to), &fields.take("with")?)?;
            }
            "assert" => fields.take::<Vec<_>>("checks")?.into_iter().try_for_each(|check| self.check(check))?,
            "summon" => return self.summon(fields),
            "tp" => return self.teleport(fields),
            "set_slot" => return self.set_slot(fields),
            "select_hotbar" => self.player.select(fields.take("slot")?)?,
            "use_item_on" => return self.use_item_on(fields),
            "interact" => return self.interact(fields),
            other => return Err(unknown_action(other)),
        }
        fields.finish(&format!("`{}`", entry.verb))
    }

    fn place(&mut self, mut fields: Fields, within: &str) -> Result<(), Verdict> {
        let (pos, block) = (fields.cell()?, fields.take("block")?);
        fields.finish(within)?;
        self.fill(BlockBox::cell(pos), &block)
    }

    fn fill(&mut self, area: BlockBox, block: &Value) -> Result<(), Verdict> {
        let registry = Arc::clone(self.session.registry());
        let (text, data) = fields::block(block, &registry)?;
        let typed =
            Word { text: &text, start: 0, line: &text }.block(&registry).map_err(|error| broken(error.message()))?;
        let data =
            (!data.is_empty()).then(|| Arc::new(BlockEntity::from_nbt(data.into_tags(), &registry[typed.state])));
        check_volume(area).and_then(|()| check_chunks(area)).map_err(Verdict::Broken)?;
        self.session.touch(area);
        let fill = GameFill { area, state: typed.state, named: typed.named, data };
        self.apply(Action::GameFill(Arc::new(fill)))?.map_err(broken)
    }

    /// The inner error is why the rules refused it.
    fn apply(&mut self, action: Action) -> Result<Result<(), String>, Verdict> {
        match self.session.apply(action, Label { author: Arc::clone(&self.caller.name), text: "a Flint action".into() })
        {
            Ok(()) => Ok(Ok(())),
            Err(Refusal::Refused(reason)) => Ok(Err(reason)),
            Err(Refusal::Runaway(runaway)) => Err(broken(runaway)),
        }
    }

    /// The line is ours and not the file's, so messages do not point into it.
    fn command(&mut self, line: &str) -> Result<(), Verdict> {
        let reply = self.session.execute(self.caller, line);
        match reply.map_err(|error| broken(error.message()))?.outcome {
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

/// Flint gains actions, so an unknown one is unsupported, unless it is plainly a slip.
fn unknown_action(verb: &str) -> Verdict {
    let is_a_name = verb.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let known = ["place", "place_each", "fill", "remove", "assert"];
    let is_a_slip = verb.len() > 4 && known.iter().any(|known| strsim::osa_distance(known, verb) == 1);
    if is_a_name && !is_a_slip {
        return unsupported(format!("the action `{verb}`"));
    }
    broken(format!("there is no action `{verb}`"))
}

fn locate(verdict: Verdict, number: usize, verb: &str) -> Verdict {
    let place = format!("this is entry {number} of the timeline, `{verb}`");
    match verdict {
        Verdict::Broken(error) => Verdict::Broken(error.help(place)),
        Verdict::Failed(failure) => Verdict::Failed(Box::new(Failure { place: failure.place.help(place), ..*failure })),
        other => other,
    }
}
