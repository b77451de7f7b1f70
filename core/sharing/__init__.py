"""Team memory: records and events as files under `.backstory/`, carried by git."""
