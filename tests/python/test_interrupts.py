import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# Trial 50 hangs until the file `go` exists, after writing its process id to `hanging`.
SCRIPT = """
    import os, signal, time
    import ludometer

    signal.signal(signal.SIGINT, signal.default_int_handler)

    def slow(trial):
        time.sleep(0.03)
        if trial == 50 and not os.path.exists("go"):
            with open("pid", "w") as file:
                file.write(str(os.getpid()))
            os.rename("pid", "hanging")
            time.sleep(600)
        return trial

    try:
        ludometer.simulate(slow, trials=60, jobs=1, timeout=900)
    except KeyboardInterrupt:
        open("go", "w").close()
        print(ludometer.simulate(slow, trials=60, jobs=1, timeout=900))
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.fixture
def hanging(write, folder):
    """The script, and the process id of its worker once that hangs."""
    command = [sys.executable, write("script.py", SCRIPT)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, start_new_session=True
    ) as script:
        wait_until((folder / "hanging").exists)
        yield script, int((folder / "hanging").read_text())
        script.kill()


# A terminal signals the whole group of processes, and some editors only Python itself.
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_leaves_no_process_and_keeps_finished_trials(hanging, send):
    script, worker = hanging
    send(script.pid, signal.SIGINT)
    printed = script.communicate(timeout=120)[0].decode()
    assert not is_running(worker)
    reused = int(printed.partition("reused ")[2].split()[0].rstrip(","))
    assert 40 <= reused < 50
    assert os.listdir(os.environ["TMPDIR"]) == []


def test_killing_python_ends_the_run(hanging):
    script, worker = hanging
    script.kill()
    wait_until(lambda: not is_running(worker))
