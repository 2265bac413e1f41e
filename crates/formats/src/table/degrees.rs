//! Angles as people type them.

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
