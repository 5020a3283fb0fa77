//! The Rust twins of the structs in `frame.wgsl`, which describes their fields.

use animbake::{Clock, Playback};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

use crate::view::camera::{Camera, to_sun};

pub const WALKS: u32 = 1;
pub const HOLDS_PROP: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    camera: [f32; 16],
    camera_inverse: [f32; 16],
    sun_camera: [f32; 16],
    eye: [f32; 3],
    focal_length: f32,
    to_sun: [f32; 3],
    shadow_texel: f32,
    haze: [f32; 2],
    size: [f32; 2],
    /// Each is padded to 16 bytes.
    clocks: [[[u32; 2]; 2]; 2],
}

impl Frame {
    /// `times` are the last frame's and this one's.
    pub fn new(camera: &Camera, size: [u32; 2], shadow_texels: u32, times: [f64; 2]) -> Self {
        let size = size.map(|pixels| pixels as f32);
        let projection = camera.projection(size[0] / size[1]);
        let (sun_camera, shadow_texel) = camera.sun_projection(shadow_texels);
        Self {
            camera: (projection * Mat4::from_translation(-camera.eye())).to_cols_array(),
            camera_inverse: projection.inverse().to_cols_array(),
            sun_camera: sun_camera.to_cols_array(),
            eye: camera.eye().into(),
            focal_length: Camera::focal_length(size[1]),
            to_sun: to_sun().into(),
            shadow_texel,
            haze: camera.haze(),
            size,
            clocks: times.map(|time| [Clock::new(time).to_words(), [0; 2]]),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub field: [f32; 2],
    pub pose_distance: f32,
    pub lod: i32,
    pub cull: u32,
    pub shadows: u32,
    pub props: u32,
    pub studio: u32,
}

impl Settings {
    /// The `pose_distance` that sends every instance through the pose pass.
    pub const ALL_POSED: f32 = 1e30;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Troupe {
    pub origin: [f32; 3],
    pub scale: f32,
    pub count: u32,
    pub pose_slots: u32,
    pub levels_per_model: u32,
    pub prop_model: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub position: [f32; 2],
    pub yaw: f32,
    pub size: f32,
    pub character: u32,
    pub variant: u32,
    pub flags: u32,
    pub slot: u32,
}

/// One bake's instances as they start, and what each of them plays.
#[derive(Default)]
pub struct Members {
    pub instances: Vec<Instance>,
    pub playbacks: Vec<Playback>,
}

/// The twin of `Line` in `lines.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    ends: [[f32; 3]; 2],
    color: [f32; 3],
    pixels: f32,
}

impl Line {
    pub fn new(ends: [Vec3; 2], color: [f32; 3], pixels: f32) -> Self {
        Self { ends: ends.map(Vec3::into), color, pixels }
    }
}
