//! Finds what a flag names in a bake, or says what is near.

use animbake::{Bake, Character, Clip, ErrorKind};

use crate::failure::Failure;

/// The index of a name among `names`. A number that is no name counts as an index.
pub fn index_of<'a>(
    what: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<usize, Failure> {
    let mut names: Vec<&str> = names.collect();
    let numbered = wanted.parse().ok().filter(|&index| index < names.len());
    names.iter().position(|name| *name == wanted).or(numbered).ok_or_else(|| {
        let likeness =
            |name: &str| strsim::jaro_winkler(&wanted.to_lowercase(), &name.to_lowercase());
        names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let near: Vec<String> = names.iter().take(5).map(|name| format!("{name:?}")).collect();
        let failure =
            Failure::new(ErrorKind::Input, format_args!("the bake has no {what} named {wanted:?}"));
        if near.is_empty() {
            failure
        } else {
            failure.help(format_args!("the nearest names are {}", near.join(", ")))
        }
    })
}

pub fn character(bake: &Bake, name: &str) -> Result<usize, Failure> {
    index_of("character", name, bake.characters().iter().map(Character::name))
}

/// The character's own clip of that name comes before any other character's.
pub fn clip<'a>(bake: &'a Bake, character: &Character, name: &str) -> Result<&'a Clip, Failure> {
    let own = character.clips().find(|(own, _)| *own == name).map(|(_, index)| index);
    let index =
        own.map_or_else(|| index_of("clip", name, bake.clips().iter().map(Clip::name)), Ok)?;
    Ok(&bake.clips()[index])
}
