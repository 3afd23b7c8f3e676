import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command):
    result = subprocess.run(command, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_an_installation_stands_alone_and_serves_a_native_build(tmp_path):
    run("cmake", "--install", os.environ["LAGGARD_BUILD_DIR"], "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    for config in prefix.rglob("*.cmake"):
        assert str(ROOT / "lib") not in config.read_text()
    assert "letcc" in run(prefix / "bin" / "laggard", "run", "--rounds", "2")

    source = shutil.copytree(ROOT / "apps" / "examples", tmp_path / "examples")
    build = tmp_path / "build"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-march=native", "-GNinja"]
    run("cmake", "-S", source, "-B", build, *options)
    run("cmake", "--build", build)
    assert "100% tests passed" in run("ctest", "--test-dir", build)


def test_a_program_with_another_boost_does_not_compile(tmp_path):
    run("cmake", "--install", os.environ["LAGGARD_BUILD_DIR"], "--prefix", tmp_path / "prefix")
    (tmp_path / "boost").mkdir()
    (tmp_path / "boost" / "version.hpp").write_text("#define BOOST_VERSION 199900\n")
    options = [f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", f"-DCMAKE_CXX_FLAGS=-I{tmp_path}"]
    run("cmake", "-S", ROOT / "apps" / "examples", "-B", tmp_path / "build", "-GNinja", *options)
    command = ["cmake", "--build", tmp_path / "build", "--target", "example_coroutine"]
    result = subprocess.run(command, text=True, capture_output=True, check=False)
    assert result.returncode != 0 and "built with another Boost" in result.stdout
