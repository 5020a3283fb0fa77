//! Small rigs, written as glTF and posed straight from the specification.

use std::path::{Path, PathBuf};

use animbake::{Bake, Options};
use glam::{DMat4, DQuat, DVec3, DVec4, Vec3};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    /// Translation, rotation and scale.
    pub rest: [DVec4; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Drives {
    Translation,
    Rotation,
    Scale,
    /// The first four morph weights.
    Weights,
}

#[derive(Clone)]
pub struct Channel {
    pub joint: usize,
    pub drives: Drives,
    /// Linear keys.
    pub keys: Vec<(f64, DVec4)>,
}

#[derive(Clone, Default)]
pub struct Rig {
    pub joints: Vec<Joint>,
    /// Each three make a triangle.
    pub vertices: Vec<(DVec3, Vec<(usize, f64)>)>,
    /// At most four, each with an offset for every vertex.
    pub targets: Vec<Vec<DVec3>>,
    pub clips: Vec<(String, Vec<Channel>)>,
}

/// Every joint's translation, rotation and scale, and the morph weights.
#[derive(Clone)]
pub struct Locals(pub Vec<[DVec4; 3]>, pub DVec4);

pub fn joint(name: &str, parent: Option<usize>, translation: [f64; 3]) -> Joint {
    Joint {
        name: name.into(),
        parent,
        rest: [DVec3::from(translation).extend(0.0), DVec4::W, DVec4::ONE],
    }
}

/// Turns a joint about an axis: times and degrees.
pub fn turn(joint: usize, axis: DVec3, keys: &[(f64, f64)]) -> Channel {
    let keys = keys
        .iter()
        .map(|&(time, degrees)| (time, DQuat::from_axis_angle(axis, degrees.to_radians()).into()));
    Channel { joint, drives: Drives::Rotation, keys: keys.collect() }
}

pub fn keyed(joint: usize, drives: Drives, keys: &[(f64, [f64; 3])]) -> Channel {
    Channel {
        joint,
        drives,
        keys: keys.iter().map(|&(time, value)| (time, DVec3::from(value).extend(0.0))).collect(),
    }
}

/// An arm along +X with the shoulder at the origin, the elbow at 1, and an unweighted hand at 2.
/// Vertex 0 is the fingertip at (2, 0, 0), and vertex 1 is at the elbow.
pub fn arm(clips: &[(&str, Vec<Channel>)]) -> Rig {
    Rig {
        joints: vec![
            joint("shoulder", None, [0.0; 3]),
            joint("elbow", Some(0), [1.0, 0.0, 0.0]),
            joint("hand", Some(1), [1.0, 0.0, 0.0]),
        ],
        vertices: vec![
            (DVec3::X * 2.0, vec![(1, 1.0)]),
            (DVec3::X, vec![(0, 1.0)]),
            (DVec3::Y * 0.1, vec![(0, 1.0)]),
        ],
        targets: Vec::new(),
        clips: clips.iter().map(|(name, channels)| (name.to_string(), channels.clone())).collect(),
    }
}

fn mix(drives: Drives, a: DVec4, b: DVec4, t: f64) -> DVec4 {
    let angle = a.dot(b).abs().min(1.0).acos();
    if drives != Drives::Rotation {
        return a.lerp(b, t);
    } else if angle < 1e-7 {
        return a;
    }
    (a * ((1.0 - t) * angle).sin() + b * a.dot(b).signum() * (t * angle).sin()) / angle.sin()
}

impl Locals {
    /// Mixes `other` into the joints that `covered` picks, and into the morph weights.
    pub fn mix(mut self, other: &Self, t: f64, covered: impl Fn(usize) -> bool) -> Self {
        for (_, (a, b)) in
            self.0.iter_mut().zip(&other.0).enumerate().filter(|(joint, _)| covered(*joint))
        {
            *a = [Drives::Translation, Drives::Rotation, Drives::Scale]
                .map(|part| mix(part, a[part as usize], b[part as usize], t));
        }
        Self(self.0, self.1.lerp(other.1, t))
    }
}

impl Rig {
    pub fn rest(&self) -> Locals {
        Locals(self.joints.iter().map(|joint| joint.rest).collect(), DVec4::ZERO)
    }

    pub fn locals(&self, clip: usize, time: f64) -> Locals {
        let mut locals = self.rest();
        for Channel { joint, drives, keys } in &self.clips[clip].1 {
            let next = keys.iter().position(|key| key.0 > time).unwrap_or(keys.len());
            let (a, b) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
            let value =
                if a.0 == b.0 { a.1 } else { mix(*drives, a.1, b.1, (time - a.0) / (b.0 - a.0)) };
            *locals.0[*joint].get_mut(*drives as usize).unwrap_or(&mut locals.1) = value;
        }
        locals
    }

    pub fn worlds(&self, locals: &Locals) -> Vec<DMat4> {
        let mut worlds: Vec<DMat4> = Vec::new();
        for (joint, [t, r, s]) in self.joints.iter().zip(&locals.0) {
            let local = DMat4::from_scale_rotation_translation(
                s.truncate(),
                DQuat::from_vec4(*r),
                t.truncate(),
            );
            worlds.push(joint.parent.map_or(local, |parent| worlds[parent] * local));
        }
        worlds
    }

    pub fn posed(&self, locals: &Locals) -> Vec<Vec3> {
        let (worlds, binds) = (self.worlds(locals), self.worlds(&self.rest()));
        let posed = self.vertices.iter().enumerate().map(|(vertex, (position, influences))| {
            let morphed = *position
                + self
                    .targets
                    .iter()
                    .zip(locals.1.to_array())
                    .map(|(target, weight)| target[vertex] * weight)
                    .sum::<DVec3>();
            let shares = influences.iter().map(|&(joint, weight)| {
                (worlds[joint] * binds[joint].inverse()).transform_point3(morphed) * weight
            });
            shares.sum::<DVec3>().as_vec3()
        });
        posed.collect()
    }

    pub fn bake(&self, options: &Options) -> Bake {
        super::bake_file(self.gltf().save(tempfile::tempdir().unwrap().path(), "rig"), options)
    }

    /// Node `n` is joint `n`, and the last node has the mesh. All normals are +Z and tangents +X.
    pub fn gltf(&self) -> Gltf {
        let mut file = Gltf {
            json: json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}),
            binary: Vec::new(),
        };
        let count = self.joints.len();
        let children = |parent| {
            (0..count).filter(|&joint| self.joints[joint].parent == parent).collect::<Vec<_>>()
        };
        let nodes = self.joints.iter().enumerate().map(|(index, Joint { name, rest: [t, r, s], .. })| {
            json!({"name": name, "children": children(Some(index)), "translation": t.truncate().to_array(), "rotation": r.to_array(), "scale": s.truncate().to_array()})
        });
        file.json["nodes"] = nodes.chain([json!({"name": "body", "mesh": 0, "skin": 0})]).collect();
        file.json["scenes"] = json!([{"nodes": ([children(None), vec![count]].concat())}]);
        let inverses = file.floats(
            "MAT4",
            self.worlds(&self.rest()).iter().flat_map(|bind| bind.inverse().to_cols_array()),
        );
        file.json["skins"] =
            json!([{"joints": Vec::from_iter(0..count), "inverseBindMatrices": inverses}]);
        file.json["meshes"] = json!([{"primitives": [self.primitive(&mut file)]}]);
        file.json["animations"] = self
            .clips
            .iter()
            .map(|(name, channels)| self.animation(name, channels, &mut file))
            .collect();
        file
    }

    fn primitive(&self, file: &mut Gltf) -> Value {
        let mut attributes = json!({
            "POSITION": file.floats("VEC3", self.vertices.iter().flat_map(|vertex| vertex.0.to_array())),
            "NORMAL": file.floats("VEC3", self.vertices.iter().flat_map(|_| [0.0, 0.0, 1.0])),
            "TANGENT": file.floats("VEC4", self.vertices.iter().flat_map(|_| [1.0, 0.0, 0.0, 1.0])),
        });
        for set in 0..self.vertices.iter().map(|vertex| vertex.1.len().div_ceil(4)).max().unwrap() {
            let slots = || {
                self.vertices.iter().flat_map(|vertex| {
                    (0..4).map(|slot| vertex.1.get(set * 4 + slot).copied().unwrap_or_default())
                })
            };
            let joints: Vec<u8> =
                slots().flat_map(|(joint, _)| (joint as u16).to_le_bytes()).collect();
            attributes[format!("JOINTS_{set}")] =
                file.accessor("VEC4", 5123, self.vertices.len(), &joints).into();
            attributes[format!("WEIGHTS_{set}")] =
                file.floats("VEC4", slots().map(|(_, weight)| weight)).into();
        }
        let targets = self.targets.iter().map(|target| {
            let offsets = file.floats("VEC3", target.iter().flat_map(|offset| offset.to_array()));
            json!({"POSITION": offsets, "NORMAL": offsets})
        });
        json!({"attributes": attributes, "targets": Vec::from_iter(targets)})
    }

    fn animation(&self, name: &str, channels: &[Channel], file: &mut Gltf) -> Value {
        let both = channels.iter().enumerate().map(|(index, Channel { joint, drives, keys })| {
            let (node, path, shape, width) = match drives {
                Drives::Translation => (*joint, "translation", "VEC3", 3),
                Drives::Rotation => (*joint, "rotation", "VEC4", 4),
                Drives::Scale => (*joint, "scale", "VEC3", 3),
                Drives::Weights => (self.joints.len(), "weights", "SCALAR", self.targets.len()),
            };
            let input = file.floats("SCALAR", keys.iter().map(|key| key.0));
            let output = file.floats(
                shape,
                keys.iter().flat_map(|key| key.1.to_array().into_iter().take(width)),
            );
            (
                json!({"sampler": index, "target": {"node": node, "path": path}}),
                json!({"input": input, "output": output}),
            )
        });
        let (channels, samplers): (Vec<_>, Vec<_>) = both.unzip();
        json!({"name": name, "channels": channels, "samplers": samplers})
    }
}

/// A file that a test can still change.
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views
            .push(json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()}));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let accessor = json!({"bufferView": views.len() - 1, "componentType": component, "count": count, "type": shape});
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(accessor);
        accessors.len() - 1
    }

    pub fn floats(&mut self, shape: &str, values: impl IntoIterator<Item = f64>) -> usize {
        let bytes: Vec<u8> =
            values.into_iter().flat_map(|value| (value as f32).to_le_bytes()).collect();
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap_or(1) };
        self.accessor(shape, 5126, bytes.len() / 4 / width, &bytes)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn save(mut self, folder: &Path, name: &str) -> PathBuf {
        if self.json["buffers"].is_null() {
            self.json["buffers"] =
                json!([{"uri": format!("{name}.bin"), "byteLength": self.binary.len()}]);
        }
        std::fs::write(folder.join(format!("{name}.bin")), self.binary).unwrap();
        let path = folder.join(format!("{name}.gltf"));
        std::fs::write(&path, self.json.to_string()).unwrap();
        path
    }

    pub fn bake(self, options: &Options) -> Bake {
        super::bake_file(self.save(tempfile::tempdir().unwrap().path(), "rig"), options)
    }
}
