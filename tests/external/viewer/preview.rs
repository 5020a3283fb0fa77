//! One character, and the views of it.

use std::path::Path;

use libtest_mimic::Trial;

use super::shot::{MORPHING, Shot, bake, is_hot};
use crate::needs::Need;

pub fn trials() -> Vec<Trial> {
    named![&[Need::Gpu] =>
        both_paths_and_both_modes_draw_the_same_pose,
        morphs_draw_and_show_their_reach,
        a_frame_is_its_time_in_the_clip,
        overlays_add_their_own_colours,
        variants_and_props_change_the_picture,
    ]
}

fn both_paths_and_both_modes_draw_the_same_pose() {
    let bone = bake("bone", "samples/hero.glb --clip attack");
    let vertex = bake("vertex", "samples/hero.glb --clip attack --mode vertex");
    let shot = |bake: &Path, flags: &str| {
        Shot::of(&[bake], &format!("--count 1 --distance 5 --target 0,1,0 {flags}"))
    };
    let posed = shot(&bone, "--frame 14");
    assert!(posed.differences(&shot(&bone, "--frame 0")) > 500);
    assert!(posed.differences(&shot(&bone, "--frame 14 --path direct")) < 10);
    assert!(posed.differences(&shot(&vertex, "--frame 14")) < 40);
}

fn morphs_draw_and_show_their_reach() {
    let folder = bake("morphs", MORPHING);
    let shot = |flags: &str| Shot::of(&[&folder], &format!("--count 1 {flags}"));
    let (plain, reach) = (shot("--frame 10"), shot("--frame 10 --morph 0"));
    assert!(plain.differences(&shot("--frame 0")) > 50);
    assert!(plain.differences(&shot("--frame 10 --path direct")) < 10);
    assert!(plain.count(is_hot) == 0 && reach.count(is_hot) > 0);
}

fn a_frame_is_its_time_in_the_clip() {
    let held = Shot::hero("--clip walk --frame 9");
    assert!(held.differences(&Shot::hero("--clip walk --count 1 --time 0.3")) < 10);
    assert!(held.differences(&Shot::hero("--clip walk --count 1 --time 0.8")) > 300);
}

fn overlays_add_their_own_colours() {
    let is_bone = |pixel: [u8; 3]| pixel[0] == 255 && pixel[1].abs_diff(225) < 3;
    let is_box = |pixel: [u8; 3]| pixel[1] == 255 && pixel[2].abs_diff(149) < 3;
    let colours = |flags: &str| {
        let shot = Shot::hero(&format!("--count 1 --no-props {flags}"));
        [is_bone, is_box, is_hot].map(|wanted| shot.count(wanted) > 40)
    };
    assert_eq!(colours(""), [false, false, false]);
    assert_eq!(colours("--skeleton"), [true, false, false]);
    assert_eq!(colours("--bounds"), [false, true, false]);
    assert_eq!(colours("--weights head"), [false, false, true]);
}

fn variants_and_props_change_the_picture() {
    let plain = Shot::hero("--count 1");
    let (red, bare) = (Shot::hero("--variant red"), Shot::hero("--count 1 --no-props"));
    assert!(red.differences(&plain) > 200 && bare.differences(&plain) > 20);
    assert_eq!(red.figure("draws"), plain.figure("draws"));
    assert_eq!([plain.figure("props"), bare.figure("props")], [1, 0]);
}
