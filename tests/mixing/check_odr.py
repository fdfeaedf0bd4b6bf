"""Checks that the linker may keep any one of the definitions that several objects share.

usage: check_odr.py OBJECT...        (compiled with -O0 -ffunction-sections)

Two compilers never make the same instructions, so this compares what matters: a shared function must lead, through any
chain of calls, to the same back ends in every object that defines it, and a shared variable must have one size.
"""
import re
import subprocess
import sys
from collections import defaultdict

# As they are spelt in mangled names: the namespaces of the GPU back ends, and the vendors' own functions.
BACK_ENDS = re.compile(r"3gpu|4cuda|3hip|^_*(?:cuda|hip)[A-Z]")


def lines(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def function_of(section):
    return re.sub(r"^\.text\.(unlikely\.|startup\.)?", "", section)


def back_ends_reached(path):
    callers = defaultdict(set)
    for line in lines("objdump", "-r", path):
        if header := re.match(r"RELOCATION RECORDS FOR \[(.*)\]", line):
            section = header[1]
        elif (record := re.match(r"[0-9a-f]+ +R_\w+ +([\w.$]+)", line)) and section.startswith(".text."):
            callers[function_of(record[1])].add(function_of(section))

    reached = defaultdict(set)
    work = [(symbol, name) for symbol in callers for name in BACK_ENDS.findall(symbol)]
    while work:
        symbol, name = work.pop()
        if name not in reached[symbol]:
            reached[symbol].add(name)
            work += [(caller, name) for caller in callers.get(symbol, ())]
    return reached


def main(*paths):
    definitions = defaultdict(dict)
    for path in paths:
        reached = back_ends_reached(path)
        for line in lines("nm", "--defined-only", "--portability", path):
            symbol, kind, _, *size = line.split()
            if kind in "WVu":
                definitions[symbol][path] = sorted(reached[symbol]) if kind == "W" else size

    shared = {symbol: by_object for symbol, by_object in definitions.items() if len(by_object) > 1}
    breaches = {symbol: d for symbol, d in shared.items() if len(set(map(tuple, d.values()))) > 1}
    for symbol, by_object in breaches.items():
        print("definitions differ:", *lines("c++filt", symbol), by_object)
    own = sum("6heddle" in symbol for symbol in shared)
    print(f"{len(shared)} shared definitions, {own} of which name heddle; {len(breaches)} differ")
    return 1 if breaches or not own else 0


sys.exit(main(*sys.argv[1:]))
