//! Every kind of JPEG and PNG is read alike, and none costs more than its pixels.

mod hostile;

use std::io::Cursor;
use std::time::Duration;

use hostile::{jpeg_of_scans, packed_zeros, png, png_with_vast};
use image::{DynamicImage, ImageFormat};
use jpeg_encoder::{ColorType, Encoder};
use rapt_camera::{Act, Actor};
use rapt_engagement::Mode;
use rapt_vision::{Engine, Error, Frame, Models, Sight, Track};

fn engine() -> Engine {
    Engine::new(&Models::load(None).unwrap()).unwrap()
}

fn read(engine: &mut Engine, bytes: &[u8]) -> Result<Sight, Error> {
    engine.analyse(&mut Track::default(), Frame { bytes, at: Duration::ZERO, placement: None }, Mode::AttentionOnly)
}

#[test]
fn a_png_takes_only_the_memory_of_its_pixels() {
    let mut engine = engine();
    let surplus_pixels = png(64, &[("IDAT", &packed_zeros(600))]);
    for file in [png_with_vast("iCCP"), png_with_vast("zTXt"), png_with_vast("iTXt"), surplus_pixels] {
        let memory = allocation_counter::measure(|| assert!(read(&mut engine, &file).is_ok()));
        assert!(memory.bytes_total < 2 << 20, "{memory:?}");
    }
    let vast = png(60_000, &[("IDAT", &packed_zeros(600))]);
    assert!(matches!(read(&mut engine, &vast), Err(Error::TooManyPixels { width: 60_000, .. })));
}

#[test]
fn a_jpeg_may_have_only_as_many_scans_as_encoders_write() {
    let mut engine = engine();
    assert!(read(&mut engine, &jpeg_of_scans(64, 18)).is_ok());
    let error = read(&mut engine, &jpeg_of_scans(64, 99)).unwrap_err();
    assert!(error.is_bad_frame() && error.to_string().contains("limit of 20"), "{error}");
}

#[test]
fn every_kind_of_pixel_shows_the_same_face() {
    let (mut engine, photo) = (engine(), DynamicImage::from(Actor::new(0).photo(Act::Watching).clone()));
    let png = |picture: DynamicImage| {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, ImageFormat::Png).unwrap();
        file.into_inner()
    };
    let jpeg = |pixels: &[u8], kind| {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 90);
        encoder.set_progressive(true);
        encoder.encode(pixels, photo.width() as u16, photo.height() as u16, kind).unwrap();
        file
    };
    let inks: Vec<_> = photo.to_rgba8().iter().map(|light| !light).collect();
    let files = [
        png(photo.clone()),
        png(photo.to_rgba16().into()),
        png(photo.to_luma8().into()),
        png(photo.to_luma_alpha8().into()),
        jpeg(photo.as_bytes(), ColorType::Rgb),
        jpeg(&inks, ColorType::Cmyk),
    ];
    let heads = files.map(|file| read(&mut engine, &file).unwrap().observation.face().expect("a face").head);
    let is_alike =
        |head: &rapt_engagement::Direction| (head.yaw - heads[0].yaw).hypot(head.pitch - heads[0].pitch) < 3.0;
    assert!(heads.iter().all(is_alike), "{heads:?}");
}
