//! Links on loopback, a `Vehicle` against a stand-in for PX4, and logs of the real firmwares.

mod links;
mod px4;
mod replays;
