//! The transform hierarchy.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

use super::Property;
use crate::error::{Result, bail};
use crate::limits;

/// A joint, a mesh's holder, or any other transform.
#[derive(Clone)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// The transform in the parent's space when no channel drives it.
    pub rest: Trs,
    /// The exact rest transform, where the file gives a matrix: `rest` cannot hold its shear.
    pub matrix: Option<DAffine3>,
}

impl Node {
    pub fn rest_local(&self) -> DAffine3 {
        self.matrix.unwrap_or_else(|| self.rest.affine())
    }
}

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The part that a node's property stands for, padded to four numbers.
    pub fn get(&self, property: Property) -> DVec4 {
        match property {
            Property::Rotation(_) => self.rotation.into(),
            Property::Scale(_) => self.scale.extend(0.0),
            _ => self.translation.extend(0.0),
        }
    }

    /// Splits any finite matrix, dropping its shear. A mirror goes into the X scale.
    pub fn from_affine(affine: &DAffine3) -> Self {
        let m = affine.matrix3;
        let sign = if m.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::new(sign * m.x_axis.length(), m.y_axis.length(), m.z_axis.length());
        let axes = || {
            let x = (m.x_axis * sign).try_normalize()?;
            let y = m.y_axis.reject_from_normalized(x).try_normalize()?;
            Some(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize())
        };
        Self { translation: affine.translation, rotation: axes().unwrap_or_default(), scale }
    }
}

/// Orders nodes depth first, so that parents precede their children, from each node's parent.
///
/// Fails on a cycle and on a hierarchy that is too deep.
pub(crate) fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut stack = Vec::new();
    for (node, parent) in parents.iter().enumerate().rev() {
        match parent {
            Some(parent) => children[*parent].push(node),
            None => stack.push((node, 1)),
        }
    }
    let mut order = Vec::with_capacity(parents.len());
    let mut reached = vec![false; parents.len()];
    while let Some((node, depth)) = stack.pop() {
        limits::DEPTH.check(depth)?;
        order.push(node);
        reached[node] = true;
        stack.extend(children[node].iter().map(|&child| (child, depth + 1)));
    }
    if let Some(node) = reached.iter().position(|reached| !reached) {
        bail!("the node hierarchy has a cycle at or above node {node}");
    }
    Ok(order)
}
