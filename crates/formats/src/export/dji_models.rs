//! The DJI aircraft that fly WPML, and the codes that their controllers check.

use crate::error::{WriteError, excerpt};

#[derive(Debug)]
pub(super) struct DjiModel {
    /// As typed.
    pub name: &'static str,
    pub label: &'static str,
    /// The aircraft's type and subtype, and the camera's type.
    pub codes: [u16; 3],
    /// The lenses whose pictures are stored. `visable` is DJI's spelling.
    pub lenses: &'static str,
    /// Whether the camera can turn aside from the nose.
    pub pans: bool,
}

const fn model(name: &'static str, label: &'static str, codes: [u16; 3], lenses: &'static str, pans: bool) -> DjiModel {
    DjiModel { name, label, codes, lenses, pans }
}

pub(super) const DJI_MODELS: &[DjiModel] = &[
    model("m3e", "Mavic 3E", [77, 0, 66], "wide", false),
    model("m3t", "Mavic 3T", [77, 1, 67], "wide,ir", false),
    model("m3m", "Mavic 3M", [77, 2, 68], "visable,narrow_band", false),
    model("m3d", "Matrice 3D", [91, 0, 80], "wide", false),
    model("m3td", "Matrice 3TD", [91, 1, 81], "wide,ir", false),
    model("m4t", "Matrice 4T", [99, 1, 89], "visable,ir", false),
    model("m30", "Matrice 30", [67, 0, 52], "wide", true),
    model("m30t", "Matrice 30T", [67, 1, 53], "wide,ir", true),
    model("m300-h20", "Matrice 300 RTK with H20", [60, 0, 42], "wide", true),
    model("m300-h20t", "Matrice 300 RTK with H20T", [60, 0, 43], "wide,ir", true),
    model("m350-h20", "Matrice 350 RTK with H20", [89, 0, 42], "wide", true),
    model("m350-h20t", "Matrice 350 RTK with H20T", [89, 0, 43], "wide,ir", true),
    model("m350-h30", "Matrice 350 RTK with H30", [89, 0, 82], "wide", true),
    model("m350-h30t", "Matrice 350 RTK with H30T", [89, 0, 83], "wide,ir", true),
];

impl DjiModel {
    pub fn named(name: &str) -> Result<&'static Self, WriteError> {
        DJI_MODELS.iter().find(|model| model.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<&str> = DJI_MODELS.iter().map(|model| model.name).collect();
            WriteError::Option(format!("the DJI model {} is not one of {}", excerpt(name), known.join(", ")))
        })
    }
}
