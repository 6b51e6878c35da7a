"""Browse a study's runs."""

import logging
from contextlib import suppress

from aridcast.tracking.connection import open_store
from aridcast.tracking.store import latest_name, open_experiment
from aridcast.tracking.ui import serving
from aridcast.tracking.views import add_view, runs_link

log = logging.getLogger(__name__)


def ui(name: str | None = None, *, port: int | None = None) -> str:
    """Serve MLflow's UI on loopback until interrupted. A team's server needs only the link."""
    if name is None:
        with open_store() as store:
            name = latest_name(store)
    with open_experiment(name) as experiment:
        uri = experiment.client.tracking_uri
        add_view(experiment)
    if uri.startswith(("http:", "https:")):
        log.info("%s", link := runs_link(uri.rstrip("/"), experiment.id))
        return link
    with serving(uri, port) as (address, server), suppress(KeyboardInterrupt):
        link = runs_link(address, experiment.id)
        log.info(
            "%s\nThat shows the models of '%s'; clear its filter to see every run. Ctrl-C stops.",
            link,
            name,
        )
        server.wait()
    return link
