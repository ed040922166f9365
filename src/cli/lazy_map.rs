//! A world file and its navigation map, read only as far as the requests need.
