//! How hard the planner tries, and how a caller follows or stops it.

use artex_mission::Problem;

/// How long to search for a quicker pattern. Both give checked plans, and the same plan every time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// For replanning while a shape is being dragged.
    Quick,
    /// For flying.
    #[default]
    Full,
}

/// A caller's hold on one run of the planner.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// How long to search.
    pub effort: Effort,
    /// Is told the share done, from 0 to 1, and answers whether to go on. The share falls back if
    /// the planner tries again with fewer aircraft.
    pub watch: &'a dyn Fn(f64) -> bool,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self { effort: Effort::Full, watch: &|_| true }
    }
}

/// The parts of the planner's work, in order.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Lay,
    Link,
    Split,
    Place,
    Build,
    Launch,
}

impl Control<'_> {
    /// Reports that `done` of a stage's `steps` are behind, and fails if the caller has lost interest.
    pub(crate) fn report(&self, stage: Stage, done: usize, steps: usize) -> Result<(), Problem> {
        let share = (f64::from(stage as u8) + done as f64 / steps.max(1) as f64) / f64::from(Stage::Launch as u8 + 1);
        if (self.watch)(share) { Ok(()) } else { Err(Problem::blocking("cancelled", "Planning was cancelled.")) }
    }

    /// The share of the full search to make.
    pub(crate) fn searching(&self) -> f64 {
        match self.effort {
            Effort::Quick => 0.05,
            Effort::Full => 1.0,
        }
    }
}
