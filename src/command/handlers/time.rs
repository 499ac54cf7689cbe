//! Time and the settings of the world: `tick`, `time`, `weather` and `gamerule`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::{choice, unknown};
use crate::command::Reply;
use crate::command::call::{Answer, Call, Setting};
use crate::command::reply::counted;
use crate::geom::spaced;
use crate::session::Clock;
use crate::sim::nature::{Weather, WeatherKind};
use crate::sim::{Action, GameRules, Paste};
use crate::text::Diagnostic;
use crate::world::{DAY, PendingTick};

/// The most ticks that one `tick step` runs: a hundred days in the game.
pub const MAX_STEPS: u64 = 2_400_000;
pub const TIMES_OF_DAY: [(&str, u64); 4] = [("day", 1000), ("noon", 6000), ("night", 13_000), ("midnight", 18_000)];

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

pub fn step(call: &mut Call<'_>) -> Answer {
    let steps = call.args.get("N").map_or(Ok(1), |word| word.ticks(0..=MAX_STEPS))?;
    let is_awaited = call.session.is_live() && matches!(call.setting, Setting::Console);
    if is_awaited && call.args.has("step") {
        call.session.clock_mut().stop();
    }
    let started = Instant::now();
    for left in (1..=steps).rev() {
        if is_awaited && started.elapsed() > PATIENCE {
            call.session.clock_mut().owed = left;
            return Ok(Reply::done(format!("running {}; `tick freeze` stops", counted(steps, "tick"))));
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

pub fn rate(call: &mut Call<'_>) -> Answer {
    let rate = call.args.word("N").number(Clock::RATES)?;
    call.session.clock_mut().rate = rate;
    Ok(Reply::done(format!("{rate} ticks a second")))
}

pub fn back(call: &mut Call<'_>) -> Answer {
    let ticks = call.args.get("N").map_or(Ok(1), |word| word.ticks(0..=LONGEST))?;
    let tick = call.session.sim().tick().checked_sub(ticks);
    seek(call, tick)
}

pub fn goto(call: &mut Call<'_>) -> Answer {
    let tick = call.args.word("N").count(0..=u64::MAX)?;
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

pub fn schedule(call: &mut Call<'_>) -> Answer {
    let delay = call.args.word("N").ticks(0..=LONGEST)?;
    let priority = call.args.get("PRIORITY").map_or(Ok(0.0), |word| word.number(-3.0..=3.0))?.round() as i32;
    let (pos, is_fluid) = (call.existing_cell()?, call.args.has("fluid"));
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

pub fn set_time(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("T");
    let ticks = match TIMES_OF_DAY.iter().find(|(name, _)| word.names(name)) {
        Some((_, ticks)) if call.args.has("set") => *ticks,
        _ => word.ticks(0..=LONGEST).map_err(|error| error.suggest(word.text, TIMES_OF_DAY.map(|(name, _)| name)))?,
    };
    let time = if call.args.has("add") { call.session.sim().time().wrapping_add(ticks) } else { ticks };
    call.edit(Action::Time(time), format!("the time is {}", time % DAY))
}

pub fn query_time(call: &mut Call<'_>) -> Answer {
    let sim = call.session.sim();
    let (day, time, weather) = (sim.time() / DAY, sim.time() % DAY, sim.weather().kind.to_string());
    let json = json!({ "daytime": time, "day": day, "gametime": sim.tick(), "weather": weather });
    Ok(Reply::done(format!("time {time} of day {day}, tick {}, {weather}", sim.tick())).answering(json))
}

pub fn weather(call: &mut Call<'_>) -> Answer {
    let kind: WeatherKind = choice(call.args.word("KIND"), "weather", WeatherKind::VARIANTS)?;
    let weather = match call.args.get("N") {
        Some(word) => Weather::new(kind).lasting(word.ticks(1..=LONGEST)? as _),
        None => Weather::new(kind),
    };
    call.edit(Action::Weather(weather), format!("the weather is {kind}"))
}

pub fn set_rule(call: &mut Call<'_>) -> Answer {
    let (name, value, mut rules) = (call.args.word("NAME"), call.args.word("VALUE"), *call.session.sim().rules());
    if GameRules::is_without_effect(name.text) {
        return Ok(without_effect(name.text));
    }
    rules.get(name.text).map_err(|_| unknown(name, "game rule", &GameRules::NAMES))?;
    rules.set(name.text, value.text).map_err(|refusal| value.mistake(refusal))?;
    call.edit(Action::Rules(rules), format!("{} is {}", name.text, value.text))
}

pub fn query_rules(call: &mut Call<'_>) -> Answer {
    let rules = call.session.sim().rules();
    let values = match call.args.get("NAME") {
        Some(name) if GameRules::is_without_effect(name.text) => return Ok(without_effect(name.text)),
        Some(name) => {
            vec![(name.text, rules.get(name.text).map_err(|_| unknown(name, "game rule", &GameRules::NAMES))?)]
        }
        None => GameRules::NAMES.iter().filter_map(|&name| Some((name, rules.get(name).ok()?))).collect_vec(),
    };
    let json: Map<_, _> =
        values.iter().map(|(name, value)| ((*name).to_owned(), value.parse().unwrap_or(Value::Null))).collect();
    Ok(Reply::lines(values.iter().map(|(name, value)| format!("{name} is {value}"))).answering(json.into()))
}

/// A script written for the game may set such a rule, and should go on.
fn without_effect(rule: &str) -> Reply {
    Reply::refused(format!("{rule} has no effect here: what it governs is not simulated"))
}
