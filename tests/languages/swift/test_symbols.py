from tests.languages.checks import check_symbols, parsed, symbol_named


def test_types_and_members():
    source = """
        final class Cart {
            static let limit = 1, least = 0
            var total: Int { let local = 1; return local }
            var count = 0 { didSet {} }
            init?() { func check() {} }
            deinit {}
            subscript(index: Int) -> Int { 1 }
            static func == (a: Cart, b: Cart) -> Bool { true }
            func `repeat`() {}
        }
        protocol Store { associatedtype Item; var size: Int { get }; func save() }
        enum Mode { case on, off }
        actor Till {}
        struct Line { typealias Id = Int }
        macro stamp() = #externalMacro(module: "M", type: "T")
        let (left, right) = pair
    """
    check_symbols(
        "a.swift",
        source,
        """
        class Cart 1 10
        property Cart.total 3 3
        property Cart.count 4 4
        method Cart.init 5 5
        function check 5 5
        method Cart.deinit 6 6
        method Cart.subscript 7 7
        method Cart.== 8 8
        method Cart.repeat 9 9
        protocol Store 11 11
        method Store.save 11 11
        enum Mode 12 12
        actor Till 13 13
        type Id 14 14
        struct Line 14 14
        macro stamp 15 15
        """,
    )
    symbols = parsed("a.swift", source).outline.symbols
    assert [(one.kind, one.qualified_name) for one in symbols if one.minor] == [
        ("property", "Cart.limit"),
        ("property", "Cart.least"),
        ("type", "Store.Item"),
        ("property", "Store.size"),
        ("case", "Mode.on"),
        ("case", "Mode.off"),
        ("variable", "left"),
        ("variable", "right"),
    ]


def test_an_extensions_members_are_named_after_the_type():
    source = "extension Shop.Cart: Store { func save() {} }\nextension [Int] { func sum() {} }"
    assert symbol_named("a.swift", source, "Shop.Cart.save").name == "Cart.save"
    assert symbol_named("a.swift", source, "Array").kind == "extension"


def test_every_branch_of_a_conditional_is_listed():
    source = "#if os(iOS)\nfunc draw() {}\n#else\nfunc draw() {}\n#endif"
    check_symbols("a.swift", source, "function draw 2 2\nfunction draw 4 4")


def test_attributes_belong_to_the_range_and_the_doc_comment_leads_it():
    source = """
        /// What is due.
        /// - Parameter tax: In percent.
        @available(iOS 15, *)
        public func total(tax: Int) async -> Int { 1 }
    """
    total = symbol_named("a.swift", source, "total")
    assert (total.leading_line, total.start_line, total.end_line) == (1, 3, 4)
    assert total.doc == "What is due."
    assert total.signature == "public func total(tax: Int) async -> Int"


def test_imports_and_tests_are_recognised():
    file = parsed("a.swift", "@testable import Shop\nclass D {}")
    imports = [file.data[start:end] for start, end in file.language.imports(file.root, file.data)]
    assert imports == [b"@testable import Shop"]
    paths = ("CartTests.swift", "Tests/ShopTests/Helper.swift", "Contest.swift")
    assert [file.language.is_test(path) for path in paths] == [True, True, False]
