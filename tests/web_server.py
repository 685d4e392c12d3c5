"""`nonet web` in a process of its own, for the tests of the server and of the page."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

JSON = {"Content-Type": "application/json"}


class Server:
    def __init__(self, *arguments, port=0):
        command = [sys.executable, "-m", "nonet", "web", "--no-browser", "--port", str(port), *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        self.port = urlsplit(self.address).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()

    def stop(self):
        """Ctrl-C. Gives what was written to standard error."""
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.communicate(timeout=60)[1]
        finally:
            self.process.kill()

    @contextmanager
    def request(self, path, body=None, headers=JSON):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                yield response

    def lines(self, job, **question):
        with self.request(f"/api/{job}", json.dumps(question)) as response:
            assert response.status == 200
            return [*map(json.loads, response)]

    def ask(self, job, **question):
        """All the fields of the answer."""
        return {key: value for line in self.lines(job, **question) for key, value in line.items()}

    def puzzle(self, text):
        return self.ask("read", text=text)["found"]["puzzle"]


def fpuzzles(grid, **fields):
    """A one-line grid as f-puzzles JSON."""
    size = round(len(grid) ** 0.5)
    cells = [{} if symbol == "." else {"value": int(symbol), "given": True} for symbol in grid]
    return json.dumps(
        {"size": size, "grid": [cells[top : top + size] for top in range(0, size**2, size)], **fields}
    )


LINED = fpuzzles(
    "....3...2.......",
    line=[{"lines": [["R1C1", "R1C2", "R1C3", "R1C4"]], "outlineC": "#00FF00", "width": 0.3}],
    cage=[{"cells": ["R2C3", "R3C3", "R3C2"], "value": "8"}],
)
"""It has one solution if the line is a thermometer and the drawn cage a killer cage."""
LINED_SOLUTION = "1234341223414123"
