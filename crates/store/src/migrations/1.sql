-- Times are milliseconds since 1970. A `record` is compressed JSON whose long texts are in `texts`;
-- the `texts` column beside it lists their hashes, so that unused ones are found without decoding anything.

CREATE TABLE texts (hash BLOB NOT NULL UNIQUE, compressed BLOB NOT NULL);

-- What each set of logs looked like when it was read. Paths are hashed, so that a forgotten project leaves no name.
CREATE TABLE log_sets (path_hash BLOB PRIMARY KEY, stamp BLOB NOT NULL, read_again_at INTEGER) WITHOUT ROWID;

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    local_project TEXT,
    -- A hash of the rules' version and the configuration that its findings come from; null for an imported report.
    judged_by BLOB,
    info TEXT NOT NULL,
    -- The slot of each of its turns, in order, as JSON ranges.
    turn_order TEXT NOT NULL
);

-- A turn keeps its slot for good, so a growing log adds batches and rewrites none.
CREATE TABLE turn_batches (
    run TEXT NOT NULL,
    first_slot INTEGER NOT NULL,
    turn_hashes BLOB NOT NULL,
    texts BLOB NOT NULL,
    record BLOB NOT NULL,
    UNIQUE (run, first_slot)
);

-- Narrow, because lists and statistics scan it. `rules`, `tools` and `missing_tools` hold a name on each line.
CREATE TABLE delegations (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL,
    position INTEGER NOT NULL,
    parent TEXT,
    agent_id TEXT,
    at INTEGER,
    project TEXT,
    harness TEXT NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    definition INTEGER,
    inherited_fraction REAL,
    returned_tokens INTEGER,
    verdict INTEGER,
    severity INTEGER,
    rules TEXT NOT NULL,
    tools TEXT NOT NULL,
    missing_tools TEXT NOT NULL,
    completeness INTEGER NOT NULL,
    reader_version INTEGER NOT NULL,
    -- The slots of its parent's window, as JSON ranges.
    slots TEXT NOT NULL
);
CREATE INDEX delegations_by_run ON delegations (run, position);

-- The other runs that repeat a delegation, as a forked or resumed session does.
CREATE TABLE copies (delegation TEXT NOT NULL, run TEXT NOT NULL, PRIMARY KEY (delegation, run)) WITHOUT ROWID;

CREATE TABLE inspections (key INTEGER PRIMARY KEY, row TEXT NOT NULL, texts BLOB NOT NULL, record BLOB NOT NULL);

-- Many delegations share a definition, so its words are indexed once.
CREATE TABLE definitions (key INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE);
CREATE VIRTUAL TABLE definition_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE delegation_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
INSERT INTO delegation_words (delegation_words, rank) VALUES ('hashsize', 8000000), ('automerge', 16), ('crisismerge', 32);

-- The file at `path` held this text from `modified` until at least `seen`.
CREATE TABLE snapshots (
    path TEXT NOT NULL,
    modified INTEGER NOT NULL,
    text BLOB NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (path, modified, text)
) WITHOUT ROWID;

CREATE TABLE notes (id TEXT NOT NULL UNIQUE, delegation TEXT NOT NULL, note TEXT NOT NULL);
CREATE TABLE writeups (scope TEXT PRIMARY KEY, title TEXT NOT NULL, summary TEXT NOT NULL);

-- `subject` is the hash of an id or a project. `erased` is 0 until the text has left the files.
CREATE TABLE forgotten (kind TEXT NOT NULL, subject BLOB, before INTEGER, erased INTEGER NOT NULL DEFAULT 0);
