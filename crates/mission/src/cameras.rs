//! Common mapping cameras.

use crate::Camera;

/// Name, sensor width in millimetres, pixels across and along, and true focal length in millimetres.
const CAMERAS: [(&str, f64, u32, u32, f64); 12] = [
    ("DJI Mavic 2 Pro", 13.2, 5472, 3648, 10.26),
    ("DJI Mavic 3 Enterprise", 17.3, 5280, 3956, 12.29),
    ("DJI Phantom 4 RTK", 13.2, 5472, 3648, 8.8),
    ("DJI Zenmuse P1 24 mm", 35.9, 8192, 5460, 24.0),
    ("DJI Zenmuse P1 35 mm", 35.9, 8192, 5460, 35.0),
    ("DJI Zenmuse P1 50 mm", 35.9, 8192, 5460, 50.0),
    ("MicaSense RedEdge", 4.8, 1280, 960, 5.5),
    ("Parrot Sequoia multispectral", 4.8, 1280, 960, 3.98),
    ("Sony A6000 16 mm", 23.5, 6000, 4000, 16.0),
    ("Sony A6000 20 mm", 23.5, 6000, 4000, 20.0),
    ("Sony ILX-LR1 35 mm", 35.7, 9504, 6336, 35.0),
    ("Sony RX1R II", 35.9, 7952, 5304, 35.0),
];

/// The cameras that ARTEX knows, by name.
pub fn cameras() -> Vec<Camera> {
    let camera = |(name, sensor_width_mm, width_px, height_px, focal_length_mm): (&str, _, _, _, _)| Camera {
        name: name.to_owned(),
        sensor_width_mm,
        width_px,
        height_px,
        focal_length_mm,
    };
    CAMERAS.map(camera).into()
}
