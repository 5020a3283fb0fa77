//! Finds the frame rate that a clip was keyed at.

use super::Clip;

/// Rates that sparse keys are tried against, the likeliest first.
const COMMON_RATES: [f64; 7] = [30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0];
/// Keys further apart than this rate's frames are poses on a timeline, not its frames.
const SLOWEST: f64 = 10.0;
const FASTEST: f64 = 240.0;

impl Clip {
    /// The rate of its keys if they are dense, or else a common one whose frames hold them.
    pub fn keyed_rate(&self) -> Option<f64> {
        let times = self.moving_key_times();
        let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        let usual = *gaps.get(gaps.len() / 2)?;
        let span = times[times.len() - 1] - times[0];
        let measured = (span / usual).round() / span;
        let on_frames = |rate: &f64| {
            times.iter().all(|time| (time * rate - (time * rate).round()).abs() < 0.01)
        };
        let dense = gaps.len() >= 3 && (SLOWEST - 0.01..=FASTEST + 0.1).contains(&measured);
        let mut own =
            [measured.round(), (measured * 1e3).round() / 1e3].into_iter().filter(|_| dense);
        // Evenly spaced keys still tell the rate when they start between its frames.
        let even = gaps.iter().filter(|gap| (*gap / usual - 1.0).abs() < 0.02).count();
        let spaced = (dense && even * 4 >= gaps.len() * 3).then(|| (1.0 / usual).round());
        own.find(on_frames).or(spaced).or_else(|| COMMON_RATES.into_iter().find(on_frames))
    }

    /// The file's distinct key times over the channels that vary, in order.
    pub fn moving_key_times(&self) -> Vec<f64> {
        let mut lists: Vec<&[f32]> = self.varying().map(|channel| &*channel.times).collect();
        lists.sort_by_key(|times| times.as_ptr());
        lists.dedup_by_key(|times| times.as_ptr());
        let mut times: Vec<f64> = lists.concat().into_iter().map(f64::from).collect();
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < 1e-4);
        times
    }
}

#[cfg(test)]
mod tests {
    use crate::source::{Channel, Clip, Interpolation, Property};

    fn rate_of(times: impl IntoIterator<Item = f64>) -> Option<f64> {
        let times: Vec<f32> = times.into_iter().map(|time| time as f32).collect();
        let values = times.clone().into();
        let channel =
            Channel::new(Property::Weight(0), Interpolation::Linear, times.into(), values);
        Clip::new(String::new(), vec![channel]).keyed_rate()
    }

    #[test]
    fn dense_keys_give_their_own_rate() {
        for rate in [12.0, 24.0, 29.97, 30.0, 90.0] {
            assert_eq!(rate_of((0..100).map(|frame| f64::from(frame) / rate)), Some(rate));
        }
    }

    #[test]
    fn sparse_keys_give_the_common_rate_that_holds_them() {
        assert_eq!(rate_of([0.0, 1.0]), Some(30.0));
        assert_eq!(rate_of([5.0 / 24.0, 17.0 / 24.0, 29.0 / 24.0]), Some(24.0));
    }

    #[test]
    fn dense_keys_that_start_between_frames_keep_their_rate() {
        assert_eq!(rate_of((0..20).map(|frame| 1.0 / 30.0 + f64::from(frame) / 24.0)), Some(24.0));
    }

    #[test]
    fn keys_on_no_grid_have_no_rate() {
        assert_eq!(rate_of([0.0, 0.377, 1.013]), None);
        assert_eq!(rate_of([0.5]), None);
    }
}
