"""A long run: `python -m tests.native.generator.batch FOLDER FIRST_SEED COUNT`.

Each definition runs in a process of its own, so that a crash or a hang is a finding too. One that fails is saved in the
folder; with `--shrink`, it is cut down first. Every fifth is one of `motifs.py`, or with `--motifs` all are.
"""

import gc
import multiprocessing
import resource
import traceback
from collections import Counter
from pathlib import Path

import click

from tests.native.generator.comparison import STAGES, Comparison, Disagreement, build_for
from tests.native.generator.games import Generated
from tests.native.generator.motifs import Motif
from tests.native.generator.shrinking import shrink
from tests.native.generator.trees import as_yaml

MAX_CPU_SECONDS = 60


def _compare(pipe, text, build, careful, stages):
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    gc.disable()
    comparison = Comparison(text, build, careful)
    try:
        pipe.send(comparison.run(stages))
    except Disagreement as found:
        pipe.send((found.what, comparison.stage, str(found)))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        pipe.send((f"{type(error).__name__} in {place.name}", comparison.stage, traceback.format_exc(-4)))


def compare_in_subprocess(*arguments):
    """Gives the counts of what was compared, or else a tuple of what went wrong, the stage and the details."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_compare, args=(theirs, *arguments))
    process.start()
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        process.join()
        return f"the process ended with {process.exitcode}", "", ""
    finally:
        process.join()


def cut_down(game, build, failure):
    what, stage, _ = latest = failure
    stages = [stage] if stage in STAGES else [] if stage else STAGES

    def still_fails(text):
        nonlocal latest
        found = compare_in_subprocess(text, build, game.careful and "guarded" in what, stages)
        same = isinstance(found, tuple) and found[0] == what
        latest = found if same else latest
        return same

    shrink(game.document, still_fails)
    return latest


@click.command()
@click.argument("folder", type=Path)
@click.argument("first", type=int)
@click.argument("count", type=int)
@click.option("--shrink", "shrinking", is_flag=True)
@click.option("--motifs", "only_motifs", is_flag=True)
def main(folder, first, count, shrinking, only_motifs):
    folder.mkdir(parents=True, exist_ok=True)
    Comparison(as_yaml(Generated(0).document)).run(())  # so that each process starts warm
    gc.freeze()
    totals = Counter()
    for seed in range(first, first + count):
        game, build = (Motif if seed % 5 == 4 or only_motifs else Generated)(seed), build_for(seed)
        found = compare_in_subprocess(as_yaml(game.document), build, game.careful, STAGES)
        if isinstance(found, tuple):
            what, stage, details = cut_down(game, build, found) if shrinking else found
            notes = "".join(f"# {line}\n" for line in f"{build}, {stage}: {details}".splitlines())
            (folder / f"{seed}.yaml").write_text(notes + as_yaml(game.document), encoding="utf-8")
            click.echo(f"seed {seed}, {build}, {stage}: {what}")
            found = Counter(failures=1)
        totals += found
        if seed % 25 == 24 or seed == first + count - 1:
            click.echo(f"up to seed {seed}: {dict(totals)}")
    raise SystemExit(bool(totals["failures"]))


if __name__ == "__main__":
    main()
