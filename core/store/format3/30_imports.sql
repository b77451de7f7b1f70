-- A digest ranks what was saved here apart from imports, however many of either there are.
CREATE INDEX records_by_origin ON records (origin = 'import', kind, importance, valid_from)
    WHERE origin != 'import' OR source IS NOT 'git';

-- Earlier formats took some files for what they are not, so each followed source is read again.
-- "?" is a stamp that no file has.
UPDATE meta SET value = json_set(value, '$."."', '?')
WHERE name IN ('imports/stamps', 'imports/hook stamps') AND value IS NOT NULL;
UPDATE meta SET value = (
    SELECT json_group_array(json_set(one.value, '$.stamps."."', '?')) FROM json_each(meta.value) one
) WHERE name = 'imports/followed' AND value IS NOT NULL;
