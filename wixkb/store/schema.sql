-- Format version 1. Examples, facts, sightings and settings are primary data; `items` is a cache of them.

CREATE TABLE state (
    revision TEXT NOT NULL  -- a fresh random token after every write
);
INSERT INTO state VALUES (hex(randomblob(16)));

CREATE TABLE settings (
    kind TEXT PRIMARY KEY,  -- 'drawing' or 'description'
    json TEXT NOT NULL
);

CREATE TABLE examples (
    position INTEGER PRIMARY KEY,  -- the order of teaching
    id TEXT NOT NULL UNIQUE,       -- a digest of the content and the label
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    source TEXT NOT NULL,          -- a file's name, without its folders
    digest TEXT NOT NULL,          -- of the content alone
    content BLOB NOT NULL
);
CREATE INDEX examples_by_label ON examples (label, kind);
CREATE INDEX examples_by_digest ON examples (digest);

CREATE TABLE items (  -- the generalisations and outliers of each label's pool
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    position INTEGER NOT NULL,
    size INTEGER NOT NULL,   -- how many examples it holds
    revision TEXT NOT NULL,  -- tells a reader whether its copy is current
    content BLOB NOT NULL,
    PRIMARY KEY (kind, label, position)
);

CREATE TABLE sightings (  -- each time that a scene was seen, and with which words
    position INTEGER PRIMARY KEY,  -- the order of teaching
    id TEXT NOT NULL UNIQUE,
    scene TEXT NOT NULL,
    category TEXT NOT NULL,        -- the scene's broader category, or ''
    words TEXT NOT NULL,           -- JSON: the words as they were given
    senses TEXT NOT NULL           -- JSON: [word, sense, gloss] for each word that was given a sense
);
CREATE INDEX sightings_by_scene ON sightings (scene);

CREATE TABLE sighting_state (
    era TEXT NOT NULL  -- a fresh random token after every deletion; within an era, sightings are only appended
);
INSERT INTO sighting_state VALUES (hex(randomblob(16)));

CREATE TABLE facts (  -- what was imported or added, other than examples and sightings
    position INTEGER PRIMARY KEY,
    microtheory TEXT NOT NULL,  -- the graph's name, in N-Triples
    fact TEXT NOT NULL,         -- a triple in N-Triples, or an s-expression that no one triple can say
    UNIQUE (microtheory, fact)
);
