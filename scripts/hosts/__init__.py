"""What `init` writes for each agent host, and what `uninstall` removes.

Session start imports `moved` from here, so this file stays empty. The hosts are in `table`.
"""
