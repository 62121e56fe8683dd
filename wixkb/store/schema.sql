-- Format version 2. A `checksum` is the CRC-32 of the row's other text. A `content` is zlib data, which has its own.

CREATE TABLE state (
    revision TEXT NOT NULL  -- a fresh random token after every write
);
INSERT INTO state VALUES (hex(randomblob(16)));

-- Primary data, which every later version opens.

CREATE TABLE examples (
    position INTEGER PRIMARY KEY,       -- the order of teaching
    id TEXT NOT NULL UNIQUE,            -- a digest of the content and the label
    kind TEXT NOT NULL,                 -- 'drawing' or 'description'
    label TEXT NOT NULL,
    source TEXT NOT NULL,               -- a file's name, without its folders
    digest TEXT NOT NULL,               -- of the content alone
    details TEXT NOT NULL DEFAULT '{}', -- JSON: room for what is no part of its identity, such as its size and pen
    checksum INTEGER NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX examples_by_label ON examples (label, kind, digest);
CREATE INDEX examples_by_digest ON examples (digest);

CREATE TABLE documents (  -- whatever is kept whole under a name; a new kind needs no change of the tables
    kind TEXT NOT NULL,   -- 'options': what the user fixed for one kind of example, its rules included; 'page': a boxed one; 'prefix': an IRI's start
    name TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (kind, name)
);

CREATE TABLE sightings (  -- each time that a scene was seen, and with which words
    position INTEGER PRIMARY KEY,  -- the order of teaching
    id TEXT NOT NULL UNIQUE,
    scene TEXT NOT NULL,
    category TEXT NOT NULL,        -- the scene's broader category, or ''
    words TEXT NOT NULL,           -- JSON: the words as they were given
    senses TEXT NOT NULL,          -- JSON: [word, sense, gloss] for each word that was given a sense
    checksum INTEGER NOT NULL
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
    checksum INTEGER NOT NULL,
    UNIQUE (microtheory, fact)
);

CREATE TABLE hierarchy_state (
    era TEXT NOT NULL  -- '' until a fact mentions genls or a label, and then a fresh token whenever one changes
);
INSERT INTO hierarchy_state VALUES ('');
CREATE TRIGGER fact_added AFTER INSERT ON facts WHEN instr(new.fact, ':genls> ') OR instr(new.fact, '#label> ')
    BEGIN UPDATE hierarchy_state SET era = random(); END;
CREATE TRIGGER fact_removed AFTER DELETE ON facts WHEN instr(old.fact, ':genls> ') OR instr(old.fact, '#label> ')
    BEGIN UPDATE hierarchy_state SET era = random(); END;
CREATE TRIGGER fact_changed AFTER UPDATE ON facts WHEN instr(old.fact, ':genls> ') OR instr(old.fact, '#label> ')
    BEGIN UPDATE hierarchy_state SET era = random(); END;

-- Derived data, which are rebuilt when their fingerprint does not fit, or they are damaged.

CREATE TABLE derived (
    kind TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,  -- a digest of which items there are
    content BLOB NOT NULL    -- JSON: the chosen settings, and the fingerprint that they and the items were made under
);

CREATE TABLE spotter (  -- what finds symbols on a page; at most one row
    fingerprint TEXT NOT NULL,
    content BLOB NOT NULL
);

CREATE TABLE items (  -- the generalisations and outliers of each label's pool
    kind TEXT NOT NULL,
    level TEXT NOT NULL,
    label TEXT NOT NULL,
    position INTEGER NOT NULL,
    revision TEXT NOT NULL,  -- tells a reader whether its copy is current
    content BLOB NOT NULL,
    PRIMARY KEY (kind, level, label, position)
);
