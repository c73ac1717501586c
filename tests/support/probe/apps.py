from django.apps import AppConfig


class ProbeConfig(AppConfig):
    name = "tests.support.probe"

    def ready(self):
        from tests.support.probe.handlers import register_probes

        register_probes()
