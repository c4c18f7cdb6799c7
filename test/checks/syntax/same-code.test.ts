import { expect, test } from "vitest";
import { sameCode } from "../../../src/checks/syntax/same-code.ts";

test.each([
  ["a.js", "f(a => 'x', b)", '// Why.\nf(\n  (a) => "x", /* b */\n  b,\n);\n'],
  ["a.tsx", "const a = <p>Hi there</p>;", "/** Doc */\nconst a = (\n  <p>\n    Hi there\n  </p>\n);"],
  ["a.py", "def f(a):\n  return a + 1\n", '"""Doc."""\ndef f(a):  # why\n    """More."""\n    return (\n a + 1)\n'],
  ["a.py", "from a import b, c\n", "\uFEFFfrom a import (\r\n  b,\r\n  c,\r\n)\r\n"],
  ["a.ex", "defmodule A do\n def f, do: 1\nend", 'defmodule A do\n  @doc "One."\n  # why\n  def f, do: 1\nend\n'],
  ["a.rs", "fn f() { g!(a, b); }", "/// Doc.\nfn f() {\n    g!(\n a,\n b,\n);\n}\n"],
  ["a.go", "package a\nfunc F() { g() }", "// Package a.\npackage a\n\nfunc F() {\n\tg() // why\n}\n"],
  ["A.java", "class A { int f(){return 1;} }", "/** Doc's */\nclass A {\n  int f() { return 1; } // why\n}\n"],
  ["a.rb", "def f\n  1\nend\n", "# Don't.\ndef f\n\n    1 # one\nend\n=begin\nmore\n=end\n"],
  ["a.c", "int a;", "// TODO: do it\nint a;\n"],
  ["a.php", "<?php f();", "<?php\n# why\nf();"],
  ["a.sql", "select 1;", "-- why\nselect\n  1;"],
  ["a.sh", "ls -l\n", "# why\nls -l # long\n"],
  ["a.yml", "a:\n  b: 1\n", "# why\na:\n\n  b: 1 # one\n"],
  ["a.vue", "<p>Hi</p>", "<!-- why -->\n<p>\n  Hi\n</p>"],
  ["a.html.heex", "<p>Hi</p>", "<%!-- why --%>\n<p>Hi</p>"],
])("%s is the same code with other comments and layout", (path, before, after) => {
  expect(sameCode(path, before, after)).toBe(true);
});

test.each([
  ["a.js", 'f("a // b")', 'f("a // c")'],
  ["a.js", 'f("a b")', 'f("a  b")'],
  ["a.js", "(a + b) * c", "a + b * c"],
  ["a.js", "f()", '"use strict";\nf()'],
  ["a.js", "f()", "// f()"],
  ["a.js", "f()", "#!/usr/bin/env node\nf()"],
  ["a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"],
  ["a.py", "a = (1)\n", "a = (1,)\n"],
  ["a.py", "from a import b\n", "from a import *\n"],
  ["a.rs", "fn f() { vec![0; 3] }", "fn f() { vec![0, 3] }"],
  ["a.rs", "fn f() { g() }", "fn f() { g(); }"],
  ["a.go", "package a\nvar a string", "package a\n//go:embed a.txt\nvar a string"],
  ["a.c", 'char *a = "http://a";', 'char *a = "http://b";'],
  ["a.c", "#define A 1", "#define A 2"],
  ["a.rb", 'a = "x #{b}"', 'a = "x #{c}"'],
  ["a.sh", "echo $# a", "echo $# b"],
  ["a.sh", "a\nb", "a b"],
  ["a.yml", "a:\n  b: 1\n", "a:\nb: 1\n"],
  ["a.css", "a { b: url(http://a/b.png) }", "a { b: url(http://a/c.png) }"],
  ["a.css", "a .b { c: d }", "a.b { c: d }"],
  ["a.css", "a { b: #fff }", "a { b: #000 }"],
  ["README.md", "# One", "# Two"],
])("%s differs between %j and %j", (path, before, after) => {
  expect(sameCode(path, before, after)).toBe(false);
});
