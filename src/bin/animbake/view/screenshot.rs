//! Draws one frame to a PNG, with no window.

use std::path::Path;

use super::args::Args;
use super::gpu::{Gpu, failure, texture_2d};
use super::readback::Readback;
use super::render::Tally;
use super::scene::Troupe;
use super::stage::{Scene, Stage};
use crate::failure::Failure;
use crate::output::{self, grouped, printable};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

#[derive(serde::Serialize)]
struct Report {
    adapter: String,
    software: bool,
    instances: usize,
    draws: usize,
    /// By this frame, which comes a sixtieth of a second after the last.
    uploaded_bytes: u64,
    #[serde(flatten)]
    tally: Tally,
}

pub fn run(cast: &[Troupe], scene: Scene, args: &Args, file: &Path) -> Result<(), Failure> {
    let gpu = Gpu::headless()?;
    let mut stage = Stage::new(&gpu, cast, scene, args, FORMAT)?;
    let picture = picture(&gpu, args.size);
    gpu.take_uploaded();
    let draws = stage.draw(&gpu, args.time, &picture.create_view(&Default::default()));
    let batches = &stage.renderer.batches;
    let report = Report {
        adapter: gpu.name(),
        software: gpu.is_software(),
        instances: args.count(),
        draws,
        uploaded_bytes: gpu.take_uploaded(),
        tally: Tally::new(batches, &Tally::request(&gpu, batches).wait(&gpu)?),
    };
    output::write_file(file, &encode(&pixels(&gpu, &picture)?, args.size).map_err(failure)?)?;
    if args.json { output::print_json(&report) } else { output::print(&report.line(file)) }
}

impl Report {
    fn line(&self, file: &Path) -> String {
        printable(&format!(
            "{}: {} of {} in view, {} draws, {} triangles, on {}",
            file.display(),
            grouped(self.tally.visible),
            grouped(self.instances),
            self.draws,
            grouped(self.tally.triangles),
            self.adapter
        ))
    }
}

/// A texture to draw into in place of a window.
pub fn picture(gpu: &Gpu, size: [u32; 2]) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    gpu.device.create_texture(&texture_2d("picture", size, FORMAT, usage))
}

/// The picture's red, green and blue bytes, in rows from the top.
fn pixels(gpu: &Gpu, picture: &wgpu::Texture) -> Result<Vec<u8>, Failure> {
    let stride = (4 * picture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let readback =
        Readback::start(gpu, u64::from(stride) * u64::from(picture.height()), |encoder, buffer| {
            let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(picture.as_image_copy(), copy, picture.size());
        });
    let padded = readback.wait(gpu)?;
    let rows = padded
        .chunks(stride as usize)
        .map(|row| &row.as_chunks::<4>().0[..picture.width() as usize]);
    Ok(rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
}

fn encode(pixels: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
