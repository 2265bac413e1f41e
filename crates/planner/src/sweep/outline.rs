//! A field as one ring with few vertices, and cutting such rings in two.
//!
//! These rings may touch or even cross themselves. What counts is that every point of the field
//! is wound round by one of them, which simplifying, bridging and cutting all preserve.

use artex_airspace::Xy;

use crate::shapes::signed_area_m2;

/// An anticlockwise ring around the whole field, less its large holes.
pub(super) fn outline(rings: &[Vec<Xy>], spacing_m: f64) -> Vec<Xy> {
    const MOST_HOLES: usize = 8;
    let turned = |ring: &Vec<Xy>, sign: f64| {
        let mut ring = ring.clone();
        if signed_area_m2(&ring) * sign < 0.0 {
            ring.reverse();
        }
        filled(&ring, spacing_m / 10.0)
    };
    let mut outline = turned(&rings[0], 1.0);
    // Flying across a small hole is quicker than turning at it.
    let large = rings[1..].iter().filter(|hole| signed_area_m2(hole).abs() > 4.0 * spacing_m * spacing_m);
    for mut hole in large.take(MOST_HOLES).map(|hole| turned(hole, -1.0)) {
        let some = |count: usize| (0..count).step_by(count.div_ceil(200));
        let pairs = some(outline.len()).flat_map(|from| some(hole.len()).map(move |to| (from, to)));
        let gap = |&(from, to): &(usize, usize)| outline[from].distance(hole[to]).to_bits();
        let (from, to) = pairs.min_by_key(gap).unwrap_or_default();
        hole.rotate_left(to);
        hole.extend([hole[0], outline[from]]);
        outline.splice(from + 1..from + 1, hole);
    }
    outline
}

/// The ring without its dents, on the left, of up to `depth_m`. It only ever grows to the right.
fn filled(ring: &[Xy], depth_m: f64) -> Vec<Xy> {
    const MOST_SKIPPED: usize = 64;
    let (mut kept, mut from) = (Vec::new(), 0);
    while from < ring.len() {
        kept.push(ring[from]);
        let can_skip_to = |&to: &usize| {
            let chord = [ring[from], ring[to % ring.len()]];
            let is_dent = |point: &Xy| {
                (chord[1] - chord[0]).cross(*point - chord[0]) >= 0.0
                    && point.distance(point.nearest_on(chord)) <= depth_m
            };
            ring[from + 1..to].iter().all(is_dent)
        };
        from = (from + 2..=ring.len().min(from + MOST_SKIPPED)).rfind(can_skip_to).unwrap_or(from + 1);
    }
    kept
}

/// Cuts a ring along the chord in direction `along` that is nearest to `through`.
/// Returns the part to the right of the chord, then the part to its left.
pub(super) fn cut(ring: &[Xy], through: Xy, along: Xy) -> Option<[Vec<Xy>; 2]> {
    // Each crossing: how far along the line it is, and the vertex that its edge leads to.
    let (mut rightward, mut leftward) = (Vec::new(), Vec::new());
    let mut before = ring[ring.len() - 1] - through;
    for (index, &point) in ring.iter().enumerate() {
        let after = point - through;
        let (was, is) = (along.cross(before), along.cross(after));
        if (was > 0.0) != (is > 0.0) {
            let crossing = (along.dot(before.towards(after, was / (was - is))), index);
            if was > 0.0 { rightward.push(crossing) } else { leftward.push(crossing) }
        }
        before = after;
    }
    // Inside an anticlockwise ring, a chord runs from a rightward crossing to the next leftward one.
    let by_place = |a: &&(f64, usize), b: &&(f64, usize)| a.0.total_cmp(&b.0);
    let start =
        *rightward.iter().filter(|start| start.0 <= 0.0).max_by(by_place).or(rightward.iter().min_by(by_place))?;
    let end = *leftward.iter().filter(|end| end.0 > start.0 + 0.01).min_by(by_place)?;
    let part = |from: (f64, usize), to: (f64, usize)| {
        let (head, tail) =
            if from.1 < to.1 { (&ring[from.1..to.1], &[][..]) } else { (&ring[from.1..], &ring[..to.1]) };
        [head, tail, &[through + along * to.0, through + along * from.0]].concat()
    };
    Some([part(start, end), part(end, start)])
}
