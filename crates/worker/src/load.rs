//! How busy the worker's computer is.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use artex_board::LoadMetrics;
use sysinfo::System;

const BUSY_CPU_PERCENT: f32 = 80.0;

/// How long a worker under this load waits before each claim: nothing up to 80% CPU, a second at 100%.
pub(crate) fn slow_down(load: LoadMetrics) -> Duration {
    let excess = (load.cpu_percent.unwrap_or(0.0) - BUSY_CPU_PERCENT) / (100.0 - BUSY_CPU_PERCENT);
    Duration::try_from_secs_f32(excess.clamp(0.0, 1.0)).unwrap_or_default()
}

/// Measured at most once a second for all the workers in this process.
pub(crate) fn measure() -> LoadMetrics {
    type Meter = Mutex<(System, Option<Instant>)>;
    static METER: LazyLock<Option<Meter>> = LazyLock::new(|| Some(Mutex::new((System::new().ok()?, None))));
    let Some(Ok(mut meter)) = METER.as_ref().map(Mutex::lock) else { return LoadMetrics::default() };
    let (system, measured) = &mut *meter;
    if measured.is_none_or(|then| then.elapsed() >= Duration::from_secs(1)) {
        system.refresh_cpu_usage();
        system.refresh_memory();
        *measured = Some(Instant::now());
    }
    let memory_percent = 100.0 * system.used_memory() as f32 / system.total_memory().max(1) as f32;
    LoadMetrics {
        cpu_percent: Some(system.global_cpu_usage().round()),
        memory_percent: Some(memory_percent.round()),
        ..LoadMetrics::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_slows_down_only_above_80_percent() {
        let at = |cpu_percent| slow_down(LoadMetrics { cpu_percent, ..LoadMetrics::default() }).as_millis();
        assert_eq!([None, Some(f32::NAN), Some(80.0), Some(90.0), Some(100.0)].map(at), [0, 0, 0, 500, 1000]);
    }
}
