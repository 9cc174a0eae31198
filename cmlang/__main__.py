"""The entry point of `cmlang` and of `python -m cmlang`."""

import gc
import sys


def main() -> int:
    # Imports and large models make many small objects, which the collector would scan again and
    # again, and once more at exit.
    gc.set_threshold(200_000, 20, 50)
    from cmlang.frontends import cli

    status = cli.main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
