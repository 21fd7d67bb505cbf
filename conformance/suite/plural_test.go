package suite

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	"github.com/gobuffalo/flect"
)

func TestPluralsAgreeWithFlect(t *testing.T) {
	// Every word that flect's source quotes, so that a row missing from our tables shows.
	dir := ModuleDir("suite", "github.com/gobuffalo/flect")
	var words []string
	for _, match := range regexp.MustCompile(`"(\w+)"`).FindAllStringSubmatch(Read(dir, "plural_rules.go")+Read(dir, "acronyms.go"), -1) {
		word := match[1]
		words = append(words, word, "Pre"+word, strings.ToUpper(word), word[:1]+strings.ToLower(word[1:]), strings.ToUpper(word[:1])+word[1:])
	}
	random := rand.New(rand.NewPCG(5, 6))
	kinds := append([]string{"Repo", "GitRepo", "GitRepos", "Moose", "BigMoose", "Subrepo"}, words...)
	for range 10000 {
		kinds = append(kinds, pick(random, words...)+pick(random, "", "", "", "_", "2", "É")+pick(random, words...)+pick(random, "", "", "", "s", "_"))
	}

	for _, inflections := range []string{`{}`, `{"repo": "repos", "Moose": "Meese"}`} {
		Check(flect.LoadInflections(strings.NewReader(inflections)))
		got := strings.Fields(RunWithInput(".", strings.Join(kinds, "\n"), Built("release", "examples", "plural"), inflections).Stdout)
		if len(got) != len(kinds) {
			t.Fatalf("got %d plurals for %d kinds", len(got), len(kinds))
		}
		for i, kind := range kinds {
			equalText(t, kind, got[i], strings.ToLower(flect.Pluralize(kind)))
		}
	}
}
