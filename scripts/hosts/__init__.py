"""Carrying out `init` and `uninstall`, and checking the result. The hosts are in `core.hosts`."""
