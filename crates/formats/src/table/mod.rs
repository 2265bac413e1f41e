//! CSV: a list of points, or a Litchi mission.

mod layout;
pub(crate) mod litchi;

use artex_mission::Geometry;

use self::layout::Layout;
use crate::error::Result;
use crate::import::{Draft, Label};
use crate::text::offset_in;

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    // Headings or degree signs in an unknown encoding may be the cause of any fault.
    let doubt = draft.question.clone();
    let read = Layout::find(text, &draft.answers).and_then(|layout| {
        match layout.column("curvesize").and(layout.column("altitude")) {
            Some(altitude) => litchi::read(text, &layout, altitude, draft),
            None => read_points(text, &layout, draft),
        }
    });
    read.map_err(|error| match doubt {
        Some(question) => error.asking(question),
        None => error,
    })
}

fn read_points(text: &str, layout: &Layout, draft: &mut Draft) -> Result<()> {
    let is_name = |heading: &str| ["name", "label"].iter().any(|word| heading.to_lowercase().ends_with(word));
    let name = layout.header.iter().position(is_name);
    for (start, row) in layout.rows() {
        let at = layout.vertex(&row, start).map_err(|error| error.at(text, offset_in(text, start)))?;
        let mut label = Label::default();
        for (column, cell) in row.iter().enumerate().filter(|(column, _)| ![layout.lat, layout.lon].contains(column)) {
            label.add(if Some(column) == name { "name" } else { layout.header.get(column).unwrap_or_default() }, cell);
        }
        if row.as_slice().contains('\n') {
            draft.report.note("A quoted value runs over several lines; check that no row was taken into it");
        }
        draft.push_parts(label, Vec::from_iter(at.map(|at| Geometry::Point { at })))?;
    }
    if ["alt", "altitude", "height", "elevation", "z"].iter().any(|name| layout.column(name).is_some()) {
        draft.report.note("The points' heights do not say what they are measured from, and are kept only as notes");
    }
    Ok(())
}
