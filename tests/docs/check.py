"""check.py ROOT TEST [ARGUMENT...]: runs the function below that TEST names. Each yields its complaints."""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import manual

SKIPPED = 77
UNNAMED_TYPES = ["kernels.md", "collectives.md", "model.md"]  # the pages of items, groups and the like
SETTINGS = {"<environment>": ["host.md"], "<cmake>": ["installing.md", "hip.md", "sycl-backend.md"]}
TOP_FOLDERS = ("apps", "benchmarks", "driver", "examples", "fronts", "plugin", "src", "tests")
LINK = re.compile(r"\]\(([^)#]*)#?([^)]*)\)")


def run(command, **settings):
    """With no setting of heddle's but those given. Kernels lose the namespace that extract.py gave them."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HEDDLE_")}
    done = subprocess.run(command, env=environment | settings, capture_output=True, text=True, timeout=240, check=False)
    done.stderr = re.sub(r"page_\w+::", "", done.stderr)
    return done


def as_claimed(page, done):
    claims = " ".join(re.findall(r"// prints (.*)", "".join(block.text for block in page.snippets())))
    if not claims:
        yield f"{page}: its code claims no result"
    if done.returncode != 0 or done.stderr or "".join(done.stdout.split()) != "".join(claims.split()):
        yield f"{page} claims {claims}, but ended with {done.returncode} and printed\n{done.stdout}\n{done.stderr}"


def snippets(pages, program, backend):
    listed = subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()
    devices = [device for device in listed if device.split(":")[0] == backend]
    if not devices:
        print(f"there is no {backend} device")
        sys.exit(SKIPPED)
    for device in devices:
        for page in pages:
            if page.snippets():
                yield from as_claimed(page, run([program, page.name], HEDDLE_DEVICE=device))


def profiles(pages, program):
    def calls(text):
        return sorted(re.findall(r"% +(\d+) +[\d.]+ +(.*)", text))

    for page in pages:
        for profile in page.blocks_of("profile"):
            with tempfile.TemporaryDirectory() as folder:
                done = run([program, page.name], HEDDLE_DEVICE="cpu", HEDDLE_PROFILE=f"{folder}/trace.json")
            if not calls(profile.text) or calls(profile.text) != calls(done.stderr):
                yield f"{page}:{profile.line}: the profile is\n{done.stderr}"


def planted_bugs(pages, program):
    def placeless(text):
        return re.sub(r"\S+\.(cpp|md):\d+", "PLACE", text)

    for page in pages:
        for report in page.blocks_of("report"):
            yield from as_claimed(page, run([program, page.name]))
            done = run([program, page.name + "_planted"])
            pattern = ".*".join(map(re.escape, placeless(report.text).split("[...]")))
            if "threw: " not in done.stderr or not re.match(pattern, placeless(done.stderr), re.DOTALL):
                yield f"{page}:{report.line}: the report is\n{done.stderr}"


def blocks(pages):
    def lines(text):
        return [line for line in (line.split("#")[0].strip() for line in text.splitlines()) if line]

    built = lines((pages[0].root / "tests/package/outside/CMakeLists.txt").read_text(encoding="utf-8"))
    for page in pages:
        if "```" in page.prose or "~~~" in page.prose:
            yield f"{page}: a fence is not closed, or is of a kind that is not tested"
        if len(page.blocks_of("diff")) != len(page.blocks_of("report")):
            yield f"{page}: a planted bug and its report come together"
        for block in page.blocks:
            if block.language == "cmake":
                yield from (f"{page}:{block.line}: tests/package has no line {line}"
                            for line in lines(block.text) if line not in built)
            elif block.language in ("sh", "text", ""):
                if re.search(r"heddle::|\);$", block.text, re.MULTILINE):
                    yield f"{page}:{block.line}: this code needs its language, so that it is tested"
            elif block.language not in ("cpp", "diff", "report", "profile", "console"):
                yield f"{page}:{block.line}: no test takes a block of {block.language}"


def consoles(pages, programs):
    for page in pages:
        for block in page.blocks_of("console"):
            with tempfile.TemporaryDirectory() as folder:
                for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE):
                    if command.startswith("cat ") and not (file := Path(folder, command[4:])).exists():
                        file.write_text(shown)
                    done = run(["sh", "-c", f'cd "$0" && {command}', folder], PATH=f"{programs}:{os.defpath}")
                    if not (done.stdout == shown if done.returncode == 0 else shown and done.stderr.endswith(shown)):
                        yield f"{page}:{block.line}: {command} printed\n{done.stdout}{done.stderr}"


def commands(pages):
    """Shell blocks parse, and each target, preset, variable and file of heddle's that a page names exists."""
    root = pages[0].root

    def read(*patterns):
        return "".join(path.read_text(encoding="utf-8") for pattern in patterns for path in root.glob(pattern))

    cmake = read("CMakeLists.txt", "cmake/*", *(f"{top}/**/CMakeLists.txt" for top in TOP_FOLDERS))
    settings = re.findall(r"HEDDLE_\w+", cmake + read("tests/structure/public_names.txt", "tests/algorithms/*", ".ci/*",
                                                     "src/backend/gpu/*", "include/heddle/core/*"))
    programs = re.findall(r"(?:heddle_add_\w+|add_custom_target)\(([\w-]+)", cmake)
    presets = [preset["name"] for preset in json.loads(read("CMakePresets.json"))["configurePresets"]]
    makefile = read("Makefile")
    known = {  # the pattern of a name in a command, and whether it exists
        r"(?:--target |bin/)([\w-]+)": programs.__contains__,
        r"--preset (\w+)": presets.__contains__,
        r"\bmake (\w+)": lambda target: f"\n{target}:" in makefile,
        r"(?<![\w/.])(?:-I)?((?:apps|benchmarks|examples|tests|tools|\.ci)/[\w/.-]+)": lambda path: (root / path).exists(),
    }
    for page in pages:
        yield from (f"{page}: there is no {name}" for name in re.findall(r"(?:\b|-D)(HEDDLE_\w+)", page.text)
                    if name not in settings and name not in ("HEDDLE_DETAIL", "HEDDLE_URL"))
        for block in page.blocks_of("sh"):
            if (done := run(["sh", "-n", "-c", block.text])).returncode != 0:
                yield f"{page}:{block.line}: {done.stderr}"
            code = re.sub(r"#.*", "", block.text)
            wrong = [name for pattern, exists in known.items() for name in re.findall(pattern, code) if not exists(name)]
            variables = re.findall(r" ([A-Z_]+)=", " ".join(re.findall(r"\bmake .*", code)))
            wrong += [name for name in variables if f"{name})" not in makefile]
            yield from (f"{page}:{block.line}: there is no {name}" for name in wrong)


def links(pages):
    anchors = {page.path: [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                           for title in re.findall(r"^#+ (.*)", page.prose, re.MULTILINE)] for page in pages}
    reached = set()
    for page in pages:
        for file, anchor in LINK.findall(re.sub(r"`[^`]*`", "", page.prose)):
            if "://" not in file:
                target = (page.path.parent / file).resolve() if file else page.path
                if page is pages[0]:
                    reached.add(target)
                if not target.exists() or (anchor and anchor not in anchors.get(target, [])):
                    yield f"{page}: the link to {file}#{anchor} leads nowhere"
    yield from (f"{pages[0]} has no link to {page}" for page in pages[1:] if page.path not in reached)


def names(pages):
    """Each public name is in a row of the reference, and with its members on the page that the row leads to."""
    def spelled(text):
        code = " ".join(re.findall(r"`([^`]*)`", text))
        return set(re.findall(r"\w+", code) + re.findall(r"concepts::\w+", code))

    root = pages[0].root
    described = {page.path.name: spelled(page.prose) for page in pages}
    homes = {}
    tables = (root / "docs/reference.md").read_text(encoding="utf-8").split("\n## Members")[0]
    for row in re.findall(r"^\|.*`.*", tables, re.MULTILINE):
        homes |= {name: [LINK.search(row)[1]] for name in re.findall(r"`([^`]*)`", row)}
    for name in (root / "tests/structure/public_names.txt").read_text(encoding="utf-8").splitlines():
        if re.search(r"\boperator\b|^concepts$", name):
            continue
        parts = [name] if name.startswith("concepts::") else name.split("::")
        files = SETTINGS.get(parts[0], UNNAMED_TYPES) if name.startswith("<") else homes.get(parts[0])
        if not files:
            yield f"docs/reference.md lacks {name}"
        elif not any(parts[-1] in described[file] for file in files):
            yield f"{name} is not described in {' or '.join(files)}"


def main(root, test, *arguments):
    complaints = list(globals()[test](manual.pages(root), *arguments))
    sys.exit("\n".join(complaints) or None)


main(*sys.argv[1:])
