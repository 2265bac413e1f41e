//! Claims a task, checks it, flies it and reports.
