-- Every index looks for children that are no longer running, though no log says so.
CREATE INDEX running ON inspections (key) WHERE row ->> 'status' = 'running';

-- A table of pending words that is larger than this is slower, since it leaves the processor's cache.
INSERT INTO delegation_words (delegation_words, rank) VALUES ('hashsize', 2000000), ('automerge', 32), ('crisismerge', 48);

-- Texts compress faster and better in packs. A pack is a row of `texts`, and these are the texts in it.
-- Two workers may each pack the same text, so a hash can have more than one row.
CREATE TABLE slices (
    hash BLOB NOT NULL,
    pack BLOB NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (hash, pack)
) WITHOUT ROWID;
