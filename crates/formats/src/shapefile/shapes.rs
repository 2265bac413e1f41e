//! The records of a .shp. No count in the file is believed before the bytes are seen to be there.

use artex_mission::{Geometry, Vertex};

use super::rings::Nesting;
use crate::crs::Crs;
use crate::error::{ReadError, Result};
use crate::limits::check_vertices;

const HEADER_BYTES: usize = 100;
const BOUNDS_BYTES: usize = 32;

pub(super) struct Shapes<'a> {
    shp: &'a [u8],
    /// What is left of the .shx. It tells live records from those that an editor has replaced.
    index: Option<Bytes<'a>>,
    /// The size of the header and of the records read, which is where the next one is without an index.
    used: usize,
    crs: &'a Crs,
    nesting: Nesting,
    pub has_elevations: bool,
}

impl<'a> Shapes<'a> {
    pub fn new(shp: &'a [u8], shx: Option<&'a [u8]>, crs: &'a Crs) -> Result<Self> {
        let index = shx.map(|shx| Bytes(whole_file(shx)?).after(HEADER_BYTES)).transpose();
        let index = index.map_err(|error| ReadError::new(format!("its .shx cannot be used: {error}")))?;
        let shp = whole_file(shp)?;
        Ok(Self { shp, index, used: HEADER_BYTES, crs, nesting: Nesting::default(), has_elevations: false })
    }

    /// The parts of the next shape, or `None` after the last.
    pub fn next_record(&mut self) -> Result<Option<Vec<Geometry>>> {
        let start = match &mut self.index {
            Some(Bytes([])) => return Ok(None),
            Some(index) => Bytes(index.take(8)?).length()?,
            // Some writers pad the file with zeros.
            None if Bytes(self.shp).after(self.used)?.0.iter().all(|byte| *byte == 0) => return Ok(None),
            None => self.used,
        };
        let mut rest = Bytes(self.shp).after(start)?;
        let _number = rest.take(4)?;
        let length = rest.length()?;
        let mut record = Bytes(rest.take(length)?);
        self.used += 8 + length;
        if self.used > self.shp.len() {
            return Err(ReadError::new("it overlaps another; the file is damaged"));
        }
        // Ten more means that heights follow the points, and twenty more that measures do.
        let kind = record.count()?;
        self.has_elevations |= kind / 10 == 1;
        let point = |at| Geometry::Point { at };
        Ok(Some(match kind {
            0 => Vec::new(),
            1 | 11 | 21 => self.vertices(&mut record, 1)?.into_iter().map(point).collect(),
            8 | 18 | 28 => {
                record.take(BOUNDS_BYTES)?;
                let count = record.count()?;
                self.vertices(&mut record, count)?.into_iter().map(point).collect()
            }
            3 | 13 | 23 => self.paths(&mut record)?.into_iter().map(|vertices| Geometry::Line { vertices }).collect(),
            5 | 15 | 25 => {
                let rings = self.paths(&mut record)?;
                self.nesting.polygons(rings)?
            }
            _ => return Err(ReadError::new(format!("its type, {kind}, is not a point, a line or an area"))),
        }))
    }

    fn paths(&self, record: &mut Bytes) -> Result<Vec<Vec<Vertex>>> {
        record.take(BOUNDS_BYTES)?;
        let (parts, points) = (record.count()?, record.count()?);
        let mut starts: Vec<usize> = (0..parts).map(|_| record.count()).collect::<Result<_>>()?;
        starts.push(points);
        if starts[0] != 0 || !starts.is_sorted() {
            return Err(ReadError::new("its parts are out of order; the file is damaged"));
        }
        check_vertices(points.max(parts))?;
        starts.windows(2).map(|part| self.vertices(record, part[1] - part[0])).collect()
    }

    fn vertices(&self, record: &mut Bytes, count: usize) -> Result<Vec<Vertex>> {
        check_vertices(count)?;
        (0..count).map(|_| Ok(self.crs.position([record.float()?, record.float()?])?.into())).collect()
    }
}

/// A .shp or .shx, up to the length that its header states.
fn whole_file(file: &[u8]) -> Result<&[u8]> {
    if !file.starts_with(&9994u32.to_be_bytes()) {
        return Err(ReadError::new("this is not a shapefile"));
    }
    Bytes(file).take(Bytes(file).after(24)?.length()?)
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn after(mut self, start: usize) -> Result<Self> {
        self.take(start).map(|_| self)
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| ReadError::new("the file is damaged or cut short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// A length in bytes, which the file gives in big-endian 16-bit words.
    fn length(&mut self) -> Result<usize> {
        Ok((u32::from_be_bytes(self.array()?) as usize).saturating_mul(2))
    }

    fn count(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    fn float(&mut self) -> Result<f64> {
        Ok(f64::from_le_bytes(self.array()?))
    }
}
