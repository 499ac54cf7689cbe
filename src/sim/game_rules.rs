//! The switches that `gamerule` sets.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::block::short;
use crate::text::{nearest, printable};

/// At this speed every cell of a section is rolled once a tick, on average.
pub(super) const FASTEST_RANDOM_TICKS: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct GameRules {
    pub random_tick_speed: u32,
    pub do_daylight_cycle: bool,
    pub do_weather_cycle: bool,
    pub do_fire_tick: bool,
    pub do_mob_spawning: bool,
    pub do_tile_drops: bool,
    pub tnt_explodes: bool,
    pub water_source_conversion: bool,
    pub lava_source_conversion: bool,
}

/// The game's.
impl Default for GameRules {
    fn default() -> Self {
        Self { random_tick_speed: 3, do_weather_cycle: true, do_mob_spawning: true, ..Self::still() }
    }
}

impl GameRules {
    pub const NAMES: [&str; 9] = [
        "randomTickSpeed",
        "doDaylightCycle",
        "doWeatherCycle",
        "doFireTick",
        "doMobSpawning",
        "doTileDrops",
        "tntExplodes",
        "waterSourceConversion",
        "lavaSourceConversion",
    ];

    /// The void's: no block changes by itself.
    pub const fn still() -> Self {
        Self {
            random_tick_speed: 0,
            do_daylight_cycle: true,
            do_weather_cycle: false,
            do_fire_tick: true,
            do_mob_spawning: false,
            do_tile_drops: true,
            tnt_explodes: true,
            water_source_conversion: true,
            lava_source_conversion: false,
        }
    }

    pub fn get(&self, name: &str) -> Result<String, Refusal> {
        Ok(match self.clone().switch(name)? {
            Some(switch) => switch.to_string(),
            None => self.random_tick_speed.to_string(),
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let wants =
            |what: String| Refusal::new(format!("{} takes {what}, not `{}`", printable(name), printable(value)));
        if let Some(switch) = self.switch(name)? {
            *switch = value.to_ascii_lowercase().parse().map_err(|_| wants("true or false".to_owned()))?;
        } else {
            let speed = value.parse().ok().filter(|&speed| speed <= FASTEST_RANDOM_TICKS);
            self.random_tick_speed =
                speed.ok_or_else(|| wants(format!("a number from 0 to {FASTEST_RANDOM_TICKS}")))?;
        }
        Ok(())
    }

    /// `None` for the one rule that is a number. The game's newer names, in snake case, are taken too.
    fn switch(&mut self, name: &str) -> Result<Option<&mut bool>, Refusal> {
        Ok(Some(match short(&name.to_ascii_lowercase()).replace('_', "").as_str() {
            "randomtickspeed" => return Ok(None),
            "dodaylightcycle" | "advancetime" => &mut self.do_daylight_cycle,
            "doweathercycle" | "advanceweather" => &mut self.do_weather_cycle,
            "dofiretick" => &mut self.do_fire_tick,
            "domobspawning" | "spawnmobs" => &mut self.do_mob_spawning,
            "dotiledrops" | "blockdrops" => &mut self.do_tile_drops,
            "tntexplodes" => &mut self.tnt_explodes,
            "watersourceconversion" => &mut self.water_source_conversion,
            "lavasourceconversion" => &mut self.lava_source_conversion,
            _ => {
                let hint = nearest(name, Self::NAMES).map(|name| format!("; did you mean {name}?")).unwrap_or_default();
                return Err(Refusal::new(format!("there is no game rule `{}`{hint}", printable(name))));
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_sets_its_own_rule() {
        for name in &GameRules::NAMES[1..] {
            let mut rules = GameRules::default();
            let flipped = (rules.get(name).unwrap() == "false").to_string();
            rules.set(name, &flipped).unwrap();
            let changed = GameRules::NAMES.iter().filter(|name| rules.get(name) != GameRules::default().get(name));
            assert_eq!(changed.collect::<Vec<_>>(), [name]);
        }
    }

    #[test]
    fn newer_names_work_and_bad_values_are_named() {
        let mut rules = GameRules::still();
        rules.set("minecraft:random_tick_speed", "9").unwrap();
        assert_eq!(rules.random_tick_speed, 9);
        let refusal = rules.set("randomTickSpeed", "-1").unwrap_err();
        assert_eq!(refusal.to_string(), "randomTickSpeed takes a number from 0 to 4096, not `-1`");
    }
}
