"""heddle-heat as its user meets it. Usage: heat.py TEST PROGRAM MPIEXEC"""
import array
import math
import operator
import os
import pty
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

TEST, PROGRAM, MPIEXEC = sys.argv[1:]

# Open MPI as root, on too few cores, and with nothing but this machine's shared memory and loopback.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")} | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "HWLOC_COMPONENTS": "-gl,-opencl",  # the first would look for X displays
    "OMP_WAIT_POLICY": "passive",
    "LSAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks
}


def mpirun(*words, **environment):
    return subprocess.run([MPIEXEC, *map(str, words)], env=ENVIRONMENT | environment, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=120, check=False)


def solve(ranks, size, time, **environment):
    """The finished process, and its field."""
    run = mpirun("-n", ranks, PROGRAM, "--size", size, "--time", time, "--raw", "field", **environment)
    assert run.returncode == 0, run.stderr
    return run, array.array("d", Path("field").read_bytes())


def same_bits_on_any_ranks():
    # Rows that the ranks do not divide; then slabs of three rows, of two, of one and of none.
    for size, time, rank_counts in ("67x45", 0.01, (2, 4)), ("9x3", 0.1, (2, 4)):
        alone, expected = solve(1, size, time)
        assert min(expected) > 0 and " 0 steps" not in alone.stdout
        for ranks in rank_counts:
            run, field = solve(ranks, size, time)
            assert field.tobytes() == expected.tobytes() and run.stdout == alone.stdout, (size, ranks)


def diffuse(lines, spacing, time):
    """Each line after that time by its sine series, transposed. The program uses mirror images instead."""
    n = len(lines[0]) + 1
    sines = [[math.sin(math.pi * k * i / n) for i in range(1, n)] for k in range(1, n)]
    decays = [2 / n * math.exp(-((math.pi * k / (n * spacing)) ** 2) * time) for k in range(1, n)]

    def transform(line):
        return [sum(map(operator.mul, line, sine)) for sine in sines]

    return list(zip(*(transform(list(map(operator.mul, transform(line), decays))) for line in lines)))


def second_order():
    errors = []
    for columns, rows in (59, 39), (119, 79):
        size, time = f"{columns}x{rows}", 0.005  # a whole number of steps on both
        _, start = solve(1, size, 0)
        run, field = solve(2, size, time)
        exact = [start[i * columns : (i + 1) * columns] for i in range(rows)]
        for _ in "across", "down":
            exact = diffuse(exact, 1 / (rows + 1), time)
        errors.append(max(abs(a - b) for a, b in zip(field, sum(exact, ()), strict=True)))
        reported = float(run.stdout.split()[-1])
        assert math.isclose(reported, errors[-1], rel_tol=0.01), (reported, errors)
    order = math.log2(errors[0] / errors[1])
    print("errors", errors, "order", order)
    assert 1.9 < order < 2.1 and errors[1] < 1e-3 * max(field)


def picture():
    _, field = solve(2, "61x37", 0.001)
    data, chunks = Path("heat.png").read_bytes()[8:], {}
    while data:
        length, kind = struct.unpack_from(">I4s", data)
        chunks[kind] = chunks.get(kind, b"") + data[8 : 8 + length]
        data = data[12 + length :]
    assert struct.unpack_from(">IIBB", chunks[b"IHDR"]) == (61, 37, 8, 3)  # bytes that index a palette
    pixels = bytearray(zlib.decompress(chunks[b"IDAT"]))
    assert not any(pixels[::62])  # no row is filtered
    del pixels[::62]
    hottest = max(field)
    assert all(abs(pixel - 255 * u / hottest) < 0.501 for pixel, u in zip(pixels, field, strict=True))
    lumas = [0.3 * r + 0.59 * g + 0.11 * b for r, g, b in struct.iter_unpack("BBB", chunks[b"PLTE"])][::5]
    assert lumas == sorted(set(lumas)) and lumas[-1] - lumas[0] > 200


def progress():
    run, _ = solve(2, "39x39", 0.02)
    assert re.findall(r"^ *(\d+)%", run.stderr, re.MULTILINE) == [str(n) for n in range(10, 101, 10)], run.stderr
    assert "#" not in run.stderr

    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "--size", "9x9", "--time", "0.02"], env=ENVIRONMENT, stderr=terminal, check=True)
    shown = b""
    while b"100%" not in shown:
        shown += os.read(screen, 4096)
    assert shown.count(b"\r[") == 10 and b"#" * 50 in shown, shown


def cores():
    available = len(os.sched_getaffinity(0))
    for ranks in 2, 3:
        run, _ = solve(ranks, "8x8", 0, HEDDLE_DEVICE="cpu")
        threads = [int(n) for n in re.findall(r"compute units: (\d+)", run.stderr)]
        assert len(threads) == ranks and sum(threads) <= max(available, ranks), run.stderr


def errors():
    def expect(status, message, *arguments, on_rank_1=""):
        # The shell shows each rank's own status, which mpiexec would not.
        script = f'[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" = 1 ] && {on_rank_1 or ":"}; "$@"; echo status $?'
        run = mpirun("-n", 2, "sh", "-c", script, "sh", PROGRAM, "--size", "8x8", *arguments)
        assert run.stdout == f"status {status}\n" * 2 and run.stderr.count(message) == 1, (arguments, run)

    expect(2, 'unexpected argument "--fast"', "--fast")
    expect(2, '--size is "8x0", but must be', "--size", "8x0")
    expect(2, '--time is "nan", but must be', "--time", "nan")
    expect(2, "-o needs a value", "-o")
    expect(1, "absent/a.png: cannot write: No such file", "-o", "absent/a.png")
    expect(1, ".: cannot write: Is a directory", "--raw", ".")
    expect(1, "/dev/full: cannot write: No space left", "-o", "/dev/full")
    expect(1, "heddle-heat: rank 1: ", on_rank_1="export HEDDLE_DEVICE=abacus")
    assert not os.listdir()
    assert mpirun("-n", 2, PROGRAM, "--help").stdout.count("usage: ") == 1


if not PROGRAM or not os.path.exists(MPIEXEC):
    print("heddle-heat needs MPI, its mpiexec, and libpng")
    sys.exit(77)
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as session:
    ENVIRONMENT["TMPDIR"] = session  # two runs of mpiexec race to make and remove a shared one
    os.chdir(folder)
    globals()[TEST]()
