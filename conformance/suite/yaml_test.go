package suite

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

func TestYAMLAgreesWithGoYAMLOnRandomDocuments(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var input, want strings.Builder
	for range 20000 {
		document := map[string]any{"root": randomValue(random, 4)}
		input.Write(Must(json.Marshal(document)))
		want.WriteString("---\n" + string(Must(yaml.Marshal(document))))
	}
	equalText(t, "YAML", RunWithInput(".", input.String(), Built("release", "examples", "yaml")).Stdout, want.String())
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(8); {
	case kind == 0 && depth > 0:
		items := []any{}
		for range random.IntN(4) {
			items = append(items, randomValue(random, depth-1))
		}
		return items
	case kind <= 2 && depth > 0:
		// Any two keys have an order, but three may form a cycle.
		entries := map[string]any{}
		for range random.IntN(3) {
			key := randomText(random, 5, "a", "B", "é", "_", "-", "0", "0", "1", "9", "٣")
			entries[pick(random, key, key, key, randomProse(random))] = randomValue(random, depth-1)
		}
		return entries
	case kind == 3:
		scaled := float64(random.IntN(2000)-1000) * math.Pow10(random.IntN(40)-15)
		return []any{nil, true, random.Int64(), random.Uint64(), -random.Int32(), scaled, scaled}[random.IntN(7)]
	case kind == 4:
		return randomText(random, 5, "0", "1", "7", "59", "60", "-", "+", ".", "_", ":", "e", "E999", "0x", "0b", "0o", "F",
			"inf", ".inf", ".NaN", "y", "No", "null", "~", "<<", "8000000000000000")
	case kind == 5:
		date := fmt.Sprintf("%s-%s-%s", pick(random, "2024", "2100", "999"), pick(random, "2", "02", "11", "13", "0"), pick(random, "1", "29", "31", "001"))
		clock := pick(random, "T", "t", " ", "  ") + pick(random, "1:2:3", "23:59:59", "24:00:00", "1:2:60", "1:2") + pick(random, "", ".5", ",25", ".")
		return date + pick(random, "", clock, clock+pick(random, "Z", "z", "+01:00", "-24:60", "+25:00", "+1:00"))
	default:
		return randomProse(random)
	}
}

func randomProse(random *rand.Rand) string {
	odd := []string{" ", "  ", "\n", "\n\n", "\t", "\r", "'", `"`, `\`, ": ", ":", " #", "#", "- ", "?", "---", "*", "é", "🌱",
		"\u00a0", "\u2028", "\u2029", "\ufeff", "\x1b", "\x01"}
	pieces := []string{pick(random, odd...), pick(random, odd...), "word ", "words and more words ", "long-unbroken-word"}
	return randomText(random, []int{3, 30}[random.IntN(2)], pieces...)
}

func randomText(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pick(random, pieces...))
	}
	return text.String()
}

func TestYAMLIsReadAsKubectlReadsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var documents []string
	var expected []any
	for len(documents) < 5000 {
		scalar := func() string {
			return pick(random, "", "", "", "", "!!str ", "!!float ", "!odd ") + randomText(random, 3, "0", "1", "7", "8", "-", "+", ".", "_", "e",
				"0x", "0b", "0o", "F", "y", "Off", "null", "~", "2024-1-2", "9223372036854775808")
		}
		document := pick(random, fmt.Sprintf("k: %s\n", scalar()), fmt.Sprintf("%s: v\n", scalar()),
			string(Must(yaml.Marshal(map[string]any{"k": randomValue(random, 2)}))),
			fmt.Sprintf("a: &a\n  p: %s\n  q: 1\nb: {p: 2, <<: [{q: 3}, *a], r: *a}\n", scalar()))
		// YAML 1.1 breaks lines at these two, and 1.2 does not.
		if converted, err := yaml.YAMLToJSON([]byte(document)); err == nil && !strings.ContainsAny(document, "\u2028\u2029") {
			var value any // By way of kubectl's own decoder, to which -0 is 0.
			Check(kubejson.Unmarshal(converted, &value))
			documents, expected = append(documents, document), append(expected, value)
		}
	}
	result := RunWithInput(t.TempDir(), strings.Join(documents, "---\n"), Typekube(), "patch", "-f", "-", "--type", "json", "--patch", "[]", "--output", "json")
	printed := json.NewDecoder(strings.NewReader(result.Stdout))
	for index, want := range expected {
		var text json.RawMessage
		if err := printed.Decode(&text); err != nil {
			t.Fatal(err, result.Stderr)
		}
		var got any
		Check(kubejson.Unmarshal(text, &got))
		equalText(t, documents[index], string(Must(json.Marshal(got))), string(Must(json.Marshal(want))))
	}
}
