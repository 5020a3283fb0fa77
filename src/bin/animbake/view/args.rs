//! The flags of `animbake view`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use animbake::ErrorKind;

use super::camera::Camera;
use crate::failure::Failure;

const KEYS: &str = "\
Examples:
  animbake view baked/ --count 1000
  animbake view knight/ mage/ --count 100000 --screenshot crowd.png
  animbake view baked/ --count 1 --clip walk --skeleton

In the window:
  Drag, right drag, wheel   orbit, pan, zoom       R        reset the camera
  Space                     pause                  Esc, Q   quit
  Left, Right               step a frame           L        level of detail
With --count 1 (Shift goes backwards):
  Up, Down                  clip                   C, V     character, variant
  S, B                      skeleton, bounds       W, M     joint weights, morph reach";

/// How instances are posed.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Path {
    /// The pose pass near the camera, and the direct path further off
    Auto,
    /// The vertex shader alone
    Direct,
    /// The pose pass
    Pose,
}

#[derive(Clone, clap::Args)]
#[command(after_help = KEYS, allow_negative_numbers = true)]
#[command(group(clap::ArgGroup::new("windowless").args(["screenshot", "benchmark"])))]
pub struct Args {
    /// The bakes to mix
    #[arg(value_name = "DIR", required = true)]
    pub bakes: Vec<PathBuf>,
    /// Characters in the crowd; 1 is a preview [default: 1000, or 10000 with --benchmark]
    #[arg(long, value_name = "N", value_parser = within(1..=1_000_000usize))]
    count: Option<usize>,
    /// Draw one picture to a PNG file, with no window
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Time the crowd posed on the CPU, on the direct path and with the pose pass
    #[arg(long, conflicts_with_all = ["Preview", "path"])]
    pub benchmark: bool,
    /// Frames to time each way [default: 100, or 3 on a software rasteriser]
    #[arg(long, value_name = "N", requires = "benchmark", value_parser = within(1..=100_000u32))]
    pub frames: Option<u32>,
    /// Report on the screenshot or the benchmark as JSON
    #[arg(long, requires = "windowless")]
    pub json: bool,
    /// Pixels of the picture or the window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Seconds on the clock to start at
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = within(0.0..=1e8))]
    pub time: f64,

    /// Play only these clips (repeatable) [default: those that suit a crowd]
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    pub clip: Vec<String>,
    /// Show only this character
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    pub character: Option<String>,
    /// Another number gives another crowd
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Scene")]
    pub seed: u64,
    /// Seconds between an instance's crossfades; 0 for none
    #[arg(long, value_name = "T", default_value_t = 8.0, value_parser = within(0.0..=1e8), help_heading = "Scene")]
    pub change_every: f64,

    /// How instances are posed
    #[arg(long, value_enum, default_value_t = Path::Auto, help_heading = "Drawing")]
    pub path: Path,
    /// Draw one level of detail, from 0 [default: by size on the screen]
    #[arg(long, value_name = "N", help_heading = "Drawing")]
    pub lod: Option<u8>,
    /// Draw every instance, seen or not
    #[arg(long, help_heading = "Drawing")]
    pub no_cull: bool,
    /// Draw no shadows
    #[arg(long, help_heading = "Drawing")]
    pub no_shadows: bool,
    /// Leave the sockets empty
    #[arg(long, help_heading = "Drawing")]
    pub no_props: bool,

    #[command(flatten)]
    pub camera: CameraFlags,
    #[command(flatten)]
    pub preview: PreviewFlags,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Camera (in metres, with each character scaled to a person's size)")]
pub struct CameraFlags {
    /// Degrees round the target; 0 faces the characters
    #[arg(long, value_name = "DEGREES", value_parser = within(-360.0..=360f32))]
    yaw: Option<f32>,
    /// Degrees above the ground
    #[arg(long, value_name = "DEGREES", value_parser = within(-10.0..=90f32))]
    pitch: Option<f32>,
    /// From the target to the eye
    #[arg(long, value_name = "M", value_parser = within(0.3..=2000f32))]
    distance: Option<f32>,
    /// The point to look at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<[f32; 3]>,
    /// How far beyond the target the haze hides everything [default: further for lighter meshes]
    #[arg(long, value_name = "M", value_parser = within(1.0..=5000f32))]
    draw_distance: Option<f32>,
}

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Preview (each implies --count 1)")]
#[group(id = "Preview")]
pub struct PreviewFlags {
    /// Hold this frame of the clip, from 0
    #[arg(long, value_name = "N")]
    pub frame: Option<u32>,
    /// Show the joints and bones
    #[arg(long)]
    pub skeleton: bool,
    /// Show the frame's box in green, and the clip's in blue
    #[arg(long)]
    pub bounds: bool,
    /// Show a joint's weights as a heat map
    #[arg(long, value_name = "JOINT", conflicts_with = "morph")]
    pub weights: Option<String>,
    /// Show how far a morph target moves each vertex as a heat map
    #[arg(long, value_name = "TARGET")]
    pub morph: Option<String>,
    /// Wear this skin
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
}

impl Args {
    pub fn count(&self) -> usize {
        let crowd = if self.benchmark { 10_000 } else { 1000 };
        self.count.unwrap_or(if self.preview == PreviewFlags::default() { crowd } else { 1 })
    }

    pub fn is_preview(&self) -> bool {
        self.count() == 1 && !self.benchmark
    }

    pub fn check(&self) -> Result<(), Failure> {
        let usage = |cause, help| Err(Failure::new(ErrorKind::Usage, cause).help(help));
        if self.preview != PreviewFlags::default() && !self.is_preview() {
            return usage("the preview's flags show one character, not a crowd", "give --count 1");
        }
        let extension = self.screenshot.as_ref().and_then(|file| file.extension());
        if extension.is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            return usage("a screenshot is a PNG", "give --screenshot a name that ends in .png");
        }
        Ok(())
    }
}

impl CameraFlags {
    /// `camera`, with what the flags say in place of its own.
    pub fn over(&self, camera: Camera) -> Camera {
        Camera {
            target: self.target.map_or(camera.target, Into::into),
            yaw: self.yaw.unwrap_or(camera.yaw),
            pitch: self.pitch.unwrap_or(camera.pitch),
            distance: self.distance.unwrap_or(camera.distance),
            draw_distance: self.draw_distance.unwrap_or(camera.draw_distance),
        }
    }
}

fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides: Vec<u32> = text
        .split(['x', 'X'])
        .map(within(1..=8192))
        .collect::<Result<_, _>>()
        .map_err(|help| format!("{help} for each side, such as 1920x1080"))?;
    sides.try_into().map_err(|_| "give a width and a height, such as 1920x1080".into())
}

fn point(text: &str) -> Result<[f32; 3], String> {
    let numbers: Vec<f32> = text.split(',').map(within(-1e4..=1e4)).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| "give three numbers, such as 0,1,0".into())
}
