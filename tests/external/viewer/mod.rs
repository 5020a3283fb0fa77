//! `animbake view`, driven through its screenshots and their reports.

macro_rules! named {
    ($needs:expr => $($test:ident),+ $(,)?) => {
        vec![$(crate::needs::trial(concat!("viewer::", stringify!($test)), $needs, $test)),+]
    };
}

mod crowd;
mod materials;
mod preview;
mod refusals;
mod shot;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let trials = [crowd::trials(), materials::trials(), preview::trials(), refusals::trials()];
    trials.into_iter().flatten().collect()
}
