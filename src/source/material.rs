//! Materials, kept as glTF JSON so that extensions pass through untouched.

use std::sync::Arc;

use serde_json::Value;

/// A glTF material that carries its own textures.
#[derive(Clone, PartialEq)]
pub(crate) struct Material {
    /// The material's object. Each texture slot's `index` refers to `textures`.
    pub json: Value,
    pub textures: Vec<Texture>,
}

/// A sampler and the encodings of one picture.
#[derive(Clone, PartialEq)]
pub(crate) struct Texture {
    /// A glTF sampler object.
    pub sampler: Option<Value>,
    /// At least one; an engine picks the encoding that it supports.
    pub images: Vec<Arc<Image>>,
}

/// An image file's bytes.
#[derive(PartialEq)]
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    pub mime: &'static str,
}

impl Image {
    /// Accepts the bytes only if they start as an image of a kind that glTF can hold.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let at =
            |offset: usize, magic: &[u8]| bytes.get(offset..).is_some_and(|b| b.starts_with(magic));
        let mime = if at(0, b"\x89PNG\r\n\x1a\n") {
            "image/png"
        } else if at(0, b"\xff\xd8\xff") {
            "image/jpeg"
        } else if at(0, b"RIFF") && at(8, b"WEBP") {
            "image/webp"
        } else if at(0, b"\xabKTX 20\xbb") {
            "image/ktx2"
        } else if at(4, b"ftypavif") {
            "image/avif"
        } else {
            return None;
        };
        Some(Self { bytes, mime })
    }

    /// The glTF texture extension that this encoding needs, if any.
    pub fn extension(&self) -> Option<&'static str> {
        match self.mime {
            "image/webp" => Some("EXT_texture_webp"),
            "image/ktx2" => Some("KHR_texture_basisu"),
            "image/avif" => Some("EXT_texture_avif"),
            _ => None,
        }
    }
}

/// Calls `visit` with the name and object of every texture slot in a material, extensions
/// included, and removes the slots for which it returns false.
pub(crate) fn visit_texture_slots(
    json: &mut Value,
    visit: &mut dyn FnMut(&str, &mut Value) -> bool,
) {
    let Value::Object(object) = json else { return };
    object.retain(|key, value| {
        if key.ends_with("Texture") && value.get("index").is_some() {
            return visit(key, value);
        }
        if key != "extras" {
            visit_texture_slots(value, visit);
        }
        true
    });
}
