//! The texture: a 4 x 4 grid of flat swatches.

const SIZE: usize = 64;
const COLUMNS: usize = 4;

/// A cell of the grid, in reading order.
#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    Tunic,
    Cape,
    Plume,
    Gold,
    Plate,
    Mail,
    Linen,
    Trousers,
    Leather,
    Cuff,
    Skin,
    Nose,
    Hair,
    Eye,
}

impl Swatch {
    /// The centre of the cell, where filtering picks up no neighbour.
    pub fn uv(self) -> [f32; 2] {
        let cell = self as usize;
        [cell % COLUMNS, cell / COLUMNS].map(|i| (i as f32 + 0.5) / COLUMNS as f32)
    }
}

/// The sRGB colours of the tunic, the cape and the plume.
pub type Livery = [u32; 3];

pub const BLUE: Livery = [0x2f6fde, 0x21479e, 0x4fb4ff];
pub const RED: Livery = [0xd2362f, 0x92202a, 0xff6a45];
pub const GREEN: Livery = [0x35a04a, 0x1f6b3c, 0xa5dd48];

/// The colours from [`Swatch::Gold`] on, which every livery shares.
const SHARED: [u32; 11] = [
    0xf4bd45, 0xc9d2de, 0x7d889b, 0xf6efdc, 0x45435a, 0x6e4328, 0xa56d3e, 0xf5bf98, 0xee9f80,
    0x7a401e, 0x211c29,
];

pub fn png(livery: &Livery) -> Result<Vec<u8>, png::EncodingError> {
    let colours = [&livery[..], &SHARED].concat();
    let cell = SIZE / COLUMNS;
    let mut pixels = Vec::new();
    for y in 0..SIZE {
        for x in 0..SIZE {
            let swatch = (y / cell * COLUMNS + x / cell).min(colours.len() - 1);
            pixels.extend(&colours[swatch].to_be_bytes()[1..]);
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE as u32, SIZE as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
