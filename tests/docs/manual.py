"""Reads README.md, CONTRIBUTING.md and docs/*.md, which are the only copy of their code.

Each fenced block is tested according to its language:

cpp      Compiled and run, unless it is the whole of a file in examples/. Its structs and HEDDLE_FN functions go to
         namespace scope. A page's other lines, and the body of a `main`, run in order in one scope that has a queue `q`.
         All that they print must be claimed, in order, by comments of the form `// prints 1 2 3`.
diff     Plants a bug in its page's code, which the checked build then runs with and without it.
report   What the checked build says of that bug. Any file and line will do, and `[...]` stands for any text.
profile  What HEDDLE_PROFILE prints for the page. The names and the numbers of calls must agree.
cmake    Each line must be in the project that tests/package builds.
console  Each `$ command` is run, and must print the lines under it or, if it fails, end its errors with them. `$ cat`
         of a new file makes it.
sh       Not run, as most build all of heddle. It must parse, and the targets, presets and files that it names must exist.
text     Not tested. Like `sh`, it may hold no C++.
"""
import re
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    text: str
    line: int


class Page:
    def __init__(self, root, path):
        self.root, self.path = root, path
        self.name = re.sub(r"\W", "_", path.stem.lower())
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCED.sub("", self.text)
        self.blocks = [Block(m[1], m[2], self.text.count("\n", 0, m.start(2)) + 1) for m in FENCED.finditer(self.text)]

    def __str__(self):
        return str(self.path.relative_to(self.root))

    def blocks_of(self, language):
        return [block for block in self.blocks if block.language == language]

    def snippets(self):
        examples = [path.read_text(encoding="utf-8") for path in self.root.glob("examples/*.cpp")]
        return [block for block in self.blocks_of("cpp") if block.text not in examples]


def pages(root):
    root = Path(root).resolve()
    return [Page(root, path) for path in [root / "README.md", root / "CONTRIBUTING.md", *sorted(root.glob("docs/*.md"))]]
