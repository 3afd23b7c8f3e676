"""What a sweep gives: a table, a report, and figures for a paper."""

import html
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from laggard import _core, _figures, _keywords


class Report:
    """The files that the program writes with --out."""

    def __init__(self, files: list[str]) -> None:
        self._json_text, self._csv, self._page = files
        #: All of results.json.
        self.json: dict[str, Any] = json.loads(self._json_text)

    def save(self, directory: str | os.PathLike[str]) -> None:
        """Writes report.html, results.csv and results.json."""
        Path(directory).mkdir(parents=True, exist_ok=True)
        _core.write_results(str(Path(directory)), self._json_text, self._csv)

    def _repr_html_(self) -> str:
        page = html.escape(self._page)
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts allow-downloads"'
            ' title="Laggard report" style="width: 100%; height: 48em; background: white"></iframe>'
        )


class Results(Report, list[dict[str, Any]]):
    """A dict for each cell of a sweep, so `pandas.DataFrame(results)` is its table.

    Each holds the cell's `series`, its settings, and every figure with its `_low` and `_high`.
    In Jupyter it displays as the report.
    """

    def __init__(self, files: list[str]) -> None:
        super().__init__(files)
        self._trains = self.json.get("kind") == "train"
        to_row = _flat_row if self._trains else _stream_row if "study" in self.json else _run_row
        self.extend(map(to_row, self.json["cells"]))

    def plot(
        self, y: str | None = None, x: str | None = None, *, ax: Any = None, **where: object
    ) -> Any:
        """Draws a figure against a setting with matplotlib: a line for each series, and a band for
        its 95% interval. Returns the axes, so `.figure.savefig("error.pdf")` saves it.

        Args:
            y: By default "mse", or for streams "latency_p99_ms". Training draws its curves, by
                default "train_loss" against "time_ms".
            x: By default the one axis of the sweep. It may also be a figure, such as
                "work_per_input".
            ax: Where to draw; by default a new figure, as wide as one column of a paper.
            **where: A value for each other axis, such as `drop=0.1`.
        """
        rows = self._where(where)
        axes = self._axes_of(rows)
        if self._trains:
            lines = {", ".join(filter(None, (r["series"], r["place"]))): r["curve"] for r in rows}
            x, y = x or "time_ms", y or "train_loss"
            _keywords.check_names([x, y], rows[0]["curve"][0])
            return _figures.draw(ax or _figures.new_axes(), lines, x, y, marked=False)
        x, y = x or [*axes, "series"][0], y or self._usual_figures()[0]
        _keywords.check_names([x, y], rows[0])
        others = [axis for axis in axes if axis != x]
        if len(others) > (x not in axes):
            other = others[-1]
            choices = sorted({row[other] for row in rows}, key=str)
            raise _core.InputError(
                f"{other} varies too; choose one of {choices}, as in {other}={choices[0]!r}"
            )
        names = dict.fromkeys(row["series"] for row in rows)
        lines = {name: [row for row in rows if row["series"] == name] for name in names}
        x = f"{x}_ms" if f"{x}_ms" in rows[0] else x
        return _figures.draw(ax or _figures.new_axes(), lines, x, y)

    def to_latex(self, figures: Sequence[str] | None = None, **where: object) -> str:
        """A tabular for the booktabs package, with a row for each cell, and each of these figures
        with its 95% interval. `where` keeps only the cells with those settings."""
        rows = self._where(where)
        figures = [figures] if isinstance(figures, str) else figures or self._usual_figures()
        _keywords.check_names(figures, rows[0])
        return _figures.latex_table(rows, ["series", *self._axes_of(rows)], figures)

    def _usual_figures(self) -> list[str]:
        if self._trains:
            return ["train_loss", "time_ms"]
        usual = ["mse", "latency_p99_ms", "work_per_input"]
        return [usual[1], usual[0], usual[2]] if "study" in self.json else usual

    def _where(self, where: Mapping[str, object]) -> list[dict[str, Any]]:
        _keywords.check_names(where, self[0])
        rows = [row for row in self if all(row[key] == one for key, one in where.items())]
        if not rows:
            raise _core.InputError(f"no cell has {where}")
        return rows

    def _axes_of(self, rows: Sequence[Mapping[str, Any]]) -> list[str]:
        """The axes of the sweep that vary among these rows."""
        named: dict[str, None] = {}
        for cell in self.json["cells"]:
            words = [part.partition(" ")[0] for part in cell.get("place", "").split(", ")]
            named |= dict.fromkeys(key for key in cell.get("at", words) if key in cell["config"])
        return [key for key in named if len({row[key] for row in rows}) > 1]

    def __repr__(self) -> str:
        if "study" in self.json:
            found, parts = self.json["study"]["findings"], [self.json["study"]]
        else:
            findings, parts = self.json["findings"], [self.json, *self]
            found = [f"{one['where']}: {one['text']}".removeprefix(": ") for one in findings]
        warnings = dict.fromkeys(text for part in parts for text in part["warnings"])
        cells = "1 cell" if len(self) == 1 else f"{len(self)} cells"
        return "\n".join([f"<Results of {cells}>", *found, *list(warnings)[:5]])


def _run_row(cell: Mapping[str, Any]) -> dict[str, Any]:
    row = {"series": cell["series"], **cell["config"]}
    row |= {f"{axis}_ms": at["number"] for axis, at in cell["at"].items() if _is_time(at)}
    row |= {key: cell[key] for key in ("rounds", "failed_rounds", "picked", "warnings")}
    for name, figure in cell["metrics"].items():
        for suffix, key in [("", "value"), ("_low", "low"), ("_high", "high")]:
            row[name + suffix] = np.nan if figure[key] is None else figure[key]
    return row


def _stream_row(cell: Mapping[str, Any]) -> dict[str, Any]:
    figures = {f"latency_{name}_ms": time for name, time in cell["latency_ms"].items()}
    for name, ends in cell["intervals"].items():
        figures |= {f"{name}_{end}": value for end, value in ends.items()}
    return _flat_row({**cell, **figures})


def _flat_row(cell: Mapping[str, Any]) -> dict[str, Any]:
    figures = {key: one for key, one in cell.items() if not isinstance(one, dict)}
    return dict(cell["config"]) | {
        key: np.nan if one is None else one for key, one in figures.items()
    }


def _is_time(at: Mapping[str, Any]) -> bool:
    return at["number"] is not None and at["text"][-1].isalpha()
