//! Each kind of material, on a square.

use libtest_mimic::Trial;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::shot::{Shot, is_hot};
use crate::common::cli::animbake;
use crate::needs::Need;

pub fn trials() -> Vec<Trial> {
    named![&[Need::Gpu] =>
        alpha_is_ignored_cut_or_blended,
        only_a_double_sided_material_has_a_back,
        an_unreadable_image_leaves_a_metal_untextured_and_bright,
    ]
}

/// Draws a square that faces +Z and bobs, with a material and the colour of its vertices.
fn square(material: Value, vertex_color: [f32; 4], flags: &str) -> Shot {
    let folder = TempDir::new().unwrap();
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 2.0, 0.0], [1.0, 2.0, 0.0]];
    let (times, places) = ([0.0, 1.0], [0.0, 0.0, 0.0, 0.0, 0.1, 0.0]);
    let floats =
        [corners.as_flattened(), [vertex_color; 4].as_flattened(), &times, &places].concat();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("square.bin", bytemuck::cast_slice(&floats));
    write("skin.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n and no more");
    write("square.gltf", document(material).to_string().as_bytes());
    let baked = folder.path().join("baked");
    animbake("{} -o {}", &[&folder.path().join("square.gltf"), &baked]).ok();
    Shot::of(&[&baked], &format!("--count 1 --no-shadows {flags}"))
}

fn document(material: Value) -> Value {
    let accessor = |offset: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126});
    let attributes = json!({"POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 4});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "mode": 5, "material": 0}]}],
        "animations": [{"channels": [channel], "samplers": [{"input": 2, "output": 3}]}],
        "materials": [material],
        "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
        "images": [{"uri": "skin.ktx2", "mimeType": "image/ktx2"}],
        "buffers": [{"uri": "square.bin", "byteLength": 144}],
        "bufferViews": [{"buffer": 0, "byteLength": 144}],
        "accessors": [
            accessor(0, 4, "VEC3"), accessor(48, 4, "VEC4"), accessor(112, 2, "SCALAR"),
            accessor(120, 2, "VEC3"), accessor(0, 4, "VEC2"),
        ],
    })
}

fn unlit(mut material: Value) -> Value {
    material["extensions"] = json!({"KHR_materials_unlit": {}});
    material
}

fn red(alpha: f32) -> [f32; 4] {
    [1.0, 0.0, 0.0, alpha]
}

fn alpha_is_ignored_cut_or_blended() {
    let middle =
        |mode: &str, alpha| square(unlit(json!({"alphaMode": mode})), red(alpha), "").middle();
    assert_eq!(middle("OPAQUE", 0.1), [255, 0, 0]);
    assert_eq!(middle("MASK", 0.6), [255, 0, 0]);
    let (behind, half) = (middle("MASK", 0.4), middle("BLEND", 0.5));
    assert!(behind[0] < half[0] && half[0] < 255, "{behind:?} {half:?}");
    assert!(0 < half[1] && half[1] < behind[1], "{behind:?} {half:?}");
}

fn only_a_double_sided_material_has_a_back() {
    let back = |both: bool| square(json!({"doubleSided": both}), red(1.0), "--yaw 180").middle();
    assert!(is_hot(back(true)) && !is_hot(back(false)));
}

fn an_unreadable_image_leaves_a_metal_untextured_and_bright() {
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let shot = square(material, [1.0; 4], "");
    assert!(shot.warnings.contains("drawn untextured"), "{}", shot.warnings);
    assert!(shot.middle().iter().all(|&channel| channel > 180), "{:?}", shot.middle());
}
