"""Text as such: words, stems, sentences, redaction and quoting. No store is read here."""
