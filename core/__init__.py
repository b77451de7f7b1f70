"""Every rule of Backstory, in one package for each feature. docs/architecture.md has the map."""
