"""An invented project, for looking around before there is any real memory."""
