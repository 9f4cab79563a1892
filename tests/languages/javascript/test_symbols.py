from tests.languages.checks import check_symbols, parsed, symbol_named


def test_commonjs_exports():
    check_symbols(
        "a.cjs",
        """
        exports.open = function () {}
        module.exports.close = () => {}
        exports.Cart = class { add() {} }
        exports.limit = 10
        exports.alias = open
        module.exports = function main() {}
        module.exports = {
          start() {},
          stop: () => {},
          limit: 10,
        }
        """,
        """
        function open 1 1
        function close 2 2
        class Cart 3 3
        method Cart.add 3 3
        function main 6 6
        function start 8 8
        function stop 9 9
        """,
    )


def test_prototype_methods():
    check_symbols(
        "a.js",
        """
        var Cart = function () {}
        Cart.prototype.add = function () {
        }
        Cart.empty = () => {}
        Till.prototype = { open: function () {} }
        Object.assign(Cart.prototype, { total() {} })
        """,
        """
        function Cart 1 1
        method Cart.add 2 3
        method Cart.empty 4 4
        method Till.open 5 5
        method Cart.total 6 6
        """,
    )


def test_an_assignment_has_its_doc_and_signature():
    source = "/** Adds one. */\nCart.prototype.add = function (item) {}"
    add = symbol_named("a.js", source, "Cart.add")
    assert (add.doc, add.signature) == ("Adds one.", "Cart.prototype.add = function (item)")


def test_jsx_is_read_under_any_extension():
    for path in ("a.js", "a.jsx"):
        check_symbols(path, "const Row = () => <li>{a}</li>", "function Row 1 1")


def test_a_flow_file_is_read_with_its_types_and_never_refused_whole():
    source = "// @flow\nfunction total(tax: number): number {}\n"
    check_symbols("a.js", source, "function total 2 2")
    assert parsed("a.js", source).language.partial_by_default
    assert not parsed("a.js", "function total() {}").language.partial_by_default
