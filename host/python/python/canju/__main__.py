"""The `canju` command."""

import signal
import sys

from canju import _native


def main() -> int:
    # Python would keep Ctrl-C waiting until the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.argv[0] = "canju"
    sys.exit(main())
