//! Makes the bake's clips from the source's: renamed, cut, chosen, trimmed and closed.

use super::pattern::Matches;
use crate::error::{Error, Result, ensure};
use crate::format::Event;
use crate::options::{ClipSettings, Settings};
use crate::source::Clip;

/// The rate of a clip whose keys show none.
const DEFAULT_FPS: f64 = 30.0;

/// How one clip is to be baked.
#[derive(Clone)]
pub(crate) struct ClipPlan {
    /// The rate that the settings ask for.
    pub fps: Option<f64>,
    pub keyed_fps: Option<f64>,
    pub loops: bool,
    pub root_motion: bool,
    pub events: Vec<Event>,
}

impl ClipPlan {
    pub fn rate(&self) -> f64 {
        self.fps.or(self.keyed_fps).unwrap_or(DEFAULT_FPS)
    }
}

/// A source clip, and the settings that have gathered on it.
struct Draft {
    source: Clip,
    own: ClipSettings,
}

impl Draft {
    fn names(&self) -> [&str; 2] {
        [self.own.name.as_deref().unwrap_or(&self.source.name), &self.source.name]
    }
}

fn names(drafts: &[Draft]) -> Vec<[&str; 2]> {
    drafts.iter().map(Draft::names).collect()
}

/// Replaces `clips` by those to bake, and returns a plan for each.
pub(super) fn arrange(
    clips: &mut Vec<Clip>,
    settings: &Settings,
    matches: &mut Matches,
    warnings: &mut Vec<String>,
) -> Result<Vec<ClipPlan>> {
    let mut drafts = draft(std::mem::take(clips), settings, matches)?;
    for entry in settings.clips.iter().filter(|entry| entry.name.is_none()) {
        let found = matches.find("clip", &names(&drafts), &entry.source);
        drafts
            .iter_mut()
            .zip(found)
            .filter(|(_, found)| *found)
            .for_each(|(draft, _)| draft.own.overlay(entry));
    }
    let travelling = matches.any("clip", &names(&drafts), &settings.root_motion);
    let kept = matches.choose("clip", &names(&drafts), &settings.clip, &settings.exclude_clip);
    let mut plans = Vec::new();
    let mut late = Vec::new();
    for ((mut draft, travels), _) in
        drafts.into_iter().zip(travelling).zip(kept).filter(|(_, kept)| *kept)
    {
        draft.own.root_motion = Some(travels || draft.own.root_motion == Some(true));
        draft.own.trim = draft.own.trim.or(settings.trim);
        draft.own.fps = draft.own.fps.or(settings.fps);
        let (name, undecided) = (draft.names()[0].to_owned(), draft.own.trim.is_none());
        let (clip, plan) =
            finish(draft).map_err(|error| error.at(format_args!("clip {name:?}")))?;
        if undecided && clip.first_key() > 1e-3 && clip.varying().next().is_some() {
            late.push((name, clip.first_key()));
        }
        clips.push(clip);
        plans.push(plan);
    }
    if let Some((name, time)) = late.first() {
        let others = if late.len() > 1 {
            format!(", as do {} other clips", late.len() - 1)
        } else {
            String::new()
        };
        warnings.push(format!("clip {name:?} holds still until its first key at {time:.3} s{others}; --trim starts clips at their first key"));
    }
    Ok(plans)
}

/// A source clip gives one draft for each entry that makes a clip from it, or else itself.
fn draft(sources: Vec<Clip>, settings: &Settings, matches: &mut Matches) -> Result<Vec<Draft>> {
    let source_names: Vec<[&str; 1]> = sources.iter().map(|clip| [clip.name.as_str()]).collect();
    let makers = settings.clips.iter().filter(|entry| entry.name.is_some());
    let makers: Vec<_> =
        makers.map(|entry| (entry, matches.find("clip", &source_names, &entry.source))).collect();
    let mut drafts = Vec::new();
    for (index, source) in sources.into_iter().enumerate() {
        let mut made: Vec<ClipSettings> = makers
            .iter()
            .filter(|(_, found)| found[index])
            .map(|(entry, _)| (*entry).clone())
            .collect();
        made.extend(made.is_empty().then(ClipSettings::default));
        drafts.extend(made.into_iter().map(|own| Draft { source: source.clone(), own }));
    }
    let mut seen = std::collections::HashSet::new();
    if let Some(repeated) =
        drafts.iter().map(|draft| draft.names()[0]).find(|name| !seen.insert(*name))
    {
        return Err(Error::new(format_args!("the settings give two clips the name {repeated:?}"))
            .help("give each its own name"));
    }
    Ok(drafts)
}

impl ClipSettings {
    fn overlay(&mut self, later: &Self) {
        if later.time.or(later.frames).is_some() {
            (self.time, self.frames) = (later.time, later.frames);
        }
        self.fps = later.fps.or(self.fps);
        self.loops = later.loops.or(self.loops);
        self.trim = later.trim.or(self.trim);
        self.close_loop = later.close_loop.or(self.close_loop);
        self.root_motion = later.root_motion.or(self.root_motion);
        self.events.extend_from_slice(&later.events);
    }
}

fn finish(Draft { source: mut clip, own }: Draft) -> Result<(Clip, ClipPlan)> {
    let keyed_fps = clip.keyed_rate();
    let frame = 1.0 / keyed_fps.unwrap_or(DEFAULT_FPS);
    if let Some([start, end]) = own.time.or(own.frames.map(|frames| frames.map(|at| at * frame))) {
        let (length, frames) = (clip.duration, clip.duration / frame);
        ensure!(
            end <= length + 0.5 * frame,
            "its range ends after its source, which is {length:.3} s or {frames:.0} frames long"
        );
        clip.start += start;
        clip.duration = end - start;
    }
    if own.trim == Some(true) {
        let idle = clip.first_key();
        clip.start += idle;
        clip.duration -= idle;
    }
    if own.close_loop == Some(true) && clip.duration >= frame {
        clip.closing = frame;
        clip.duration += frame;
    }
    let mut events = own.events;
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    for Event { name, time } in &events {
        ensure!(
            (0.0..=clip.duration + 1e-3).contains(&f64::from(*time)),
            "event {name:?} at {time} s is outside its {:.3} s",
            clip.duration
        );
    }
    clip.name = own.name.unwrap_or(clip.name);
    let plan = ClipPlan {
        fps: own.fps,
        keyed_fps,
        loops: own.loops != Some(false),
        root_motion: own.root_motion == Some(true),
        events,
    };
    Ok((clip, plan))
}
