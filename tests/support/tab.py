"""A browser tab without JavaScript: it reads a page's forms, and presses their buttons."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from django.utils.datastructures import MultiValueDict

VOID = {"input", "br", "meta", "link", "img", "hr"}


@dataclass(eq=False)
class Node:
    tag: str
    attrs: dict
    parent: "Node | None" = None
    children: list = field(default_factory=list)

    @property
    def text(self):
        parts = (each if isinstance(each, str) else each.text for each in self.children)
        return " ".join(" ".join(parts).split())

    @property
    def label(self):
        return self.attrs.get("aria-label") or self.text

    def all(self, *tags, **attrs):
        found = []
        for child in (each for each in self.children if isinstance(each, Node)):
            named = not tags or child.tag in tags
            if named and all(child.attrs.get(name) == value for name, value in attrs.items()):
                found.append(child)
            found += child.all(*tags, **attrs)
        return found

    def within(self, tag):
        return self if self.tag == tag else self.parent and self.parent.within(tag)


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.open = Node("", {})

    def handle_starttag(self, tag, attrs):
        node = Node(tag, {name: value or "" for name, value in attrs}, self.open)
        self.open.children.append(node)
        if tag not in VOID:
            self.open = node

    def handle_endtag(self, tag):
        if closing := self.open.within(tag):
            self.open = closing.parent

    def handle_data(self, data):
        self.open.children.append(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    return parser.root


def submission(button):
    """What a browser would post."""
    data = MultiValueDict()
    for each in button.within("form").all("input", "select", "textarea", "button"):
        attrs = each.attrs
        if each.tag == "select":
            options = each.all("option")
            attrs = attrs | next((o for o in options if "selected" in o.attrs), options[0]).attrs
        elif each.tag == "textarea":
            attrs = attrs | {"value": each.text}
        idle = attrs.get("type") in ("checkbox", "radio") and "checked" not in attrs
        if "name" in attrs and not idle and (each.tag != "button" or each is button):
            data.appendlist(attrs["name"], attrs.get("value", ""))
    return data


def find(nodes, words):
    """The one with just these words, or else the first that starts with them."""
    nodes = list(nodes)
    found = [each for each in nodes if each.label == words]
    found += [each for each in nodes if each.label.startswith(words)]
    assert found, f"No “{words}” among {[each.label for each in nodes]}"
    return found[0]


def tick(page, words):
    [box] = find((each for each in page.all("label") if each.all("input")), words).all("input")
    if box.attrs["type"] == "radio":
        for other in box.within("form").all("input", name=box.attrs["name"]):
            other.attrs.pop("checked", None)
    if box.attrs.pop("checked", None) is None:
        box.attrs["checked"] = ""


def fill(page, name, value):
    page.all("input", name=name)[0].attrs["value"] = value


class Tab:
    def __init__(self, client, url):
        self.client, self.url = client, url
        self.received = []
        self.reload()

    def reload(self):
        self._show(self.client.get(self.url, follow=True))

    def part(self, name):
        return self.page.all(id=name)[0]

    @property
    def buttons(self):
        return [each.label for each in self.part("orders").all("button")]

    def button(self, words, among=None):
        return find((among or self.part("main")).all("button"), words)

    def tap(self, words, among=None):
        button = self.button(words, among)
        self.post(submission(button), button.within("form").attrs.get("action", self.here))

    def post(self, data, url=None):
        self.sent = data
        self._show(self.client.post(url or self.url, dict(data.lists()), follow=True))

    def _show(self, response):
        assert response.status_code == 200
        self.response, self.here = response, response.wsgi_request.path
        self.received.append(response.content.decode())
        self.page = parse(self.received[-1])
