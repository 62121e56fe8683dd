"""The worker process: a script that hosts SWI-Prolog through pyswip, and runs `rules/server.pl` in it."""

import os
import resource
import sys
import threading
import time
from contextlib import suppress

MEMORY_LIMIT = 4 << 30

_SERVE = """
    set_stream(user_input, encoding(utf8)), set_stream(user_output, encoding(utf8)), prompt(_, ''),
    set_stream(user_input, record_position(false)), set_stream(user_output, buffer(full)),
    read_term(user_input, Server, []), use_module(Server),
    writeln(user_output, '["ok",[]]'), flush_output(user_output),
    server:serve(user_input, user_output)
"""


def _leave_with(parent: int) -> None:
    """End this process once the parent has gone, even in the middle of a rule that never ends."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(0)


def main() -> None:
    threading.Thread(target=_leave_with, args=(int(sys.argv[1]),), daemon=True).start()
    with suppress(ValueError, OSError):  # A lower limit is in force, or the system has no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))

    from pyswip import Prolog  # Importing it starts Prolog and replaces sys.exit.

    list(Prolog.query(_SERVE, maxresult=1))
    os._exit(0)


if __name__ == "__main__":
    main()
