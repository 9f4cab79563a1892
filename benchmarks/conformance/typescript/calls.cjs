// Prints where each call leads, by the TypeScript checker. Run it in the root of the tree.
// Usage: node calls.cjs PATH_OF_TYPESCRIPT < paths.json
const fs = require("fs");
const path = require("path");
const ts = require(process.argv[2]);

const root = process.cwd();
const paths = JSON.parse(fs.readFileSync(0, "utf8"));
const relative = (name) => path.relative(root, name).split(path.sep).join("/");
const inTree = (name) => !relative(name).startsWith("../");
const isFunction = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);
const isAssignment = (node) =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const TYPE_DECLARATIONS = [ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isJSDocTypedefTag];

/** What installing and building a monorepo would do: lead each package's name to its source. */
function workspacePaths() {
  const found = {};
  for (const file of ts.sys.readDirectory(root, [".json"], [], ["packages/*/package.json"])) {
    const { name } = JSON.parse(ts.sys.readFile(file));
    const source = path.join(path.dirname(file), "src");
    found[name] = [source];
    found[`${name}/*`] = [path.join(source, "*")];
  }
  return found;
}

/** The conditions under which the tree's own package exports its source. */
function sourceConditions() {
  const manifest = ts.sys.readFile("package.json") ?? "";
  return [...manifest.matchAll(/"([^"]*source)":/g)].map((match) => match[1]);
}

function createProgram() {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const own = config ? ts.parseJsonConfigFileContent(config, ts.sys, root).options : {};
  const options = {
    baseUrl: own.baseUrl,
    pathsBasePath: own.pathsBasePath ?? root,
    paths: { ...workspacePaths(), ...own.paths },
    customConditions: sourceConditions(),
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
    jsx: ts.JsxEmit.Preserve,
    allowJs: true,
    strict: true,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  host.fileExists = (name) => inTree(name) && ts.sys.fileExists(name);
  return ts.createProgram(paths.map((name) => path.resolve(name)), options, host);
}

const program = createProgram();
const checker = program.getTypeChecker();

function unwrapped(node) {
  const wrappers = [ts.isParenthesizedExpression, ts.isAsExpression, ts.isSatisfiesExpression];
  while (ts.isNonNullExpression(node) || wrappers.some((is) => is(node))) node = node.expression;
  return node;
}

function calledName(node) {
  let callee;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) callee = node.expression;
  else if (ts.isTaggedTemplateExpression(node)) callee = node.tag;
  else if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText())) {
    callee = node.tagName;
  } else return undefined;
  while (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) {
    callee = callee.expression;
  }
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  if (ts.isElementAccessExpression(callee) && ts.isStringLiteral(callee.argumentExpression)) {
    return callee.argumentExpression;
  }
  const keyword = [ts.SyntaxKind.SuperKeyword, ts.SyntaxKind.ThisKeyword].includes(callee.kind);
  return keyword || ts.isIdentifier(callee) ? callee : undefined;
}

function assignedValue(declaration) {
  let node = isAssignment(declaration) ? declaration : declaration.parent;
  if (!node || !isAssignment(node)) return undefined;
  while (isAssignment(node)) node = node.right;
  return unwrapped(node);
}

/** The symbol that a declaration only passes on, as `{ f }` and `exports.f = f` do. */
function passedOn(node) {
  if (ts.isShorthandPropertyAssignment(node)) return checker.getShorthandAssignmentValueSymbol(node);
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    return checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).text);
  }
  let value = assignedValue(node);
  if (ts.isPropertyAssignment(node)) value = unwrapped(node.initializer);
  if (ts.isExportAssignment(node)) value = unwrapped(node.expression);
  if (!value) return undefined;
  if (ts.isCallExpression(value) && value.expression.getText() === "require") {
    return checker.getTypeAtLocation(value).symbol;
  }
  if (isFunction(value) || ts.isClassExpression(value)) return value.symbol;
  return checker.getSymbolAtLocation(value);
}

/** A symbol's declarations as a value, with those that they pass on. */
function declarationsOf(symbol) {
  const found = new Set();
  const symbols = new Set([symbol]);
  for (let next of symbols) {
    if (next && next.flags & ts.SymbolFlags.Alias) next = checker.getAliasedSymbol(next);
    for (const node of next?.declarations ?? []) {
      if (TYPE_DECLARATIONS.some((is) => is(node))) continue;
      found.add(node);
      symbols.add(passedOn(node));
    }
  }
  return [...found];
}

/** Whether a declaration is a symbol that a call can lead to. Parameters, for one, are not. */
function isSymbol(node) {
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return true;
  if (ts.isMethodDeclaration(node) || ts.isPropertyDeclaration(node)) return true;
  if (ts.isMethodSignature(node) || ts.isGetAccessor(node)) return !ts.isTypeLiteralNode(node.parent);
  if (ts.isPropertySignature(node)) {
    return ts.isInterfaceDeclaration(node.parent) && !!node.type && ts.isFunctionTypeNode(node.type);
  }
  if (ts.isPropertyAssignment(node)) return isFunction(unwrapped(node.initializer));
  if (ts.isVariableDeclaration(node)) {
    const holder = node.parent.parent.parent;
    const outermost = ts.isSourceFile(holder) || ts.isModuleBlock(holder);
    const callable = !!node.initializer && isFunction(unwrapped(node.initializer));
    return ts.isVarConst(node) ? outermost || callable : outermost && callable;
  }
  if (ts.isFunctionExpression(node) || ts.isClassExpression(node)) return !!node.name;
  const value = assignedValue(node);
  return !!value && (isFunction(value) || ts.isClassExpression(value));
}

function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

function targetOf(node) {
  const name = ts.getNameOfDeclaration(node);
  const isPlain = name && ts.isMemberName(name) && !ts.isExportAssignment(node) && !assignedValue(node);
  return [relative(node.getSourceFile().fileName), lineOf(name ?? node), isPlain ? name.text : ""];
}

const rows = [];
for (const file of paths) {
  const pending = [program.getSourceFile(path.resolve(file))];
  while (pending.length) {
    const node = pending.pop();
    if (!node) continue;
    ts.forEachChild(node, (child) => void pending.push(child));
    const name = calledName(node);
    if (!name) continue;
    const isSuper = name.kind === ts.SyntaxKind.SuperKeyword;
    const heritage = isSuper && ts.getClassExtendsHeritageElement(ts.getContainingClass(name) ?? {});
    const declarations = declarationsOf(checker.getSymbolAtLocation(heritage?.expression ?? name));
    if (!declarations.length) continue;
    const own = declarations.filter((one) => inTree(one.getSourceFile().fileName));
    const viaVariable = ts.isBindingElement(declarations[0]);
    const required = !viaVariable && own.some(isSymbol);
    rows.push([file, lineOf(name), name.text ?? name.getText(), own.map(targetOf), required]);
  }
}
process.stdout.write(JSON.stringify(rows));
