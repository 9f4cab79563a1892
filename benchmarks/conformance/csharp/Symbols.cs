// Prints the default listing of each file, by Roslyn's syntax tree.
// Reads paths from standard input. Prints "PATH", then "<tab>kind<tab>name<tab>first<tab>last".
// A file is parsed under several sets of preprocessor symbols, and lists what any of them declares.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

using var output = new StreamWriter(Console.OpenStandardOutput());
for (string path; (path = Console.ReadLine()) != null;)
{
    var text = File.ReadAllText(path);
    var valid = Configurations(text).Select(defined => Parse(text, defined))
        .Where(tree => tree.GetDiagnostics().All(d => d.Severity != DiagnosticSeverity.Error))
        .ToList();
    if (valid.Count == 0) continue;
    output.WriteLine(path);
    var seen = new HashSet<int>();
    // Earliest first, so that an attribute under `#if` belongs to its symbol.
    var nodes = valid.SelectMany(tree => tree.GetRoot().DescendantNodes());
    foreach (var node in nodes.OrderBy(node => node.SpanStart))
    {
        if (Describe(node) is not var (kind, name, token) || !seen.Add(token.SpanStart)) continue;
        var lines = node.GetLocation().GetLineSpan();
        var (first, last) = (lines.StartLinePosition.Line + 1, lines.EndLinePosition.Line + 1);
        // An `#if` that ends within a declaration belongs to it.
        var above = node.GetLeadingTrivia().Select(trivia => trivia.GetStructure())
            .OfType<DirectiveTriviaSyntax>().LastOrDefault() as IfDirectiveTriviaSyntax;
        if (above?.GetRelatedDirectives()[^1].SpanStart < token.SpanStart)
            first = above.GetLocation().GetLineSpan().StartLinePosition.Line + 1;
        var holder = node.Ancestors().OfType<TypeDeclarationSyntax>()
            .FirstOrDefault(type => type.Identifier.ValueText != "");
        if (kind is "method" or "property" && holder != null)
            name = $"{holder.Identifier.ValueText}.{name}";
        output.WriteLine($"\t{kind}\t{name}\t{first}\t{last}");
    }
}

static SyntaxTree Parse(string text, IEnumerable<string> defined) => CSharpSyntaxTree.ParseText(
    text, new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: defined));

static IEnumerable<string[]> Configurations(string text)
{
    var all = Parse(text, []).GetRoot().DescendantNodes(descendIntoTrivia: true)
        .OfType<ConditionalDirectiveTriviaSyntax>().SelectMany(line => line.DescendantTokens())
        .Where(token => token.IsKind(SyntaxKind.IdentifierToken))
        .Select(token => token.ValueText).Distinct().ToArray();
    yield return all;
    if (all.Length > 0) yield return [];
    foreach (var one in all.Length > 1 ? all : [])
    {
        yield return [one];
        yield return [.. all.Except([one])];
    }
}

static (string, string, SyntaxToken)? Describe(SyntaxNode node) => node switch
{
    RecordDeclarationSyntax n => Named("record", n.Identifier),
    ClassDeclarationSyntax n => Named("class", n.Identifier),
    StructDeclarationSyntax n => Named("struct", n.Identifier),
    InterfaceDeclarationSyntax n => Named("interface", n.Identifier),
    EnumDeclarationSyntax n => Named("enum", n.Identifier),
    DelegateDeclarationSyntax n => Named("delegate", n.Identifier),
    LocalFunctionStatementSyntax n => Named("function", n.Identifier),
    MethodDeclarationSyntax n => Named("method", n.Identifier),
    ConstructorDeclarationSyntax n => Named("method", n.Identifier),
    DestructorDeclarationSyntax n => ("method", "~" + n.Identifier.ValueText, n.Identifier),
    OperatorDeclarationSyntax n => ("method", "operator" + n.OperatorToken.Text, n.OperatorToken),
    ConversionOperatorDeclarationSyntax n =>
        ("method", n.ImplicitOrExplicitKeyword.Text, n.OperatorKeyword),
    PropertyDeclarationSyntax n when n.ExpressionBody != null || HasCode(n) =>
        Named("property", n.Identifier),
    EventDeclarationSyntax n when HasCode(n) => Named("property", n.Identifier),
    IndexerDeclarationSyntax n => Named("method", n.ThisKeyword),
    _ => null,
};

static (string, string, SyntaxToken) Named(string kind, SyntaxToken name) =>
    (kind, name.ValueText, name);

static bool HasCode(BasePropertyDeclarationSyntax property) =>
    property.AccessorList?.Accessors.Any(a => a.Body != null || a.ExpressionBody != null) ?? false;
