import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_build_names_every_missing_package_at_once(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("TBB", "hwy")]
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-GNinja", "-DLAGGARD_BUILD_PROGRAM=OFF"]
    result = subprocess.run(command + hidden, text=True, capture_output=True, check=False)
    assert result.returncode != 0
    assert "sudo apt install libtbb-dev libhwy-dev\n" in result.stderr
