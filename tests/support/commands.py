from tests.support.graphs import graph

USED = ("command_used", {})


def option(name, kind="text", **more):
    return {"name": name, "description": f"The {name}", "type": kind, **more}


class Commands:
    """One person's view of a server's custom commands, through the API."""

    def __init__(self, api, server):
        self.api, self.path = api, f"servers/{server.pk}/commands/"

    def post(self, name="hello", **fields):
        return self.api.post(self.path, {"name": name, "description": "Says hello", "reply": "Hi!", **fields})

    def add(self, *args, **fields):
        response = self.post(*args, **fields)
        assert response.status_code == 201, response.json()
        return response.json()

    def add_graph(self, name, *cards, links=None, **fields):
        """The cards follow the trigger, which is c1."""
        command = self.add(name, mode="graph", **fields)
        response = self.save_graph(command, *cards, links=links)
        assert response.status_code == 200, response.json()
        return command

    def graph_of(self, command):
        return self.api.get(f"graphs/{command['graph']}/").json()

    def save_graph(self, command, *cards, links=None):
        body = {"version": self.graph_of(command)["version"], "graph": graph(USED, *cards, links=links, kind="command")}
        return self.api.put(f"graphs/{command['graph']}/", body)

    def change(self, command, **fields):
        return self.api.patch(f"{self.path}{command['id']}/", fields)

    def duplicate(self, command):
        return self.api.post(f"{self.path}{command['id']}/duplicate/")

    def delete(self, command):
        return self.api.delete(f"{self.path}{command['id']}/")

    def listed(self):
        return self.api.get(self.path).json()

    def registration(self):
        return self.api.get(f"{self.path}registration/").json()
