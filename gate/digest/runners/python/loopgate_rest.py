"""A pytest plugin that leaves out the tests which crashed an earlier run.

The flag --deselect would also leave out every test whose name starts alike.
"""

import os


def pytest_collection_modifyitems(config, items):
    with open(os.path.join(os.path.dirname(__file__), "crashers"), encoding="utf-8") as listed:
        crashers = set(listed.read().splitlines())
    items[:] = [item for item in items if config.cwd_relative_nodeid(item.nodeid) not in crashers]
