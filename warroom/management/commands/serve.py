"""Start the site and its background worker."""

import gc
import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from filelock import FileLock, Timeout
from waitress.server import create_server

from accounts.founding import founding_path
from accounts.services import site_is_empty
from warroom.listening import EVERY_ADDRESS, host_names, lan_addresses, listen, site_url
from warroom.management.base import DatabaseCommand, whole_number
from warroom.standing_aside import site_joined, start_afresh, watching_for_restore
from warroom.worker.supervisor import worker_running

THREADS = 8
MOST_CONNECTIONS = 450  # A browser keeps up to six open, and waitress stops at 100.
LARGEST_REQUEST = 64 * 2**20


class Command(DatabaseCommand):
    makes_installation = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a war in progress, once")
        parser.add_argument("--lan", action="store_true", help="let phones on this network in")
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument(
            "--port",
            type=whole_number(0, 65535),
            default=8000,
            help="the port to listen on, or 0 for any free one (default: 8000)",
        )
        parser.add_argument(
            "--no-worker",
            action="store_true",
            help="leave jobs to Celery workers that run elsewhere (needs REDIS_URL)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["no_worker"] and not settings.REDIS_URL:
            raise CommandError("--no-worker needs REDIS_URL, or no job would ever run.")
        if options["lan"] and settings.HTTPS:
            raise CommandError("--lan serves plain HTTP. Unset WARROOM_HTTPS to use it.")
        host = options["host"]
        if host is None:
            host = EVERY_ADDRESS if options["lan"] else "127.0.0.1"
        lan = lan_addresses(host) if options["lan"] else []
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), site_joined(), ExitStack() as lock, ExitStack() as stack:
            if not (options["no_worker"] and connection.vendor == "postgresql"):
                lock.enter_context(_sole_server())  # A large site's web processes share a folder.
            listener = stack.enter_context(listen(host, options["port"]))
            names = [name for name in host_names(host) if name != "*" or not settings.HOSTS]
            settings.ALLOWED_HOSTS += lan or names
            lan_urls = [f"http://{address}:{listener.getsockname()[1]}/" for address in lan]
            settings.LAN_URL = next(iter(lan_urls), "")
            if not options["no_worker"]:
                stack.enter_context(worker_running())
            accounts = self._install_demo() if options["demo"] else []
            server = create_server(
                get_wsgi_application(),
                sockets=[listener],
                threads=THREADS,
                max_request_body_size=LARGEST_REQUEST,
                connection_limit=MOST_CONNECTIONS,
                asyncore_use_poll=True,
                # Behind a proxy, Django must see its X-Forwarded headers.
                clear_untrusted_proxy_headers=not (settings.HTTPS or settings.PROXIES),
            )
            import_module(settings.ROOT_URLCONF)  # So that the first page is as quick as the rest.
            _collect_less()
            self._announce(listener, lan_urls, accounts)
            connection.close()  # Each of the server's threads opens its own.
            again = self._arguments_again(options, listener)
            with watching_for_restore() as restore_asked:
                server.run()
            if restore_asked.is_set():
                stack.close()  # but not the locks, which must last as long as any request can
                start_afresh(["-m", "warroom", "serve", *again])

    def _arguments_again(self, options: dict[str, Any], listener: socket.socket) -> list[str]:
        """The same address, and no demo: the site is to hold only what the backup does."""
        arguments = [f"--data={settings.DATA_DIR}", f"--port={listener.getsockname()[1]}"]
        if options["host"] is not None:
            arguments.append(f"--host={options['host']}")
        flags = {"--lan": "lan", "--no-worker": "no_worker", "--json": "json"}
        return arguments + [flag for flag, option in flags.items() if options[option]]

    def _install_demo(self) -> list[dict[str, str]]:
        from warroom.demo.install import demo_install

        if not self.as_json:
            self.stdout.write("Preparing the demo war. The first time, it has battles to fight.")
            self.stdout.flush()
        return [
            {"role": account.role, "username": account.username, "password": account.password}
            for account in demo_install()
        ]

    def _announce(
        self, listener: socket.socket, lan_urls: list[str], accounts: list[dict[str, str]]
    ) -> None:
        url = site_url(listener)
        lines = [f"Warroom is running at {url}"]
        if lan_urls:
            lines.append(f"Phones on this network open {' or '.join(lan_urls)}")
        lines += [f"Its data is in {settings.DATA_DIR}", ""]
        if accounts:
            rows = [{"role": "To be", "username": "sign in as", "password": "with"}, *accounts]
            widths = {key: max(len(row[key]) for row in rows) + 3 for key in rows[0]}
            table = ("".join(row[key].ljust(widths[key]) for key in row) for row in rows)
            lines += [*(f"  {line.rstrip()}" for line in table), ""]
        elif site_is_empty():
            founding = (settings.SITE_URL or url).rstrip("/") + founding_path()
            lines += ["Make the first account, which runs the site, at", founding, ""]
        data: dict[str, Any] = {"url": url, "data": str(settings.DATA_DIR), "accounts": accounts}
        data |= {"lan": lan_urls} if lan_urls else {}
        self.report(data, *lines, "Press Ctrl-C to stop.")
        self.stdout.flush()


def _collect_less() -> None:
    """Looking for cycles among all that is loaded would take a tenth of each page's time."""
    gc.freeze()
    gc.set_threshold(20_000)


@contextmanager
def _sole_server() -> Iterator[None]:
    """The system drops this lock when its holder dies, so a crash never leaves it stuck."""
    lock = FileLock(settings.DATA_DIR / "serve.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(
            f"The data folder {settings.DATA_DIR} is already being served. "
            "Stop that server, or choose another folder with --data."
        ) from None
    try:
        yield
    finally:
        lock.release()
