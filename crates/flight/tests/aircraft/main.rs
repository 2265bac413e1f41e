//! Links on loopback, and a `Vehicle` against a stand-in for PX4.

mod links;
mod px4;
