//! All that is known of one cell, and what the rules would do to it.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::block::{Behaviour, BlockState, Coverage, LookSource, Registry, RuleSet, Tag};
use crate::geom::{BlockPos, Direction};
use crate::material::{Material, PushReaction};
use crate::sim::hands::{self, Held};
use crate::sim::nature::{self, Verdict};
use crate::sim::{Push, Reason, Rule, Simulation};

/// How rules speak of a cell. Of the inspected one, "it" is enough.
const NAMING: Reason = Rule("").because("the {block} at {pos}");

#[derive(Clone, Debug, Serialize)]
pub struct Details {
    #[serde(skip)]
    coverage: Coverage,
    behaviour: Behaviour,
    model: String,
    model_flags: Vec<&'static str>,
    /// `definition`, `guess`, or the file that chose its models.
    look: LookSource,
    #[serde(rename = "material_flags")]
    material: Material,
    /// Where the block departs from its material.
    overrides: Vec<Override>,
    hardness: f32,
    light: Lighting,
    power: u8,
    liquid: Option<Liquid>,
    pending_ticks: Vec<Pending>,
    defined_at: Option<String>,
    /// By `push`, `water`, `lava`, `spawn`, `replace`, `hand`, `build` and, for a piston, `stroke`.
    predictions: IndexMap<&'static str, Prediction>,
    /// What yields its drops.
    harvested_by: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Override {
    flag: &'static str,
    material: String,
    block: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Lighting {
    sky: u8,
    block: u8,
    /// What falls on it, since there is none inside an opaque block.
    sky_above: u8,
    block_above: u8,
    emission: u8,
    opacity: u8,
}

#[derive(Clone, Debug, Serialize)]
struct Liquid {
    name: String,
    level: u8,
}

#[derive(Clone, Debug, Serialize)]
struct Pending {
    target: String,
    delay: i64,
    priority: i8,
}

/// The answer of a rule that was asked without being run.
#[derive(Clone, Debug, Serialize)]
struct Prediction {
    holds: bool,
    /// The flag that decides.
    flag: &'static str,
    text: String,
    /// Both answers, that of the rule set in force first, if they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    by_rule_set: Option<IndexMap<RuleSet, bool>>,
}

impl Prediction {
    fn of(verdict: &Verdict, registry: &Registry) -> Self {
        Self { holds: verdict.holds, flag: verdict.flag, text: verdict.reason.text(registry), by_rule_set: None }
    }
}

impl Details {
    /// A cell with no chunk is described as air.
    pub fn of(sim: &Simulation, pos: BlockPos) -> Self {
        let (world, registry) = (sim.world(), sim.registry());
        let state = &registry[world.block(pos).unwrap_or_default()];
        let (flags, light) = (state.shape.flags, world.light(pos).unwrap_or_default());
        let flags = [
            ("transparent", flags.transparent),
            ("cube", flags.cube),
            ("glass", flags.glass),
            ("translucent", flags.translucent),
        ];
        let above = world.light(pos + Direction::Up).unwrap_or_default();
        let short_name = |state| registry[state].block.short_name().to_owned();
        let pending = sim.pending_ticks(pos).into_iter();
        let harvesters = Held::all().filter(|held| hands::harvests(pos, state, *held, sim.rules().rule_set).holds);
        Self {
            coverage: state.block.coverage(),
            behaviour: state.block.behaviour,
            model: state.shape.model.to_string(),
            model_flags: flags.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect(),
            look: state.look.source.clone(),
            material: (*state.material).clone(),
            overrides: overrides(state),
            hardness: state.block.hardness,
            light: Lighting {
                sky_above: above.sky(),
                block_above: above.block(),
                sky: light.sky(),
                block: light.block(),
                emission: state.emission,
                opacity: state.opacity,
            },
            power: sim.power(pos),
            liquid: state.fluid.map(|fluid| Liquid { name: short_name(fluid.kind), level: fluid.level }),
            pending_ticks: pending
                .map(|tick| Pending { target: short_name(tick.target), delay: tick.delay, priority: tick.priority })
                .collect(),
            defined_at: state.block.defined_at.as_ref().map(ToString::to_string),
            predictions: predictions(sim, pos, state),
            harvested_by: harvesters.map(|held| held.to_string()).collect(),
        }
    }

    /// Labelled lines for people. They may hold text from a world or a pack.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { material, light, .. } = self;
        let flags = |wanted| material.flags().into_iter().filter(|flag| flag.1 == wanted).map(|flag| flag.0).join(" ");
        let mut rows = vec![(
            "material",
            format!("{}; map colour {}; push {}", material.name, material.color.name, material.push_reaction),
        )];
        rows.extend(self.overrides.iter().map(|Override { flag, material, block }| {
            ("override", format!("{flag}: {block}, where its material says {material}"))
        }));
        rows.push(("behaviour", self.behaviour_text()));
        rows.push(("light", light.text()));
        rows.push(("power", self.power.to_string()));
        rows.extend(self.liquid.as_ref().map(|liquid| ("liquid", liquid.text())));
        rows.extend(self.pending_ticks.iter().map(|Pending { target, delay, priority }| {
            ("pending", format!("{target} in {delay} ticks, priority {priority}"))
        }));
        let yes_or_no = |holds: bool| if holds { "yes" } else { "no" };
        for (key, Prediction { holds, flag, text, by_rule_set }) in &self.predictions {
            rows.push((question(key), format!("{}: {text} [{flag}]", yes_or_no(*holds))));
            let answers =
                by_rule_set.iter().flatten().map(|(rules, holds)| format!("{rules} says {}", yes_or_no(*holds)));
            rows.extend(by_rule_set.as_ref().map(|_| ("", format!("rule sets differ: {}", answers.format(", ")))));
        }
        rows.push(("tools", self.tools_text()));
        rows.extend([("is", flags(true)), ("is not", flags(false))]);
        rows.push(("model", format!("{} ({})", self.model, self.model_flags.join(", "))));
        rows.extend(self.look_text().map(|text| ("look", text)));
        rows.extend(self.defined_at.clone().map(|place| ("defined", place)));
        rows.push(("", format!("its material at {}", material.defined_at)));
        rows
    }

    fn behaviour_text(&self) -> String {
        match self.coverage {
            Coverage::Unknown => "unknown: no definition names it".to_owned(),
            Coverage::Inert => "inert: what it does in the game is not simulated".to_owned(),
            Coverage::Simulated => format!("{}, simulated", self.behaviour),
        }
    }

    fn look_text(&self) -> Option<String> {
        match &self.look {
            LookSource::Definition => None,
            LookSource::File(file) => Some(format!("from {}", crate::text::printable(file))),
            LookSource::Guess => Some("a guess, from its name and properties".to_owned()),
        }
    }

    fn tools_text(&self) -> String {
        let which = match self.harvested_by.len() {
            _ if self.hardness < 0.0 => return "none breaks it".to_owned(),
            0 => "none".to_owned(),
            count if count == Held::all().count() => "any".to_owned(),
            _ => self.harvested_by.join(", "),
        };
        format!("{which}; hardness {}", self.hardness)
    }
}

impl Lighting {
    fn text(self) -> String {
        let Self { sky, block, sky_above, block_above, emission, opacity } = self;
        let level = match opacity {
            15.. => format!("above it, sky {sky_above}, block {block_above}"),
            _ => format!("sky {sky}, block {block}"),
        };
        format!("{level}; gives {emission}, takes {opacity}")
    }
}

impl Liquid {
    fn text(&self) -> String {
        match self.level {
            0 => format!("{}, a source", self.name),
            level @ 1..8 => format!("{}, flowing at level {level}", self.name),
            level => format!("{}, falling (level {level})", self.name),
        }
    }
}

fn question(key: &str) -> &'static str {
    match key {
        "push" => "pushed?",
        "stroke" => "moves?",
        "water" => "flooded?",
        "lava" => "ignited?",
        "spawn" => "spawn on?",
        "build" => "build on?",
        "replace" => "replaced?",
        _ => "by hand?",
    }
}

fn overrides(state: &BlockState) -> Vec<Override> {
    let material = &state.material;
    let lets_liquid_in =
        state.block.has(Tag::WashedAway) || (material.lets_water_through() && !state.block.has(Tag::HoldsLiquid));
    let pairs = [
        ("push_reaction", material.push_reaction.to_string(), state.push_reaction.to_string()),
        ("opacity", if material.blocks_light { 15 } else { 0 }.to_string(), state.opacity.to_string()),
        ("lets_water_through", material.lets_water_through().to_string(), lets_liquid_in.to_string()),
        ("conducts", material.solid_blocking().to_string(), state.conducts.to_string()),
        ("blocks_motion", material.blocks_motion.to_string(), (!state.shape.colliders.is_empty()).to_string()),
    ];
    let differing = pairs.into_iter().filter(|(_, material, block)| material != block);
    differing.map(|(flag, material, block)| Override { flag, material, block }).collect()
}

fn predictions(sim: &Simulation, pos: BlockPos, state: &BlockState) -> IndexMap<&'static str, Prediction> {
    let registry = sim.registry();
    let ask = |rules| {
        [
            ("water", nature::liquid_enters(pos, state, rules)),
            ("lava", nature::lava_ignites(pos, state, rules)),
            ("spawn", nature::spawn_ok(sim.world(), registry, pos + Direction::Up)),
            ("replace", hands::replaceable(pos, state, rules)),
            ("hand", hands::harvests(pos, state, Held::default(), rules)),
            ("build", hands::foundation(pos, state, rules)),
        ]
    };
    let rules = sim.rules().rule_set;
    let verdicts = ask(rules).into_iter().zip(ask(rules.other())).map(|((key, verdict), (_, other))| {
        let by_rule_set =
            (verdict.holds != other.holds).then(|| [(rules, verdict.holds), (rules.other(), other.holds)].into());
        (key, Prediction { by_rule_set, ..Prediction::of(&verdict, registry) })
    });
    let stroke = sim.push(pos).map(|stroke| {
        let text = match &stroke {
            Ok(Push { moved, broken }) => format!("its next stroke moves {} and breaks {}", moved.len(), broken.len()),
            Err(reason) => reason.text(registry),
        };
        ("stroke", Prediction { holds: stroke.is_ok(), flag: "push_reaction", text, by_rule_set: None })
    });
    let itself = NAMING.at(pos).block(state.id).text(registry);
    let all = stroke.into_iter().chain([("push", push(sim, pos, state))]).chain(verdicts);
    all.map(|(key, prediction)| (key, Prediction { text: prediction.text.replace(&itself, "it"), ..prediction }))
        .collect()
}

/// Tries a push each way, since what stands behind the block can stop it too.
fn push(sim: &Simulation, pos: BlockPos, state: &BlockState) -> Prediction {
    let tries = Direction::ALL.map(|toward| (toward, sim.would_push(pos, toward)));
    let moving = tries.iter().filter(|(_, push)| push.as_ref().is_ok_and(|push| push.moved.contains(&pos)));
    let ways = moving.map(|(toward, _)| toward).collect_vec();
    let refusal = tries.iter().find_map(|(_, push)| push.as_ref().err());
    let text = match (ways.len(), refusal) {
        (6, _) => "it moves, whichever way".to_owned(),
        (1.., _) => format!("it moves {}; the other ways are blocked", ways.iter().join(", ")),
        _ if state.is_air() => "there is nothing to move".to_owned(),
        (_, Some(reason)) if state.push_reaction != PushReaction::Destroy => reason.text(sim.registry()),
        _ => "it breaks instead".to_owned(),
    };
    Prediction { holds: !ways.is_empty(), flag: "push_reaction", text, by_rule_set: None }
}
