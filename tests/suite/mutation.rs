//! Seeded truncations and mutations of models and bakes. Each must be refused or work: no panic,
//! and no bake that the loader then turns down.
//!
//! `ANIMBAKE_FUZZ_SECONDS` makes each test go on with new seeds for that long, and
//! `ANIMBAKE_FUZZ_MODELS` adds a folder of models to start from.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Instant;

use animbake::{Bake, Model, Pose, VerifyOptions};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::{document, poses, random, settings};

/// `case` says whether its input was accepted.
fn fuzz(rounds: u64, case: impl Fn(&mut Rng) -> bool) {
    let seconds = std::env::var("ANIMBAKE_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (started, mut accepted, mut tried, mut failed) = (Instant::now(), 0, 0, Vec::new());
    while tried < rounds || started.elapsed().as_secs() < seconds {
        match catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(tried)))) {
            Ok(worked) => accepted += u64::from(worked),
            Err(_) => failed.push(tried),
        }
        tried += 1;
    }
    println!("{tried} inputs in {} s, {accepted} accepted", started.elapsed().as_secs());
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(accepted > tried / 20 && accepted < tried, "{accepted} of {tried} accepted");
}

fn mutate_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    if bytes.len() < 8 || random.u8(..6) == 0 {
        return bytes.truncate(random.usize(..=bytes.len()));
    }
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len() - 4);
        if random.bool() {
            bytes[at] = random.u8(..);
        } else {
            let float = random.choice([0.0f32, -1.0, 1e-40, 1e-20, 1e12, 3e38, f32::NAN]).unwrap();
            bytes[at / 4 * 4..][..4].copy_from_slice(&float.to_le_bytes());
        }
    }
}

/// Changes one value somewhere inside, mostly to another of its kind.
fn mutate_json(random: &mut Rng, value: &mut Value) {
    let odd = [
        json!(-1),
        json!(0),
        json!(65_535),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1e38),
        json!(-1e300),
        json!(1e-30),
        json!(null),
        json!([]),
        json!({}),
        json!(""),
    ];
    match value {
        Value::Object(object) if !object.is_empty() => {
            let key = random.choice(object.keys()).unwrap().clone();
            if random.u8(..12) == 0 {
                drop(object.remove(&key))
            } else {
                mutate_json(random, &mut object[&key])
            }
        }
        Value::Array(list) if !list.is_empty() => {
            match (random.u8(..16), random.usize(..list.len())) {
                (0, at) => drop(list.remove(at)),
                (1, at) => list.push(list[at].clone()),
                (_, at) => mutate_json(random, &mut list[at]),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) if random.bool() => {
            *value = (number.as_i64().unwrap_or(0).saturating_add(random.i64(-3..=3))).into()
        }
        _ => *value = random.choice(odd).unwrap(),
    }
}

fn mutate_glb(random: &mut Rng, glb: &mut Vec<u8>) {
    if !glb.starts_with(b"glTF") || random.u8(..3) == 0 {
        return mutate_bytes(random, glb);
    }
    let mut json = document(glb);
    (0..random.usize(1..4)).for_each(|_| mutate_json(random, &mut json));
    let (json, old) =
        (json.to_string(), u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    glb.splice(20..20 + old, json.bytes());
    let lengths = [glb.len(), json.len()].map(|length| (length as u32).to_le_bytes());
    glb[8..16].copy_from_slice(lengths.as_flattened());
}

/// Asks a bake for everything that a game would.
fn exercise(random: &mut Rng, bake: &Bake) {
    let (playback, mut pose) = (random::playback(random, bake, 1.0), Pose::new());
    for path in [Bake::pose, Bake::direct] {
        path(bake, &playback, 1.1, &mut pose);
        for (index, mesh) in bake.characters().iter().enumerate() {
            let (mut positions, mut normals, mut tangents) =
                (mesh.positions().to_vec(), mesh.normals().to_vec(), mesh.tangents().to_vec());
            bake.skin(&pose, index, &mut positions, &mut normals, &mut tangents).unwrap();
            let _ = mesh.posed_glb(&positions, &normals, &tangents);
        }
    }
    let _ = (
        bake.bounds(&playback, 1.1),
        bake.root_motion(&playback, 0.0, 3.0),
        bake.socket(&pose, 0),
        bake.gpu_bytes(),
    );
    let _ = (
        bake.events(&playback, 0.0, 3.0).take(99).count(),
        bake.influences(0).count(),
        bake.morph_deltas(0).count(),
    );
}

fn choices(random: &mut Rng) -> animbake::Options {
    let all = [
        json!({}),
        json!({"compress": true, "lods": 2, "root_motion": "*"}),
        json!({"mode": "vertex", "precision": "f16", "textures": "ktx2"}),
        json!({"precision": "u8", "atlas": true, "report": true, "clips": [{"source": "*", "close_loop": true, "events": [{"name": "e", "time": 0}]}]}),
    ];
    settings(random.choice(all).unwrap()).max_texture_size(512)
}

fn seeds() -> Vec<PathBuf> {
    let small = |path: &PathBuf| {
        path.metadata().unwrap().len() < 20_000
            && path.extension().unwrap() == "glb"
            && !path.ends_with("long-clip.glb")
    };
    poses::models("tests/cases/good".as_ref())
        .into_iter()
        .filter(small)
        .chain(["samples/hero.glb".into()])
        .collect()
}

#[test]
fn the_importer_survives() {
    let extra = std::env::var_os("ANIMBAKE_FUZZ_MODELS")
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = seeds()
        .into_iter()
        .chain(["tests/frozen/v1/compressed/mesh.glb".into()])
        .chain(extra.map(|entry| entry.unwrap().path()));
    let (files, folder): (Vec<Vec<u8>>, _) =
        (paths.map(|path| std::fs::read(path).unwrap()).collect(), tempfile::tempdir().unwrap());
    fuzz(3000, |random| {
        let (mut bytes, path) =
            (random.choice(&files).unwrap().clone(), folder.path().join("model.glb"));
        mutate_glb(random, &mut bytes);
        std::fs::write(&path, bytes).unwrap();
        let Ok(model) = Model::open(&path) else { return false };
        let _ = model.summary();
        let options =
            if random.u8(..8) == 0 { choices(random).clips_from([&path]) } else { choices(random) };
        let Ok(baked) = animbake::bake(&model, &options) else { return false };
        exercise(random, &Bake::from_bytes(&baked.files().collect::<Vec<_>>()).unwrap());
        true
    });
}

#[test]
fn the_loader_survives() {
    let mut random = Rng::with_seed(0);
    let bakes = seeds().into_iter().filter(|path| !path.ends_with("hero.glb")).map(|path| {
        let (model, options) =
            (Model::open(path).unwrap(), choices(&mut random).textures(animbake::Container::Ktx2));
        let files: Vec<(String, Vec<u8>)> = animbake::bake(&model, &options)
            .unwrap()
            .files()
            .map(|(name, bytes)| (name.into(), bytes.into()))
            .collect();
        (model, files)
    });
    let frozen = (
        Model::open("tests/frozen/v1/model.gltf").unwrap(),
        crate::common::cli::contents("tests/frozen/v1/bone-u16-png"),
    );
    let bakes: Vec<_> = bakes.chain([frozen]).collect();
    fuzz(4000, |random| {
        let (model, files) = random.choice(&bakes).unwrap();
        let files = damaged(random, files.clone());
        let Ok(bake) = Bake::from_bytes(&Vec::from_iter(
            files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())),
        )) else {
            return false;
        };
        exercise(random, &bake);
        let _ = animbake::verify(model, &bake, &VerifyOptions::new());
        true
    });
}

/// Damages one file, and mends its checksum so that the damage gets past it.
fn damaged(random: &mut Rng, mut files: Vec<(String, Vec<u8>)>) -> Vec<(String, Vec<u8>)> {
    files.retain(|(name, _)| !name.ends_with("sl") && !name.ends_with("html"));
    let manifest_at = files.iter().position(|(name, _)| name == "manifest.json").unwrap();
    let mut manifest: Value = serde_json::from_slice(&files[manifest_at].1).unwrap();
    let at = if random.u8(..3) == 0 { manifest_at } else { random.usize(..files.len()) };
    let (name, bytes) = &mut files[at];
    if at == manifest_at {
        mutate_json(random, &mut manifest);
    } else if name == "mesh.glb" {
        mutate_glb(random, bytes);
        manifest["characters"][0]["crc32"] = crc32fast::hash(bytes).into();
    } else {
        let texels = if name.ends_with("ktx2") { usize::from(bytes[80]) } else { usize::MAX };
        mutate_bytes(random, bytes);
        let entry = manifest["textures"]
            .as_object_mut()
            .unwrap()
            .values_mut()
            .find(|entry| entry["file"] == **name);
        entry
            .zip(bytes.get(texels..))
            .into_iter()
            .for_each(|(entry, texels)| entry["crc32"] = crc32fast::hash(texels).into());
    }
    files[manifest_at].1 = manifest.to_string().into();
    files
}
