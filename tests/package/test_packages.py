"""What ./dev package left in dist/, used from outside the checkout."""

import re
import signal
import subprocess
import sys
import tarfile
import urllib.request
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

ROUND = """
import laggard, numpy as np
x = np.linspace(0, 1, 20)
code = laggard.code("letcc", points=20, workers=100)
arrived = np.arange(0, 100, 2)
y = code.decode(np.sin(code.encode(x))[arrived], arrived)
outcome = laggard.run(np.sin, x, scheme="letcc", workers=100, delay="exp:5ms", deadline="20ms")
assert abs(y - np.sin(x)).max() < 1e-2 and abs(outcome.outputs - np.sin(x)).max() < 1e-2
print(laggard.__file__)
print(*(line.split()[-1] for line in open("/proc/self/maps") if "libtbb-" in line))
"""

# What is compiled in, and words that its licence must have.
EMBEDDED = {
    "Boost": "Boost Software License",
    "Eigen3": "Mozilla Public License",
    "CLI11": "Redistribution and use",
    "nlohmann_json": "Permission is hereby granted",
    "tomlplusplus": "Permission is hereby granted",
    "d3": "Mike Bostock",
    "Fashion-MNIST": "Zalando SE",
    "libtbb": "TERMS AND CONDITIONS FOR USE",
    "libhwy": "TERMS AND CONDITIONS FOR USE",
    "libfmt": "Permission is hereby granted",
    "libspdlog": "Permission is hereby granted",
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(*command):
    result = subprocess.run(command, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def newest(pattern):
    return max((ROOT / "dist").glob(pattern), key=lambda path: path.stat().st_mtime)


def check_program(program):
    assert "letcc" in run(program, "run", "--rounds", "2")
    run(program, "reproduce", "gradient-coding", "--out", "out", "--iterations", "3")
    assert Path("out/report.html").stat().st_size > 100_000
    command = [program, "demo", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"importmap" in direct.open(demo.stdout.readline().strip()).read()
        finally:
            demo.send_signal(signal.SIGINT)


def check_licences(directory, more=()):
    texts = {path.stem: path.read_text(errors="replace") for path in Path(directory).iterdir()}
    for name in [*EMBEDDED, *more]:
        assert len(texts.get(name, "")) > 500, f"{name} has no licence"
        assert EMBEDDED.get(name, "") in " ".join(texts[name].split()), name


def test_the_wheel_has_a_licence_for_each_library_that_it_bundles():
    with zipfile.ZipFile(newest("*.whl")) as wheel:
        wheel.extractall()
    # auditwheel renames libtbb.so.12 to libtbb-0123abcd.so.12.
    bundled = [re.split(r"-[0-9a-f]{8}\.", path.name)[0] for path in Path("laggard.libs").iterdir()]
    assert "libmuparser" in bundled
    [directory] = Path().glob("*.dist-info/licenses/third-party")
    check_licences(directory, [*bundled, "pybind11"])


def test_the_wheel_carries_the_package_the_program_and_their_libraries(tmp_path):
    run(sys.executable, "-m", "venv", "--system-site-packages", "env")
    run("env/bin/pip", "install", "--no-index", newest("*.whl"))
    package, libraries = run("env/bin/python", "-c", ROUND).splitlines()
    assert package.startswith(str(tmp_path)) and libraries.startswith(str(tmp_path))
    assert (Path(package).parent / "_core.pyi").exists()
    check_program("env/bin/laggard")

    # Its program runs models in the Python that it is installed in.
    Path("model.py").write_text("import laggard\nf = abs")
    Path("x.csv").write_text("1\n2\n")
    assert "mse" in run("env/bin/laggard", "run", "--workload=python:model.py:f", "--input=x.csv")


def test_the_deb_has_the_program_and_names_what_it_needs():
    assert "libtbb" in run("dpkg-deb", "--field", newest("*.deb"), "Depends")
    run("dpkg-deb", "--extract", newest("*.deb"), "root")
    check_licences("root/usr/share/doc/laggard/licenses")
    check_program("root/usr/bin/laggard")


def test_the_tarball_has_the_program_and_the_library():
    run("tar", "--extract", "--strip-components=1", "--file", newest("*-Linux-*.tar.gz"))
    assert Path("include/laggard/laggard.hpp").exists()
    check_licences("share/doc/laggard/licenses")
    check_program("bin/laggard")


def test_the_sdist_serves_fetch_content(tmp_path):
    sdist = newest("laggard-*[0-9].[0-9].tar.gz")
    with tarfile.open(sdist) as archive:
        assert not [
            name for name in archive.getnames() if "/build/" in name or "node_modules" in name
        ]
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\n"
        "project(mine CXX)\n"
        "include(FetchContent)\n"
        f"FetchContent_Declare(laggard URL {sdist})\n"
        "FetchContent_MakeAvailable(laggard)\n"
        f"add_executable(mine {ROOT}/apps/examples/blocking.cpp)\n"
        "target_link_libraries(mine PRIVATE laggard::laggard)\n"
    )
    run("cmake", "-S", ".", "-B", "build", "-GNinja")
    run("cmake", "--build", "build", "--parallel", "2")
    assert "2.01" in run("build/mine")
