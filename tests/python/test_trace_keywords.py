import logging

import numpy as np

import laggard as lg


def test_what_a_trace_held_is_logged(tmp_path, caplog):
    trace = tmp_path / "t.csv"
    trace.write_text("ms,label,status\n40,a,200\n2,a,503\n900,b,200\n")
    keywords = {"delay": f"trace:{trace}", "trace_where": "label=a", "workers": 20}
    with caplog.at_level(logging.INFO, "laggard"):
        outcome = lg.run(np.sin, np.arange(2.0), **keywords, trace_ok="status=200", deadline="1s")
    assert {round(t.ended - t.started, 6) for t in outcome.timeline if t.fate == "replied"} == {
        0.04
    }
    (record,) = caplog.records
    assert "read 2 samples, median 40 ms, p99 40 ms, 50% lost" in record.message

    lg.run(np.sin, np.arange(2.0), **keywords)
    assert caplog.records[-1].levelno == logging.WARNING
