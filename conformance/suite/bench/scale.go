package main

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	. "example.com/conformance/suite/harness"
)

const (
	// heldObjects is how many Deployments there are, in equal shares among the watchers' namespaces.
	heldObjects = 100_000
	watchers    = 1_000
	// scaleTarget is how many times less memory ours must hold them in.
	scaleTarget = 3
)

// scale fills typekube, and then kube-apiserver with etcd, and compares their memory.
func scale() (met bool) {
	ours := hold(func(dir string) (Client, []*Process) {
		server := StartDurableServer(dir, Corpus("kubernetes-1.34"), "k8s.io/api/apps/v1")
		return server.Client, []*Process{server.Process}
	})
	peer := hold(func(dir string) (Client, []*Process) {
		reference := StartReference(dir)
		return reference.Client, []*Process{reference.APIServer, reference.Etcd}
	})
	fmt.Printf("\nscale, %d Deployments and %d watchers: memory, MiB\n  %-24s %9s %9s %8s\n", heldObjects, watchers, "", "typekube", "peer", "ratio")
	for index, stage := range []string{"empty", "with the objects", "and the watchers"} {
		fmt.Printf("  %-24s %9.1f %9.1f %6.1f ×\n", stage, ours[index], peer[index], peer[index]/ours[index])
	}
	met = peer[2]/ours[2] >= scaleTarget
	fmt.Printf("  target %d×, met: %t\n", scaleTarget, met)
	return met
}

// hold returns a server's memory at the start, with the objects, and with a watcher on each namespace
// that has read all of its objects and then a change.
func hold(start func(dir string) (Client, []*Process)) []float64 {
	dir := Must(os.MkdirTemp("", "typekube-bench"))
	defer os.RemoveAll(dir)
	client, processes := start(dir)
	for _, process := range slices.Backward(processes) {
		defer process.Stop()
	}
	memory := []float64{resident(processes)}

	collection := func(n int) string { return fmt.Sprintf("/apis/apps/v1/namespaces/team-%d/deployments", n%watchers) }
	rate(watchers, func(n int) { client.Create("/api/v1/namespaces", fmt.Sprintf("metadata: {name: team-%d}", n)) })
	rate(heldObjects, func(n int) {
		send(client, http.MethodPost, collection(n), "application/json", fmt.Sprintf(deployment, n))
	})
	memory = append(memory, resident(processes))

	watching, stop := context.WithCancel(context.Background())
	defer stop()
	events := make([]*bufio.Reader, watchers)
	expect := func(n int, ty string) {
		if line := Must(events[n].ReadString('\n')); !strings.HasPrefix(line, `{"type":"`+ty) {
			panic(fmt.Sprintf("watcher %d wants %s, and got %s", n, ty, line))
		}
	}
	rate(watchers, func(n int) {
		request := Must(http.NewRequestWithContext(watching, http.MethodGet, client.URL+collection(n)+"?watch=true", nil))
		events[n] = bufio.NewReader(Must(client.HTTP.Do(request)).Body)
		for range heldObjects / watchers {
			expect(n, "ADDED")
		}
	})
	rate(watchers, func(n int) {
		send(client, http.MethodPatch, fmt.Sprint(collection(n), "/web-", n), "application/strategic-merge-patch+json", newImage)
		expect(n, "MODIFIED")
	})
	return append(memory, resident(processes))
}
