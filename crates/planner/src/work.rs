//! What a pattern asks to have flown, before it is ordered, shared or given heights.

use std::rc::Rc;

use artex_airspace::{Level, Marks, Segments, Xy};
use artex_mission::TaskType;

/// A straight piece of work, or a place to visit if its ends are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    pub ends: [Xy; 2],
    pub levels: [Level; 2],
    /// Neighbouring lines with the same number go to the same aircraft.
    pub row: usize,
    /// Without one, it is flown at the aircraft's usual speed.
    pub speed_m_s: Option<f64>,
    pub is_payload_on: bool,
    /// What is done along it and at its end.
    pub marks: Marks,
}

impl Line {
    /// Plain work at one level.
    pub fn new(ends: [Xy; 2], level: Level, row: usize) -> Self {
        Self { ends, levels: [level; 2], row, speed_m_s: None, is_payload_on: true, marks: Marks::default() }
    }

    pub fn length_m(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn direction(&self) -> Xy {
        (self.ends[1] - self.ends[0]).unit()
    }

    pub fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], levels: [self.levels[1], self.levels[0]], ..self }
    }
}

/// How freely a work's lines may be ordered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// As given.
    Fixed,
    /// As given, or all backwards.
    Reversible,
    /// Each anywhere and either way.
    Free,
}

/// The lines of one route or field. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub task_type: TaskType,
    pub lines: Vec<Line>,
    pub order: Order,
    /// Its greatest height above the ground, which decides what it can pass over.
    pub top_m: f64,
    /// How far beyond their margin it still stays above obstacles.
    pub above_within_m: f64,
    /// How far its lines run on at both ends, with the payload off.
    pub overshoot_m: f64,
    /// For each metre of its lines, the area that may be left as slivers at the turns.
    pub spare_m2_per_m: f64,
    /// The edges of each field that the lines cover, a spacing wide. A route has none.
    pub fields: Rc<[Segments]>,
}

impl Work {
    pub fn new(task_type: TaskType, lines: Vec<Line>, order: Order, top_m: f64) -> Self {
        Self {
            task_type,
            lines,
            order,
            top_m,
            above_within_m: 0.0,
            overshoot_m: 0.0,
            spare_m2_per_m: 0.0,
            fields: [].into(),
        }
    }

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
