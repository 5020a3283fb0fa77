//! A character in a crowd, and the choices that make each instance of it differ.

use animbake::Track;

use super::field::Spot;
use super::random::Random;
use super::repertoire::{Repertoire, endless};
use super::troupe::{Troupe, any_found, characters};
use crate::failure::Failure;
use crate::lookup;
use crate::view::args::Args;
use crate::view::render::{HOLDS_PROP, Instance, WALKS};

/// A character that the crowd draws on.
pub struct Role<'a> {
    pub troupe_index: usize,
    pub troupe: &'a Troupe,
    pub repertoire: Repertoire,
}

/// What the CPU keeps of an instance, to choose its next clip.
#[derive(Clone, Copy)]
pub struct Actor {
    pub role: usize,
    /// Metres a second, over the instance's size.
    pub pace: Option<f32>,
}

/// With `--clip`, a character that has none of the clips stays out.
pub fn roles<'a>(cast: &'a [Troupe], args: &Args) -> Result<Vec<Role<'a>>, Failure> {
    let characters = characters(cast, args.character.as_deref())?;
    let find = |[troupe, character]: [usize; 2], name: &str| {
        let bake = &cast[troupe].bake;
        lookup::clip(bake, &bake.characters()[character], name).map(|clip| clip.index())
    };
    for name in &args.clip {
        any_found(characters.iter().map(|&who| find(who, name)))?;
    }
    let role = |&who @ [troupe_index, character]: &[usize; 2]| {
        let troupe = &cast[troupe_index];
        let chosen: Vec<_> = args.clip.iter().filter_map(|name| find(who, name).ok()).collect();
        let repertoire = Repertoire::new(&troupe.bake, &troupe.fit, character, &chosen);
        (args.clip.is_empty() || !chosen.is_empty()).then_some(Role {
            troupe_index,
            troupe,
            repertoire,
        })
    };
    Ok(characters.iter().filter_map(role).collect())
}

impl Role<'_> {
    /// The mean over its levels of detail.
    pub fn triangles(&self) -> f32 {
        let mesh = &self.troupe.bake.characters()[self.repertoire.character];
        mesh.indices().len() as f32 / (3 * mesh.lods().len()) as f32
    }

    pub fn instance(&self, spot: &Spot, slot: usize, random: &mut Random) -> Instance {
        let Repertoire { character, gaits, .. } = &self.repertoire;
        let skins = 1 + self.troupe.bake.characters()[*character].variants().len();
        let holds = !self.troupe.sockets.is_empty() && (slot == 0 || random.one_in(3));
        let gait = spot.pace.and(gaits.first());
        Instance {
            position: spot.position,
            yaw: spot.heading - gait.map_or(0.0, |gait| gait.heading),
            size: random.between(0.92, 1.08),
            character: *character as u32,
            variant: random.below(skins) as u32,
            flags: if gait.is_some() { WALKS } else { 0 } | if holds { HOLDS_PROP } else { 0 },
            slot: slot as u32,
        }
    }

    pub fn track(&self, actor: Actor, random: &mut Random) -> Track {
        let (clip, speed) = match actor.pace {
            Some(pace) => {
                let gait = random.pick(self.repertoire.gaits_for(pace));
                (gait.clip, pace / gait.speed)
            }
            None => (*random.pick(&self.repertoire.stands), random.between(0.8, 1.2)),
        };
        self.at_random_phase(clip, random).speed(speed.into())
    }

    pub fn at_random_phase(&self, clip: usize, random: &mut Random) -> Track {
        let clip = &self.troupe.bake.clips()[clip];
        endless(clip).offset(f64::from(random.between(0.0, 1.0)) * clip.duration())
    }
}
