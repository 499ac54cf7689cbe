//! The shape of the land and its climate: continents, hills, mountain ranges, mesas and river valleys.

use glam::{DVec2, FloatExt, IVec2};

use super::noise::{Seed, curve, ramp};

/// The height of the highest water. All water lies at this one level, so none of it waits to flow.
pub const SEA_LEVEL: i32 = 62;

/// Land of this height has its top level with the water's.
const SHORE: f32 = SEA_LEVEL as f32;

/// The height of land and sea floor, by how far inland they are.
const SHELF: [(f32, f32); 7] =
    [(-0.9, 26.0), (-0.35, 40.0), (-0.1, 55.0), (0.0, SHORE), (0.07, 64.5), (0.3, 70.0), (1.0, 82.0)];

/// The large facts of one column.
#[derive(Clone, Copy, Debug)]
pub struct Relief {
    pub height: f32,
    /// Below 0 at sea, and about 1 far inland.
    pub inland: f32,
    /// From 0 to 1, as are `mesa`, `marsh` and `river`.
    pub mountain: f32,
    pub mesa: f32,
    pub marsh: f32,
    pub river: f32,
    /// From about -1 to 1, as is `humidity`.
    pub warmth: f32,
    pub humidity: f32,
}

impl Relief {
    /// The height of the highest solid block.
    pub fn ground(&self) -> i32 {
        self.height as i32
    }

    pub fn may_have_cliffs(&self) -> bool {
        self.ground() >= SEA_LEVEL && (self.mountain > 0.06 || self.mesa > 0.0)
    }

    /// From 0 to 1: how hot and dry it is.
    pub fn aridity(&self) -> f32 {
        ramp(0.3, 0.5, self.warmth) * ramp(0.1, -0.1, self.humidity)
    }
}

pub struct Land {
    warp: [Seed; 2],
    continents: Seed,
    ranges: Seed,
    peaks: Seed,
    hills: Seed,
    roughness: Seed,
    mesas: Seed,
    rivers: Seed,
    warmth: Seed,
    humidity: Seed,
}

impl Land {
    pub fn new(seed: Seed) -> Self {
        Self {
            warp: [seed.derive("warp x"), seed.derive("warp z")],
            continents: seed.derive("continents"),
            ranges: seed.derive("ranges"),
            peaks: seed.derive("peaks"),
            hills: seed.derive("hills"),
            roughness: seed.derive("roughness"),
            mesas: seed.derive("mesas"),
            rivers: seed.derive("rivers"),
            warmth: seed.derive("warmth"),
            humidity: seed.derive("humidity"),
        }
    }

    pub fn relief(&self, place: IVec2) -> Relief {
        let at = place.as_dvec2();
        // Bending space makes coasts, rivers and borders wander.
        let bend = DVec2::from_array(self.warp.map(|warp| warp.noise(at, 260.0).into()));
        let warped = at + 26.0 * bend;
        let inland = 0.8 * self.continents.layers(warped, 2600.0, 6, 0.52) + 0.24;
        let mut relief = Relief {
            height: curve(&SHELF, inland),
            inland,
            mountain: ramp(0.05, 0.8, self.ranges.layers(warped, 1900.0, 2, 0.35)) * ramp(-0.15, 0.3, inland),
            mesa: 0.0,
            marsh: 0.0,
            river: 0.0,
            warmth: 0.85 * self.warmth.layers(warped, 3600.0, 2, 0.25),
            humidity: 0.9 * self.humidity.layers(warped, 2100.0, 2, 0.3),
        };
        let hills = self.hills.layers(at, 230.0, 4, 0.46);
        let roughness = self.roughness.noise(at, 800.0);
        relief.height +=
            (hills + 0.35) * (3.2 + ramp(0.0, 0.3, inland.abs()) * 2.5.lerp(13.0, ramp(-0.4, 0.8, roughness)));
        if relief.mountain > 0.0 {
            relief.height += self.mountain(at + 9.0 * bend, relief.mountain, hills);
        }
        self.raise_mesas(&mut relief, at, hills);
        self.sink_marsh(&mut relief, at, roughness);
        self.cut_river(&mut relief, at + 44.0 * bend);
        relief
    }

    fn mountain(&self, at: DVec2, strength: f32, hills: f32) -> f32 {
        let crest = self.peaks.ridges(at, 820.0, 6);
        let rise = strength * (14.0 + 150.0 * crest * (0.45 + 0.55 * crest));
        // Ledges and cliffs come and go along a slope.
        let cliffs = ramp(-0.3, 0.4, hills) * ramp(8.0, 24.0, rise) * ramp(125.0, 85.0, rise);
        rise.lerp(terraced(rise + 9.0 * hills, 26.0, 0.2) - 9.0 * hills, 0.75 * cliffs)
    }

    /// Flat-topped buttes stand in the driest country, and dunes lie between them.
    fn raise_mesas(&self, relief: &mut Relief, at: DVec2, hills: f32) {
        let arid = relief.aridity() * ramp(0.04, 0.2, relief.inland) * ramp(0.35, 0.05, relief.mountain);
        if arid == 0.0 {
            return;
        }
        relief.mesa = arid * ramp(-0.5, -0.7, relief.humidity);
        let butte = (self.mesas.layers(at, 260.0, 3, 0.4) + 0.1 * hills).clamp(0.0, 0.75) * relief.mesa;
        let dune = 1.0 - self.mesas.noise(at * DVec2::new(1.0, 0.45), 70.0).abs();
        relief.height += terraced(butte * 56.0, 21.0, 0.22) + 5.0 * dune * dune * (arid - relief.mesa);
    }

    /// Wet lowland settles into pools and banks.
    fn sink_marsh(&self, relief: &mut Relief, at: DVec2, roughness: f32) {
        let low = ramp(78.0, 69.0, relief.height) * ramp(0.05, 0.15, relief.inland) * ramp(0.2, -0.1, roughness);
        relief.marsh = low * ramp(0.25, 0.45, relief.humidity) * ramp(-0.2, 0.0, relief.warmth);
        if relief.marsh > 0.0 {
            relief.height = relief.height.lerp(SHORE + 0.4 + 1.7 * self.hills.layers(at, 46.0, 2, 0.5), relief.marsh);
        }
    }

    /// Rivers run where a noise crosses 0, in valleys that are wide on the plain and gorges in the mountains.
    fn cut_river(&self, relief: &mut Relief, at: DVec2) {
        const BANK: f32 = 0.03;
        // The highest ranges stay whole: there a river narrows to its source.
        let away = self.rivers.layers(at, 2200.0, 3, 0.4).abs() + 0.3 * ramp(0.45, 1.0, relief.mountain);
        let width = 0.1 + (relief.height - SHORE).max(0.0) * 0.0035;
        let bank = SHORE + 0.3 + 18.0 * (away - BANK).max(0.0);
        let valley = bank.min(relief.height).lerp(relief.height, ramp(BANK, BANK + width, away));
        relief.river = ramp(2.0 * BANK, BANK, away);
        relief.height = valley.min(valley.lerp(SHORE - 5.0, ramp(BANK * 1.15, BANK * 0.2, away)));
    }
}

/// Turns a slope into steps of this `height`, whose risers take the share `riser` of its length.
fn terraced(value: f32, height: f32, riser: f32) -> f32 {
    let steps = value / height;
    let whole = steps.floor();
    height * (whole + (steps - whole).lerp(ramp(0.5 - riser / 2.0, 0.5 + riser / 2.0, steps - whole), 0.8))
}
