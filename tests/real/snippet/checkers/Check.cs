// Compiles each C# snippet of a folder against source code, and prints a line for each error or warning.
//
// Usage: check SNIPPETS FRAMEWORK_ASSEMBLIES SOURCE_FOLDER...
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

static SyntaxTree Parse(string file) => CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: file);

var framework = Directory.GetFiles(args[1], "*.dll").Select(MetadataReference (file) => MetadataReference.CreateFromFile(file)).ToList();
var sources = args[2..].SelectMany(folder => Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories));
// Only the declarations that a snippet uses are ever bound.
var sdk = CSharpCompilation.Create("sdk", sources.Select(Parse), framework, new(OutputKind.DynamicallyLinkedLibrary));
var options = new CSharpCompilationOptions(OutputKind.ConsoleApplication, nullableContextOptions: NullableContextOptions.Enable);
var empty = CSharpCompilation.Create("snippet", null, framework.Append(sdk.ToMetadataReference()), options);

foreach (var file in Directory.GetFiles(args[0], "*.cs"))
{
    var diagnostics = empty.AddSyntaxTrees(Parse(file)).GetDiagnostics();
    foreach (var diagnostic in diagnostics.Where(it => it.Severity >= DiagnosticSeverity.Warning))
    {
        Console.WriteLine($"{file}: {diagnostic.Location.GetLineSpan().StartLinePosition} {diagnostic.GetMessage()}");
    }
}
