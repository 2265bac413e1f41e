//! MAVLink links and protocols, and the aircraft at their far end.
