//! The drivers: small programs in Python, Java and JavaScript that load a user's function and call it.
//!
//! They are embedded in the binary, and unpacked into a temporary folder when they are needed.

mod java;
mod lines;
mod node;
mod python;
mod unpack;

pub use java::JavaClasses;
pub use lines::take_line;
pub use node::node_command;
pub use python::python_command;
