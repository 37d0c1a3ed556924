package config

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/lazy"
)

// hinted turns an error of the state package into a fault at the address.
func hinted(at address, err error) *fault {
	if err == nil {
		return nil
	}
	return at.fault(state.HintOf(err), "%v", err)
}

func validApp(app state.App) *fault {
	at := top("app")
	servers := []state.Service{{Name: state.AppName, Dir: app.Dir, Port: app.Port, Ready: app.Ready}}
	found := cmp.Or(
		validServer(at, servers[0]), validWait(at.key("timeout"), app.Timeout), validWait(at.key("wait"), app.Wait),
		hinted(at.key("ignore"), state.ValidateNoise(app.Ignore)),
	)
	for i, service := range app.Services {
		found = cmp.Or(found, validService(at.key("service").index(i), service, servers))
		servers = append(servers, service)
	}
	return found
}

func validWait(at address, wait state.Duration) *fault {
	if wait < 0 {
		return at.fault("remove the line for the default", "%s must not be negative", at)
	}
	return nil
}

func validServer(at address, server state.Service) *fault {
	if server.Port < 0 || server.Port > math.MaxUint16 {
		return at.key("port").fault("remove the line, and loopgate picks one", "%d is not a port", server.Port)
	}
	if server.Ready != "" {
		if found := hinted(at.key("ready"), state.ValidateURLPath(server.Ready)); found != nil {
			return found
		}
	}
	return validPath(at.key("dir"), server.Dir)
}

var upperCaseVariable = lazy.Regexp(`^[A-Z_][A-Z0-9_]*$`)

func validService(at address, service state.Service, others []state.Service) *fault {
	variable := service.PortVariable()
	switch {
	case service.Name == "" || !upperCaseVariable().MatchString(variable):
		return at.key("name").fault(`with name = "api", every server gets its port as $API_PORT`, "a service needs a name of letters, digits and dashes")
	case strings.TrimSpace(service.Start) == "":
		return at.key("start").fault(`give start = "node api.js", a command that listens on $PORT`, "the service %s has no start command", service.Name)
	case slices.ContainsFunc(others, func(other state.Service) bool { return other.PortVariable() == variable }):
		return at.key("name").fault("give each service a name of its own", "the name %q is taken", service.Name)
	case service.Port != 0 && slices.ContainsFunc(others, func(other state.Service) bool { return other.Port == service.Port }):
		return at.key("port").fault("remove the line, and loopgate picks one", "port %d is given twice", service.Port)
	}
	return validServer(at, service)
}

func validProbes(probes []state.Probe) *fault {
	for i, probe := range probes {
		at := top("probe").index(i)
		if found := hinted(at, probe.Validate()); found != nil {
			return found
		}
		if probe.Name != "" && slices.ContainsFunc(probes[:i], func(other state.Probe) bool { return other.Name == probe.Name }) {
			return at.key("name").fault("give each probe a name of its own", "two probes are named %q", probe.Name)
		}
	}
	return nil
}
