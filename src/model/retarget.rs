//! Plays a clip library's clips on a character with the same joint names.
//!
//! Rotations carry over in world space, so the two files may differ in axes and in the nodes above
//! and between their joints. The character keeps its own bone lengths, and movement away from the
//! rest pose is scaled by the ratio of the skeletons' sizes.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::joint_match;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Channel, Clip, Interpolation, Poser, Property, Scene, Trs};

pub(super) fn retarget(
    library: &Scene,
    character: &Scene,
    warnings: &mut Vec<String>,
) -> Result<Vec<Clip>> {
    if library.clips.is_empty() {
        return Err(Error::new("has no clips to take").help("leave it out of --clips-from"));
    }
    let pairs = joint_match::pair(library, character);
    report(library, character, &pairs, warnings)?;
    let mapping = Mapping::new(library, character, &pairs, warnings);
    library.clips.iter().map(|clip| mapping.clip(clip)).collect()
}

fn report(
    library: &Scene,
    character: &Scene,
    pairs: &[Option<usize>],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let list = |scene: &Scene, nodes: &[usize]| {
        let names: Vec<String> =
            nodes.iter().take(40).map(|&node| format!("{:?}", scene.nodes[node].name)).collect();
        names.join(", ") + if nodes.len() > 40 { ", ..." } else { "" }
    };
    let (joints, mut unused) = (character.skin_joints(), library.moving_nodes());
    unused.iter_mut().zip(library.skin_joints()).for_each(|(unused, joint)| *unused |= joint);
    pairs.iter().flatten().for_each(|&node| unused[node] = false);
    let undriven: Vec<usize> =
        (0..pairs.len()).filter(|&node| joints[node] && pairs[node].is_none()).collect();
    let unused: Vec<usize> = (0..unused.len()).filter(|&node| unused[node]).collect();
    if pairs.iter().all(Option::is_none) {
        let error = Error::new(format_args!(
            "none of its joints match the character's by name: it has {}",
            list(library, &unused)
        ));
        return Err(error.help("export the clips from the character's own rig"));
    }
    if !undriven.is_empty() {
        warnings.push(format!(
            "has no match for these joints of the character, which stay at rest: {}",
            list(character, &undriven)
        ));
    }
    if !unused.is_empty() {
        warnings.push(format!(
            "the character has no match for these joints: {}",
            list(library, &unused)
        ));
    }
    Ok(())
}

/// One of the character's joints and the library's joint that drives it.
struct Link {
    from: usize,
    /// The library's joint for the nearest ancestor that has one.
    from_parent: Option<usize>,
    /// From the library joint's frame to the character joint's.
    correction: DQuat,
    /// The library joint's rest offset from `from_parent`, in metres in that joint's frame.
    rest_offset: DVec3,
    /// Whether to place the joint where the library has it, rather than relative to its rest.
    absolute: bool,
}

struct Mapping<'a> {
    library: &'a Scene,
    character: &'a Scene,
    links: Vec<Option<Link>>,
    library_rest: Vec<Trs>,
    character_rest: Vec<Trs>,
    /// The character's size over the library's.
    ratio: f64,
}

/// World transforms with their rotations chained, which stays defined under any scale.
fn frames(scene: &Scene, poser: &Poser) -> Vec<Trs> {
    let mut frames: Vec<Trs> = Vec::with_capacity(scene.nodes.len());
    for ((node, local), world) in scene.nodes.iter().zip(&poser.locals).zip(&poser.worlds) {
        let above = node.parent.map_or(Trs::IDENTITY, |parent| frames[parent]);
        frames.push(Trs {
            translation: world.translation,
            rotation: above.rotation * local.rotation,
            scale: above.scale * local.scale,
        });
    }
    frames
}

fn offset(frames: &[Trs], node: usize, parent: Option<usize>) -> DVec3 {
    let above = parent.map_or(Trs::IDENTITY, |parent| frames[parent]);
    above.rotation.inverse() * (frames[node].translation - above.translation)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

fn divide(a: DVec3, b: DVec3) -> DVec3 {
    a / DVec3::select(b.abs().cmpgt(DVec3::splat(1e-12)), b, DVec3::ONE)
}

impl<'a> Mapping<'a> {
    fn new(
        library: &'a Scene,
        character: &'a Scene,
        pairs: &[Option<usize>],
        warnings: &mut Vec<String>,
    ) -> Self {
        let (library_rest, character_rest) = (
            frames(library, &Poser::at_rest(library)),
            frames(character, &Poser::at_rest(character)),
        );
        let paired_parent =
            |node: usize| character.lineage(node).skip(1).find(|&above| pairs[above].is_some());
        let bones = (0..pairs.len()).filter_map(|node| {
            let parent = paired_parent(node)?;
            let bones = [
                offset(&library_rest, pairs[node]?, pairs[parent]),
                offset(&character_rest, node, Some(parent)),
            ];
            bones.iter().all(|bone| bone.length() > 1e-9).then_some(bones)
        });
        let bones: Vec<[DVec3; 2]> = bones.collect();
        let ratio = median(bones.iter().map(|[from, to]| to.length() / from.length()).collect())
            .unwrap_or(1.0);
        // Rigs with the same joint axes have their bones pointing the same way in them.
        let same_axes =
            median(bones.iter().map(|[from, to]| from.normalize().dot(to.normalize())).collect())
                .is_none_or(|cosine| cosine > 0.8);
        if !same_axes {
            warnings.push("its joints have other axes than the character's, so its clips play relative to the two rest poses, which must be alike".into());
        }
        let mut below = vec![0; pairs.len()];
        (0..pairs.len())
            .filter(|&node| pairs[node].is_some())
            .flat_map(|node| character.lineage(node))
            .for_each(|node| below[node] += 1);
        let total = pairs.iter().flatten().count();
        let link = |node: usize| {
            let (from, from_parent) =
                (pairs[node]?, paired_parent(node).and_then(|parent| pairs[parent]));
            let turned = library_rest[from].rotation.inverse() * character_rest[node].rotation;
            // Without a skin, a file's rest pose is any frame of its take, so the hips' is no guide.
            let absolute = library.skins.is_empty() && below[node] * 5 > total * 4 && same_axes;
            let rest_offset = offset(&library_rest, from, from_parent);
            Some(Link {
                from,
                from_parent,
                correction: if same_axes { DQuat::IDENTITY } else { turned },
                rest_offset,
                absolute,
            })
        };
        let links = (0..pairs.len()).map(link).collect();
        Self { library, character, links, library_rest, character_rest, ratio }
    }

    fn clip(&self, clip: &Clip) -> Result<Clip> {
        let times = self.sample_times(clip)?;
        let mut poser = Poser::at_rest(self.library);
        let poses = times.iter().map(|&time| {
            poser.pose(clip, time.into());
            self.locals(&frames(self.library, &poser), &poser.locals)
        });
        let poses: Vec<Vec<Trs>> = poses.collect();
        let interpolation =
            if clip.is_stepped() { Interpolation::Step } else { Interpolation::Linear };
        let mut channels = self.morph_channels(clip);
        for node in (0..self.links.len()).filter(|&node| self.links[node].is_some()) {
            let properties =
                [Property::Translation, Property::Rotation, Property::Scale].map(|of| of(node));
            channels.extend(properties.map(|property| {
                let values = poses.iter().flat_map(|pose| {
                    pose[node].get(property).as_vec4().to_array().into_iter().take(property.width())
                });
                Channel::new(property, interpolation, Arc::clone(&times), values.collect())
            }));
        }
        Ok(Clip { duration: clip.duration, ..Clip::new(clip.name.clone(), channels) })
    }

    /// Every frame at the clip's keyed rate from its first key on, or at 60 a second if it has none.
    fn sample_times(&self, clip: &Clip) -> Result<Arc<[f32]>> {
        let (rate, first) = (clip.keyed_rate().unwrap_or(60.0), clip.first_key());
        let steps = ((clip.duration - first) * rate - 1e-3).ceil().max(0.0) as usize;
        let check = limits::DECODED_VALUES.check(steps.saturating_mul(self.links.len() * 32));
        check.map_err(|error| error.at(format_args!("clip {:?} is too long", clip.name)))?;
        Ok((0..steps)
            .map(|step| first + step as f64 / rate)
            .chain([clip.duration])
            .map(|time| time as f32)
            .collect())
    }

    /// The character's local transforms for one pose of the library.
    fn locals(&self, posed: &[Trs], posed_locals: &[Trs]) -> Vec<Trs> {
        let mut locals = Vec::with_capacity(self.links.len());
        let mut rotations: Vec<DQuat> = Vec::with_capacity(self.links.len());
        for (node, link) in self.character.nodes.iter().zip(&self.links) {
            let above = node.parent.map_or(DQuat::IDENTITY, |parent| rotations[parent]);
            let mut local = node.rest;
            if let Some(link) = link {
                local.rotation =
                    (above.inverse() * posed[link.from].rotation * link.correction).normalize();
                let grown =
                    divide(posed_locals[link.from].scale, self.library.nodes[link.from].rest.scale);
                local.scale *= if link.correction == DQuat::IDENTITY {
                    grown
                } else {
                    DVec3::splat(grown.element_sum() / 3.0)
                };
                local.translation = self.translation(locals.len(), link, posed, above);
            }
            rotations.push(above * local.rotation);
            locals.push(local);
        }
        locals
    }

    /// `above` is the world rotation that the character's parent node has in this pose.
    fn translation(&self, node: usize, link: &Link, posed: &[Trs], above: DQuat) -> DVec3 {
        let own = &self.character.nodes[node];
        let parent = own.parent.map_or(Trs::IDENTITY, |parent| self.character_rest[parent]);
        let [now, rest] = [posed, &self.library_rest]
            .map(|frames| link.from_parent.map_or(Trs::IDENTITY, |parent| frames[parent]));
        let moved =
            divide(offset(posed, link.from, link.from_parent), divide(now.scale, rest.scale));
        let to_local =
            |offset: DVec3| divide(above.inverse() * now.rotation * offset, parent.scale);
        if !link.absolute {
            return own.rest.translation + to_local((moved - link.rest_offset) * self.ratio);
        }
        let anchor =
            self.character.lineage(node).skip(1).find(|&above| self.links[above].is_some());
        own.rest.translation
            + to_local(moved * self.ratio - offset(&self.character_rest, node, anchor))
    }

    /// Morph weights carry over as they are, to the targets of the same name.
    fn morph_channels(&self, clip: &Clip) -> Vec<Channel> {
        let mut channels = Vec::new();
        for channel in clip.channels.iter() {
            let Property::Weight(from) = channel.property else { continue };
            let named = self
                .character
                .morphs
                .iter()
                .enumerate()
                .filter(|(_, morph)| morph.name == self.library.morphs[from].name);
            channels.extend(
                named.map(|(to, _)| Channel { property: Property::Weight(to), ..channel.clone() }),
            );
        }
        channels
    }
}
