package harness

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
)

// StartStandIn returns the kube-apiserver stand-in, ready, with the built-in kinds of a module and the
// same credentials as StartReference has. It keeps its files in a folder. The caller has to stop it.
func StartStandIn(dir, module string, flags ...string) *Server {
	port := FreePorts(1)[0]
	transport := &http.Transport{TLSClientConfig: writeCertificates(dir), ForceAttemptHTTP2: true}
	server := &Server{
		Client:     Client{fmt.Sprint("https://127.0.0.1:", port), &http.Client{Transport: transport}},
		Kubeconfig: filepath.Join(dir, "kubeconfig"),
	}
	Write(server.Kubeconfig, fmt.Sprintf(kubeconfig, server.URL))
	in := func(name string) string { return filepath.Join(dir, name) }
	server.Process = Start(dir, append([]string{Typekube(), "-C", module, "kube-apiserver",
		fmt.Sprint("--secure-port=", port), "--authorization-mode=RBAC", "--client-ca-file=" + in("ca.crt"),
		"--tls-cert-file=" + in("server.crt"), "--tls-private-key-file=" + in("server.key"),
		"--service-account-signing-key-file=" + in("server.key")}, flags...)...)
	server.Await("the stand-in is ready", func() bool { return server.Has("/readyz") })
	return server
}

// LinkStandIns installs the stand-ins in a folder's bin, and returns the variables that `link` prints.
func LinkStandIns(dir string) (variables []string) {
	for line := range strings.Lines(Output(dir, Typekube(), "link", "bin")) {
		variables = append(variables, strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(line), "export "), "'", ""))
	}
	return variables
}

// As returns a client with another user's certificate, from the CA in the server's folder.
func (client Client) As(dir, user string, groups ...string) Client {
	ca := Must(tls.LoadX509KeyPair(filepath.Join(dir, "ca.crt"), filepath.Join(dir, "ca.key")))
	other := client.Anonymous()
	other.HTTP.Transport.(*http.Transport).TLSClientConfig.Certificates = []tls.Certificate{
		issue(dir, user, &ca, &x509.Certificate{
			Subject:     pkix.Name{Organization: groups},
			ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		}),
	}
	return other
}

// LoopbackCertificate returns a serving certificate for 127.0.0.1 and some names, and its CA in PEM.
func LoopbackCertificate(dir string, names ...string) (tls.Certificate, string) {
	ca := issue(dir, "ca", nil, &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	return issue(dir, "server", &ca, &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: names}), Read(dir, "ca.crt")
}
