package harness

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

// ReferenceVersion is the release of kube-apiserver and kubectl, whose types the corpus
// "kubernetes-1.34" pins.
const ReferenceVersion = "1.34.3"

// Kubernetes returns a program of the reference release, which micromamba installs at first use.
func Kubernetes(name string) string {
	prefix := Built("conformance", "kubernetes-"+ReferenceVersion)
	once("kubernetes", func() {
		installed := filepath.Join(prefix, "installed")
		if _, err := os.Stat(installed); err != nil {
			Check(os.RemoveAll(prefix))
			Output(Root(), "micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge",
				"kubernetes-server="+ReferenceVersion, "kubernetes-client="+ReferenceVersion)
			Write(installed, "")
		}
	})
	return filepath.Join(prefix, "bin", name)
}

// Etcd returns the pinned build of etcd.
func Etcd() string {
	path := Built("conformance", "bin", "etcd")
	once("etcd", func() { Output(Corpus("etcd"), "go", "build", "-o", path, "go.etcd.io/etcd/server/v3") })
	return path
}

// Reference is a real kube-apiserver with an etcd of its own, both on loopback.
type Reference struct {
	Client
	// Kubeconfig is the path of the administrator's settings for kubectl.
	Kubeconfig      string
	Etcd, APIServer *Process
}

// StartReference returns a server that is ready, and keeps its files in a folder. The flags go to
// kube-apiserver. The caller has to stop it.
func StartReference(dir string, flags ...string) *Reference {
	etcd, apiServer := Etcd(), Kubernetes("kube-apiserver")
	ports := FreePorts(3)
	storage, peer := fmt.Sprint("http://127.0.0.1:", ports[0]), fmt.Sprint("http://127.0.0.1:", ports[1])
	transport := &http.Transport{TLSClientConfig: writeCertificates(dir), ForceAttemptHTTP2: true}
	reference := &Reference{
		Client:     Client{fmt.Sprint("https://127.0.0.1:", ports[2]), &http.Client{Transport: transport}},
		Kubeconfig: filepath.Join(dir, "kubeconfig"),
	}
	Write(reference.Kubeconfig, fmt.Sprintf(kubeconfig, reference.URL))

	isReady := false
	defer func() {
		if !isReady {
			reference.Stop()
		}
	}()
	reference.Etcd = Start(dir, etcd, "--data-dir=etcd",
		"--listen-client-urls="+storage, "--advertise-client-urls="+storage,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	reference.Etcd.Await("etcd is healthy", func() bool { return Client{storage, http.DefaultClient}.Has("/health") })
	reference.APIServer = Start(dir, append([]string{apiServer, "--etcd-servers=" + storage,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", fmt.Sprint("--secure-port=", ports[2]),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--client-ca-file=ca.crt",
		"--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount", "--allow-privileged=true",
		"--service-account-issuer=" + reference.URL,
		"--service-account-key-file=server.crt", "--service-account-signing-key-file=server.key"}, flags...)...)
	reference.APIServer.Await("kube-apiserver is ready", func() bool { return reference.Has("/readyz") })
	isReady = true
	return reference
}

// Stop ends both programs.
func (reference *Reference) Stop() {
	for _, process := range []*Process{reference.APIServer, reference.Etcd} {
		if process != nil {
			process.Stop()
		}
	}
}

const kubeconfig = `apiVersion: v1
kind: Config
current-context: reference
contexts: [{name: reference, context: {cluster: reference, user: admin}}]
clusters: [{name: reference, cluster: {server: %q, certificate-authority: ca.crt}}]
users: [{name: admin, user: {client-certificate: admin.crt, client-key: admin.key}}]
`
