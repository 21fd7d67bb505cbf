package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "example.com/conformance/suite/harness"
)

// counter is a ConfigMap that says how often it was incremented, and by which write it last changed.
type counter struct {
	Metadata struct {
		Name            string
		ResourceVersion uint64 `json:",string"`
	}
	Data struct {
		Count int `json:",string"`
		By    string
	}
	// Reason is that of a Status.
	Reason string
}

type counterEvent struct {
	Type   string
	Object counter
}

// watchFrom returns a way to the next event of a watch, which fails at its end.
func watchFrom(t *testing.T, client Client, path string, version any) func() (counterEvent, error) {
	patience, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	url := fmt.Sprint(client.URL, path, "?watch=true&resourceVersion=", version)
	response, err := client.HTTP.Do(Must(http.NewRequestWithContext(patience, http.MethodGet, url, nil)))
	if err != nil {
		return func() (counterEvent, error) { return counterEvent{}, err }
	}
	events := json.NewDecoder(response.Body)
	return func() (event counterEvent, err error) {
		err = events.Decode(&event)
		return event, err
	}
}

func TestIncrementsOutlastAMemberOfEtcdAndAServer(t *testing.T) {
	const path, writers, acknowledgements = configMaps + "/counter", 8, 180
	etcd := startEtcd(t, 3, true)
	// The leader will die, and it is the member that one of the servers talks to.
	leader := slices.IndexFunc(etcd.Clients, func(member Client) bool {
		return slices.Contains(strings.Split(member.Get("/metrics"), "\n"), "etcd_server_is_leader 1")
	})
	urls := etcd.URLs()
	from := func(first int) []string { return slices.Concat(urls[first%3:], urls[:first%3]) }
	servers := []*Server{startOnEtcd(t, from(leader), etcd.Flags...), startOnEtcd(t, from(leader+1), etcd.Flags...)}
	var first counter
	Check(json.Unmarshal([]byte(servers[0].Create(configMaps, `{metadata: {name: counter}, data: {count: "0"}}`)), &first))

	// A watcher whose server dies goes on with the other.
	var watchers, writing sync.WaitGroup
	histories := make([][]counter, 4)
	for number := range histories {
		watchers.Go(func() {
			last := first
			for _, server := range []*Server{servers[number%2], servers[0]} {
				next := watchFrom(t, server.Client, configMaps, last.Metadata.ResourceVersion)
				for event, err := next(); err == nil; event, err = next() {
					if event.Type != "MODIFIED" {
						return
					}
					last, histories[number] = event.Object, append(histories[number], event.Object)
				}
			}
			t.Errorf("watcher %d never saw the end", number)
		})
	}

	// outcomes has the reply to each write that was acknowledged, and nothing for each that was refused.
	var outcomes sync.Map
	var acknowledged atomic.Int64
	for writer := range writers {
		writing.Go(func() {
			server := servers[writer%2]
			for attempt := 0; acknowledged.Load() < acknowledgements && attempt < 50*acknowledgements; attempt++ {
				name := fmt.Sprint(writer, "-", attempt)
				// Nothing but the server keeps a patch without a resourceVersion from taking place twice.
				patch := fmt.Sprintf(`{"data":{"by":%q}}`, name)
				var read counter
				if reply, _ := server.Send(http.MethodGet, path, ""); writer > 1 && json.Unmarshal([]byte(reply.Body), &read) == nil && reply.Code == http.StatusOK {
					patch = fmt.Sprintf(`{"metadata":{"resourceVersion":"%d"},"data":{"by":%q,"count":"%d"}}`, read.Metadata.ResourceVersion, name, read.Data.Count+1)
				} else if writer <= 1 && attempt%8 > 0 {
					continue
				}
				reply, err := server.Send(http.MethodPatch, path, patch, "Content-Type", "application/merge-patch+json")
				var made counter
				switch {
				case err != nil:
					server = servers[0]
				case reply.Code == http.StatusOK && json.Unmarshal([]byte(reply.Body), &made) == nil:
					outcomes.Store(name, made)
					switch acknowledged.Add(1) {
					case acknowledgements / 3:
						etcd.Members[leader].Stop()
					case acknowledgements * 2 / 3:
						servers[1].Stop()
					}
				case reply.Code == http.StatusConflict || reply.Code == http.StatusServiceUnavailable:
					outcomes.Store(name, counter{})
				case reply.Code != http.StatusGatewayTimeout:
					t.Errorf("a write got %d: %s", reply.Code, reply.Body)
					return
				}
			}
		})
	}
	writing.Wait()
	wantCode(t, Must(servers[0].Send(http.MethodDelete, path, "")), http.StatusOK)
	watchers.Wait()

	seen, last := map[any]counter{}, first
	for _, change := range histories[0] {
		step := change.Data.Count - last.Data.Count
		if _, isRepeated := seen[change.Data.By]; isRepeated || step < 0 || step > 1 || change.Metadata.ResourceVersion <= last.Metadata.ResourceVersion {
			t.Errorf("%+v came after %+v", change, last)
		}
		seen[change.Data.By], last = change, change
	}
	for name, outcome := range outcomes.Range {
		if seen[name] != outcome {
			t.Errorf("write %s was answered with %+v, and seen as %+v", name, outcome, seen[name])
		}
	}
	for number, history := range histories {
		if !slices.Equal(history, histories[0]) {
			t.Errorf("watcher %d saw %d changes, and the first %d", number, len(history), len(histories[0]))
		}
	}
	if acknowledged.Load() < acknowledgements || last.Data.Count == 0 {
		t.Errorf("only %d writes were acknowledged, and the count is %d", acknowledged.Load(), last.Data.Count)
	}
	t.Logf("%d writes acknowledged, %d seen, of which %d increments", acknowledged.Load(), len(seen), last.Data.Count)
}
