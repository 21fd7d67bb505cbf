// Command startstop prints how many milliseconds envtest's Start and Stop take, on the binaries that
// the environment names.
package main

import (
	"fmt"
	"log"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func main() {
	environment := &envtest.Environment{UseExistingCluster: new(false)}
	began := time.Now()
	if _, err := environment.Start(); err != nil {
		log.Fatal(err, environment.Stop())
	}
	started := time.Now()
	if err := environment.Stop(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(started.Sub(began).Seconds()*1000, time.Since(started).Seconds()*1000)
}
