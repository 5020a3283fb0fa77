//! Coarser levels of detail that index the same vertices.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rayon::prelude::*;

use super::distance::furthest_from_surface;
use super::group::Group;
use crate::bake::rig::Rig;
use crate::skinning::Points;
use crate::source::Surface;

/// The poses that a level's error is measured in.
const POSES: usize = 24;
/// The simplifier sees every third of them. It takes at most 32 attributes.
const GUIDE_EVERY: usize = 3;
/// A level keeps more triangles rather than stray by more than this share of its extent.
const FURTHEST: f32 = 0.15;

/// The source's vertices at times spread over all its clips.
pub(super) fn poses(rig: &Rig) -> Vec<Points> {
    let (surface, clips) = (Surface::whole(rig.scene), &rig.scene.clips);
    let mut posed = surface.posed();
    let poses = (0..POSES).map(|pose| {
        let clip = &clips[pose * clips.len() / POSES];
        // Steps of the golden ratio spread evenly over any one clip's share of the poses.
        let phase = (0.5 + pose as f64 * 0.618_033_988_75).fract();
        let mut points = Points::default();
        surface.skinner.place(posed.at(clip, clip.duration * phase, None), &mut points);
        points
    });
    poses.collect()
}

/// Adds `count` levels to each group. Returns every level's error, the full mesh's first.
pub(super) fn add(rig: &Rig, groups: &mut [Group], poses: &[Points], count: usize) -> Vec<f32> {
    if count > 0 {
        groups.par_iter_mut().for_each(|group| simplify(rig, group, poses, count));
    }
    let mut errors = vec![0f32];
    for level in 1..=count {
        let in_pose = |pose: &Points| {
            groups.iter().map(|group| level_error(group, level, pose)).fold(0.0, f32::max)
        };
        // A renderer walks the levels until one is too coarse, so their errors never fall.
        errors.push(poses.par_iter().map(in_pose).reduce(|| 0.0, f32::max).max(errors[level - 1]));
    }
    errors
}

fn level_error(group: &Group, level: usize, pose: &Points) -> f32 {
    let points: Vec<Vec3> =
        group.vertices.iter().map(|member| pose.get(member.id).into()).collect();
    furthest_from_surface(&points, &group.levels[0], &group.levels[level])
}

fn simplify(rig: &Rig, group: &mut Group, poses: &[Points], count: usize) {
    let positions: Vec<[f32; 3]> =
        group.vertices.iter().map(|member| rig.flat.positions[member.id].into()).collect();
    let Ok(adapter) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0) else {
        return;
    };
    let (attributes, weights) = attributes(rig, group, poses, meshopt::simplify_scale(&adapter));
    let seams = seams(group, &positions);
    let full = group.levels[0].clone();
    for level in 1..=count {
        let target = ((full.len() / 3) >> level).max(1) * 3;
        let options = SimplifyOptions::Permissive | SimplifyOptions::Prune;
        let stride = weights.len() * 4;
        let mut indices = meshopt::simplify_with_attributes_and_locks(
            &full,
            &adapter,
            &attributes,
            &weights,
            stride,
            &seams,
            target,
            FURTHEST,
            options,
            None,
        );
        if indices.is_empty() || indices.len() > group.levels[level - 1].len() {
            indices.clone_from(&group.levels[level - 1]);
        }
        group.levels.push(meshopt::optimize_vertex_cache(&indices, positions.len()));
    }
}

/// Each vertex's normal, UV and colour, and how far it moves in several poses. Vertices with
/// different skin weights move apart, so the simplifier keeps the edge loops that bend.
fn attributes(rig: &Rig, group: &Group, poses: &[Points], extent: f32) -> (Vec<f32>, Vec<f32>) {
    let guides = || poses.iter().step_by(GUIDE_EVERY);
    let mut values = Vec::new();
    for member in &group.vertices {
        values.extend(rig.flat.normals[member.id].to_array());
        values.extend(member.uv(0));
        values.extend(&member.color(0)[..3]);
        let moved = |pose: &Points| {
            (Vec3::from(pose.get(member.id)) - rig.flat.positions[member.id]) / extent.max(1e-20)
        };
        values.extend(guides().flat_map(|pose| moved(pose).to_array()));
    }
    let surface = [0.02, 0.02, 0.02, 0.1, 0.1, 0.1, 0.1, 0.1];
    (values, surface.into_iter().chain(guides().flat_map(|_| [0.3; 3])).collect())
}

/// Protects the places where vertices share a position but not a UV or a colour. A triangle
/// across such a seam would smear whatever lies between its corners in the texture.
fn seams(group: &Group, positions: &[[f32; 3]]) -> Vec<SimplifyVertex> {
    let mut first = HashMap::new();
    let locks = group.vertices.iter().zip(positions).map(|(member, position)| {
        let look = (member.uv(0), member.color(0));
        if *first.entry(position.map(f32::to_bits)).or_insert(look) == look {
            SimplifyVertex::None
        } else {
            SimplifyVertex::Protect
        }
    });
    locks.collect()
}
