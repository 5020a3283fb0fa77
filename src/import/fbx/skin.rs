//! Skin clusters as joints and per-vertex influences.

use glam::DAffine3;

use super::convert::{affine, all_finite};
use super::mesh::Piece;
use super::nodes::Hierarchy;
use crate::error::{Result, ensure};
use crate::limits;
use crate::source::{Influence, Skin};

/// The skins of one mesh, as one.
pub(super) struct Weights {
    skin: Skin,
    /// The influences on each control point.
    points: Vec<Vec<Influence>>,
    /// Whether a polygon uses a control point that has no influence.
    has_strays: bool,
}

impl Weights {
    /// `None` if no joint weighs on the mesh. A point follows the first skin that weighs on it.
    pub fn read(mesh: &ufbx::Mesh, hierarchy: &Hierarchy) -> Result<Option<Self>> {
        let skin = Skin { joints: Vec::new(), inverse_binds: Vec::new() };
        let points = vec![Vec::new(); mesh.vertices.len()];
        let mut weights = Self { skin, points, has_strays: false };
        for deformer in &mesh.skin_deformers {
            let first = weights.skin.joints.len() as u32;
            for cluster in &deformer.clusters {
                let Some(bone) = cluster.bone_node.as_deref() else { continue };
                let Some(node) = hierarchy.node_of(bone) else { continue };
                let added = weights.add(cluster, node, first);
                added.map_err(|error| error.at(format_args!("joint {:?}", bone.element.name)))?;
            }
        }
        let points = &weights.points;
        weights.has_strays = mesh.vertex_indices.iter().any(|&p| points[p as usize].is_empty());
        Ok(points.iter().any(|point| !point.is_empty()).then_some(weights))
    }

    /// Adds a joint to the skin whose joints start at `first`.
    fn add(&mut self, cluster: &ufbx::SkinCluster, node: usize, first: u32) -> Result<()> {
        let inverse_bind = affine(&cluster.geometry_to_bone);
        ensure!(all_finite(inverse_bind.to_cols_array()), "its bind matrix is not finite");
        ensure!(all_finite(cluster.weights.iter().copied()), "a skin weight is not finite");
        limits::JOINTS.check(self.skin.joints.len() + 1)?;
        let joint = self.skin.joints.len() as u32;
        self.skin.joints.push(node);
        self.skin.inverse_binds.push(inverse_bind);
        for (&point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
            // Exporters leave weights behind for vertices that were deleted.
            let Some(influences) = self.points.get_mut(point as usize) else { continue };
            let weight = weight as f32;
            match influences.last_mut() {
                _ if weight <= 0.0 => {}
                Some(last) if last.joint < first => {}
                Some(last) if last.joint == joint => {
                    last.weight = (last.weight + weight).min(f32::MAX);
                }
                _ => influences.push(Influence { joint, weight }),
            }
        }
        Ok(())
    }

    /// The skin of the instance that `holder` carries.
    ///
    /// FBX leaves a vertex without weights on its mesh's node, so that node becomes a last joint.
    pub fn skin(&self, holder: usize) -> Skin {
        let mut skin = self.skin.clone();
        if self.has_strays {
            skin.joints.push(holder);
            skin.inverse_binds.push(DAffine3::IDENTITY);
        }
        skin
    }

    /// Gives a piece its influences, and returns how many of its vertices had none.
    pub fn apply(&self, piece: &mut Piece) -> Result<usize> {
        let lists = || piece.points.iter().map(|&point| &self.points[point][..]);
        let width = lists().map(<[_]>::len).fold(1, usize::max);
        limits::DECODED_VALUES.check(piece.points.len().saturating_mul(2 * width))?;
        let stray = [Influence { joint: self.skin.joints.len() as u32, weight: 1.0 }];
        let influences = &mut piece.primitive.influences;
        for (vertex, list) in lists().enumerate() {
            influences.extend(if list.is_empty() { &stray } else { list });
            influences.resize((vertex + 1) * width, Influence::default());
        }
        Ok(lists().filter(|list| list.is_empty()).count())
    }
}

#[cfg(test)]
mod tests {
    use super::super::document::{Document, GEOMETRY, array, assert_near, corners};

    /// Adds a skin with one joint, which was bound at the origin and now stands at `place`.
    fn skinned(document: Document, id: u32, place: &str, points: &str, weights: &str) -> Document {
        let identity = "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1";
        let cluster = array("Indexes", points)
            + &array("Weights", weights)
            + &array("Transform", identity)
            + &array("TransformLink", identity);
        document
            .joint(id, "Joint", 0, &[("Lcl Translation", place)])
            .object("Deformer", id + 1, "Skin", "Skin", "")
            .object("Deformer", id + 2, "Cluster", "Cluster", &cluster)
            .link(id + 1, GEOMETRY)
            .link(id + 2, id + 1)
            .link(id, id + 2)
    }

    #[test]
    fn a_vertex_without_weights_stays_on_its_meshs_node() {
        let document = Document::new().triangle(&[("Lcl Translation", "0,0,7")]);
        let (scene, warnings) = skinned(document, 1, "0,3,0", "0,1", "1,0.5").import().unwrap();
        assert_near(&corners(&scene, None), &[[0., 3., 0.], [1., 3., 0.], [0., 1., 7.]]);
        assert!(matches!(&warnings[..], [only] if only.contains("on 2 of the vertices")));
    }

    #[test]
    fn a_second_skin_takes_the_vertices_that_the_first_leaves() {
        let document = skinned(Document::new().triangle(&[]), 1, "0,3,0", "0,1", "1,1");
        let scene = skinned(document, 4, "0,0,5", "1,2", "1,1").scene();
        assert_near(&corners(&scene, None), &[[0., 3., 0.], [1., 3., 0.], [0., 1., 5.]]);
    }
}
