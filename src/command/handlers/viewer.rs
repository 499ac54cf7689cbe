//! Commands about the viewer. Most only check their words, and leave the rest to the caller's side as an [`Effect`].

use glam::DVec3;
use itertools::Itertools;
use serde_json::json;

use super::unknown;
use crate::block::Pattern;
use crate::command::argument::{Argument, Placeholder, Value};
use crate::command::call::{Answer, Call};
use crate::command::complete;
use crate::command::reply::counted;
use crate::command::syntax::{Word, Words, is_coordinate, with_pack_hint};
use crate::command::table::{COMMANDS, Command};
use crate::command::values::{Area, DimensionName, Text};
use crate::command::{Effect, Query, Reply};
use crate::geom::{Pose, spaced};
use crate::sim::hands::Mode;
use crate::text::{Diagnostic, printable};
use crate::world::find::Wanted;

const MODES: [(&str, Mode); 4] = [
    ("creative", Mode::Instant),
    ("survival", Mode::Survival),
    ("adventure", Mode::Adventure),
    ("spectator", Mode::Spectator),
];

/// The longest thing that can be said, in characters: the game's limit.
const MAX_SAID: usize = 256;

/// Where `tp` leads: `X Y Z`, and then `YAW PITCH` or a point to face.
pub struct Destination(Pose);

impl Argument for Destination {
    const PLACEHOLDERS: &'static [Placeholder] =
        &[Placeholder::new("YAW").fitting(is_angle), Placeholder::new("PITCH").fitting(is_angle)];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        let from = call.caller.pose;
        let (yaw, pitch) = (call.args.angle("YAW", from.yaw)?, call.args.angle("PITCH", from.pitch)?);
        let pose = Pose::standing(call.args.point(from)?, 0.0, 0.0).turned(yaw, pitch);
        let target = call.args.get("X1").map(|_| call.args.point_named(["X1", "Y1", "Z1"], from)).transpose()?;
        // As in the game, it is the line from the feet that points at it.
        Ok(Some(Self(target.map_or(pose, |target| Pose { eye: pose.eye, ..Pose::looking_at(pose.feet(), target) }))))
    }
}

fn is_angle(word: &str) -> bool {
    is_coordinate(word) && !word.starts_with('^')
}

pub fn teleport(call: &mut Call<'_>, Destination(pose): Destination) -> Answer {
    call.caller.pose = pose;
    Ok(Reply::effect(Effect::Teleport(pose)))
}

pub fn teleport_across(
    call: &mut Call<'_>,
    DimensionName(name): DimensionName,
    Destination(pose): Destination,
) -> Answer {
    call.caller.pose = pose;
    Ok(Reply { effects: vec![Effect::Dimension(name), Effect::Teleport(pose)], ..Reply::default() })
}

pub struct ViewerName(String);

impl Value for ViewerName {
    const PLACEHOLDER: Placeholder = Placeholder::new("VIEWER")
        .fitting(|word| !is_coordinate(word))
        .completed(|typing| typing.around.viewers.clone());

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        Ok(Self(printable(word.unquoted()).into()))
    }
}

pub fn goto(call: &mut Call<'_>, ViewerName(name): ViewerName) -> Answer {
    let go = |dimension: &str, there| {
        Ok(Reply { effects: vec![Effect::Dimension(dimension.to_owned()), there], ..Reply::default() })
    };
    let company = &call.caller.company;
    if let Some((viewer, dimension)) = company.iter().find(|(viewer, _)| viewer.eq_ignore_ascii_case(&name)) {
        return go(dimension, Effect::GoTo(viewer.to_string()));
    }
    let players = call.session.saved_players();
    let Some(player) = players.iter().find(|player| player.name.eq_ignore_ascii_case(&name)) else {
        let names = company.iter().map(|(viewer, _)| &**viewer).chain(players.iter().map(|player| &*player.name));
        return Err(call.args.word("VIEWER").mistake(format!("nobody is called `{name}`")).suggest(&name, names));
    };
    let Pose { yaw, pitch, .. } = call.caller.pose;
    go(
        &player.dimension,
        Effect::Teleport(Pose::standing(player.pos.as_dvec3() + DVec3::new(0.5, 0.0, 0.5), yaw, pitch)),
    )
}

/// Unlike other text, it keeps its quotes.
pub struct Speech(String);

impl Value for Speech {
    const PLACEHOLDER: Placeholder = Text::PLACEHOLDER;

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        if word.text.chars().nth(MAX_SAID).is_some() {
            return Err(word.mistake(format!("this is over {MAX_SAID} characters, the limit")));
        }
        Ok(Self(printable(word.text).into()))
    }
}

pub fn say(_: &mut Call<'_>, Speech(text): Speech) -> Answer {
    Ok(Reply::effect(Effect::Say(text)))
}

/// A game mode, and the game's name for it.
pub struct GameMode(&'static str, Mode);

impl Value for GameMode {
    const PLACEHOLDER: Placeholder = Placeholder::new("MODE").completed(|_| complete::all(MODES.map(|(name, _)| name)));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let found =
            MODES.iter().find(|(name, mode)| word.names(name) || (word.is("instant") && *mode == Mode::Instant));
        let (name, mode) = found.ok_or_else(|| unknown(word, "game mode", &MODES.map(|(name, _)| name)))?;
        Ok(Self(name, *mode))
    }
}

pub fn gamemode(call: &mut Call<'_>, GameMode(name, mode): GameMode) -> Answer {
    call.caller.mode = mode;
    Ok(Reply { effects: vec![Effect::GameMode(mode)], ..Reply::done(format!("{name} mode")) })
}

/// A pattern as `find` takes it, with wildcards.
pub struct Sought(String);

impl Value for Sought {
    const PLACEHOLDER: Placeholder = <Pattern as Value>::PLACEHOLDER;

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        Wanted::parse(word.text, call.session.registry())
            .map_err(|error| with_pack_hint(error).at(word.line, word.start))?;
        Ok(Self(printable(word.text).into()))
    }
}

pub fn find(_: &mut Call<'_>, Sought(block): Sought, with: Option<Text>) -> Answer {
    Ok(Reply::effect(Effect::Find(Query::Blocks { block, with: with.map(|Text(text)| text) })))
}

impl Value for Vec<Pattern> {
    const PLACEHOLDER: Placeholder = Placeholder::new("PATTERN...").described("a block").completed(complete::blocks);

    fn parse(rest: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let wanted =
            Words::split_from(rest.line, rest.start).all.into_iter().map(|word| word.wanted(call.session.registry()));
        wanted.map_ok(|wanted| wanted.patterns).flatten_ok().try_collect()
    }
}

pub fn only(_: &mut Call<'_>, patterns: Option<Vec<Pattern>>) -> Answer {
    Ok(Reply::effect(Effect::Only(patterns.unwrap_or_default())))
}

pub fn select(call: &mut Call<'_>, area: Option<Area>) -> Answer {
    call.caller.workspace.selection = area.map(|Area(area)| area);
    call.caller.workspace.anchor =
        call.args.get("X1").and_then(|_| call.args.corner(["X1", "Y1", "Z1"], call.caller.pose).ok());
    Ok(Reply::done(match call.caller.workspace.selection {
        Some(area) => {
            format!("selected {} to {}: {}", spaced(area.min), spaced(area.max), counted(area.volume(), "cell"))
        }
        None => "selected nothing".to_owned(),
    }))
}

pub fn dimension(_: &mut Call<'_>, DimensionName(name): DimensionName) -> Answer {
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

/// The rows of the table that begin with one word.
pub struct Forms(Vec<&'static Command>);

impl Value for Forms {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("COMMAND").completed(|_| complete::all(COMMANDS.iter().flat_map(names)));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let forms = COMMANDS.iter().filter(|command| names(command).any(|name| word.is(name))).collect_vec();
        if forms.is_empty() {
            return Err(unknown(word, "command", &COMMANDS.iter().flat_map(names).unique().collect_vec()));
        }
        Ok(Self(forms))
    }
}

fn names(command: &Command) -> impl Iterator<Item = &'static str> + use<> {
    command.usage.split(' ').next().unwrap_or_default().split('|')
}

pub fn help(_: &mut Call<'_>, asked: Option<Forms>) -> Answer {
    let commands = asked.as_ref().map_or_else(|| COMMANDS.iter().collect(), |Forms(forms)| forms.clone());
    let json =
        commands.iter().map(|command| json!({ "usage": command.usage, "summary": command.summary })).collect_vec();
    let lines = if asked.is_some() {
        commands.iter().flat_map(|command| [command.usage.to_owned(), format!("    {}", command.summary)]).collect()
    } else {
        let topic = |commands: &[Command]| {
            let names = commands.iter().filter_map(|command| names(command).next()).unique().join(" ");
            format!("{:<9} {names}", commands[0].topic)
        };
        let topics = COMMANDS.chunk_by(|a, b| a.topic == b.topic).map(topic);
        topics.chain(["`help COMMAND` tells how to write one".to_owned()]).collect_vec()
    };
    Ok(Reply::lines(lines).answering(json!({ "commands": json })))
}

pub fn quit(_: &mut Call<'_>) -> Answer {
    Ok(Reply::effect(Effect::Quit))
}
