//! A window with a surface to draw on.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::failure::Failure;
use crate::view::gpu::{self, Gpu};

pub struct Screen {
    pub window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
}

fn no_window(cause: impl std::fmt::Display) -> Failure {
    gpu::failure(format_args!("cannot draw in a window: {cause}")).help(
        "install a graphics driver (mesa-vulkan-drivers on Debian), or give --screenshot FILE.png",
    )
}

impl Screen {
    /// Opens a window, and a GPU that can draw in it.
    pub fn open(
        event_loop: &ActiveEventLoop,
        [width, height]: [u32; 2],
    ) -> Result<(Self, Gpu), Failure> {
        let attributes = Window::default_attributes()
            .with_title("animbake")
            .with_inner_size(PhysicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window.clone()).map_err(no_window)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, width, height);
        let mut config = config.ok_or_else(|| no_window("the adapter cannot present"))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            formats.into_iter().find(wgpu::TextureFormat::has_srgb_suffix).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((Self { window, surface, config }, gpu))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Gives the surface the window's size, and returns that.
    pub fn fit(&mut self, gpu: &Gpu) -> [u32; 2] {
        let most = gpu.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, most));
        [self.config.width, self.config.height] = size;
        self.surface.configure(&gpu.device, &self.config);
        size
    }

    /// The texture to draw next, or `None` if this frame has to be skipped.
    pub fn next_frame(
        &self,
        gpu: &Gpu,
    ) -> Result<Option<(wgpu::SurfaceTexture, wgpu::TextureView)>, Failure> {
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                let view = frame.texture.create_view(&Default::default());
                return Ok(Some((frame, view)));
            }
            CurrentSurfaceTexture::Outdated => self.surface.configure(&gpu.device, &self.config),
            CurrentSurfaceTexture::Lost => return Err(no_window("its surface was lost")),
            _ => std::thread::sleep(Duration::from_millis(20)),
        }
        Ok(None)
    }
}
