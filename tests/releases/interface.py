"""What other people's programs rely on, as sets of lines that a later release may only add to."""

from django.core.management import get_commands, load_command_class

from tests.warroom.routes.routes import routes


def addresses():
    return {route.template for route in routes()}


def command_line():
    names = [name for name, app in get_commands().items() if app == "warroom"]
    parsers = {n: load_command_class("warroom", n).create_parser("warroom", n) for n in names}
    return {line for name, parser in parsers.items() for line in _arguments(name, parser)}


def _arguments(command, parser):
    yield command
    for action in parser._actions:
        yield from (f"{command} {flag}" for flag in action.option_strings)
        if isinstance(action.choices, dict):
            for name, inner in action.choices.items():
                yield from _arguments(f"{command} {name}", inner)


def api_promises(schema):
    """Each operation, parameter and field, with the field's type."""
    return {line for line, _ in _api(schema)}


def api_demands(schema):
    """The parameters and fields that a caller must send, each with what holds it."""
    return {(line, holder) for line, holder in _api(schema) if holder}


def _api(schema):
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path}"
            yield name, None
            for each in operation.get("parameters", ()):
                yield f"{name} ?{each['name']}", name if each.get("required") else None
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield f"{name} takes", None
                yield from _fields(schema, body["schema"], f"{name} takes", ())
            for status, answer in operation["responses"].items():
                for body in answer.get("content", {}).values():
                    gives = _fields(schema, body["schema"], f"{name} gives {status}", ())
                    yield from ((line, None) for line, _ in gives)


def _fields(schema, shape, place, within):
    if reference := shape.get("$ref"):
        if reference not in within:
            named = schema["components"]["schemas"][reference.rpartition("/")[2]]
            yield from _fields(schema, named, place, (*within, reference))
        return
    if "type" in shape:
        yield f"{place}: {shape['type']}", None
    for name, inner in shape.get("properties", {}).items():
        yield f"{place}.{name}", place if name in shape.get("required", ()) else None
        yield from _fields(schema, inner, f"{place}.{name}", within)
    inside = [shape.get("items"), shape.get("additionalProperties")]
    for inner in inside + [
        each for key in ("allOf", "anyOf", "oneOf") for each in shape.get(key, ())
    ]:
        if isinstance(inner, dict):
            yield from _fields(schema, inner, place, within)
