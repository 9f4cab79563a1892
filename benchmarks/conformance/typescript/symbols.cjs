// Prints the default listing of each file, by the TypeScript compiler's syntax tree.
// Usage: node symbols.cjs PATH_OF_TYPESCRIPT < paths.json
const fs = require("fs");
const ts = require(process.argv[2]);

const isFunction = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);
const isMethod = (node) =>
  ts.isMethodDeclaration(node) ||
  ts.isMethodSignature(node) ||
  ts.isAccessor(node) ||
  ts.isConstructorDeclaration(node);
const isAssignment = (node) =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const nameOf = (node) => (node.name ? node.name.getText().replace(/\s*\n\s*/g, " ") : "constructor");

function unwrapped(node) {
  const wrappers = [ts.isParenthesizedExpression, ts.isAsExpression, ts.isSatisfiesExpression];
  while (wrappers.some((is) => is(node))) node = node.expression;
  return node;
}

/** `a.b.c` as its names, or nothing for any other expression. */
function dotted(node) {
  const names = [];
  for (; ts.isPropertyAccessExpression(node); node = node.expression) names.unshift(node.name.text);
  return ts.isIdentifier(node) ? [node.text, ...names] : [];
}

function listing(file, script) {
  const rows = [];
  const starts = [0, ...[...file.text.matchAll(/\r\n?|\n/g)].map((m) => m.index + m[0].length)];
  const line = (offset) => ts.computeLineOfPosition(starts, offset) + 1;
  const add = (kind, name, node) => rows.push([kind, name, line(node.getStart()), line(node.end - 1)]);

  function addContainer(kind, name, node, site = node) {
    add(kind, name, site);
    for (const member of node.members.filter(isMethod)) {
      add("method", `${name}.${nameOf(member)}`, member);
    }
  }

  function addObject(kind, prefix, object) {
    if (!ts.isObjectLiteralExpression(object)) return;
    for (const member of object.properties) {
      const valued = ts.isPropertyAssignment(member) && isFunction(unwrapped(member.initializer));
      if (valued || isMethod(member)) add(kind, prefix + nameOf(member), member);
    }
  }

  function addAssigned(names, value, statement) {
    const [last, holder] = [names.at(-1), names.slice(0, -1).join(".")];
    const whole = names.join(".") === "module.exports";
    if (whole || holder === "exports" || holder === "module.exports") {
      const name = whole ? (value.name?.text ?? "module.exports") : last;
      if (isFunction(value)) add("function", name, statement);
      else if (ts.isClassExpression(value)) addContainer("class", name, value, statement);
      else if (whole) addObject("function", "", value);
    } else if (names.length > 1 && last === "prototype") {
      addObject("method", `${names.at(-2)}.`, value);
    } else if (names.length > 2 && names.at(-2) === "prototype") {
      if (isFunction(value)) add("method", `${names.at(-3)}.${last}`, statement);
    } else if (names.length > 1 && isFunction(value) && ts.isSourceFile(statement.parent)) {
      add("method", names.slice(-2).join("."), statement);
    }
  }

  function addStatement(statement) {
    let value = statement.expression;
    if (ts.isCallExpression(value) && dotted(value.expression).join(".") === "Object.assign") {
      const [target, ...sources] = value.arguments;
      for (const source of target ? sources : []) {
        if (ts.isObjectLiteralExpression(source)) addAssigned(dotted(target), source, statement);
      }
    }
    const targets = [];
    for (; isAssignment(value); value = value.right) targets.push(dotted(value.left));
    for (const names of targets) addAssigned(names, unwrapped(value), statement);
  }

  function addVariables(statement) {
    const { flags, declarations } = statement.declarationList;
    const constant = (flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.Const;
    for (const one of declarations.filter(({ name }) => ts.isIdentifier(name))) {
      const callable = one.initializer && isFunction(unwrapped(one.initializer));
      if (constant || (script && callable && ts.isSourceFile(statement.parent))) {
        add(callable ? "function" : "const", nameOf(one), one);
      }
    }
  }

  const pending = [file];
  for (let node; (node = pending.pop()); ) {
    if (ts.isFunctionDeclaration(node) && node.name) add("function", nameOf(node), node);
    else if (ts.isClassDeclaration(node) && node.name) addContainer("class", nameOf(node), node);
    else if (ts.isInterfaceDeclaration(node)) addContainer("interface", nameOf(node), node);
    else if (ts.isTypeAliasDeclaration(node)) add("type", nameOf(node), node);
    else if (ts.isEnumDeclaration(node)) add("enum", nameOf(node), node);
    else if (ts.isVariableStatement(node)) addVariables(node);
    else if (script && ts.isExpressionStatement(node)) addStatement(node);
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return rows;
}

/** Whether the compiler finds the syntax wrong. In JavaScript, types are wrong too. */
function isRejected(file, script) {
  if (file.parseDiagnostics.length || !script) return file.parseDiagnostics.length > 0;
  const options = { allowJs: true, noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  return ts.createProgram([file.fileName], options, host).getSyntacticDiagnostics(file).length > 0;
}

const found = {};
for (const path of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const file = ts.createSourceFile(path, ts.sys.readFile(path), ts.ScriptTarget.Latest, true);
  const script = /\.[cm]?jsx?$/i.test(path);
  if (!isRejected(file, script)) found[path] = listing(file, script);
}
process.stdout.write(JSON.stringify(found));
