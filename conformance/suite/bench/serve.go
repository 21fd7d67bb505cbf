package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "example.com/conformance/suite/harness"
)

const (
	serveRounds = 3
	clients     = 16
	// objects is how many Deployments are created, and then read and patched.
	objects = 2000
	// listed is how many Deployments there are in the namespace that is listed.
	listed = 100

	deployments = "/apis/apps/v1/namespaces/default/deployments"
	routes      = "/apis/gateway.networking.k8s.io/v1/namespaces/default/httproutes"
	fewer       = "/apis/apps/v1/namespaces/kube-public/deployments"
	deployment  = `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web-%d","labels":{"app":"web"}},
		"spec":{"replicas":2,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},
		"spec":{"containers":[{"name":"main","image":"web:1","ports":[{"containerPort":80}],
		"env":[{"name":"MODE","value":"fast"}],"resources":{"limits":{"cpu":"500m","memory":"128Mi"}}}]}}}}`
	newImage = `{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"web:2"}]}}}}`
)

// figures are what one round measures, in this order. A target is how many times better ours must be.
var figures = []struct {
	name         string
	target       float64
	lessIsBetter bool
}{
	{"ready, ms", 30, true},
	{"memory when ready, MiB", 5, true},
	{"creates a second", 3, false},
	{"gets a second", 3, false},
	{"lists of 100 a second", 3, false},
	{"patches a second", 3, false},
	{"memory after these, MiB", 5, true},
	{"route creates a second", 3, false},
	{"route applies a second", 3, false},
}

// serve gives typekube and kube-apiserver with etcd the same load in turn, each on an empty folder.
func serve() (met bool) {
	// Whatever has to be fetched or built is, before a clock runs.
	module := Corpus("kubernetes-1.34")
	Etcd()
	Kubernetes("kube-apiserver")
	ours, peer := make([][]float64, len(figures)), make([][]float64, len(figures))
	for range serveRounds {
		round(ours, func(dir string) (Client, []*Process) {
			server := StartDurableServer(dir, module, "k8s.io/api/apps/v1")
			return server.Client, []*Process{server.Process}
		})
		round(peer, func(dir string) (Client, []*Process) {
			reference := StartReference(dir)
			return reference.Client, []*Process{reference.APIServer, reference.Etcd}
		})
	}

	fmt.Printf("\n%-26s %9s %9s %8s\n", "serve, Deployments", "typekube", "peer", "ratio")
	met = true
	for index, figure := range figures {
		middle := func(samples [][]float64) float64 { return slices.Sorted(slices.Values(samples[index]))[serveRounds/2] }
		ratio := middle(ours) / middle(peer)
		if figure.lessIsBetter {
			ratio = 1 / ratio
		}
		fmt.Printf("  %-24s %9.1f %9.1f %6.1f ×    target %g×, met: %t\n",
			figure.name, middle(ours), middle(peer), ratio, figure.target, ratio >= figure.target)
		met = met && ratio >= figure.target
	}
	return met
}

// round starts a server, and adds a sample to each figure.
func round(samples [][]float64, start func(dir string) (Client, []*Process)) {
	dir := Must(os.MkdirTemp("", "typekube-bench"))
	defer os.RemoveAll(dir)
	began := time.Now()
	client, processes := start(dir)
	for _, process := range slices.Backward(processes) {
		defer process.Stop()
	}
	client.Get("/readyz")
	measured := []float64{time.Since(began).Seconds() * 1000, resident(processes)}

	processes[0].Await("the namespaces are there", func() bool {
		return client.Has("/api/v1/namespaces/default") && client.Has("/api/v1/namespaces/kube-public")
	})
	create := func(path string) func(int) {
		return func(n int) { send(client, http.MethodPost, path, "application/json", fmt.Sprintf(deployment, n)) }
	}
	one := func(n int) string { return fmt.Sprint(deployments, "/web-", n%objects) }
	rate(listed, create(fewer))
	measured = append(measured,
		rate(objects, create(deployments)),
		rate(2*objects, func(n int) { send(client, http.MethodGet, one(n), "", "") }),
		rate(objects/4, func(int) { send(client, http.MethodGet, fewer, "", "") }),
		rate(objects, func(n int) {
			send(client, http.MethodPatch, one(n), "application/strategic-merge-patch+json", newImage)
		}),
		resident(processes))

	client.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", Read(routeCRD()))
	processes[0].Await("routes are served", func() bool { return client.Has(routes) })
	// kube-apiserver holds creates back for the first five seconds of a CRD.
	time.Sleep(5 * time.Second)
	measured = append(measured,
		rate(objects/2, func(n int) { send(client, http.MethodPost, routes, "application/yaml", fmt.Sprintf(route, n)) }),
		rate(objects/2, func(n int) {
			changed := strings.Replace(fmt.Sprintf(route, n), "weight: 90", "weight: 80", 1)
			send(client, http.MethodPatch, fmt.Sprint(routes, "/route-", n, "?fieldManager=bench&force=true"), "application/apply-patch+yaml", changed)
		}))
	for index, sample := range measured {
		samples[index] = append(samples[index], sample)
	}
}

// rate shares numbered requests among the clients, and returns how many were answered in a second.
func rate(count int, request func(number int)) float64 {
	var taken atomic.Int64
	var running sync.WaitGroup
	var failure atomic.Value
	began := time.Now()
	for range clients {
		running.Go(func() {
			// A panic here would end the run with the servers still up.
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprint(cause))
				}
			}()
			for number := int(taken.Add(1)); number <= count; number = int(taken.Add(1)) {
				request(number - 1)
			}
		})
	}
	running.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
	return float64(count) / time.Since(began).Seconds()
}

// send reads a reply and keeps none of it, since the clients share the cores with the server.
func send(client Client, method, path, contentType, body string) {
	request := Must(http.NewRequest(method, client.URL+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", contentType)
	// kube-apiserver would spend its time on compressing the lists.
	request.Header.Set("Accept-Encoding", "identity")
	response := Must(client.HTTP.Do(request))
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		panic(fmt.Sprintf("%s %s: %s", method, path, Must(io.ReadAll(response.Body))))
	}
	Must(io.Copy(io.Discard, response.Body))
}

// resident returns the memory that some processes hold, in MiB.
func resident(processes []*Process) (sum float64) {
	for _, process := range processes {
		kibibytes := Output(".", "ps", "-o", "rss=", "-p", strconv.Itoa(process.Pid))
		sum += Must(strconv.ParseFloat(strings.TrimSpace(kibibytes), 64)) / 1024
	}
	return sum
}
