"""One module for each architecture, named as users name it.

A module holds ``DROPOUT``, its default rate, and ``encode(window, drop, wide)``, which turns a
(batch, month, feature) tensor into (batch, unit). It calls ``drop`` wherever dropout belongs, and
passes each layer's width through ``wide``, which applies the ``size`` setting.
Listing them does not import Keras.
"""

import pkgutil

ARCHITECTURES = tuple(
    module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")
)
