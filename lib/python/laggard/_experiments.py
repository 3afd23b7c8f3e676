"""Many rounds: sweeps and plans."""

import contextlib
import functools
import hashlib
import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from laggard import _core, _delays, _helpers, _keywords, _remote, _scenario, _schemes, _training
from laggard._arrays import Layout, Shapes
from laggard._function import F, Metric, Problem, interruptibly
from laggard._results import Report, Results

_core.set_default_python(sys.executable or "python3")


class Plan(Report):
    """What `plan` found. It prints as the program's text, and displays in Jupyter as the report.

    Attributes:
        met: Whether anything meets the goal.
        best: The keywords of `run` for the cheapest that does, or else None. For a stream they are
            keywords of `Cluster`: its workers, and its scheme with their options.
    """

    def __init__(self, files: list[str], text: str, named: Mapping[str, object]) -> None:
        super().__init__(files)
        self._text = text
        self.met: bool = self.json["met"]
        self.best: dict[str, Any] | None = None
        if self.met:
            self.best = {}
            for word in self.json["best"]["args"]:
                if word.startswith("--"):
                    key = word[2:].replace("-", "_")
                self.best[key] = True if word.startswith("--") else _typed(word)
            if "points" in self.json["config"]:
                self.best["points"] = self.json["config"]["points"]
            known = _keywords.CLUSTER | _keywords.ROUND | _keywords.STREAM
            self.best = {key: value for key, value in self.best.items() if key in known}
            for key in ("scheme", *_helpers.KEYS):
                if self.best.get(key) in named:
                    self.best[key] = named[self.best[key]]

    def __repr__(self) -> str:
        keywords = ", ".join(f"{key}={value!r}" for key, value in (self.best or {}).items())
        # The program cannot run a Python function, so its command would be of no use.
        of_round = re.compile(r"laggard run .*--workload '?python:.*")
        of_stream = re.compile(r"To simulate it again:\nlaggard stream .*--workload '?python:.*\n")
        text = of_round.sub(lambda _: f"laggard.run(f, x, {keywords})", self._text)
        serving = f"laggard.Cluster(executor=pool, {keywords}).stream(f)\n" if self.met else ""
        return of_stream.sub(lambda _: serving, text)


def _typed(word: str) -> object:
    try:
        return json.loads(word)
    except ValueError:
        return word


def _none_blends(schemes: object, settings: Mapping[str, object]) -> bool:
    if isinstance(schemes, list | tuple | np.ndarray):
        return all(_none_blends(one, settings) for one in schemes)
    given = {key: str(value) for key, value in _keywords.stated(settings).items()}
    return "decoder" not in given and _schemes.never_blends(schemes, given)


class _Experiment:
    """What a sweep and a plan share."""

    def __init__(
        self,
        f: F | str,
        x: ArrayLike | None,
        batched: bool,
        labels: ArrayLike | None,
        metric: Metric | None,
        settings: dict[str, Any],
        passes: bool = False,
        streams: bool = False,
    ) -> None:
        self.settings = _keywords.stated(settings)
        self.helpers = _helpers.enrol(self.settings)
        self.delays = _delays.enrol(self.settings)
        self.own = dict(self.delays)
        self.needs_estimate = "tolerance" in self.settings
        self.schemes: list[object] = []
        self.problem: Problem | None = None
        self.threads = _scenario.threads_of(self.settings, calls_python=not isinstance(f, str))
        if not isinstance(f, str):
            if x is None:
                raise TypeError("a function of your own needs its inputs, x")
            self.problem = Problem.of(f, x, batched, labels, metric, passes=passes)
            self.problem.helpers = self.helpers
            if not streams:
                self.settings.setdefault("points", min(len(self.problem.rows), 20))
        elif x is not None or metric:
            raise TypeError("a built-in workload takes no x and no metric; input= names a file")
        elif self.helpers:
            raise TypeError("beside a named workload, name the second model too, as in onnx:FILE")
        elif labels is not None:
            self.settings["labels"] = labels
        self.settings["workload"] = f if self.problem is None else _helpers.name_of(f)
        self._shapes = self.problem.shapes if self.problem else Shapes(Layout((-1,)))

    def enrol(self, scheme: object, keywords: Collection[str] = _keywords.SWEEP) -> str:
        """A size that is not among the caller's `keywords` is one that the experiment chooses."""
        self.schemes.append(scheme)
        for key, size in scheme._sizes.items() if isinstance(scheme, _schemes.Named) else ():
            if key in keywords and key not in self.settings:
                _keywords.warn(f"a Code's {key}={size} does not hold here; give {key}= as well")
        return _schemes.enrol(
            scheme, self._shapes, self.own, needs_estimate=self.needs_estimate, copies=True
        )

    def fingerprint(self, classifier: bool) -> str:
        """Of what a checkpoint depends on, but no setting names."""
        if self.problem is None:
            return ""
        digest = hashlib.sha256(self.problem.rows.data)
        labels = None if self.problem.labels is None else self.problem.labels.tolist()
        metric = _helpers.name_of(self.problem.metric)
        digest.update(repr((labels, metric, classifier)).encode())
        return digest.hexdigest()

    @contextlib.contextmanager
    def workload(self, classifier: bool) -> Iterator[_core.Workload | None]:
        if self.problem is None:
            yield None
            return
        with self.problem.workload(classifier=classifier) as workload:
            yield workload


def sweep(
    f: F | str | None = None,
    x: Any = None,
    *,
    batched: bool = False,
    labels: ArrayLike | None = None,
    metric: Metric | None = None,
    classifier: bool = False,
    executor: Executor | None = None,
    out: str | os.PathLike[str] | None = None,
    command: str = "run",
    **settings: Any,
) -> Results:
    """Runs a grid of settings against the same stragglers, as `laggard sweep` does.

    Args:
        f: As for `run`, or a workload's name, such as "lenet5" or "onnx:model.onnx".
        x: The inputs. Rounds take consecutive batches of `points`, once through unless `rounds`
            asks for more.
        batched: As for `run`.
        labels: One for each input. Classes give `accuracy`, and anything can go to `metric`.
        metric: `metric(outputs, targets)` scores a round, from the labels or else the exact
            outputs. A missing output is NaN. Its mean is the figure "metric".
        classifier: The largest output names a class, so there is an `agreement` without labels.
        executor: Runs the cells, with the same results. Its workers need Laggard installed.
        out: A directory for the report. If the sweep is interrupted, the same call resumes from it.
        command: With "stream", the settings are those of `laggard stream`, and each input is a
            request. That takes no `executor` and no `metric`. With "train", the arguments are those
            of `train`, each cell trains a copy of the model, and the executor is its workers.
        **settings: The keys of a scenario. A list is an axis, and a dict is a range or a `best`.
    """
    if command not in ("run", "stream", "train"):
        raise _core.InputError(f'command is "run", "stream" or "train", not {command!r}')
    if command == "train":
        if batched or labels is not None or metric or classifier:
            raise TypeError("a sweep of training takes no batched, labels, metric or classifier")
        return _training.sweep(f, x, executor, out, settings)
    if f is None:
        raise TypeError("a sweep needs a function, or the name of a workload")
    streams = command == "stream"
    if streams and (executor or metric):
        raise TypeError("a sweep of streams takes no executor and no metric")
    _keywords.check(settings, _keywords.STREAM_SWEEP if streams else _keywords.SWEEP, "sweep")
    passes = _none_blends(settings.get("scheme"), settings)
    experiment = _Experiment(f, x, batched, labels, metric, settings, passes, streams)
    keys: dict[str, object] = {
        "name": f"A sweep of {experiment.settings['workload']}",
        **experiment.settings,
    }
    if streams:
        keys = {"command": command, "scheme": _core.default_stream_scheme, **keys}
    if metric:
        keys.setdefault("plot", ["metric"])

    def named(scheme: object) -> object:
        if isinstance(scheme, Mapping):
            return {key: one if key == "by" else named(one) for key, one in scheme.items()}
        if isinstance(scheme, list | tuple | np.ndarray):
            return [named(one) for one in scheme]
        return experiment.enrol(scheme)

    keys["scheme"] = named(keys.get("scheme", _core.default_scheme))
    text, directory = _scenario.to_toml(keys), _scenario.directory_of(out)
    fingerprint = experiment.fingerprint(classifier) if directory else ""

    def run(stop: _core.Stop) -> list[str]:
        remote = _remote.Sweep(
            experiment.problem,
            classifier,
            experiment.schemes,
            experiment.delays,
            experiment.needs_estimate,
        )
        run_jobs = functools.partial(_remote.run_jobs, executor, remote, stop) if executor else None
        own, threads = experiment.own, experiment.threads
        return _core.sweep(text, workload, own, threads, stop, directory, fingerprint, run_jobs)

    with experiment.workload(classifier) as workload:
        return Results(interruptibly(run))


def plan(
    f: F | str | None = None,
    x: ArrayLike | None = None,
    *,
    batched: bool = False,
    schemes: Iterable[object] = (),
    **settings: Any,
) -> Plan:
    """The cheapest scheme, workers and stop rule that meet a goal, as in `laggard plan round`.

    With a `rate` or `arrivals`, it finds the fewest workers and the scheme for a stream of single
    requests instead, and takes the flags of `laggard plan stream`.

    Args:
        f, x, batched: As for `sweep`. A stream of exact answers can be planned without them.
        schemes: Schemes of your own, to try beside the built-in ones.
        **settings: The flags of `laggard plan round`, such as `points`, `delay`, `target_mse` and
            `target_p99`. A `budget` of "125%" allows 1.25 calls of `f` for each input.
    """
    streams = not {"rate", "arrivals"}.isdisjoint(_keywords.stated(settings))
    keywords = _keywords.STREAM_PLAN if streams else _keywords.PLAN
    _keywords.check(settings, keywords, "plan")
    if f is None:
        if not streams or {"target_mse", "target_agreement"} & set(settings):
            raise TypeError("this plan is about a function; give it as f")
        f = "xsinx"  # exact schemes perform the same for any
    experiment = _Experiment(f, x, batched, None, None, settings, streams=streams)
    search = _core.plan_stream if streams else _core.plan
    named = {experiment.enrol(scheme, keywords): scheme for scheme in schemes}
    flags = _keywords.as_flags(experiment.settings)
    with experiment.workload("target_agreement" in flags) as workload:
        own, threads = experiment.own, experiment.threads
        files, text = interruptibly(lambda stop: search(flags, workload, own, threads, stop))
    return Plan(files, text, {**named, **experiment.helpers})


def worst_stragglers(
    f: F | str,
    x: ArrayLike | None = None,
    *,
    stragglers: int,
    batched: bool = False,
    **settings: Any,
) -> list[int]:
    """The workers whose loss gives the largest error that a search finds, for `lost_workers=`.

    Args:
        f, x, batched: As for `sweep`. It judges by the first four batches.
        stragglers: How many workers it may take away.
        **settings: The flags of `laggard run`, such as `scheme`, `workers` and `deadline`.
    """
    _keywords.check(settings, _keywords.CLUSTER | _keywords.ROUND, "worst_stragglers")
    experiment = _Experiment(f, x, batched, None, None, settings)
    scheme = experiment.enrol(experiment.settings.pop("scheme", _core.default_scheme))
    flags = _keywords.as_flags({**experiment.settings, "scheme": scheme, "stragglers": stragglers})
    with experiment.workload(classifier=False) as workload:
        own = experiment.own
        return interruptibly(lambda stop: _core.worst_stragglers(flags, workload, own, stop))
