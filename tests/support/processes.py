"""Tomori as an operator runs it: real processes, with a data folder of their own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.forking import ForkedProcess
from tests.support.templates import copy_sqlite
from tests.support.waiting import until

# TEST_PROGRAM_DIR names the scripts folder of another environment, such as one that a wheel was installed into.
PROGRAM_DIR = Path(os.environ.get("TEST_PROGRAM_DIR") or Path(sys.executable).parent)
# The headless shell is the same engine, and takes a third less processor time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


def chromium_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def call(method, url, body=None, token=None):
    """The status, and the answer's JSON. The status is 0 if nothing listens."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Token {token}"} if token else {})
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
    except urllib.error.HTTPError as error:
        response = error
    except OSError:
        return 0, None
    with response:
        return response.status, json.load(response) if "json" in response.headers.get("Content-Type", "") else None


class Installation:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.env = {name: os.environ[name] for name in ("PATH", "HOME", "PYTHONPATH") if name in os.environ}
        self.env |= {"TOMORI_DATA_DIR": str(folder / "data"), "PYTHONUNBUFFERED": "1"}

    def launch(self, command, streams):
        with ExitStack() as opened:
            stdin, stdout, stderr = (
                opened.enter_context(path.open(mode)) for path, mode in zip(streams, "raa", strict=True)
            )
            return subprocess.Popen(command, env=self.env, cwd=self.folder, stdin=stdin, stdout=stdout, stderr=stderr)

    def run(self, *arguments, typed=""):
        command = [str(each) for each in (PROGRAM_DIR / "tomori", *arguments)]
        with tempfile.TemporaryDirectory() as folder:
            stdin, stdout, stderr = streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
            stdin.write_text(typed)
            process = self.launch(command, streams)
            try:
                return subprocess.CompletedProcess(command, process.wait(400), stdout.read_text(), stderr.read_text())
            finally:
                process.kill()

    def bootstrap(self, user="owner", team="lantern", server=None):
        """Returns the API token."""
        database = Path(self.env["TOMORI_DATA_DIR"], "tomori.sqlite3")
        # An installed copy has to show that it brings its own migrations.
        if not (database.exists() or "DATABASE_URL" in self.env or "TEST_PROGRAM_DIR" in os.environ):
            copy_sqlite(database)
        done = self.run("bootstrap", "--user", user, "--team", team, *(["--server", server] if server else []))
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()[-1]

    def start(self, program, *arguments):
        log = self.folder / f"{len(self.processes)}-{program}.log"
        log.touch()
        process = self.launch([str(each) for each in (PROGRAM_DIR / program, *arguments)], [Path(os.devnull), log, log])
        process.output = log.read_text
        self.processes.append(process)
        return process

    def serve(self, port=None):
        port = port or free_port()
        return self.when_ready(self.start("tomori", "serve", "--port", port), port)

    def when_ready(self, process, port):
        process.url = f"http://127.0.0.1:{port}"
        until(lambda: process.poll() is not None or call("GET", f"{process.url}/healthz")[0] == 200, 120)
        assert process.poll() is None, process.output()
        return process

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
            sys.stdout.write(process.output())


class ForkedInstallation(Installation):
    def launch(self, command, streams):
        return ForkedProcess(command, self.env, self.folder, streams)


@pytest.fixture
def installation(tmp_path, request):
    kind = Installation if request.node.get_closest_marker("not_forked") else ForkedInstallation
    with closing(kind(tmp_path)) as installation:
        yield installation
