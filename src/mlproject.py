"""What MLproject's entry points call: the command line, run in the folder of `mlflow run`'s caller.

It lies beside the package, so that the project's own source runs, installed or not.
"""

import argparse
import json
import os
import sys

from aridcast.cli import app
from aridcast.errors import InputError
from aridcast.study_files import parse_yaml

# Options that may be repeated or left out, which an MLproject command line cannot express.
OPTIONS = (
    *("data", "set", "rain-outlook", "minutes", "scale", "latitude", "calibration"),
    *("fit", "save-fit", "events", "decomposition"),
)


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--cwd", required=True)
    for option in OPTIONS:
        parser.add_argument(f"--{option}", dest=option, default="")
    parser.add_argument("--force", type=str.casefold, choices=("true", "false"))
    options, arguments = parser.parse_known_args()
    arguments += ["--force"] * (options.force == "true")
    os.chdir(options.cwd)
    try:
        for option in OPTIONS:
            entries = _entries(option, getattr(options, option))
            arguments += [f"--{option}={entry}" for entry in entries]
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    app(arguments, prog_name="aridcast")


def _entries(name: str, text: str) -> list[str]:
    """A YAML list, a mapping of settings, or one entry as it stands."""
    if not text.startswith(("[", "{")):
        return [text] if text else []
    parsed = parse_yaml(text, f"The parameter '{name}' (quote each entry that holds a list)")
    if isinstance(parsed, dict):
        return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in parsed.items()]
    return [str(entry) for entry in parsed]


if __name__ == "__main__":
    main()
