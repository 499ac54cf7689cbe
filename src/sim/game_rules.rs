//! The settings that `gamerule` changes, under the game's old and new names.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::block::{RuleSet, short};
use crate::text::{nearest, printable};

/// At this speed every cell of a section is rolled once a tick, on average.
pub(super) const FASTEST_RANDOM_TICKS: u32 = 65_536;
const DEEPEST_SNOW: u32 = 8;

/// The game's other rules, which govern things that do not exist here.
const WITHOUT_EFFECT: &str = include_str!("../../data/game_rules.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct GameRules {
    /// Ours, not the game's. A world file from before there were two has `materials`.
    pub rule_set: RuleSet,
    pub random_tick_speed: u32,
    pub do_daylight_cycle: bool,
    pub do_weather_cycle: bool,
    pub do_fire_tick: bool,
    /// Fire stands still further than this from every player. `None` is no limit.
    pub fire_radius: Option<u32>,
    pub do_mob_spawning: bool,
    pub spawn_monsters: bool,
    pub do_tile_drops: bool,
    pub do_entity_drops: bool,
    pub do_vines_spread: bool,
    pub tnt_explodes: bool,
    /// Whether a blast destroys some of the drops of the blocks that it breaks.
    pub tnt_explosion_drop_decay: bool,
    pub water_source_conversion: bool,
    pub lava_source_conversion: bool,
    /// In layers.
    pub snow_accumulation_height: u32,
}

/// The game's.
impl Default for GameRules {
    fn default() -> Self {
        Self { random_tick_speed: 3, do_weather_cycle: true, do_mob_spawning: true, ..Self::still() }
    }
}

/// Where a rule's value is kept.
enum Setting<'a> {
    Switch(&'a mut bool),
    /// With its highest value.
    Number(&'a mut u32, u32),
    /// The game's newer form of `doFireTick`: 0 is off, and -1 is on everywhere.
    FireRadius,
    RuleSet,
}

impl GameRules {
    /// Each rule's name until 1.21.10, or its only name.
    pub const NAMES: [&str; 16] = [
        "ruleSet",
        "randomTickSpeed",
        "doDaylightCycle",
        "doWeatherCycle",
        "doFireTick",
        "fire_spread_radius_around_player",
        "doMobSpawning",
        "spawnMonsters",
        "doTileDrops",
        "doEntityDrops",
        "doVinesSpread",
        "tntExplodes",
        "tntExplosionDropDecay",
        "waterSourceConversion",
        "lavaSourceConversion",
        "snowAccumulationHeight",
    ];

    /// The void's: no block changes by itself.
    pub const fn still() -> Self {
        Self {
            rule_set: RuleSet::Materials,
            random_tick_speed: 0,
            do_daylight_cycle: true,
            do_weather_cycle: false,
            do_fire_tick: true,
            fire_radius: None,
            do_mob_spawning: false,
            spawn_monsters: true,
            do_tile_drops: true,
            do_entity_drops: true,
            do_vines_spread: true,
            tnt_explodes: true,
            tnt_explosion_drop_decay: false,
            water_source_conversion: true,
            lava_source_conversion: false,
            snow_accumulation_height: 1,
        }
    }

    /// The rules of a save that lists these names and values, and a warning for each value that could not be taken.
    ///
    /// Spawning and the weather cycle stay off, since creatures and weather that the save never had would pass for
    /// its own. Names that we do not know belong to mods or to other editions.
    pub fn of_save<'a>(listed: impl IntoIterator<Item = (&'a str, &'a str)>) -> (Self, Vec<String>) {
        let (mut rules, mut warnings) = (Self { rule_set: RuleSet::Java, ..Self::default() }, Vec::new());
        for (name, value) in listed {
            match (rules.setting(name), value.trim().parse::<i64>()) {
                (Err(_), _) => {}
                // Newer saves keep a switch as a byte.
                (Ok(Setting::Switch(switch)), Ok(byte)) => *switch = byte != 0,
                (Ok(Setting::Number(number, most)), Ok(wanted)) => {
                    *number = wanted.clamp(0, most.into()) as u32;
                    if wanted > most.into() {
                        warnings.push(format!("the save's {} is {wanted}; {most} is used", printable(name)));
                    }
                }
                _ => warnings.extend(rules.set(name, value.trim()).err().map(|why| format!("in the save, {why}"))),
            }
        }
        (Self { do_mob_spawning: false, do_weather_cycle: false, ..rules }, warnings)
    }

    /// Whether the game has a rule of this name that governs nothing here, such as `keepInventory`.
    pub fn is_without_effect(name: &str) -> bool {
        let names = WITHOUT_EFFECT.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        names.map(folded).any(|known| known == folded(name))
    }

    pub fn get(&self, name: &str) -> Result<String, Refusal> {
        Ok(match self.clone().setting(name)? {
            Setting::Switch(switch) => switch.to_string(),
            Setting::Number(number, _) => number.to_string(),
            Setting::RuleSet => self.rule_set.to_string(),
            Setting::FireRadius if !self.do_fire_tick => "0".to_owned(),
            Setting::FireRadius => self.fire_radius.map_or(-1, i64::from).to_string(),
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let wants = |what: &str| Refusal::new(format!("{} takes {what}, not `{}`", printable(name), printable(value)));
        match self.setting(name)? {
            Setting::Switch(switch) => {
                *switch = value.to_ascii_lowercase().parse().map_err(|_| wants("true or false"))?;
            }
            Setting::Number(number, most) => {
                let wanted = value.parse().ok().filter(|&wanted| wanted <= most);
                *number = wanted.ok_or_else(|| wants(&format!("a number from 0 to {most}")))?;
            }
            Setting::RuleSet => self.rule_set = value.parse().map_err(|_| wants("java or materials"))?,
            Setting::FireRadius => {
                let radius = value.parse::<i32>().ok().filter(|&radius| radius >= -1);
                let radius = radius.ok_or_else(|| wants("a distance in blocks, or -1 for no limit"))?;
                self.do_fire_tick = radius != 0;
                self.fire_radius = u32::try_from(radius).ok().filter(|&radius| radius > 0);
            }
        }
        Ok(())
    }

    fn setting(&mut self, name: &str) -> Result<Setting<'_>, Refusal> {
        use Setting::{FireRadius, Number, Switch};
        Ok(match folded(name).as_str() {
            "ruleset" => Setting::RuleSet,
            "randomtickspeed" => Number(&mut self.random_tick_speed, FASTEST_RANDOM_TICKS),
            "dodaylightcycle" | "advancetime" => Switch(&mut self.do_daylight_cycle),
            "doweathercycle" | "advanceweather" => Switch(&mut self.do_weather_cycle),
            "dofiretick" => Switch(&mut self.do_fire_tick),
            "firespreadradiusaroundplayer" => FireRadius,
            "domobspawning" | "spawnmobs" => Switch(&mut self.do_mob_spawning),
            "spawnmonsters" => Switch(&mut self.spawn_monsters),
            "dotiledrops" | "blockdrops" => Switch(&mut self.do_tile_drops),
            "doentitydrops" | "entitydrops" => Switch(&mut self.do_entity_drops),
            "dovinesspread" | "spreadvines" => Switch(&mut self.do_vines_spread),
            "tntexplodes" => Switch(&mut self.tnt_explodes),
            "tntexplosiondropdecay" => Switch(&mut self.tnt_explosion_drop_decay),
            "watersourceconversion" => Switch(&mut self.water_source_conversion),
            "lavasourceconversion" => Switch(&mut self.lava_source_conversion),
            "snowaccumulationheight" | "maxsnowaccumulationheight" => {
                Number(&mut self.snow_accumulation_height, DEEPEST_SNOW)
            }
            _ => {
                let hint = nearest(name, Self::NAMES).map(|name| format!("; did you mean {name}?")).unwrap_or_default();
                return Err(Refusal::new(format!("there is no game rule `{}`{hint}", printable(name))));
            }
        })
    }
}

/// A name without its namespace, case or underscores, in which most old and new names are the same.
fn folded(name: &str) -> String {
    short(&name.to_ascii_lowercase()).replace('_', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_sets_its_own_rule() {
        for name in GameRules::NAMES.iter().filter(|name| !matches!(**name, "doFireTick" | "ruleSet")) {
            let mut rules = GameRules::default();
            let other = rules.get(name).unwrap().parse().map_or("7".to_owned(), |on: bool| (!on).to_string());
            rules.set(name, &other).unwrap();
            let changed = GameRules::NAMES.iter().filter(|name| rules.get(name) != GameRules::default().get(name));
            assert_eq!(changed.collect::<Vec<_>>(), [name]);
            assert!(!GameRules::is_without_effect(name));
        }
    }

    #[test]
    fn newer_names_work_and_bad_values_are_named() {
        let mut rules = GameRules::still();
        rules.set("minecraft:random_tick_speed", "9").unwrap();
        assert_eq!(rules.random_tick_speed, 9);
        let refusal = rules.set("randomTickSpeed", "-1").unwrap_err();
        assert_eq!(refusal.to_string(), "randomTickSpeed takes a number from 0 to 65536, not `-1`");
    }

    #[test]
    fn a_fire_radius_of_zero_is_the_old_switch() {
        let mut rules = GameRules::default();
        rules.set("minecraft:fire_spread_radius_around_player", "0").unwrap();
        assert_eq!(rules.get("doFireTick").unwrap(), "false");
        rules.set("doFireTick", "true").unwrap();
        assert_eq!(rules.get("fire_spread_radius_around_player").unwrap(), "-1");
    }

    #[test]
    fn a_saves_rules_are_taken_in_every_form_and_the_unusable_ones_are_named() {
        let (rules, warnings) = GameRules::of_save([
            ("doFireTick", "false"),
            ("minecraft:block_drops", "0"),
            ("randomTickSpeed", "100000"),
            ("doMobSpawning", "true"),
            ("tntExplodes", "maybe"),
            ("mymod:gravity", "2"),
        ]);
        assert!(!rules.do_fire_tick && !rules.do_tile_drops && !rules.do_mob_spawning && rules.tnt_explodes);
        assert_eq!(rules.random_tick_speed, 65_536);
        assert_eq!(
            warnings,
            [
                "the save's randomTickSpeed is 100000; 65536 is used",
                "in the save, tntExplodes takes true or false, not `maybe`"
            ]
        );
    }
}
