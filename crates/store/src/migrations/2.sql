-- Every index looks for children that are no longer running, though no log says so.
CREATE INDEX running ON inspections (key) WHERE row ->> 'status' = 'running';

-- A table of pending words that is larger than this is slower, since it leaves the processor's cache.
INSERT INTO delegation_words (delegation_words, rank) VALUES ('hashsize', 2000000);
