package probe

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"time"
)

// dial reaches a port on either loopback address, since a server on "localhost" may have taken only one.
func dial(ctx context.Context, port int) (conn net.Conn, err error) {
	dialer := net.Dialer{Timeout: time.Second}
	for _, host := range []string{"::1", "127.0.0.1"} {
		if conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port))); err == nil {
			break
		}
	}
	return conn, err
}

func listening(port int) bool {
	conn, err := dial(context.Background(), port)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// becomesFree reports whether the port is free, after a moment for a server that is stopping to release it.
func becomesFree(ctx context.Context, port int) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for listening(port) {
		if !pause(ctx) {
			return false
		}
	}
	return true
}

// assignPorts checks that the fixed ports are free, and picks the others.
func assignPorts(ctx context.Context, servers []*server) error {
	for _, s := range servers {
		if s.Port != 0 {
			if !becomesFree(ctx, s.Port) {
				return unavailable(fmt.Sprintf("port %d, which %s needs, is taken by another program: stop that program", s.Port, s.title()))
			}
			continue
		}
		// On every address, so that it is free on both loopbacks. It is held until all are picked.
		held, err := net.Listen("tcp", ":0")
		if err != nil {
			return fmt.Errorf("pick a port: %w", err)
		}
		defer held.Close()
		s.Port = held.Addr().(*net.TCPAddr).Port
	}
	return nil
}

// pause waits between two polls of a condition. It reports false if ctx has ended.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(40 * time.Millisecond):
		return true
	}
}
