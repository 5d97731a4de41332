// Type-checks each Go snippet of a folder against the SDK's source, and prints a line for each error.
//
// Usage: check SNIPPETS AZURE_NATIVE_SDK PULUMI
package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	files     = token.NewFileSet()
	standard  = importer.ForCompiler(files, "source", nil)
	azurePath = regexp.MustCompile(`^github.com/pulumi/pulumi-azure-native-sdk/(?:v\d/(\w+)|(\w+)/v\d(/\w+)?)$`)
)

type sources map[string]*types.Package

func folderOf(path string) string {
	if parts := azurePath.FindStringSubmatch(path); parts != nil {
		return filepath.Join(os.Args[2], strings.Join(parts[1:], ""))
	}
	if rest, found := strings.CutPrefix(path, "github.com/pulumi/pulumi/sdk/v3/"); found {
		return filepath.Join(os.Args[3], "sdk", rest)
	}
	return ""
}

// Import reads declarations only, and passes over those that need a module which is not here.
func (loaded sources) Import(path string) (*types.Package, error) {
	if !strings.Contains(path, ".") {
		return standard.Import(path)
	}
	if loaded[path] != nil {
		return loaded[path], nil
	}
	names, _ := filepath.Glob(filepath.Join(folderOf(path), "*.go"))
	if folderOf(path) == "" || len(names) == 0 {
		return nil, fmt.Errorf("no source for %s", path)
	}
	var trees []*ast.File
	for _, name := range names {
		if tree, err := parser.ParseFile(files, name, nil, 0); err == nil && !strings.HasSuffix(name, "_test.go") {
			trees = append(trees, tree)
		}
	}
	config := types.Config{Importer: loaded, IgnoreFuncBodies: true, Error: func(error) {}}
	loaded[path], _ = config.Check(path, files, trees, nil)
	return loaded[path], nil
}

func main() {
	config := types.Config{Importer: sources{}}
	names, _ := filepath.Glob(filepath.Join(os.Args[1], "*.go"))
	for _, name := range names {
		tree, err := parser.ParseFile(files, name, nil, 0)
		if err == nil {
			_, err = config.Check("main", files, []*ast.File{tree}, nil)
		}
		if err != nil {
			fmt.Println(err)
		}
	}
}
