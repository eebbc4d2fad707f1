//! The header in front of each frame's image. `FromStudent` gives the layout.

use crate::{Region, Size};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameHeader {
    pub number: u32,
    /// On the sender's own clock.
    pub captured_ms: f64,
    pub region: Region,
    pub camera: Size,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadHeader {
    #[error("the frame is shorter than its {}-byte header", FrameHeader::LENGTH)]
    Short,
    #[error("the frame's capture time is not a number")]
    Time,
    #[error("the frame's region does not lie inside the camera's picture")]
    Region,
}

impl FrameHeader {
    pub const LENGTH: usize = 24;

    pub fn encode(&self, image: &[u8]) -> Vec<u8> {
        let Self { region, camera, .. } = self;
        let sides = [region.x, region.y, region.width, region.height, camera.width, camera.height];
        let sides = sides.map(u16::to_le_bytes);
        [&self.number.to_le_bytes()[..], &self.captured_ms.to_le_bytes(), sides.as_flattened(), image].concat()
    }

    /// The number of a frame whose header is not sound.
    pub fn number(message: &[u8]) -> Option<u32> {
        message.first_chunk().copied().map(u32::from_le_bytes)
    }

    /// The image follows at [`Self::LENGTH`].
    pub fn decode(message: &[u8]) -> Result<Self, BadHeader> {
        let (number, rest) = message.split_first_chunk().ok_or(BadHeader::Short)?;
        let (captured_ms, rest) = rest.split_first_chunk().ok_or(BadHeader::Short)?;
        let sides = rest.as_chunks().0.first_chunk().ok_or(BadHeader::Short)?;
        let [x, y, width, height, camera_width, camera_height] = sides.map(u16::from_le_bytes);
        let header = Self {
            number: u32::from_le_bytes(*number),
            captured_ms: f64::from_le_bytes(*captured_ms),
            region: Region { x, y, width, height },
            camera: Size { width: camera_width, height: camera_height },
        };
        match header {
            _ if !header.captured_ms.is_finite() => Err(BadHeader::Time),
            _ if !header.region.fits(header.camera) => Err(BadHeader::Region),
            _ => Ok(header),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: FrameHeader = FrameHeader {
        number: 258,
        captured_ms: 1.5,
        region: Region { x: 1, y: 2, width: 3, height: 4 },
        camera: Size { width: 640, height: 480 },
    };

    #[test]
    fn the_layout_is_as_documented() {
        let expected = [2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x3f, 1, 0, 2, 0, 3, 0, 4, 0, 0x80, 2, 0xe0, 1, 9];
        assert_eq!(HEADER.encode(&[9]), expected);
        assert_eq!(FrameHeader::decode(&expected), Ok(HEADER));
    }

    #[test]
    fn a_damaged_header_is_refused_or_still_sound() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut bytes = HEADER.encode(&[]);
            for _ in 0..3 {
                bytes[random.usize(..FrameHeader::LENGTH)] = *random.choice(&[0, 1, 0x7f, 0xff]).unwrap();
            }
            bytes.truncate(random.usize(20..40));
            match FrameHeader::decode(&bytes) {
                Ok(header) => {
                    assert!(header.captured_ms.is_finite() && header.region.fits(header.camera));
                    assert_eq!(header.encode(&[]), bytes);
                }
                Err(error) => assert_eq!(error == BadHeader::Short, bytes.len() < FrameHeader::LENGTH),
            }
        }
    }
}
