"""The `textsweep` command. Each subcommand is a module with a `run`, imported only when it is called."""

import os
import sys
from importlib import import_module

from textsweep.cli.parser import parser
from textsweep.compute.startup import own_process
from textsweep.errors import InputError


def main() -> int:
    arguments = parser().parse_args()
    own_process()
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        code = import_module(f"textsweep.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
        return code or 0
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # or Python's own last flush would complain
    except InputError as error:
        print(f"textsweep: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"textsweep: {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
