package suite

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/conformance/suite/conversation"
	. "example.com/conformance/suite/harness"
)

// webhooks answers each admission review as its path says, and converts hoses.
type webhooks struct {
	// answers are laid over a response that allows, by the path's first segment.
	answers map[string]object
	// names are what the cases need to know of the server.
	names object
	lock  sync.Mutex
	heard []any
}

func startWebhooks(t *testing.T) *webhooks {
	hooks := &webhooks{answers: conversation.Load[map[string]object]("testdata/server/answers.yaml")}
	certificate, authority := LoopbackCertificate(t.TempDir(), "hooks.default.svc")
	_, stranger := LoopbackCertificate(t.TempDir())
	server := httptest.NewUnstartedServer(hooks)
	server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificate}}, true
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	encode := func(pem string) string { return base64.StdEncoding.EncodeToString([]byte(pem)) }
	hooks.names = object{"hooks": server.URL, "port": server.Listener.Addr().(*net.TCPAddr).Port, "ca": encode(authority), "stranger": encode(stranger)}
	return hooks
}

// reviews returns the admission reviews since the last call.
func (hooks *webhooks) reviews(step conversation.Step) string {
	hooks.lock.Lock()
	defer hooks.lock.Unlock()
	heard := hooks.heard
	hooks.heard = nil
	if step.AnyOrder {
		slices.SortFunc(heard, func(a, b any) int { return strings.Compare(a.(object)["at"].(string), b.(object)["at"].(string)) })
	}
	return comparable(conversation.Answer{Body: heard}, step)
}

func (hooks *webhooks) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	var review object
	Check(json.NewDecoder(request.Body).Decode(&review))
	asked := review["request"].(object)
	response := object{"uid": asked["uid"]}
	name, _, _ := strings.Cut(request.URL.Path[1:], "/")
	if name == "convert" {
		convertHoses(asked, response)
	} else {
		hooks.lock.Lock()
		hooks.heard = append(hooks.heard, object{"at": request.RequestURI, "review": review})
		hooks.lock.Unlock()
		response["allowed"] = true
		maps.Copy(response, hooks.answers[name])
	}
	if operations, isList := response["patch"].([]any); isList {
		response["patch"] = Must(json.Marshal(operations))
	}
	writer.Header().Set("Content-Type", "application/json")
	switch name {
	case "hang":
		<-request.Context().Done()
	case "crash":
		http.Error(writer, "out of compost", http.StatusInternalServerError)
	case "missing":
		http.NotFound(writer, request)
	case "babble":
		Must(io.WriteString(writer, "[nonsense"))
	case "silent":
		Check(json.NewEncoder(writer).Encode(object{"apiVersion": review["apiVersion"], "kind": review["kind"]}))
	default:
		Check(json.NewEncoder(writer).Encode(object{"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}))
	}
}

// convertHoses moves v1's spec.length to v2's spec.metres and back. A hose's label may ask for a fault.
func convertHoses(request, response object) {
	response["result"], response["convertedObjects"] = object{"status": "Success"}, request["objects"]
	for _, item := range request["objects"].([]any) {
		hose := item.(object)
		hose["apiVersion"] = request["desiredAPIVersion"]
		from, to := "length", "metres"
		if hose["apiVersion"] == "example.com/v1" {
			from, to = to, from
		}
		if spec, _ := hose["spec"].(object); spec[from] != nil {
			spec[to] = spec[from]
			delete(spec, from)
			delete(spec, "nozzle")
		}
		metadata, _ := hose["metadata"].(object)
		labels, _ := metadata["labels"].(object)
		switch labels["fault"] {
		case "refuse":
			response["result"] = object{"status": "Failure", "message": "it leaks"}
		case "lose":
			response["convertedObjects"] = []any{}
		case "rename":
			metadata["name"] = "other"
		case "stay":
			hose["apiVersion"] = "example.com/v3"
		case "mislabel":
			labels["fault"] = "-"
		case "meddle":
			labels["seen"], metadata["finalizers"], hose["bogus"] = "yes", []string{"example.com/hold"}, 1
		}
	}
}
