"""The command line. Only the window needs a display."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from workbench.cli.file_options import add_file_options
from workbench.cli.languages import CHOICES, choose_language
from workbench.cli.printing import method_list, method_settings
from workbench.core.errors import InputError
from workbench.core.messages import tr
from workbench.core.scheduler import use_scheduler
from workbench.workspace.demos.listing import demos

USAGE = """
  workbench [FILE] [FILE OPTIONS]
  workbench --demo NAME
  workbench methods [METHOD] [--json]
  workbench run METHOD [FILE] [NAME=VALUE ...] [FILE OPTIONS] [--json] [--save STUDY.wbp] [--report OUT.html] [--script OUT.py]
  workbench run augment FILE [NAME=VALUE ...] --export FOLDER
  workbench predict STUDY.wbp NEW_FILE -o OUT.csv [--run NAME] [FILE OPTIONS]"""  # noqa: E501


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    choose_language(arguments)
    parser = argparse.ArgumentParser("workbench", USAGE, tr("Open a table, pick a method, watch it fit."))
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help=tr("print JSON"))
    parser.add_argument("--language", choices=CHOICES, help=tr("the language of titles and messages"))
    parser.add_argument("--save", metavar="STUDY.wbp", type=Path, help=tr("add the run to this project"))
    parser.add_argument(
        "--without-missing-files", action="store_true", help=tr("save even if pictures or sounds are missing")
    )
    parser.add_argument("--report", metavar="OUT.html", type=Path, help=tr("write a report, as HTML or PDF"))
    parser.add_argument("--script", metavar="OUT.py", type=Path, help=tr("write a script that repeats the run"))
    parser.add_argument(
        "--export", metavar="FOLDER", type=Path, help=tr("with augment, write the set to this new folder")
    )
    parser.add_argument("-o", "--output", metavar="OUT.csv", type=Path, help=tr("where to write the predictions"))
    parser.add_argument("--run", metavar="NAME", help=tr("the run to predict with; by default the latest"))
    parser.add_argument("--scheduler", metavar="ADDRESS", help=tr("run folds on this Dask cluster"))
    parser.add_argument("--demo", metavar="NAME", choices=demos(), help=tr("open the window on a guided demo"))
    file_options = add_file_options(parser)
    options = parser.parse_intermixed_args(arguments)
    reading = {name: value for name in file_options if (value := getattr(options, name)) is not None}
    reading |= {name: dict(reading[name]) for name in ("kinds", "column_missing") if name in reading}
    try:
        use_scheduler(options.scheduler)
        match options.words:
            case ["methods"]:
                print(method_list(options.json))
            case ["methods", method]:
                print(method_settings(method, options.json))
            case ["run", method, *rest]:
                from workbench.cli.commands import run

                run(method, rest, reading, options)
            case ["predict", project, new] if options.output:
                from workbench.cli.commands import predict

                predict(project, Path(new), reading, options)
            case [_] if options.demo:
                parser.error(tr("a demo brings its own data, so give no file"))
            case [] | [_] if options.words not in (["run"], ["predict"]):
                from workbench.ui.launch import launch

                return launch(options.words[0] if options.words else None, reading, options.language, options.demo)
            case _:
                parser.error(tr("these arguments match none of the forms above"))
    except InputError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = None  # the reader has gone, so the final flush would fail too
    return 0
