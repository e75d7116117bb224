// The http, json and garbage workloads, on the standard library alone.
package benchmarks

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"sync"
	"testing"
)

// repeat times an operation from perCPU goroutines for each CPU. An error fails the benchmark.
func repeat(b *testing.B, perCPU int, operation func() error) {
	b.SetParallelism(perCPU)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if err := operation(); err != nil {
				b.Error(err)
			}
		}
	})
	b.StopTimer()
}

// One request on a kept-alive loopback connection.
func BenchmarkHTTP(b *testing.B) {
	const body, clientsPerCPU = "Hello, world\n", 4
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, body)
	}))
	defer server.Close()
	clients := clientsPerCPU * runtime.GOMAXPROCS(0)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	repeat(b, clientsPerCPU, func() error {
		response, err := client.Get(server.URL)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		if err == nil && string(answer) != body {
			return fmt.Errorf("the server answered %q", answer)
		}
		return err
	})
}

type node struct {
	Name              string
	Children          []*node
	Weight            float64
	First, Last, Mean int64
}

func growTree(depth int) *node {
	tree := &node{Name: fmt.Sprint("level ", depth), Weight: float64(depth) / 7, First: 1e9, Last: 2e9, Mean: 15e8}
	for i := 0; depth > 0 && i < 5; i++ {
		tree.Children = append(tree.Children, growTree(depth-1))
	}
	return tree
}

// Encoding and decoding a document of 19,531 nodes.
func BenchmarkJSON(b *testing.B) {
	tree := growTree(6)
	repeat(b, 4, func() error {
		document, err := json.Marshal(tree)
		if err != nil {
			return err
		}
		return json.Unmarshal(document, new(node))
	})
}

// The latest syntax trees, so that the collector has a heap to mark. They outlive each call of the benchmark.
var alive [16]*ast.File

// Parsing the largest file of net/http.
func BenchmarkGarbage(b *testing.B) {
	source, err := os.ReadFile(runtime.GOROOT() + "/src/net/http/h2_bundle.go")
	if err != nil {
		b.Fatal(err)
	}
	var (
		lock sync.Mutex
		next int
	)
	parse := func() error {
		tree, err := parser.ParseFile(token.NewFileSet(), "h2_bundle.go", source, parser.ParseComments)
		lock.Lock()
		defer lock.Unlock()
		alive[next%len(alive)] = tree
		next++
		return err
	}
	for alive[len(alive)-1] == nil {
		if err := parse(); err != nil {
			b.Fatal(err)
		}
	}
	repeat(b, 2, parse)
}
