"""How the test NetBox is served."""

import gc
import os

threads = 4
timeout = 400
# The provider never retries, so a connection that is closed just as it is reused would fail an apply at random.
keepalive = 0


def post_worker_init(worker):
    """Saves most of NetBox's time, and changes no answer."""
    if os.environ.get("INFRAGEN_STACK_STOCK_NETBOX"):
        return
    from django_filters.rest_framework import DjangoFilterBackend

    # NetBox builds hundreds of filters for every request, even one with no query to filter by.
    stock = DjangoFilterBackend.filter_queryset

    def filter_queryset(self, request, queryset, view):
        return stock(self, request, queryset, view) if request.query_params else queryset

    DjangoFilterBackend.filter_queryset = filter_queryset
    gc.set_threshold(100_000)
