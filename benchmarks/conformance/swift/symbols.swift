// Prints the default listing of each file, by SwiftSyntax, the compiler's own parser.
// Reads "PATH", a count of lines and those lines, for each file. Prints "PATH", then
// "<tab>kind<tab>name<tab>first<tab>last".
import SwiftParser
import SwiftSyntax

func plain(_ token: TokenSyntax) -> String { token.text.filter { $0 != "`" } }

/// The kind and name of a type or an extension.
func type(_ node: Syntax) -> (kind: String, name: String)? {
  switch node.as(SyntaxEnum.self) {
  case .classDecl(let it): return ("class", plain(it.name))
  case .structDecl(let it): return ("struct", plain(it.name))
  case .enumDecl(let it): return ("enum", plain(it.name))
  case .actorDecl(let it): return ("actor", plain(it.name))
  case .protocolDecl(let it): return ("protocol", plain(it.name))
  case .extensionDecl(let it):
    switch Syntax(it.extendedType).as(SyntaxEnum.self) {
    case .identifierType(let named): return ("extension", plain(named.name))
    case .memberType(let named): return ("extension", plain(named.name))
    case .arrayType: return ("extension", "Array")
    case .dictionaryType: return ("extension", "Dictionary")
    default: return ("extension", "Optional")
    }
  default: return nil
  }
}

func describe(_ node: Syntax, container: String?, local: Bool) -> (kind: String, name: String)? {
  let prefix = container.map { $0 + "." } ?? ""
  switch node.as(SyntaxEnum.self) {
  case .typeAliasDecl(let it): return ("type", plain(it.name))
  case .macroDecl(let it): return ("macro", plain(it.name))
  case .functionDecl(let it):
    return (container == nil ? "function" : "method", prefix + plain(it.name))
  case .initializerDecl: return ("method", prefix + "init")
  case .deinitializerDecl: return ("method", prefix + "deinit")
  case .subscriptDecl: return ("method", prefix + "subscript")
  case .variableDecl(let it):
    guard !local, let binding = it.bindings.last, let block = binding.accessorBlock,
      let named = binding.pattern.as(IdentifierPatternSyntax.self)
    else { return nil }
    if case .accessors(let all) = block.accessors, all.allSatisfy({ $0.body == nil }) { return nil }
    return ("property", prefix + plain(named.identifier))
  default: return type(node)
  }
}

while let path = readLine(), let count = readLine().flatMap({ Int($0) }) {
  let tree = Parser.parse(source: (0..<count).map { _ in readLine()! + "\n" }.joined())
  if tree.hasError { continue }
  print(path)
  let lines = SourceLocationConverter(fileName: path, tree: tree)
  var pending: [(Syntax, String?, Bool)] = [(Syntax(tree), nil, false)]
  while let (node, outer, inCode) = pending.popLast() {
    var (container, local) = (outer, inCode)
    if let (kind, name) = describe(node, container: container, local: local) {
      let range = node.sourceRange(converter: lines)
      print("", kind, name, range.start.line, range.end.line, separator: "\t")
    }
    if let found = type(node) {
      (container, local) = (found.name, false)
    } else if node.is(CodeBlockSyntax.self) || node.is(ClosureExprSyntax.self)
      || node.is(AccessorBlockSyntax.self) || node.is(SwitchExprSyntax.self)
    {
      (container, local) = (nil, true)
    }
    pending += node.children(viewMode: .sourceAccurate).map { ($0, container, local) }
  }
}
