//! What a pattern asks to have flown, before it is ordered, shared or given heights.

use std::rc::Rc;

use artex_airspace::{Level, Segments, Xy};
use artex_mission::TaskType;

/// A straight piece of work, or a place to visit if its ends are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    pub ends: [Xy; 2],
    pub levels: [Level; 2],
    /// Neighbouring lines with the same number go to the same aircraft.
    pub row: usize,
}

impl Line {
    pub fn length_m(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], levels: [self.levels[1], self.levels[0]], row: self.row }
    }
}

/// The lines of one route or field. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub task_type: TaskType,
    pub lines: Vec<Line>,
    /// Whether the lines must be flown in this order and direction.
    pub is_ordered: bool,
    /// The edges of each field that the lines cover, a spacing wide. A route has none.
    pub fields: Rc<[Segments]>,
}

impl Work {
    /// Some of its lines, as work of their own.
    pub fn part(&self, lines: Vec<Line>) -> Self {
        Self { lines, fields: self.fields.clone(), ..*self }
    }

    pub fn start(&self) -> Xy {
        self.lines[0].ends[0]
    }

    pub fn end(&self) -> Xy {
        self.lines[self.lines.len() - 1].ends[1]
    }
}
