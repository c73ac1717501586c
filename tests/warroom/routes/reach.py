"""The writing services that a view can call, found by following the names in its code."""

import inspect
from types import CodeType, FunctionType, ModuleType

from tests.warroom.routes.routes import routes

PACKAGES = {"accounts", "archives", "battles", "campaign", "jobs", "leagues", "notices", "warroom"}
WRITING = {"atomic", "save", "create", "get_or_create", "update_or_create", "update", "delete"}
VIEW_MODULES = {route.view.__module__ for route in routes()}


def services_behind(views):
    """By name. The search stops at a service: what that calls in turn is not on offer."""
    found, seen, waiting = set(), set(), [getattr(view, "view_class", view) for view in views]
    while waiting:
        if id(each := waiting.pop()) in seen:
            continue
        seen.add(id(each))
        if is_service(each):
            found.add(f"{each.__module__}.{each.__name__}")
        else:
            waiting += named_by(each)
    return found


def is_service(thing):
    if not (isinstance(thing, FunctionType) and is_ours(thing)):
        return False
    name = thing.__qualname__
    is_selector = name.endswith("_of")  # which may well update a dictionary
    is_public = not (name.startswith("_") or "." in name or thing.__module__ in VIEW_MODULES)
    return is_public and not is_selector and any(map(writes, [thing, *helpers_of(thing)]))


def writes(function):
    is_atomic = "_recreate_cm" in function.__code__.co_names  # the mark of `@transaction.atomic`
    return is_atomic or bool(WRITING & names_in(function.__code__))


def helpers_of(function):
    named = (each for each in named_by(function) if isinstance(each, FunctionType))
    return [each for each in named if each.__name__.startswith("_")]


def named_by(thing):
    if isinstance(thing, dict | tuple | list):
        return list(thing.values() if isinstance(thing, dict) else thing)
    if isinstance(thing, type) and is_ours(thing):
        return [*thing.__bases__, *vars(thing).values()]
    if not (isinstance(thing, FunctionType) and is_ours(thing)):
        return []
    function = inspect.unwrap(thing)
    names, scope = names_in(function.__code__), function.__globals__
    modules = [scope[name] for name in names if isinstance(scope.get(name), ModuleType)]
    return [each[name] for each in (scope, *map(vars, modules)) for name in names & each.keys()]


def names_in(code):
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def is_ours(thing):
    return thing.__module__.partition(".")[0] in PACKAGES
