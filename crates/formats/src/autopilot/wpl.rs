//! QGC WPL 110, the waypoint list of Mission Planner and MAVProxy.

use super::items::{FENCE_RETURN, Item, Items, RALLY, WAYPOINT};
use crate::error::{ReadError, Result, excerpt};
use crate::import::Draft;
use crate::text::{height_in_cell, number_in_cell, offset_in};

/// The lines that are neither blank nor comments.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#'))
}

pub(crate) fn is_wpl(text: &str) -> bool {
    rows(text).next().and_then(|row| row.get(..7)).is_some_and(|start| start.eq_ignore_ascii_case("QGC WPL"))
}

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    let mut rows = rows(text);
    let header = rows.next().unwrap_or(text);
    if !is_wpl(text) || header.split_whitespace().nth(2) != Some("110") {
        return Err(ReadError::new("a waypoint list must begin with QGC WPL 110").at(text, offset_in(text, header)));
    }
    let mut items = Items::new(draft);
    for (index, row) in rows.enumerate() {
        let added = parse(row).and_then(|item| {
            if index > 0 || (FENCE_RETURN..=RALLY).contains(&item.command) {
                return items.add(&item);
            }
            if (item.command, item.frame) != (WAYPOINT, 0) {
                items.draft.report.note("The first row does not look like home, but the format makes it so; check it");
            }
            items.add_home(&item)
        });
        added.map_err(|error| error.at(text, offset_in(text, row)))?;
    }
    items.finish()
}

fn parse(row: &str) -> Result<Item> {
    let row = row.split_once('#').map_or(row, |(values, _comment)| values);
    let cells: Vec<&str> = row.split_whitespace().take(13).collect();
    let [_, _, frame, command, first, second, third, fourth, lat, lon, height, _] = cells[..] else {
        return Err(ReadError::new("a row needs twelve values, with tabs between them"));
    };
    let whole =
        |cell: &str| cell.parse().map_err(|_| ReadError::new(format!("{} is not a whole number", excerpt(cell))));
    let value = |cell: &str| if cell.eq_ignore_ascii_case("nan") { Ok(f64::NAN) } else { number_in_cell(cell) };
    let metres = if height.contains([',', '.']) { height_in_cell(height, lat) } else { value(height) };
    Ok(Item {
        command: whole(command)?,
        frame: whole(frame)?,
        parameters: [value(first)?, value(second)?, value(third)?, value(fourth)?],
        place: [value(lat)?, value(lon)?, metres?],
    })
}
