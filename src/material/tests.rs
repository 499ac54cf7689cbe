use itertools::Itertools;

use super::*;

fn builtin() -> Materials {
    let mut materials = Materials::default();
    materials.read_colors("colors.toml", include_str!("../../data/colors.toml")).unwrap();
    materials.read_materials("materials.toml", include_str!("../../data/materials.toml")).unwrap();
    materials
}

fn with(text: &str) -> Result<Materials, String> {
    let mut materials = builtin();
    materials.read_materials("m.toml", text).map_err(|error| error.summary())?;
    Ok(materials)
}

/// A letter for each flag that is set, in the order of [`Material::flags`].
fn letters(material: &Material) -> String {
    material
        .flags()
        .iter()
        .zip("SQLMFRNAHBW".chars())
        .map(|((_, is_set), letter)| if *is_set { letter } else { '.' })
        .collect()
}

#[test]
fn the_table_is_the_specified_one() {
    // Solid, liQuid, blocks Light, blocks Motion, Flammable, Replaceable, Never buildable, Always destroyable,
    // destroyed by Hand, solid Blocking, lets Water through.
    let expected = "
        air               none   .....R.A..W  normal
        grass             grass  S.LM...A.B.  normal
        dirt              dirt   S.LM...A.B.  normal
        wood              wood   S.LMF..A.B.  normal
        stone             stone  S.LM.....B.  normal
        metal             metal  S.LM.....B.  normal
        heavy_metal       metal  S.LM.....B.  block
        water             water  .Q...R.A...  destroy
        lava              fire   .Q...R.A...  destroy
        leaves            plant  S.LMF.NA...  destroy
        plant             plant  .......AH.W  destroy
        replaceable_plant plant  ....FR.AH.W  destroy
        sponge            cloth  S.LM...A.B.  normal
        cloth             cloth  S.LMF..A.B.  normal
        fire              none   .....R.A..W  destroy
        sand              sand   S.LM...A.B.  normal
        decoration        none   .......AH.W  destroy
        cloth_decoration  cloth  ....F..AH.W  normal
        glass             none   S.LM..NAH..  normal
        buildable_glass   none   S.LM...AHB.  normal
        explosive         fire   S.LMF.NA...  normal
        coral             plant  S.LM...A.B.  destroy
        ice               ice    S.LM..NAH..  normal
        top_snow          snow   .....RN.H.W  destroy
        snow              snow   S.LM.....B.  normal
        cactus            plant  S.LM..NA...  destroy
        clay              clay   S.LM...A.B.  normal
        vegetable         plant  S.LM...A.B.  destroy
        egg               plant  S.LM...A.B.  destroy
        portal            none   .......A..W  block
        cake              none   S.LM...A.B.  destroy
        web               cloth  S.L........  destroy
        piston            stone  S.LM...A.B.  block";
    for (line, material) in expected.trim().lines().zip_eq(builtin().iter()) {
        let found =
            format!("{} {} {} {}", material.name, material.color.name, letters(material), material.push_reaction);
        assert_eq!(found, line.split_whitespace().join(" "));
    }
}

#[test]
fn a_new_material_starts_from_its_kind_wherever_that_is_written() {
    let materials = with("[moss]\nflammable = true\nkind = \"Decoration\"\n\n[rock]\n").unwrap();
    assert_eq!(letters(materials.get("moss").unwrap()), "....F..AH.W");
    assert_eq!(letters(materials.get("rock").unwrap()), "S.LM...A.B.");
    assert_eq!(materials.get("rock").unwrap().defined_at, "m.toml:5");
}

#[test]
fn a_built_in_material_keeps_the_flags_that_are_not_given() {
    let materials = with("[heavyMetal]\nflammable = true").unwrap();
    let metal = materials.get("heavy_metal").unwrap();
    assert_eq!((letters(metal), metal.push_reaction), ("S.LMF....B.".into(), PushReaction::Block));
    assert_eq!(materials.iter().len(), 33);
}

#[test]
fn a_recoloured_name_keeps_its_id_and_a_new_one_gets_the_next() {
    let mut materials = builtin();
    materials.read_colors("c.toml", "lichen = \"#7FA796\"\ngrass = \"#010203\"").unwrap();
    assert_eq!(materials.color("grass").map(|color| (color.id, color.rgb)), Some((1, Rgb::new(1, 2, 3))));
    assert_eq!(materials.color("lichen").map(|color| (color.id, color.rgb)), Some((62, Rgb::hex(0x7f_a7_96))));
    let error = materials.read_colors("c.toml", "\nmud = \"brown\"").unwrap_err();
    assert!(error.summary().starts_with("c.toml:2: this is not a colour"));
}

#[test]
fn mistakes_name_their_line_and_the_nearest_word() {
    let error = |text| with(text).unwrap_err();
    assert_eq!(error("[a]\nflamable = true"), "m.toml:2: unknown key `flamable`; did you mean `flammable`?");
    assert_eq!(error("[a]\nkind = \"liqid\""), "m.toml:2: unknown kind `liqid`; did you mean `liquid`?");
    assert_eq!(error("[a]\ncolor = \"gras\""), "m.toml:2: unknown map colour `gras`; did you mean `grass`?");
    assert_eq!(error("[a]\nsolid = \"yes\""), "m.toml:2: expected true or false, without quotes");
    assert_eq!(error("solid = true"), "m.toml:1: `solid` belongs to no material; start one with [NAME]");
    assert!(error("[a]\npush_reaction = \"destory\"").ends_with("did you mean `destroy`?"));
    assert!(error("[a]\nsolid_blocking = true").ends_with("it follows from blocks_motion and never_buildable"));
    assert!(error("[a]\n\n[b").starts_with("m.toml:3:"));
}
