package harness

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Client sends requests to an API server as its administrator.
type Client struct {
	URL  string
	HTTP *http.Client
}

// Reply is a server's answer, read to its end.
type Reply struct {
	Code   int
	Header http.Header
	Body   string
}

// Send makes a request. Headers alternate between names and values.
func (client Client) Send(method, path, body string, headers ...string) (Reply, error) {
	request := Must(http.NewRequest(method, client.URL+path, strings.NewReader(body)))
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Add(headers[0], headers[1])
	}
	response, err := client.HTTP.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(text)}, err
}

// Has tells whether the server is up and serves a path.
func (client Client) Has(path string) bool {
	reply, err := client.Send(http.MethodGet, path, "")
	return err == nil && reply.Code == http.StatusOK
}

// Get returns what a path has to hold.
func (client Client) Get(path string) string {
	return Must(client.Send(http.MethodGet, path, "")).expect(http.StatusOK, path)
}

// Create posts an object, in YAML or JSON, that has to be accepted.
func (client Client) Create(path, object string) string {
	return Must(client.Send(http.MethodPost, path, object, "Content-Type", "application/yaml")).expect(http.StatusCreated, path)
}

func (reply Reply) expect(code int, path string) string {
	if reply.Code != code {
		panic(fmt.Sprintf("%s answered %d:\n%s", path, reply.Code, reply.Body))
	}
	return reply.Body
}
