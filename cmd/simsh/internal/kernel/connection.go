package kernel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"strconv"
)

// connection is the file in which Jupyter says where a kernel is to listen, and how messages are signed.
type connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       uint16 `json:"shell_port"`
	ControlPort     uint16 `json:"control_port"`
	StdinPort       uint16 `json:"stdin_port"`
	IOPubPort       uint16 `json:"iopub_port"`
	HeartbeatPort   uint16 `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
	CurveSecretKey  string `json:"curve_secretkey"`
}

func readConnection(path string) (connection, error) {
	c := connection{Transport: "tcp", SignatureScheme: "hmac-sha256"}
	text, err := os.ReadFile(path)
	if err != nil {
		return c, fmt.Errorf("cannot read the connection file: %w", err)
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file of Jupyter's: %w", path, err)
	}
	if err := c.validate(); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c connection) validate() error {
	switch {
	case c.Transport != "tcp" && c.Transport != "ipc":
		return fmt.Errorf("the transport must be tcp or ipc, not %q", c.Transport)
	case c.IP == "": // Go would listen on every address.
		return errors.New("there is no ip to listen on")
	case min(c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort) == 0:
		return errors.New("shell_port, control_port, stdin_port, iopub_port and hb_port must all be given")
	case c.SignatureScheme != "hmac-sha256":
		return fmt.Errorf("the signature_scheme must be hmac-sha256, not %q", c.SignatureScheme)
	case c.CurveSecretKey != "":
		return errors.New("simsh cannot encrypt with CurveZMQ; turn off Jupyter's transport encryption")
	}
	return nil
}

func (c connection) listen(port uint16) (net.Listener, error) {
	if c.Transport == "ipc" {
		path := fmt.Sprintf("%s-%d", c.IP, port)
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			_ = os.Remove(path) // A kernel that was killed left it. If it stays, Listen says so.
		}
		return net.Listen("unix", path)
	}
	network := "tcp4" // With "tcp", 0.0.0.0 would take in every IPv6 address too.
	if address, err := netip.ParseAddr(c.IP); err == nil && address.Is6() {
		network = "tcp6"
	}
	return net.Listen(network, net.JoinHostPort(c.IP, strconv.Itoa(int(port))))
}
