-- Every touch of a file asks for the imported rules that name their files. See storage.scoped_rules.
CREATE INDEX records_scoped ON records (seq)
    WHERE origin = 'import'
    AND (ref GLOB '*.*/rules/*' OR ref GLOB '*.mdc' OR ref GLOB '*.instructions.md')
    AND text GLOB '*' || char(10, 10) || 'Applies to: *'
    AND text NOT GLOB '*' || char(10, 10) || 'Applies to: *' || char(10) || '*';
