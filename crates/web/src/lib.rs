//! A station over HTTP: the pages, sign-in, tokens and TLS.
//!
//! The window needs none of this, since it calls the same router in its own process.

mod access;
mod guard;
mod pages;
mod server;
mod session;

pub use access::{Access, Caller, Kind, Role};
pub use server::{Certificate, WebServer};
