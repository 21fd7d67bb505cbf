//go:build full

package suite

import (
	"regexp"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestExplorerSendsRequestsFromABrowser(t *testing.T) {
	browser, err := StartBrowser(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Stop()
	server := StartServer(t.TempDir(), Corpus("../examples/garden"))
	defer server.Stop()
	link := regexp.MustCompile(`https://\S+#token=\S+`)
	server.Await("the link is printed", func() bool { return link.MatchString(server.Log()) })

	browser.Open(server.URL + "/explorer/")
	browser.Await(`document.querySelector("#problem").textContent.includes("403")`)

	browser.Open(link.FindString(server.Log()))
	browser.Await(`document.querySelector("#swagger").textContent.includes("/beds") && !location.hash`)

	browser.Await(`(version.value = "api/v1", version.dispatchEvent(new Event("change")))`)
	const create = `document.querySelector("#operations-core_v1-createCoreV1Namespace")`
	browser.Await(`(` + create + `.querySelector("button").click(), true)`)
	// React notices a new value only if it comes through the prototype's setter.
	browser.Await(`{
		const body = ` + create + `.querySelector("textarea");
		Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(body, '{"metadata": {"name": "allotment"}}');
		body.dispatchEvent(new Event("input", {bubbles: true}));
	}`)
	browser.Await(`(` + create + `.querySelector(".execute").click(), true)`)
	browser.Await(create + `.querySelector(".live-responses-table tbody .response-col_status").textContent == "201"`)
	server.Get("/api/v1/namespaces/allotment")

	screenshot := Built("conformance", "explorer.png")
	Write(screenshot, string(browser.Screenshot()))
	t.Log("the page is in", screenshot)
}
