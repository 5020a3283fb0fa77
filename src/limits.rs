//! Sizes past which input is refused before memory is spent on it. `docs/input.md` lists them.

use std::path::Path;

use crate::error::{Error, Result};

/// An upper bound on a count of something.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
}

const fn limit(most: usize, what: &'static str) -> Limit {
    Limit { most, what }
}

pub(crate) const FILE_BYTES: Limit = limit(1 << 30, "bytes in one file");
pub(crate) const DECODED_VALUES: Limit = limit(1 << 28, "decoded numbers");
pub(crate) const VERTICES: Limit = limit(1 << 22, "vertices");
pub(crate) const INDICES: Limit = limit(1 << 25, "indices");
pub(crate) const JOINTS: Limit = limit(16_384, "joints");
pub(crate) const DEPTH: Limit = limit(1024, "levels of hierarchy");
pub(crate) const MORPH_TARGETS: Limit = limit(16_384, "morph targets");
pub(crate) const CLIPS: Limit = limit(65_535, "clips");
pub(crate) const MASKS: Limit = limit(32, "masks");
pub(crate) const ROWS: Limit = limit(1 << 22, "rows");
pub(crate) const OUTPUT_BYTES: Limit = limit(1 << 30, "bytes of textures");
#[cfg(feature = "bake")]
pub(crate) const NODES: Limit = limit(1 << 18, "nodes");

impl Limit {
    pub fn check(self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        let (count, most) = (grouped(count), grouped(self.most));
        Err(Error::new(format_args!("{count} {}, more than the limit of {most}", self.what)))
    }
}

/// Writes a count with commas between its thousands.
pub(crate) fn grouped(count: usize) -> String {
    let mut text = count.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// Reads a regular file within the size limit. A pipe or a device could block or never end.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::new(format_args!("cannot be read: {cause}"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new("is not a regular file"));
    }
    FILE_BYTES.check(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
    std::fs::read(path).map_err(unreadable)
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_are_grouped_in_thousands() {
        let texts = [0, 999, 1000, 72_001, 7_394_432].map(super::grouped);
        assert_eq!(texts, ["0", "999", "1,000", "72,001", "7,394,432"]);
    }
}
