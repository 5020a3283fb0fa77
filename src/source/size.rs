//! How large a model is.

use glam::DVec3;

use super::{Poser, Property, Scene};

impl Scene {
    /// The diagonal of the box around the rest pose. It is never zero, so that it can divide.
    ///
    /// A model that rests shrunk to nothing, to pop in, is measured as its clips show it.
    pub fn size(&self) -> f64 {
        let (resting, scales) = (self.rest_diagonal(), self.usable_scales());
        let mut size = resting;
        if self.nodes.iter().zip(&scales).any(|(node, scale)| node.rest.scale != *scale) {
            let mut grown = self.clone();
            grown.nodes.iter_mut().zip(scales).for_each(|(node, scale)| node.rest.scale = scale);
            size = Some(grown.rest_diagonal())
                .filter(|grown| resting < 0.05 * grown)
                .unwrap_or(resting);
        }
        if size.is_normal() { size } else { 1.0 }
    }

    fn rest_diagonal(&self) -> f64 {
        let rest = Poser::at_rest(self);
        let spaces = self.bind_spaces(&rest.worlds);
        let mut corners = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let mut include = |point: DVec3| corners = (corners.0.min(point), corners.1.max(point));
        for (part, primitive) in self.primitives() {
            let weights = rest.weights[part.morphs.clone()].iter().map(|&weight| weight as f32);
            for (vertex, stored) in primitive.morphed(weights).0.into_iter().enumerate() {
                let still =
                    || spaces[part.skin.unwrap_or_default()].transform_point3(stored.as_dvec3());
                include(
                    rest.carry(part, primitive.influences_of(vertex), stored.as_dvec3())
                        .unwrap_or_else(still),
                );
            }
        }
        if self.parts.is_empty() {
            rest.worlds.iter().for_each(|world| include(world.translation));
        }
        corners.0.distance(corners.1)
    }

    /// Each node's rest scale, none of them zero.
    ///
    /// A prop that is hidden at rest by a tiny scale takes the largest scale that a clip gives it.
    pub fn usable_scales(&self) -> Vec<DVec3> {
        let mut largest = vec![DVec3::ZERO; self.nodes.len()];
        for channel in self.clips.iter().flat_map(|clip| clip.channels.iter()) {
            if let Property::Scale(node) = channel.property {
                for key in (0..channel.times.len()).map(|key| channel.key(key).truncate()) {
                    largest[node] =
                        DVec3::select(key.abs().cmpgt(largest[node].abs()), key, largest[node]);
                }
            }
        }
        let usable = self.nodes.iter().zip(largest).map(|(node, largest)| {
            let scale = DVec3::select(
                node.rest.scale.abs().cmplt(largest.abs() * 0.05),
                largest,
                node.rest.scale,
            );
            DVec3::select(scale.abs().cmplt(DVec3::splat(1e-12)), DVec3::ONE, scale)
        });
        usable.collect()
    }
}
