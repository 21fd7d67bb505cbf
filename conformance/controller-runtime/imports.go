// Package controllerruntime pins controller-runtime, whose own test suites run on the stand-ins.
package controllerruntime

import (
	_ "sigs.k8s.io/controller-runtime/pkg/cache"
	_ "sigs.k8s.io/controller-runtime/pkg/client"
	_ "sigs.k8s.io/controller-runtime/pkg/controller"
	_ "sigs.k8s.io/controller-runtime/pkg/envtest"
)
