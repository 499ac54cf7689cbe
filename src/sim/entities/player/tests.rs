use super::*;
use crate::geom::{BlockBox, ChunkPos};
use crate::world::Chunk;

/// Yaw -90 faces east.
const EAST: Intent = Intent { forward: 1.0, right: 0.0, up: 0.0, sprint: false, yaw: -90.0, pitch: 0.0 };
const STILL: Intent = Intent { forward: 0.0, ..EAST };

/// A player at the origin, on a stone floor with its top at y 0.
struct Yard {
    world: World,
    player: Player,
}

impl Yard {
    fn new() -> Self {
        let mut yard = Self { world: World::void(-4..20), player: Player::new(DVec3::new(0.5, 0.0, 0.5)) };
        yard.fill([-4, -1, -4], [60, -1, 4], "stone").run(2, STILL);
        yard
    }

    fn fill(&mut self, from: [i32; 3], to: [i32; 3], block: &str) -> &mut Self {
        let state = Registry::builtin().parse(block).unwrap();
        for pos in BlockBox::new(from.into(), to.into()).cells() {
            self.world.set_block(pos, state);
        }
        self
    }

    /// Returns where the feet end up.
    fn run(&mut self, ticks: u32, intent: Intent) -> DVec3 {
        for _ in 0..ticks {
            self.player.step(&self.world, &Registry::builtin(), intent);
        }
        self.player.feet
    }

    /// Once up to speed, in blocks a second.
    fn pace(&mut self, intent: Intent) -> DVec3 {
        let start = self.run(40, intent);
        self.run(20, intent) - start
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.005, "{found} is not {expected}");
}

#[test]
fn walking_sprinting_and_sneaking_have_the_games_speeds() {
    assert_near(Yard::new().pace(EAST).x, 4.317);
    assert_near(Yard::new().pace(Intent { sprint: true, ..EAST }).x, 5.612);
    assert_near(Yard::new().pace(Intent { up: -1.0, ..EAST }).x, 1.295);
}

#[test]
fn a_jump_is_a_block_and_a_quarter_high_and_lasts_twelve_ticks() {
    let mut yard = Yard::new();
    let heights: Vec<_> = (0..12).map(|tick| yard.run(1, Intent { up: f64::from(tick == 0), ..STILL }).y).collect();
    assert_near(heights.iter().copied().fold(0.0, f64::max), 1.25);
    assert_eq!(heights.iter().position(|&y| y == 0.0), Some(11));
}

#[test]
fn slabs_and_stairs_are_stepped_and_blocks_take_a_jump() {
    for (block, auto_jump, height) in [
        ("stone_slab", false, 0.5),
        ("stone", false, 0.0),
        ("stone", true, 1.0),
        ("oak_fence[north=true,south=true]", true, 0.0),
    ] {
        let mut yard = Yard::new();
        yard.player.auto_jump = auto_jump;
        assert_near(yard.fill([2, 0, -4], [30, 0, 4], block).run(40, EAST).y, height);
    }
    let mut yard = Yard::new();
    yard.player.auto_jump = false;
    yard.fill([2, 0, 0], [2, 0, 0], "oak_stairs[facing=east]").fill([3, 0, 0], [30, 0, 0], "stone");
    assert_near(yard.run(40, EAST).y, 1.0);
}

#[test]
fn no_speed_tunnels_through_a_floor() {
    let mut yard = Yard::new();
    yard.player.feet.y = 300.0;
    assert_near(yard.run(200, STILL).y, 0.0);
}

#[test]
fn sneaking_stops_at_an_edge() {
    let feet = Yard::new().fill([2, -1, -4], [60, -1, 4], "air").run(100, Intent { up: -1.0, ..EAST });
    assert!(feet.y == 0.0 && (2.0..2.3).contains(&feet.x), "{feet}");
}

#[test]
fn ladders_are_climbed_and_held() {
    let mut yard = Yard::new();
    yard.fill([1, 0, 0], [1, 20, 0], "stone").fill([0, 0, 0], [0, 20, 0], "ladder[facing=west]");
    assert_near(yard.pace(EAST).y, 20.0 * 0.1176);
    assert_near(yard.pace(Intent { up: -1.0, ..STILL }).y, 0.0);
}

#[test]
fn webs_slow_and_ice_slides() {
    assert_near(Yard::new().fill([0, 0, 0], [9, 0, 0], "cobweb").pace(EAST).x, 20.0 * 0.098 * 0.25);
    let slide = |floor| {
        let mut yard = Yard::new();
        let released = yard.fill([-4, -1, -4], [60, -1, 4], floor).run(60, EAST);
        yard.run(60, STILL).x - released.x
    };
    assert!(slide("stone") < 0.3 && slide("ice") > 1.5);
}

#[test]
fn a_swimmer_floats_dives_and_climbs_out() {
    let mut yard = Yard::new();
    yard.fill([-4, 0, -4], [9, 5, 4], "water").fill([10, 0, -4], [60, 5, 4], "stone");
    assert!(yard.run(200, STILL).y + Pose::EYE_HEIGHT > 6.0);
    assert_near(yard.run(100, Intent { up: -1.0, ..STILL }).y, 0.0);
    let ashore = yard.run(200, EAST);
    assert!(ashore.x > 11.0 && yard.player.on_ground, "{ashore}");
}

#[test]
fn a_current_carries_downstream() {
    let mut yard = Yard::new();
    for level in 0..8 {
        yard.fill([level, 0, 0], [level, 0, 0], &format!("water[level={level}]"));
    }
    assert!(yard.run(60, STILL).x > 3.0);
}

#[test]
fn flight_holds_its_height_and_meets_walls_unless_told_not_to() {
    let mut yard = Yard::new();
    yard.player = Player { flying: true, ..Player::new(DVec3::new(0.5, 3.0, 0.5)) };
    let feet = yard.fill([5, 0, -4], [5, 9, 4], "stone").run(40, EAST);
    assert!(feet.abs_diff_eq(DVec3::new(4.7, 3.0, 0.5), 1e-6), "{feet}");
    yard.player.noclip = true;
    assert_near(yard.pace(EAST).x, 11.0);
}

#[test]
fn a_walker_waits_for_absent_chunks() {
    let mut yard = Yard { world: World::default(), player: Player::new(DVec3::new(0.5, 5.0, 0.5)) };
    assert_eq!(yard.run(20, EAST), DVec3::new(0.5, 5.0, 0.5));
    yard.world.insert(ChunkPos::default(), Chunk::new(-1..1));
    let feet = yard.fill([0, -1, 0], [15, -1, 15], "stone").run(200, EAST);
    assert!(feet.y == 0.0 && (15.5..=15.71).contains(&feet.x), "{feet}");
}

#[test]
fn a_player_gets_out_of_blocks() {
    assert_near(Yard::new().fill([-4, 0, -4], [4, 0, 4], "stone").run(5, STILL).y, 1.0);
    let mut yard = Yard::new();
    yard.fill([-4, 0, -4], [4, 5, 4], "stone").run(30, Intent { up: 1.0, ..STILL });
    assert_near(yard.run(30, STILL).y, 6.0);
}

#[test]
fn falling_out_of_the_world_ends_in_flight() {
    let mut yard = Yard::new();
    assert!(yard.fill([0, -1, 0], [0, -1, 0], "air").run(300, STILL).y > -90.0 && yard.player.flying);
}
