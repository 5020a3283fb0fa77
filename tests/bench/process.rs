//! The wall time and peak memory of whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub mebibytes: f64,
}

/// Runs a command and prints its cost. The system keeps one peak for all of a process's children,
/// so each command gets a parent of its own.
pub fn measure(command: &[String]) {
    let started = Instant::now();
    let status = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    if status.is_ok_and(|status| status.success()) {
        println!("{} {}", started.elapsed().as_secs_f64(), peak_mebibytes());
    }
}

#[cfg(unix)]
fn peak_mebibytes() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };
    getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64 / unit
}

#[cfg(not(unix))]
fn peak_mebibytes() -> f64 {
    f64::NAN
}

fn cost(command: &Command) -> Option<Cost> {
    let mut parent = Command::new(std::env::current_exe().unwrap());
    let output = parent
        .arg("--measure")
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .unwrap();
    let (seconds, mebibytes) = std::str::from_utf8(&output.stdout).ok()?.trim().split_once(' ')?;
    Some(Cost { seconds: seconds.parse().ok()?, mebibytes: mebibytes.parse().ok()? })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each command's median cost over rounds in which they run in turn, or `None` if it fails.
pub fn costs<const N: usize>(commands: [Command; N], rounds: usize) -> [Option<Cost>; N] {
    let rounds: Vec<[Option<Cost>; N]> =
        (0..rounds).map(|_| commands.each_ref().map(cost)).collect();
    std::array::from_fn(|index| {
        let runs: Vec<Cost> = rounds.iter().map(|round| round[index]).collect::<Option<_>>()?;
        Some(Cost {
            seconds: median(runs.iter().map(|run| run.seconds)),
            mebibytes: median(runs.iter().map(|run| run.mebibytes)),
        })
    })
}
