"""What wired hooks run, under `python -I -S`, which starts in half the time.

It lies outside site-packages, whose path changes with the version of Python.
"""

import sys


class Site:
    """Does what -S left undone, once an import turns out to need it."""

    def find_spec(self, *wanted: object) -> object:
        if wanted[0] in sys.stdlib_module_names:  # one of another system, such as msvcrt
            return None
        import site

        sys.meta_path.remove(self)  # type: ignore[arg-type]
        site.main()
        found = (finder.find_spec(*wanted) for finder in sys.meta_path)  # type: ignore[arg-type]
        return next(filter(None, found), None)


prefix, version = __file__.rsplit("/", 3)[0], sys.version_info
sys.path.append(f"{prefix}/lib/python{version.major}.{version.minor}/site-packages")
sys.meta_path.append(Site())  # type: ignore[arg-type]
__import__("backstory").main()
