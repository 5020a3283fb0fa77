//! The hierarchy, with FBX's ways of inheriting scale turned into plain parenting.
//!
//! Every node keeps its name, its ancestors and its world transform. `ufbx`'s own scale helpers
//! would move a joint's scale and its skin cluster to a nameless child.

use glam::DVec3;

use super::convert::{all_finite, trs};
use super::takes::Take;
use crate::error::{Error, Result, ensure};
use crate::source::{Node, Trs, parents_first};

/// A scale that a child undoes is kept at least this far from zero.
const LEAST_SCALE: f64 = 1e-4;

/// Where each of the file's nodes went. Lists are indexed by `ufbx`'s node ids.
pub(super) struct Hierarchy<'a> {
    pub fbx: &'a ufbx::Scene,
    /// Every node but the file's implicit root, parents first.
    pub order: Vec<usize>,
    pub slots: Vec<Slot>,
}

/// The scene's nodes that stand for one of the file's.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub node: usize,
    /// A parent of `node` that undoes an uneven scale, which has to happen before the rotation.
    pub compensator: Option<usize>,
    /// Carries the node's mesh: `node`, or a child with the geometry transform.
    pub holder: usize,
    /// Whether a child undoes this node's scale.
    pub undone: bool,
}

pub(super) fn id(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// The parent of a node that does not inherit scale in the plain way.
pub(super) fn undone_parent(node: &ufbx::Node) -> Option<usize> {
    node.parent.as_deref().filter(|_| node.inherit_mode != ufbx::InheritMode::Normal).map(id)
}

impl<'a> Hierarchy<'a> {
    /// Fills `nodes` with the rest pose.
    pub fn build(fbx: &'a ufbx::Scene, takes: &[Take], nodes: &mut Vec<Node>) -> Result<Self> {
        let parents: Vec<_> = fbx.nodes.iter().map(|n| n.parent.as_deref().map(id)).collect();
        let mut order = parents_first(&parents)?;
        order.retain(|&index| !fbx.nodes[index].is_root);
        let mut hierarchy = Self { fbx, order, slots: vec![Slot::default(); parents.len()] };
        for parent in fbx.nodes.iter().filter_map(|node| undone_parent(node)) {
            hierarchy.slots[parent].undone = true;
        }
        let uneven = hierarchy.uneven_scales(takes);
        let mut scales = vec![DVec3::ONE; parents.len()];
        for position in 0..hierarchy.order.len() {
            let node = &fbx.nodes[hierarchy.order[position]];
            let compensated = undone_parent(node).is_some_and(|parent| uneven[parent]);
            let place = |error: Error| error.at(format_args!("node {:?}", node.element.name));
            hierarchy.add(node, compensated, &mut scales, nodes).map_err(place)?;
        }
        Ok(hierarchy)
    }

    fn add(
        &mut self,
        node: &ufbx::Node,
        compensated: bool,
        scales: &mut [DVec3],
        nodes: &mut Vec<Node>,
    ) -> Result<()> {
        let mut parent = node.parent.as_deref().and_then(|parent| self.node_of(parent));
        self.slots[id(node)].compensator = compensated.then_some(nodes.len());
        let (compensation, local) = self.resolve(node, trs(node.local_transform), scales);
        let mut push = |suffix: &str, rest: Trs| {
            let vectors = [rest.translation, rest.scale].into_iter().flat_map(|v| v.to_array());
            let numbers = vectors.chain(rest.rotation.to_array());
            ensure!(all_finite(numbers), "its transform is not finite");
            let name = format!("{}{suffix}", node.element.name);
            nodes.push(Node { name, parent, rest, matrix: None });
            parent = Some(nodes.len() - 1);
            Ok(nodes.len() - 1)
        };
        if let Some(compensation) = compensation {
            push(" (scale compensation)", compensation)?;
        }
        let slot = &mut self.slots[id(node)];
        slot.node = push("", local)?;
        slot.holder = slot.node;
        if node.has_geometry_transform && node.mesh.is_some() {
            slot.holder = push(" (geometry)", trs(node.geometry_transform))?;
        }
        Ok(())
    }

    /// The scene's node for one of the file's. The implicit root has none.
    pub fn node_of(&self, node: &ufbx::Node) -> Option<usize> {
        (!node.is_root).then(|| self.slots[id(node)].node)
    }

    /// For each node whose scale is undone, whether that scale ever differs between axes.
    fn uneven_scales(&self, takes: &[Take]) -> Vec<bool> {
        let is_uneven = |transform: ufbx::Transform| {
            let scale = trs(transform).scale;
            scale.max_element() - scale.min_element() > 1e-5 * scale.abs().max_element()
        };
        let mut uneven = vec![false; self.slots.len()];
        for &index in self.order.iter().filter(|&&index| self.slots[index].undone) {
            let node = &self.fbx.nodes[index];
            let in_take = |take: &Take| {
                let mut moments = take.scale_moments(index);
                moments.any(|time| is_uneven(ufbx::evaluate_transform(&take.anim, node, time)))
            };
            uneven[index] = is_uneven(node.local_transform)
                || node.inherit_scale_node.as_deref().is_some_and(|source| uneven[id(source)])
                || takes.iter().any(in_take);
        }
        uneven
    }

    /// Turns a node's FBX transform into those of its compensator, if it has one, and itself.
    ///
    /// `scales` holds the scale that each node hands on. It must be up to date for the node's
    /// ancestors, and is brought up to date for the node.
    pub fn resolve(
        &self,
        node: &ufbx::Node,
        mut local: Trs,
        scales: &mut [DVec3],
    ) -> (Option<Trs>, Trs) {
        let (slot, parent) = (self.slots[id(node)], undone_parent(node));
        if let Some(source) = node.inherit_scale_node.as_deref().filter(|_| parent.is_some()) {
            local.scale *= scales[id(source)];
        }
        if slot.undone {
            let tiny = local.scale.abs().cmplt(DVec3::splat(LEAST_SCALE));
            local.scale = DVec3::select(tiny, local.scale.signum() * LEAST_SCALE, local.scale);
        }
        scales[id(node)] = local.scale;
        let undo = parent.map_or(DVec3::ONE, |parent| scales[parent].recip());
        if slot.compensator.is_none() {
            return (None, Trs { scale: local.scale * undo, ..local });
        }
        let compensation = Trs { translation: local.translation, scale: undo, ..Trs::IDENTITY };
        (Some(compensation), Trs { translation: DVec3::ZERO, ..local })
    }
}

#[cfg(test)]
mod tests {
    use super::super::document::{Document, assert_near, corners};

    /// A triangle one unit along X from a scaled joint, turned a quarter about Z.
    fn under_scale(scale: &str, inherit: &str) -> Document {
        let child =
            [("Lcl Translation", "1,0,0"), ("Lcl Rotation", "0,0,90"), ("InheritType", inherit)];
        Document::new().joint(1, "Arm", 0, &[("Lcl Scaling", scale)]).triangle_under(1, &child)
    }

    #[test]
    fn an_even_scale_is_compensated_without_more_nodes() {
        let scene = under_scale("2,2,2", "2").scene();
        assert_eq!(scene.nodes.len(), 2);
        assert_near(&corners(&scene, None), &[[2., 0., 0.], [2., 1., 0.], [1., 0., 0.]]);
    }

    #[test]
    fn each_inherit_type_treats_an_uneven_scale_its_own_way() {
        for (inherit, along, across) in [("0", 2., 3.), ("1", 3., 2.), ("2", 1., 1.)] {
            let placed = corners(&under_scale("2,3,1", inherit).scene(), None);
            assert_near(&placed, &[[2., 0., 0.], [2., along, 0.], [2. - across, 0., 0.]]);
        }
    }

    #[test]
    fn an_animated_scale_is_compensated() {
        let document = under_scale("1,1,1", "2").take(0.0, 1.0);
        let scene = document.linear(1, "Lcl Scaling", "X", &[(0.0, 1.0), (1.0, 3.0)]).scene();
        assert_near(&corners(&scene, Some(1.0)), &[[3., 0., 0.], [3., 1., 0.], [2., 0., 0.]]);
    }

    #[test]
    fn a_scale_that_snaps_to_zero_does_not_inflate_its_child_between_frames() {
        let keys = [(0.0, 1.0), (1.0 / 24.0, 0.0)];
        let scene =
            under_scale("1,1,1", "2").take(0.0, 1.0).linear(1, "Lcl Scaling", "X", &keys).scene();
        assert_near(&corners(&scene, Some(0.02)), &[[1., 0., 0.], [1., 1., 0.], [0., 0., 0.]]);
    }

    #[test]
    fn pivots_and_pre_rotations_apply() {
        let props =
            [("RotationPivot", "1,0,0"), ("RotationActive", "1"), ("PreRotation", "0,0,90")];
        let scene = Document::new().triangle(&props).scene();
        assert_near(&corners(&scene, None), &[[1., -1., 0.], [1., 0., 0.], [0., -1., 0.]]);
    }

    #[test]
    fn a_geometry_transform_moves_the_mesh_and_not_its_node() {
        let scene = Document::new().triangle(&[("GeometricTranslation", "0,0,5")]).scene();
        assert_near(&corners(&scene, None), &[[0., 0., 5.], [1., 0., 5.], [0., 1., 5.]]);
        assert_eq!(scene.nodes[0].rest.translation.z, 0.0);
    }

    #[test]
    fn an_infinite_transform_is_refused() {
        let error = Document::new().triangle(&[("Lcl Translation", "1e999,0,0")]).error();
        assert_eq!(error, "node \"Body\": its transform is not finite");
    }
}
