"""Tables and arrays as people save them, given as --input and --labels."""

import gzip
import json
import pickle
import re
import struct
from pathlib import Path

import numpy as np
import pandas
import pytest
import scipy.io
import scipy.sparse

IDENTITY = "run --workload expr:x --scheme uncoded --points 1 --workers 1 --output out.npy"
TRAIN = "train --iterations 3 --holdout 0 --output w.csv"
VALUES = np.array([[1.5, -2.0], [0.0, 4.25], [5.0, 6.0]])


def read(laggard, arguments: str) -> list[list[float]]:
    laggard(f"{IDENTITY} --input {arguments}")
    return np.load("out.npy").tolist()


def weights(laggard, arguments: str) -> list[float]:
    laggard(f"{TRAIN} --input {arguments}")
    return pandas.read_csv("w.csv")["weight"].tolist()


def test_no_header_reads_a_first_row_that_looks_like_one(laggard):
    Path("x.csv").write_text("0,1,2\n7,3,9\n")
    assert "--no-header" in laggard.refusal(f"{IDENTITY} --input x.csv")
    assert read(laggard, "x.csv --no-header") == [[0, 1, 2], [7, 3, 9]]


def test_a_table_of_words_trains_without_a_header(laggard):
    rows = "a,r,u\nb,q,u\na,r,u\nb,p,v\n"
    Path("bare").write_text(rows)
    Path("named").write_text("class,f,g\n" + rows)
    assert "--no-header" in laggard.refusal(f"{TRAIN} --input bare --label-column 1")
    assert weights(laggard, "bare --label-column 1 --no-header") == weights(laggard, "named")


def test_a_refusal_names_the_column_to_ignore(laggard):
    Path("x.csv").write_text("label,amount,code\n0,-0.8,5020\n1,0.75,QX 5727\n0,0.4,5881\n")
    Path("clean.csv").write_text("label,amount\n0,-0.8\n1,0.75\n0,0.4\n")
    for command in (TRAIN, IDENTITY):
        assert "--ignore-columns 3" in laggard.refusal(f"{command} --input x.csv")
    assert weights(laggard, "x.csv --ignore-columns 3") == weights(laggard, "clean.csv")
    assert read(laggard, "x.csv --ignore-columns code,1") == [[-0.8], [0.75], [0.4]]


def test_a_scenario_reads_its_table_anew_for_each_layout(laggard):
    Path("x.csv").write_text("0,1,2\n" + "1,50,900\n7,-30,-400\n" * 10)
    Path("s.toml").write_text(
        'version = 1\nworkload = "xsinx"\ninput = "x.csv"\nno_header = true\n'
        'ignore_columns = ["2", "3"]\nscheme = "bacc"\nrounds = 2\n'
    )
    laggard("sweep s.toml --out out")
    assert pandas.read_csv("out/results.csv").filter(like="mse").iloc[:, 0].nunique() == 2


def test_table_flags_are_refused_where_they_would_change_nothing(laggard):
    np.save("x.npy", VALUES)
    for command in (TRAIN, IDENTITY):
        assert "is for CSV" in laggard.refusal(f"{command} --input x.npy --ignore-columns 1")
        assert "--input" in laggard.refusal(f"{command} --no-header")


def test_one_hot_labels_give_the_accuracy_of_plain_ones(laggard):
    np.save("x.npy", np.random.default_rng(0).random((40, 28, 28)))
    run = "run --input x.npy --scheme uncoded --points 40 --workers 40"
    laggard(f"{run} --output logits.npy")
    labels = np.load("logits.npy").argmax(axis=1)
    labels[:10] = (labels[:10] + 1) % 10
    np.save("y.npy", np.eye(10)[labels])
    assert re.search(r'"accuracy": 0\.75\b', json.dumps(laggard.json(f"{run} --labels y.npy")))
    np.save("y.npy", np.eye(3)[labels % 3])
    assert "one-hot rows of 10" in laggard.refusal(f"{run} --labels y.npy")


@pytest.mark.parametrize(
    ("low", "high", "warns"), [(0, 1, False), (0, 255, True), (-1, 1, True), (0, 1 / 255, True)]
)
def test_pixels_far_from_the_networks_range_get_a_warning(laggard, low, high, warns):
    np.save("x.npy", np.random.default_rng(0).uniform(low, high, (2, 32, 32)))
    warnings = laggard.json("run --input x.npy --points 2")["warnings"]
    assert any("scale them to [0, 1]" in warning for warning in warnings) == warns


SAVERS = {
    "SciPy sparse matrix": lambda f: scipy.sparse.save_npz(f, scipy.sparse.csr_matrix(VALUES)),
    ".npz archive": lambda f: np.savez_compressed(f, x=VALUES),
    "MATLAB": lambda f: scipy.io.savemat(f, {"x": VALUES}),
    "Matrix Market": lambda f: scipy.io.mmwrite(f, scipy.sparse.coo_matrix(VALUES)),
    "pickle": lambda f: pickle.dump(VALUES, f),
    "JSON": lambda f: f.write(json.dumps(VALUES.tolist()).encode()),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_another_format_is_refused_by_name_with_a_fix_that_works(laggard, kind):
    with open("data", "wb") as file:
        SAVERS[kind](file)
    message = laggard.refusal(f"{IDENTITY} --input data")
    assert kind in message
    fix = message[message.index("numpy.save") :]
    exec(fix, {"numpy": np, "pandas": pandas, "scipy": scipy, "NAME": "x"})
    assert read(laggard, "converted.npy") == VALUES.tolist()


def test_safetensors_is_refused_by_name(laggard):
    header = b'{"x":{"dtype":"F64","shape":[3,2],"data_offsets":[0,48]}}'
    Path("x").write_bytes(struct.pack("<Q", len(header)) + header + VALUES.tobytes())
    assert "is a safetensors file" in laggard.refusal(f"{IDENTITY} --input x")


def test_images_count_with_their_padded_copy(laggard):
    # As doubles, they take 3.1 MB before padding and 4.1 MB after it.
    np.save("x.npy", np.full((500, 28, 28), 200, "u1"))
    assert "--max-memory" in laggard.refusal("run --input x.npy --rounds 1 --max-memory 7MB")
    laggard("run --input x.npy --rounds 1 --max-memory 50MB")


def test_a_gzipped_file_counts_with_its_content(laggard):
    rows = np.random.default_rng(0).integers(0, 256, (100, 10_000), "u1")
    header = struct.pack(">4B2I", 0, 0, 8, 2, *rows.shape)
    Path("x.gz").write_bytes(gzip.compress(header + rows.tobytes(), 1))
    message = laggard.refusal(f"{TRAIN} --input x.gz --max-memory 1.5MB")
    assert "x.gz holds more data" in message


def test_labels_must_be_in_the_order_of_the_inputs(laggard):
    frame = pandas.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"])
    frame["label"] = (frame["a"] > 0).astype(int)
    shuffled = frame.sample(frac=1, random_state=0)
    shuffled.to_csv("both.csv")
    shuffled[["a", "b"]].to_csv("x.csv")
    shuffled["label"].to_csv("y.csv")
    assert weights(laggard, "x.csv --labels y.csv") == weights(laggard, "both.csv")
    assert "counts as a feature" in laggard(f"{TRAIN} --input both.csv --labels y.csv").stderr

    frame["label"].to_csv("y.csv")
    assert "different indexes" in laggard.refusal(f"{TRAIN} --input x.csv --labels y.csv")


def test_a_header_of_years_is_not_taken_for_data(laggard):
    Path("x.csv").write_text("country,2019,2020\nChad,1.5,2\nPeru,3,4.5\n")
    said = laggard.refusal(f"{IDENTITY} --input x.csv --ignore-columns 1")
    assert "could be a header or data" in said
    assert len(read(laggard, "x.csv --ignore-columns 1 --no-header")) == 3


def test_a_blank_line_in_a_single_column_is_pointed_out(laggard):
    Path("x.csv").write_text("x\n1.5\n\n2.5\n")
    assert "1 blank line, the first on line 3" in laggard(f"{IDENTITY} --input x.csv").stderr
