//! Levels of detail and compression.

use animbake::Options;
use glam::{DVec3, Vec3};

use crate::common::rig::{arm, turn};
use crate::common::{assert_near, bake_file, document, positions, still, triangles};

#[test]
fn each_level_halves_the_triangles_and_records_a_larger_error() {
    let bake = bake_file("samples/hero.glb", &Options::new().lods(3));
    let (lods, full) = (bake.characters()[0].lods(), triangles(&bake, 0).len());
    assert_eq!((lods.len(), lods[0].error), (4, 0.0));
    for level in 1..4 {
        assert!(triangles(&bake, level).len() <= (full >> level) * 5 / 4);
        assert!(
            lods[level].error >= lods[level - 1].error
                && (1e-3..0.25 * bake.size()).contains(&lods[level].error)
        );
    }
}

#[test]
fn a_level_keeps_the_loop_that_bends_in_a_flat_strip() {
    let mut rig = arm(&[("bend", vec![turn(1, DVec3::Y, &[(0.0, 80.0), (1.0, 90.0)])])]);
    rig.vertices = (0..=64)
        .flat_map(|step| {
            [0.0, 0.2].map(|y| {
                (DVec3::new(f64::from(step) / 32.0, y, 0.0), vec![(usize::from(step > 32), 1.0)])
            })
        })
        .collect();
    let mut file = rig.gltf();
    file.primitive()["mode"] = 5.into();
    let bake = file.bake(&Options::new().lods(4));
    // At rest any two triangles would do. Bent, they would cut the corner by 0.7 m.
    assert!(triangles(&bake, 4).len() <= 8 && bake.characters()[0].lods()[4].error < 1e-3);
}

#[test]
fn compression_keeps_the_triangles_and_stays_on_its_lattice() {
    let plain = bake_file("samples/hero.glb", &Options::new());
    let packed = bake_file("samples/hero.glb", &Options::new().compress(true).position_bits(10));
    assert_eq!(triangles(&packed, 0), triangles(&plain, 0));
    let [expected, found] = [&plain, &packed].map(|bake| positions(bake, &still(bake, "run", 0.2)));
    let half_a_cell = Vec3::splat(plain.size() / 1023.0 / 2.0).length();
    found
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found, expected, half_a_cell));
    let [plain, packed] = [&plain, &packed].map(|bake| bake.characters()[0].glb());
    assert_eq!(
        document(packed)["extensionsRequired"],
        serde_json::json!(["EXT_meshopt_compression", "KHR_mesh_quantization"])
    );
    assert!(packed.len() * 2 < plain.len());
}
