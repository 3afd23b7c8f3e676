"""What encode records, and how decode uses it."""

import os
from pathlib import Path

import numpy as np
import pandas
import pytest

X = np.random.default_rng(3).uniform(1, 2, (10, 1))


def encode(laggard, flags, coded="coded.npy", x=X):
    np.save("x.npy", x)
    laggard(f"encode {flags} --workers 25 --input x.npy --output {coded}")
    np.save("replies.npy", np.load(coded) ** 2)


def decode(laggard, flags=""):
    errors = laggard(f"decode {flags} --input replies.npy --output y.npy").stderr
    return np.load("y.npy"), errors


@pytest.mark.parametrize(
    "flags",
    [
        "--scheme bacc --nodes equispaced",
        "--placement spread --lambda-dec 1e-7",
        "--scheme lagrange --degree 2",
        "--scheme replicate",
    ],
)
def test_decode_needs_no_flags(laggard, flags):
    encode(laggard, flags)
    expected, errors = decode(laggard, f"{flags} --points 10 --no-record")
    assert errors == ""
    for given in "", "--points 10", "--coded coded.npy":
        outputs, errors = decode(laggard, given)
        np.testing.assert_array_equal(outputs, expected)
        assert "as recorded for coded.npy" in errors
    assert decode(laggard, f"{flags} --points 10")[1] == ""


def test_a_record_elsewhere_is_named(laggard):
    Path("tasks").mkdir()
    encode(laggard, "--scheme kriging", "tasks/coded.npy")
    assert "encoded, x.npy" in laggard.refusal(
        "decode --coded tasks/coded.npy --input replies.npy --output y.npy"
    )
    outputs, _ = decode(laggard, "--coded tasks/coded.npy --inputs x.npy")
    np.testing.assert_array_equal(outputs, X**2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--points 10 --placement given", "encoded with --scheme letcc --placement spread"),
        ("--points 10 --scheme replicate", "not those of --scheme replicate"),
        ("--coded coded.npy --scheme bacc", "not those of --scheme bacc"),
        ("--coded coded.npy --points 9", "from 10 inputs, not 9"),
        ("--inputs other.npy", "other.npy does not give the tasks"),
        ("--coded x.npy", "there is no x.npy.laggard.json"),
    ],
)
def test_what_contradicts_the_record_is_refused(laggard, flags, cause):
    encode(laggard, "--placement spread")
    np.save("other.npy", X[::-1])
    assert cause in laggard.refusal(f"decode {flags} --input replies.npy --output y.npy")


def test_what_still_decodes_rightly_is_allowed(laggard):
    encode(laggard, "--scheme letcc")
    np.savetxt("rounded.csv", X, fmt="%.7g")
    assert decode(laggard, "--points 10 --lambda-dec 1e-9")[1] == ""
    outputs, errors = decode(laggard, "--inputs rounded.csv --decoder kriging")
    assert errors == "" and np.abs(outputs - X**2).max() < 1e-3
    assert "warning" in decode(laggard, "--points 10 --scheme bacc")[1]
    # Replies that are older than a record are not its own.
    os.utime("replies.npy", (0, 0))
    assert decode(laggard, "--points 10 --nodes equispaced")[1] == ""


def test_the_inputs_are_read_as_encode_read_them(laggard):
    Path("x.csv").write_text("7,1.5\n9,2.5\n4,3.0\n")
    laggard(
        "encode --scheme kriging --workers 5 --input x.csv --ignore-columns 1 --output coded.npy"
    )
    np.save("replies.npy", np.load("coded.npy") * 2)
    assert decode(laggard, "--inputs x.csv")[0].tolist() == [[3], [5], [6]]


def test_two_records_or_a_broken_one_need_a_flag(laggard):
    encode(laggard, "--scheme bacc", "a.npy")
    encode(laggard, "--scheme spline", "b.npy")
    assert "--coded" in laggard.refusal("decode --input replies.npy --output y.npy")
    Path("b.npy.laggard.json").write_text('{"schema": 1}')
    assert "--no-record" in laggard.refusal("decode --input replies.npy --output y.npy")


@pytest.mark.parametrize("record", ["", "--no-record"])
def test_inputs_with_fewer_digits_give_the_outputs_or_a_refusal(laggard, record):
    x = np.linspace(0, 1, 10)[:, None]
    encode(laggard, "--scheme kriging", x=x)
    np.savetxt("x15.csv", x, fmt="%.15g")
    process = laggard.start(
        f"decode --scheme kriging {record} --inputs x15.csv --input replies.npy --output y.npy"
    )
    errors = process.communicate()[1]
    if process.returncode == 0:
        np.testing.assert_allclose(np.load("y.npy"), x**2)
    else:
        assert process.returncode == 2 and "--inputs" in errors


def test_copies_that_disagree_are_refused_unless_it_is_noise(laggard):
    encode(laggard, "--scheme replicate")
    replies, flags = np.load("replies.npy"), "--scheme replicate --points 10 --no-record"
    rng = np.random.default_rng(0)
    for wrong in rng.permutation(replies), replies[[1, 0, *range(2, 25)]]:
        np.save("replies.npy", wrong)
        assert "replies differ" in laggard.refusal(
            f"decode {flags} --input replies.npy --output y.npy"
        )
    np.save("replies.npy", replies + rng.normal(0, 0.05, (25, 1)))
    assert "if that is noise" in decode(laggard, flags)[1]


def test_the_record_carries_the_offset_of_the_inputs(laggard):
    encode(laggard, "--scheme lagrange --degree 2", x=1e10 + X)
    replies = (np.load("coded.npy") - 1e10) ** 2 / 3
    replies[[1, 5, 9, 13, 17, 21]] = np.nan
    np.save("replies.npy", replies)
    exact = np.array(laggard.json("decode --input replies.npy --output y.npy")["status"]) == "exact"
    wrong = np.abs(np.load("y.npy") / ((1e10 + X - 1e10) ** 2 / 3) - 1)[:, 0] > 1e-8
    assert wrong.any() and not (exact & wrong).any()


def test_replies_with_their_missing_rows_deleted_are_refused(laggard):
    encode(laggard, "--scheme bacc")
    np.save("replies.npy", np.load("replies.npy")[:23])
    said = laggard.refusal("decode --points 10 --input replies.npy --output y.npy")
    assert "has 23 rows, but coded.npy had 25 tasks" in said


def test_without_a_record_the_assumed_scheme_is_named(laggard):
    encode(laggard, "--scheme bacc")
    os.remove("coded.npy.laggard.json")
    assert "assumes --scheme letcc" in decode(laggard, "--points 10")[1]


def test_inputs_in_another_order_are_refused_under_a_path(laggard):
    encode(laggard, "--order path")
    np.save("other.npy", X[::-1])
    said = laggard.refusal("decode --inputs other.npy --input replies.npy --output y.npy")
    assert "in its order" in said


@pytest.mark.parametrize("index", [None, "worker"])
def test_replies_that_their_index_shows_to_be_shuffled_are_refused(laggard, index):
    encode(laggard, "--scheme replicate")
    frame = pandas.DataFrame(np.load("replies.npy"), columns=["y"]).rename_axis(index)
    shuffled = frame.sample(frac=1, random_state=0)
    shuffled.to_csv("replies.csv")
    assert "is out of order" in laggard.refusal("decode --input replies.csv --output y.npy")
    shuffled.sort_index().to_csv("replies.csv")
    laggard("decode --input replies.csv --output y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), X**2)
