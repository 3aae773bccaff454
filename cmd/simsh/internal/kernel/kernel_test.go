package kernel

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

func TestCellsShareStateAndAreCounted(t *testing.T) {
	c := startKernel(t, Options{})
	first := c.run("local x = 20\nprint('hello')\nx + 1")
	expect(t, first.kinds(), "status execute_input stream execute_result status")
	expect(t, first.published[0].content, object{"execution_state": "busy"})
	expect(t, first.published[3].content, object{"data": object{"text/plain": "21"}, "execution_count": 1, "metadata": object{}})
	expect(t, first.reply, object{"status": "ok", "execution_count": 1, "payload": []any{}, "user_expressions": object{}})

	silent := c.runWith(object{"code": "x = x + 1 print(x)\nx", "silent": true, "store_history": true})
	expect(t, silent.kinds(), "status status")
	expect(t, silent.reply["execution_count"], 1)
	unstored := c.runWith(object{"code": "x", "store_history": false, "user_expressions": object{"twice": "2 * x", "bad": "x.y"}})
	expect(t, unstored.value("text/plain"), "21")
	expect(t, unstored.reply["execution_count"], 1)
	expressions := unstored.reply["user_expressions"].(object)
	expect(t, expressions["twice"], object{"status": "ok", "data": object{"text/plain": "42"}, "metadata": object{}})
	expect(t, expressions["bad"].(object)["status"], "error")

	hidden := c.run("x;")
	expect(t, hidden.kinds(), "status execute_input status")
	expect(t, hidden.reply["execution_count"], 2)
}

func TestErrorsNameTheCellAndLine(t *testing.T) {
	c := startKernel(t, Options{})
	c.run("local function half(b)\n  return b.mass / 2\nend")
	failed := c.run("print('before')\n\nprint(half(nil))")
	expect(t, failed.kinds(), "status execute_input stream error status")
	expect(t, failed.reply["status"], "error")
	expect(t, failed.reply["execution_count"], 2)
	expectPart(t, failed.published[3].content["traceback"], "In[1]:2: ", "return b.mass / 2", "In[2]:3: in main chunk")
	for i, code := range []string{"x = 1\nx = = 2", "x = 1\nif x then"} {
		reply := c.run(code).reply
		expect(t, reply["ename"], "SyntaxError")
		expectPart(t, reply["evalue"], fmt.Sprintf("In[%d]:2: ", i+3))
	}
	expectPart(t, c.run("kept = 5 os.exit(3) kept = 6").reply["evalue"], "os.exit(3) ended the cell")
	expect(t, c.run("kept").value("text/plain"), "5")
	expectPart(t, c.runWith(object{"code": 7}).reply["evalue"], "the execute_request is malformed")
}

func TestAnErrorAbortsTheQueuedCells(t *testing.T) {
	for stop, want := range map[bool]string{true: "aborted nil", false: "ok true"} {
		c := startKernel(t, Options{})
		failing := c.send(c.shell, "execute_request", object{"code": "io.read() error('no')", "allow_stdin": true, "stop_on_error": stop})
		question := c.send(c.shell, "is_complete_request", object{"code": "x"})
		queued := c.start("ran = true")
		c.next(c.stdin, failing)
		c.send(c.stdin, "input_reply", object{"value": ""})
		expect(t, c.await(failing).reply["status"], "error")
		expect(t, c.await(question).reply["status"], "complete")
		status := c.await(queued).reply["status"]
		expect(t, fmt.Sprint(status, " ", c.run("ran").value("text/plain")), want)
	}
}

func TestFiguresAndTables(t *testing.T) {
	c := startKernel(t, Options{})
	shown := c.run(`local f = plot.line({ 1, 2 }, { 1, 4 }, { size = { 300, 200 } }) print("a") f:show() print("b")` + "\nf")
	expect(t, shown.kinds(), "status execute_input stream display_data stream execute_result status")
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(shown.value("image/png"))))
	must(t, err)
	expect(t, picture.Bounds().Size(), "(300,200)")
	table := c.run(`data.table{ ["<b>"] = { "<script>&" }, x = { 0.5 } }`)
	expectPart(t, table.value("text/html"), ">&lt;b&gt;</th>", ">&lt;script&gt;&amp;</td>", ">0.5</td>")
	expectPart(t, table.value("text/plain"), "<script>&  0.5")
	long := c.run(`data.table{ n = data.linspace(1, 1000, 1000) }`).value("text/html")
	expectPart(t, long, ">8</td>", "⋮", ">993</td>", "(1000 rows)")
	expect(t, strings.Count(long, "<tr>"), 18)
}

func TestInterrupts(t *testing.T) {
	c := startKernel(t, Options{})
	for _, interrupt := range []func(){
		func() { c.interrupts <- os.Interrupt },
		func() { expect(t, c.ask(c.control, "interrupt_request", object{}), object{"status": "ok"}) },
	} {
		for _, loop := range []string{"while true do pcall(math.sin, 1) end", "sim.world{}:run(math.huge)"} {
			id := c.startLoop("n = (n or 0) + 1 " + loop)
			expect(t, c.ask(c.control, "kernel_info_request", object{})["implementation"], "simsh")
			interrupt()
			expect(t, c.await(id).reply["ename"], "Interrupted")
		}
	}
	c.ask(c.control, "interrupt_request", object{})
	expect(t, c.run("n").value("text/plain"), "4")
}

func TestShutdownStopsTheCellAndRunsClosingPhases(t *testing.T) {
	c := startKernel(t, Options{})
	path := filepath.Join(t.TempDir(), "last.txt")
	c.startLoop(fmt.Sprintf(`local file, world = io.open(%q, "w"), sim.world{}
		world:on("postprocess_simulation", function() file:write("closed") end)
		sim.check("wrong", false)
		world:step()
		print("running") while true do end`, path))
	expect(t, c.ask(c.control, "shutdown_request", object{"restart": true}), object{"status": "ok", "restart": true})
	<-c.ended
	must(t, c.outcome)
	text, err := os.ReadFile(path)
	must(t, err)
	expect(t, string(text), "closed")
}

func TestInput(t *testing.T) {
	c := startKernel(t, Options{})
	answer := func(code, value string) result {
		id := c.send(c.shell, "execute_request", object{"code": code, "allow_stdin": true})
		expect(t, c.next(c.stdin, id).kind, "input_request")
		c.send(c.stdin, "input_reply", object{"value": value})
		return c.await(id)
	}
	expect(t, answer(`io.read("*n") * 2`, "21 unread").value("text/plain"), "42")
	expect(t, answer(`io.read()`, "Åsa").value("text/plain"), `"Åsa"`)
	expect(t, answer(`io.read()`, "\x04").value("text/plain"), "nil")

	unanswered := c.send(c.shell, "execute_request", object{"code": "io.read()", "allow_stdin": true})
	c.next(c.stdin, unanswered)
	c.interrupts <- os.Interrupt
	expect(t, c.await(unanswered).reply["ename"], "Interrupted")

	refused := c.run("\nlocal n = io.read('*n') print('went on')")
	expectPart(t, refused.reply["evalue"], "In[5]:2: io.read has nobody to ask")
	expect(t, refused.stream("stdout"), "")
}

func TestEditingHelp(t *testing.T) {
	c := startKernel(t, Options{})
	c.run(`local speed, greeting, world = 3, "sim", sim.world{}`)
	const before = `print("😀é", ` // 12 code points, 13 of UTF-16 and 16 bytes
	expect(t, c.ask(c.shell, "complete_request", object{"code": before + "spe)", "cursor_pos": 15}),
		object{"status": "ok", "matches": []any{"speed"}, "cursor_start": 12, "cursor_end": 15, "metadata": object{}})
	expect(t, c.ask(c.shell, "complete_request", object{"code": "zz", "cursor_pos": 99})["matches"], []any{})

	for code, want := range map[string]string{
		before + "sp|eed)": "A plain Lua number: 3", "greeting|": `A plain Lua string: "sim"`, "sim.wor|ld{}": "sim.world",
		"world:run(1 + |": "Model:run(duration", "world:body{ ma|ss = 1 }": "kg", "world.gravi|ty": "World.gravity",
	} {
		left, right, _ := strings.Cut(code, "|")
		reply := c.ask(c.shell, "inspect_request", object{"code": left + right, "cursor_pos": len([]rune(left))})
		expect(t, reply["found"], true)
		expectPart(t, reply["data"], want)
	}
	expect(t, c.ask(c.shell, "inspect_request", object{"code": "unknown", "cursor_pos": 3}),
		object{"status": "ok", "found": false, "data": object{}, "metadata": object{}})

	for code, want := range map[string]string{"speed = 9": "complete", "": "complete", "for i = 1, 2 do": "incomplete", "1 +": "incomplete", "x = = 1": "invalid"} {
		expect(t, c.ask(c.shell, "is_complete_request", object{"code": code})["status"], want)
	}
	expect(t, c.run("speed").value("text/plain"), "3")
}

func TestHistoryAndComms(t *testing.T) {
	c := startKernel(t, Options{})
	for _, code := range []string{"a = 1", "b = 2", "a = 1"} {
		c.run(code)
	}
	for want, request := range map[string]object{
		"[[1 2 b = 2] [1 3 a = 1]]": {"hist_access_type": "tail", "n": 2},
		"[[1 2 [b = 2 <nil>]]]":     {"hist_access_type": "range", "session": 0, "start": 2, "stop": 3, "output": true},
		"[[1 3 a = 1]]":             {"hist_access_type": "search", "pattern": "a ?*", "unique": true},
	} {
		expect(t, c.ask(c.shell, "history_request", request)["history"], want)
	}
	expect(t, c.ask(c.shell, "comm_info_request", object{}), object{"status": "ok", "comms": object{}})
	opening := c.send(c.shell, "comm_open", object{"comm_id": "widget", "target_name": "jupyter.widget"})
	c.next(c.iopub, opening)
	expect(t, c.next(c.iopub, opening), received{"comm_close", opening, object{"comm_id": "widget", "data": object{}}})
}

func TestOnlyFreshSignedMessagesAreServed(t *testing.T) {
	c := startKernel(t, Options{})
	increment := object{"code": "n = (n or 0) + 1"}
	id, once := signed(testKey, "execute_request", increment)
	must(t, c.shell.SendMulti(once))
	c.await(id)
	_, wrongKey := signed("guess", "execute_request", increment)
	_, unsigned := signed(testKey, "execute_request", increment)
	unsigned.Frames[1] = nil
	_, altered := signed(testKey, "execute_request", object{"code": "print(1)"})
	altered.Frames[5] = marshal(increment)
	for _, dropped := range []zmq4.Msg{once, wrongKey, unsigned, altered, zmq4.NewMsgString("noise"), zmq4.NewMsgFrom(once.Frames[:4]...)} {
		must(t, c.shell.SendMulti(dropped))
	}
	_, shutdown := signed("guess", "shutdown_request", object{})
	must(t, c.control.SendMulti(shutdown))
	c.ask(c.control, "kernel_info_request", object{})
	c.send(c.shell, "unheard_of_request", object{})
	expect(t, c.run("n").value("text/plain"), "1")
}

func TestHeartbeatGoesOnBesideABusyCellAndOtherPrograms(t *testing.T) {
	c := startKernel(t, Options{})
	c.startLoop("while true do end")
	c.dialRaw(c.connection.HeartbeatPort)
	_, err := io.WriteString(c.dialRaw(c.connection.HeartbeatPort), strings.Repeat("GET / HTTP/1.1\r\n", 10))
	must(t, err)
	heartbeat := c.dial(zmq4.NewReq, c.connection.HeartbeatPort)
	must(t, heartbeat.Send(zmq4.NewMsgString("ping")))
	echo, err := heartbeat.Recv()
	must(t, err)
	expect(t, string(echo.Bytes()), "ping")
}

func TestRunningOutOfMemory(t *testing.T) {
	c := startKernel(t, Options{MaxMemory: 64 << 20})
	reply := c.run("local kept = {}\nwhile true do kept[#kept + 1] = { 1, 2, 3 } end").reply
	expectPart(t, reply["evalue"], "out of memory: the notebook needed more than 64MB", "--max-memory")
}

func TestListensOnlyWhereTheFileSays(t *testing.T) {
	listener, err := connection{Transport: "tcp", IP: "127.0.0.1"}.listen(0)
	must(t, err)
	defer listener.Close()
	expect(t, listener.Addr().(*net.TCPAddr).IP, "127.0.0.1")

	for want, spoil := range map[string]func(*connection){
		"there is no ip":         func(c *connection) { c.IP = "" },
		"must all be given":      func(c *connection) { c.HeartbeatPort = 0 },
		`hmac-sha256, not "md5"`: func(c *connection) { c.SignatureScheme = "md5" },
		`tcp or ipc, not "udp"`:  func(c *connection) { c.Transport = "udp" },
		"cannot encrypt":         func(c *connection) { c.CurveSecretKey = "key" },
	} {
		c := connection{"tcp", "127.0.0.1", 1, 2, 3, 4, 5, testKey, "hmac-sha256", ""}
		spoil(&c)
		_, err := readConnection(writeConnection(t, c))
		expectPart(t, err, want)
	}
}

func TestAClientWithAnOversizedMessageIsDropped(t *testing.T) {
	const more, long = 1, 2
	longHeader := func(size uint64) []byte { return binary.BigEndian.AppendUint64([]byte{long}, size) }
	c := startKernel(t, Options{})
	c.run("n = 1")
	for name, frames := range map[string][]byte{
		"one huge frame":     longHeader(1 << 45),
		"the largest size":   longHeader(math.MaxUint64),
		"one byte too many":  longHeader(maxMessageBytes - frameOverhead + 1),
		"frames without end": bytes.Repeat([]byte{more, 0}, maxMessageBytes/frameOverhead+1),
	} {
		stream := c.dialRaw(c.connection.ShellPort)
		_, err := zmq4.Open(stream, null.Security(), zmq4.Dealer, nil, false, nil)
		must(t, err)
		_, _ = stream.Write(frames) // The kernel may hang up first.
		must(t, stream.SetReadDeadline(time.Now().Add(time.Minute)))
		if _, err := io.ReadAll(stream); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the client is still connected", name)
		}
	}
	expect(t, c.run("n").value("text/plain"), "1")

	heartbeat := c.dial(zmq4.NewReq, c.connection.HeartbeatPort)
	for range 2 { // The limit is for each message, and not for their sum.
		const size = maxMessageBytes * 3 / 4
		must(t, heartbeat.Send(zmq4.NewMsg(make([]byte, size))))
		echo, err := heartbeat.Recv()
		must(t, err)
		expect(t, len(echo.Bytes()), size)
	}
}
