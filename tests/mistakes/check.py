"""check.py <g++, clang or nvcc> <compiler> <option>...

Fails unless cases.cpp compiles, and each of its mistakes gives a single error with the words that it expects.
Where clang cannot be kept from a second error, `clang adds:` names it. heddle's warnings count as errors.
nvcc is slow, so it tries only the cases with an `nvcc error:`.
"""
import pathlib
import re
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
kind, *compiler = sys.argv[1:]
compiler += ["-isystem", HERE.parent.parent / "include", "-DHEDDLE_NO_CPU_DISPATCH"]  # as an installed heddle is
compiler += {"g++": ["-Werror=deprecated-declarations"], "clang": ["-Werror=deprecated-declarations", "-Werror=dangling"],
             "nvcc": []}[kind]


def errors_in(text, *options):
    """Compiles `text`. Gives what each error says, and all that the compiler printed."""
    source = work / "case.cpp"
    source.write_text(text)
    run = subprocess.run([*compiler, *options, source], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                         check=False)
    lines = run.stdout.splitlines()
    errors = [line for line in lines if re.search(r"^\S+ (fatal )?error( #\S+)?:", line)]
    return errors or ([f"exit status {run.returncode}"] if run.returncode else []), run.stdout


def passes(name, expected, text, *options):
    errors, output = errors_in(text, *options)
    good = len(errors) == len(expected) and all(
        any(words in error for words in choices.split("|")) for error, choices in zip(errors, expected))
    print(name, "is as expected" if good else f"should give the errors {expected}, but gives:\n{output}")
    return good


with tempfile.TemporaryDirectory() as folder:
    work = pathlib.Path(folder)
    prelude = work / "prelude.hpp"
    prelude.write_text((HERE / "prelude.hpp").read_text().replace("#pragma once", ""))
    if kind == "nvcc":
        compiler += ["-x", "cu", "-ptx", "-o", work / "case.ptx"]
    else:
        precompiled = f"{prelude}.{'gch' if kind == 'g++' else 'pch'}"
        early = ["-fpch-instantiate-templates"] if kind == "clang" else []
        subprocess.run([*compiler, "-std=c++20", *early, "-x", "c++-header", prelude, "-o", precompiled], check=True)
        compiler += ["-fsyntax-only"]
    options = ["-std=c++20", "-include", prelude]

    cases = (HERE / "cases.cpp").read_text().split("\n\n")[1:]
    expectation = re.compile("// nvcc error: (.*)" if kind == "nvcc" else f"// (?:error|{re.escape(kind)} adds): (.*)")
    results = [passes("the corrected file", [], "\n".join(cases), *options)]
    for case in cases:
        if expected := expectation.findall(case):
            name = re.findall(r"^\w+ (\w+)\(", case, re.MULTILINE)[-1]
            results.append(passes(name, expected, re.sub(r".*\n *// wrong: ", "", case), *options))
    if kind != "nvcc":
        results.append(passes("C++17", ["compile with -std=c++20"], prelude.read_text(), "-std=c++17"))
        results.append(passes("host_header_alone", ["must include <heddle/heddle.hpp>"],
                              (HERE / "host_header_alone.cpp").read_text(), "-std=c++20"))
    sys.exit(0 if len(results) > 2 and all(results) else 1)
