import pytest

from tests.languages.checks import check_broken, check_repaired, check_symbols

STATEMENTS = [
    "switch (o) { case Shape.Circle(int r, var _) when r > 1 -> {} default -> {} }",
    "if (o instanceof a.Pair<A, B>(Shape.Dot(int x), final int y, _)) { f(Shape.Of(x)); }",
    "switch (o) { case Circle _, Square _ -> {} case null, default -> {} }",
    "switch (o) { case Box(Circle _), Box(a.Square(_, _)), Dot _: break; }",
    "switch (o) { case final Circle c -> {} case @Odd Square s -> {} }",
    "int n = 0_7 + 1__000 + 0xA__B;",
    "int caf\\u00e9 = 1;",
    "(count) = 1;",
]
BROKEN_STATEMENTS = [
    "go(); super(1);",
    "switch (o) { case Circle _, -> {} }",
    "switch (o) { case Box(A b c), Dot _ -> {} }",
    "switch (o) { case final 1 -> {} }",
    "go(final x);",
    "int n = 1__;",
    "int n = 0_9;",
    "int a\\u002bb;",
    "if (o instanceof a.B(int)) {}",
]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_valid_statement(statement):
    check_repaired("A.java", f"class A {{ void f() {{ {statement} }} }}", "class after {}")


@pytest.mark.parametrize(
    "source",
    [
        "import module java.base;",
        "class A { A(int n) { check(n); super(n); } A() { if (x) { go(); } this(1); go(); } }",
        'class A { void f(String @Nullable ... a) {} void g(int @a.B("c")... b) {} }',
        "#!/usr/bin/java --source 25",
    ],
)
def test_a_valid_declaration(source):
    check_repaired("A.java", source, "class after {}")


@pytest.mark.parametrize("statement", BROKEN_STATEMENTS)
def test_a_broken_statement_stays_broken(statement):
    check_broken("A.java", f"class A {{ void f() {{ {statement} }} }}")


@pytest.mark.parametrize(
    "source",
    [
        "import module java.*;",
        "class A {}\ngo();",
        "class A {}\nimport a.B;",
        "import a.B;\npackage a;",
        "class A { total() {} }",
        "class A { void f() {} else { go(); } }",
        "class A { return x; }",
    ],
)
def test_a_broken_declaration(source):
    check_broken("A.java", source)


def test_an_escaped_name_is_read():
    check_symbols("A.java", "class Caf\\u00e9 {}", "class Café 1 1")
