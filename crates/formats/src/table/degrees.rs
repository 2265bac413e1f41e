//! Angles as people type them.

use crate::error::{ReadError, Result, excerpt};
use crate::text::number_in_cell;

/// Decimal degrees, or degrees, minutes and seconds. `hemispheres` are the positive and the negative letter.
pub(super) fn degrees(cell: &str, hemispheres: [char; 2]) -> Result<f64> {
    let text = cell.replace('−', "-");
    number_in_cell(&text).ok().or_else(|| sexagesimal(text.trim().to_uppercase().as_str(), hemispheres)).ok_or_else(
        || {
            let example = format!("47.25 or 47°15'00\"{}", hemispheres[0]);
            ReadError::new(format!("{} is not an angle such as {example}", excerpt(cell)))
        },
    )
}

fn sexagesimal(text: &str, hemispheres: [char; 2]) -> Option<f64> {
    let is_negative = text.starts_with(['-', hemispheres[1]]) || text.ends_with(hemispheres[1]);
    let lettered = text.strip_prefix(hemispheres).or_else(|| text.strip_suffix(hemispheres));
    let unsigned = lettered.or_else(|| text.strip_prefix('-')).unwrap_or(text);
    let marks = ['°', 'º', '˚', '\'', '′', '’', '"', '″', '”', ':', '度', '分', '秒'];
    // `47 250` could be anything, and `47°30"` skips its minutes.
    let has_seconds_mark = unsigned.contains(['"', '″', '”', '秒']);
    let parts: Vec<&str> = unsigned.split(|c: char| c == ' ' || marks.contains(&c)).filter(|p| !p.is_empty()).collect();
    let is_marked = lettered.is_some() || unsigned.contains(marks) || parts.len() == 3;
    if !is_marked || !(1..=3).contains(&parts.len()) || (has_seconds_mark && parts.len() < 3) {
        return None;
    }
    let mut total = 0.0;
    for (index, (part, per_degree)) in parts.iter().zip([1.0, 60.0, 3600.0]).enumerate() {
        let value = number_in_cell(part).ok().filter(|_| part.starts_with(|c: char| c.is_ascii_digit()))?;
        if (index > 0 && value >= 60.0) || (index + 1 < parts.len() && value.fract() != 0.0) {
            return None;
        }
        total += value / per_degree;
    }
    Some(if is_negative { -total } else { total })
}
