//! Finds a place to start with a view: open ground that looks over water and forest to mountains.
//!
//! A coarse grid suggests places and headings; the best are then judged by what a viewer there would really see.

use std::cmp::Ordering;

use glam::{DVec3, IVec2, Vec2};
use itertools::{Itertools, iproduct};

use super::blocks::Block;
use super::land::SEA_LEVEL;
use super::site::{Site, Zone};
use super::{Generator, forest};
use crate::geom::Pose;

/// The coarse grid has this many samples a side, this many blocks apart.
const GRID: i32 = 56;
const GRID_STEP: i32 = 64;

/// How many of the grid's suggestions are looked at, and how many small moves the best of them is then offered.
const SUGGESTIONS: usize = 48;
const MOVES: i32 = 60;

/// Headings are the points on the edge of a square of this half-width, which needs no trigonometry.
const COMPASS: i32 = 2;

/// Only what lies within the default view distance counts.
const SIGHT: f32 = 440.0;

#[derive(Clone, Copy)]
struct Vantage {
    place: IVec2,
    heading: Vec2,
    score: f32,
}

fn by_score(a: &Vantage, b: &Vantage) -> Ordering {
    a.score.total_cmp(&b.score)
}

pub fn find(generator: &Generator) -> Pose {
    // Nearly every seed has a view in its first square. The others go on eastwards.
    let mut bests = (0..64).filter_map(|square| best_in(generator, IVec2::X * square * GRID * GRID_STEP));
    let best = bests.next().unwrap_or(Vantage { place: IVec2::ZERO, heading: Vec2::Y, score: 0.0 });
    let ground = generator.site(best.place).ground.max(SEA_LEVEL);
    let feet = DVec3::new(f64::from(best.place.x) + 0.5, f64::from(ground + 1), f64::from(best.place.y) + 0.5);
    Pose::standing(feet, f64::from((-best.heading.x).atan2(best.heading.y).to_degrees().round()), 2.0)
}

fn best_in(generator: &Generator, centre: IVec2) -> Option<Vantage> {
    let judged = |place, heading| Vantage { place, heading, score: judge(generator, place, heading) };
    let suggestions = suggest(generator, centre).into_iter().map(|hint| judged(hint.place, hint.heading));
    let first = suggestions.max_by(by_score).filter(|best| best.score > 0.0)?;
    Some((0..MOVES).fold(first, |best, attempt| {
        let mut dice = generator.seed.at(IVec2::splat(attempt));
        let reach = 4 + MOVES - attempt;
        let place = best.place + IVec2::new(dice.between(-reach, reach), dice.between(-reach, reach));
        let heading = (best.heading + best.heading.perp() * (dice.roll() - 0.5) * 0.5).normalize();
        std::cmp::max_by(best, judged(place, heading), by_score)
    }))
}

fn suggest(generator: &Generator, centre: IVec2) -> Vec<Vantage> {
    let place_of = |cell: IVec2| centre + (cell - GRID / 2) * GRID_STEP;
    let cells = || iproduct!(0..GRID, 0..GRID).map(|(z, x)| IVec2::new(x, z));
    let sites = cells().map(|cell| generator.level_site(place_of(cell))).collect_vec();
    let site = |cell: IVec2| {
        cell.cmpge(IVec2::ZERO)
            .all()
            .then(|| sites.get((cell.y * GRID + cell.x) as usize))
            .flatten()
            .filter(|_| cell.x < GRID)
    };
    let headings = iproduct!(-COMPASS..=COMPASS, -COMPASS..=COMPASS).map(|(x, z)| IVec2::new(x, z));
    let headings =
        headings.filter(|way| way.abs().max_element() == COMPASS).map(|way| way.as_vec2().normalize()).collect_vec();
    let hints = cells().zip(&sites).filter(|(_, site)| is_footing(site)).filter_map(|(cell, here)| {
        let hint = |heading: Vec2| {
            let ahead = (1..=6).filter_map(|step| site(cell + (heading * step as f32).round().as_ivec2()));
            Vantage { place: here.place, heading, score: promise(here, ahead) }
        };
        headings.iter().copied().map(hint).max_by(by_score)
    });
    hints.k_largest_by(SUGGESTIONS, by_score).collect()
}

/// A guess from the samples in a line ahead: a drop to water first, then woods, then heights.
fn promise<'a>(here: &Site, ahead: impl Iterator<Item = &'a Site>) -> f32 {
    let (mut water, mut woods, mut peak, mut blocked) = (0.0_f32, 0.0_f32, 0.0_f32, 0.0);
    for (step, site) in ahead.enumerate() {
        match step {
            0..3 if site.is_wet() => water += 1.0,
            0..2 if site.ground + 8 * i32::from(is_wooded(site)) > here.ground => blocked += 1.0,
            3.. => peak = peak.max((site.ground - 90) as f32 / 70.0),
            _ => {}
        }
        woods += f32::from(is_wooded(site));
    }
    let rise = ((here.ground - SEA_LEVEL) as f32 / 20.0).min(1.0);
    water.min(2.0) * (0.7 + 0.3 * woods.min(2.0)) * (0.1 + peak.min(1.2)) * (0.5 + rise) / (1.0 + 2.0 * blocked)
}

fn is_wooded(site: &Site) -> bool {
    forest::stand(site).is_some_and(|(density, _)| density > 0.1)
}

fn is_footing(site: &Site) -> bool {
    site.top == Block::Turf
        && site.zone != Zone::Savanna
        && !site.is_open
        && !is_wooded(site)
        && (SEA_LEVEL + 3..110).contains(&site.ground)
}

/// How good the view is, or 0 if nobody should be put there.
fn judge(generator: &Generator, place: IVec2, heading: Vec2) -> f32 {
    let here = generator.site(place);
    if !is_footing(&here) || !is_clearing(generator, &here, heading) {
        return 0.0;
    }
    let mut seen = Seen::default();
    for aside in [-0.9, -0.4, 0.0, 0.4, 0.9] {
        seen.look(generator, &here, heading + heading.perp() * aside, 1.0 - 0.45 * f32::abs(aside));
    }
    // A product, so that nothing makes up for a missing part.
    let parts = [(seen.water, 0.5, 0.0), (seen.woods, 0.5, 0.05), (seen.heights, 0.35, 0.02), (seen.snow, 0.2, 0.25)];
    let whole: f32 = parts.iter().map(|(share, enough, least)| least + (share / enough).min(1.0).sqrt()).product();
    // The day starts with the sun in the east, which lights what one sees looking west.
    let (sunlit, lofty) = (1.0 - 0.2 * heading.x, (here.ground - SEA_LEVEL + 6).min(26) as f32);
    (whole + 0.001) * sunlit * lofty / (1.0 + 5.0 * seen.blocked)
}

/// No tree stands over the place or close in front, and nothing grows on it.
fn is_clearing(generator: &Generator, here: &Site, heading: Vec2) -> bool {
    let ahead = here.place + (heading * 6.0).as_ivec2();
    let is_bare =
        |place| generator.plants.at(&generator.site(place), |place| generator.land.relief(place).ground()).is_none();
    is_bare(here.place)
        && is_bare(here.place + heading.round().as_ivec2())
        && generator.forest.spots(ahead - 7, ahead + 7).all(|spot| spot.tree(&generator.site(spot.place)).is_none())
}

/// How much of the picture each kind of thing fills, as slopes summed over the lines of sight.
#[derive(Default)]
struct Seen {
    water: f32,
    woods: f32,
    heights: f32,
    snow: f32,
    /// Whatever rises too high in the picture.
    blocked: f32,
}

impl Seen {
    fn look(&mut self, generator: &Generator, here: &Site, way: Vec2, weight: f32) {
        const BOTTOM_OF_PICTURE: f32 = -0.6;
        let eye = (here.ground + 1) as f32 + Pose::EYE_HEIGHT as f32;
        let mut horizon = BOTTOM_OF_PICTURE;
        let distances = std::iter::successors(Some(2.0_f32), |distance| Some(distance * 1.2 + 1.5));
        for distance in distances.take_while(|distance| distance * way.length() < SIGHT) {
            let site = generator.level_site(here.place + (way * distance).round().as_ivec2());
            let top = site.ground.max(SEA_LEVEL) + 1 + 7 * i32::from(is_wooded(&site));
            let slope = (top as f32 - eye) / distance;
            if slope <= horizon {
                continue;
            }
            let share = (slope - horizon) * weight;
            // Near ground should keep to the bottom of the picture, and mountains leave some sky.
            let limit = if distance < 45.0 && !site.is_wet() { -0.3 } else { 0.36 };
            self.blocked += (slope - horizon.max(limit)).max(0.0) * weight;
            if distance > 20.0 {
                self.add(&site, share);
            }
            horizon = slope;
        }
    }

    fn add(&mut self, site: &Site, share: f32) {
        let when = |is: bool| if is { share } else { 0.0 };
        self.water += when(site.is_wet() && site.stratum(SEA_LEVEL) == Block::Water);
        self.woods += when(is_wooded(site));
        self.heights += when(site.ground > 105);
        self.snow += when(site.zone == Zone::JaggedPeaks);
    }
}
