//! What the student's page does with each picture.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbImage;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use rapt_protocol::{Region, Size, View};

/// Crops, scales and encodes. Returns the region, the camera's size and the JPEG.
pub fn capture(picture: &RgbImage, view: View) -> (Region, Size, Vec<u8>) {
    let camera = Size { width: picture.width() as u16, height: picture.height() as u16 };
    let (region, size) = view.resolve(camera);
    let mut scaled = RgbImage::new(size.width.into(), size.height.into());
    let source =
        TypedImageRef::<U8x3>::from_buffer(picture.width(), picture.height(), picture).expect("the sizes agree");
    let mut target = TypedImage::from_buffer(scaled.width(), scaled.height(), &mut scaled).expect("the sizes agree");
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear)).crop(
        region.x.into(),
        region.y.into(),
        region.width.into(),
        region.height.into(),
    );
    Resizer::new().resize_typed(&source, &mut target, &options).expect("the region fits the picture");
    (region, camera, encode(&scaled, view.quality))
}

/// A baseline JPEG with halved colour, as browsers make.
pub fn encode(picture: &RgbImage, quality: u8) -> Vec<u8> {
    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, quality);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.encode(picture, picture.width() as u16, picture.height() as u16, ColorType::Rgb).expect("the sizes agree");
    jpeg
}
