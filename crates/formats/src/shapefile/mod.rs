//! Shapefiles: shapes in the .shp, their coordinate system in the .prj and their attributes in the .dbf.

mod attributes;
mod rings;
mod shapes;

use encoding_rs::UTF_8;

use self::attributes::Table;
use self::shapes::Shapes;
use crate::crs::Crs;
use crate::error::{ReadError, Result};
use crate::import::{Draft, ELEVATIONS_LEFT_OUT, Label};
use crate::question::Question;

/// Reads a .shp. `companion` fetches the file beside it that has a given ending, if there is one.
pub(crate) fn read(
    shp: &[u8],
    mut companion: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
    draft: &mut Draft,
) -> Result<()> {
    let crs = match companion("prj")?.filter(|prj| !prj.trim_ascii().is_empty()) {
        Some(prj) => Crs::from_wkt(&UTF_8.decode(&prj).0)?,
        None => draft.answers.crs()?.ok_or_else(|| {
            ReadError::new("a shapefile needs its .prj to say where it is; open it together with its other files")
                .asking(Question::crs())
        })?,
    };
    let (shx, dbf, cpg) = (companion("shx")?, companion("dbf")?, companion("cpg")?);
    let table = dbf.as_deref().map(|dbf| Table::new(dbf, cpg.as_deref(), draft)).transpose()?;
    let mut shapes = Shapes::new(shp, shx.as_deref(), &crs)?;
    for index in 0.. {
        let in_record = |error| ReadError::new(format!("shape {}: {error}", index + 1));
        let Some(parts) = shapes.next_record().map_err(in_record)? else { break };
        let label = table.as_ref().map_or(Some(Label::default()), |table| table.label(index, draft));
        if let Some(label) = label {
            draft.push_parts(label, parts)?;
        }
    }
    if shapes.has_elevations {
        draft.report.note(ELEVATIONS_LEFT_OUT);
    }
    Ok(())
}
