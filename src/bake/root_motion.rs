//! Takes ground travel and turning out of a clip.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Vec3, Vec3Swizzles};

use super::rig::Rig;
use crate::source::{Clip, Poser, Property};
use crate::verify::undo_motion;

/// The root's x, z and yaw at each time, relative to the first.
pub(super) fn track(rig: &Rig, clip: &Clip, times: impl Iterator<Item = f64>) -> Vec<Vec3> {
    let Some(root) = rig.root.or_else(|| find_root(rig, clip)) else {
        return times.map(|_| Vec3::ZERO).collect();
    };
    let mut poser = Poser::new(rig.scene, [root]);
    let mut at = |time: f64| {
        poser.pose(clip, time);
        let rotation = poser.nodes().iter().fold(DQuat::IDENTITY, |above, &node| {
            rig.columns.rest.chain(above, node, poser.locals[node].rotation)
        });
        (poser.worlds[root].translation, rotation)
    };
    let (start, facing) = at(0.0);
    let mut yaw = 0.0;
    let motion = times.map(|time| {
        let (position, rotation) = at(time);
        let turn = rotation * facing.inverse();
        // Upside down, the twist about Y is undefined, so the last heading holds.
        if turn.y * turn.y + turn.w * turn.w > 0.1 {
            let twist = 2.0 * libm::atan2(turn.y, turn.w);
            yaw = twist + TAU * ((yaw - twist) / TAU).round();
        }
        let turned_start = undo_motion(Vec3::Z * -yaw as f32).transform_point3(start);
        (position - turned_start).xz().extend(yaw).as_vec3()
    });
    motion.collect()
}

/// Among the nodes that carry most of the mesh: the one that travels furthest by its own keys, or
/// else the topmost that moves at all.
fn find_root(rig: &Rig, clip: &Clip) -> Option<usize> {
    let scene = rig.scene;
    let mut carried = vec![0; scene.nodes.len()];
    for id in 0..rig.flat.positions.len() {
        let heaviest =
            rig.data.influences(id).next().and_then(|(column, _)| rig.columns.list[column].node);
        heaviest.into_iter().for_each(|node| carried[node] += 1);
    }
    for (index, node) in scene.nodes.iter().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| carried[parent] += carried[index]);
    }
    let central = || {
        clip.varying()
            .filter_map(|channel| Some((channel.property.node()?, channel)))
            .filter(|(node, _)| carried[*node] * 2 > rig.flat.positions.len())
    };
    let travels = central()
        .filter(|(_, channel)| matches!(channel.property, Property::Translation(_)))
        .map(|(node, channel)| {
            let net = (clip.sample(channel, clip.duration) - clip.sample(channel, 0.0)).truncate();
            let net: DVec3 = scene.nodes[node]
                .parent
                .map_or(net, |parent| rig.columns.rest.worlds[parent].transform_vector3(net));
            (net.xz().length(), node)
        });
    let furthest =
        travels.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(travel, _)| *travel > 0.01 * rig.size);
    furthest.map(|(_, node)| node).or_else(|| central().map(|(node, _)| node).min())
}
