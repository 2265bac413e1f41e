//! Finding the segments near a line.

use crate::Xy;

/// Segments under a tree of boxes. Each box holds a run of consecutive segments, which suits
/// outlines and paths and keeps their order.
#[derive(Clone, Debug)]
pub struct Segments {
    segments: Vec<[Xy; 2]>,
    /// A binary heap: box `n` holds boxes `2n` and `2n + 1`, and the second half are the leaves.
    boxes: Vec<[Xy; 2]>,
}

impl Segments {
    /// Indexes the segments.
    pub fn new(segments: Vec<[Xy; 2]>) -> Self {
        let leaves = segments.len().next_power_of_two();
        let mut boxes = vec![Xy::bounds([]); 2 * leaves];
        for (leaf, [a, b]) in boxes[leaves..].iter_mut().zip(&segments) {
            *leaf = [a.min(*b), a.max(*b)];
        }
        for parent in (1..leaves).rev() {
            let (first, second) = (boxes[2 * parent], boxes[2 * parent + 1]);
            boxes[parent] = [first[0].min(second[0]), first[1].max(second[1])];
        }
        Self { segments, boxes }
    }

    /// The edges of a closed ring.
    pub fn ring_edges(ring: &[Xy]) -> impl Iterator<Item = [Xy; 2]> {
        ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
    }

    /// The segments, in the order given.
    pub fn all(&self) -> &[[Xy; 2]] {
        &self.segments
    }

    /// Offers `accept` every segment that may be within `reach` of `line`, last first, and returns
    /// the index of the first that it accepts.
    pub fn last_near(
        &self,
        line: [Xy; 2],
        reach: f64,
        mut accept: impl FnMut(usize, [Xy; 2]) -> bool,
    ) -> Option<usize> {
        let around = Xy { x: reach, y: reach };
        let (low, high) = (line[0].min(line[1]) - around, line[0].max(line[1]) + around);
        let across = (line[1] - line[0]).unit().left();
        let leaves = self.boxes.len() / 2;
        let mut node = 1;
        loop {
            let [min, max] = self.boxes[node];
            let near = min.x <= high.x && max.x >= low.x && min.y <= high.y && max.y >= low.y && {
                let half = (max - min) * 0.5;
                let half_width = half.x * across.x.abs() + half.y * across.y.abs();
                (min + half - line[0]).dot(across).abs() <= half_width + reach + 1e-9
            };
            if near && node < leaves {
                node = 2 * node + 1;
                continue;
            }
            if near && accept(node - leaves, self.segments[node - leaves]) {
                return Some(node - leaves);
            }
            // Climb out of finished boxes, then step to the earlier sibling.
            node >>= node.trailing_zeros();
            if node == 1 {
                return None;
            }
            node -= 1;
        }
    }

    /// The last segment that is nearer to `line` than `reach`.
    pub fn within(&self, line: [Xy; 2], reach: f64) -> Option<usize> {
        self.last_near(line, reach, |_, segment| Xy::gap(line, segment) < reach)
    }

    /// Whether `point` is inside the area that the segments are the rings of.
    pub fn encloses(&self, point: Xy) -> bool {
        self.east_of(point).len() % 2 == 1
    }

    /// The segments crossed on the way due east from `point`. An odd number of a ring's means inside it.
    pub fn east_of(&self, point: Xy) -> Vec<usize> {
        let mut crossed = Vec::new();
        self.last_near([point, Xy { x: 1e8, y: point.y }], 0.0, |index, [a, b]| {
            if (a.y > point.y) != (b.y > point.y) && a.towards(b, (point.y - a.y) / (b.y - a.y)).x > point.x {
                crossed.push(index);
            }
            false
        });
        crossed
    }
}
