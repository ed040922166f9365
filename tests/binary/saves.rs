//! The save, and streaming.
