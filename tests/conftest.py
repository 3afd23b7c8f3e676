import json
import os
import subprocess

import pytest


class Program:
    """The laggard program, run in a scratch directory. A string of arguments is split at spaces."""

    def __init__(self, directory):
        self.path = os.environ["LAGGARD"]
        self.directory = directory

    def start(self, arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [self.path, *arguments.split()], cwd=self.directory, text=True, **options
        )

    def __call__(self, arguments, status=0):
        process = self.start(arguments)
        out, err = process.communicate(timeout=600)
        assert process.returncode == status, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, arguments):
        return json.loads(self(arguments + " --json").stdout)

    def refusal(self, arguments):
        result = self(arguments, status=2)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def laggard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program(tmp_path)
