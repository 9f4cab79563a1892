// Prints each call whose target Roslyn's checker knows, with all the files as one program.
// Reads paths from standard input. Prints a JSON array a line: path, line, name, targets.
using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Console.In.ReadToEnd().Split('\n')
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
var framework = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator);
var program = CSharpCompilation.Create(
    "tree", trees, framework.Select(path => MetadataReference.CreateFromFile(path)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

using var output = new StreamWriter(Console.OpenStandardOutput());
foreach (var tree in trees)
{
    var model = program.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var callee = (node as InvocationExpressionSyntax)?.Expression
            ?? (node as ObjectCreationExpressionSyntax)?.Type;
        if (NameOf(callee) is not { } name) continue;
        if (model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) continue;
        ISymbol target = method.MethodKind == MethodKind.Constructor ? method.ContainingType : method;
        var places = method.MethodKind == MethodKind.DelegateInvoke ? [] : target.Locations;
        var targets = places.Where(place => place.IsInSource)
            .Select(place => new object[] { place.SourceTree.FilePath, Line(place), target.Name });
        object[] row = [tree.FilePath, Line(name.GetLocation()), name.Identifier.Text, targets];
        output.WriteLine(JsonSerializer.Serialize(row));
    }
}

static int Line(Location place) => place.GetLineSpan().StartLinePosition.Line + 1;

static SimpleNameSyntax NameOf(ExpressionSyntax callee) => callee switch
{
    MemberAccessExpressionSyntax member => member.Name,
    MemberBindingExpressionSyntax member => member.Name,
    QualifiedNameSyntax qualified => qualified.Right,
    _ => callee as SimpleNameSyntax,
};
