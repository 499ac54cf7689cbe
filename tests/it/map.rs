//! `halfblock map`.

use std::fs::{self, File};
use std::io::BufReader;

use crate::support::{Home, Outcome, shared};

struct Png {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Png {
    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    fn at(&self, x: usize, z: usize) -> [u8; 4] {
        self.pixels[z * self.width + x]
    }
}

fn run(home: &Home, world: &str, flags: &str) -> Outcome {
    let arguments = ["map", world].into_iter().chain(flags.split_whitespace()).filter(|word| !word.is_empty());
    home.run(&arguments.collect::<Vec<_>>(), "")
}

fn draw(home: &Home, world: &str, flags: &str) -> (Png, Outcome) {
    let outcome = run(home, world, &format!("-o out.png {flags}"));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let file = BufReader::new(File::open(home.path().join("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    (Png { width, pixels: bytes.as_chunks().0.to_vec() }, outcome)
}

fn sample(name: &str) -> String {
    shared("samples/worlds").join(name).display().to_string()
}

#[test]
fn a_scene_is_drawn_north_up_in_each_palette_and_under_a_ceiling() {
    let home = Home::new();
    home.write("a.scene", "fill -2 0 -1 1 0 1 sand strict\nsetblock -2 5 0 red_wool\nsetblock 1 0 1 air\n");
    let (material, _) = draw(&home, "a.scene", "");
    assert_eq!(material.size(), (4, 3));
    let column = [0, 1, 2].map(|z| material.at(0, z));
    assert_eq!(column, [[0xd5, 0xc9, 0x8c, 255], [0xc7, 0xc7, 0xc7, 255], [0xae, 0xa4, 0x73, 255]]);
    assert_eq!(material.at(3, 2), [0; 4]);
    assert_eq!(draw(&home, "a.scene", "--palette game").0.at(0, 1), [0x99, 0x33, 0x33, 255]);
    assert_eq!(draw(&home, "a.scene", "--below 4").0.at(0, 1), material.at(0, 0));
    assert_eq!(draw(&home, "a.scene", "--below 5").0.pixels, material.pixels);
    let [red, green, ..] = draw(&home, "a.scene", "--palette NATURAL").0.at(0, 1);
    assert!(red / 2 > green);
}

#[test]
fn an_area_is_a_crop_whichever_corners_name_it_and_a_scale_rounds_up() {
    let home = Home::new();
    let (whole, _) = draw(&home, "", "--seed 5 --area -70,-70,9,9");
    let (part, _) = draw(&home, "", "--seed 5 --area 2,-3,-65,-64");
    assert_eq!((whole.size(), part.size()), ((80, 80), (68, 62)));
    assert!((0..62).all(|z| (0..68).all(|x| part.at(x, z) == whole.at(x + 5, z + 6) && part.at(x, z)[3] == 255)));

    let (_, outcome) = draw(&home, "", "--area 0,0,99,9 --scale 3 --json");
    let report: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!((report["width"].as_u64(), report["height"].as_u64()), (Some(34), Some(4)));
}

#[test]
fn without_a_file_the_map_is_printed_to_fit() {
    let outcome = run(&Home::new(), "", "--area 0,0,159,19");
    assert_eq!(outcome.out.lines().count(), 5, "{outcome:?}");
    assert!(outcome.out.lines().all(|line| line.chars().count() <= 80));
    assert_eq!(outcome.err, "x 0 to 159, z 0 to 19, north up, scale 2\n");
}

#[test]
fn unusable_calls_say_what_would_work_and_write_nothing() {
    let home = Home::new();
    for (flags, message) in [
        ("-o out.png --area 0,0,99999,99999", "`--scale 7` would fit"),
        ("--area 0,0,9999,9 --scale 1", "`--scale 5` would fit"),
        ("-o out.png --scale 0", "--scale"),
        ("-o out.png --area 1,2,3", "expected 4 numbers"),
        ("-o out.png --palette naturel", "natural"),
        ("-o missing/out.png --area 0,0,1,1", "cannot write missing/out.png"),
    ] {
        let outcome = run(&home, "", flags);
        assert!(outcome.status == Some(2) && outcome.err.contains(message), "{flags}: {outcome:?}");
    }
    assert!(!home.path().join("out.png").exists());
}

#[test]
#[ignore = "needs ../shared"]
fn the_game_palette_matches_the_maps_that_the_game_drew() {
    #[derive(serde::Deserialize)]
    struct MapFile {
        data: MapData,
    }
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct MapData {
        x_center: i32,
        z_center: i32,
        colors: fastnbt::ByteArray,
    }

    let table = fs::read_to_string(shared("reference/map-colours.tsv")).unwrap();
    let colors: Vec<u32> =
        table.lines().skip(1).map(|line| u32::from_str_radix(&line[line.len() - 6..], 16).unwrap()).collect();
    let expected = |byte: i8| {
        let [_, r, g, b] = colors[usize::from(byte as u8 >> 2)].to_be_bytes();
        [r, g, b].map(|channel| (u32::from(channel) * [180, 220, 255, 135][byte as usize & 3] / 255) as u8)
    };
    let world = sample("allblocks-1.20.5");
    for name in ["map_0", "map_1"] {
        let file = File::open(format!("{world}/data/{name}.dat")).unwrap();
        let map = fastnbt::from_reader::<_, MapFile>(flate2::read::GzDecoder::new(file)).unwrap().data;
        let (x, z) = (map.x_center, map.z_center);
        let (ours, _) =
            draw(&Home::new(), &world, &format!("--palette game --area {},{},{},{}", x - 64, z - 64, x + 63, z + 63));
        // The sample lacks the regions under the northern half of the first map.
        let drawn = ours.pixels.iter().zip(map.colors.iter()).filter(|(pixel, _)| pixel[3] == 255);
        let same: Vec<bool> = drawn.map(|(pixel, byte)| pixel[..3] == expected(*byte)).collect();
        let share = same.iter().filter(|same| **same).count() as f64 / same.len() as f64;
        assert!(same.len() >= 128 * 64 && share >= 0.99, "{name}: {share} of {}", same.len());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_damaged_chunk_is_marked_and_reported_once_with_or_without_the_cache() {
    let home = Home::new();
    let mut region = fs::read(sample("v1.19/region/r.0.0.mca")).unwrap();
    home.write("world/region/r.0.0.mca", &region);
    let (sound, _) = draw(&home, "world", "--area 0,0,63,63");

    let sector = u32::from_be_bytes(region[4..8].try_into().unwrap()) as usize >> 8;
    region[sector * 4096 + 5..][..200].fill(0x55);
    home.write("world/region/r.0.0.mca", &region);
    for _cold_then_warm in 0..2 {
        let (map, outcome) = draw(&home, "world", "--area 0,0,63,63");
        assert!(outcome.err.lines().count() == 1 && outcome.err.contains("r.0.0.mca: chunk 1 0"), "{outcome:?}");
        assert_eq!((map.at(16, 0), map.at(40, 40)), ([255, 0, 255, 255], sound.at(40, 40)));
    }
    assert!(home.path().join("cache/halfblock/map").is_dir());
}
