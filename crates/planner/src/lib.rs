//! Works a mission out into sorties for a fleet.
