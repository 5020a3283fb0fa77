//! What each take moves, and the frames at which to sample it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use ufbx::ElementType;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Channel, Clip, Interpolation, Property};

const LONGEST_SECONDS: f64 = 3600.0;
/// How near to a frame, in frames, a key counts as on it.
const ON_FRAME: f64 = 0.01;

/// How a value changes over a take. The greatest of several describes their combination.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Motion {
    #[default]
    Still,
    Stepped,
    Smooth,
}

/// The motions of a node's translation, rotation and scale.
pub(super) type Motions = [Motion; 3];

/// A take that keys at least one node or blend shape.
pub(super) struct Take<'a> {
    pub name: &'a str,
    pub anim: ufbx::AnimRoot,
    /// The keyed nodes, by `ufbx`'s ids.
    pub nodes: BTreeMap<usize, Motions>,
    /// The keyed blend channels, by `ufbx`'s ids.
    pub channels: BTreeMap<u32, Motion>,
    pub duration: f64,
    /// The file's time at the take's start.
    start: f64,
    /// The file's times of the keys that move something, rising.
    keys: Vec<f64>,
    rate: f64,
}

/// The file's takes, empty ones left out. Fails if sampling them would pass a limit.
pub(super) fn plan(fbx: &ufbx::Scene) -> Result<Vec<Take<'_>>> {
    limits::CLIPS.check(fbx.anim_stacks.len())?;
    let (mut takes, mut values) = (Vec::new(), 0usize);
    for stack in &fbx.anim_stacks {
        let Some(take) = Take::survey(fbx, stack)? else { continue };
        if take.duration > LONGEST_SECONDS {
            let cause =
                format!("lasts {:.0} seconds, more than the limit of an hour", take.duration);
            let error = Error::new(cause).help("set the take's range before exporting");
            return Err(take.locate(error));
        }
        values = values.saturating_add(take.frame_count().saturating_mul(take.nodes.len() * 10));
        limits::DECODED_VALUES.check(values).map_err(|error| take.locate(error))?;
        takes.push(take);
    }
    Ok(takes)
}

impl<'a> Take<'a> {
    fn survey(fbx: &ufbx::Scene, stack: &'a ufbx::AnimStack) -> Result<Option<Self>> {
        let (mut nodes, mut channels) = (BTreeMap::<_, Motions>::new(), BTreeMap::new());
        let (mut keys, mut first, mut last) = (Vec::new(), f64::MAX, f64::MIN);
        let fading = stack.layers.iter().any(|layer| layer.weight_is_animated);
        for prop in stack.layers.iter().flat_map(|layer| &layer.anim_props) {
            let id = prop.element.typed_id;
            let curves = prop.anim_value.curves.iter().flatten();
            for curve in curves.filter(|curve| !curve.keyframes.is_empty()) {
                let motions = match (prop.element.type_, driven_parts(&prop.prop_name)) {
                    (ElementType::Node, Some(parts)) => {
                        &mut nodes.entry(id as usize).or_default()[parts]
                    }
                    (ElementType::BlendChannel, _) => {
                        std::slice::from_mut(channels.entry(id).or_default())
                    }
                    _ => continue,
                };
                let motion = if fading { Motion::Smooth } else { motion_of(curve) };
                motions.iter_mut().for_each(|known| *known = motion.max(*known));
                (first, last) = (first.min(curve.min_time), last.max(curve.max_time));
                if motion != Motion::Still {
                    keys.extend(curve.keyframes.iter().map(|key| key.time));
                }
            }
        }
        if nodes.is_empty() && channels.is_empty() {
            return Ok(None);
        }
        for (&id, [translation, rotation, scale]) in &mut nodes {
            if has_pivot(&fbx.nodes[id]) {
                *translation = (*translation).max(*rotation).max(*scale);
            }
        }
        keys.sort_by(f64::total_cmp);
        keys.dedup();
        let (start, end) = stated_range(fbx, stack).unwrap_or((first, last.max(first)));
        let rate = frame_rate(fbx.settings.frames_per_second, &keys, start, end);
        let (name, duration) = (&*stack.element.name, end - start);
        let anim = pin_unkeyed(fbx, stack, nodes.keys().map(|&id| &fbx.nodes[id]))?;
        Ok(Some(Self { name, anim, nodes, channels, duration, start, keys, rate }))
    }

    pub fn locate(&self, error: Error) -> Error {
        error.at(format_args!("take {:?}", self.name))
    }

    pub fn frame_count(&self) -> usize {
        (self.duration * self.rate - ON_FRAME).ceil() as usize + 1
    }

    /// Each frame's time in the clip. The last is the duration, on a whole frame or not.
    pub fn frames(&self) -> impl Iterator<Item = f64> {
        (0..self.frame_count()).map(|frame| (frame as f64 / self.rate).min(self.duration))
    }

    /// The file's time for a frame. It snaps to a key there, so that rounding cannot miss a step.
    pub fn moment(&self, frame: f64) -> f64 {
        let (time, reach) = (self.start + frame, 0.1 * ON_FRAME / self.rate + 2e-6 * frame);
        let after = self.keys.partition_point(|&key| key <= time + reach);
        self.keys[..after].last().copied().filter(|&key| key >= time - reach).unwrap_or(time)
    }

    /// The file's times at which the take shows every scale that it gives a node.
    pub fn scale_moments(&self, node: usize) -> impl Iterator<Item = f64> {
        let count = match self.nodes.get(&node) {
            None => 0,
            Some([.., Motion::Still]) => 1,
            Some(_) => usize::MAX,
        };
        self.frames().take(count).map(|frame| self.moment(frame))
    }
}

/// A take's animation, with the translations and scales that it does not key held at rest.
///
/// For a property that only another take keys, `ufbx` 0.11 can play the next node's curves.
fn pin_unkeyed<'a>(
    fbx: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    nodes: impl Iterator<Item = &'a ufbx::Node>,
) -> Result<ufbx::AnimRoot> {
    let props = stack.layers.iter().flat_map(|layer| &layer.anim_props);
    let keyed: HashSet<_> = props.map(|prop| (prop.element.element_id, &*prop.prop_name)).collect();
    let mut pins = Vec::new();
    for ufbx::Element { element_id, props, .. } in nodes.map(|node| &node.element) {
        let names = ["Lcl Scaling", "Lcl Translation"].into_iter();
        for name in names.filter(|&name| !keyed.contains(&(*element_id, name))) {
            pins.extend(ufbx::find_prop(props, name).map(|rest| ufbx::PropOverrideDesc {
                element_id: *element_id,
                prop_name: name.into(),
                value: rest.value_vec4,
                ..Default::default()
            }));
        }
    }
    let layers: Vec<_> = stack.layers.iter().map(|layer| layer.element.typed_id).collect();
    let options = ufbx::AnimOpts {
        layer_ids: layers.into(),
        prop_overrides: pins.into(),
        ..Default::default()
    };
    ufbx::create_anim(fbx, options).map_err(|error| super::explain(&error))
}

/// The entries of [`Motions`] that a node's property drives.
fn driven_parts(property: &str) -> Option<std::ops::Range<usize>> {
    match property {
        "Lcl Translation" | "RotationOffset" | "ScalingOffset" => Some(0..1),
        "Lcl Rotation" | "PreRotation" | "PostRotation" | "RotationOrder" => Some(1..2),
        "Lcl Scaling" => Some(2..3),
        "RotationPivot" | "ScalingPivot" => Some(0..3),
        _ => None,
    }
}

/// Whether turning or scaling the node also moves its origin.
fn has_pivot(node: &ufbx::Node) -> bool {
    let names = ["RotationPivot", "ScalingPivot", "ScalingOffset"].into_iter();
    let mut values = names.filter_map(|name| ufbx::find_prop(&node.element.props, name));
    values.any(|prop| [prop.value_vec4.x, prop.value_vec4.y, prop.value_vec4.z] != [0.0; 3])
}

fn motion_of(curve: &ufbx::AnimCurve) -> Motion {
    use ufbx::Interpolation::{ConstantNext, ConstantPrev, Cubic};
    let spans = curve.keyframes.array_windows().map(|[from, to]| match from.interpolation {
        Cubic if from.right.dy != 0.0 || to.left.dy != 0.0 => Motion::Smooth,
        _ if from.value == to.value => Motion::Still,
        ConstantPrev | ConstantNext => Motion::Stepped,
        _ => Motion::Smooth,
    });
    spans.max().unwrap_or_default()
}

/// The take's start and end, if the file states a range that is not empty.
fn stated_range(fbx: &ufbx::Scene, stack: &ufbx::AnimStack) -> Option<(f64, f64)> {
    // Exporters leave out a start of zero, and `ufbx` then ignores the stop.
    let from_zero = || {
        let stop = ufbx::find_prop(&stack.element.props, "LocalStop")?.value_int;
        let unstated = stack.time_end == 0.0 && stop > 0;
        unstated.then(|| (0.0, stop as f64 / fbx.metadata.ktime_second as f64))
    };
    (stack.time_end > stack.time_begin)
        .then_some((stack.time_begin, stack.time_end))
        .or_else(from_zero)
}

/// The file's rate, unless the take has a key on most frames of some other rate.
fn frame_rate(stated: f64, keys: &[f64], start: f64, end: f64) -> f64 {
    let stated = if (1.0..=1000.0).contains(&stated) { stated } else { 30.0 };
    let times = keys.iter().filter(|key| (start..=end).contains(key)).map(|key| key - start);
    if times.clone().all(|time| (time * stated - (time * stated).round()).abs() < ON_FRAME) {
        return stated;
    }
    let times: Arc<[f32]> = times.map(|time| time as f32).collect();
    let span = f64::from(times[times.len() - 1] - times[0]);
    let dense = |rate: &f64| times.len() as f64 * 2.0 > span * rate;
    let ramp =
        Channel::new(Property::Weight(0), Interpolation::Linear, times.clone(), times.clone());
    Clip::new(String::new(), vec![ramp]).keyed_rate().filter(dense).unwrap_or(stated)
}
