//! Bytes to planes, within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::Error;
use crate::picture::Picture;

const NO_COLOUR: u8 = 128;

/// Both are checked before any pixel is decoded.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub max_bytes: usize,
    pub max_side: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: 1 << 20, max_side: 1920 }
    }
}

impl Limits {
    fn allow(self, width: u32, height: u32) -> Result<(), Error> {
        if width.max(height) > self.max_side {
            return Err(Error::TooManyPixels { width, height, limit: self.max_side });
        }
        Ok(())
    }
}

pub(crate) fn decode(bytes: &[u8], limits: Limits, picture: &mut Picture) -> Result<(), Error> {
    if bytes.len() > limits.max_bytes {
        return Err(Error::TooManyBytes { bytes: bytes.len(), limit: limits.max_bytes });
    }
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => decode_jpeg(bytes, limits, picture),
        Ok(ImageFormat::Png) => decode_through_rgb(bytes, ImageFormat::Png, limits, picture),
        _ => Err(Error::NotAnImage),
    }
}

fn decode_jpeg(bytes: &[u8], limits: Limits, picture: &mut Picture) -> Result<(), Error> {
    // Without strict mode a frame that was cut short is filled up with grey.
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(Error::corrupt)?;
    let (width, height) =
        decoder.dimensions().filter(|&(width, height)| width * height > 0).ok_or(Error::NotAnImage)?;
    limits.allow(width as u32, height as u32)?;
    let colours = decoder.input_colorspace();
    let mut raw = decoder.raw_output();
    let (Some(ColorSpace::YCbCr | ColorSpace::Luma), Some(count @ (1 | 3)), Some(layout)) =
        (colours, raw.num_components(), raw.layout())
    else {
        return decode_through_rgb(bytes, ImageFormat::Jpeg, limits, picture);
    };
    for (index, (plane, info)) in picture.planes.iter_mut().zip(layout).enumerate() {
        if index < count {
            plane.resize(info.width, info.height, info.stride, info.allocated_height);
        } else {
            plane.fill(NO_COLOUR);
        }
    }
    let mut planes = picture.planes.each_mut().map(|plane| plane.samples.as_mut_slice());
    raw.decode_into_planes(&mut planes[..count]).map_err(Error::corrupt)
}

fn decode_through_rgb(bytes: &[u8], format: ImageFormat, limits: Limits, picture: &mut Picture) -> Result<(), Error> {
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(Error::corrupt)?;
    let (width, height) = decoder.dimensions();
    limits.allow(width, height)?;
    let rgb = DynamicImage::from_decoder(decoder).map_err(Error::corrupt)?.into_rgb8();
    let jfif = [[0.299, 0.587, 0.114, 0.5], [-0.168_736, -0.331_264, 0.5, 128.5], [0.5, -0.418_688, -0.081_312, 128.5]];
    for (plane, [red, green, blue, offset]) in picture.planes.iter_mut().zip(jfif) {
        plane.resize(width as usize, height as usize, width as usize, height as usize);
        for (sample, pixel) in plane.samples.iter_mut().zip(rgb.pixels()) {
            let [r, g, b] = pixel.0.map(f32::from);
            *sample = (red * r + green * g + blue * b + offset) as u8;
        }
    }
    Ok(())
}
