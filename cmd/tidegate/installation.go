package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"tidegate/shared/app"
	"tidegate/shared/app/stack"
	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/keys"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/engine/wire"
	"tidegate/shared/store/blob"
	"tidegate/shared/store/blob/dir"
	"tidegate/shared/store/table/sqlite"
)

const (
	defaultConfig = "tidegate.yaml"
	defaultState  = ".tidegate"
)

// localFlags choose a state folder and its configuration.
type localFlags struct {
	Config  string `placeholder:"FILE" help:"The configuration (default: tidegate.yaml if it exists, and with --stack the stack's own)."`
	State   string `placeholder:"DIR" help:"The state folder (default: .tidegate)."`
	Sandbox bool   `help:"Use simulated vendors, with a state of their own. Needs no key and no network."`
}

// targetFlags choose a state folder or a deployed stack.
type targetFlags struct {
	localFlags
	Stack string `placeholder:"NAME" help:"Work on this deployed stack, with the AWS profile and region of the environment."`
}

// installation is a state folder or a stack, open.
type installation struct {
	app.Installation
	io.Closer
	simulated bool
	folder    folder       // of a state folder
	stack     *stack.Stack // or nil
	// flags are those that lead another command to the same installation.
	flags string
	// configName says where the configuration came from, and broken what is wrong with it.
	configName string
	broken     error
}

// open opens the installation, and refuses one whose configuration is broken. For a state folder with no folder
// given, the documents are those of its latest run.
func (f targetFlags) open(ctx context.Context, folder string) (*installation, error) {
	in, err := f.openAnyway(ctx, folder)
	if err == nil && in.broken != nil {
		return nil, errors.Join(in.broken, in.Close())
	}
	return in, err
}

// openAnyway is open for the commands that are needed most when the configuration is broken.
func (f targetFlags) openAnyway(ctx context.Context, folder string) (*installation, error) {
	if f.Stack == "" {
		if folder == "" {
			folder = recall(ctx, f.data(), f.state())
		}
		return f.localFlags.open(ctx, folder)
	}
	if f.Sandbox || f.State != "" || folder != "" {
		return nil, errors.New("--stack cannot be combined with --sandbox, --state or a folder")
	}
	awsConfig, err := stack.Configure(ctx)
	if err != nil {
		return nil, err
	}
	s, err := stack.Find(ctx, awsConfig, f.Stack)
	if err != nil {
		return nil, err
	}
	in := &installation{
		Installation: s.Installation(func(string) string { return "" }, slog.New(slog.DiscardHandler)), // the stack's keys, not this shell's
		stack:        &s, flags: " --stack " + f.Stack, Closer: io.NopCloser(nil),
	}
	in.configure(ctx, f.Config)
	return in, nil
}

func (f localFlags) state() string { return cmp.Or(f.State, defaultState) }

// root keeps the sandbox's state apart from the real one, so neither's results or limits can reach the other.
func (f localFlags) root() string {
	if f.Sandbox {
		return filepath.Join(f.state(), "sandbox")
	}
	return filepath.Join(f.state(), "live")
}

func (f localFlags) data() blob.Store { return dir.New(filepath.Join(f.root(), "data")) }

// open opens the state folder, for the documents at path if that is not empty.
func (f localFlags) open(ctx context.Context, path string) (*installation, error) {
	db, err := sqlite.Open(ctx, filepath.Join(f.root(), "state.db"))
	if err != nil {
		return nil, fmt.Errorf("opening the state folder %s: %w", f.root(), err)
	}
	in := &installation{
		Installation: app.Installation{Env: dispatch.Env{
			Ledger: &ledger.Ledger{Table: db, Source: "none"}, Data: f.data(), Keys: keys.NewRing(os.Getenv, nil),
			Transport: wire.NewTransport(), Log: slog.New(slog.DiscardHandler),
		}},
		simulated: f.Sandbox, Closer: db,
	}
	for _, flag := range [][2]string{{"--config", f.Config}, {"--state", f.State}} {
		if flag[1] != "" {
			in.flags += " " + flag[0] + " " + flag[1]
		}
	}
	if path != "" {
		in.folder = findFolder(ctx, in.Data, path, f.state())
		in.Documents, in.Ledger.Source = in.folder.documents(), in.folder.source()
	}
	if _, err := os.Stat(defaultConfig); f.Config == "" && !errors.Is(err, fs.ErrNotExist) {
		f.Config = defaultConfig
	}
	in.configure(ctx, f.Config)
	if f.Sandbox {
		in.flags += " --sandbox"
		simulate(&in.Installation, filepath.Join(f.root(), "vendor"))
	}
	return in, nil
}

// configure reads the given file or, with none, the stored configuration.
func (in *installation) configure(ctx context.Context, file string) {
	var c config.Config
	if in.configName = file; file == "" {
		in.configName = "the stored configuration, or the defaults"
		c, in.broken = config.Load(ctx, in.Data)
	} else {
		c, _, in.broken = readConfig(file)
	}
	if in.broken != nil {
		c = config.Default() // only for the commands that use no setting
	}
	in.Configure(c)
}
