"""The command's arguments and help."""

from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import Any

from textsweep.version import __version__

DRIFT_EXIT_CODE = 3

_EXAMPLES = {
    "init": [
        "textsweep init tickets.csv --text body --label queue && snakemake --cores 4",
        "textsweep init sms.tsv --columns label,text --text text --label label",
        "textsweep init",
    ],
    "predict": [
        'textsweep predict results/news/model.npz --text "Fed raises rates"',
        "textsweep predict results/tickets/model.npz new.csv --id ticket_no --threshold 0.8 --output routed.csv",
        "tail -f lines.txt | textsweep predict results/news/model.npz --top-k 3 --format jsonl",
    ],
    "evaluate": ["textsweep evaluate results/tickets/model.npz last_week.csv"],
    "compare": ["textsweep compare deployed.npz results/tickets/model.npz last_week.csv"],
    "drift": ["textsweep drift results/tickets/model.npz today.csv"],
    "explain": ['textsweep explain results/news/model.npz --text "Fed raises rates"'],
}


class _Once(Action):
    """The default action of an option: argparse's own would drop the first of two values in silence."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: Any, option: str | None = None
    ) -> None:
        given = vars(namespace).setdefault("given", set())
        if option and self.dest in given:
            parser.error(f"{option} is given twice, but takes one value. Remove one.")
        given.add(self.dest)
        setattr(namespace, self.dest, value)


def _examples(lines: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  {line}" for line in lines)


def _add_form(command: ArgumentParser) -> None:
    group = command.add_argument_group("what FILE does not say about itself")
    group.add_argument(
        "--columns", metavar="A,B", nargs="+", action="extend", help="its columns, if it has no header"
    )
    group.add_argument("--encoding", help="such as cp1252 (default: by its byte-order mark, or utf-8)")
    group.add_argument("--delimiter", help="one character, or tab (default: the one that gives the columns)")
    group.add_argument("--quote", help="one character, or none")
    group.add_argument("--sheet", help="the sheet of a workbook")
    group.add_argument("--member", help="the file or folder inside an archive")


def _add_labels(command: ArgumentParser, default: str) -> None:
    command.add_argument(
        "--label",
        metavar="COLUMN",
        action="append",
        help=f"repeat it for columns of 0 and 1 (default: {default})",
    )
    command.add_argument(
        "--label-separator", metavar="TEXT", help="splits a cell into labels; none keeps it whole"
    )


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="textsweep",
        description="Sets up a project for `snakemake --cores 4`, and puts its models to work.",
        epilog=_examples([lines[0] for lines in _EXAMPLES.values()])
        + f"\n\nexit codes: 0 done, 1 bad input, 2 bad arguments, {DRIFT_EXIT_CODE} the data has drifted",
        formatter_class=RawDescriptionHelpFormatter,
    )
    root.add_argument("--version", action="version", version=f"textsweep {__version__}")
    commands = root.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> ArgumentParser:
        own = commands.add_parser(
            name,
            help=purpose,
            description=purpose,
            epilog=_examples(_EXAMPLES[name]),
            formatter_class=RawDescriptionHelpFormatter,
        )
        own.register("action", None, _Once)
        if name not in ("init", "compare"):
            own.add_argument("model", metavar="MODEL", help="a model.npz")
        return own

    init = command("init", "make the current folder a project")
    init.add_argument(
        "files", metavar="FILE", nargs="*", help="labelled text (default: the example data sets)"
    )
    init.add_argument(
        "--text",
        metavar="COLUMN",
        nargs="+",
        action="extend",
        help="one or more (default: the one that there is)",
    )
    _add_labels(init, "the one that there is")
    init.add_argument("--none-label", metavar="LABEL", help='the label that means "none of these"')
    init.add_argument("--weight", metavar="COLUMN", help="how much each row counts in training")
    init.add_argument(
        "--group", metavar="COLUMN", help="rows that share its value stay on one side of the split"
    )
    init.add_argument("--order", metavar="COLUMN", help="a date or a number: test on the latest rows")
    init.add_argument(
        "--date-format", metavar="FORMAT", help="for --order, where dates are ambiguous: %%d/%%m/%%Y"
    )
    init.add_argument("--test", metavar="FILE", action="append", help="your own test rows, in the same form")
    init.add_argument(
        "--effort",
        choices=["fast", "better", "best"],
        help="better and best use a pretrained encoder (default: fast)",
    )
    init.add_argument("--language", help="a spaCy code such as de (default: en)")
    _add_form(init)

    predict = command("predict", "label each row of FILE, each line of standard input, or one text")
    predict.add_argument("files", metavar="FILE", nargs="*")
    predict.add_argument(
        "--text", action="append", help="a text; with FILE, its column (default: as in training)"
    )
    predict.add_argument("--id", metavar="COLUMN", help="carry this column over")
    predict.add_argument("--top-k", "--top", "-k", metavar="K", type=int, help="give the K likeliest labels")
    predict.add_argument(
        "--threshold",
        metavar="P",
        type=float,
        help="abstain below this probability (default: the model's operating point)",
    )
    predict.add_argument(
        "--format", choices=["tsv", "csv", "jsonl"], help="(default: by the output's ending, or tsv)"
    )
    predict.add_argument(
        "--output", "-o", metavar="PATH", help="write a file that is safe to open in a spreadsheet"
    )
    _add_form(predict)

    evaluate = command("evaluate", "print a model's metrics on a labelled file, as JSON")
    evaluate.add_argument("--beta", type=float, help="also give the F-beta score")
    compare = command(
        "compare", "say whether NEW is better than OLD, on the rows of FILE that neither has learned"
    )
    compare.add_argument("old", metavar="OLD", help="a model.npz")
    compare.add_argument("new", metavar="NEW", help="a model.npz")
    drift = command(
        "drift", f"say whether unlabelled texts look like held-out rows; exit with {DRIFT_EXIT_CODE} if not"
    )
    for own in evaluate, compare, drift:
        own.add_argument("files", metavar="FILE", nargs="+")
        own.add_argument(
            "--text", metavar="COLUMN", nargs="+", action="extend", help="(default: as in training)"
        )
        if own is not drift:
            _add_labels(own, "as in training")
        if own is not evaluate:
            own.add_argument("--json", action="store_true", help="print all figures, for a program")
        _add_form(own)

    explain = command("explain", "print each feature's share of a text's score")
    explain.add_argument("--text", required=True)
    explain.add_argument("--label", help="the class whose score to explain (default: the likeliest)")
    explain.add_argument(
        "--top-k", "--top", "-k", metavar="K", type=int, default=20, help="features to list (default: 20)"
    )
    return root
