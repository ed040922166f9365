//! Creatures in the running server.
