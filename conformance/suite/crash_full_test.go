//go:build full

package suite

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	. "example.com/conformance/suite/harness"
)

const crashPath = "/api/v1/namespaces"

type stamped struct {
	Metadata struct {
		Name            string
		ResourceVersion uint64 `json:",string"`
	}
}

// ledger is what the server has acknowledged.
type ledger struct {
	sync.Mutex
	// revisions has the last one of each object.
	revisions map[string]uint64
	newest    uint64
}

func TestKilledServerLosesNoAcknowledgedWrite(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	book := &ledger{revisions: map[string]uint64{}}
	for life := range 101 {
		server := StartDurableServer(dir, dir)
		t.Cleanup(server.Stop)
		floor := book.audit(t, server.Client)
		if life == 100 || t.Failed() {
			break
		}
		// The writer that gets the last of so many replies kills the server under the others.
		var left atomic.Int64
		left.Store(1 + random.Int64N(60))
		var writers sync.WaitGroup
		for writer := range 8 {
			writers.Go(func() {
				defer server.Stop()
				for step := 0; ; step++ {
					made, isAlive := writeStep(t, server.Client, fmt.Sprintf("n-%d-%d-%d", life, writer, step/3), step)
					if !isAlive {
						return
					} else if made.Metadata.ResourceVersion <= floor {
						t.Errorf("revision %d came after %d", made.Metadata.ResourceVersion, floor)
					}
					book.note(made)
					if left.Add(-1) == 0 {
						return
					}
				}
			})
		}
		writers.Wait()
	}
	t.Logf("%d objects, revision %d", len(book.revisions), book.newest)
}

// writeStep creates an object, and patches it in the next two steps.
func writeStep(t *testing.T, client Client, name string, step int) (made stamped, isAlive bool) {
	method, path, contentType := http.MethodPost, crashPath, "application/json"
	if step%3 > 0 {
		method, path, contentType = http.MethodPatch, crashPath+"/"+name, "application/merge-patch+json"
	}
	body := fmt.Sprintf(`{"metadata":{"name":%q,"labels":{"step":"%d"}}}`, name, step)
	reply, err := client.Send(method, path, body, "Content-Type", contentType)
	if err != nil {
		return made, false
	} else if reply.Code/100 != 2 || json.Unmarshal([]byte(reply.Body), &made) != nil {
		t.Errorf("%s %s answered %d: %s", method, path, reply.Code, reply.Body)
		return made, false
	}
	return made, true
}

func (book *ledger) note(object stamped) {
	book.Lock()
	defer book.Unlock()
	book.revisions[object.Metadata.Name] = object.Metadata.ResourceVersion
	book.newest = max(book.newest, object.Metadata.ResourceVersion)
}

// audit checks that each object is at least as new as was acknowledged, and returns the revision.
func (book *ledger) audit(t *testing.T, client Client) uint64 {
	var list struct {
		stamped
		Items []stamped
	}
	Check(json.Unmarshal([]byte(client.Get(crashPath)), &list))
	found := map[string]uint64{}
	for _, item := range list.Items {
		found[item.Metadata.Name] = item.Metadata.ResourceVersion
	}
	for name, revision := range book.revisions {
		if found[name] < revision {
			t.Errorf("%s was acknowledged at revision %d, and is at %d", name, revision, found[name])
		}
	}
	if list.Metadata.ResourceVersion < book.newest {
		t.Errorf("the revision went back from %d to %d", book.newest, list.Metadata.ResourceVersion)
	}
	book.newest = list.Metadata.ResourceVersion
	return book.newest
}
