"""Where the work stopped: each session's task, changed files, failing commands and next steps."""
