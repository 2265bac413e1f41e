//! Readers and writers of mission, plan and elevation files.
