package suite

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "example.com/conformance/suite/harness"
)

const configMaps = "/api/v1/namespaces/default/configmaps"

func TestServerProtocolInAFolder(t *testing.T) {
	server := StartDurableServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	t.Cleanup(server.Stop)
	playProtocol(t, server.Client)
}

// Requests go to two servers in turn, with the credentials of the first.
func TestServerProtocolOnEtcd(t *testing.T) {
	urls := startEtcd(t, 1, false).URLs()
	servers := []*Server{startOnEtcd(t, urls), startOnEtcd(t, urls)}
	var turn atomic.Int64
	playProtocol(t, Client{URL: servers[0].URL, HTTP: &http.Client{Transport: &http.Transport{
		TLSClientConfig:   servers[0].HTTP.Transport.(*http.Transport).TLSClientConfig.Clone(),
		ForceAttemptHTTP2: true,
		DisableKeepAlives: true,
		DialContext: func(context context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(context, network, strings.TrimPrefix(servers[turn.Add(1)%2].URL, "https://"))
		},
	}}})
}

func TestServersOnEtcdShareOneState(t *testing.T) {
	etcd := startEtcd(t, 1, false)
	gateway := etcd.Clients[0]
	servers := []*Server{startOnEtcd(t, etcd.URLs()), startOnEtcd(t, etcd.URLs())}

	t.Run("no two Services get one address", func(t *testing.T) {
		var creates sync.WaitGroup
		var addresses sync.Map
		for number := range 40 {
			creates.Go(func() {
				made := servers[number%2].Create("/api/v1/namespaces/default/services", fmt.Sprintf("{metadata: {name: s%d}, spec: {ports: [{port: 80}]}}", number))
				address := parse(made)["spec"].(map[string]any)["clusterIP"]
				if _, isTaken := addresses.LoadOrStore(address, true); isTaken {
					t.Errorf("%v was given twice", address)
				}
			})
		}
		creates.Wait()
	})
	t.Run("an object that was never stored can be deleted", func(t *testing.T) {
		const role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/view"
		wantCode(t, Must(servers[0].Send(http.MethodDelete, role, "")), http.StatusOK)
		wantCode(t, Must(servers[1].Send(http.MethodGet, role, "")), http.StatusNotFound)
	})
	t.Run("an object that etcd cannot take is too large", func(t *testing.T) {
		event := fmt.Sprintf(`{"metadata":{"name":"e"},"involvedObject":{"namespace":"default"},"message":%q}`, strings.Repeat("a", 2<<20))
		wantCode(t, Must(servers[0].Send(http.MethodPost, "/api/v1/namespaces/default/events", event, "Content-Type", "application/json")), http.StatusRequestEntityTooLarge)
	})
	t.Run("a later server reads every page, and compacts", func(t *testing.T) {
		later := startOnEtcd(t, etcd.URLs(), "--etcd-compaction-interval=1")
		const services = "/api/v1/namespaces/default/services?fieldSelector=metadata.name!=kubernetes"
		items := func(server *Server) string { return fmt.Sprint(parse(server.Get(services))["items"]) }
		equalText(t, "the list", items(later), items(servers[0]))
		later.Await("etcd is compacted", func() bool {
			return strings.Contains(Must(gateway.Send(http.MethodPost, "/v3/kv/range", `{"key":"YQ==","revision":2}`)).Body, "compacted")
		})
	})
	t.Run("another format is refused", func(t *testing.T) {
		encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
		wantCode(t, Must(gateway.Send(http.MethodPost, "/v3/kv/put", fmt.Sprintf(`{"key":%q,"value":%q}`, encode("/typekube/format"), encode("2")))), http.StatusOK)
		if result := Run(t.TempDir(), Typekube(), "serve", "--etcd="+gateway.URL); result.Code != 2 || !strings.Contains(result.Stderr, "etcd has format 2") {
			t.Errorf("got %+v", result)
		}
	})
}

func TestServerOutlastsABadLinkToEtcd(t *testing.T) {
	etcd := startEtcd(t, 1, false)
	relay := StartRelay(etcd.URLs()[0])
	t.Cleanup(relay.Stop)
	far, near := startOnEtcd(t, []string{relay.URL}), startOnEtcd(t, etcd.URLs())
	next := watchFrom(t, far.Client, configMaps, parse(far.Get(configMaps))["metadata"].(map[string]any)["resourceVersion"])
	expect := func(t *testing.T, events ...string) {
		t.Helper()
		for _, want := range events {
			if event, _ := next(); event.Type+" "+event.Object.Metadata.Name+event.Object.Reason != want {
				t.Fatalf("want %q, got %+v", want, event)
			}
		}
	}
	create := func(server *Server, name string) { server.Create(configMaps, "metadata: {name: "+name+"}") }
	remove := func(t *testing.T, name string) {
		wantCode(t, Must(near.Send(http.MethodDelete, configMaps+"/"+name, "")), http.StatusOK)
	}
	cut := func(isCut bool) {
		relay.Cut(isCut)
		far.Await("/readyz follows the link", func() bool { return far.Has("/readyz") != isCut })
	}

	t.Run("a write whose answer is lost takes place once", func(t *testing.T) {
		relay.Catch("unanswered", func(hangUp, deliver func()) {
			relay.Cut(true)
			deliver()
			near.Await("the write is there", func() bool { return near.Has(configMaps + "/unanswered") })
			remove(t, "unanswered")
			relay.Cut(false)
		})
		create(far, "unanswered")
		create(far, "after")
		expect(t, "ADDED unanswered", "DELETED unanswered", "ADDED after")
	})
	t.Run("a write that arrives late does not take place again", func(t *testing.T) {
		late, done := make(chan func()), make(chan struct{})
		defer close(done)
		relay.Catch("delayed", func(hangUp, deliver func()) {
			hangUp()
			late <- deliver
			<-done
		})
		create(far, "delayed")
		remove(t, "delayed")
		proposed := func() any {
			return parse(Must(etcd.Clients[0].Send(http.MethodPost, "/v3/maintenance/status", "{}")).Body)["raftAppliedIndex"]
		}
		before := proposed()
		(<-late)()
		near.Await("etcd has judged the late write", func() bool { return proposed() != before })
		remove(t, "after")
		expect(t, "ADDED delayed", "DELETED delayed", "DELETED after")
	})
	t.Run("while etcd is away a write may be retried, and then a watch goes on", func(t *testing.T) {
		cut(true)
		reply := Must(far.Send(http.MethodPost, configMaps, `{"metadata":{"name":"refused"}}`, "Content-Type", "application/json"))
		wantCode(t, reply, http.StatusServiceUnavailable)
		if reply.Header.Get("Retry-After") == "" || !far.Has("/livez") || !far.Has("/apis") || !far.Has(configMaps+"?resourceVersion=0") {
			t.Errorf("want a time to retry after, and reads that need no etcd; got %+v", reply)
		}
		create(near, "meanwhile")
		cut(false)
		expect(t, "ADDED meanwhile")
	})
	t.Run("a watch ends with 410 if etcd has forgotten what it missed", func(t *testing.T) {
		cut(true)
		remove(t, "meanwhile")
		version := parse(near.Create(configMaps, "metadata: {name: last}"))["metadata"].(map[string]any)["resourceVersion"]
		wantCode(t, Must(etcd.Clients[0].Send(http.MethodPost, "/v3/kv/compaction", fmt.Sprintf(`{"revision":%s}`, version))), http.StatusOK)
		cut(false)
		expect(t, "ERROR Expired")
		equalText(t, "the list", far.Get(configMaps), near.Get(configMaps))
	})
	t.Run("an etcd that has lost its data is not followed", func(t *testing.T) {
		relay.Divert(startEtcd(t, 1, false).URLs()[0])
		relay.Cut(false)
		far.Await("/readyz asks for a restart", func() bool {
			return strings.Contains(Must(far.Send(http.MethodGet, "/readyz", "")).Body, "restart typekube")
		})
	})
}

func startEtcd(t *testing.T, size int, isSecure bool) *EtcdCluster {
	cluster := StartEtcd(t.TempDir(), size, isSecure)
	t.Cleanup(cluster.Stop)
	return cluster
}

func startOnEtcd(t *testing.T, urls []string, flags ...string) *Server {
	server := StartServerOnEtcd(t.TempDir(), Corpus("kubernetes-1.34"), urls, append(flags, "k8s.io/api/core/v1")...)
	t.Cleanup(server.Stop)
	return server
}

func wantCode(t *testing.T, reply Reply, code int) {
	t.Helper()
	if reply.Code != code {
		t.Errorf("want %d, got %d: %.500s", code, reply.Code, reply.Body)
	}
}
