"""A write that carries an `Idempotency-Key` is carried out once, however often it is sent.

The receipt and the write share a transaction, so a crash keeps both or neither. The middleware
holds that transaction. The key is claimed inside it by `OncePerKey`, at the last gate before the
view, where the sender is known and the body has been parsed.
"""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.models import User
from core.api import IDEMPOTENCY_KEY, IDEMPOTENCY_KEY_PATTERN, is_for_api
from core.errors import RefusedError
from warroom.gateway.models import Receipt

KEPT_FOR = timedelta(days=7)
_CLAIMED, _REPEATED = "warroom.receipt.claimed", "warroom.receipt.repeated"


class IdempotencyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_keyed_write(request):
            return self.get_response(request)
        with transaction.atomic():
            response = self.get_response(request)
            if response.status_code >= 500:
                transaction.set_rollback(True)
            elif _CLAIMED in request.META:
                _settle(request.META[_CLAIMED], response)
        return _as_before(request.META[_REPEATED]) if _REPEATED in request.META else response


class OncePerKey(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        if _is_keyed_write(request) and isinstance(request.user, User):
            _claim(request, request.user, request.headers[IDEMPOTENCY_KEY])
        return True


def _is_keyed_write(request: HttpRequest) -> bool:
    keyed = IDEMPOTENCY_KEY in request.headers
    return keyed and request.method not in SAFE_METHODS and is_for_api(request)


def _claim(request: Request, user: User, key: str) -> None:
    if not re.fullmatch(IDEMPOTENCY_KEY_PATTERN, key):
        message = "An idempotency key is 1 to 200 letters, digits or signs, with no spaces."
        raise RefusedError("bad_idempotency_key", message, IDEMPOTENCY_KEY)
    fingerprint = _fingerprint(request)
    Receipt.objects.filter(user=user, created_at__lt=timezone.now() - KEPT_FOR).delete()
    # A twin that is still under way holds the row, so this waits for its outcome.
    receipt, is_new = Receipt.objects.get_or_create(
        user=user, key=key, defaults={"fingerprint": fingerprint}
    )
    if is_new:
        request.META[_CLAIMED] = receipt
        return
    if receipt.fingerprint != fingerprint:
        message = "That idempotency key was used for a different request. Choose a new one."
        raise RefusedError("idempotency_key_reused", message, IDEMPOTENCY_KEY, status=422)
    if receipt.status is not None:
        request.META[_REPEATED] = receipt
    message = "This was done already. Its answer was a file or a secret, and was not kept."
    raise RefusedError("already_done", message, status=409)


def _fingerprint(request: Request) -> str:
    """Of what is asked, not of its bytes: an upload sent again has a new boundary.

    It is keyed, or guesses at a password in the request could be tried against the receipt.
    """
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    asked = [request.method, request.get_full_path(), data]
    text = json.dumps(asked, sort_keys=True, default=_digest)
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()


def _digest(upload: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    return digest.hexdigest()


def _settle(receipt: Receipt, response: HttpResponseBase) -> None:
    if response.status_code >= 400:
        receipt.delete()  # Nothing was done, so the request may be mended and sent again.
    elif isinstance(response, HttpResponse) and "no-store" not in response.get("Cache-Control", ""):
        receipt.status, receipt.body = response.status_code, response.content
        receipt.content_type = response.get("Content-Type", "")
        receipt.save()


def _as_before(receipt: Receipt) -> HttpResponse:
    return HttpResponse(
        bytes(receipt.body),
        content_type=receipt.content_type or None,
        status=receipt.status,
        headers={"Idempotent-Replayed": "true"},
    )
