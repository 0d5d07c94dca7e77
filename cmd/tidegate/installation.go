package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"tidegate/shared/app"
	"tidegate/shared/app/stack"
	"tidegate/shared/config"
	"tidegate/shared/engine/dispatch"
	"tidegate/shared/engine/keys"
	"tidegate/shared/engine/ledger"
	"tidegate/shared/engine/wire"
	"tidegate/shared/store/blob"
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

	// out is told what has been opened.
	out *console
}

// AfterApply is called by the parser.
func (f *localFlags) AfterApply(out *console) error { //nolint:unparam // the parser wants this signature
	f.out = out
	return nil
}

// targetFlags choose a state folder or a deployed stack.
type targetFlags struct {
	localFlags
	Stack string `placeholder:"NAME" help:"Work on this deployed stack, with the AWS profile and region of the environment."`
}

// installation is a state folder or a stack, open.
type installation struct {
	app.Installation
	target    target
	simulated bool
	state     *state       // or nil
	folder    folder       // of a state folder
	stack     *stack.Stack // or nil
	// configName says where the configuration came from, and is empty for the defaults. broken is what is wrong with it.
	configName string
	broken     error
}

func (in *installation) Close() error {
	if in.state == nil {
		return nil
	}
	return in.state.Close()
}

// begin makes the state folder if need be, and has it remember the folder of documents. A command that may be the first
// calls it once it knows that it can do its job, and before it stores anything.
func (in *installation) begin(ctx context.Context) error {
	if in.state == nil {
		return nil
	}
	name := ""
	latest, err := os.Stat(recall(in.state.notes.Folder, in.folder.state))
	displaces := in.folder.only == "" || err != nil || !latest.IsDir() // one file does not displace a whole folder
	if in.folder.path != "" && displaces {
		name = in.folder.name()
	}
	if err := in.state.make(ctx, name); err != nil {
		return fmt.Errorf("preparing the state folder: %w", err)
	}
	return nil
}

// open opens an installation that exists, and refuses one whose configuration is broken. A state folder's documents
// are those of its latest run.
func (f targetFlags) open(ctx context.Context) (*installation, error) {
	return configured(f.openAnyway(ctx))
}

// configured refuses an installation whose configuration is broken.
func configured(in *installation, err error) (*installation, error) {
	if err == nil && in.broken != nil {
		return nil, errors.Join(in.broken, in.Close())
	}
	return in, err
}

// openAnyway is open for the commands that are needed most when the configuration is broken.
func (f targetFlags) openAnyway(ctx context.Context) (*installation, error) {
	in, err := f.openFirst(ctx, "")
	if err != nil || in.state == nil || in.state.used {
		return in, err
	}
	f.out.target = target{} // there is none to name
	advice := "For a deployed stack add --stack NAME, and for another state folder --state DIR"
	if _, err := os.Stat(filepath.Join(f.state(), sandboxHalf)); err == nil && !f.Sandbox {
		advice = "The sandbox has been used there: for its state add --sandbox. " + advice
	}
	return nil, errors.Join(fmt.Errorf("there is no state in %s, so nothing was done.\n%s", resolve(f.root()), advice), in.Close())
}

// openFirst is openAnyway for the commands that also work on a first use, and may be given a folder.
func (f targetFlags) openFirst(ctx context.Context, folder string) (*installation, error) {
	if f.Stack == "" {
		s, err := openState(ctx, f.root())
		if err != nil {
			return nil, err
		}
		return f.install(ctx, s, cmp.Or(folder, recall(s.notes.Folder, f.state()))), nil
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
		stack:        &s, target: target{Stack: f.Stack, Region: awsConfig.Region, Flags: "--stack " + shellWord(f.Stack)},
	}
	f.out.target = in.target
	in.configure(ctx, f.Config)
	return in, nil
}

func (f localFlags) state() string { return cmp.Or(f.State, defaultState) }

// root is the half of the state folder that is meant.
func (f localFlags) root() string {
	if f.Sandbox {
		return filepath.Join(f.state(), sandboxHalf)
	}
	return filepath.Join(f.state(), liveHalf)
}

// open opens the state folder, whether or not it exists, for the documents at path if that is not empty.
func (f localFlags) open(ctx context.Context, path string) (*installation, error) {
	s, err := openState(ctx, f.root())
	if err != nil {
		return nil, err
	}
	return f.install(ctx, s, path), nil
}

func (f localFlags) install(ctx context.Context, s *state, path string) *installation {
	if err := s.protect(); err != nil {
		f.out.warn("%v", err)
	}
	in := &installation{
		Installation: app.Installation{Env: dispatch.Env{
			Ledger: &ledger.Ledger{Table: s, Source: "none"}, Data: s.data, Keys: keys.NewRing(os.Getenv, nil),
			Transport: wire.NewTransport(), Log: slog.New(slog.DiscardHandler),
		}},
		simulated: f.Sandbox, state: s,
	}
	file := f.Config
	if _, err := os.Stat(defaultConfig); file == "" && !errors.Is(err, fs.ErrNotExist) {
		file = defaultConfig
	}
	in.configure(ctx, file)
	if path != "" {
		in.folder = findFolder(path, recall(s.notes.Folder, f.state()), f.state())
		in.folder.scope = &in.Config.Documents
		in.Documents, in.Ledger.Source = in.folder.documents(), in.folder.source()
	}
	if f.Sandbox {
		simulate(&in.Installation, filepath.Join(f.root(), "vendor"))
	}
	in.target = target{State: resolve(f.state()), Documents: filepath.Join(in.folder.path, in.folder.only), Flags: f.flags()}
	f.out.target = in.target
	return in
}

// flags spells the flags out again.
func (f localFlags) flags() (flags string) {
	if f.Config != "" {
		flags += " --config " + shellWord(f.Config)
	}
	if f.State != "" {
		flags += " --state " + shellWord(f.State)
	}
	if f.Sandbox {
		flags += " --sandbox"
	}
	return strings.TrimSpace(flags)
}

// configure reads the given file or, with none, the stored configuration.
func (in *installation) configure(ctx context.Context, file string) {
	var c config.Config
	if in.configName = file; file == "" {
		c, in.broken = in.storedConfig(ctx)
	} else {
		c, _, in.broken = readConfig(file)
	}
	if in.broken != nil {
		c = config.Default() // only for the commands that use no setting
	}
	in.Configure(c)
}

func (in *installation) storedConfig(ctx context.Context) (config.Config, error) {
	if _, err := in.Data.Stat(ctx, config.Object); err == nil {
		in.configName = "the stored configuration"
	} else if errors.Is(err, blob.ErrNotFound) && in.state != nil && in.state.notes.Configured {
		return config.Config{}, config.ErrDeleted
	}
	return config.Load(ctx, in.Data)
}

// defaultsNotice says that no configuration is in force, and how to give one.
func (in *installation) defaultsNotice() string {
	const defaults = "The defaults are in force, so no document is excluded: "
	if in.stack != nil {
		return defaults + "the stack has no stored configuration. `tidegate config push` stores one."
	}
	return defaults + "there is no " + defaultConfig + " here, and no stored configuration."
}
