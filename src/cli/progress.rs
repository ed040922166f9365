//! A progress bar for long work, on a terminal.
