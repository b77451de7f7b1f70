-- Format 1 gave some different words one stem. Records up to this seq may still be indexed so.
INSERT INTO search_terms SELECT '#former', seq FROM records ORDER BY seq DESC LIMIT 1;
