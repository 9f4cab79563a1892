"""Valid code that the grammar rejects or misreads, and broken code that looks like it."""

import pytest

from tests.languages.checks import check_broken, check_repaired

VALID = [
    "let a: Result<Void, E> = .success(())",
    "func f() { switch a { case .success(): break\n case .min..<0: f()\n case (b)...c: f() } }",
    "let a = [~first, ~Second.self]",
    "func f(@Builder @_implicitSelfCapture _ body: () -> Int) {}",
    "func f() { switch a {\n#if os(iOS)\n case .a: break\n#else\n case .b: break\n#endif\n } }",
    "#if canImport(A, _version: 1.2)\n@available(iOS 1, *)\n#endif\nfunc f() {}",
    'class A {\n  #warning("soon")\n}',
    "func f() { if let row = try? store?.row { }\n if await a.isEmpty { } }",
    "let a = (@Sendable (A) -> Void).self",
    "func f(a: __owned A) -> sending R { nonisolated(unsafe) var b = 1 }",
    "func f() { do { } catch Failure.early, Failure.late { } }",
    "func f() {\n  a()\n  final = 2\n}",
    "@available(iOS 17, *)\n#Preview { A() }",
    "@_specialize(where T == Int) func f<T>(a: T) {}",
    "enum E { case socket(_: Address) }",
    "func f(done: @escaping (_: Failure, _: Int) -> Void) {}",
    "protocol P { associatedtype A: C = D where A.E == F }",
    "struct A { init<R>() where D == S<T>,\n  R == M {} }",
    "typealias Span<T> = Range<T> where T: Strideable, T.Stride: Signed",
    "let _$id = store.scope(\\.[id: 0])",
    "let a = /^(\\d+) calls/\nlet b = scope(/Action.view, /Action.child)",
    "var a: Int { _read { yield b } _modify { yield &b } }",
]
BROKEN = [
    "let a = (@Sendable (A A) -> Void).self",
    "let a = f(()",
    "let a = [~first",
    "func f() { switch a {\n#if os(iOS)\n case .a: break\n } }",
    "#if A\nfunc f() {}\n#else\nfunc f( {}\n#endif",
    "func f() { if let row = try? { }",
    "func f() -> sending { let = 1 }",
    "struct A { init() where D == S,\n == M {} }",
    "let a = /^(\\d+\nlet b = 1",
]


@pytest.mark.parametrize("source", VALID)
def test_valid_code_passes(source):
    check_repaired("a.swift", source, "func after() {}")


@pytest.mark.parametrize("source", BROKEN)
def test_broken_code_stays_broken(source):
    check_broken("a.swift", source)
