//! Rows of quads with a material each, and a reader for what their bake looks like.

use std::path::PathBuf;

use animbake::{Baked, Model, Options};
use serde_json::{Value, json};

pub type Pixel = [u8; 4];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];
pub const WHITE: Pixel = [255; 4];
pub const QUARTERS: [Pixel; 4] = [RED, GREEN, BLUE, WHITE];
pub const BASE: &str = "/pbrMetallicRoughness/baseColorTexture";

/// A glTF file. Quad `n` starts at x = 2n. Its UV set 0 runs from 0 to 1, and set 1 the other way.
pub struct Quads {
    pub folder: tempfile::TempDir,
    pub json: Value,
}

impl Quads {
    /// A null material is none. Texture 0 has [`QUARTERS`], and texture 1 is grey and half clear.
    pub fn new(materials: &[Value]) -> Self {
        let accessor = |at: usize, count: usize, kind: &str| json!({"bufferView": 0, "byteOffset": at * 4, "count": count, "type": kind, "componentType": 5126});
        let attributes = json!({"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2});
        let meshes = materials.iter().enumerate().map(|(at, material)| {
            let mut primitive = json!({"attributes": attributes});
            if !material.is_null() {
                primitive["material"] = at.into();
            }
            json!({"primitives": [primitive]})
        });
        let all = || 0..materials.len();
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": all().collect::<Vec<_>>()}],
            "nodes": all().map(|at| json!({"mesh": at, "translation": [at * 2, 0, 0]})).collect::<Value>(),
            "meshes": meshes.collect::<Value>(), "materials": materials,
            "buffers": [{"uri": "quad.bin", "byteLength": 168}], "bufferViews": [{"buffer": 0, "byteLength": 168}],
            "accessors": [accessor(0, 6, "VEC3"), accessor(18, 6, "VEC2"), accessor(30, 6, "VEC2")],
            "textures": [{"source": 0}, {"source": 1}], "images": [{"uri": "0.png"}, {"uri": "1.png"}],
        });
        Self { folder: tempfile::tempdir().unwrap(), json }.with_files()
    }

    pub fn with_files(self) -> Self {
        let corners = [[0f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let positions = corners.iter().flat_map(|&[x, y]| [x, y, 0.0]);
        let uvs = corners.as_flattened().iter().copied();
        let values = positions.chain(uvs.clone()).chain(uvs.map(|uv| 1.0 - uv));
        self.file("quad.bin", &values.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        self.image("0.png", 64, QUARTERS);
        self.image("1.png", 16, [[128; 4]; 4]);
        self
    }

    pub fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn image(&self, name: &str, side: u32, quarters: [Pixel; 4]) -> PathBuf {
        let pixel = |x, y| image::Rgba(quarters[(y * 2 / side * 2 + x * 2 / side) as usize]);
        let path = self.folder.path().join(name);
        image::RgbaImage::from_fn(side, side, pixel).save(&path).unwrap();
        path
    }

    pub fn model(&self, name: &str) -> Model {
        Model::open(self.file(&format!("{name}.gltf"), self.json.to_string().as_bytes())).unwrap()
    }

    pub fn bake(&self, options: Options) -> Mesh {
        Mesh::new(animbake::bake(&self.model("quads"), &options).unwrap())
    }

    pub fn atlas(&self) -> Mesh {
        self.bake(Options::new().atlas(true))
    }

    pub fn refusal(&self, name: &str, image: PathBuf) -> animbake::Error {
        animbake::bake(&self.model("quads"), &Options::new().variant([(name, image)])).unwrap_err()
    }
}

/// A baked `mesh.glb`, read as an engine would.
pub struct Mesh {
    pub baked: Baked,
    pub json: Value,
    pub binary: Vec<u8>,
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

impl Mesh {
    pub fn new(baked: Baked) -> Self {
        let glb = baked.bake().characters()[0].glb();
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let json = serde_json::from_slice(&glb[20..end]).unwrap();
        Self { json, binary: glb[end + 8..].to_vec(), baked }
    }

    pub fn view(&self, holder: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(&holder["bufferView"])];
        &self.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        let bytes = self.view(&self.json["accessors"][index(accessor)]);
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    pub fn draws(&self) -> &[Value] {
        self.json["meshes"][0]["primitives"].as_array().unwrap()
    }

    pub fn image(&self, texture: &Value) -> image::RgbaImage {
        let source = index(&self.json["textures"][index(texture)]["source"]);
        image::load_from_memory(self.view(&self.json["images"][source])).unwrap().into_rgba8()
    }

    /// A quad's material, and the UV with which a slot of it is sampled at a place on the quad.
    pub fn find(&self, quad: usize, slot: &str, [s, t]: [f32; 2]) -> (&Value, [f32; 2]) {
        let found = self.draws().iter().find_map(|draw| {
            let positions = self.floats(&draw["attributes"]["POSITION"]);
            Some((draw, positions.iter().step_by(3).position(|&x| x == quad as f32 * 2.0)?))
        });
        let (draw, first) = found.unwrap();
        let material = &self.json["materials"][index(&draw["material"])];
        let set = index(&material.pointer(slot).unwrap()["texCoord"]);
        let uvs = &self.floats(&draw["attributes"][format!("TEXCOORD_{set}")])[first * 2..];
        (
            material,
            [0, 1].map(|at| uvs[at] + s * (uvs[2 + at] - uvs[at]) + t * (uvs[4 + at] - uvs[at])),
        )
    }

    pub fn pixel(&self, texture: &Value, [u, v]: [f32; 2]) -> Pixel {
        let image = self.image(texture);
        image.get_pixel((u * image.width() as f32) as u32, (v * image.height() as f32) as u32).0
    }

    pub fn sample(&self, quad: usize, slot: &str, at: [f32; 2]) -> Pixel {
        let (material, uv) = self.find(quad, slot, at);
        self.pixel(&material.pointer(slot).unwrap()["index"], uv)
    }

    pub fn quarters(&self, quad: usize, slot: &str) -> [Pixel; 4] {
        [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]
            .map(|at| self.sample(quad, slot, at))
    }

    /// The top left quarter in the first variant.
    pub fn variant(&self, quad: usize) -> Pixel {
        let (material, uv) = self.find(quad, BASE, [0.25; 2]);
        self.pixel(&material["extras"]["animbake_variants"][0], uv)
    }

    pub fn atlas_size(&self) -> (u32, u32) {
        self.image(&self.json["materials"][0].pointer(BASE).unwrap()["index"]).dimensions()
    }

    #[track_caller]
    pub fn warns(&self, phrase: &str) {
        let warnings = self.baked.warnings();
        assert!(warnings.iter().any(|warning| warning.contains(phrase)), "{warnings:?}");
    }
}

pub fn textured(texture: usize) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
}

pub fn plain(color: [f32; 4]) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": color}})
}

/// Sets the value at a path such as `a/b`.
pub fn with(mut material: Value, path: &str, value: impl Into<Value>) -> Value {
    *path.split('/').fold(&mut material, |holder, key| &mut holder[key]) = value.into();
    material
}

pub fn transformed(transform: Value) -> Value {
    with(textured(0), &format!("{}/extensions/KHR_texture_transform", &BASE[1..]), transform)
}
