package harness

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// Server is a running `typekube serve`, on loopback.
type Server struct {
	Client
	*Process
	// Kubeconfig is the path of the administrator's settings for kubectl.
	Kubeconfig string
}

// StartServer returns a server that is ready, with its objects in memory. It serves Go packages of a
// module, and keeps its files in a folder. The caller has to stop it.
func StartServer(dir, module string, arguments ...string) *Server {
	return serve(Typekube(), dir, module, "--memory", arguments)
}

// StartDurableServer is StartServer with the objects in the folder, where a later server finds them.
func StartDurableServer(dir, module string, arguments ...string) *Server {
	return serve(Typekube(), dir, module, "--data-dir="+filepath.Join(dir, "data"), arguments)
}

// StartInstalledServer is StartServer with another copy of typekube.
func StartInstalledServer(typekube, dir, module string) *Server {
	return serve(typekube, dir, module, "--memory", nil)
}

func serve(typekube, dir, module, storage string, arguments []string) *Server {
	server := &Server{Kubeconfig: filepath.Join(dir, "kubeconfig")}
	server.Process = Start(dir, append([]string{typekube, "-C", module, "serve", storage,
		"--listen=127.0.0.1:0", "--kubeconfig-out=" + server.Kubeconfig}, arguments...)...)
	defer func() {
		if server.HTTP == nil {
			server.Stop()
		}
	}()
	server.Await("typekube is ready", func() bool { return strings.Contains(Read(server.log), "ready: ") })
	server.Client = clientOf(server.Kubeconfig)
	return server
}

// clientOf reads a kubeconfig that has one cluster and one user, with all their keys embedded.
func clientOf(kubeconfig string) Client {
	var config struct {
		Clusters []struct {
			Cluster struct {
				Server    string
				Authority []byte `json:"certificate-authority-data"`
			}
		}
		Users []struct {
			User struct {
				Certificate []byte `json:"client-certificate-data"`
				Key         []byte `json:"client-key-data"`
			}
		}
	}
	Check(yaml.Unmarshal([]byte(Read(kubeconfig)), &config))
	cluster, user := config.Clusters[0].Cluster, config.Users[0].User
	settings := &tls.Config{
		RootCAs:      x509.NewCertPool(),
		Certificates: []tls.Certificate{Must(tls.X509KeyPair(user.Certificate, user.Key))},
	}
	settings.RootCAs.AppendCertsFromPEM(cluster.Authority)
	transport := &http.Transport{TLSClientConfig: settings, ForceAttemptHTTP2: true}
	return Client{cluster.Server, &http.Client{Transport: transport}}
}

// Anonymous returns a client of the same server that shows no certificate.
func (client Client) Anonymous() Client {
	authorities := client.HTTP.Transport.(*http.Transport).TLSClientConfig.RootCAs
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities}, DisableKeepAlives: true}
	return Client{client.URL, &http.Client{Transport: transport}}
}
