//! What a back end has drawn, and the files that it is written to.

use crate::format::{Format, to_byte};
use crate::image::Image;
use crate::texture::Level;
use image::{DynamicImage, ImageFormat, Rgba32FImage};
use shadelab_base::outputs::{Output, Outputs};
use shadelab_base::{Result, files};
use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

/// Level 0 of a target. As a picture, its faces or layers lie side by side, and depth is grey.
pub struct Readback<'a> {
    pub format: Format,
    pub level: Cow<'a, Level>,
}

/// A picture without pixels.
impl Default for Readback<'_> {
    fn default() -> Self {
        Self { format: Format::RGBA8, level: Cow::default() }
    }
}

impl Readback<'_> {
    fn picture_size(&self) -> [u32; 2] {
        let [width, height, layers] = self.level.size;
        [width * layers, height]
    }

    /// Converts each texel, from the picture's top left on. Y flips here and nowhere else.
    fn convert<T>(&self, words: usize, convert: impl Fn(&[u32]) -> T) -> Vec<T> {
        let [width, height, layers] = self.level.size.map(|side| side as usize);
        let mut pixels = Vec::with_capacity(width * height * layers);
        for y in (0..height).rev() {
            for layer in 0..layers {
                let row = &self.level.words[(layer * height + y) * width * words..][..width * words];
                pixels.extend(row.chunks_exact(words).map(&convert));
            }
        }
        pixels
    }

    /// A texel as a picture shows it, before it is rounded to bytes.
    fn color(&self, texel: &[u32]) -> [f32; 4] {
        let color = self.format.decode(texel);
        if self.format == Format::DEPTH { [color[0], color[0], color[0], 1.0] } else { color }
    }

    /// The bytes that a picture shows for a texel.
    pub fn bytes(&self, texel: &[u32]) -> [u8; 3] {
        let [red, green, blue, _] =
            if self.format.is_bytes() { texel[0].to_le_bytes() } else { self.color(texel).map(to_byte) };
        [red, green, blue]
    }

    pub fn to_image(&self) -> Image {
        let pixels = if self.format.is_bytes() {
            self.convert(1, |texel| *texel[0].to_le_bytes().first_chunk().expect("a word has four bytes"))
        } else {
            self.convert(self.format.words(), |texel| self.bytes(texel))
        };
        Image::new(self.picture_size(), pixels)
    }

    /// Its size as a picture, and what a shader would read at each pixel, row by row from the top.
    pub fn to_floats(&self) -> ([u32; 2], Vec<[f32; 4]>) {
        (self.picture_size(), self.convert(self.format.words(), |texel| self.color(texel)))
    }
}

/// A file that a picture may be written to.
pub struct PictureFile {
    output: Output,
    format: ImageFormat,
}

impl PictureFile {
    pub fn claim(outputs: &mut Outputs, path: &Path) -> Result<Self> {
        let format = match files::extension(path).as_str() {
            "png" => ImageFormat::Png,
            "jpg" | "jpeg" => ImageFormat::Jpeg,
            "exr" => ImageFormat::OpenExr,
            "hdr" => ImageFormat::Hdr,
            _ => return Err(files::failed("write", path, "a picture's name must end in .png, .jpg, .exr or .hdr")),
        };
        Ok(Self { output: outputs.claim(path)?, format })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Whether it can hold more than bytes.
    pub fn keeps_range(&self) -> bool {
        matches!(self.format, ImageFormat::OpenExr | ImageFormat::Hdr)
    }

    pub fn write(&self, image: &Image) -> Result<()> {
        if self.keeps_range() {
            let floats = |&[red, green, blue]: &[u8; 3]| [red, green, blue, 255].map(|byte| f32::from(byte) / 255.0);
            return self.write_floats(image.size(), image.pixels().iter().map(floats).collect());
        }
        if self.format == ImageFormat::Png {
            return self.output.write(&image.to_png());
        }
        let [width, height] = image.size();
        let mut bytes = Vec::new();
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 92)
            .encode(image.pixels().as_flattened(), width, height, image::ExtendedColorType::Rgb8)
            .map_err(|cause| files::failed("write", self.path(), cause))?;
        self.output.write(&bytes)
    }

    /// Writes pixels, row by row from the top, to a file that [`Self::keeps_range`].
    pub fn write_floats(&self, [width, height]: [u32; 2], pixels: Vec<[f32; 4]>) -> Result<()> {
        let pixels = Rgba32FImage::from_raw(width, height, pixels.into_flattened()).expect("there are that many");
        let mut picture = DynamicImage::from(pixels);
        if self.format == ImageFormat::Hdr {
            picture = picture.into_rgb32f().into();
        }
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, self.format).map_err(|cause| files::failed("write", self.path(), cause))?;
        self.output.write(bytes.get_ref())
    }
}

impl Image {
    /// Writes a PNG, JPEG, EXR or HDR file, as the extension says. An existing file is replaced whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        PictureFile::claim(&mut Outputs::default(), path.as_ref())?.write(self)
    }
}
