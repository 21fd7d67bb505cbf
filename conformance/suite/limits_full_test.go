//go:build full && linux

package suite

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "example.com/conformance/suite/harness"
)

const mebibyte = 1 << 20

// startCapped returns a server that dies if it asks for over 2 GiB.
func startCapped(t *testing.T) *Server {
	return capped(t, StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1"))
}

func capped(t *testing.T, server *Server) *Server {
	t.Cleanup(func() {
		t.Log(regexp.MustCompile(`VmHWM.*`).FindString(Read("/proc", strconv.Itoa(server.Pid), "status")))
		server.Stop()
	})
	Output(".", "prlimit", "--pid", strconv.Itoa(server.Pid), fmt.Sprint("--as=", 2048*mebibyte))
	return server
}

func sendJSON(server *Server, method, path string, body object) Reply {
	return Must(server.Send(method, path, string(Must(json.Marshal(body))), "Content-Type", "application/json"))
}

func configMap(name string, size int) object {
	return object{"metadata": object{"name": name}, "data": object{"a": strings.Repeat("a", size)}}
}

func wantRefusal(t *testing.T, reply Reply, code int, words string) {
	t.Helper()
	if reply.Code != code || !strings.Contains(reply.Body, words) {
		t.Errorf("want %d and %q, got %d: %.500s", code, words, reply.Code, reply.Body)
	}
}

// admitConfigMaps has a webhook allow each new ConfigMap, with the reply as finish leaves it.
func admitConfigMaps(t *testing.T, server *Server, finish func(name, reply string) string) {
	hook := httptest.NewUnstartedServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		var review struct{ Request struct{ UID, Name string } }
		Check(json.NewDecoder(request.Body).Decode(&review))
		reply := fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true}}`, review.Request.UID)
		// The server hangs up on a reply that is too long.
		_, _ = io.WriteString(writer, finish(review.Request.Name, reply))
	}))
	certificate, authority := LoopbackCertificate(t.TempDir())
	hook.TLS, hook.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificate}}, true
	hook.Config.ErrorLog = log.New(io.Discard, "", 0)
	hook.StartTLS()
	t.Cleanup(hook.Close)
	server.Create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", fmt.Sprintf(`
metadata: {name: hook}
webhooks:
- name: hook.example.com
  clientConfig: {url: %q, caBundle: %q}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 30`, hook.URL, base64.StdEncoding.EncodeToString([]byte(authority))))
}

func TestLimitOfAWebhooksReply(t *testing.T) {
	server := startCapped(t)
	admitConfigMaps(t, server, func(size, reply string) string {
		return reply + strings.Repeat(" ", Must(strconv.Atoi(size))-len(reply))
	})
	create := func(size int) Reply {
		return sendJSON(server, http.MethodPost, configMaps, configMap(strconv.Itoa(size), 0))
	}
	wantCode(t, create(32*mebibyte), http.StatusCreated)
	wantRefusal(t, create(32*mebibyte+1), http.StatusInternalServerError, "over the limit of 32 MiB")
}

func TestLimitOfRequestsInFlight(t *testing.T) {
	server, release := startCapped(t), make(chan struct{})
	admitConfigMaps(t, server, func(_, reply string) string {
		<-release
		return reply
	})
	var requests sync.WaitGroup
	seat := func(seated int, send func()) {
		requests.Go(send)
		if line := fmt.Sprintf("apiserver_current_inflight_requests %d\n", seated); seated%100 == 0 {
			server.Await(line, func() bool { return strings.Contains(server.Get("/metrics"), line) })
		}
	}
	create := func(number int) Reply {
		return sendJSON(server, http.MethodPost, configMaps, configMap(strconv.Itoa(number), 0))
	}
	for number := 1; number <= 400; number++ {
		seat(number, func() { wantCode(t, create(number), http.StatusCreated) })
	}
	wantRefusal(t, create(0), http.StatusTooManyRequests, "Too many requests")
	server.Get(configMaps)

	// A read cannot be made to wait, but a write of a webhook's configuration is seated as one.
	for number := 401; number <= 600; number++ {
		body, rest := io.Pipe()
		go func() {
			<-release
			rest.Close()
		}()
		seat(number, func() {
			url := server.URL + "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
			Must(server.HTTP.Post(url, "application/json", body)).Body.Close()
		})
	}
	wantRefusal(t, Must(server.Send(http.MethodGet, configMaps, "")), http.StatusTooManyRequests, "Too many requests")
	server.Get("/readyz")
	close(release)
	requests.Wait()
	server.Get(configMaps)
}

func TestLimitOfHistory(t *testing.T) {
	for _, history := range []struct{ changes, size int }{{10_000, 0}, {32, mebibyte - 1024}} {
		server := startCapped(t)
		replace := func(number int) {
			changed := configMap("a", history.size)
			changed["data"].(object)["count"] = strconv.Itoa(number)
			wantCode(t, sendJSON(server, http.MethodPut, configMaps+"/a", changed), http.StatusOK)
		}
		first := parse(sendJSON(server, http.MethodPost, configMaps, configMap("a", history.size)).Body)["metadata"].(object)["resourceVersion"]
		exact := fmt.Sprint(configMaps, "?resourceVersionMatch=Exact&resourceVersion=", first)
		for number := range history.changes {
			replace(number)
		}
		server.Get(exact)
		next := watchFrom(t, server.Client, configMaps, first)
		for number := range history.changes {
			if event, err := next(); err != nil || event.Object.Data.Count != number {
				t.Fatalf("want change %d, got %+v and %v", number, event, err)
			}
		}
		replace(history.changes)
		wantRefusal(t, Must(server.Send(http.MethodGet, exact, "")), http.StatusGone, "too old")
		if event, _ := watchFrom(t, server.Client, configMaps, first)(); event.Object.Reason != "Expired" {
			t.Errorf("want the watch to have expired, got %+v", event)
		}
	}
}

func TestLimitOfAConfigMap(t *testing.T) {
	server := startCapped(t)
	wantCode(t, sendJSON(server, http.MethodPost, configMaps, configMap("a", mebibyte)), http.StatusCreated)
	wantRefusal(t, sendJSON(server, http.MethodPost, configMaps, configMap("b", mebibyte+1)), http.StatusUnprocessableEntity, "1048576")
}

func TestLimitOfEtcd(t *testing.T) {
	t.Setenv("ETCD_QUOTA_BACKEND_BYTES", strconv.Itoa(16*mebibyte))
	url := startEtcd(t, 1, false).URLs()[0]
	server := capped(t, startOnEtcd(t, []string{url}))
	create := func(size int) Reply {
		event := object{"metadata": object{"generateName": "e"}, "involvedObject": object{"namespace": "default"}, "message": strings.Repeat("a", size)}
		return sendJSON(server, http.MethodPost, "/api/v1/namespaces/default/events", event)
	}
	const largest = 3 * mebibyte / 2
	wantRefusal(t, create(largest), http.StatusRequestEntityTooLarge, "--max-request-bytes")
	wantCode(t, create(largest-2048), http.StatusCreated)
	server.Await("etcd is full", func() bool { return create(mebibyte).Code != http.StatusCreated })
	wantRefusal(t, create(mebibyte), http.StatusInternalServerError, "--quota-backend-bytes")
	server.Get(configMaps)
	if result := Run(t.TempDir(), Typekube(), "serve", "--etcd="+url); result.Code != 2 || !strings.Contains(result.Stderr, "--quota-backend-bytes") {
		t.Errorf("got %+v", result)
	}
}

// The server's own patience is the clock: a request that is begun and left alone gets 504 when it ends.
func TestLimitOfAnUnreadReply(t *testing.T) {
	server := startCapped(t)
	for number := range 24 {
		wantCode(t, sendJSON(server, http.MethodPost, configMaps, configMap(strconv.Itoa(number), mebibyte)), http.StatusCreated)
	}
	settings := server.HTTP.Transport.(*http.Transport).TLSClientConfig.Clone()
	settings.NextProtos = nil
	var unread []*http.Response
	for _, client := range []*http.Client{server.HTTP, {Transport: &http.Transport{TLSClientConfig: settings}}} {
		for _, query := range []string{"", "?watch=true&timeoutSeconds=100"} {
			unread = append(unread, Must(client.Get(server.URL+configMaps+query)))
		}
	}
	const namespaces = "/api/v1/namespaces"
	quiet := watchFrom(t, server.Client, namespaces, parse(server.Get(namespaces))["metadata"].(object)["resourceVersion"])
	for range 2 {
		body, _ := io.Pipe()
		wantCode(t, Reply{Code: Must(server.HTTP.Post(server.URL+configMaps, "application/json", body)).StatusCode}, http.StatusGatewayTimeout)
	}
	for _, response := range unread {
		if size, err := io.Copy(io.Discard, response.Body); err == nil {
			t.Errorf("%s kept %d bytes of %s for a client that did not read", response.Proto, size, response.Request.URL)
		}
	}
	server.Create(namespaces, "metadata: {name: later}")
	if event, err := quiet(); event.Object.Metadata.Name != "later" {
		t.Errorf("want a watch that had nothing to send to go on, got %+v and %v", event, err)
	}
}
