"""Process entry points: the command line, the hooks and the hosts they are wired into."""
