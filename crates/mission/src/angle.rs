//! Angles and positions as people type them.

use std::str::FromStr;

use crate::{LatLon, LatLonError};

const NORTH_SOUTH: [char; 2] = ['N', 'S'];
const EAST_WEST: [char; 2] = ['E', 'W'];

/// Reads decimal degrees, or degrees, minutes and seconds. A comma is a decimal comma.
/// `hemispheres` are the letters that mean positive and negative.
pub fn parse_degrees(text: &str, hemispheres: [char; 2]) -> Option<f64> {
    let text = text.trim().replace('−', "-").replace(',', ".").to_uppercase();
    text.parse().ok().or_else(|| sexagesimal(&text, hemispheres)).filter(|degrees| degrees.is_finite())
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
        let value: f64 = part.parse().ok().filter(|_| part.chars().all(|c| c.is_ascii_digit() || c == '.'))?;
        if (index > 0 && value >= 60.0) || (index + 1 < parts.len() && value.fract() != 0.0) {
            return None;
        }
        total += value / per_degree;
    }
    Some(if is_negative { -total } else { total })
}

/// Latitude, then longitude, unless hemisphere letters say otherwise. Text with two readings is refused.
impl FromStr for LatLon {
    type Err = LatLonError;

    fn from_str(text: &str) -> Result<Self, LatLonError> {
        let text = text.trim();
        let pair = |lat, lon| parse_degrees(lat, NORTH_SOUTH).zip(parse_degrees(lon, EAST_WEST));
        let read_at = |(at, mark): (usize, &str)| {
            let (first, second) = (&text[..at], &text[at + mark.len()..]);
            pair(first, second).or_else(|| pair(second, first))
        };
        // Spaces come last, since they also stand between degrees and minutes.
        for mark in [";", "，", ", ", ",", "\t", " "] {
            let mut readings: Vec<(f64, f64)> = text.match_indices(mark).take(20).filter_map(read_at).collect();
            readings.dedup();
            // In `47,25,8,5` nothing tells the separator from the decimal commas.
            let is_doubtful = mark == "," && text.matches(',').count() > 1;
            match readings[..] {
                [] => {}
                [(lat, lon)] if !is_doubtful => return Self::checked(lat, lon),
                _ if is_doubtful => {}
                _ => break,
            }
        }
        Err(LatLonError::Form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_positions_are_decimal_or_sexagesimal() {
        for text in [
            "-47.25,8.5",
            "-47,25; 8,5",
            "-47,25, 8,5",
            "-47,25 8,5",
            "47°15'00\"S 8°30'00\"E",
            "S 47° 15′, E 8° 30′",
            "8.5E 47.25s",
        ] {
            assert_eq!(text.parse(), Ok(LatLon { lat: -47.25, lon: 8.5 }), "{text}");
        }
        for text in ["8,5,47,25", "47,25,8", "47.25", "47°61'N 8°E", "47N 8N", "47° 15' 8°"] {
            assert_eq!(text.parse::<LatLon>(), Err(LatLonError::Form), "{text}");
        }
    }
}
