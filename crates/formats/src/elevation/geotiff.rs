//! GeoTIFF elevation models.

use std::io::Cursor;

use artex_mission::LatLon;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::geokeys::GeoKeys;
use super::grid::{Grid, Placement};
use crate::crs::Crs;
use crate::error::{ReadError, Result};
use crate::limits::{MAX_ELEVATION_SAMPLES, check_count};
use crate::text::number;
use crate::xml::Xml;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8]) -> Result<Grid> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 8 * MAX_ELEVATION_SAMPLES;
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.with_limits(limits);
    let (columns, rows) = tiff.dimensions().map_err(unreadable)?;
    check_count((columns as usize).saturating_mul(rows as usize), MAX_ELEVATION_SAMPLES, "samples")?;
    check_is_elevation(&mut tiff)?;

    let keys = GeoKeys(tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(unreadable)?.unwrap_or_default());
    let placement = Affine::read(&mut tiff, &keys)?;
    let band = Band::read(&mut tiff, &keys)?;
    let unit_m = keys.height_unit_m(&band.unit, &placement.crs)?;
    let nodata = text(&mut tiff, Tag::GdalNodata)?.map(|text| text.trim().parse::<f64>()).transpose();
    let nodata = nodata.map_err(|_| ReadError::new("its no-data value is not a number"))?.map(|value| value as f32);

    let mut heights: Vec<f32> = match tiff.read_image().map_err(unreadable)? {
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => samples.into_iter().map(|sample| sample as f32).collect(),
        DecodingResult::I16(samples) => samples.into_iter().map(f32::from).collect(),
        DecodingResult::U16(samples) => samples.into_iter().map(f32::from).collect(),
        DecodingResult::I32(samples) => samples.into_iter().map(|sample| sample as f32).collect(),
        DecodingResult::U32(samples) => samples.into_iter().map(|sample| sample as f32).collect(),
        _ => return Err(ReadError::new(format!("its type of sample is not supported; {EXPORT_AGAIN}"))),
    };
    for height in &mut heights {
        let metres = (f64::from(*height) * band.scale + band.offset) * unit_m;
        *height = if Some(*height) == nodata { f32::NAN } else { metres as f32 };
    }
    check_has_no_mask(&mut tiff)?;
    Grid::new(columns as usize, heights, &placement)
}

const EXPORT_AGAIN: &str = "export it as one band of Float32, with a no-data value and DEFLATE or LZW compression";

fn unreadable(error: TiffError) -> ReadError {
    ReadError::new(match error {
        TiffError::UnsupportedError(cause) => format!("this kind of TIFF is not supported ({cause}); {EXPORT_AGAIN}"),
        cause => format!("it is not a TIFF file, or is damaged or cut short ({cause})"),
    })
}

fn check_is_elevation(tiff: &mut Tiff) -> Result<()> {
    const BLACK_IS_ZERO: u16 = 1;
    let interpretation = tiff.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(unreadable)?;
    if !matches!(tiff.colortype(), Ok(ColorType::Gray(16 | 32 | 64))) || interpretation != Some(BLACK_IS_ZERO) {
        return Err(ReadError::new("it is a picture, not an elevation model, which has one band of 16 bits or more"));
    }
    for tag in [Tag::StripByteCounts, Tag::TileByteCounts] {
        if tiff.find_tag_unsigned_vec::<u64>(tag).map_err(unreadable)?.is_some_and(|sizes| sizes.contains(&0)) {
            return Err(ReadError::new(format!("it leaves out its empty blocks; {EXPORT_AGAIN}")));
        }
    }
    Ok(())
}

/// Under a mask, voids are stored as zeros.
fn check_has_no_mask(tiff: &mut Tiff) -> Result<()> {
    const MASK: u32 = 4;
    const MAX_OVERVIEWS: usize = 64;
    let mut next = tiff.image_ifd().directory().next();
    for _ in 0..MAX_OVERVIEWS {
        let Some(pointer) = next else { break };
        let directory = tiff.read_directory(pointer).map_err(unreadable)?;
        let kind = tiff.read_directory_tags(&directory).find_tag_unsigned::<u32>(Tag::NewSubfileType);
        if kind.map_err(unreadable)?.is_some_and(|kind| kind & MASK != 0) {
            return Err(ReadError::new(format!("it marks its voids with a mask; {EXPORT_AGAIN}")));
        }
        next = directory.next();
    }
    Ok(())
}

fn numbers(tiff: &mut Tiff, tag: Tag) -> Result<Vec<f64>> {
    let value = tiff.find_tag(tag).map_err(unreadable)?;
    value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(unreadable))
}

fn text(tiff: &mut Tiff, tag: Tag) -> Result<Option<String>> {
    tiff.find_tag(tag).and_then(|value| value.map(|value| value.into_string()).transpose()).map_err(unreadable)
}

/// How stored values become heights.
struct Band {
    scale: f64,
    offset: f64,
    unit: String,
}

impl Band {
    fn read(tiff: &mut Tiff, keys: &GeoKeys) -> Result<Self> {
        let mut band = Self { scale: 1.0, offset: 0.0, unit: String::new() };
        // With a vertical system, GDAL keeps the scale and offset beside the horizontal ones.
        if let ([_, _, scale], [_, _, stored, _, _, height]) =
            (&numbers(tiff, Tag::ModelPixelScaleTag)?[..], &numbers(tiff, Tag::ModelTiepointTag)?[..])
            && keys.has_vertical_system()
            && *scale != 0.0
        {
            (band.scale, band.offset) = (*scale, height - stored * scale);
        }
        let Some(metadata) = text(tiff, GDAL_METADATA)? else { return Ok(band) };
        let parsed = Xml::read(&metadata, |xml, _| {
            while let Some(item) = xml.child()? {
                let value = xml.text()?;
                let name = item.attribute("role").or_else(|| item.attribute("name")).unwrap_or_default();
                match name.to_ascii_lowercase().as_str() {
                    "scale" => band.scale = number(&value)?,
                    "offset" => band.offset = number(&value)?,
                    "unittype" | "units" => band.unit = value,
                    _ => {}
                }
            }
            Ok(())
        });
        parsed.map_err(|error| error.inside("GDAL metadata"))?;
        Ok(band)
    }
}

/// From a sample's column and row to x and y in the file's coordinate system.
struct Affine {
    crs: Crs,
    /// For x and for y: the step per column, the step per row, and the value at the first sample.
    axes: [[f64; 3]; 2],
}

impl Affine {
    fn read(tiff: &mut Tiff, keys: &GeoKeys) -> Result<Self> {
        let scale = numbers(tiff, Tag::ModelPixelScaleTag)?;
        let tie = numbers(tiff, Tag::ModelTiepointTag)?;
        let axes = match (&scale[..], &tie[..], &numbers(tiff, Tag::ModelTransformationTag)?[..]) {
            (&[width, height, ..], &[column, row, _, x, y, _], _) if height > 0.0 => {
                [[width, 0.0, x - column * width], [0.0, -height, y + row * height]]
            }
            (_, _, &[a, b, _, x, d, e, _, y, ..]) => [[a, b, x], [d, e, y]],
            _ => return Err(ReadError::new("it does not say where it lies; export it as a GeoTIFF")),
        };
        let to_centre = if keys.pixel_is_point() { 0.0 } else { 0.5 };
        let axes = axes.map(|[across, down, start]| [across, down, start + to_centre * (across + down)]);
        Ok(Self { crs: keys.crs()?, axes })
    }
}

impl Placement for Affine {
    fn position(&self, [column, row]: [f64; 2]) -> Option<LatLon> {
        self.crs.unproject(self.axes.map(|[across, down, start]| start + column * across + row * down))
    }

    fn cell(&self, at: LatLon) -> Option<[f64; 2]> {
        let [[a, b, start_x], [d, e, start_y]] = self.axes;
        let [x, y] = self.crs.project(at)?;
        let (x, y, determinant) = (x - start_x, y - start_y, a * e - b * d);
        Some([(e * x - b * y) / determinant, (a * y - d * x) / determinant])
    }
}
