"""Valid code that the grammar rejects or misreads, and broken code that looks like it."""

import pytest

from tests.languages.checks import check_broken, check_repaired

VALID = [
    "class A { void M(bool async) { if (async) { F(async); } } }",
    "unsafe class A { void M() { *next++ = 1; *last-- += 2; } }",
    "class A { struct B {} ; enum C {}; }",
    "#if A\nclass A : B\n#else\nclass A\n#endif\n{ }",
    "class A { int M() =>\n#if A\n 1;\n#elif B\n 2;\n#else\n 3;\n#endif\n}",
    "class A { void M() {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n } } }",
    "#if false\n not code at all\n#else\nclass A {}\n#endif",
    'class A { string s = @"\n#if A\n"; }',
]
BROKEN = [
    "class A { void M() { if (async +) { } } }",
    "#if A\nclass A {}\n#else\nclass B { int a = ; }\n#endif",
    "class A { void M() { *next++ = ; } }",
    "class A { void M() { F(a; } }",
]


@pytest.mark.parametrize("source", VALID)
def test_valid_code_passes(source):
    check_repaired("a.cs", source, "class after {}")


@pytest.mark.parametrize("source", BROKEN)
def test_broken_code_stays_broken(source):
    check_broken("a.cs", source)
