//! The Go Text Protocol as Hex engines and HexGui speak it. Black is Red, and White is Blue.

mod client;
mod connection;
mod reply;
mod server;
mod stones;

pub use client::protocol;
pub use server::serve;
