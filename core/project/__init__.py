"""Where things are: a project, its checkout, its settings and the data folder."""
