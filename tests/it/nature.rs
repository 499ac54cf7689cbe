//! The natural rules, as a script meets them with a pack's own materials.

use crate::support::{Home, shared};

const SCRIPT: &str = "\
fill -3 -1 -3 3 -1 3 stone
setblock 1 0 0 hanging_moss
setblock -1 0 0 crystal_block
setblock 0 0 2 hanging_moss
place 0 0 2 dirt
expect 0 0 2 dirt
setblock 0 0 0 water
tick step 5
expect 1 0 0 water[level=1]
expect -1 0 0 crystal_block
why 1 0 0
place -1 1 0 torch
";

#[test]
#[ignore = "needs ../shared"]
fn a_packs_materials_obey_the_rules_and_are_named_in_the_reasons() {
    let pack = shared("samples/packs/crystal");
    let outcome = Home::new().run(&["run", "--pack", pack.to_str().unwrap()], SCRIPT);
    assert!(outcome.out.contains("moss lets water through"), "{}{}", outcome.out, outcome.err);
    let said = outcome.out + &outcome.err;
    assert!(said.contains("is no foundation: crystal is never buildable"), "{said}");
}
