//! Bytes to planes, at a cost that the picture's size bounds.

use std::io::Cursor;

use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::Error;
use crate::picture::Picture;

const NO_COLOUR: u8 = 128;
/// Each scan of a progressive JPEG walks the whole picture, however few bytes it has. Encoders write up to 18.
const MOST_SCANS: usize = 20;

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
    match bytes {
        [0xff, 0xd8, 0xff, ..] => decode_jpeg(bytes, limits, picture),
        [0x89, b'P', b'N', b'G', ..] => decode_png(bytes, limits, picture),
        _ => Err(Error::NotAnImage),
    }
}

fn decode_jpeg(bytes: &[u8], limits: Limits, picture: &mut Picture) -> Result<(), Error> {
    // Without strict mode a frame that was cut short is filled up with grey.
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.jpeg_set_max_scans(MOST_SCANS).jpeg_set_max_metadata_size(0);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(Error::corrupt)?;
    let (width, height) =
        decoder.dimensions().filter(|&(width, height)| width * height > 0).ok_or(Error::NotAnImage)?;
    limits.allow(width as u32, height as u32)?;
    picture.orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let colours = decoder.input_colorspace();
    let mut raw = decoder.raw_output();
    let (Some(ColorSpace::YCbCr | ColorSpace::Luma), Some(count @ (1 | 3)), Some(layout)) =
        (colours, raw.num_components(), raw.layout())
    else {
        let rgb = JpegDecoder::new_with_options(ZCursor::new(bytes), options).decode().map_err(Error::corrupt)?;
        to_planes(rgb, width, height, picture);
        return Ok(());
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

fn decode_png(bytes: &[u8], limits: Limits, picture: &mut Picture) -> Result<(), Error> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    // These are compressed, and can unpack to a thousand times the frame's size.
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(Error::corrupt)?.size();
    limits.allow(width, height)?;
    let mut reader = decoder.read_info().map_err(Error::corrupt)?;
    picture.orientation = reader.info().exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    let mut pixels = vec![0; reader.output_buffer_size().ok_or(Error::NotAnImage)?];
    let frame = reader.next_frame(&mut pixels).map_err(Error::corrupt)?;
    pixels.truncate(frame.buffer_size());
    to_planes(pixels, frame.width as usize, frame.height as usize, picture);
    Ok(())
}

/// From grey or RGB, with or without alpha.
fn to_planes(mut pixels: Vec<u8>, width: usize, height: usize, picture: &mut Picture) {
    let channels = pixels.len() / (width * height);
    let places = if channels < 3 { [0; 3] } else { [0, 1, 2] };
    let jfif = [[0.299, 0.587, 0.114, 0.5], [-0.168_736, -0.331_264, 0.5, 128.5], [0.5, -0.418_688, -0.081_312, 128.5]];
    for (plane, [red, green, blue, offset]) in picture.planes.iter_mut().zip(jfif) {
        plane.resize(width, height, width, height);
        for (sample, pixel) in plane.samples.iter_mut().zip(pixels.chunks_exact(channels)) {
            let [r, g, b] = places.map(|place| f32::from(pixel[place]));
            *sample = (red * r + green * g + blue * b + offset) as u8;
        }
    }
    pixels.fill(0);
    // Or the compiler would drop the wipe of a buffer that is about to be freed.
    std::hint::black_box(pixels);
}
