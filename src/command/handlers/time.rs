//! Time and the settings of the world: `tick`, `time`, `weather` and `gamerule`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::{choice, unknown};
use crate::block::RuleSet;
use crate::command::Reply;
use crate::command::argument::{self, Argument, Placeholder, flag};
use crate::command::call::{Answer, Call, Setting};
use crate::command::complete::{self, Typing};
use crate::command::reply::counted;
use crate::command::syntax::Word;
use crate::command::values::{Count, ExistingCell, NUMBER, Ticks};
use crate::geom::spaced;
use crate::session::Clock;
use crate::sim::nature::{Weather, WeatherKind};
use crate::sim::{Action, GameRules, Paste};
use crate::task;
use crate::text::Diagnostic;
use crate::world::{DAY, PendingTick};

/// The most ticks that one `tick step` runs: a hundred days in the game.
pub const MAX_STEPS: u64 = 2_400_000;
const TIMES_OF_DAY: [(&str, u64); 4] = [("day", 1000), ("noon", 6000), ("night", 13_000), ("midnight", 18_000)];

const LONGEST: u64 = i32::MAX as u64;
/// How long a `tick step` may keep viewers waiting. The engine runs the rest between its other work.
const PATIENCE: Duration = Duration::from_millis(50);

pub fn freeze(call: &mut Call<'_>) -> Answer {
    call.session.clock_mut().stop();
    Ok(Reply::done(format!("frozen at tick {}", call.session.sim().tick())))
}

pub fn unfreeze(call: &mut Call<'_>) -> Answer {
    call.session.clock_mut().frozen = false;
    call.session.warn_of_unsimulated(call.caller.pose);
    Ok(Reply::done("time runs"))
}

flag!(
    /// Unlike a step, a sprint lets time run on afterwards.
    Sprint = "sprint"
);

pub fn step(call: &mut Call<'_>, steps: Option<Ticks<0, MAX_STEPS>>, Sprint(is_sprint): Sprint) -> Answer {
    let steps = steps.map_or(1, |Ticks(steps)| steps);
    let is_awaited = call.session.is_live() && matches!(call.setting, Setting::Console);
    if is_awaited && call.session.expects_slow_ticks() {
        task::claim_time()?;
    }
    if is_awaited && !is_sprint {
        call.session.clock_mut().stop();
    }
    let started = Instant::now();
    for left in (1..=steps).rev() {
        if is_awaited && started.elapsed() > PATIENCE {
            call.session.clock_mut().owed = left;
            return Ok(Reply::done(format!("running {}; Esc or `tick freeze` stops", counted(steps, "tick"))));
        }
        call.session.step().map_err(Diagnostic::new)?;
        if let Some(reply) = call.stopped() {
            return Ok(reply);
        }
    }
    Ok(now(call))
}

pub fn stop_stepping(call: &mut Call<'_>) -> Answer {
    call.session.clock_mut().owed = 0;
    Ok(now(call))
}

/// In ticks a second.
pub struct Rate(f64);

impl argument::Value for Rate {
    const PLACEHOLDER: Placeholder = NUMBER;

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        word.number(Clock::RATES).map(Self)
    }
}

pub fn rate(call: &mut Call<'_>, Rate(rate): Rate) -> Answer {
    call.session.clock_mut().rate = rate;
    Ok(Reply::done(format!("{rate} ticks a second")))
}

pub fn back(call: &mut Call<'_>, ticks: Option<Ticks<0, LONGEST>>) -> Answer {
    let ticks = ticks.map_or(1, |Ticks(ticks)| ticks);
    let tick = call.session.sim().tick().checked_sub(ticks);
    seek(call, tick)
}

pub fn goto(call: &mut Call<'_>, Count(tick): Count<0, { u64::MAX }>) -> Answer {
    seek(call, Some(tick))
}

fn seek(call: &mut Call<'_>, tick: Option<u64>) -> Answer {
    let span = call.session.history().span();
    let Some(tick) = tick.filter(|tick| span.contains(tick)) else {
        let (first, last, now) = (span.start(), span.end(), call.session.sim().tick());
        let message = format!("the history runs from tick {first} to {last}, and this is tick {now}");
        return Err(call.args.get("N").unwrap_or(call.args.all()).mistake(message));
    };
    call.session.clock_mut().stop();
    call.session.history_mut().seek(tick).map_err(Diagnostic::new)?;
    Ok(now(call))
}

fn now(call: &Call<'_>) -> Reply {
    Reply::done(format!("tick {}", call.session.sim().tick()))
}

pub struct Priority(i32);

impl argument::Value for Priority {
    const PLACEHOLDER: Placeholder = Placeholder::new("PRIORITY").fitting(NUMBER.fits);

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        Ok(Self(word.number(-3.0..=3.0)?.round() as i32))
    }
}

flag!(ForFluid = "fluid");

pub fn schedule(
    call: &mut Call<'_>,
    Ticks(delay): Ticks<0, LONGEST>,
    priority: Option<Priority>,
    ExistingCell(pos): ExistingCell,
    ForFluid(is_fluid): ForFluid,
) -> Answer {
    let priority = priority.map_or(0, |Priority(priority)| priority);
    let registry = call.session.registry();
    let state = &registry[call.session.sim().world().block(pos).unwrap_or_default()];
    let target = match state.fluid {
        _ if !is_fluid => state,
        Some(fluid) => &registry[fluid.kind],
        None => return Ok(Reply::refused(format!("there is no fluid at {}", spaced(pos)))),
    };
    let tick = PendingTick { pos, target: target.name().to_owned(), is_fluid, delay: delay as i32, priority };
    let paste = Paste { ticks: vec![tick], ..Paste::default() };
    call.edit(Action::Paste(Arc::new(paste)), format!("{} ticks in {delay}", spaced(pos)))
}

pub fn query_tick(call: &mut Call<'_>) -> Answer {
    let (tick, Clock { frozen, rate, .. }) = (call.session.sim().tick(), call.session.clock());
    let (first, last) = call.session.history().span().into_inner();
    let pace = if frozen { "frozen".to_owned() } else { format!("{rate} a second") };
    let json = json!({ "tick": tick, "frozen": frozen, "rate": rate, "history": [first, last] });
    Ok(Reply::done(format!("tick {tick}, {pace}; the history runs from {first} to {last}")).answering(json))
}

/// The time that `time set` or `time add` leads to.
pub struct NewTime(u64);

impl argument::Value for NewTime {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("T").described("a time").completed(|_| complete::all(TIMES_OF_DAY.map(|(name, _)| name)));

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let ticks = match TIMES_OF_DAY.iter().find(|(name, _)| word.names(name)) {
            Some((_, ticks)) if call.args.has("set") => *ticks,
            _ if call.args.has("set") && word.text.starts_with(char::is_alphabetic) => {
                return Err(unknown(word, "time", &TIMES_OF_DAY.map(|(name, _)| name)));
            }
            _ => word.ticks(0..=LONGEST)?,
        };
        Ok(Self(if call.args.has("add") { call.session.sim().time().wrapping_add(ticks) } else { ticks }))
    }
}

pub fn set_time(call: &mut Call<'_>, NewTime(time): NewTime) -> Answer {
    call.edit(Action::Time(time), format!("the time is {}", time % DAY))
}

pub fn query_time(call: &mut Call<'_>) -> Answer {
    let sim = call.session.sim();
    let (day, time, weather) = (sim.time() / DAY, sim.time() % DAY, sim.weather().kind.to_string());
    let json = json!({ "daytime": time, "day": day, "gametime": sim.tick(), "weather": weather });
    Ok(Reply::done(format!("time {time} of day {day}, tick {}, {weather}", sim.tick())).answering(json))
}

impl argument::Value for WeatherKind {
    const PLACEHOLDER: Placeholder = Placeholder::new("KIND").completed(|_| complete::all(Self::VARIANTS));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        choice(word, "weather", Self::VARIANTS)
    }
}

pub fn weather(call: &mut Call<'_>, kind: WeatherKind, length: Option<Ticks<1, LONGEST>>) -> Answer {
    let weather = length.map_or(Weather::new(kind), |Ticks(ticks)| Weather::new(kind).lasting(ticks as _));
    call.edit(Action::Weather(weather), format!("the weather is {kind}"))
}

/// The name of a game rule that exists, as it was typed.
pub struct RuleName(String);

impl argument::Value for RuleName {
    const PLACEHOLDER: Placeholder = Placeholder::new("NAME").completed(|_| complete::all(GameRules::NAMES));

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        if !GameRules::is_without_effect(word.text) {
            call.session.sim().rules().get(word.text).map_err(|_| unknown(word, "game rule", &GameRules::NAMES))?;
        }
        Ok(Self(word.text.to_owned()))
    }
}

/// The game rules as `NAME VALUE` leaves them.
pub struct NewRules(GameRules);

impl Argument for NewRules {
    const PLACEHOLDERS: &'static [Placeholder] = &[Placeholder::new("VALUE").completed(rule_values)];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        let (name, value, mut rules) = (call.args.word("NAME"), call.args.word("VALUE"), *call.session.sim().rules());
        if !GameRules::is_without_effect(name.text) {
            rules.set(name.text, value.text).map_err(|refusal| value.mistake(refusal))?;
        }
        Ok(Some(Self(rules)))
    }
}

fn rule_values(typing: &mut Typing<'_>) -> Vec<String> {
    match typing.before.last().map(|name| GameRules::default().get(name.text)) {
        Some(Ok(value)) if value.parse::<bool>().is_ok() => complete::all([true, false]),
        Some(Ok(value)) if value.parse::<RuleSet>().is_ok() => complete::all(RuleSet::VARIANTS),
        usual => complete::all(usual.and_then(Result::ok)),
    }
}

pub fn set_rule(call: &mut Call<'_>, RuleName(name): RuleName, NewRules(rules): NewRules) -> Answer {
    if GameRules::is_without_effect(&name) {
        return Ok(without_effect(&name));
    }
    call.edit(Action::Rules(rules), format!("{name} is {}", call.args.word("VALUE").text))
}

pub fn query_rules(call: &mut Call<'_>, name: Option<RuleName>) -> Answer {
    if let Some(RuleName(name)) = name.as_ref().filter(|name| GameRules::is_without_effect(&name.0)) {
        return Ok(without_effect(name));
    }
    let names = name.map_or_else(|| complete::all(GameRules::NAMES), |RuleName(name)| vec![name]);
    let rules = call.session.sim().rules();
    let values = names.iter().filter_map(|name| Some((name.as_str(), rules.get(name).ok()?))).collect_vec();
    let json: Map<_, _> = values
        .iter()
        .map(|(name, value)| ((*name).to_owned(), value.parse().unwrap_or_else(|_| Value::from(&**value))))
        .collect();
    Ok(Reply::lines(values.iter().map(|(name, value)| format!("{name} is {value}"))).answering(json.into()))
}

/// A script written for the game may set such a rule, and should go on.
fn without_effect(rule: &str) -> Reply {
    Reply::refused(format!("{rule} has no effect here: what it governs is not simulated"))
}
