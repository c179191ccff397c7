"""Norm experimental sentences: give psynorm a stimulus sheet, and get it back with measures added.

    result = psynorm.score("items.xlsx")
    result.save("items.normed.xlsx")

The public names are listed in `__init__.pyi`, where editors and type checkers read them. Each is
imported when it is first used, so that `import psynorm` does not wait for pandas or torch.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
