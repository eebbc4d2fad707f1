//! Which part of the camera's picture a frame holds, or should hold.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Size {
    pub width: u16,
    pub height: u16,
}

/// A rectangle in the pixels of the camera's whole picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Region {
    pub fn whole(camera: Size) -> Self {
        Self { x: 0, y: 0, width: camera.width, height: camera.height }
    }

    /// Whether this is a real area that lies inside the camera's picture.
    pub fn fits(self, camera: Size) -> bool {
        let within =
            |start: u16, length: u16, limit| length > 0 && start.checked_add(length).is_some_and(|end| end <= limit);
        within(self.x, self.width, camera.width) && within(self.y, self.height, camera.height)
    }
}

/// What a student's browser is asked to send next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct View {
    /// The whole picture when there is none, or when it no longer fits the camera.
    pub region: Option<Region>,
    /// The region is scaled down, never up, until its longer side is this many pixels.
    pub longest_side: u16,
    /// JPEG quality, from 1 to 100.
    pub quality: u8,
}

impl View {
    pub const WHOLE: Self = Self { region: None, longest_side: 256, quality: 50 };

    /// The region to cut from this camera's picture, and the size to send it at.
    pub fn resolve(self, camera: Size) -> (Region, Size) {
        let region = self.region.filter(|region| region.fits(camera)).unwrap_or(Region::whole(camera));
        let scale = (f32::from(self.longest_side) / f32::from(region.width.max(region.height))).min(1.0);
        let scaled = |side: u16| (f32::from(side) * scale).round().max(1.0) as u16;
        (region, Size { width: scaled(region.width), height: scaled(region.height) })
    }
}
