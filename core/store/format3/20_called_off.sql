-- A version that was withdrawn before its date ends nothing, so its family is resolved again.
UPDATE states SET due = 0 WHERE seq IN (
    SELECT r.seq FROM events e CROSS JOIN records r ON r.id = e.target
    WHERE e.action IN ('forget', 'evict', 'purge') AND r.dated AND e.at < r.valid_from
);
