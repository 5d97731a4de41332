// Compiles each C# snippet of a folder against source code, and prints a line for each error or warning.
//
// Usage: check SNIPPETS FRAMEWORK_ASSEMBLIES SOURCE_FOLDER...
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

static SyntaxTree Parse(string file) => CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: file);

// A compilation can have only one file of top-level statements, and one per snippet is slow.
static SyntaxTree AsMethod(string file)
{
    var root = Parse(file).GetCompilationUnitRoot();
    var method = "static async System.Threading.Tasks.Task<int> Run(string[] args)";
    var code = $"{root.Usings.ToFullString()}class _{Path.GetFileNameWithoutExtension(file)} {{ {method} {{{root.Members.ToFullString()}}} }}";
    return CSharpSyntaxTree.ParseText(code, path: file);
}

var framework = Directory.GetFiles(args[1], "*.dll").Select(MetadataReference (file) => MetadataReference.CreateFromFile(file)).ToList();
var sources = args[2..].SelectMany(folder => Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories));
var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, nullableContextOptions: NullableContextOptions.Enable);
// Only the declarations that a snippet uses are ever bound.
var sdk = CSharpCompilation.Create("sdk", sources.Select(Parse), framework, options);
var snippets = Directory.GetFiles(args[0], "*.cs").Select(AsMethod);

foreach (var diagnostic in CSharpCompilation.Create("snippets", snippets, [.. framework, sdk.ToMetadataReference()], options).GetDiagnostics())
{
    if (diagnostic.Severity >= DiagnosticSeverity.Warning)
    {
        Console.WriteLine(diagnostic);
    }
}
