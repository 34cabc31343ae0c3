//! The one CSV reader, for boards and `fit`.
