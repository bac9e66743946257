"""What the fork server loads, so that the workers share one copy of it and start at once."""

import asyncio
import gc
import importlib
import pkgutil

from .. import protocol
from ..protocol.messages import Model
from . import wayland

for package in (protocol, wayland):
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
for name in ("multiprocess.popen_forkserver", "concurrent.futures.thread"):
    importlib.import_module(name)
asyncio.new_event_loop().close()

models = [Model]
for model in models:
    models += model.__subclasses__()
    model.model_rebuild()

# A collection writes to each object that it visits, which would give each worker a copy of that page.
gc.collect()
gc.freeze()
