-- What a host's own memory is compared with, so that a start reads no episode or other import.
CREATE INDEX records_comparable ON records (seq)
    WHERE kind NOT IN ('session', 'episode') AND (origin != 'import' OR source GLOB '*-memory/*');
