#!/usr/bin/env python3
"""random_kernels.py FIRST_SEED COUNT COMMAND...: compares widened kernels with the same on fibers.

COMMAND compiles and links a heddle program with the plug-in. A kernel depends on its seed alone, has no race and no
undefined arithmetic, and runs on fibers under HEDDLE_CPU_ISA=baseline. A program that fails is kept.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

KERNELS_PER_PROGRAM = 25
VARIABLES = ["v0", "v1", "v2", "v3"]
SHAPES = [(1,), (7,), (32,), (48,), (64,), (100,), (128,), (256,), (16, 16), (4, 32), (8, 8), (3, 5), (5, 24), (64, 1),
          (2, 2, 32), (4, 4, 4), (2, 3, 16)]


class Kernel:
    """`level` says who runs a statement together: the group, a sub-group, or nobody in particular."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.seed = seed
        self.shape = self.pick(SHAPES)
        self.own_cell = self.pick(["g", "b * n + n - 1 - l", "b * n + (l + m.zeros[g] + 5) % n", "g + m.zeros[b]"])
        self.names = 0
        self.counters = []  # of the loops around

    def fresh(self):
        self.names += 1
        return f"t{self.names}"

    def small(self):
        return self.pick([1, 2, 3, 5, 8, 16, 31, 32, 33, 64])

    def uniform(self):
        """The same in all items, though the compiler cannot always tell."""
        return self.pick(["u", "b", "n", f"{self.small()}U", "m.in[b]", "(m.zeros[g] + b)"])

    def index(self):
        c, k = self.small(), self.pick(self.counters + ["b"])
        return self.pick([
            f"g + {c}", f"l * {self.pick([2, 3, 4, 7])} + {c}", "4000 - g", f"l ^ {c}", f"(g + {c}) & 63", f"l / {c}",
            f"std::min(g + {c}, 70U)", f"{self.pick(VARIABLES)} % input_size", f"y * 40 + x + {k} % 64 * 32",
            f"static_cast<int>(g) - {c} + 100", f"(g + u) % (n + {c})", f"x * 33 + y + {k} % 8", f"l / 16 * 50 + l % 16 + {c}", f"(l | {c}) + z",
            f"static_cast<std::uint8_t>(g + {c})", f"item.get_global_id(0) + {c}"])

    def value(self, depth=2):
        if depth == 0:
            return self.pick(VARIABLES * 2 + self.counters + ["l", "g", "x", "y", "lane", self.uniform()])
        a, b, c = self.value(depth - 1), self.value(self.random.randrange(depth)), self.small()
        return self.pick([
            f"({a} {self.pick('+-*^|&')} {b})", f"({a} + {b})", f"({a} >> {c % 32})", f"({a} << ({b} & 31))",
            f"({a} {self.pick('/%')} ({b} | 1))", f"({a} / {c})", f"std::max<u32>({a}, {b})",
            f"static_cast<u32>(static_cast<int>({a}) {self.pick('/%')} static_cast<int>({b} % 99 + 1))",
            f"static_cast<u32>(u64{{{a}}} * {self.pick([1, 4099])} / ({b} | 1))", f"({self.condition(depth - 1)} ? {a} : {b})",
            f"m.in[{self.index()}]", f"m.in[{self.index()}]", f"u32{{m.bytes[{self.index()}]}}", f"own[{a} % 6]",
            f"m.triples[{self.index()}].b", f"(l >= {c} ? m.in[l - {c}] : {a})", f"bits(std::sqrt(tenths({a})))",
            f"static_cast<u32>(static_cast<long>(static_cast<int>(g + 0x7fffffe{c % 16:x}U)) >> 7)",
            f"static_cast<u32>(heddle::popcount({a}))", f"collatz({a}, {b} % 3)"])

    def condition(self, depth=1):
        a, c = self.value(depth), self.small()
        return self.pick([f"{a} % {self.pick([2, 3, 16])} == 0", f"{a} < {self.value(depth)}", f"l < {c}", f"l > {c}", "l == 0",
                          f"l < {self.uniform()} % 70", f"x != {c}", f"{self.uniform()} % 2 == 0"])

    def block(self, level, depth, in_loop=False):
        return " ".join(self.statement(level, depth, in_loop) for _ in range(self.random.randint(1, 3)))

    def loop(self, level, depth, start, end, step="1"):
        k = self.fresh()
        self.counters.append(k)
        body = self.block(level, depth - 1, in_loop=level == "item")
        self.counters.pop()
        return f"for (u32 {k} = {start}, {k}_end = {end}; {k} < {k}_end; {k} += {step}) {{ {body} }}"

    def statement(self, level, depth, in_loop):
        kinds = [self.plain] * 4 + [self.over_fields] + [self.branching] * (3 if depth else 0)
        kinds += [self.over_lanes] * (2 if level != "item" and self.seed % 3 != 0 else 0)
        kinds += [self.over_group] * (3 if level == "group" and self.seed % 5 != 0 else 0)
        return self.pick(kinds)(level, depth, in_loop)

    def plain(self, level, depth, in_loop):
        v, e, t = self.pick(VARIABLES), self.value(), self.fresh()
        counter = self.pick(["0", "l % 4", f"{v} % 4"])
        return self.pick([
            f"{v} = {e};", f"{v} += {e};", f"{v} ^= {e};", f"own[{self.value(1)} % 6] = {e};",
            f"m.out[g * outputs_per_item + 4] += {e};", f"m.packed[b * n + n - 1 - l] ^= {e};" if self.seed % 2 else f"{v} -= {e};",
            f"{{ const triple {t} = m.triples[{self.index()}]; {v} += {t}.a ^ {t}.b ^ bits({t}.c); }}",
            f"m.records[g] = triple{{{e}, {v}, tenths({v})}};",
            f"heddle::atomic_ref{{m.counters[{counter}]}}.fetch_add({e});",
            f"heddle::atomic_ref{{m.counters[4 + {counter}]}}.fetch_max({e});",
            "heddle::atomic_ref{m.counters[8]}.fetch_add(heddle::atomic_ref{m.counters[9]}.fetch_add(3));",
            f"in_group<u32>{{shared->counters[{counter}]}}.fetch_add({e});",
            f"if ({self.condition()}) {self.pick(['break', 'continue'])};" if in_loop else f"{v} *= 3;",
            f"({self.condition()} ? &m.out[g * outputs_per_item + 6] : &m.records[g].a)[{self.value(1)} % 2] += {e};",
            f"{v} += ({self.condition()} ? m.in.data() : &m.triples[5].a)[{self.index()}];",
            f"static_cast<void>(*static_cast<const volatile u32*>(&m.in[{self.index()}]));",
            f"{{ float {t} = tenths({v}); if ({self.condition()}) {t} = 1 / ({t} + 2) / ({t} + 1); {v} += bits({t}); }}",
            f"HEDDLE_ASSERT(item, m.zeros[g] == 0 || {v} == 1);"])

    def over_fields(self, level, depth, in_loop):
        """Accesses at constant distances from each other."""
        v, t = self.pick(VARIABLES), self.fresh()
        word, count = self.pick([("word8", 8), ("word16", 6), ("word32", 6), ("word32", 4), ("word64", 3)])
        fields = self.pick([range(count), range(count), [self.random.randrange(count) for _ in range(5)]])
        cell, row = f"reinterpret_cast<{word}*>(&m.cells[{self.own_cell}])", f"({self.index()}) % 4000"
        steps = [self.pick([f"{t}[{k}] = {v} + {k};", f"{t}[{k}] += {v};", f"{v} = {v} * 3 + {t}[{k}];",
                            f"{v} ^= reinterpret_cast<word32*>({t})[{k % 6}];"]) for k in fields]
        source = f"const auto* {t} = reinterpret_cast<const {word}*>(m.in.data())"
        start = self.pick([row, f"l * {count}", "l * 12", "l * (b + 9)", f"{v} % 999 * 4"])
        return "{ " + self.pick([
            f"auto* {t} = {cell}; " + " ".join(steps),
            f"auto* {t} = {cell}; " + " ".join(f"{t}[{k}] = {v} + {k};" for k in fields),
            f"auto* {t} = {cell}; for (int k = 0, end = {self.value(1)} % {count + 1}; k < end; ++k) {t}[k] = {v} + k;",
            f"{source} + {start}; " + " ".join(f"{v} = {v} * 3 + {t}[{k}];" for k in fields),
            f"{source}; const int at = {start}; " + " ".join(f"{v} = {v} * 3 + {t}[at + {k}];" for k in fields),
            f"{source}; for (int k = 0, at = {start}, end = {self.value(1)} % 14; k < end; ++k) {v} = {v} * 3 + {t}[at + k];",
        ]) + " }"

    def branching(self, level, depth, in_loop):
        def arm():
            return self.block("item", depth - 1, in_loop)

        def lanes_arm():
            return self.block("sub_group", depth - 1)

        v, t = self.pick(VARIABLES), self.fresh()
        kinds = [
            lambda: f"if ({self.condition()}) {{ {arm()} }}",
            lambda: f"if ({self.condition()}) {{ {arm()} }} else {{ {arm()} }}",
            lambda: f"switch ({self.value(1)} % 5) {{ case 0: {v} += 1; [[fallthrough]]; case 1: {{ {self.block('item', 0)} }} break;"
                    f" case 3: {v} ^= 9; break; default: {{ {self.block('item', 0)} }} }}",
            lambda: self.loop("item", depth, "0", f"{self.value(1)} % 5"),
            lambda: self.loop("item", depth, "l", f"{self.uniform()} % 300", "n + 20"),
            lambda: f"{{ u32 {t} = {v} % 4; if ({self.condition()}) goto {t}_in; {t}_top: {v} += {self.value(1)};"
                    f" {t}_in: {v} ^= {t}; if ({t}-- > 0) goto {t}_top; }}"]
        if level != "item":
            kinds += [lambda: f"if (sg.get_group_linear_id() % 2 == 0) {{ {lanes_arm()} }}",
                      lambda: self.loop(level, depth, "0", f"{self.uniform()} % 4"),
                      lambda: self.loop(level, depth, "0", "2"),
                      lambda: f"if ({self.uniform()} % 2 == 0) {{ {self.block(level, depth - 1)} }}"
                              f" else {{ {self.block(level, depth - 1)} }}"]
        return self.pick(kinds)()

    def collective(self, team):
        e = self.value(1)
        return self.pick([
            f"heddle::reduce_over_group({team}, {e}, heddle::{self.pick(['plus', 'maximum', 'bit_xor'])}<>{{}})",
            f"bits(heddle::reduce_over_group({team}, tenths({e}), heddle::plus<>{{}}))",
            f"bits(heddle::{self.pick(['in', 'ex'])}clusive_scan_over_group({team}, tenths({e}), heddle::plus<>{{}}))",
            f"heddle::exclusive_scan_over_group({team}, {e}, heddle::plus<>{{}})", f"heddle::group_broadcast({team}, {e})",
            f"heddle::count_of_group({team}, {self.condition()})"])

    def over_lanes(self, level, depth, in_loop):
        v, e, t = self.pick(VARIABLES), self.value(1), self.fresh()
        distance = self.pick([f"{self.small() % 8}U", "u % 4"])
        return self.pick([
            f"{v} += {self.collective('sg')};", f"{v} ^= heddle::select_from_group(sg, {e}, {self.value(1)});",
            f"{v} += heddle::{self.pick(['shift_group_left', 'shift_group_right', 'permute_group_by_xor'])}(sg, {e}, {distance});",
            f"{v} += static_cast<u32>(heddle::group_ballot(sg, {self.condition()}).bits() % 1000003);",
            (f"{{ const bool {t} = {self.condition()}; const auto {t}_lanes = heddle::group_ballot(sg, {t});"
            f" if ({t}) {v} += {self.collective(f'sg.subset({t}_lanes)')}; }}"),
            f"{v} ^= 5;" if self.seed % 2 else
            f"{{ const bool {t} = {self.condition()}; const auto {t}_lanes = heddle::group_ballot(sg, {t});"
            f" if ({t}) m.packed[g - lane + {t}_lanes.below(lane).count()] = {e}; heddle::group_barrier(sg); }}"])

    def over_group(self, level, depth, in_loop):
        v, barrier = self.pick(VARIABLES), "heddle::group_barrier(group);"
        return self.pick([
            barrier, f"{v} += {self.collective('group')};",
            (f"{barrier} for (u32 k = 0; k < {self.uniform()} % 9; ++k) for (u32 j = 0; j < b + 1; ++j)"
             f" {v} += m.in[{self.pick(['x * 17 + y', 'l / 16 * 50 + l % 16'])} + 9 * k + 3 * j]; {barrier}"), f"u = u * 3 + {self.uniform()};",
            f"{v} ^= rotate_through(item, shared, {self.value(1)}, {self.uniform()} % 64);",
            f"shared->words[l] = {self.value()}; {barrier} {v} += shared->words[({self.index()}) % n]; {barrier}",
            (f"shared->words[l] = {v}; {barrier} for (u32 half = 32; half > 0; half /= 2) {{"
            f" if (l < half && l + half < n) shared->words[l] += shared->words[l + half]; {barrier} }}"
            f" {v} += shared->words[0]; {barrier}"),
            f"if ({self.uniform()} % 7 == 0) return;"])

    def source(self):
        n = len(self.shape)
        ids = ", ".join(f"{name} = {f'item.get_local_id({n - 1 - k})' if k < n else 0}" for k, name in enumerate("xyz"))
        barrier = "heddle::group_barrier(group);"
        body = "\n    ".join(self.statement("group", 2, False) for _ in range(self.random.randint(2, 6)))
        return f"""
struct kernel_{self.seed} {{
  HEDDLE_FN void operator()(auto item, memory m, tile* shared) const {{
    const auto group = item.get_group();
    const auto sg = item.get_sub_group();
    const u32 l = item.get_local_linear_id(), n = group.get_local_linear_range(), b = group.get_group_linear_id();
    const u32 g = b * n + l, lane = sg.get_local_linear_id(), {ids};
    u32 u = m.in[b + 9], v0 = l, v1 = m.in[g], v2 = u, v3 = 7, own[{self.pick([6, 6, 40])}] = {{1, 2, g}};
    if (l == 0) std::fill_n(shared->counters, 4, 0);
    {barrier}
    {body}
    {barrier}
    m.out[g * outputs_per_item + 5] = shared->counters[l % 4];
    if ({self.condition()}) return;
    u32* const results = &m.out[g * outputs_per_item];
    results[0] = v0, results[1] = v1, results[2] = v2, results[3] = v3;
  }}
}};
"""

    def launch(self):
        extents = ", ".join(map(str, self.shape))
        count = ", ".join(["groups"] + ["1"] * (len(self.shape) - 1))
        size = self.pick([f"heddle::fixed<{extents}>", f"heddle::range{{{extents}}}"])
        width = self.pick([4, 8, 16, 32, 32, 32, 64])
        return (f'  run(q, "kernel_{self.seed}", heddle::grid{{heddle::range{{{count}}}, {size}, '
                f"heddle::sub_group_size<{width}>}}, kernel_{self.seed}{{}});\n")


def program(seeds):
    kernels = [Kernel(seed) for seed in seeds]
    return ('#include <algorithm>\n#include <cmath>\n#include "random_kernel.hpp"\nusing namespace test;\n'
            + "".join(kernel.source() for kernel in kernels)
            + "\nint main() {\n  heddle::queue q{heddle::device::find(\"cpu\")};\n"
            + "".join(kernel.launch() for kernel in kernels) + "}\n")


def check(seeds, command):
    """Gives what went wrong, or nothing."""
    folder = Path(tempfile.mkdtemp(prefix=f"heddle-random-{seeds[0]}-"))
    source, binary = folder / "kernels.cpp", folder / "kernels"
    source.write_text(program(seeds))
    built = subprocess.run([command[0], source, *command[1:], "-w", "-Rpass-missed=heddle", f"-I{Path(__file__).parent}",
                            "-o", binary], capture_output=True, text=True, check=False)
    faults = [line for line in built.stderr.splitlines() if "runs on fibers" in line]
    if built.returncode != 0:
        return f"{source} does not compile:\n{built.stderr[-3000:]}"

    def digests(isa):
        ran = subprocess.run([binary], env={**os.environ, "HEDDLE_CPU_ISA": isa}, capture_output=True, text=True,
                             timeout=100, check=False)
        return ran.stdout.splitlines() + ([f"status {ran.returncode}: {ran.stderr}"] if ran.returncode else [])

    expected = digests("baseline")
    if len(expected) != len(seeds) or expected[-1].startswith("status"):
        faults.append(f"on fibers: {expected[-2:]}")
    for isa in ("avx2", "avx512"):
        faults += [f"{isa}: {line}" for line in digests(isa) if line not in expected]
    if faults:
        return f"{source}:\n" + "\n".join(faults)
    source.unlink(), binary.unlink(), folder.rmdir()
    return None


def main():
    first, count, command = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    failures = 0
    for start in range(first, first + count, KERNELS_PER_PROGRAM):
        seeds = range(start, min(start + KERNELS_PER_PROGRAM, first + count))
        fault = check(seeds, command)
        failures += fault is not None
        print(fault or f"kernels {seeds[0]} to {seeds[-1]} agree", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
