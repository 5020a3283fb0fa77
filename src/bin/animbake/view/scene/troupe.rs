//! A bake, and what the scene needs to know of it.

use std::path::{Path, PathBuf};

use animbake::Bake;

use super::fit::Fit;
use crate::failure::Failure;

const MOST_SOCKETS: usize = 8;

pub struct Troupe {
    pub folder: PathBuf,
    pub bake: Bake,
    pub fit: Fit,
    /// The joints that hold props.
    pub sockets: Vec<usize>,
}

impl Troupe {
    pub fn open(folder: &Path) -> Result<Self, Failure> {
        let bake = Bake::open(folder)?;
        let sockets = (0..bake.joints().len()).filter(|&joint| bake.joints()[joint].is_socket());
        let sockets = sockets.take(MOST_SOCKETS).collect();
        Ok(Self { folder: folder.into(), fit: Fit::new(&bake), sockets, bake })
    }
}

/// Every character as its troupe and its place in it, or only those with a name.
pub fn characters(cast: &[Troupe], name: Option<&str>) -> Result<Vec<[usize; 2]>, Failure> {
    let of_troupe = |(index, troupe): (usize, &Troupe)| match name {
        Some(name) => Ok(vec![[index, crate::lookup::character(&troupe.bake, name)?]]),
        None => {
            Ok((0..troupe.bake.characters().len()).map(|character| [index, character]).collect())
        }
    };
    Ok(any_found(cast.iter().enumerate().map(of_troupe))?.concat())
}

/// What was found in any of several places. It fails only if nothing was.
pub fn any_found<T>(lookups: impl Iterator<Item = Result<T, Failure>>) -> Result<Vec<T>, Failure> {
    let (mut found, mut first_failure) = (Vec::new(), None);
    for lookup in lookups {
        match lookup {
            Ok(item) => found.push(item),
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    first_failure.filter(|_| found.is_empty()).map_or(Ok(found), Err)
}
