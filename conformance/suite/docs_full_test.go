//go:build full

package suite

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestDocsWorkFromDiskInABrowser(t *testing.T) {
	site := "file://" + writeDocs(t, "operators", "sigs.k8s.io/gateway-api/apis/v1", "html")
	browser, err := StartBrowser(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Stop()
	save := func(name string) { Write(Built("conformance", "docs-"+name+".png"), string(browser.Screenshot())) }
	isShown := func(field string) string {
		return fmt.Sprintf(`{
			const field = document.getElementById(%q), top = field.getBoundingClientRect().top;
			field.querySelector(".about").checkVisibility() && top > 0 && top < innerHeight
		}`, field)
	}
	const paper = `getComputedStyle(document.body).backgroundColor`

	browser.Emulate(1280, 900, "light")
	browser.Open(site + "/index.html")
	browser.Await(`document.readyState == "complete" && document.title == "API reference"`)
	browser.Press("/")
	browser.Type("httproute backendRequest")
	browser.Await(`document.querySelector("#results b").textContent == "HTTPRoute.spec.rules.timeouts.backendRequest"`)
	save("search")
	browser.Press("Enter")
	browser.Await(isShown("spec.rules.timeouts.backendRequest"))

	browser.Await(`(document.querySelector(".unfold").click(), true)`)
	browser.Await(`(document.querySelector("[href='#spec.rules.matches.path']").click(), true)`)
	browser.Await(isShown("spec.rules.matches.path"))
	browser.Await(paper + ` == "rgb(255, 255, 255)"`)
	browser.Await(`(document.querySelector("#theme").click(), true)`)
	browser.Await(paper + ` != "rgb(255, 255, 255)"`)
	save("dark")

	browser.Emulate(375, 800, "dark")
	browser.Await(`document.documentElement.scrollWidth <= 375`)
	browser.Open(site + "/gateways.v1.gateway.networking.k8s.io.html#spec.listeners.tls.mode")
	browser.Await(isShown("spec.listeners.tls.mode"))
	save("phone")

	// The README's picture is a copy of this one.
	browser.Emulate(1000, 800, "light")
	browser.Await(`(localStorage.clear(), true)`)
	browser.Open("file://" + writeDocs(t, "../examples/garden", "./...", "html") + "/beds.v1.garden.example.com.html#spec.watering")
	browser.Await(isShown("spec.watering"))
	browser.Await(`(document.getElementById("spec.rows").querySelector("details").open = true, document.getElementById(":fields").scrollIntoView(), true)`)
	save("garden")
	t.Log("the pictures are in", Built("conformance"))
}

func TestDocsSamplesAreAcceptedByKubeAPIServer(t *testing.T) {
	reference := StartReference(t.TempDir())
	defer reference.Stop()
	sample := regexp.MustCompile("(?s)## Example\n\n```yaml\n(.*?)```.*?\\| POST \\| `([^`]*)`")
	for _, api := range []struct{ corpus, packages string }{
		{"operators", "sigs.k8s.io/gateway-api/apis/v1"}, {"operators", ClusterAPI}, {"operators", PrometheusOperator},
		{"openshift", "github.com/openshift/api/config/v1"},
	} {
		crds, accepted := t.TempDir(), 0
		Output(Corpus(api.corpus), append([]string{Typekube(), "crd", "--out", crds}, strings.Split(api.packages, ";")...)...)
		for _, path := range Find(crds, "*.yaml") {
			crd := strings.Replace(Read(path), "  annotations:\n", "  annotations:\n    api-approved.kubernetes.io: unapproved\n", 1)
			reply := Must(reference.Send(http.MethodPost, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd, "Content-Type", "application/yaml"))
			if reply.Code != http.StatusCreated {
				t.Logf("the server refuses the CRD %s", filepath.Base(path))
			}
		}
		for _, page := range Find(writeDocs(t, api.corpus, api.packages, "markdown"), "*.md") {
			match := sample.FindStringSubmatch(Read(page))
			if match == nil {
				continue
			}
			path := strings.Replace(match[2], "{namespace}", "default", 1)
			plural, rest, _ := strings.Cut(strings.TrimSuffix(filepath.Base(page), ".md"), ".")
			_, group, _ := strings.Cut(rest, ".")
			if !reference.Has("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + plural + "." + group) {
				continue
			}
			reference.APIServer.Await(path+" is served", func() bool { return reference.Has(path) })
			reply := Must(reference.Send(http.MethodPost, path+"?dryRun=All&fieldValidation=Strict", match[1], "Content-Type", "application/yaml"))
			// Two of OpenShift's kinds parse an image's name in CEL, which no sample is made to satisfy.
			if reply.Code == http.StatusCreated {
				accepted++
			} else if !strings.HasSuffix(plural, "imagepolicies") {
				t.Errorf("%s\n%s", match[1], reply.Body)
			}
		}
		if accepted == 0 {
			t.Errorf("no sample of %s was accepted", api.packages)
		}
		t.Logf("%s: %d samples", api.packages, accepted)
	}
}
