"""A form as a browser holds it, without a browser."""

from html.parser import HTMLParser

from tests.support.people import Client


class Forms(HTMLParser):
    """For each form that posts: its action, what it would send, and the tags of its controls."""

    def __init__(self, html):
        super().__init__()
        self.found, self.form, self.control = [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form" and given.get("method") == "post":
            self.form = {"action": given.get("action"), "values": {}, "controls": []}
            self.found.append(self.form)
        elif self.form and tag in ("input", "textarea", "select") and "name" in given:
            self.form["controls"].append({"type": tag} | given)
            values = self.form["values"].setdefault(given["name"], [])
            self.control = (tag, values)
            if given.get("type") == "checkbox":
                values += [given.get("value", "on")] * ("checked" in given)
            elif tag != "select" and given.get("type") not in ("submit", "file"):
                values.append(given.get("value", ""))
        elif self.control and tag == "option" and "selected" in given:
            self.control[1].append(given["value"])

    def handle_data(self, text):
        if self.control and self.control[0] == "textarea":
            self.control[1][0] += text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select", "form"):
            self.control = None
        if tag == "form":
            self.form = None


class Tab:
    """The last form on the page that has this field, as it was when the page was opened."""

    def __init__(self, user, path, field="started_from"):
        self.client, self.path, self.field = Client(user), path, field
        self.read(self.client.get(path))

    def read(self, response):
        self.text = response.content.decode()
        form = [each for each in Forms(self.text).found if self.field in each["values"]][-1]
        self.action, self.values = form["action"] or self.path, form["values"]

    def save(self, **typed):
        """Whether it was saved. If not, the tab now shows the answer."""
        typed = {name.replace("__", "-"): value for name, value in typed.items()}
        response = self.client.submit(self.action, **self.values | typed)
        if response.status_code != 302:
            self.read(response)
        return response.status_code == 302
