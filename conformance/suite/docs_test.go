package suite

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	. "example.com/conformance/suite/harness"
)

// writeDocs returns a folder with the pages of some packages, which semicolons part.
func writeDocs(t *testing.T, corpus, packages, format string) string {
	out := t.TempDir()
	Output(Corpus(corpus), append([]string{Typekube(), "docs", "--format", format, "--out", out}, strings.Split(packages, ";")...)...)
	return out
}

// asHTML reads Markdown as GitHub would, but lets all HTML through.
func asHTML(path string) string {
	if filepath.Ext(path) != ".md" {
		return Read(path)
	}
	var page strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	Check(markdown.Convert([]byte(Read(path)), &page))
	return page.String()
}

func TestDocsHaveNoDeadLink(t *testing.T) {
	attribute := regexp.MustCompile(`<[a-z][^<>]*? (id|href|src)="([^"]*)"`)
	for corpus, packages := range map[string]string{
		"kubernetes": "k8s.io/api/core/v1", "openshift": "github.com/openshift/api/config/v1", "operators": GatewayAPI,
	} {
		for _, format := range []string{"markdown", "html"} {
			t.Run(corpus+"/"+format, func(t *testing.T) {
				targets, links := map[string]bool{}, map[string]string{}
				for _, path := range Find(writeDocs(t, corpus, packages, format), "*") {
					name := filepath.Base(path)
					targets[name] = true
					for _, match := range attribute.FindAllStringSubmatch(asHTML(path), -1) {
						switch value := html.UnescapeString(match[2]); {
						case match[1] == "id" && targets[name+"#"+value]:
							t.Errorf("%s has two anchors called %s", name, value)
						case match[1] == "id":
							targets[name+"#"+value] = true
						case strings.HasPrefix(value, "#"):
							links[name+value] = name
						case match[1] == "src" || !strings.HasPrefix(value, "http") && value != "data:,":
							links[value] = name
						}
					}
				}
				for link, page := range links {
					if !targets[link] {
						t.Errorf("%s links to %s", page, link)
					}
				}
				if len(links) < 100 {
					t.Errorf("only %d links", len(links))
				}
				t.Logf("%d distinct links", len(links))
			})
		}
	}
}
