//! Growth classes, fitted to data and held against claims.
