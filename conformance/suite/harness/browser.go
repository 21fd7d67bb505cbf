package harness

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// Browser is a headless Chromium with one page, driven by the DevTools protocol over pipes.
type Browser struct {
	process  *exec.Cmd
	requests *os.File
	replies  *bufio.Reader
	calls    int
	session  string
}

// StartBrowser runs the Chromium on the path, which can resolve no host, with its profile in a
// folder. The caller has to stop it.
func StartBrowser(dir string) (*Browser, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, errors.New("this check needs `chromium` on the path; on Debian, run `apt-get install chromium`")
	}
	process := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+dir,
		"--window-size=1280,2200", "--ignore-certificate-errors", "--disable-background-networking",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		// Chromium does not start as root otherwise.
		process.Args = append(process.Args, "--no-sandbox")
	}
	input, requests, err := os.Pipe()
	Check(err)
	replies, output, err := os.Pipe()
	Check(err)
	process.ExtraFiles = []*os.File{input, output}
	Check(errors.Join(process.Start(), input.Close(), output.Close(), replies.SetDeadline(time.Now().Add(5*time.Minute))))

	browser := &Browser{process: process, requests: requests, replies: bufio.NewReader(replies)}
	target := browser.call("Target.createTarget", map[string]any{"url": "about:blank"}).TargetID
	browser.session = browser.call("Target.attachToTarget", map[string]any{"targetId": target, "flatten": true}).SessionID
	return browser, nil
}

// Open goes to an address.
func (browser *Browser) Open(url string) { browser.call("Page.navigate", map[string]any{"url": url}) }

// Await runs a script in the page until it gives true.
func (browser *Browser) Await(script string) {
	evaluate := func(script string) any {
		return browser.call("Runtime.evaluate", map[string]any{"expression": script}).Result.Value
	}
	for deadline := time.Now().Add(time.Minute); evaluate(script) != true; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic(fmt.Sprintf("never true: %s\nThe page says:\n%v", script, evaluate("document.body.innerText")))
		}
	}
}

// Emulate gives the page a size in CSS pixels, and the system's theme: "light" or "dark".
func (browser *Browser) Emulate(width, height int, theme string) {
	browser.call("Emulation.setDeviceMetricsOverride", map[string]any{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
	browser.call("Emulation.setEmulatedMedia", map[string]any{"features": []map[string]string{{"name": "prefers-color-scheme", "value": theme}}})
}

// Type enters text where the focus is.
func (browser *Browser) Type(text string) {
	browser.call("Input.insertText", map[string]any{"text": text})
}

// Press presses a key, such as "Enter".
func (browser *Browser) Press(key string) {
	browser.call("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": key})
}

// Screenshot returns the page as a PNG.
func (browser *Browser) Screenshot() []byte {
	return browser.call("Page.captureScreenshot", map[string]any{}).Data
}

// Stop ends the browser, which leaves when its pipe closes.
func (browser *Browser) Stop() {
	Check(browser.requests.Close())
	_ = browser.process.Wait()
}

// devToolsResult has the fields of all the results that are used.
type devToolsResult struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value any }
}

func (browser *Browser) call(method string, parameters map[string]any) devToolsResult {
	browser.calls++
	request := map[string]any{"id": browser.calls, "method": method, "params": parameters}
	if browser.session != "" {
		request["sessionId"] = browser.session
	}
	Must(browser.requests.Write(append(Must(json.Marshal(request)), 0)))
	for {
		var reply struct {
			ID     int
			Result devToolsResult
		}
		text := Must(browser.replies.ReadBytes(0))
		Check(json.Unmarshal(text[:len(text)-1], &reply))
		if reply.ID == browser.calls {
			return reply.Result
		}
	}
}
