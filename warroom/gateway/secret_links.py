"""An API answer that carries a secret link is kept by no cache and by no idempotency receipt."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_cache_control

from core.api import is_for_api

Handler = Callable[[HttpRequest], HttpResponseBase]

# The pages whose address is their key.
SECRET_LINK = re.compile(rb"/(?:invitations|replays|calendar|password)/[\w-]{16,}/")


def no_store_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not (is_for_api(request) and isinstance(response, HttpResponse)):
            return response
        if SECRET_LINK.search(response.content):
            patch_cache_control(response, no_store=True)
        return response

    return middleware
