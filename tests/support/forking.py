"""Starts Tomori's programs by forking a process that has imported the libraries already.

Importing them is over half of a start. Each program is still a process of its own, which reads its own settings and
imports Tomori's code.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from signal import SIGKILL

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(["tests.support.preloading"])


def _run_script(command, env, cwd, streams):
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT if number else os.O_RDONLY), number)
    sys.stdin = os.fdopen(0)
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")


class ForkedProcess:
    """As much of `subprocess.Popen` as the tests use. `streams` are the files for its input, output and errors."""

    def __init__(self, command, env, cwd, streams):
        self.args, self.process = command, context.Process(target=_run_script, args=(command, env, cwd, streams))
        self.process.start()
        self.pid = self.process.pid

    def poll(self):
        return self.process.exitcode

    def wait(self, timeout=None):
        self.process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(SIGKILL)
