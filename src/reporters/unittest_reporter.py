"""Does what `python -m unittest` does, and writes each test's result to PAWL_TEST_REPORT."""

import json
import os
import sys
import unittest

REPORT = os.environ["PAWL_TEST_REPORT"]
ONLY = json.loads(os.environ.get("PAWL_TEST_ONLY", "null"))


def report(line):
    with open(REPORT, "a", encoding="utf-8") as file:
        file.write(json.dumps(line) + "\n")


def place_of(test):
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        return {"file": test._testMethodName.replace(".", "/") + ".py", "name": ""}
    if kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return {"file": "", "name": test.id()}
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return {"file": file, "name": kind.__qualname__ + " > " + test._testMethodName}


class Result(unittest.TextTestResult):
    def stopTestRun(self):
        super().stopTestRun()
        # A subtest's failure or skip belongs to the test that holds it.
        results = {id(test): (test, "passed", None) for test in self.begun}
        for test, _ in self.skipped + self.expectedFailures:
            if not hasattr(test, "test_case"):
                results[id(test)] = (test, "skipped", None)
        for test, trace in self.failures + self.errors + [(test, "") for test in self.unexpectedSuccesses]:
            test = getattr(test, "test_case", test)
            results[id(test)] = (test, "failed", trace[-600:])
        for test, status, failure in results.values():
            report({**place_of(test), "status": status, "failure": failure})
        report("end")

    def startTestRun(self):
        super().startTestRun()
        self.begun = []

    def startTest(self, test):
        super().startTest(test)
        self.begun.append(test)


class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run(self, test):
        return super().run(unittest.TestSuite(wanted_in(test)) if ONLY else test)


def wanted_in(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from wanted_in(test)
            continue
        place = place_of(test)
        is_named = place["name"].split(" > ")[-1] in ONLY["names"] if "names" in ONLY else True
        if not place["name"] or (is_named and os.path.abspath(place["file"]) in ONLY["files"]):
            yield test


sys.path[0] = os.getcwd()
sys.argv[0] = "python -m unittest"
report("begin")
unittest.main(module=None, testRunner=Runner)
