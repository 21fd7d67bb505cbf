package suite

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "example.com/conformance/suite/harness"
)

// validate has a function judge one operation on a core resource. It gives 0 to allow, or else a code.
func validate(t *testing.T, client Client, operation, resource string, judge func(name string) int) {
	certificate, authority := LoopbackCertificate(t.TempDir())
	hook := httptest.NewUnstartedServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		var review object
		Check(json.NewDecoder(request.Body).Decode(&review))
		asked := review["request"].(object)
		code := judge(asked["name"].(string))
		status := object{"code": code, "reason": map[int]string{404: "NotFound", 409: "Conflict"}[code]}
		review["response"] = object{"uid": asked["uid"], "allowed": code == 0, "status": status}
		Check(json.NewEncoder(writer).Encode(review))
	}))
	hook.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	hook.StartTLS()
	t.Cleanup(hook.Close)
	client.Create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", fmt.Sprintf(`
metadata: {name: %[2]s}
webhooks:
- name: judge.example.com
  rules: [{operations: [%[1]s], apiGroups: [""], apiVersions: [v1], resources: [%[2]s]}]
  clientConfig: {url: %[3]q, caBundle: %[4]q}
  admissionReviewVersions: [v1]
  sideEffects: None`, operation, resource, hook.URL, base64.StdEncoding.EncodeToString([]byte(authority))))
}

func TestWebhooksHoldUpNothingElse(t *testing.T) {
	t.Setenv("TYPEKUBE_GC", "1")
	server := StartStandIn(t.TempDir(), Corpus("kubernetes-1.34"))
	t.Cleanup(server.Stop)
	const here = "/api/v1/namespaces/default/"

	t.Run("a Service's webhook may create a Service", func(t *testing.T) {
		addresses := make(chan any, 2)
		create := func(name string) {
			var service object
			Check(json.Unmarshal([]byte(server.Create(here+"services", "{metadata: {name: "+name+"}, spec: {ports: [{port: 80}]}}")), &service))
			addresses <- service["spec"].(object)["clusterIP"]
		}
		validate(t, server.Client, "CREATE", "services", func(name string) int {
			if name == "outer" {
				create("inner")
			}
			return 0
		})
		create("outer")
		if inner, outer := <-addresses, <-addresses; inner == outer {
			t.Errorf("both have %v", inner)
		}
	})

	t.Run("the collector asks again whatever the refusal", func(t *testing.T) {
		var calls atomic.Int32
		validate(t, server.Client, "DELETE", "configmaps", func(string) int {
			return map[int32]int{1: http.StatusNotFound, 2: http.StatusConflict}[calls.Add(1)]
		})
		server.Create(here+"configmaps", "metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: Secret, name: nobody, uid: none}]}")
		server.Await("the garbage is gone", func() bool { return !server.Has(here + "configmaps/a") })
	})
}
