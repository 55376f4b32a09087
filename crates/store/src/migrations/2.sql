-- Every index looks for children that are no longer running, though no log says so.
CREATE INDEX running ON inspections (key) WHERE row ->> 'status' = 'running';
