package suite

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "example.com/conformance/suite/harness"
)

// The reference is kube-controller-manager's garbage collector and namespace controller.
func TestGarbageIsCollectedAsOnACluster(t *testing.T) {
	dir := t.TempDir()
	server := StartServer(t.TempDir(), Corpus("kubernetes-1.34"), "k8s.io/api/core/v1")
	t.Cleanup(server.Stop)
	ours, reference := server.Client, StartReference(dir)
	t.Cleanup(reference.Stop)
	controllers := Start(dir, Kubernetes("kube-controller-manager"), "--kubeconfig="+reference.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=garbage-collector-controller,namespace-controller", "--kube-api-qps=1000", "--kube-api-burst=1000")
	t.Cleanup(controllers.Stop)

	const families = 40
	for _, client := range []Client{ours, reference.Client} {
		client.Create("/api/v1/namespaces", "metadata: {name: families}")
		for _, name := range []string{"emptied", "stuck"} {
			client.Create("/api/v1/namespaces", "metadata: {name: "+name+"}")
			client.Create("/api/v1/namespaces/"+name+"/secrets", "metadata: {name: a}")
		}
		client.Create("/api/v1/namespaces/stuck/configmaps", "metadata: {name: held, finalizers: [example.com/hold]}")
		var deletes []func()
		for seed := range uint64(families) {
			deletes = append(deletes, raiseFamily(client, seed))
		}
		// Once this is gone the collector has seen all before it, as it must have to orphan them.
		client.Create(family, "metadata: {name: last, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: nobody, uid: none}]}")
		controllers.Await("garbage is being collected", func() bool { return !client.Has(family + "/last") })
		for _, remove := range deletes {
			remove()
		}
		for _, name := range []string{"emptied", "stuck"} {
			Must(client.Send(http.MethodDelete, "/api/v1/namespaces/"+name, ""))
		}
	}
	controllers.Await("a namespace is emptied", func() bool { return !reference.Has("/api/v1/namespaces/emptied") })

	var got, want string
	for patience := time.Now().Add(time.Minute); time.Now().Before(patience); time.Sleep(200 * time.Millisecond) {
		if got, want = survivors(ours), survivors(reference.Client); got == want {
			break
		}
	}
	equalText(t, "what is left", got, want)
	if left := strings.Count(got, "\n"); left < families || left > 4*families {
		t.Errorf("%d objects are left, which tests too little", left)
	}
}

const family = "/api/v1/namespaces/families/configmaps"

// raiseFamily creates objects that own one another, and returns what deletes the eldest.
func raiseFamily(client Client, seed uint64) func() {
	random, uids := rand.New(rand.NewPCG(seed, 9)), []string{}
	for member := range 5 {
		var owners []string
		for _, owner := range random.Perm(member)[:min(member, 1+random.IntN(4)/3)] {
			owners = append(owners, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, name: f%d-%d, uid: %s, blockOwnerDeletion: %t}", seed, owner, uids[owner], seed%2 == 0))
		}
		// With two owners and a finalizer, the outcome would depend on the order of the collector's work.
		finalizer := map[bool]string{true: "example.com/hold"}[member == 4 && len(owners) == 1 && seed%3 == 0]
		var made struct{ Metadata struct{ UID string } }
		text := fmt.Sprintf("metadata: {name: f%d-%d, finalizers: [%s], ownerReferences: [%s]}", seed, member, finalizer, strings.Join(owners, ", "))
		Check(json.Unmarshal([]byte(client.Create(family, text)), &made))
		uids = append(uids, made.Metadata.UID)
	}
	target := fmt.Sprintf("%s/f%d-%d?propagationPolicy=%s", family, seed, random.IntN(2), pick(random, "Background", "Foreground", "Orphan"))
	return func() { Must(client.Send(http.MethodDelete, target, "")) }
}

// survivors lists the objects, with their owners and finalizers, and why a namespace is stuck.
func survivors(client Client) string {
	var lines []string
	for _, path := range []string{"/api/v1/configmaps", "/api/v1/secrets", "/api/v1/namespaces"} {
		var list struct {
			Items []struct {
				Metadata struct {
					Name, Namespace, DeletionTimestamp string
					Finalizers                         []string
					OwnerReferences                    []struct{ Name string }
				}
				Status struct {
					Conditions []struct{ Type, Status, Reason, Message string }
				}
			}
		}
		Check(json.Unmarshal([]byte(client.Get(path)), &list))
		for _, item := range list.Items {
			own := item.Metadata
			holding := slices.DeleteFunc(item.Status.Conditions, func(one struct{ Type, Status, Reason, Message string }) bool { return one.Status != "True" })
			if own.Namespace != "kube-system" {
				lines = append(lines, fmt.Sprintln(own.Namespace, own.Name, own.DeletionTimestamp != "", own.Finalizers, own.OwnerReferences, holding))
			}
		}
	}
	return strings.Join(lines, "")
}
