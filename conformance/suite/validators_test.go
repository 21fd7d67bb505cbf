package suite

import (
	"path/filepath"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
	"github.com/erraggy/oastools/validator"
	"github.com/getkin/kin-openapi/openapi3"
)

func TestOpenAPIV3PassesAValidator(t *testing.T) {
	dir := writeDocuments(t, Corpus("kubernetes"), "k8s.io/api/...")
	Read(dir, "v3", "apis__apps__v1beta2_openapi.json")
	paths := Find(filepath.Join(dir, "v3"), "*.json")
	for _, path := range paths {
		document := Must(openapi3.NewLoader().LoadFromFile(path))
		// Kubernetes gives Go's zero values as defaults, even where the schema refuses them.
		if err := document.Validate(t.Context(), openapi3.DisableSchemaDefaultsValidation()); err != nil {
			t.Errorf("%s: %v", filepath.Base(path), err)
		}
	}
	t.Logf("%d documents", len(paths))
}

func TestOpenAPIV2PassesAValidator(t *testing.T) {
	path := filepath.Join(writeDocuments(t, Corpus("kubernetes"), "k8s.io/api/..."), "swagger.json")
	problems := func() []validator.ValidationError {
		return Must(validator.ValidateWithOptions(validator.WithFilePath(path))).Errors
	}
	for _, problem := range problems() {
		t.Error(problem)
	}
	Write(path, strings.Replace(Read(path), `"io.k8s.api.apps.v1beta2.Deployment":`, `"gone":`, 1))
	if len(problems()) == 0 {
		t.Error("the validator does not miss a definition")
	}
}
