"""Exports and imports that people ask for on the site. Each is a job."""

import hashlib
from datetime import timedelta
from io import BytesIO
from typing import IO, Any
from uuid import uuid4

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from archives.exporting import archive_write
from archives.importing import archive_land
from archives.inspection import Arrival, archive_read, kind_of, require_absent
from archives.models import Transfer
from archives.package import MEGABYTE, UPLOADED, Package
from archives.subjects import Subject, subject_of
from core.errors import RefusedError
from jobs import registry
from jobs.lease import Run, StaleError
from jobs.models import UNFINISHED, Job, Queue, State
from jobs.services import job_enqueue

EXPORT_JOB, IMPORT_JOB, EXPIRY_JOB = "archives.export", "archives.import", "archives.expire"
KEPT_FOR = timedelta(days=1)
SAME_CLICK = timedelta(seconds=10)
LARGEST_DOWNLOAD = 500  # in megabytes


def transfers_of(user: User) -> QuerySet[Transfer]:
    return user.transfers.select_related("job").defer("content")


def require_may_export(subject: Subject[Any], user: User) -> None:
    if not subject.is_kept_by(user):
        raise RefusedError("not_keeper", f"Only the {subject.keeper} may do that.", status=403)
    if obstacle := subject.obstacle(user):
        raise RefusedError("also_plays", obstacle, status=403)


@transaction.atomic
def export_ask(subject: Subject[Any], *, by: User) -> Transfer:
    """It replaces their last export of it. Asking while one is being made gives that one."""
    subject.lock()
    require_may_export(subject, by)
    earlier = transfers_of(by).filter(way=Transfer.Way.EXPORT, scope=subject.scope)
    if under_way := earlier.filter(job__state__in=UNFINISHED).first():
        return under_way
    _discard(earlier)
    subject.note_export(by)
    transfer = Transfer(way=Transfer.Way.EXPORT, user=by, title=str(subject), scope=subject.scope)
    return _queued(transfer, EXPORT_JOB)


def export_fetch(transfer: Transfer) -> tuple[str, bytes]:
    """Its file's name and content. Its user may have taken a side since they asked for it."""
    if transfer.way != Transfer.Way.EXPORT or not transfer.is_done:
        raise RefusedError("not_ready", "There is no file to download yet.", status=409)
    subject = subject_of(transfer.scope)
    require_may_export(subject, transfer.user)
    return f"{subject.row.slug}-{transfer.created_at:%Y-%m-%d}.warroom", bytes(transfer.content)


def import_ask(file: IO[bytes], *, as_copy: bool = False, by: User) -> Transfer:
    """What can be seen at once to be wrong is refused here. Sent twice, it is imported once."""
    package = Package(file, UPLOADED)
    kind_of(package)
    file.seek(0)
    content = file.read()
    digest = hashlib.sha256(content).hexdigest()
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=by.pk)
        earlier = transfers_of(by).filter(way=Transfer.Way.IMPORT)
        just_now = Q(job__state=State.DONE, created_at__gt=timezone.now() - SAME_CLICK)
        if latest := earlier.filter(Q(job__state__in=UNFINISHED) | just_now).first():
            if (latest.digest, latest.as_copy) == (digest, as_copy):
                return latest
            if not latest.is_done:
                message = f"{latest.title} is still being imported. Send this one afterwards."
                raise RefusedError("import_under_way", message, status=409)
        if not as_copy:
            require_absent(package)
        _discard(earlier)
        transfer = Transfer(way=Transfer.Way.IMPORT, user=by, title=package.manifest.title)
        transfer.content, transfer.size = content, len(content)
        transfer.digest, transfer.as_copy = digest, as_copy
        return _queued(transfer, IMPORT_JOB)


def _queued(transfer: Transfer, kind: str) -> Transfer:
    """Its jobs are not the campaign's: no turn waits for them."""
    transfer.uuid = uuid4()
    shared: dict[str, Any] = {
        "payload": {"transfer": str(transfer.uuid)},
        "scope": _scope(transfer),
    }
    transfer.job = job_enqueue(kind, key=f"{kind}:{transfer.uuid}", **shared)
    transfer.save()
    due_at = timezone.now() + KEPT_FOR
    job_enqueue(EXPIRY_JOB, key=f"{EXPIRY_JOB}:{transfer.uuid}", due_at=due_at, **shared)
    return transfer


def _scope(transfer: Transfer) -> str:
    return f"transfer:{transfer.uuid}"


def _discard(transfers: QuerySet[Transfer]) -> None:
    """They go with their jobs."""
    Job.objects.filter(scope__in=[_scope(transfer) for transfer in transfers]).delete()


def register_jobs() -> None:
    long: dict[str, Any] = {"queue": Queue.LONG, "max_attempts": 3}
    registry.register(EXPORT_JOB, title="Make an archive", compute=_pack, commit=_offer, **long)
    registry.register(IMPORT_JOB, title="Import an archive", compute=_read, commit=_land, **long)
    registry.register(EXPIRY_JOB, title="Delete an archive", compute=_transfer, commit=_expire)


def _transfer(run: Run) -> Transfer:
    if transfer := Transfer.objects.defer("content").filter(uuid=run.payload["transfer"]).first():
        return transfer
    raise StaleError("Its archive has been deleted.")


def _pack(run: Run) -> bytes:
    subject, file = subject_of(_transfer(run).scope), BytesIO()
    archive_write(subject, file, run.progress)
    if file.tell() > LARGEST_DOWNLOAD * MEGABYTE:
        message = f"It is over {LARGEST_DOWNLOAD} MB. The site's operator can use `warroom export`."
        raise RefusedError("archive_too_large", message)
    return file.getvalue()


def _offer(run: Run, content: bytes) -> None:
    Transfer.objects.filter(job=run.job).update(content=content, size=len(content))


def _read(run: Run) -> Arrival:
    transfer = _transfer(run)
    package = Package(BytesIO(transfer.content), UPLOADED)
    return archive_read(package, as_copy=transfer.as_copy, progress=run.progress)


def _land(run: Run, arrival: Arrival) -> None:
    subject = archive_land(arrival, keeper=_transfer(run).user).subject
    Transfer.objects.filter(job=run.job).update(scope=subject.scope, content=b"")


def _expire(run: Run, transfer: Transfer) -> None:
    transfer.job.delete()
