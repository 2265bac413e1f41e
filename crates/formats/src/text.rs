//! Text, numbers and positions, as every reader meets them.

use artex_mission::{LatLon, LatLonError};

use crate::error::{ReadError, Result, excerpt};

pub(crate) const FOOT_M: f64 = 0.3048;

/// Where `part`, which was cut from `text`, begins in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(text.as_ptr().addr())
}

/// A finite number, written with a decimal point.
pub(crate) fn number(text: &str) -> Result<f64> {
    let parsed = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    parsed.ok_or_else(|| ReadError::new(format!("{} is not a number", excerpt(text))))
}

/// A number that stands alone in its cell, where a comma can only be a decimal comma.
pub(crate) fn number_in_cell(cell: &str) -> Result<f64> {
    number(&cell.replacen(',', ".", 1).replacen('−', "-", 1)).or_else(|_| number(cell))
}

/// Four to six whole numbers between commas, such as `8,5,47,25`, as the position that they are with decimal commas.
pub(crate) fn with_decimal_commas(tuple: &str) -> Option<Vec<f64>> {
    let parts: Vec<&str> = tuple.split(',').map(str::trim).take(7).collect();
    let is_whole = (4..=6).contains(&parts.len()) && parts.iter().all(|part| part.parse::<i128>().is_ok());
    is_whole.then(|| parts.chunks(2).map(|halves| number(&halves.join(".")).ok()).collect())?
}

/// With decimal commas, a position that lacks one could lack it in any of its numbers.
pub(crate) fn check_same_commas<'a>(tuples: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut expected = None;
    for tuple in tuples {
        let commas = tuple.matches(',').count();
        if *expected.get_or_insert(commas) != commas {
            let cause = "has another number of commas than the positions before it; write them with decimal points";
            return Err(ReadError::new(format!("{} {cause}", excerpt(tuple))));
        }
    }
    Ok(())
}

/// A height in a row with the given latitude, which shows whether `1,200` has a decimal comma.
pub(crate) fn height_in_cell(cell: &str, latitude: &str) -> Result<f64> {
    let other_mark = if latitude.contains(',') { '.' } else { ',' };
    if cell.split_once(other_mark).is_some_and(|(_, digits)| digits.len() == 3) {
        let cause = "may have a thousands separator; write it with the same decimal mark as the latitude";
        return Err(ReadError::new(format!("{} {cause}", excerpt(cell))));
    }
    number_in_cell(cell)
}

/// A position on the globe, or the likely reason why it is not one.
pub(crate) fn position(lat: f64, lon: f64) -> Result<LatLon> {
    LatLon::checked(lat, lon).map_err(|error| {
        let hint = match error {
            LatLonError::Latitude(_) if LatLon::checked(lon, lat).is_ok() => "; latitude and longitude may be swapped",
            _ if lat.abs().max(lon.abs()) > 360.0 => "; if these are metres on a map grid, export the file in WGS 84",
            _ => "",
        };
        ReadError::new(format!("{error}{hint}"))
    })
}

/// A file's name without its folders, split into its stem and its ending in lower case.
pub(crate) fn split_name(path: &str) -> (&str, String) {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem, ending.to_ascii_lowercase())
}
