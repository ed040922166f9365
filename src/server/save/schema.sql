CREATE TABLE world (
    source TEXT NOT NULL,
    name TEXT,
    seed INTEGER,
    size INTEGER,
    generator INTEGER,
    clock_ms INTEGER NOT NULL DEFAULT 0,
    last_entity_id INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE chunks (
    x INTEGER NOT NULL,
    z INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (x, z)
) STRICT;

CREATE TABLE plots (
    x INTEGER NOT NULL,
    z INTEGER NOT NULL,
    PRIMARY KEY (x, z)
) STRICT, WITHOUT ROWID;

CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    plot_x INTEGER NOT NULL,
    plot_z INTEGER NOT NULL,
    code TEXT NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    z REAL NOT NULL,
    home_x REAL NOT NULL,
    home_y REAL NOT NULL,
    home_z REAL NOT NULL,
    health REAL NOT NULL,
    herd TEXT
) STRICT;

CREATE INDEX entities_by_plot ON entities (plot_x, plot_z);

CREATE INDEX entities_by_herd ON entities (herd) WHERE herd IS NOT NULL;

CREATE TABLE links (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TABLE regions (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

CREATE TABLE script_data (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
