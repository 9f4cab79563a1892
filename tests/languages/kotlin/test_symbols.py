from tests.languages.checks import check_symbols, parsed, symbol_named


def test_types_and_members():
    source = """
        class Cart(val owner: String, size: Int) {
            var count = 0
            val total: Int
                get() = 1
            init { val local = 1 }
            constructor() : this("", 0)
            fun `adds one`() { fun check() {} }
            val task = object : Task {
                override fun run() {}
            }
        }
        fun interface Store { fun save() }
        enum class Mode { ON }
        object Log
        typealias Id = String
        const val LIMIT = 1
    """
    check_symbols(
        "a.kt",
        source,
        """
        class Cart 1 11
        property Cart.total 3 4
        method Cart.constructor 6 6
        method Cart.adds one 7 7
        function check 7 7
        interface Store 12 12
        method Store.save 12 12
        enum Mode 13 13
        object Log 14 14
        type Id 15 15
        """,
    )
    symbols = parsed("a.kt", source).outline.symbols
    assert [(one.kind, one.qualified_name) for one in symbols if one.minor] == [
        ("property", "Cart.owner"),
        ("property", "Cart.count"),
        ("method", "Cart.init"),
        ("property", "Cart.task"),
        ("method", "Cart.task.run"),
        ("const", "Mode.ON"),
        ("const", "LIMIT"),
    ]


def test_a_companions_members_are_named_as_they_are_called():
    source = "class Cart {\n  companion object {\n    fun empty() {}\n  }\n}"
    assert symbol_named("a.kt", source, "Cart.Companion.empty").name == "Cart.empty"


def test_an_extension_is_named_after_its_receiver():
    check_symbols(
        "a.kts",
        """
        fun <T> List<T>?.second() = this
        val Map.Entry<A, B>.size: Int get() = 1
        class Cart { fun String.slug() = this }
        """,
        """
        function List.second 1 1
        property Entry.size 2 2
        class Cart 3 3
        method Cart.slug 3 3
        """,
    )


def test_what_the_grammar_would_misread_in_silence():
    check_symbols(
        "a.kt",
        """
        @Target(AnnotationTarget.CLASS)
        @Retention(AnnotationRetention.SOURCE)
        annotation class Marker
        class Counted(sink: Sink) : Sink by sink {
            override fun write() {}
        }
        class Late
        constructor(size: Int) {
            fun size() = 1
        }
        context(log: Log)
        private fun save() {}
        var Route.base: String?
            get() = own ?: parent?.base
            set(value) {
            }
        """,
        """
        class Marker 1 3
        class Counted 4 6
        method Counted.write 5 5
        class Late 7 10
        method Late.size 9 9
        function save 11 12
        property Route.base 13 16
        """,
    )


def test_annotations_belong_to_the_range_and_the_doc_comment_leads_it():
    source = """
        @file:JvmName("Carts")
        /**
         * What is due.
         */
        @Deprecated("not (yet")
        // note
        @JvmStatic
        private fun total(tax: Int): Int = 1 // trailing
        fun next() {}
    """
    total = symbol_named("a.kt", source, "total")
    assert (total.leading_line, total.start_line, total.end_line) == (2, 5, 8)
    assert (total.doc, total.signature) == ("What is due.", "private fun total(tax: Int): Int")
    assert symbol_named("a.kt", source, "next").leading_line == 9


def test_imports_and_tests_are_recognised():
    file = parsed("a.kt", "package p\nimport a.B\nimport c.*\nclass D")
    imports = [file.data[start:end] for start, end in file.language.imports(file.root, file.data)]
    assert imports == [b"import a.B", b"import c.*"]
    paths = ("CartTest.kt", "src/androidTest/Helper.kt", "Contest.kt")
    assert [file.language.is_test(path) for path in paths] == [True, True, False]


def test_an_annotation_on_the_first_line_does_not_mislead_recovery():
    rest = "\n  val local = 1\n}\nfun broken( {\n}\n"
    for first in ("@Test fun run() {", '@file:Name("open)\n\npackage a\nfun run() {'):
        symbols = parsed("a.kt", first + rest).outline.symbols
        assert "run" in [one.qualified_name for one in symbols]
        assert "local" not in [one.qualified_name for one in symbols]
    check_symbols("a.kt", "@Test fun run() {}", "function run 1 1")
