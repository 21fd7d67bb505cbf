package suite

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/conformance/suite/conversation"
	. "example.com/conformance/suite/harness"
	"sigs.k8s.io/yaml"
)

// rivals are the kube-apiserver stand-in and the real one, with the same flags.
type rivals struct {
	ours      *Server
	reference *Reference
	dirs      [2]string
}

func TestStandInAnswersAsTheReference(t *testing.T) {
	flags := []string{"--api-audiences=cluster"}
	both := rivals{dirs: [2]string{t.TempDir(), t.TempDir()}}
	both.reference = StartReference(both.dirs[1], flags...)
	t.Cleanup(both.reference.Stop)
	both.ours = StartStandIn(both.dirs[0], Corpus("kubernetes-1.34"), flags...)
	t.Cleanup(both.ours.Stop)

	// The real server holds back a custom kind's creates for its first seconds.
	hooks := startWebhooks(t)
	for _, client := range []Client{both.ours.Client, both.reference.Client} {
		client.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
			fmt.Sprintf(Read("testdata/server/hoses.yaml"), hooks.names["hooks"], hooks.names["ca"]))
	}

	t.Run("certificates", both.nameTheSameUser)
	t.Run("standard roles", both.haveTheSameRoles)
	t.Run("kubectl", both.tellKubectlTheSame)
	t.Run("access", func(t *testing.T) { both.play(t, "access", hooks) })
	t.Run("webhooks", func(t *testing.T) { both.play(t, "webhooks", hooks) })
}

// play sends each step of a file to both servers, and compares what they and the webhooks are told.
func (both rivals) play(t *testing.T, file string, hooks *webhooks) {
	cases := conversation.Load[struct {
		Names map[string]any
		Cases []conversation.Case
	}]("testdata/server/" + file + ".yaml")
	count := 0
	for index, test := range cases.Cases {
		t.Run(test.Name, func(t *testing.T) {
			begin := func(client Client) func(conversation.Step) string {
				common := conversation.Load[map[string]any]("testdata/server/names.yaml")
				talk := conversation.Begin(t.Context(), client, fmt.Sprint(file, "-", index), common)
				talk.Define(hooks.names)
				talk.Define(cases.Names)
				return func(step conversation.Step) string {
					answer := talk.Answer(step)
					if step.AnyOrder {
						answer.Body = sorted(answer.Body)
					}
					return secrets.ReplaceAllString(comparable(answer, step)+hooks.reviews(step), "*")
				}
			}
			askUs, askReference := begin(both.ours.Client), begin(both.reference.Client)
			for number, step := range test.Steps {
				got, want := askUs(step), askReference(step)
				// The real server learns of roles and webhooks a moment after they are written.
				for patience := time.Now().Add(3 * time.Second); step.Retry && got != want && time.Now().Before(patience); {
					time.Sleep(10 * time.Millisecond)
					want = askReference(step)
				}
				equalText(t, fmt.Sprintf("the answer to step %d, %s,", number+1, step.Request), got, want)
				count++
			}
		})
	}
	t.Logf("%d requests", count)
}

// secrets matches tokens and the hashes of certificates.
var secrets = regexp.MustCompile(`eyJ[\w-]+\.[\w-]+\.[\w-]+|[0-9a-f]{64}`)

func sorted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = sorted(field)
		}
	case []any:
		slices.SortFunc(value, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return value
}

func (both rivals) nameTheSameUser(t *testing.T) {
	var users [2]string
	for index, client := range []Client{both.ours.Client, both.reference.Client} {
		var review struct{ Status any }
		reply := client.As(both.dirs[index], "zoë", "gardeners", "bees, wasps", "a").Create("/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}")
		Check(json.Unmarshal([]byte(reply), &review))
		users[index] = secrets.ReplaceAllString(string(Must(yaml.Marshal(review.Status))), "*")
	}
	equalText(t, "the user", users[0], users[1])
}

func (both rivals) haveTheSameRoles(t *testing.T) {
	for resource, count := range map[string]int{"clusterroles": 12, "clusterrolebindings": 5} {
		path := "/apis/rbac.authorization.k8s.io/v1/" + resource
		var list struct {
			Items []struct{ Metadata struct{ Name string } }
		}
		Check(json.Unmarshal([]byte(both.ours.Get(path)), &list))
		if len(list.Items) != count {
			t.Errorf("there are %d %s, not %d", len(list.Items), resource, count)
		}
		for _, item := range list.Items {
			read := func(client Client) string {
				var answer conversation.Answer
				Check(json.Unmarshal([]byte(client.Get(path+"/"+item.Metadata.Name)), &answer.Body))
				forget(answer.Body, "managedFields")
				return comparable(answer, conversation.Step{})
			}
			equalText(t, item.Metadata.Name, read(both.ours.Client), read(both.reference.Client))
		}
	}
}

func (both rivals) tellKubectlTheSame(t *testing.T) {
	for _, command := range []string{
		"create role gardener --verb=get,list --resource=pods,deployments.apps/scale",
		"create rolebinding gardener --role=gardener --user=kim",
		"auth can-i delete nodes",
		"auth can-i list pods --as kim",
		"auth can-i list pods --as kim --all-namespaces",
		"auth can-i get deployments --subresource scale --as kim",
		"auth can-i get /version --as kim",
		"auth can-i --list --as kim",
		"auth whoami --as kim --as-group bees",
		"get secrets --as kim",
	} {
		run := func(index int, kubeconfig string) string {
			dir := both.dirs[index]
			return fmt.Sprint(Run(dir, append([]string{Kubernetes("kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", dir}, strings.Fields(command)...)...))
		}
		equalText(t, command, run(0, both.ours.Kubeconfig), run(1, both.reference.Kubeconfig))
	}
}
