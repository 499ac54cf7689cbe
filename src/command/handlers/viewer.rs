//! Commands about the viewer. Most only check their words, and leave the rest to the caller's side as an [`Effect`].

use itertools::Itertools;
use serde_json::json;

use super::unknown;
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::syntax::{Slot, Words, with_pack_hint};
use crate::command::table::{COMMANDS, Command};
use crate::command::{Effect, Query, Reply};
use crate::geom::{Pose, spaced};
use crate::sim::hands::Mode;
use crate::text::{Diagnostic, printable};
use crate::world::find::Wanted;

pub const MODES: [(&str, Mode); 4] = [
    ("creative", Mode::Instant),
    ("survival", Mode::Survival),
    ("adventure", Mode::Adventure),
    ("spectator", Mode::Spectator),
];

/// The longest thing that can be said, in characters: the game's limit.
const MAX_SAID: usize = 256;

pub fn teleport(call: &mut Call<'_>) -> Answer {
    Ok(Reply::effect(Effect::Teleport(move_caller(call)?)))
}

pub fn teleport_across(call: &mut Call<'_>) -> Answer {
    let mut effects = dimension(call)?.effects;
    effects.retain(|effect| !matches!(effect, Effect::Dimension(name) if *name == call.session.dimension().name));
    if !effects.is_empty() && !call.caller.may_edit {
        let word = call.args.word("DIMENSION");
        return Err(word.mistake("all viewers share one dimension, and guests cannot change it"));
    }
    effects.push(Effect::Teleport(move_caller(call)?));
    Ok(Reply { effects, ..Reply::default() })
}

fn move_caller(call: &mut Call<'_>) -> Result<Pose, Diagnostic> {
    let from = call.caller.pose;
    let (yaw, pitch) = (call.args.angle("YAW", from.yaw)?, call.args.angle("PITCH", from.pitch)?);
    let pose = Pose::standing(call.args.point(from)?, 0.0, 0.0).turned(yaw, pitch);
    let target = call.args.get("X1").map(|_| call.args.point_named(["X1", "Y1", "Z1"], from)).transpose()?;
    // As in the game, it is the line from the feet that points at it.
    call.caller.pose = target.map_or(pose, |target| Pose { eye: pose.eye, ..Pose::looking_at(pose.feet(), target) });
    Ok(call.caller.pose)
}

pub fn goto(call: &mut Call<'_>) -> Answer {
    Ok(Reply::effect(Effect::GoTo(printable(call.args.word("VIEWER").unquoted()).into())))
}

pub fn say(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("TEXT");
    if word.text.chars().nth(MAX_SAID).is_some() {
        return Err(word.mistake(format!("this is over {MAX_SAID} characters, the limit")));
    }
    Ok(Reply::effect(Effect::Say(printable(word.text).into())))
}

pub fn gamemode(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("MODE");
    let found = MODES.iter().find(|(name, mode)| word.names(name) || (word.is("instant") && *mode == Mode::Instant));
    let (name, mode) = found.ok_or_else(|| unknown(word, "game mode", &MODES.map(|(name, _)| name)))?;
    call.caller.mode = *mode;
    Ok(Reply { effects: vec![Effect::GameMode(*mode)], ..Reply::done(format!("{name} mode")) })
}

pub fn find(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("PATTERN");
    Wanted::parse(word.text, call.session.registry())
        .map_err(|error| with_pack_hint(error).at(word.line, word.start))?;
    let with = call.args.get("TEXT").map(|text| printable(text.unquoted()).into());
    Ok(Reply::effect(Effect::Find(Query { block: printable(word.text).into(), with })))
}

pub fn only(call: &mut Call<'_>) -> Answer {
    let words = call.args.get("PATTERN...").map(|rest| Words::split_from(rest.line, rest.start).all);
    let wanted = words.into_iter().flatten().map(|word| word.wanted(call.session.registry()));
    Ok(Reply::effect(Effect::Only(wanted.map_ok(|wanted| wanted.patterns).flatten_ok().try_collect()?)))
}

pub fn select(call: &mut Call<'_>) -> Answer {
    call.caller.selection = call.area()?;
    Ok(Reply::done(match call.caller.selection {
        Some(area) => {
            format!("selected {} to {}: {}", spaced(area.min), spaced(area.max), counted(area.volume(), "cell"))
        }
        None => "selected nothing".to_owned(),
    }))
}

pub fn dimension(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("DIMENSION");
    let name = call.session.dimension_named(word.unquoted()).map_err(|error| word.mistake(error))?;
    Ok(Reply::effect(Effect::Dimension(name)))
}

pub fn dimensions(call: &mut Call<'_>) -> Answer {
    let (open, all) = (&call.session.dimension().name, call.session.dimensions());
    let lines = all.iter().map(|name| format!("{name}{}", if name == open { " (open)" } else { "" }));
    Ok(Reply::lines(lines).answering(json!({ "dimension": open, "dimensions": all })))
}

pub fn seed(call: &mut Call<'_>) -> Answer {
    let seed = call.session.seed().ok_or_else(|| Diagnostic::new("halfblock did not generate this world"))?;
    Ok(Reply::done(format!("seed {seed}")).answering(json!({ "seed": seed })))
}

pub fn help(call: &mut Call<'_>) -> Answer {
    let names = |command: &Command| Slot(command.usage.split(' ').next().unwrap_or_default()).keywords();
    let asked = call.args.get("COMMAND");
    let is_asked = |command: &&Command| asked.is_none_or(|word| names(command).any(|name| word.is(name)));
    let commands = COMMANDS.iter().filter(is_asked).collect_vec();
    let json =
        commands.iter().map(|command| json!({ "usage": command.usage, "summary": command.summary })).collect_vec();
    let lines = match asked {
        Some(word) if commands.is_empty() => {
            return Err(unknown(word, "command", &COMMANDS.iter().flat_map(names).unique().collect_vec()));
        }
        Some(_) => {
            commands.iter().flat_map(|command| [command.usage.to_owned(), format!("    {}", command.summary)]).collect()
        }
        None => {
            let topic = |commands: &[Command]| {
                let names = commands.iter().filter_map(|command| names(command).next()).unique().join(" ");
                format!("{:<9} {names}", commands[0].topic)
            };
            let topics = COMMANDS.chunk_by(|a, b| a.topic == b.topic).map(topic);
            topics.chain(["`help COMMAND` tells how to write one".to_owned()]).collect_vec()
        }
    };
    Ok(Reply::lines(lines).answering(json!({ "commands": json })))
}

pub fn quit(_: &mut Call<'_>) -> Answer {
    Ok(Reply::effect(Effect::Quit))
}
