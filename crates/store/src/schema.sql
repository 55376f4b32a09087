-- The tables of the current format. An upgrade runs this file too, and keeps the tables that have not changed.
--
-- Times are milliseconds since 1970. A `record` is compressed JSON whose long texts are in `texts`.
-- The `texts` column beside it lists their hashes, so that unused ones are found without decoding anything.

-- A row is one long text, or a pack of several.
CREATE TABLE IF NOT EXISTS texts (hash BLOB NOT NULL UNIQUE, compressed BLOB NOT NULL);

-- Where each text lies in its pack. Two workers may each pack the same text, so a hash can have more than one row.
CREATE TABLE IF NOT EXISTS slices (
    hash BLOB NOT NULL,
    pack BLOB NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (hash, pack)
) WITHOUT ROWID;

-- Consecutive turns of a parent, named by their content and shared by every window that has them.
CREATE TABLE turn_batches (hash BLOB NOT NULL UNIQUE, texts BLOB NOT NULL, record BLOB NOT NULL);

-- How far each set of logs was read. Paths are hashed, so that a forgotten project leaves no name.
CREATE TABLE log_sets (
    path_hash BLOB PRIMARY KEY,
    -- A hash of the readers' version and options. A reader of another kind cannot go on from `place`.
    reader BLOB NOT NULL,
    -- A hash of the files' names, sizes and times; null until they are read to the end.
    stamp BLOB,
    read_again_at INTEGER,
    place BLOB
);

-- What could not be read of each set of logs, and of the settings, as a JSON list.
CREATE TABLE problems (source BLOB NOT NULL UNIQUE, problems TEXT NOT NULL);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    local_project TEXT,
    -- A hash of the rules' version and the settings that its findings come from. It is empty when they are due to be
    -- computed again, and null for an imported report.
    judged_by BLOB,
    info TEXT NOT NULL
);

-- The last usable `told.toml` of each project, which goes on governing its runs when the folder is gone.
CREATE TABLE project_settings (local_project TEXT PRIMARY KEY, path TEXT NOT NULL, text TEXT NOT NULL);

-- Narrow, because lists and statistics scan it. `rules`, `tools` and `missing_tools` hold a name on each line.
-- The order of spawning is that of `at`, and then of `key`.
CREATE TABLE delegations (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL,
    parent TEXT,
    agent_id TEXT,
    at INTEGER,
    -- When it ended; null while it runs.
    until INTEGER,
    project TEXT,
    harness TEXT NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    -- The key of its definition's body in `shared_texts`.
    definition INTEGER,
    verdict INTEGER,
    severity INTEGER,
    rules TEXT NOT NULL,
    tools TEXT NOT NULL,
    missing_tools TEXT NOT NULL,
    -- A hash of what it has in the search tables, which are slow to rewrite.
    search_hash BLOB NOT NULL
);
CREATE INDEX delegations_by_run ON delegations (run, at);
CREATE INDEX running ON delegations (key) WHERE until IS NULL;

-- `turns` is the parent's window, as stretches of `turn_batches`.
CREATE TABLE inspections (
    key INTEGER PRIMARY KEY,
    row TEXT NOT NULL,
    turns BLOB NOT NULL,
    texts BLOB NOT NULL,
    record BLOB NOT NULL
);

-- The sizes and costs that statistics add up, as JSON.
CREATE TABLE measures (key INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- The other runs that repeat a delegation, as a forked or resumed session does.
CREATE TABLE IF NOT EXISTS copies (delegation TEXT NOT NULL, run TEXT NOT NULL, PRIMARY KEY (delegation, run)) WITHOUT ROWID;

-- The paths that a delegation's calls read and changed, one on each line, each between two slashes.
CREATE TABLE files (key INTEGER PRIMARY KEY, read TEXT NOT NULL, changed TEXT NOT NULL);

-- Many delegations share a definition or a message of the person's, so the words of those are indexed once.
CREATE TABLE shared_texts (key INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE);
CREATE TABLE shared_text_uses (delegation INTEGER NOT NULL, text INTEGER NOT NULL, PRIMARY KEY (delegation, text)) WITHOUT ROWID;
CREATE VIRTUAL TABLE shared_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE delegation_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
-- A table of pending words that is larger than this is slower, since it leaves the processor's cache.
INSERT INTO delegation_words (delegation_words, rank) VALUES ('hashsize', 2000000), ('automerge', 32), ('crisismerge', 48);

-- The file at `path` held this text from `modified` until at least `seen`.
CREATE TABLE IF NOT EXISTS snapshots (
    path TEXT NOT NULL,
    modified INTEGER NOT NULL,
    text BLOB NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (path, modified, text)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS notes (id TEXT NOT NULL UNIQUE, delegation TEXT NOT NULL, note TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS writeups (scope TEXT PRIMARY KEY, title TEXT NOT NULL, summary TEXT NOT NULL);

-- Each use of `forget`. `is_erased` is 0 until the text has left the files.
CREATE TABLE forgettings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    before INTEGER,
    made_at INTEGER,
    delegations INTEGER NOT NULL,
    is_erased INTEGER NOT NULL
);

-- What a forgetting keeps out of later indexes. `subject` is the hash of an id or a project.
CREATE TABLE tombstones (forgetting INTEGER NOT NULL, kind TEXT NOT NULL, subject BLOB, before INTEGER);

-- Moves with every change that a view could show, so that another process can follow the library cheaply.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
