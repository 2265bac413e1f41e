//! The readers and writers, through their public API.

mod autopilot;
mod damage;
mod dji;
mod elevation;
mod export;
mod geojson;
mod gpx;
mod kml;
mod questions;
mod roles;
mod saved;
mod shapefile;
mod support;
mod table;
mod writing;
