//! `ufbx`'s numbers as `glam`'s.

use glam::{DAffine3, DQuat, DVec3};

use crate::source::Trs;

pub(super) fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

pub(super) fn trs(transform: ufbx::Transform) -> Trs {
    let q = transform.rotation;
    Trs {
        translation: vector(transform.translation),
        rotation: DQuat::from_xyzw(q.x, q.y, q.z, q.w).normalize(),
        scale: vector(transform.scale),
    }
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// Whether every number is finite, in single precision too.
pub(super) fn all_finite(numbers: impl IntoIterator<Item = f64>) -> bool {
    numbers.into_iter().all(|number| (number as f32).is_finite())
}
