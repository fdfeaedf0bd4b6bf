"""test_settings.py PROGRAM: what a checked process prints, writes and exits with. PROGRAM is known_reports.cpp.

HEDDLE_SARIF_SCHEMA may name OASIS's sarif-schema-2.1.0.json. Without it, or without jsonschema, that test is skipped.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
SOURCE = Path(__file__).with_name("known_reports.cpp")


def line_of(mark):
    return next(n for n, text in enumerate(SOURCE.read_text("utf-8").splitlines(), 1) if text.endswith("// " + mark))


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *bugs, settings="", rules=None):
        if rules is not None:
            (self.folder / "known.txt").write_bytes(rules if isinstance(rules, bytes) else rules.encode())
            settings = "suppress=known.txt," + settings
        return subprocess.run([PROGRAM, *bugs], cwd=self.folder, env={**os.environ, "HEDDLE_CHECK": settings},
                              capture_output=True, encoding="utf-8", timeout=120, check=False)


class Suppressions(Case):
    def test_the_printed_line_hides_its_report_and_no_other(self):
        rules = "\n".join(re.findall("To suppress: (.*)", self.run_program("meant", "flag", "overrun").stderr))
        done = self.run_program("meant", "flag", "overrun", rules=rules)
        self.assertEqual(done.stdout.split(), ["passed"] * 3)
        self.assertEqual((done.stderr, done.returncode), ("heddle check summary: 0 reports, 3 suppressed\n", 0))

        done = self.run_program("new", rules=rules)
        self.assertEqual(done.stdout, "threw\n")
        self.assertIn(f"known_reports.cpp:{line_of('new')}\n", done.stderr)
        self.assertIn("1 report, 1 suppressed\n  matched nothing: known.txt:2: same-value", done.stderr)

    def test_patterns(self):
        for rule in ["data-race merge", "data-race link", "data-race known_reports.cpp", "data-race check/known_*",
                     f"data-race known_reports.cpp:{line_of('meant')}", "* mer?e", "data-race link & merge"]:
            self.assertEqual(self.run_program("meant", rules=rule).stdout, "passed\n", rule)
        for rule in ["same-value merge", "data-race erge", "data-race reports.cpp", "data-race known_reports.cpp:1",
                     "data-race main", "data-race link & set_flag", "# data-race merge"]:
            self.assertEqual(self.run_program("meant", rules=rule).stdout, "threw\n", rule)

    def test_a_rule_for_races_covers_equal_values(self):
        self.assertEqual(self.run_program("flag", rules="data-race set_flag").stdout, "passed\n")

    def test_a_file_as_editors_save_it(self):
        done = self.run_program("meant", rules="\ufeff# Known\r\n\r\n\tdata-race \t merge\t&\tlink\t# meant\r\n")
        self.assertEqual((done.stdout, done.stderr), ("passed\n", "heddle check summary: 0 reports, 1 suppressed\n"))

    def test_odd_characters_in_names(self):
        [printed] = re.findall("To suppress: (.*)", self.run_program("odd").stderr)
        for rule in [printed, "data-race größe", "data-race a b/c*.cpp"]:
            self.assertEqual(self.run_program("odd", "meant", rules=rule).stdout, "passed\nthrew\n", rule)

    def test_a_kernel_that_cannot_run_on_is_counted(self):
        self.assertIn("1 kernel could not run on", self.run_program("diverge", rules="divergence diverge").stderr)

    def test_bad_input_is_named(self):
        for rules, cause in [("\nrace merge", 'known.txt:2: "race merge" does not start with a kind'),
                             ("data-race", "lacks a pattern"), ("data-race a &", "lacks a pattern"),
                             ("* a & b & c", "more than two"), ("* merge".encode("utf-16"), "not UTF-8")]:
            done = self.run_program("meant", rules=rules)
            self.assertEqual((done.returncode, done.stdout), (2, ""), rules)
            self.assertIn(cause, done.stderr)
        for settings, cause in [("suppress=absent", '"absent": No such file'), ("suppress=.", "Is a directory"),
                                ("suppress=", "suppress=<file>"), ("sarif=absent/log", 'absent/log": No such file')]:
            self.assertIn(cause, self.run_program(settings=settings).stderr)


class KeepGoing(Case):
    def test_reports_set_the_status_and_do_not_throw(self):
        done = self.run_program("meant", "meant", "overrun", "diverge", settings="keep_going")
        self.assertEqual((done.stdout.split(), done.returncode), (["passed"] * 4, 66))
        self.assertEqual(done.stderr.count("heddle check:"), 3)
        self.assertTrue(done.stderr.endswith("heddle check summary: 3 reports, 0 suppressed\n"))

    def test_a_race_of_the_host_just_before_exit(self):
        done = self.run_program("exit_after_race", settings=",keep_going")
        self.assertEqual(done.returncode, 66)
        self.assertIn("race with the host in kernel set_flag", done.stderr)

    def test_other_statuses_stay(self):
        self.assertEqual(self.run_program("meant", settings="keep_going", rules="* merge").returncode, 0)
        self.assertEqual(self.run_program("meant", "fail", settings="keep_going").returncode, 3)
        self.assertEqual(self.run_program("meant").returncode, 0)


class Sarif(Case):
    def log_of(self, *bugs, **options):
        self.run_program(*bugs, settings="sarif=log-%p.sarif", **options)
        [path] = self.folder.glob("log-[0-9]*.sarif")
        log = json.loads(path.read_text(encoding="utf-8"))
        path.unlink()
        return log

    def test_results_outlast_a_crash(self):
        [run] = self.log_of("meant", "flag", "abort", rules="same-value *")["runs"]
        [result] = run["results"]
        self.assertIn(result["ruleId"], [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]),
                         (SOURCE.resolve().as_uri(), line_of("meant")))
        self.assertEqual([len(stack["frames"]) for stack in result["stacks"]], [2, 2])

    def test_odd_characters_in_names(self):
        [result] = self.log_of("odd")["runs"][0]["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
                         Path('/a b/c "d" #1 [e] & {f} ü%.cpp').as_uri())
        self.assertRegex(result["message"]["text"], r'(?s)größe.*c "d" #1 \[e\] & \{\{f\}\} ü%')

    def test_a_clean_run_has_no_results(self):
        self.assertEqual(self.log_of()["runs"][0]["results"], [])

    def test_against_the_schema(self):
        try:
            import jsonschema
            schema = json.loads(Path(os.environ["HEDDLE_SARIF_SCHEMA"]).read_text(encoding="utf-8"))
        except (ImportError, KeyError):
            self.skipTest("it needs jsonschema and HEDDLE_SARIF_SCHEMA")
        for bugs in [(), ("new", "odd", "flag", "overrun", "diverge", "cuda_bugs")]:
            jsonschema.validate(self.log_of(*bugs), schema)


class Fronts(Case):
    def test_correct_code_is_clean(self):
        done = self.run_program("hierarchical", "cuda_idioms")
        self.assertEqual((done.stdout.split(), done.stderr, done.returncode), (["passed"] * 2, "", 0))

    def test_reports_speak_cuda_and_fail_the_process(self):
        done = self.run_program("cuda_bugs")
        self.assertEqual(done.returncode, 66)
        for phrase in ["write by thread (1,0,0) of block (0,0,0)", "__shared__ variable tile of 4 bytes", "__syncwarp()",
                       "variable counter", "Blocks run in any order", "write to constant memory"]:
            self.assertIn(phrase, done.stderr)

    def test_items_race_on_their_groups_variables(self):
        self.assertIn("a variable that the group's own code declared", self.run_program("hierarchical_bug").stderr)


unittest.main()
