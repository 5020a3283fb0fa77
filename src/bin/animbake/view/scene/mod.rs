//! Who stands where and plays what: a crowd, or the preview of one character.

mod crowd;
mod field;
mod fit;
mod overlays;
mod preview;
mod random;
mod repertoire;
mod role;
mod troupe;

pub use crowd::Crowd;
pub use preview::Preview;
pub use troupe::Troupe;
