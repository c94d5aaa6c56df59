//! Pictures, and how they are decoded.

use crate::texture::Level;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use shadelab_base::{Error, Place, Result, files, limits};
use std::io::{Cursor, Write};
use std::path::Path;

/// An opaque RGB picture. Pixel 0,0 is at the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Image({}x{})", self.size[0], self.size[1])
    }
}

impl Image {
    /// A picture from its pixels, row by row from the top.
    ///
    /// # Panics
    /// If their number is not the width times the height.
    pub fn new(size: [u32; 2], pixels: Vec<[u8; 3]>) -> Self {
        assert_eq!(pixels.len(), size[0] as usize * size[1] as usize);
        Self { size, pixels }
    }

    /// Reads a PNG, JPEG, BMP or TGA file. Any alpha is ignored.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let picture = decode_picture(&files::read(path, limits::FILE_BYTES)?, path)?.into_rgba8();
        Ok(Self::new(
            picture.dimensions().into(),
            picture.pixels().map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect(),
        ))
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// Its pixels, to keep.
    pub fn into_pixels(self) -> Vec<[u8; 3]> {
        self.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it lies outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        assert!(x < self.size[0], "x = {x} is outside the picture");
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let written = png_encoder(self.size, &mut bytes)
            .write_header()
            .and_then(|mut png| png.write_image_data(self.pixels.as_flattened()));
        written.expect("a picture within the limits encodes into memory");
        bytes
    }
}

/// The settings that all our PNG files share.
pub fn png_encoder<W: Write>([width, height]: [u32; 2], out: W) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

/// The endings of the picture files that can be read.
pub const PICTURE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "bmp", "tga", "hdr", "exr"];

/// Decodes a picture by what its bytes are, whatever its name says.
pub fn decode_picture(bytes: &[u8], path: &Path) -> Result<DynamicImage> {
    let bad = |cause: image::ImageError| Error::input(format!("this picture cannot be read: {cause}"));
    let decode = || {
        // TGA alone has no signature.
        let format = image::guess_format(bytes)
            .or_else(|error| if files::extension(path) == "tga" { Ok(ImageFormat::Tga) } else { Err(error) });
        let format = format.map_err(|_| Error::input("this is not a PNG, JPEG, BMP, TGA, HDR or EXR picture"))?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.no_limits();
        let decoder = reader.into_decoder().map_err(bad)?;
        let (width, height) = decoder.dimensions();
        // Deflate packs one-bit pixels about 8,000 to the byte, and no format here does better.
        if Level::check_size([width, height, 1])? / 8300 > bytes.len() || width == 0 || height == 0 {
            return Err(Error::input(format!(
                "the header says {width}x{height} pixels, which {} bytes cannot hold",
                bytes.len()
            )));
        }
        DynamicImage::from_decoder(decoder).map_err(bad)
    };
    decode().map_err(|error| error.at(Place::file(path.display())))
}
