//! Samples takes into clips, a key on every frame.
//!
//! FBX keys Euler angles about pivots, on layers, so its curves have no exact form as channels.

use std::sync::Arc;

use glam::DVec3;

use super::convert::trs;
use super::nodes::{Hierarchy, undone_parent};
use super::shapes::Shape;
use super::takes::{Motion, Motions, Take};
use crate::error::{Result, ensure};
use crate::limits;
use crate::source::{Channel, Clip, Interpolation, Property, Trs};

/// One clip for each take. `shapes` has an entry for each of the scene's morphs.
pub(super) fn sample(takes: &[Take], hierarchy: &Hierarchy, shapes: &[Shape]) -> Result<Vec<Clip>> {
    let mut values = 0usize;
    let mut clip = |take: &Take| {
        let movers = movers(take, hierarchy);
        let keyed = shapes.iter().filter(|shape| take.channels.contains_key(&shape.channel_id()));
        let sampled = take.frame_count().saturating_mul(movers.len() * 10 + keyed.count());
        values = values.saturating_add(sampled).saturating_add(hierarchy.order.len());
        limits::DECODED_VALUES.check(values)?;
        let times: Arc<[f32]> = take.frames().map(|time| time as f32).collect();
        let tracks =
            node_tracks(take, hierarchy, movers).into_iter().chain(shape_tracks(take, shapes));
        let channels = tracks.map(|track| track.finish(&times)).collect::<Result<_>>()?;
        Ok(Clip { duration: take.duration, ..Clip::new(take.name.to_owned(), channels) })
    };
    takes.iter().map(|take| clip(take).map_err(|error| take.locate(error))).collect()
}

/// The values of one property on every frame, or on the first alone if it is still.
struct Track {
    property: Property,
    motion: Motion,
    values: Vec<f32>,
}

impl Track {
    fn push(&mut self, numbers: &[f64]) {
        if self.values.is_empty() || self.motion != Motion::Still {
            self.values.extend(numbers.iter().map(|&number| number as f32));
        }
    }

    fn finish(self, times: &Arc<[f32]>) -> Result<Channel> {
        let Self { property, motion, values } = self;
        ensure!(values.iter().all(|value| value.is_finite()), "a key is not finite");
        let first = values[..property.width()].into();
        if motion != Motion::Still {
            let stepped = motion == Motion::Stepped;
            let interpolation = if stepped { Interpolation::Step } else { Interpolation::Linear };
            let channel = Channel::new(property, interpolation, times.clone(), values.into());
            if channel.varies {
                return Ok(channel);
            }
        }
        Ok(Channel::new(property, Interpolation::Linear, [0.0].into(), first))
    }
}

/// The tracks of one of the scene's nodes.
struct NodeTracks([Track; 3]);

impl NodeTracks {
    fn new(node: usize, motions: Motions) -> Self {
        let kinds = [Property::Translation, Property::Rotation, Property::Scale];
        let track =
            |i: usize| Track { property: kinds[i](node), motion: motions[i], values: vec![] };
        Self(std::array::from_fn(track))
    }

    fn push(&mut self, local: Trs) {
        self.0[0].push(&local.translation.to_array());
        self.0[1].push(&local.rotation.to_array());
        self.0[2].push(&local.scale.to_array());
    }
}

/// One of the file's nodes that a take keys, or that undoes a scale which the take keys.
struct Mover {
    id: usize,
    own: NodeTracks,
    compensator: Option<NodeTracks>,
}

/// The take's movers, parents first.
fn movers(take: &Take, hierarchy: &Hierarchy) -> Vec<Mover> {
    let mut scale_motions = vec![None; hierarchy.slots.len()];
    let mover = |&id: &usize| {
        let inherited = undone_parent(&hierarchy.fbx.nodes[id]).and_then(|p| scale_motions[p]);
        let mut motions = take.nodes.get(&id).copied().or(inherited.map(|_| Motions::default()))?;
        motions[2] = motions[2].max(inherited.unwrap_or_default());
        scale_motions[id] = Some(motions[2]);
        let slot = hierarchy.slots[id];
        let compensator = slot.compensator.map(|node| NodeTracks::new(node, motions));
        Some(Mover { id, own: NodeTracks::new(slot.node, motions), compensator })
    };
    hierarchy.order.iter().filter_map(mover).collect()
}

fn node_tracks(take: &Take, hierarchy: &Hierarchy, mut movers: Vec<Mover>) -> Vec<Track> {
    let nodes = &hierarchy.fbx.nodes;
    let mut scales = vec![DVec3::ONE; nodes.len()];
    for &id in &hierarchy.order {
        hierarchy.resolve(&nodes[id], trs(nodes[id].local_transform), &mut scales);
    }
    let mut snaps = vec![false; nodes.len()];
    for (frame, time) in take.frames().map(|time| take.moment(time)).enumerate() {
        for Mover { id, own, compensator } in &mut movers {
            if frame > 0 && own.0.iter().all(|track| track.motion == Motion::Still) {
                continue;
            }
            let (node, before) = (&nodes[*id], scales[*id]);
            let local = trs(ufbx::evaluate_transform(&take.anim, node, time));
            let (compensation, local) = hierarchy.resolve(node, local, &mut scales);
            own.push(local);
            if let Some((tracks, compensation)) = compensator.as_mut().zip(compensation) {
                tracks.push(compensation);
            }
            let growth = scales[*id] / before;
            let steady = growth.min_element() > 0.5 && growth.max_element() < 2.0;
            snaps[*id] |= frame > 0 && hierarchy.slots[*id].undone && !steady;
        }
    }
    step_snapping_scales(hierarchy, &mut movers, snaps);
    let all = movers.into_iter().flat_map(|mover| mover.compensator.into_iter().chain([mover.own]));
    all.flat_map(|tracks| tracks.0).collect()
}

/// Steps each scale that leaps between two frames, along with the scales that undo it.
///
/// Half-way from 1 to 0.01, a scale and its reciprocal would multiply to 25 instead of 1.
fn step_snapping_scales(hierarchy: &Hierarchy, movers: &mut [Mover], mut snaps: Vec<bool>) {
    for Mover { id, own, compensator } in movers {
        snaps[*id] |= undone_parent(&hierarchy.fbx.nodes[*id]).is_some_and(|parent| snaps[parent]);
        for NodeTracks([.., scale]) in compensator.iter_mut().chain([own]).filter(|_| snaps[*id]) {
            scale.motion = scale.motion.min(Motion::Stepped);
        }
    }
}

fn shape_tracks(take: &Take, shapes: &[Shape]) -> impl Iterator<Item = Track> {
    shapes.iter().enumerate().filter_map(|(morph, shape)| {
        let motion = *take.channels.get(&shape.channel_id())?;
        let mut track = Track { property: Property::Weight(morph), motion, values: Vec::new() };
        for time in take.frames() {
            let weight = ufbx::evaluate_blend_weight(&take.anim, shape.channel, take.moment(time));
            track.push(&[shape.share(weight)]);
        }
        Some(track)
    })
}

#[cfg(test)]
mod tests {
    use super::super::document::{Document, assert_near, corners};

    fn sliding(start: f64, end: f64, keys: &[(f64, f64)]) -> Document {
        let document = Document::new().joint(1, "mixamorig:Hips", 0, &[]).triangle_under(1, &[]);
        document.take(start, end).linear(1, "Lcl Translation", "X", keys)
    }

    #[test]
    fn a_clip_starts_at_its_takes_start() {
        let scene = sliding(1.0, 3.0, &[(0.0, 0.0), (4.0, 8.0)]).scene();
        assert_eq!(scene.clips[0].duration, 2.0);
        assert_near(&corners(&scene, Some(0.5))[..1], &[[3., 0., 0.]]);
    }

    #[test]
    fn a_take_without_a_range_spans_its_keys() {
        assert_eq!(sliding(0.0, 0.0, &[(1.0, 0.0), (2.5, 1.0)]).scene().clips[0].duration, 1.5);
    }

    #[test]
    fn sparse_keys_are_sampled_at_the_files_rate() {
        let scene = sliding(0.0, 1.0, &[(0.0, 0.0), (1.0, 1.0)]).scene();
        assert_eq!(scene.clips[0].keyed_rate(), Some(24.0));
    }

    #[test]
    fn dense_keys_at_another_rate_keep_it() {
        let keys: Vec<_> = (0..=60).map(|i| (f64::from(i) / 60.0, f64::from(i % 2))).collect();
        assert_eq!(sliding(0.0, 1.0, &keys).scene().clips[0].keyed_rate(), Some(60.0));
    }

    #[test]
    fn a_full_turn_between_two_keys_is_kept() {
        let document =
            Document::new().joint(1, "Hub", 0, &[]).triangle_under(1, &[]).take(0.0, 1.0);
        let scene = document.linear(1, "Lcl Rotation", "Z", &[(0.0, 0.0), (1.0, 360.0)]).scene();
        assert_near(&corners(&scene, Some(0.5)), &[[0., 0., 0.], [-1., 0., 0.], [0., -1., 0.]]);
    }

    #[test]
    fn stepped_keys_stay_stepped() {
        let document =
            Document::new().joint(1, "Hub", 0, &[]).triangle_under(1, &[]).take(0.0, 1.0);
        let scene = document.stepped(1, "Lcl Translation", "X", &[(0.0, 0.0), (0.5, 4.0)]).scene();
        assert!(scene.clips[0].is_stepped());
        assert_eq!([0.49, 0.5].map(|time| corners(&scene, Some(time))[0][0]), [0.0, 4.0]);
    }

    #[test]
    fn a_property_that_only_another_take_keys_stays_at_rest() {
        let scene = Document::new()
            .joint(1, "Hub", 0, &[("Lcl Translation", "0,5,0")])
            .triangle_under(1, &[])
            .joint(2, "Other", 1, &[])
            .take(0.0, 1.0)
            .linear(1, "Lcl Rotation", "Z", &[(0.0, 0.0), (1.0, 90.0)])
            .linear(2, "Lcl Translation", "X", &[(0.0, 7.0), (1.0, 8.0)])
            .take(0.0, 1.0)
            .linear(1, "Lcl Translation", "X", &[(0.0, 0.0), (1.0, 1.0)])
            .scene();
        assert_near(&corners(&scene, Some(1.0))[..1], &[[0., 5., 0.]]);
    }

    #[test]
    fn an_empty_take_is_dropped() {
        assert!(Document::new().triangle(&[]).take(0.0, 3.0).scene().clips.is_empty());
    }

    #[test]
    fn a_skeleton_without_a_mesh_keeps_its_names_and_takes() {
        let document = Document::new().joint(1, "mixamorig:Hips", 0, &[]).take(0.0, 1.0);
        let scene = document.linear(1, "Lcl Rotation", "Z", &[(0.0, 0.0), (1.0, 9.0)]).scene();
        assert_eq!((&*scene.nodes[0].name, &*scene.clips[0].name), ("mixamorig:Hips", "Walk"));
        assert!(scene.parts.is_empty());
    }

    #[test]
    fn a_take_of_absurd_length_is_refused() {
        let error = sliding(0.0, 1e6, &[(0.0, 0.0), (1.0, 1.0)]).error();
        assert!(error.starts_with("take \"Walk\": lasts 1000000 seconds"), "{error}");
    }

    #[test]
    fn an_infinite_key_is_refused() {
        let error = sliding(0.0, 1.0, &[(0.0, 0.0), (1.0, 1e60)]).error();
        assert_eq!(error, "take \"Walk\": a key is not finite");
    }
}
