import pytest

from metes import Repository
from metes.languages.java import LANGUAGE
from tests.languages.checks import check_symbols, parsed, symbol_named

CART = """
    package shop;

    /** A {@link Basket} that <b>rolls</b>. */
    @Entity(name = "cart")
    public class Cart<T> extends Basket {
        static final int LIMIT = 10;
        int count, spare;

        Cart() {}

        /**
         * Adds one.
         */

        @Override
        public <U> void add(U item) throws Full {
            class Tally { void note() {} }
            run(new Runnable() { public void run() {} });
        }

        void add(int a, int b) {}

        interface Priced { int FREE = 0; int price(); }
        enum Size { SMALL { int grams() { return 1; } }, LARGE; int grams() { return 2; } }
        record Line(String name, int... counts) { Line {} }
        @interface Audited { String by() default ""; }
    }
"""


def test_the_listing():
    expected = """
        class Cart 4 27
        method Cart.Cart 9 9
        method Cart.add 15 19
        class Tally 17 17
        method Tally.note 17 17
        method Cart.add 21 21
        interface Priced 23 23
        method Priced.price 23 23
        enum Size 24 24
        method Size.grams 24 24
        record Line 25 25
        method Line.Line 25 25
        annotation Audited 26 26
        method Audited.by 26 26
    """
    check_symbols("Cart.java", CART, expected)


def test_minor_symbols():
    symbols = parsed("Cart.java", CART).outline.symbols
    assert [f"{one.kind} {one.local_id}" for one in symbols if one.minor] == [
        "const Cart.LIMIT",
        "field Cart.count",
        "field Cart.spare",
        "method Cart.add.run",
        "const Cart.Priced.FREE",
        "const Cart.Size.SMALL",
        "method Cart.Size.SMALL.grams",
        "const Cart.Size.LARGE",
        "field Cart.Line.name",
        "field Cart.Line.counts",
    ]


@pytest.mark.parametrize(
    ("name", "signature", "doc", "leading_line"),
    [
        ("Cart", "public class Cart<T> extends Basket", "A Basket that rolls.", 3),
        ("Cart.add@1", "public <U> void add(U item) throws Full", "Adds one.", 11),
        ("Cart.LIMIT", "static final int LIMIT = 10", "", 6),
        ("Cart.Audited", "@interface Audited", "", 26),
    ],
)
def test_signatures_and_javadoc(name, signature, doc, leading_line):
    symbol = symbol_named("Cart.java", CART, name)
    assert (symbol.signature, symbol.doc, symbol.leading_line) == (signature, doc, leading_line)


def test_a_compact_source_file():
    source = """
        int count = 0;
        void main() { int local = 1; }
    """
    check_symbols("Main.java", source, "field count 1 1\nfunction main 2 2", minor=True)


def test_javadoc_spelling_in_an_id(tmp_path):
    (tmp_path / "Cart.java").write_text(CART)
    with Repository(tmp_path) as repository:
        assert repository.get_symbol("Cart.java::Cart.Priced#price").name == "Priced.price"
        assert repository.get_symbol("Cart.java::Cart#add").ambiguous


def test_test_files():
    tests = ["src/test/java/a/Fixture.java", "CartTest.java", "CartIT.java"]
    assert all(map(LANGUAGE.is_test, tests))
    assert not any(map(LANGUAGE.is_test, ["src/main/java/Latest.java", "JIT.java"]))


def test_a_named_class_in_an_anonymous_one_is_listed():
    source = "class A { Object o = new Object() { class B {} }; }"
    check_symbols("A.java", source, "class A 1 1\nclass B 1 1")


def test_members_of_a_half_written_enum_stay_verified():
    source = """
        enum Size {
            SMALL(1),
            LARGE(2);

            Size(int grams) {}

            @Override public String toString() {
                return name(;
            }

            int grams() { return 0; }
        }
    """
    symbols = parsed("Size.java", source).outline.symbols
    assert [one.bare_name for one in symbols if one.verified] == ["SMALL", "LARGE", "Size", "grams"]
