"""public_names.py <clang++> [--write]

Fails unless public_names.txt lists exactly the names that the headers offer: all in namespace heddle outside detail,
their public members, those of the classes that a kernel receives, the macros, the environment variables and the CMake
options. --write brings the list up to date.
"""
import collections
import difflib
import pathlib
import re
import subprocess
import sys

LIST = pathlib.Path(__file__).resolve().with_suffix(".txt")
ROOT = LIST.parent.parent.parent
INCLUDE = ROOT / "include"

# Users cannot name these classes of heddle::detail, but they call their members.
UNNAMED = {
    "item": "<item>",
    "item_group": "<item's group>",
    "item_sub_group": "<item's sub-group>",
    "item_root_group": "<item's root group>",
    "work_root_group": "<group's root group>",
    "work_group": "<group>",
    "work_sub_group": "<group's sub-group>",
    "loop_item": "<loop's item>",
    "position_in_range": "<loop's position>",
    "group_position": "<loop's group>",
    "lane_position": "<loop's sub-group>",
    "private_value": "<private memory>",
    "private_array": "<private memory>",
    "fixed_size": "<fixed>",
}
WRAPPERS = {"ClassTemplateDecl", "FunctionTemplateDecl", "VarTemplateDecl", "TypeAliasTemplateDecl"}
NAMED = {"NamespaceDecl", "CXXRecordDecl", "EnumDecl", "EnumConstantDecl", "FunctionDecl", "CXXMethodDecl",
         "CXXConversionDecl", "VarDecl", "FieldDecl", "TypeAliasDecl", "TypedefDecl", "ConceptDecl", "UsingDecl"}
# What clang prints between a declaration's place and its name.
DECLARATION = re.compile(r"0x\w+ .*?> \S+:\d+ (?:(?:used|referenced|friend_undeclared|constexpr|consteval|struct|class|union) )*"
                         r"(operator ?[^']*?(?= ')|[\w:]+)")
Node = collections.namedtuple("Node", "kind text children")


def syntax_tree(clang):
    headers = [*INCLUDE.glob("heddle/*.hpp"), *INCLUDE.glob("heddle/interop/*.hpp")]
    source = "".join(f'#include "{header}"\n' for header in headers if header.stem != "sycl")
    command = [clang, "-std=c++20", f"-I{INCLUDE}", "-fsyntax-only", "-fno-color-diagnostics", "-x", "c++", "-",
               "-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=heddle"]
    path = [Node("", "", [])]
    for line in subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines():
        if parts := re.match(r"([|` -]*)(\S+) ?(.*)", line):
            del path[len(parts[1]) // 2 + 1:]
            path.append(Node(parts[2], parts[3], []))
            path[-2].children.append(path[-1])
    return path[0]


def declarations(scope):
    """The name and node of each public declaration in `scope`, except those that only refuse a mistake."""
    public = not re.search(r" class \w+ definition", scope.text)
    for node in scope.children:
        if node.kind == "AccessSpecDecl":
            public = node.text.endswith("public")
        if node.kind == "FriendDecl" and node.children and "operator" in node.children[0].text:
            node = node.children[0]
        if node.kind == "UsingDecl" and f" {node.text.split('::')[-1]} definition" in scope.text:  # its constructors
            continue
        if node.kind in WRAPPERS:
            node = next((child for child in node.children if child.kind in NAMED), node)
        is_offered = public and node.kind in NAMED and " implicit " not in node.text and not refuses(node)
        if is_offered and (name := DECLARATION.match(node.text)):
            yield re.sub(r"^operator .*", "operator <conversion>", name[1]).split("::")[-1], node


def refuses(node):
    """Whether a function is deleted, or starts by reporting an error."""
    body = next((child for child in node.children if child.kind == "CompoundStmt"), None)
    start = str(body.children[:1]) if body else ""
    return " delete" in node.text or "'refuse_launch'" in start or "'never'" in start


def names_in(scope, prefix, hidden):
    for base in (node for node in scope.children if node.kind == "public"):
        for record in hidden.get(re.match(r"'(?:\w+::)*(\w+)", base.text)[1], []):
            yield from names_in(record, prefix, hidden)
    for name, node in declarations(scope):
        if name != "detail":
            yield prefix + name
            if node.kind in ("NamespaceDecl", "CXXRecordDecl", "EnumDecl"):
                yield from names_in(node, f"{prefix}{name}::", hidden)


def public_names(clang):
    blocks = [node for name, node in declarations(syntax_tree(clang)) if name == "heddle"]
    hidden = collections.defaultdict(list)
    scopes = [node for block in blocks for name, node in declarations(block) if name == "detail"]
    for scope in scopes:
        for name, node in declarations(scope):
            hidden[name].append(node)
            if name == "cpu":
                scopes.append(node)
    names = {name for block in blocks for name in names_in(block, "", hidden)}
    for name, label in UNNAMED.items():
        names.update(member for record in hidden[name] for member in names_in(record, f"{label}::", hidden))

    # These are read as text: the two headers need SYCL or C++23, and each compiler sees only some macros.
    for header in INCLUDE / "heddle/interop/sycl.hpp", INCLUDE / "heddle/interop/mdspan.hpp":
        names.update(re.findall(r"^(?:inline|constexpr) \S+ (\w+)\(", header.read_text(), re.MULTILINE))
    for header in INCLUDE.rglob("*.hpp"):
        names.update(re.findall(r"^#.*?\b(?:define|ifn?def|defined)[ (](HEDDLE_(?!DETAIL_)\w+)", header.read_text(),
                                re.MULTILINE))
    for source in *ROOT.glob("src/**/*.?pp"), *ROOT.glob("fronts/**/*.cpp"), *ROOT.glob("driver/**/*.py"):
        variables = re.findall(r'(?:getenv|environ\.get)\("(HEDDLE_\w+)', source.read_text())
        names.update(f"<environment>::{name}" for name in variables)
    for script in ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*.cmake"):  # those for work on heddle itself are indented
        options = re.findall(r"^(?:option\(|set\((?=.* CACHE ))(HEDDLE_\w+)", script.read_text(), re.MULTILINE)
        options += re.findall(r"^ *find_program\((HEDDLE_\w+)[^)]* DOC ", script.read_text(), re.MULTILINE)
        names.update(f"<cmake>::{name}" for name in options)
    return sorted(f"{name}\n" for name in names)


found = public_names(sys.argv[1])
if "--write" in sys.argv:
    LIST.write_text("".join(found))
elif changes := list(difflib.unified_diff(LIST.read_text().splitlines(True), found, LIST.name, "the headers", n=0)):
    sys.exit("".join(changes) + f"Move a new name into heddle::detail or, if it is meant, run {' '.join(sys.argv)} --write")
