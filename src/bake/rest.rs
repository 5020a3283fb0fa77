//! A rest pose that can be inverted, and the rotations that go with it.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::math::invert;
use crate::source::{Property, Scene, Trs};

/// The rest pose with every vanishing scale made usable.
pub(super) struct Rest {
    pub locals: Vec<DAffine3>,
    pub worlds: Vec<DAffine3>,
    pub rotations: Vec<DQuat>,
    /// For each node, the mirroring that its ancestors put it under, as a sign for each axis.
    mirrors: Vec<DVec3>,
}

impl Rest {
    pub fn new(scene: &Scene) -> Self {
        let mut rest = Self {
            locals: Vec::new(),
            worlds: Vec::new(),
            rotations: Vec::new(),
            mirrors: Vec::new(),
        };
        let scales = usable_scales(scene);
        for (index, (node, &scale)) in scene.nodes.iter().zip(&scales).enumerate() {
            let local = if scale == node.rest.scale {
                node.rest_local()
            } else {
                Trs { scale, ..node.rest }.affine()
            };
            rest.locals.push(local);
            rest.worlds.push(node.parent.map_or(local, |parent| rest.worlds[parent] * local));
            rest.mirrors.push(
                node.parent
                    .map_or(DVec3::ONE, |parent| rest.mirrors[parent] * scales[parent].signum()),
            );
            let above = node.parent.map_or(DQuat::IDENTITY, |parent| rest.rotations[parent]);
            rest.rotations.push(rest.chain(above, index, node.rest.rotation));
        }
        rest
    }

    /// A node's world rotation from its parent's and its own.
    ///
    /// This chain is the rotation that gets baked, and stretch is whatever it leaves of the matrix.
    /// Unlike a polar decomposition it is defined at zero scale, and it is what was authored.
    pub fn chain(&self, above: DQuat, node: usize, local: DQuat) -> DQuat {
        let mirror = self.mirrors[node];
        above * DQuat::from_vec4((local.xyz() * mirror * mirror.element_product()).extend(local.w))
    }
}

/// A prop that is hidden at rest by a tiny scale takes the largest scale that a clip gives it.
fn usable_scales(scene: &Scene) -> Vec<DVec3> {
    let mut largest = vec![DVec3::ZERO; scene.nodes.len()];
    for channel in scene.clips.iter().flat_map(|clip| clip.channels.iter()) {
        if let Property::Scale(node) = channel.property {
            for key in (0..channel.times.len()).map(|key| channel.key(key).truncate()) {
                largest[node] =
                    DVec3::select(key.abs().cmpgt(largest[node].abs()), key, largest[node]);
            }
        }
    }
    let usable = scene.nodes.iter().zip(largest).map(|(node, largest)| {
        let scale = DVec3::select(
            node.rest.scale.abs().cmplt(largest.abs() * 0.05),
            largest,
            node.rest.scale,
        );
        DVec3::select(scale.abs().cmplt(DVec3::splat(1e-12)), DVec3::ONE, scale)
    });
    usable.collect()
}

/// The rotation nearest to a matrix, or to its negative if it mirrors.
pub(super) fn nearest_rotation(matrix: DMat3) -> DQuat {
    if invert(DAffine3::from_mat3(matrix)).is_none() {
        return DQuat::IDENTITY;
    }
    let mut m = matrix * (matrix.determinant().signum() / matrix.x_axis.length());
    for _ in 0..64 {
        let next = (m + m.inverse().transpose()) * 0.5;
        if std::mem::replace(&mut m, next).abs_diff_eq(next, 1e-14) {
            break;
        }
    }
    DQuat::from_mat3(&m).normalize()
}
