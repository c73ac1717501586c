"""Reading the war map's page as a browser without JavaScript would."""

from html.parser import HTMLParser

from django.urls import reverse


class MapPage(HTMLParser):
    """`page.follow("Lancers").follow("Ford").press("Give the order")` gives the page that comes."""

    def __init__(self, client, response):
        super().__init__()
        assert response.status_code == 200
        self.client, self.url = client, response.wsgi_request.get_full_path()
        self.links, self.buttons, self._words = [], [], []
        self._open = self._form = None
        self.feed(response.text)
        self.text = " ".join("".join(self._words).split())

    @classmethod
    def of(cls, client, war, **query):
        return cls(client, client.get(reverse("war:campaign", args=[war.slug]), query))

    def follow(self, start):
        """The first link whose name starts so."""
        href = next(link["href"] for link in self.links if link["words"].startswith(start))
        return MapPage(self.client, self.client.get(href))

    def press(self, words, **typed):
        button = next(button for button in self.buttons if button["words"] == words)
        action, fields = button["form"]
        pressed = {button["name"]: button.get("value", "")} if "name" in button else {}
        data, back = fields | pressed | typed, f"http://testserver{self.url}"
        response = self.client.post(action or self.url, data, follow=True, HTTP_REFERER=back)
        return MapPage(self.client, response)

    def offers(self, words):
        return any(each["words"].startswith(words) for each in self.buttons + self.links)

    def handle_starttag(self, tag, attrs):
        attrs = {name: value or "" for name, value in attrs}
        if tag == "form":
            self._form = attrs.get("action"), {}
        elif tag == "input" and "name" in attrs:
            if attrs.get("type") != "checkbox" or "checked" in attrs:
                self._form[1][attrs["name"]] = attrs.get("value", "on" * ("checked" in attrs))
        elif tag == "button" or (tag == "a" and "href" in attrs):
            self._open = attrs | {"form": self._form, "words": ""}
            (self.buttons if tag == "button" else self.links).append(self._open)

    def handle_endtag(self, tag):
        if tag in ("a", "button") and self._open:
            self._open["words"] = self._open.get("aria-label") or self._open["words"].strip()
            self._open = None

    def handle_data(self, data):
        self._words.append(data)
        if self._open:
            self._open["words"] += data
