//! The orbit camera, and the sun's view of what it looks at.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Quat, Vec2, Vec3};

/// From the bottom of the picture to its top, in radians.
const FIELD_OF_VIEW: f32 = 0.66;

/// Angles are in degrees, and lengths in metres.
#[derive(Clone, Copy)]
pub struct Camera {
    pub target: Vec3,
    /// Zero looks from +Z, at a glTF character's face.
    pub yaw: f32,
    /// Zero is level, and 90 looks straight down.
    pub pitch: f32,
    pub distance: f32,
    /// How far beyond the target the haze hides everything.
    pub draw_distance: f32,
}

pub fn to_sun() -> Vec3 {
    Vec3::new(-0.52, 0.66, 0.54).normalize()
}

impl Camera {
    /// The distance from which a sphere fills the picture's height.
    pub fn distance_to_fit(radius: f32) -> f32 {
        radius / (0.5 * FIELD_OF_VIEW).sin()
    }

    /// The pixels that one metre covers, one metre from the eye.
    pub fn focal_length(height: f32) -> f32 {
        0.5 * height / (0.5 * FIELD_OF_VIEW).tan()
    }

    pub fn orbit(&mut self, degrees: Vec2) {
        self.yaw -= degrees.x;
        self.pitch = (self.pitch + degrees.y).clamp(-10.0, 90.0);
    }

    /// Slides over the ground, by a share of the distance.
    pub fn pan(&mut self, by: Vec2) {
        let heading = Quat::from_rotation_y(self.yaw.to_radians());
        self.target -= heading * Vec3::new(by.x, 0.0, by.y) * self.distance;
    }

    pub fn zoom(&mut self, steps: f32) {
        self.distance = (self.distance * 0.9f32.powf(steps)).clamp(0.3, 2000.0);
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
            * Quat::from_rotation_x(-self.pitch.to_radians())
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// The distances from the eye at which haze starts, and at which it hides everything.
    pub fn haze(&self) -> [f32; 2] {
        [self.distance, self.distance + self.draw_distance]
    }

    /// From the world, with the eye as its origin, to clip space.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let (near, far) = (0.02 * self.distance, 1.01 * self.haze()[1]);
        directx::perspective(FIELD_OF_VIEW, aspect, near, far)
            * Mat4::from_quat(self.rotation().inverse())
    }

    /// From the world to a shadow map of `texels` across, and the metres that one texel covers.
    pub fn sun_projection(&self, texels: u32) -> (Mat4, f32) {
        let radius = (2.5 * self.distance).clamp(3.0, self.haze()[1].max(3.0));
        let texel = 2.0 * radius / texels as f32;
        let ahead = (self.rotation() * Vec3::NEG_Z).with_y(0.0) * 0.45 * radius;
        let view = look_at_mat4(Vec3::ZERO, -to_sun(), Vec3::Y);
        // The map moves in whole texels, so that shadows' edges do not crawl.
        let at = (view.transform_point3(self.target + ahead) / texel).round() * texel;
        let (low, high, depth) = (at - radius, at + radius, 2.0 * radius + 20.0);
        let sides =
            directx::orthographic(low.x, high.x, low.y, high.y, -at.z - depth, depth - at.z);
        (sides * view, texel)
    }
}
