//! `halfblock shot`.

use crate::support::{Home, shared};

const SCENE: &str = "fill -3 0 -3 3 0 3 sand\nsetblock 0 1 0 gold_block\n";

/// The width, the height and the pixels.
fn read(home: &Home, name: &str) -> (u32, u32, Vec<[u8; 3]>) {
    let file = std::io::Cursor::new(std::fs::read(home.path().join(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (frame.width, frame.height, bytes.as_chunks().0.to_vec())
}

/// The middle pixel of a small picture.
fn middle(home: &Home, flags: &str) -> [u8; 3] {
    let line = format!("shot yard.scene -o out.png --size 21x11 {flags}");
    let outcome = home.run(&line.split_whitespace().collect::<Vec<_>>(), "");
    assert_eq!((outcome.status, &*outcome.out, &*outcome.err), (Some(0), "", ""));
    let (width, height, pixels) = read(home, "out.png");
    assert_eq!((width, height), (21, 11));
    pixels[pixels.len() / 2]
}

#[test]
fn a_shot_follows_its_flags() {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    let above = |flags: &str| middle(&home, &format!("--at 0.5,2,0.5 --look 0,90 {flags}"));
    let [red, _, blue] = above("");
    assert!(red > 180 && blue < 130, "gold is yellow");
    assert!(above("--time 18000")[0] < red / 2 + 10);
    assert_eq!(above("--time 18000 --full-bright"), above(""));
    assert_eq!(above("--map-colors --below 0"), [0xf7, 0xe9, 0xa3]);
    let [red, _, blue] = middle(&home, "--at -0.5,2,-0.5 --look -90,-20");
    assert!(blue >= red, "the sky is blue");
    let [red, _, blue] = middle(&home, "--isometric");
    assert!(red > blue, "the build is in the middle");
}

#[test]
fn a_seed_always_gives_the_same_picture_and_writes_no_world() {
    let home = Home::new();
    for name in ["a.png", "b.png"] {
        let outcome =
            home.run(&["shot", "--seed", "3", "--size", "32x16", "--view-distance", "64", "-o", name, "--json"], "");
        let report: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
        assert_eq!((report["file"].as_str(), report["width"].as_u64()), (Some(name), Some(32)));
    }
    assert_eq!(read(&home, "a.png"), read(&home, "b.png"));
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 2);
}

#[test]
fn a_bad_size_or_file_is_named() {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    for (size, output, complaint) in [
        ("200", "out.png", "such as 200x100"),
        ("0x10", "out.png", "from 1 to 8192"),
        ("100000x100000", "out.png", "from 1 to 8192"),
        ("8x8", "missing/out.png", "cannot write missing/out.png"),
    ] {
        let outcome = home.run(&["shot", "yard.scene", "--size", size, "-o", output], "");
        assert_eq!(outcome.status, Some(2));
        assert!(outcome.err.contains(complaint), "{}", outcome.err);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_world_starts_with_something_in_view() {
    let home = Home::new();
    for world in std::fs::read_dir(shared("samples/worlds")).unwrap() {
        let world = world.unwrap().path();
        // That sample's overworld holds no blocks.
        let dimension = if world.ends_with("v26.2-layout") { "the_nether" } else { "overworld" };
        let flags = ["--dimension", dimension, "--size", "40x20", "-o", "out.png"];
        let outcome = home.run(&[&["shot", world.to_str().unwrap()], &flags[..]].concat(), "");
        assert_eq!(outcome.status, Some(0), "{}", outcome.err);
        let not_sky = read(&home, "out.png").2.iter().filter(|[.., blue]| *blue < 200).count();
        assert!(not_sky >= 8, "{}", world.display());
    }
}

fn pixels(scene: &str, flags: &str) -> Vec<[u8; 3]> {
    let home = Home::new();
    home.write("a.scene", scene);
    let outcome = home.run(&format!("shot a.scene -o a.png {flags}").split(' ').collect::<Vec<_>>(), "");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    read(&home, "a.png").2
}

#[test]
fn a_sign_shows_its_own_text() {
    let ink = |text: &str| {
        let sign = format!("setblock 0 1 0 oak_sign[rotation=0]{{front_text:{{messages:['','{text}','','']}}}}");
        let pixels = pixels(&format!("setblock 0 0 0 sand\n{sign}"), "--at 0.5,0.2,1.6 --look 180,0 --size 240x160");
        pixels.iter().filter(|[red, ..]| *red < 50).count()
    };
    let [blank, short, long] = ["", "Home", "Home Home"].map(ink);
    assert!(short > blank + 50 && long > blank + (short - blank) * 3 / 2, "{blank} {short} {long}");
}

#[test]
fn powered_dust_bears_its_power_in_a_large_picture_alone() {
    let ink = |source: &str, size: &str| {
        let scene = format!("fill -3 0 -3 3 0 3 coal_block\nsetblock 0 1 0 redstone_wire\nsetblock 1 1 0 {source}");
        let pixels = pixels(&scene, &format!("--at 0.5,1.5,0.5 --look 0,90 --size {size}"));
        pixels.iter().filter(|[red, green, _]| *red > 240 && *green > 220).count()
    };
    assert!(ink("redstone_block", "240x240") > ink("air", "240x240") + 100);
    assert_eq!(ink("redstone_block", "100x100"), ink("air", "100x100"));
}

#[test]
fn steps_of_grass_that_lead_down_are_not_taken_for_level_ground() {
    let contrast = |drop: i32| {
        let step =
            |index: i32| format!("fill -9 {0} {1} 9 {0} {2} grass_block\n", -drop * index, 3 * index, 3 * index + 2);
        let pixels = pixels(&(0..8).map(step).collect::<String>(), "--at 0.5,3,0.5 --look 0,40 --size 20x40");
        let rows = pixels.chunks(20).skip(14).map(|row| row.iter().map(|pixel| u32::from(pixel[1])).sum::<u32>() / 20);
        rows.collect::<Vec<_>>().windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap()
    };
    let [level, downhill] = [0, 1].map(contrast);
    assert!(downhill > level + 10, "{level} {downhill}");
}
